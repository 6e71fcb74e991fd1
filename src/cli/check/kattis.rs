//! The validators of the Kattis problem package format, which DOMjudge uses too.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{check, reason};
use crate::cli::outputs;
use crate::cli::sink::cannot_write;
use crate::cli::text_cases::MAX_CASE_BYTES;
use crate::direct::Given;
use crate::grading::{CaseError, ErrorCode, Verdict};
use crate::problems::Strictness;
use crate::words::quoted;

const ACCEPTED: u8 = 42;
const REJECTED: u8 = 43;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The test's input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The setter's answer
    #[arg(value_name = "ANS")]
    answer: PathBuf,
    /// The folder to write judgemessage.txt in
    feedback_dir: PathBuf,
    /// The package's validator flags, which change nothing
    #[arg(value_name = "ARG", trailing_var_arg = true, allow_hyphen_values = true)]
    _flags: Vec<OsString>,
}

pub(super) fn run(args: &Args) -> Result<u8> {
    let outcome = check(&args.input, &args.answer, || {
        outputs::read_printed(io::stdin()).context("cannot read standard input")
    });
    let message = match &outcome {
        Ok(judgement) => format!("{}: {}\n", judgement.verdict.name(), reason(judgement)),
        Err(error) => format!("FAIL {error:#}\n"),
    };
    let path = args.feedback_dir.join("judgemessage.txt");
    let written = fs::write(&path, message).with_context(|| cannot_write(&path));
    let status = if outcome?.verdict == Verdict::Accepted { ACCEPTED } else { REJECTED };
    written.map(|()| status)
}

pub(super) fn validate_input() -> Result<u8> {
    let mut bytes = Vec::new();
    let mut stdin = io::stdin().take(MAX_CASE_BYTES as u64 + 1);
    stdin.read_to_end(&mut bytes).context("cannot read standard input")?;
    match validate(&bytes) {
        Ok(()) => Ok(ACCEPTED),
        Err(error) if error.code == ErrorCode::Internal => Err(error.into()),
        Err(error) => {
            _ = writeln!(io::stderr(), "{error}");
            Ok(REJECTED)
        }
    }
}

/// Contestants' programs are less forgiving than our reader, so only the form that we write passes.
fn validate(bytes: &[u8]) -> Result<(), CaseError> {
    if bytes.len() > MAX_CASE_BYTES {
        return Err(CaseError::too_long(MAX_CASE_BYTES));
    }
    let text = String::from_utf8_lossy(bytes);
    let exact = Given::Text(&text)
        .solve(Strictness::Strict, |solved| Ok(solved.input.values().to_string()))?;
    let (mut found, mut wanted) = (text.split_inclusive('\n'), exact.split_inclusive('\n'));
    let show = |line: Option<&str>| line.map_or("the input's end".into(), quoted);
    let mut number = 0;
    loop {
        number += 1;
        match (found.next(), wanted.next()) {
            (None, None) => return Ok(()),
            (found, wanted) if found == wanted => {}
            (found, wanted) => {
                let (found, wanted) = (show(found), show(wanted));
                let cause = format!("line {number}: it is {found}, expected {wanted}");
                return Err(CaseError::invalid(cause));
            }
        }
    }
}
