//! The common jobs, each as one plain call.

use crate::grading::{self, Case, CaseError, Detail, Judgement, Output, Solved, Source, Test};
use crate::problems::{Answer, Strictness, Values};
use crate::wire::{json, text};

/// A case, in any form that a caller may hold.
#[derive(Debug, Clone)]
pub enum Given<'a> {
    /// One line of a case file. A string is taken as this.
    Line(&'a str),
    /// The content of an `.in` file.
    Text(&'a str),
    /// What a function such as [`ball::values`](crate::problems::ball::values) gives.
    Values(Values),
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Given<'a> {
    fn from(line: &'a T) -> Self {
        Self::Line(line.as_ref())
    }
}

impl From<Values> for Given<'_> {
    fn from(values: Values) -> Self {
        Self::Values(values)
    }
}

impl<'a> Given<'a> {
    pub(crate) fn solve<T>(
        self,
        strictness: Strictness,
        then: impl FnOnce(Solved<'_, '_>) -> Result<T, CaseError>,
    ) -> Result<T, CaseError> {
        let read = |case: &mut Case<'a>| match self {
            Self::Line(line) => json::read_case(line, strictness, case),
            Self::Text(input) => text::read_case(input, case),
            Self::Values(values) => {
                case.source = Some(Source::Statement(values.kind(), values.parameters));
                Ok(())
            }
        };
        Case::default().solve(strictness, read, then)
    }
}

/// The answer to a case.
pub fn solve<'a>(case: impl Into<Given<'a>>) -> Result<Answer, CaseError> {
    case.into().solve(Strictness::Wide, |solved| Ok(solved.answer.clone()))
}

/// The verdict on what a program printed for a case, with the reason if it is not accepted.
pub fn judge<'a>(
    case: impl Into<Given<'a>>,
    output: impl AsRef<[u8]>,
) -> Result<Judgement, CaseError> {
    let output = Output::Printed(output.as_ref().into());
    Ok(grading::judge(&solve(case)?, &output, Detail::Full))
}

/// One line of a case file as a test, for a [`TestSetBuilder`](grading::TestSetBuilder).
pub fn read_test(line: &str, strictness: Strictness) -> Result<Test, CaseError> {
    Given::Line(line).solve(strictness, Test::new)
}
