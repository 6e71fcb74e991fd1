//! The schema's enums and small messages, to and from ours.

use super::pb::{self, output::Value};
use super::protobuf::Typed;
use crate::grading::{CaseError, ErrorCode, Output, Verdict};
use crate::problems::{Kind, for_any};

macro_rules! same_variants {
    ($ours:ident, $theirs:ident: $($variant:ident),+) => {
        impl From<$ours> for pb::$theirs {
            fn from(ours: $ours) -> Self {
                match ours { $($ours::$variant => Self::$variant,)+ }
            }
        }

        impl pb::$theirs {
            /// The library's own type for this value, unless it is unspecified.
            pub fn known(self) -> Option<$ours> {
                match self {
                    Self::Unspecified => None,
                    $(Self::$variant => Some($ours::$variant),)+
                }
            }
        }
    };
}

same_variants!(ErrorCode, ErrorCode: InvalidInput, LimitExceeded, WrongExpected, Internal);
same_variants!(Verdict, Verdict: Accepted, WrongAnswer, MalformedOutput, MissingOutput, FailedRun);

impl From<Kind> for pb::Problem {
    #[inline]
    fn from(kind: Kind) -> Self {
        for_any!(kind as Kind<P> => P::CODE)
    }
}

impl pb::Problem {
    /// The library's own type for this value, unless it is unspecified.
    pub fn known(self) -> Option<Kind> {
        Kind::ALL.into_iter().find(|&kind| Self::from(kind) == self)
    }
}

impl From<Output<'_>> for pb::Output {
    fn from(output: Output<'_>) -> Self {
        let value = match output {
            Output::Printed(bytes) => Some(Value::Raw(bytes.into_owned())),
            Output::Failure(word) => Some(Value::Failure(word.into_owned())),
            Output::Oversized => Some(Value::Oversized(true)),
            Output::Missing => None,
        };
        Self { value }
    }
}

impl From<pb::Output> for Output<'_> {
    fn from(output: pb::Output) -> Self {
        match output.value {
            Some(Value::Text(text)) => Self::Printed(text.into_bytes().into()),
            Some(Value::Raw(bytes)) => Self::Printed(bytes.into()),
            Some(Value::Failure(word)) => Self::Failure(word.into()),
            Some(Value::Oversized(true)) => Self::Oversized,
            Some(Value::Oversized(false)) | None => Self::Missing,
        }
    }
}

impl From<CaseError> for pb::CaseError {
    fn from(CaseError { code, message }: CaseError) -> Self {
        Self { message, code: pb::ErrorCode::from(code).into() }
    }
}

impl From<pb::CaseError> for CaseError {
    /// A code that is not known is taken for a fault of the worker's.
    fn from(error: pb::CaseError) -> Self {
        Self { code: error.code().known().unwrap_or(ErrorCode::Internal), message: error.message }
    }
}
