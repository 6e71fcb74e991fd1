//! The ways that a call's work can end early, and the guard that keeps a panic from being one of them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::grading::{CaseError, ErrorCode};
use crate::wire::protobuf::items::BadRequest;

/// Why a call's requests could not all be answered.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// A request, counted from 1, makes no sense.
    #[error("request {0}: {1}")]
    Invalid(u64, String),
    /// A request, counted from 1, exceeds a limit.
    #[error("request {0}: {1}")]
    TooLarge(u64, String),
    /// The call's one case, or its test set as a whole, is at fault.
    #[error(transparent)]
    Case(#[from] CaseError),
    /// One test of a set is at fault.
    #[error("tests[{index}]{name}: {error}")]
    Test { index: usize, name: String, error: CaseError },
    #[error("a job ended without a result; this is a bug in gridjudge")]
    Lost,
    #[error("the caller went away")]
    Abandoned,
}

impl Fault {
    pub(super) fn bad_request(number: u64, cause: impl Into<BadRequest>) -> Self {
        match cause.into() {
            cause @ BadRequest::Undecodable(_) => Self::Invalid(number, cause.to_string()),
            cause @ BadRequest::TooManyItems => Self::TooLarge(number, cause.to_string()),
        }
    }
}

/// Runs the work for one case or submission, so that a panic is its error and no one else's.
#[inline]
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T, CaseError>) -> Result<T, CaseError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(CaseError::new(ErrorCode::Internal, format!("this is a bug in gridjudge: {text}")))
    })
}
