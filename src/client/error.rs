//! Why a batch could not be finished.

use std::error::Error as _;

use tonic::{Code, Status};

/// Why a batch could not be finished. The results before it are right.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The URL or the TLS settings cannot be used.
    #[error("{0}")]
    Setup(String),
    /// The worker said no, and would again.
    #[error("{}", describe(.0))]
    Refused(Status),
    /// No worker answered, however often it was tried.
    #[error("no worker answered in {attempts} attempt{}: {}", if *attempts == 1 { "" } else { "s" }, describe(last))]
    Unavailable {
        /// The attempts in a row that got nowhere.
        attempts: u32,
        /// How the last one ended.
        last: Status,
    },
    /// The worker broke the API's promises.
    #[error("the worker's response is wrong: {0}")]
    Protocol(String),
}

impl From<Status> for Error {
    fn from(status: Status) -> Self {
        // A connection that breaks shows as one of several codes, none of which a worker sends.
        let lost = status.source().is_some()
            || matches!(status.code(), Code::Unavailable | Code::Cancelled | Code::Unknown)
            || status.code() == Code::Internal && status.message().starts_with("Unexpected EOF");
        if lost { Self::Unavailable { attempts: 1, last: status } } else { Self::Refused(status) }
    }
}

impl From<prost::DecodeError> for Error {
    fn from(error: prost::DecodeError) -> Self {
        Self::Protocol(error.to_string())
    }
}

/// The status's text and its deepest cause, which is the one that says what happened.
fn describe(status: &Status) -> String {
    let message =
        if status.message().is_empty() { status.code().description() } else { status.message() };
    match std::iter::successors(status.source(), |&cause| cause.source()).last() {
        Some(cause) if !message.contains(&cause.to_string()) => format!("{message}: {cause}"),
        _ => message.into(),
    }
}
