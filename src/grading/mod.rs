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
mod printed;
mod rows;
mod sheet;
mod test_set;
mod verdict;

pub use case::{Case, Scoring, Source};
pub use error::{CaseError, ErrorCode};
pub(crate) use error::{check_id, clip, json_cause, quoted};
pub use printed::Printed;
pub(crate) use rows::{Integer, Rows};
pub use sheet::{Score, Sheet};
pub use test_set::{Group, Test, TestSet, TestSetBuilder};
pub use verdict::{Judgement, Output, Verdict, judge};
