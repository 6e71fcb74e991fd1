//! Why a case has no answer, in words that are safe to pass on.

use std::borrow::Cow;

use crate::limits::{MAX_ID_BYTES, MAX_TEXT_BYTES};
use crate::problems::InputError;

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
    pub fn new(code: ErrorCode, message: impl AsRef<str>) -> Self {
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

/// Cuts the middle out of a text longer than `most` bytes: both ends tend to say something.
#[inline(always)]
pub(crate) fn clip(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most { text.into() } else { ends(text, most).into() }
}

#[cold]
fn ends(text: &str, most: usize) -> String {
    const GAP: &str = "...";
    let keep = (most - GAP.len()) / 2;
    let (head, tail) = (text.floor_char_boundary(keep), text.ceil_char_boundary(text.len() - keep));
    [&text[..head], GAP, &text[tail..]].concat()
}

/// A caller's text, cut short, quoted and escaped.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", clip(text, 60))
}
