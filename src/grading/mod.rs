//! Verdicts and scores. Pure code, with no I/O.
//!
//! ```
//! use gridjudge::grading::{Output, Verdict, judge};
//! use gridjudge::problems::Answer;
//!
//! let judgement = judge(&Answer::Ball(4), &Output::text("5\r\n"), true);
//! assert_eq!(judgement.verdict, Verdict::WrongAnswer);
//! assert_eq!(judgement.detail, "the count is 5, expected 4");
//! ```

mod case;
mod error;
mod ignored;
mod printed;
mod sheet;
mod test_set;
mod verdict;

pub use case::{Case, Scoring, Source};
pub use error::{CaseError, ErrorCode};
pub(crate) use error::{check_id, clip, quoted};
pub use ignored::IgnoredKeys;
pub use printed::Printed;
pub use sheet::{Score, Sheet};
pub use test_set::{Group, Test, TestSet, TestSetBuilder};
pub use verdict::{Judgement, Output, Verdict, judge};
