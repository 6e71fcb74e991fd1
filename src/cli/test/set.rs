//! Runs a test set, and gives a verdict per group.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};

use super::report::say;
use super::spread;
use crate::cli::runs::Task;
use crate::running::{Failure, Solution, Trial};

/// One group's results.
#[derive(Default)]
struct Row<'a> {
    name: &'a str,
    cases: usize,
    accepted: usize,
    faults: BTreeSet<&'static str>,
    slowest: Duration,
}

/// The first case that is not accepted, and its id.
pub(super) fn run(solution: &Solution, tasks: &[Task]) -> Result<Option<(String, Trial)>> {
    let (started, mut rows) = (Instant::now(), Vec::<Row<'_>>::new());
    let mut row_of = Vec::new();
    for Task { group, .. } in tasks {
        let name = if group.is_empty() { "(no group)" } else { group };
        let index = rows.iter().position(|row| row.name == name).unwrap_or(rows.len());
        rows.extend((index == rows.len()).then(|| Row { name, ..Row::default() }));
        rows[index].cases += 1;
        row_of.push(index);
    }
    let progress = ProgressBar::new(tasks.len() as u64).with_finish(ProgressFinish::AndClear);
    let mut first = None;
    spread::run(solution, tasks.iter().map(|task| task.values.clone()), |index, trial| {
        progress.inc(1);
        let (row, failure) = (&mut rows[row_of[index]], trial.failure());
        row.slowest = row.slowest.max(trial.took);
        if trial.is_accepted() {
            row.accepted += 1;
        } else {
            row.faults.insert(trial.word());
            first.get_or_insert_with(|| (tasks[index].id.clone(), trial));
        }
        // The cases after one that exceeds a limit are mostly larger, and would each take as long.
        if failure.is_none_or(|failure| failure == Failure::Crash) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    let not_run = tasks.len() as u64 - progress.position();
    drop(progress);

    let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
    for Row { name, cases, accepted, faults, slowest } in &rows {
        let verdict = match Vec::from_iter(faults.iter().copied()).join(", ") {
            faults if !faults.is_empty() => faults,
            _ if accepted == cases => "accepted".into(),
            _ => "not finished".into(),
        };
        let (name, seconds) = (name.escape_debug().to_string(), slowest.as_secs_f64());
        say(&format!(
            "  {name:width$}  {verdict:16} {accepted:3} of {cases:<3}  slowest {seconds:.2} s"
        ));
    }
    let accepted: usize = rows.iter().map(|row| row.accepted).sum();
    let rest = if not_run > 0 {
        format!(" {not_run} were not run, after one exceeded a limit.")
    } else {
        String::new()
    };
    say(&format!(
        "\n{accepted} of {} accepted in {:.2} s.{rest}",
        tasks.len(),
        started.elapsed().as_secs_f64()
    ));
    Ok(first)
}
