//! Runs one file on its problem's tests, and decides what its author may be told.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use parking_lot::Mutex;

use super::placing::Source;
use super::test_inputs::{Test, Tests};
use crate::cli::failing_case::{FailingCase, harmless};
use crate::grading::Output;
use crate::problems::Kind;
use crate::running::{Failure, Solution, Trial, Workshop, smallest};

/// A longer case could give away most of a test.
const MOST_STEPS_SHOWN: usize = 10;
/// Failed tests that are shrunk in search of a case that may be shown.
const MOST_SEARCHES: usize = 3;

/// What the work on all files shares.
pub(super) struct Bench {
    pub workshop: Workshop,
    pub tests: Tests,
    /// Counts runs.
    pub progress: ProgressBar,
    /// Whether to look for failing cases.
    pub explains: bool,
}

/// What came of one file.
pub(super) struct Ran {
    /// For the grader alone: a program can put its input into its output.
    pub outputs: Vec<(String, Output<'static>)>,
    pub finding: Finding,
}

/// What a note may say of one file. Of the runs on the tests, it holds only fixed words.
pub(super) struct Finding {
    pub kind: Kind,
    /// How each failed run failed, by its test's id.
    pub failures: HashMap<String, Failure>,
    pub reason: Option<Reason>,
}

pub(super) enum Reason {
    /// The compiler's words.
    Unbuilt(String),
    Case(FailingCase),
    /// A test failed, but there is no case that may be shown.
    Withheld,
}

/// A file that is built. Threads share its tests.
pub(super) struct Work<'a> {
    bench: &'a Bench,
    kind: Kind,
    solution: Solution,
    next: AtomicUsize,
    trials: Mutex<BTreeMap<usize, Result<Trial>>>,
}

impl Bench {
    /// The inner error is all that comes of a file that does not build.
    pub fn build(&self, source: &Source) -> Result<Result<Work<'_>, Ran>> {
        let (kind, tests) = (source.kind, self.tests.of(source.kind));
        Ok(match self.workshop.build(&source.path, source.beside.as_deref(), kind)? {
            Ok(solution) => {
                let (next, trials) = Default::default();
                Ok(Work { bench: self, kind, solution, next, trials })
            }
            Err(words) => {
                self.progress.inc(tests.len() as u64);
                let outcomes = std::iter::repeat(Err(Failure::Build));
                Err(Ran::new(kind, tests, outcomes, Some(Reason::Unbuilt(harmless(&words)))))
            }
        })
    }
}

impl Work<'_> {
    /// Runs tests until each has been taken by some thread.
    pub fn run_tests(&self, stop: &AtomicBool) {
        let (tests, mut runner) = (self.bench.tests.of(self.kind), self.solution.runner());
        runner.cancel = stop;
        while !stop.load(Relaxed) {
            let index = self.next.fetch_add(1, Relaxed);
            let Some((_, values)) = tests.get(index) else { return };
            let trial = Trial::run(&mut runner, values.clone());
            // There will be no score, so the other tests are not worth their time.
            if trial.is_err() {
                self.next.store(tests.len(), Relaxed);
            }
            self.trials.lock().insert(index, trial);
            self.bench.progress.inc(1);
        }
    }

    pub fn finish(mut self) -> Result<Ran> {
        let tests = self.bench.tests.of(self.kind);
        let trials = std::mem::take(self.trials.get_mut());
        let trials: Vec<Trial> = trials.into_values().collect::<Result<_>>()?;
        ensure!(trials.len() == tests.len(), "some tests were not run");
        let is_wanted = self.bench.explains && !trials.iter().all(Trial::is_accepted);
        let reason = is_wanted.then(|| self.explain(&trials)).transpose()?;
        let outcomes = trials.into_iter().map(|trial| trial.outcome.map_err(|run| run.failure));
        Ok(Ran::new(self.kind, tests, outcomes, reason))
    }

    fn explain(&self, trials: &[Trial]) -> Result<Reason> {
        // A case that takes too long is not shrunk, so it would stay a test.
        let can_shrink =
            |trial: &&Trial| !trial.is_accepted() && trial.failure() != Some(Failure::TimeLimit);
        let solution = &self.solution;
        for first in trials.iter().filter(can_shrink).take(MOST_SEARCHES) {
            if let Some(found) = smallest(solution, first)?
                && found.trial.values.steps() <= MOST_STEPS_SHOWN
                && !self.bench.tests.has_input(&found.trial.values)
            {
                let case = FailingCase::of(&found.trial, solution.language(), solution.limits());
                return case.map(Reason::Case);
            }
        }
        Ok(Reason::Withheld)
    }
}

impl Ran {
    fn new(
        kind: Kind,
        tests: &[Test],
        outcomes: impl Iterator<Item = Result<Vec<u8>, Failure>>,
        reason: Option<Reason>,
    ) -> Self {
        let (mut outputs, mut failures) = (Vec::new(), HashMap::new());
        for ((id, _), outcome) in tests.iter().zip(outcomes) {
            let output = match outcome {
                Ok(returned) => Output::Printed(returned.into()),
                Err(failure) => {
                    failures.insert(id.clone(), failure);
                    Output::Failure(failure.word().into())
                }
            };
            outputs.push((id.clone(), output.into_bounded()));
        }
        Self { outputs, finding: Finding { kind, failures, reason } }
    }
}
