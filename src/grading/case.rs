//! One case, whatever form it came in.

use std::borrow::Cow;

use super::error::{CaseError, ErrorCode, check_id};
use super::ignored::IgnoredKeys;
use super::verdict::{Judgement, Output, Verdict, judge};
use crate::problems::{Answer, Input, Kind, Limits, Parameters, Raw};

/// A case that has been decoded, but not yet validated.
#[derive(Debug, Clone, Default)]
pub struct Case<'a> {
    /// The caller's name for it; empty if there is none.
    pub id: Cow<'a, str>,
    /// Its problem, if that could be told.
    pub kind: Option<Kind>,
    /// Its input, if it has one.
    pub source: Option<Source<'a>>,
    /// A contestant's output.
    pub output: Option<Output<'a>>,
    /// The setter's answer.
    pub expected: Option<Output<'a>>,
    /// Its part in a test set.
    pub scoring: Scoring<'a>,
    /// Its JSON keys that mean nothing for its problem.
    pub ignored_keys: IgnoredKeys,
}

/// The form that an input came in.
#[derive(Debug, Clone)]
pub enum Source<'a> {
    /// As typed columns.
    Typed(Raw<'a>),
    /// As the statement's parameters.
    Statement(Kind, Parameters),
}

/// What a case says about its part in a test set. It matters only to grading.
#[derive(Debug, Clone, Default)]
pub struct Scoring<'a> {
    /// Its group; empty if there is none.
    pub group: Cow<'a, str>,
    /// Its group's points.
    pub points: Option<i64>,
    /// Why one of these could not be read.
    pub error: Option<CaseError>,
}

impl Case<'_> {
    /// Validates the case.
    #[inline(always)]
    pub fn input(&self, limits: Limits) -> Result<Input<'_>, CaseError> {
        check_id("the id", &self.id)?;
        let read;
        let raw = match &self.source {
            Some(Source::Typed(raw)) => raw,
            Some(Source::Statement(kind, parameters)) => {
                read = kind.read(parameters)?;
                &read
            }
            None => {
                return Err(CaseError::invalid(
                    "the case has no input, expected apps, ball, frame or json",
                ));
            }
        };
        Ok(raw.validate(limits)?)
    }

    /// Checks that the setter's answer, if there is one, is the right one.
    #[inline]
    pub fn check_expected(&self, answer: &Answer) -> Result<(), CaseError> {
        let Some(expected) = &self.expected else { return Ok(()) };
        let Judgement { verdict, detail } = judge(answer, expected, true);
        let fault = match verdict {
            Verdict::Accepted => return Ok(()),
            Verdict::WrongAnswer => "is not the right answer",
            _ => "cannot be read as an answer",
        };
        Err(CaseError::new(ErrorCode::WrongExpected, format!("`expected` {fault}: {detail}")))
    }

    /// Judges the contestant's output, if there is one.
    #[inline]
    pub fn judge(&self, answer: &Answer) -> Option<Judgement> {
        self.output.as_ref().map(|output| judge(answer, output, true))
    }
}
