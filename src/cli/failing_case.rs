//! The words and the drawing for a case that a solution fails, for a terminal or a note.

use anyhow::Result;

use crate::drawing::{Canvas, draw};
use crate::grading::{Case, Source};
use crate::problems::Strictness;
use crate::running::{Failed, Failure, Language, Limits, MAX_PRINTED_BYTES, Trial};
use crate::wire::json::write_answer;
use crate::words::clip;

const OUTPUT_BYTES: usize = 2_000;
const REPORT_BYTES: usize = 10_000;

/// Each text is safe for a terminal, and all of it comes from the one trial.
pub(super) struct FailingCase {
    /// A call to paste, or an `.in` file for a program that has no language.
    pub input: String,
    pub expected: String,
    /// What the solution returned, or how it failed.
    pub yours: String,
    /// Its traceback. Empty unless it crashed.
    pub traceback: String,
    pub drawing: Canvas,
}

impl FailingCase {
    pub fn of(trial: &Trial, language: Option<&Language>, limits: Limits) -> Result<Self> {
        let values = &trial.values;
        let mut expected = Vec::new();
        write_answer(&mut expected, &trial.answer);
        let yours = match &trial.outcome {
            Ok(returned) if returned.trim_ascii().is_empty() => "nothing".into(),
            Ok(returned) => String::from_utf8_lossy(returned.trim_ascii()).into_owned(),
            Err(failed) => in_words(failed, limits),
        };
        let report = trial.outcome.as_ref().err().map_or("", |failed| &failed.report);
        let source = Some(Source::Statement(values.kind(), values.parameters().clone()));
        let mut case = Case { source, output: Some(trial.output()), ..Case::default() };
        let drawing = case.solve(
            Strictness::Wide,
            |_| Ok(()),
            |solved| Ok(draw("The case", &solved, 0..values.steps())),
        )??;
        Ok(Self {
            input: language
                .map_or_else(|| values.to_string(), |language| (language.call)(values))
                .trim_end()
                .into(),
            expected: clip(String::from_utf8(expected)?.trim_matches('"'), OUTPUT_BYTES).into(),
            yours: harmless(&clip(&yours, OUTPUT_BYTES)),
            traceback: harmless(&clip(report, REPORT_BYTES)),
            drawing,
        })
    }
}

pub(super) fn in_words(failed: &Failed, limits: Limits) -> String {
    match failed.failure {
        Failure::Build => "does not build".into(),
        Failure::Crash => format!("crashed ({})", failed.cause),
        Failure::TimeLimit => format!("exceeded the time limit of {} s", limits.time.as_secs_f64()),
        Failure::MemoryLimit => format!("exceeded the memory limit of {} MiB", limits.memory_mib),
        Failure::OutputLimit => {
            format!("printed over {} MiB, or gave too long an answer", MAX_PRINTED_BYTES >> 20)
        }
        Failure::ProcessLimit => "started too many processes or threads".into(),
    }
}

/// A program's text, with all that could drive a terminal spelled out.
pub(super) fn harmless(text: &str) -> String {
    let mut shown = String::new();
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\n' | '\t' | '"' | '\'' | '\\' => shown.push(c),
            _ => shown.extend(c.escape_debug()),
        }
    }
    shown
}
