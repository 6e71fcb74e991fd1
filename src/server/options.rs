//! How a worker is set up.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::tls::Tls;
use crate::limits::MIB;
use crate::pipeline::Budget;
use crate::transport::Token;

const DEFAULT_MEMORY_BYTES: usize = 512 * MIB;

/// A worker's settings. The defaults are those of `gridjudge serve`.
#[derive(Debug, Clone)]
pub struct Options {
    /// The threads that solve cases.
    pub workers: NonZeroUsize,
    /// Calls at one time; a further one takes an idle one's place, or gets UNAVAILABLE.
    pub max_calls: u32,
    /// Bytes in one request, after decompression.
    pub max_request_bytes: usize,
    /// Bytes that all calls together may hold. By default 512 MiB, or what the largest request needs.
    pub max_memory_bytes: Option<usize>,
    /// How long a caller may leave results unread, or a request unfinished.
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
            max_memory_bytes: None,
            stall: Duration::from_secs(60),
            drain: Duration::from_secs(20),
            token: None,
            tls: None,
            allow_anonymous: false,
        }
    }
}

impl Options {
    /// The budget in force.
    pub(super) fn memory_bytes(&self) -> usize {
        let least = Budget::least_for(self.max_request_bytes);
        self.max_memory_bytes.unwrap_or(DEFAULT_MEMORY_BYTES.max(least))
    }
}
