//! The schema's enums, to and from ours.

use super::pb;
use crate::grading::{ErrorCode, Verdict};
use crate::problems::Kind;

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

same_variants!(Kind, Problem: Apps, Ball, Frame);
same_variants!(ErrorCode, ErrorCode: InvalidInput, LimitExceeded, WrongExpected, Internal);
same_variants!(Verdict, Verdict: Accepted, WrongAnswer, MalformedOutput, MissingOutput, FailedRun);
