//! Shrinks the first failure, and shows it.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use crate::cli::batch::json_line;
use crate::cli::failing_case::{FailingCase, harmless, in_words};
use crate::problems::Values;
use crate::running::{Failure, Solution, Trial, smallest};
use crate::words::{counted, quoted};

/// A case with more steps would fill the screen.
const MOST_STEPS: usize = 20;

/// Prints a line. The exit status must not depend on whether anyone reads it.
pub(super) fn say(text: &str) {
    _ = writeln!(anstream::stdout(), "{text}");
}

/// Returns the trial that it has shown.
pub(super) fn explain(solution: &Solution, name: &str, first: Trial) -> Result<Trial> {
    let steps = |trial: &Trial| counted(trial.values.steps() as u64, "step");
    say(&format!("\nFirst failure: {}, {}, {}.", quoted(name), steps(&first), first.word()));
    let trial = if first.failure() == Some(Failure::TimeLimit) {
        first
    } else if let Some(found) = smallest(solution, &first)? {
        let how = if found.is_complete { "" } else { " found in the time allowed" };
        say(&format!(
            "The smallest case{how} that fails in the same way has {}.",
            steps(&found.trial)
        ));
        found.trial
    } else {
        say("The solution does not fail in the same way on every run, so this case is not shrunk.");
        first
    };
    if trial.values.steps() <= MOST_STEPS {
        show(&FailingCase::of(&trial, solution.language(), solution.limits())?);
        return Ok(trial);
    }
    let how = trial.outcome.as_ref().err().map_or(trial.judgement.detail.clone(), |failed| {
        format!("{}\n{}", in_words(failed, solution.limits()), failed.report)
    });
    say(&format!(
        "\nYours: {}\nThe case is too long to show. --save FILE writes it.",
        harmless(how.trim_end())
    ));
    Ok(trial)
}

fn show(FailingCase { input, expected, yours, traceback, drawing }: &FailingCase) {
    let indented = |text: &str, by: usize| text.replace('\n', &format!("\n{:by$}", ""));
    say(&format!(
        "\n    {}\n\nExpected: {expected}\nYours:    {}",
        indented(input, 4),
        indented(yours, 10)
    ));
    if !traceback.is_empty() {
        say(&format!("\n{traceback}"));
    }
    say(&format!("\n{}", drawing.to_ansi().trim_end()));
}

/// The trial as a line of a case file.
pub(super) fn case_line(trial: &Trial) -> Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Line<'a> {
        id: &'a str,
        #[serde(flatten)]
        values: &'a Values,
        output: serde_json::Value,
    }

    let output = match &trial.outcome {
        Ok(returned) => json!(String::from_utf8_lossy(returned)),
        Err(failed) => json!({"failure": failed.failure.word()}),
    };
    let mut line = Vec::new();
    json_line(&mut line, &Line { id: "failing", values: &trial.values, output }).map(|()| line)
}
