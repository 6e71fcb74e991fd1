//! A run and its verdict, and the search for the smallest case that fails like it.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::limits::Failure;
use super::solution::{Outcome, Runner, Solution};
use crate::grading::{Detail, Judgement, Output, Verdict, judge};
use crate::problems::{Answer, Strictness, Values, shrink};

/// How long the search may take.
const BUDGET: Duration = Duration::from_secs(10);
/// A smaller case gets this long, and a few times what the failing one took. One that hangs fails
/// in another way, and must not use up the budget.
const PATIENCE: Duration = Duration::from_millis(500);

/// One run of one case.
#[derive(Debug, Clone)]
pub struct Trial {
    pub values: Values,
    pub answer: Answer,
    pub outcome: Outcome,
    pub judgement: Judgement,
    pub took: Duration,
}

impl Trial {
    /// Runs a valid case.
    pub fn run(runner: &mut Runner<'_>, values: Values) -> Result<Self> {
        Self::run_with(runner, values, false)
    }

    fn run_with(runner: &mut Runner<'_>, values: Values, explain: bool) -> Result<Self> {
        let (answer, started) = (values.validate(Strictness::Wide)?.solve(), Instant::now());
        let (outcome, took) = (runner.run(&values, explain)?, started.elapsed());
        let judgement = judge(&answer, &output(&outcome), Detail::Full);
        Ok(Self { values, answer, outcome, judgement, took })
    }

    pub fn output(&self) -> Output<'_> {
        output(&self.outcome)
    }

    pub fn is_accepted(&self) -> bool {
        self.judgement.verdict == Verdict::Accepted
    }

    pub fn failure(&self) -> Option<Failure> {
        self.outcome.as_ref().err().map(|failed| failed.failure)
    }

    /// The verdict, or for a failed run how it failed.
    pub fn word(&self) -> &'static str {
        self.failure().map_or(self.judgement.verdict.name(), Failure::word)
    }

    fn fails_like(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|trial| trial.outcome.as_ref().err().map(|failed| &failed.cause));
        self.word() == other.word() && own == others
    }
}

fn output(outcome: &Outcome) -> Output<'_> {
    match outcome {
        Ok(returned) => Output::Printed(returned.into()),
        Err(failed) => Output::Failure(failed.failure.word().into()),
    }
}

/// What shrinking found.
pub struct Smallest {
    /// From a new runner that has seen no other case, so it can tell nothing of any.
    pub trial: Trial,
    /// False if the time ran out first.
    pub is_complete: bool,
}

/// The smallest case that fails like `first`, which may be its own. `None` if that does not fail
/// when it is run again. A time limit is worth no search, since every try would take as long.
pub fn smallest(solution: &Solution, first: &Trial) -> Result<Option<Smallest>> {
    let (mut runner, started) = (solution.runner(), Instant::now());
    runner.limits.time = runner.limits.time.min(PATIENCE + 4 * first.took);
    let (mut is_complete, mut fault) = (true, None);
    let values = shrink(first.values.clone(), |candidate| {
        is_complete = started.elapsed() < BUDGET && first.failure() != Some(Failure::TimeLimit);
        let trial = is_complete.then(|| Trial::run(&mut runner, candidate.clone()))?;
        trial.map(|trial| trial.fails_like(first)).map_err(|error| fault = Some(error)).ok()
    });
    fault.map_or(Ok(()), Err)?;
    drop(runner);
    let trial = Trial::run_with(&mut solution.runner(), values, true)?;
    Ok(trial.fails_like(first).then_some(Smallest { trial, is_complete }))
}
