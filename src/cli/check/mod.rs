//! `gridjudge check`: a checker for other judges. It starts once per test, so it starts no thread.

mod cms;
mod kattis;
mod testlib;

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{env, panic};

use anyhow::{Context, Result};

use super::outputs;
use super::text_cases::{MAX_CASE_BYTES, read_text};
use crate::direct::Given;
use crate::grading::{Detail, Judgement, Output, Verdict, check_expected, guarded, judge};
use crate::problems::Strictness;

/// The exit status when there is no verdict. No protocol takes it for one.
const FAULT: u8 = 3;

#[derive(clap::Subcommand)]
pub(super) enum Protocol {
    /// For DMOJ, oj and others: exit with 0 if accepted, 1 if wrong, 2 if malformed
    Testlib(testlib::Args),
    /// For Kattis and DOMjudge: judge standard input, and exit with 42 if accepted, or 43
    Kattis(kattis::Args),
    /// Validate the .in file on standard input strictly, and exit with 42 if valid, or 43
    KattisInput,
    /// For CMS: print 1.0 if accepted, or 0.0
    Cms(cms::Args),
}

pub(super) const HELP: &str = "Exit status 3 is never a verdict: the input, the answer or the arguments are at fault, or we are.";

pub(super) fn run(protocol: &Protocol) -> ExitCode {
    let status = panic::catch_unwind(|| match protocol {
        Protocol::Testlib(args) => testlib::run(args),
        Protocol::Kattis(args) => kattis::run(args),
        Protocol::KattisInput => kattis::validate_input(),
        Protocol::Cms(args) => cms::run(args),
    });
    ExitCode::from(status.unwrap_or(Ok(FAULT)).unwrap_or_else(|error| {
        _ = writeln!(io::stderr(), "FAIL {error:#}");
        FAULT
    }))
}

/// Whether a judge may take the status that clap gives `error` for a verdict. To testlib, its 2 is
/// a malformed output, and its 0 after a stray `-h` an accepted one.
pub(super) fn must_refuse(error: &clap::Error) -> bool {
    let mut arguments = env::args_os().skip(1);
    arguments.next().is_some_and(|command| command == "check")
        && (error.use_stderr() || arguments.len() > 2)
}

pub(super) fn refuse(error: &clap::Error) -> ExitCode {
    _ = write!(io::stderr(), "FAIL {error}");
    ExitCode::from(FAULT)
}

/// Solves `input`, checks the setter's `answer`, and only then reads and judges the output. An
/// error is never the contestant's doing.
fn check(
    input: &Path,
    answer: &Path,
    output: impl FnOnce() -> Result<Output<'static>>,
) -> Result<Judgement> {
    let solved = read_text(input, MAX_CASE_BYTES)
        .and_then(|text| {
            Given::Text(&text).solve(Strictness::Wide, |solved| Ok(solved.answer.clone()))
        })
        .with_context(|| format!("the input {}", input.display()))?;
    let expected = File::open(answer)
        .and_then(outputs::read_printed)
        .with_context(|| format!("cannot read the answer {}", answer.display()))?;
    guarded(|| check_expected(&solved, &expected))
        .with_context(|| format!("the answer {}", answer.display()))?;
    let output = output()?;
    Ok(guarded(|| Ok(judge(&solved, &output, Detail::Full)))?)
}

/// A program that left no file gets a verdict for that.
fn read_output(path: &Path) -> Result<Output<'static>> {
    match File::open(path).and_then(outputs::read_printed) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Output::Missing),
        read => read.with_context(|| format!("cannot read the output {}", path.display())),
    }
}

/// A verdict in words, for the jury. It can reveal the answer.
fn reason(judgement: &Judgement) -> &str {
    match judgement.verdict {
        Verdict::Accepted => "the output is the answer",
        Verdict::MissingOutput => "there is no output file",
        Verdict::WrongAnswer | Verdict::MalformedOutput | Verdict::FailedRun => &judgement.detail,
    }
}
