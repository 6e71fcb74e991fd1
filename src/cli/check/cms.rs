//! The "standard manager output" of CMS.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{FAULT, check, read_output, reason};
use crate::grading::Verdict;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The test's input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The setter's answer
    #[arg(value_name = "ANS")]
    answer: PathBuf,
    /// The contestant's output
    #[arg(value_name = "OUT")]
    output: PathBuf,
}

/// CMS shows the contestant the first line of standard error, so every reason is on the second.
pub(super) fn run(args: &Args) -> Result<u8> {
    let judgement = match check(&args.input, &args.answer, || read_output(&args.output)) {
        Ok(judgement) => judgement,
        Err(error) => {
            _ = writeln!(io::stderr(), "FAIL the output was not judged\n{error:#}");
            return Ok(FAULT);
        }
    };
    let accepted = judgement.verdict == Verdict::Accepted;
    let (outcome, message) = if accepted { ("1.0", "success") } else { ("0.0", "wrong") };
    writeln!(io::stderr(), "translate:{message}\n{}", reason(&judgement))?;
    writeln!(io::stdout(), "{outcome}").context("cannot write to standard output")?;
    Ok(0)
}
