//! Runs a solution on all cores, and hands the trials on in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use parking_lot::Mutex;

use crate::problems::Values;
use crate::running::{Solution, Trial};

/// Each runner may use the whole memory limit, and a learner's machine has other work.
const MOST_RUNNERS: usize = 4;

/// Gives `take` each case's position and trial, until it says to stop.
pub(super) fn run(
    solution: &Solution,
    cases: impl Iterator<Item = Values> + Send,
    mut take: impl FnMut(usize, Trial) -> ControlFlow<()>,
) -> Result<()> {
    let runners = thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MOST_RUNNERS);
    let (cases, stop) = (&Mutex::new(cases.enumerate()), &AtomicBool::new(false));
    let (sender, trials) = mpsc::sync_channel(runners);
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, runners) {
            scope.spawn(move || {
                let mut runner = solution.runner();
                runner.cancel = stop;
                let mut cases = std::iter::from_fn(|| cases.lock().next());
                cases.try_for_each(|(index, values)| {
                    sender.send((index, Trial::run(&mut runner, values))).ok()
                })
            });
        }
        let take_all = move || {
            let (mut early, mut next) = (BTreeMap::new(), 0);
            for (index, trial) in trials {
                early.insert(index, trial);
                while let Some(trial) = early.remove(&next) {
                    if take(next, trial?).is_break() {
                        return Ok(());
                    }
                    next += 1;
                }
            }
            Ok(())
        };
        let outcome = { take_all }();
        stop.store(true, Relaxed);
        outcome
    })
}
