//! What `test` and `grade --run` share: their limits, their scratch folder and their tests.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::value_parser;
use prost::Message;

use super::cases::{self, Origin};
use super::leftovers::Leftover;
use super::text_cases::MAX_CASE_BYTES;
use crate::grading::Case;
use crate::problems::{GeneratedCase, Strictness, Values};
use crate::running::{Limits, Sandbox, Workshop};
use crate::wire::protobuf;

#[derive(clap::Args)]
pub(super) struct LimitArgs {
    /// The time for one case. Waiting for a busy machine does not count
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time_limit: Duration,
    /// The resident memory for one case
    #[arg(long, value_name = "MIB", default_value_t = 1_024, value_parser = value_parser!(u64).range(16..=1 << 20))]
    memory_limit_mib: u64,
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.01..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected 0.01 to 86400 seconds")
}

impl LimitArgs {
    /// A workshop, and its folder, which must be kept for as long.
    pub fn workshop(&self, sandbox: Option<Sandbox>) -> Result<(Leftover, Workshop)> {
        let temporary = std::env::temp_dir();
        let made = Leftover::create(&temporary, |path| DirBuilder::new().mode(0o700).create(path));
        let ((), folder) =
            made.with_context(|| format!("cannot write into {}", temporary.display()))?;
        let limits = Limits { time: self.time_limit, memory_mib: self.memory_limit_mib };
        let workshop = folder.change(|root| Workshop::new(root, limits, sandbox))?;
        Ok((folder, workshop))
    }
}

/// A valid test, with its input.
pub(super) struct Task {
    pub id: String,
    /// Empty if it has none.
    pub group: String,
    pub values: Values,
}

impl From<GeneratedCase> for Task {
    fn from(GeneratedCase { id, group, values, .. }: GeneratedCase) -> Self {
        Self { id, group, values }
    }
}

/// The tests at `path`, but for those whose ids `skips`.
pub(super) fn read_tasks(
    path: &Path,
    strictness: Strictness,
    skips: impl Fn(&str) -> bool,
) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    cases::for_each(path, |stored| {
        if skips(&stored.id()) {
            return Ok(());
        }
        let (origin, message) =
            (stored.origin(), stored.read(MAX_CASE_BYTES).map(|case| case.encode_to_vec()));
        let task = Case::default().solve(
            strictness,
            |case| protobuf::case::read(message.as_ref().map_err(Clone::clone)?, strictness, case),
            |solved| {
                let id = match (&origin, &*solved.case.id) {
                    (Origin::Record(place, _), "") => place.to_string(),
                    (_, id) => id.into(),
                };
                Ok(Task {
                    id,
                    group: solved.case.scoring.group.to_string(),
                    values: solved.input.values(),
                })
            },
        );
        tasks.push(task.map_err(|error| anyhow!(origin.explain(&error)))?);
        Ok(())
    })?;
    Ok(tasks)
}
