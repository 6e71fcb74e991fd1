//! One case, whatever form it came in, and the one way from there to its answer.

use std::borrow::Cow;

use super::error::{CaseError, ErrorCode, check_id, guarded};
use super::ignored::IgnoredKeys;
use super::output::Output;
use super::verdict::{Detail, Judgement, Verdict, judge};
use crate::problems::{Answer, Input, Kind, Parameters, Strictness, Unchecked};

/// A case that has been decoded, but not yet validated.
#[derive(Debug, Clone, Default)]
pub(crate) struct Case<'a> {
    /// The caller's name for it; empty if there is none.
    pub id: Cow<'a, str>,
    /// Its problem, if that could be told.
    pub kind: Option<Kind>,
    pub source: Option<Source<'a>>,
    /// A contestant's output.
    pub output: Option<Output<'a>>,
    /// The setter's answer.
    pub expected: Option<Output<'a>>,
    pub scoring: Scoring<'a>,
    /// Its JSON keys that mean nothing for its problem.
    pub ignored_keys: IgnoredKeys,
}

/// The form that an input came in.
#[derive(Debug, Clone)]
pub(crate) enum Source<'a> {
    /// As typed columns.
    Typed(Unchecked<'a>),
    /// As the statement's parameters.
    Statement(Kind, Parameters),
}

/// What a case says about its part in a test set. It matters only to grading.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scoring<'a> {
    /// Its group; empty if there is none.
    pub group: Cow<'a, str>,
    /// Its group's points.
    pub points: Option<i64>,
    /// Why one of these could not be read.
    pub error: Option<CaseError>,
}

/// A valid case and its answer, with which its `expected` agrees.
pub(crate) struct Solved<'r, 'a> {
    pub case: &'r Case<'a>,
    pub input: &'r Input<'r>,
    pub answer: &'r Answer,
}

impl Solved<'_, '_> {
    /// Judges the contestant's output, if there is one.
    #[inline]
    pub fn judgement(&self) -> Option<Judgement> {
        self.case.output.as_ref().map(|output| judge(self.answer, output, Detail::Full))
    }
}

impl<'a> Case<'a> {
    /// Has `read` fill the case in, validates and solves it, checks `expected`, and hands the
    /// outcome to `then`. Every case of every interface goes through here. After an error the case
    /// holds what could be read, and a panic is such an error.
    #[inline(always)]
    pub fn solve<T>(
        &mut self,
        strictness: Strictness,
        read: impl FnOnce(&mut Self) -> Result<(), CaseError>,
        then: impl FnOnce(Solved<'_, 'a>) -> Result<T, CaseError>,
    ) -> Result<T, CaseError> {
        guarded(
            #[inline(always)]
            || {
                read(self)?;
                let input = self.input(strictness)?;
                let answer = input.solve();
                if let Some(expected) = &self.expected {
                    check_expected(&answer, expected)?;
                }
                then(Solved { case: self, input: &input, answer: &answer })
            },
        )
    }

    #[inline(always)]
    fn input(&self, strictness: Strictness) -> Result<Input<'_>, CaseError> {
        check_id("the id", &self.id)?;
        let viewed;
        let unchecked = match &self.source {
            Some(Source::Typed(unchecked)) => unchecked,
            Some(Source::Statement(kind, parameters)) => {
                viewed = kind.view(parameters)?;
                &viewed
            }
            None => {
                let problems = Kind::ALL.map(|kind| kind.spec().name).join(", ");
                return Err(CaseError::invalid(format!(
                    "the case has no input, expected {problems}, json or text"
                )));
            }
        };
        Ok(unchecked.validate(strictness)?)
    }
}

/// Checks that the setter's answer is the right one.
pub(crate) fn check_expected(answer: &Answer, expected: &Output<'_>) -> Result<(), CaseError> {
    let Judgement { verdict, detail } = judge(answer, expected, Detail::Full);
    let fault = match verdict {
        Verdict::Accepted => return Ok(()),
        Verdict::WrongAnswer => "is not the right answer",
        _ => "cannot be read as an answer",
    };
    Err(CaseError::new(ErrorCode::WrongExpected, format!("`expected` {fault}: {detail}")))
}
