//! The one place where a fault becomes a gRPC status.

use tonic::{Code, Status};

use crate::grading::ErrorCode;
use crate::pipeline::Fault;
use crate::wire::TEST_INDEX_TRAILER;

/// Only what another attempt could get past is UNAVAILABLE.
pub(super) fn code(fault: &Fault) -> Code {
    match fault {
        Fault::Case(error) | Fault::Test { error, .. } if error.code == ErrorCode::Internal => {
            Code::Internal
        }
        Fault::Invalid(..) | Fault::Case(_) | Fault::Test { .. } => Code::InvalidArgument,
        Fault::TooLarge(..) => Code::ResourceExhausted,
        Fault::Lost => Code::Internal,
        Fault::Stalled(_) | Fault::Unsent(_) => Code::Aborted,
        Fault::Deadline => Code::DeadlineExceeded,
        Fault::ShuttingDown | Fault::Busy(_) => Code::Unavailable,
        Fault::Unauthenticated => Code::Unauthenticated,
        Fault::Cancelled => Code::Cancelled,
    }
}

pub(super) fn status(fault: &Fault) -> Status {
    let mut status = Status::new(code(fault), fault.to_string());
    if let Fault::Test { index, .. } = fault {
        status.metadata_mut().insert(TEST_INDEX_TRAILER, (*index).into());
    }
    status
}

/// The code as the gRPC specification spells it.
pub(super) fn name(code: Code) -> &'static str {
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
