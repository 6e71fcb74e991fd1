//! The ways that a call's work can end early.

use crate::grading::CaseError;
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
