//! Verdicts and scores. Pure code, with no I/O.
//!
//! ```
//! use gridjudge::grading::{Detail, Output, Sheet, TestSetBuilder};
//!
//! let line = r#"{"id": "t1", "points": 10, "n": 5, "build_frame": [[0, 0, 0, 1]]}"#;
//! let mut tests = TestSetBuilder::default();
//! tests.add(gridjudge::read_test(line, gridjudge::Strictness::Strict)?)?;
//! let tests = tests.finish()?;
//!
//! let mut sheet = Sheet::new(&tests, Detail::Hidden);
//! sheet.record(&tests, "t1", &Output::text("[(0, 0, 0)]"));
//! assert_eq!(sheet.score()?.points(&tests), 10);
//! # Ok::<(), gridjudge::CaseError>(())
//! ```

mod case;
mod error;
mod ignored;
mod output;
mod sheet;
mod test_set;
mod verdict;

pub(crate) use case::{Case, Scoring, Solved, Source, check_expected};
pub use error::{CaseError, ErrorCode};
pub(crate) use error::{check_id, guarded};
pub(crate) use ignored::IgnoredKeys;
pub use output::Output;
pub(crate) use output::read_claim;
pub use sheet::{Score, Sheet};
pub use test_set::{Group, Test, TestSet, TestSetBuilder};
pub use verdict::{Detail, Judgement, Verdict, judge};
