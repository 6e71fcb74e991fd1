//! Spreads the files of a class over the machine.
//!
//! Each thread takes a file of its own. Once none is left, the threads share the tests of those
//! that are still running, so one slow contestant does not leave cores idle.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::placing::Source;
use super::work::{Bench, Ran, Work};

enum Stage<'a> {
    Unbuilt,
    Open(Arc<Work<'a>>),
    /// Each of its tests has been taken.
    Closed,
}

/// Gives `take` what came of each of `sources`, in order. The runs end when it returns.
pub(super) fn run<T>(
    bench: &Bench,
    sources: Vec<&Source>,
    take: impl FnOnce(&mut dyn Iterator<Item = Result<Ran>>) -> T,
) -> T {
    let runs = sources.iter().map(|source| bench.tests.of(source.kind).len() as u64);
    bench.progress.set_length(runs.sum());
    let stages = &Vec::from_iter(sources.iter().map(|_| Mutex::new(Stage::Unbuilt)));
    let (sources, claimed, stop) = (&sources, &AtomicUsize::new(0), &AtomicBool::new(false));
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, bench.workshop.most_runs()) {
            scope.spawn(move || {
                let claim = || Some(claimed.fetch_add(1, Relaxed)).filter(|&i| i < sources.len());
                let turns = std::iter::from_fn(claim).chain(0..sources.len());
                for index in turns.take_while(|_| !stop.load(Relaxed)) {
                    if let Some(result) = join(bench, sources[index], &stages[index], stop) {
                        _ = sender.send((index, result));
                    }
                }
            });
        }
        let mut early = HashMap::new();
        let taken = take(&mut (0..sources.len()).map(|next| {
            loop {
                if let Some(result) = early.remove(&next) {
                    return result;
                }
                early.extend([results.recv().context("a thread stopped")?]);
            }
        }));
        stop.store(true, Relaxed);
        taken
    })
}

/// Does what is left to do for one file. The last thread to leave it gets the result.
fn join<'a>(
    bench: &'a Bench,
    source: &'a Source,
    stage: &Mutex<Stage<'a>>,
    stop: &AtomicBool,
) -> Option<Result<Ran>> {
    let work = {
        let mut stage = stage.lock();
        let work = match std::mem::replace(&mut *stage, Stage::Closed) {
            Stage::Unbuilt => match bench.build(source) {
                Ok(Ok(work)) => Arc::new(work),
                Ok(Err(unbuilt)) => return Some(Ok(unbuilt)),
                Err(error) => return Some(Err(error)),
            },
            Stage::Open(work) => work,
            Stage::Closed => return None,
        };
        *stage = Stage::Open(Arc::clone(&work));
        work
    };
    work.run_tests(stop);
    *stage.lock() = Stage::Closed;
    Arc::into_inner(work).map(Work::finish)
}
