//! How a worker is set up.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::limits::MIB;
use crate::transport::Token;

/// A worker's settings. The defaults are those of `gridjudge serve`.
#[derive(Debug, Clone)]
pub struct Options {
    /// The threads that solve cases.
    pub workers: NonZeroUsize,
    /// Calls at one time; further ones get UNAVAILABLE.
    pub max_calls: u32,
    /// Bytes in one request, after decompression.
    pub max_request_bytes: usize,
    /// How long a caller may leave results unread.
    pub stall: Duration,
    /// How long calls may go on after the worker is told to stop.
    pub drain: Duration,
    /// The bearer token that callers must send.
    pub token: Option<Token>,
    /// Serves TLS, not plain HTTP/2.
    pub tls: Option<Tls>,
    /// Allows listening beyond loopback with neither a token nor client certificates.
    pub allow_anonymous: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            workers: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            max_calls: 256,
            max_request_bytes: 16 * MIB,
            stall: Duration::from_secs(60),
            drain: Duration::from_secs(20),
            token: None,
            tls: None,
            allow_anonymous: false,
        }
    }
}

/// A worker's TLS material.
#[derive(Clone)]
pub struct Tls {
    /// Its certificate chain and private key.
    pub identity: tonic::transport::Identity,
    /// If set, every caller needs a certificate signed by one of these.
    pub client_ca: Option<tonic::transport::Certificate>,
}

impl std::fmt::Debug for Tls {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tls").field("mutual", &self.client_ca.is_some()).finish_non_exhaustive()
    }
}
