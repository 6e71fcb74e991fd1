//! The arguments, statuses and reports of a checker built on `testlib.h`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{FAULT, check, read_output, reason};
use crate::cli::sink::cannot_write;
use crate::grading::Verdict;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The test's input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The contestant's output
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The setter's answer
    #[arg(value_name = "ANS")]
    answer: PathBuf,
    /// Write the message to this file, and not to standard error
    report: Option<PathBuf>,
    /// Write the report as XML
    #[arg(value_name = "-appes", allow_hyphen_values = true, value_parser = ["-appes", "-APPES"])]
    xml: Option<String>,
}

/// One of testlib's results.
struct Outcome {
    status: u8,
    /// What starts its message on standard error.
    prefix: &'static str,
    /// Its name in XML.
    name: &'static str,
}

impl Outcome {
    const FAIL: Self = Self { status: FAULT, prefix: "FAIL", name: "fail" };

    fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self { status: 0, prefix: "ok", name: "accepted" },
            Verdict::WrongAnswer => {
                Self { status: 1, prefix: "wrong answer", name: "wrong-answer" }
            }
            Verdict::MalformedOutput | Verdict::MissingOutput | Verdict::FailedRun => {
                Self { status: 2, prefix: "wrong output format", name: "presentation-error" }
            }
        }
    }
}

pub(super) fn run(args: &Args) -> Result<u8> {
    let (outcome, message) = match check(&args.input, &args.answer, || read_output(&args.output)) {
        Ok(judgement) => (Outcome::of(judgement.verdict), reason(&judgement).to_owned()),
        Err(error) => (Outcome::FAIL, format!("{error:#}")),
    };
    if let Some(path) = &args.report {
        let report = if args.xml.is_some() { xml(&outcome, &message) } else { message };
        fs::write(path, report).with_context(|| cannot_write(path))?;
    } else {
        _ = writeln!(io::stderr(), "{} {message}", outcome.prefix);
    }
    Ok(outcome.status)
}

/// It names testlib's encoding, and holds only ASCII so that this is true of any message.
fn xml(outcome: &Outcome, message: &str) -> String {
    let mut xml = format!(
        r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{}">"#,
        outcome.name
    );
    for character in message.chars() {
        match character {
            '&' => xml += "&amp;",
            '<' => xml += "&lt;",
            '>' => xml += "&gt;",
            '"' => xml += "&quot;",
            // XML has no way to write most of these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => xml.push('.'),
            ' '..='~' => xml.push(character),
            _ => xml += &format!("&#{};", u32::from(character)),
        }
    }
    xml + "</result>\n"
}
