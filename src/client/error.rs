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
    /// The same data was cut off on its way every time, though a worker could be reached.
    #[error(
        "a chunk of {bytes} bytes was cut off in all {attempts} attempts ({}); a proxy probably \
         limits the size of a stream, as nginx does unless client_max_body_size is 0",
        describe(last)
    )]
    Cut {
        /// What a new stream has to carry for it, with any test set.
        bytes: usize,
        /// The attempts in a row that got nowhere.
        attempts: u32,
        /// How the last one ended.
        last: Status,
    },
    /// The worker broke the API's promises.
    #[error("the worker's response is wrong: {0}")]
    Protocol(String),
}

impl Error {
    /// Whether an attempt ran out of time with nothing coming back.
    pub(super) fn is_silence(&self) -> bool {
        matches!(self, Self::Unavailable { last, .. } if last.code() == Code::DeadlineExceeded)
    }

    /// Whether an attempt got through, and was then ended by something other than a worker.
    pub(super) fn is_cut(&self) -> bool {
        let Self::Unavailable { last, .. } = self else { return false };
        match last.code() {
            Code::Unknown => true,
            Code::Internal | Code::Cancelled => last.source().is_some(),
            _ => false,
        }
    }
}

impl From<Status> for Error {
    /// The rule is under "Retries" in `docs/clients.md`. Only a broken connection gives a source.
    fn from(status: Status) -> Self {
        use Code::{Aborted, Cancelled, DeadlineExceeded, Internal, Unavailable, Unknown};
        let lost = status.source().is_some()
            || matches!(
                status.code(),
                Unavailable | Cancelled | Internal | Unknown | Aborted | DeadlineExceeded
            );
        if lost { Self::Unavailable { attempts: 1, last: status } } else { Self::Refused(status) }
    }
}

impl From<prost::DecodeError> for Error {
    fn from(error: prost::DecodeError) -> Self {
        Self::Protocol(error.to_string())
    }
}

/// The status's text and its deepest cause, which is the one that says what happened.
pub(super) fn describe(status: &Status) -> String {
    let message =
        if status.message().is_empty() { status.code().description() } else { status.message() };
    match std::iter::successors(status.source(), |&cause| cause.source()).last() {
        Some(cause) if !message.contains(&cause.to_string()) => format!("{message}: {cause}"),
        _ => message.into(),
    }
}
