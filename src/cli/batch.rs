//! What `eval` and `grade` share: counting, writing and showing progress.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::exit::Exit;
use super::records::{is_stdin, name};
use super::sink::Sink;
use crate::grading::ErrorCode;
use crate::words::quoted;

/// How a finished batch went.
#[derive(Debug, Default)]
pub(super) struct Totals {
    pub records: u64,
    pub errors: u64,
    our_faults: u64,
}

impl Totals {
    pub fn add_error(&mut self, code: ErrorCode) {
        self.add(&Self { records: 1, errors: 1, our_faults: (code == ErrorCode::Internal).into() });
    }

    pub fn add(&mut self, other: &Self) {
        self.records += other.records;
        self.errors += other.errors;
        self.our_faults += other.our_faults;
    }

    /// The exit status, given the one for a batch with no errors.
    pub fn exit(&self, otherwise: Exit) -> Exit {
        match self {
            Self { our_faults: 1.., .. } => Exit::Unfinished,
            Self { errors: 1.., .. } => Exit::Invalid,
            _ => otherwise,
        }
    }
}

/// Where a batch's lines go, around its progress bar.
pub(super) struct Output {
    pub sink: Sink,
    pub progress: ProgressBar,
}

impl Output {
    pub fn write(&mut self, lines: &[u8]) -> Result<()> {
        self.progress.suspend(|| self.sink.write(lines))
    }

    /// Finishes the file only if the whole batch is. `written` of its `noun`, in the plural, are out.
    pub fn finish(self, outcome: Result<()>, written: u64, noun: &str) -> Result<()> {
        self.progress.finish_and_clear();
        match (outcome, written) {
            (Ok(()), 0) => bail!("there are no {noun} in the input"),
            (Ok(()), _) => self.sink.finish(),
            (Err(error), 0) => Err(error),
            (Err(error), _) => Err(error.context(format!("stopped after {written} {noun}"))),
        }
    }
}

pub(super) fn json_line(out: &mut Vec<u8>, line: &impl Serialize) -> Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.push(b'\n');
    Ok(())
}

pub(super) fn error_line(out: &mut Vec<u8>, id: &str, code: ErrorCode, error: &str) -> Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        id: &'a str,
        code: &'a str,
        error: &'a str,
    }

    json_line(out, &Line { id, code: code.name(), error })
}

/// A bar over the bytes of `files`, which must exist. It shows only on a terminal.
pub(super) fn progress_bar(files: &[PathBuf]) -> Result<ProgressBar> {
    let mut total = Some(0);
    for path in files {
        let found = (!is_stdin(path)).then(|| fs::metadata(path)).transpose();
        let found = found.with_context(|| format!("cannot read {}", name(path)))?;
        total =
            total.zip(found.filter(fs::Metadata::is_file)).map(|(total, file)| total + file.len());
    }
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{wide_bar} {bytes}/{total_bytes}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {bytes}"),
    };
    Ok(bar
        .with_style(ProgressStyle::with_template(template)?)
        .with_finish(ProgressFinish::AndClear))
}

/// Writes to standard error, where nothing is worth failing for.
pub(super) fn tell(text: &str) {
    _ = writeln!(std::io::stderr(), "{text}");
}

/// Callers' names, quoted, on one line. Of very many, it gives the first.
pub(super) fn listed(mut names: impl Iterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 20;
    let first: Vec<_> = names.by_ref().take(MOST).map(|name| quoted(name.as_ref())).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// The part of a summary that names the keys which meant nothing, if there were any.
pub(super) fn ignored_keys(keys: impl Iterator<Item = impl AsRef<str>>) -> String {
    Some(listed(keys))
        .filter(|keys| !keys.is_empty())
        .map_or_else(String::new, |keys| format!("; ignored unknown keys: {keys}"))
}
