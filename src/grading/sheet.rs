//! Collects one submission's verdicts and adds up its score.

use super::error::CaseError;
use super::output::Output;
use super::test_set::{Group, TestSet};
use super::verdict::{Detail, Judgement, Verdict, judge};
use crate::words::quoted;

/// The verdicts so far on one submission to one test set.
#[derive(Debug, Clone)]
pub struct Sheet {
    judgements: Vec<Option<Judgement>>,
    detail: Detail,
    next: usize,
    /// The first reason not to give a score.
    error: Option<CaseError>,
}

impl Sheet {
    /// A sheet with no outputs yet.
    pub fn new(set: &TestSet, detail: Detail) -> Self {
        Self { judgements: vec![None; set.tests().len()], detail, next: 0, error: None }
    }

    /// Judges the output for one test.
    pub fn record(&mut self, set: &TestSet, test_id: &str, output: &Output<'_>) {
        if self.error.is_some() {
            return;
        }
        let fault = match set.position(test_id, self.next) {
            None => format!(
                "there is an output for the unknown test {}; if that test was withdrawn, \
                 leave its outputs out, as `grade --ignore-test` does",
                quoted(test_id)
            ),
            Some(position) if self.judgements[position].is_some() => {
                format!("there are two outputs for test {}", quoted(test_id))
            }
            Some(position) => {
                let judgement = judge(&set.tests()[position].answer, output, self.detail);
                (self.judgements[position], self.next) = (Some(judgement), position + 1);
                return;
            }
        };
        self.refuse(CaseError::invalid(fault));
    }

    /// Rules out a score, unless something already has.
    pub(crate) fn refuse(&mut self, error: CaseError) {
        self.error.get_or_insert(error);
    }

    /// The score. Tests without an output earn nothing.
    pub fn score(self) -> Result<Score, CaseError> {
        let missing = || Judgement::bare(Verdict::MissingOutput);
        let judgements = self.judgements.into_iter().map(|found| found.unwrap_or_else(missing));
        self.error.map_or_else(|| Ok(Score { judgements: judgements.collect() }), Err)
    }
}

/// A submission's verdicts, and the points that follow from them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Score {
    /// One per test, in the set's order.
    pub judgements: Vec<Judgement>,
}

impl Score {
    /// The group's points if all its tests are accepted, otherwise 0.
    pub fn earned(&self, group: &Group) -> u32 {
        let accepted = |&test: &usize| self.judgements[test].verdict == Verdict::Accepted;
        if group.tests.iter().all(accepted) { group.points } else { 0 }
    }

    /// The points over all groups.
    pub fn points(&self, set: &TestSet) -> u32 {
        set.groups().iter().map(|group| self.earned(group)).sum()
    }

    /// Whether every test is accepted.
    pub fn is_perfect(&self) -> bool {
        self.judgements.iter().all(|judgement| judgement.verdict == Verdict::Accepted)
    }
}
