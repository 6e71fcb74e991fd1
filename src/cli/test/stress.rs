//! Tries small cases until one fails.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::report::say;
use super::spread;
use crate::problems::{Kind, small_cases};
use crate::running::{Solution, Trial};
use crate::words::counted;

/// The first case that is not accepted within `time`, and a name for it.
pub(super) fn run(
    solution: &Solution,
    kind: Kind,
    seed: u64,
    time: Duration,
) -> Result<Option<(String, Trial)>> {
    let (started, mut first) = (Instant::now(), None);
    let style = ProgressStyle::with_template("{spinner} {pos} small cases")?;
    let progress = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let cases = small_cases(kind, seed).take_while(|_| started.elapsed() < time);
    spread::run(solution, cases, |index, trial| {
        progress.inc(1);
        first = (!trial.is_accepted()).then(|| (format!("stress case {}", index + 1), trial));
        if first.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    let (count, seconds) = (progress.position(), started.elapsed().as_secs_f64());
    drop(progress);
    let result = if first.is_some() { "The last one failed" } else { "All are accepted" };
    say(&format!(
        "Stress, seed {seed}: {} in {seconds:.1} s, {:.0} cases a second. {result}.",
        counted(count, "small case"),
        count as f64 / seconds
    ));
    Ok(first)
}
