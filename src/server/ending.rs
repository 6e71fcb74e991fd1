//! The ways that a call can end early, and the one place where they become gRPC statuses.

use std::time::Duration;

use tonic::{Code, Status};

use crate::grading::ErrorCode;
use crate::pipeline::Fault;
use crate::wire::TEST_INDEX_TRAILER;

/// Why a call ended without its summary or its one response.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(super) enum Ending {
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error("the caller left results unread for {} seconds; read while sending", .0.as_secs())]
    Unread(Duration),
    #[error("the caller sent nothing for {} seconds while a request was due", .0.as_secs())]
    Unsent(Duration),
    #[error("the call's deadline passed")]
    Deadline,
    #[error("the worker is shutting down")]
    ShuttingDown,
    #[error("the worker is at its limit of {0} calls")]
    Busy(u32),
    #[error("the call was idle or very slow, and another needed its place")]
    LostItsPlace,
    #[error("the call was idle or very slow, and another needed its memory")]
    LostItsMemory,
    #[error("the bearer token is missing or wrong")]
    Unauthenticated,
}

impl Ending {
    /// Only what another attempt could get past is UNAVAILABLE.
    pub fn code(&self) -> Code {
        match self {
            Self::Fault(Fault::Case(error) | Fault::Test { error, .. }) => match error.code {
                ErrorCode::Internal => Code::Internal,
                _ => Code::InvalidArgument,
            },
            Self::Fault(Fault::Invalid(..)) => Code::InvalidArgument,
            Self::Fault(Fault::TooLarge(..)) => Code::ResourceExhausted,
            Self::Fault(Fault::Lost) => Code::Internal,
            Self::Fault(Fault::Abandoned) => Code::Cancelled,
            Self::Unread(_) | Self::Unsent(_) => Code::Aborted,
            Self::Deadline => Code::DeadlineExceeded,
            Self::ShuttingDown | Self::Busy(_) | Self::LostItsPlace | Self::LostItsMemory => {
                Code::Unavailable
            }
            Self::Unauthenticated => Code::Unauthenticated,
        }
    }

    pub fn status(&self) -> Status {
        let mut status = Status::new(self.code(), self.to_string());
        if let Self::Fault(Fault::Test { index, .. }) = self {
            status.metadata_mut().insert(TEST_INDEX_TRAILER, (*index).into());
        }
        status
    }
}

/// The code as the gRPC specification spells it.
pub(super) fn code_name(code: Code) -> &'static str {
    match code {
        Code::Ok => "OK",
        Code::Cancelled => "CANCELLED",
        Code::InvalidArgument => "INVALID_ARGUMENT",
        Code::DeadlineExceeded => "DEADLINE_EXCEEDED",
        Code::ResourceExhausted => "RESOURCE_EXHAUSTED",
        Code::Aborted => "ABORTED",
        Code::Internal => "INTERNAL",
        Code::Unavailable => "UNAVAILABLE",
        Code::Unauthenticated => "UNAUTHENTICATED",
        _ => "UNKNOWN",
    }
}
