//! What `eval` and `grade` share: matching replies to records, writing them, and showing progress.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use futures_util::TryStreamExt;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tokio::sync::oneshot;

use super::cases::Origin;
use super::exit::Exit;
use super::feed::Ledger;
use super::records::{Place, is_stdin, name};
use super::sink::Sink;
use crate::client::Replies;
use crate::grading::{CaseError, ErrorCode};
use crate::wire::pb;
use crate::words::quoted;

/// Writes one kind of reply, and keeps whatever its summary needs.
pub(super) trait Printer {
    type Reply;
    /// What the records are, in the plural.
    const NOUN: &'static str;

    /// Takes the id, and the error if there is one, out of a reply.
    fn split(reply: &mut Self::Reply) -> (String, Option<pb::CaseError>);

    /// The id of a record that has none.
    fn unnamed(place: Place) -> String {
        place.number().to_string()
    }

    /// What comes before the first reply.
    fn header(&self) -> Result<Vec<u8>> {
        Ok(Vec::new())
    }

    /// Whether what has been printed may still turn out to be unwanted, and so must wait.
    fn is_in_doubt(&self) -> bool {
        false
    }

    fn success(
        &mut self,
        out: &mut Vec<u8>,
        id: &str,
        origin: &Origin,
        reply: &Self::Reply,
    ) -> Result<()>;

    fn failure(
        &mut self,
        out: &mut Vec<u8>,
        id: &str,
        code: ErrorCode,
        message: &str,
    ) -> Result<()> {
        error_line(out, id, code, message)
    }
}

/// How a finished batch went.
#[derive(Debug, Default)]
pub(super) struct Totals {
    pub records: u64,
    pub errors: u64,
    our_faults: u64,
}

impl Totals {
    /// The exit status, given the one for a batch with no errors.
    pub fn exit(&self, otherwise: Exit) -> Exit {
        match self {
            Self { our_faults: 1.., .. } => Exit::Unfinished,
            Self { errors: 1.., .. } => Exit::Invalid,
            _ => otherwise,
        }
    }
}

/// Writes every reply to `sink`, which is finished only if the whole batch is.
pub(super) async fn print_all<P: Printer>(
    mut replies: Replies<(Ledger, Vec<P::Reply>)>,
    reading: oneshot::Receiver<Result<()>>,
    printer: &mut P,
    mut sink: Sink,
    progress: &ProgressBar,
) -> Result<Totals> {
    let (mut totals, mut out) = (Totals::default(), printer.header()?);
    let print = async {
        while let Some((ledger, replies)) = replies.try_next().await? {
            print_chunk(printer, &mut out, ledger, replies, &mut totals)?;
            if !printer.is_in_doubt() {
                progress.suspend(|| sink.write(&out))?;
                out.clear();
            }
        }
        reading.await.context("the reader stopped")?
    };
    let outcome = print.await;
    progress.finish_and_clear();
    match (outcome, totals.records) {
        (Ok(()), 0) => bail!("there are no {} in the input", P::NOUN),
        (Ok(()), _) => sink.write(&out).and_then(|()| sink.finish()).map(|()| totals),
        (Err(error), done) if done == 0 || printer.is_in_doubt() => Err(error),
        (Err(error), done) => Err(error.context(format!("stopped after {done} {}", P::NOUN))),
    }
}

fn print_chunk<P: Printer>(
    printer: &mut P,
    out: &mut Vec<u8>,
    ledger: Ledger,
    replies: Vec<P::Reply>,
    totals: &mut Totals,
) -> Result<()> {
    for (origin, mut reply) in ledger.origins.into_iter().zip(replies) {
        let (mut id, error) = P::split(&mut reply);
        if let (Origin::Record(place, _), true) = (&origin, id.is_empty()) {
            id = P::unnamed(*place);
        }
        totals.records += 1;
        match error.map(CaseError::from) {
            None => printer.success(out, &id, &origin, &reply)?,
            Some(error) => {
                totals.errors += 1;
                totals.our_faults += u64::from(error.code == ErrorCode::Internal);
                printer.failure(out, &id, error.code, &origin.explain(&error))?;
            }
        }
    }
    Ok(())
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
