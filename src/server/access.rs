//! Who may call.

use std::net::SocketAddr;

use tonic::metadata::MetadataMap;

use super::ending::Ending;
use super::options::Options;

/// Checks a call's token, if the worker has one.
pub(super) fn authenticate(options: &Options, metadata: &MetadataMap) -> Result<(), Ending> {
    match &options.token {
        Some(token) if !token.is_in(metadata) => Err(Ending::Unauthenticated),
        _ => Ok(()),
    }
}

/// Whether other machines can reach `address`.
pub(super) fn is_exposed(address: SocketAddr) -> bool {
    !address.ip().to_canonical().is_loopback()
}

/// Whether anyone who can connect can also get answers.
pub(super) fn is_anonymous(options: &Options) -> bool {
    options.token.is_none() && options.tls.as_ref().is_none_or(|tls| tls.client_ca.is_none())
}
