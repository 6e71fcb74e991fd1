//! Why a case has no answer, in words that are safe to pass on.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::limits::{MAX_ID_BYTES, MAX_TEXT_BYTES};
use crate::problems::InputError;
use crate::words::clip;

/// The kinds of [`CaseError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorCode {
    /// The input cannot be read, or breaks a rule of its problem.
    InvalidInput,
    /// The input is past a limit.
    LimitExceeded,
    /// The setter's `expected` is not the right answer.
    WrongExpected,
    /// Our own fault.
    Internal,
}

impl ErrorCode {
    /// Every code, in the order of their discriminants.
    pub const ALL: [Self; 4] =
        [Self::InvalidInput, Self::LimitExceeded, Self::WrongExpected, Self::Internal];

    /// The code's name in JSON and in metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidInput => "invalid_input",
            Self::LimitExceeded => "limit_exceeded",
            Self::WrongExpected => "wrong_expected",
            Self::Internal => "internal",
        }
    }
}

/// Why a case has no answer, or a submission no score.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct CaseError {
    /// The kind of cause.
    pub code: ErrorCode,
    /// The cause.
    pub message: String,
}

impl CaseError {
    /// An error whose message is cut to [`MAX_TEXT_BYTES`].
    #[cold]
    pub(crate) fn new(code: ErrorCode, message: impl AsRef<str>) -> Self {
        Self { code, message: clip(message.as_ref(), MAX_TEXT_BYTES).into_owned() }
    }

    pub(crate) fn invalid(message: impl AsRef<str>) -> Self {
        Self::new(ErrorCode::InvalidInput, message)
    }

    pub(crate) fn limit(message: impl AsRef<str>) -> Self {
        Self::new(ErrorCode::LimitExceeded, message)
    }

    pub(crate) fn too_long(max_bytes: usize) -> Self {
        Self::limit(format!("it is longer than the limit of {max_bytes} bytes"))
    }
}

impl From<InputError> for CaseError {
    fn from(error: InputError) -> Self {
        match error {
            InputError::Invalid(message) => Self::invalid(message),
            InputError::Limit(message) => Self::limit(message),
        }
    }
}

/// Checks the length of an id or a name, called `what` in the error.
#[inline]
pub(crate) fn check_id(what: &str, id: &str) -> Result<(), CaseError> {
    match id.len() {
        ..=MAX_ID_BYTES => Ok(()),
        bytes => Err(CaseError::limit(format!(
            "{what} has {bytes} bytes, expected at most {MAX_ID_BYTES}"
        ))),
    }
}

/// Runs the work for one case or submission, so that a panic is its error and no one else's.
#[inline(always)]
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, CaseError>) -> Result<T, CaseError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(CaseError::new(ErrorCode::Internal, format!("this is a bug in gridjudge: {text}")))
    })
}
