//! Counts of what came of cases and submissions.

use std::ops::AddAssign;

use crate::grading::{ErrorCode, Verdict};
use crate::problems::Kind;

/// What came of a case, or of one output of a submission.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// It has an answer, and had no output to judge.
    Answered,
    Judged(Verdict),
    Error(ErrorCode),
}

impl Outcome {
    const COUNT: usize = 1 + Verdict::ALL.len() + ErrorCode::ALL.len();

    pub fn all() -> impl Iterator<Item = Self> {
        let verdicts = Verdict::ALL.map(Self::Judged);
        [Self::Answered].into_iter().chain(verdicts).chain(ErrorCode::ALL.map(Self::Error))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Answered => "answered",
            Self::Judged(verdict) => verdict.name(),
            Self::Error(code) => code.name(),
        }
    }

    fn slot(self) -> usize {
        match self {
            Self::Answered => 0,
            Self::Judged(verdict) => 1 + verdict as usize,
            Self::Error(code) => 1 + Verdict::ALL.len() + code as usize,
        }
    }
}

/// The counts for one job, or for a call so far.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    /// By problem, with an unknown one last, and then by outcome.
    outcomes: [[u64; Outcome::COUNT]; Kind::ALL.len() + 1],
    /// Results or reports.
    pub items: u64,
    /// Those that are errors.
    pub errors: u64,
    /// Reports with every test accepted.
    pub perfect: u64,
}

impl Tally {
    #[inline]
    pub(super) fn record(&mut self, kind: Option<Kind>, outcome: Outcome) {
        self.outcomes[kind.map_or(Kind::ALL.len(), |kind| kind as usize)][outcome.slot()] += 1;
    }

    /// The count of one outcome over all problems.
    pub fn count(&self, outcome: Outcome) -> u64 {
        self.outcomes.iter().map(|counts| counts[outcome.slot()]).sum()
    }

    /// Every problem and outcome, always in the same order as [`counts`](Self::counts).
    pub fn labels() -> impl Iterator<Item = (Option<Kind>, Outcome)> {
        let kinds = Kind::ALL.map(Some).into_iter().chain([None]);
        kinds.flat_map(|kind| Outcome::all().map(move |outcome| (kind, outcome)))
    }

    /// The count for each of [`labels`](Self::labels).
    pub fn counts(&self) -> &[u64] {
        self.outcomes.as_flattened()
    }
}

impl AddAssign<&Self> for Tally {
    fn add_assign(&mut self, other: &Self) {
        for (total, count) in self.outcomes.as_flattened_mut().iter_mut().zip(other.counts()) {
            *total += count;
        }
        self.items += other.items;
        self.errors += other.errors;
        self.perfect += other.perfect;
    }
}
