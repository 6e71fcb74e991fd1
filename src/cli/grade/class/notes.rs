//! `--feedback`: a Markdown note for each contestant.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::markdown::{fenced, inline};
use super::work::{Finding, Reason};
use crate::cli::draft_folder::DraftFolder;
use crate::cli::failing_case::{FailingCase, harmless};
use crate::grading::{CaseError, ErrorCode, Verdict};
use crate::wire::pb::{self, report::Outcome};

/// It leaves room for a number and an ending, within any file system's limit.
const MAX_NAME_BYTES: usize = 200;

pub(super) struct Notes {
    folder: DraftFolder,
    /// The names in use, in lower case: some file systems ignore case.
    names: HashSet<String>,
}

impl Notes {
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self { folder: DraftFolder::open(folder)?, names: HashSet::new() })
    }

    pub fn write(&mut self, report: &pb::Report, findings: &[Finding]) -> Result<()> {
        let (name, mut parts) = (self.name(&report.id), vec![format!("# {}", inline(&report.id))]);
        match &report.outcome {
            Some(Outcome::Score(score)) => {
                parts.push(format!("Score: {} of {}.", score.points, score.max_points));
                for Finding { kind, reason, .. } in findings {
                    let Some(reason) = reason else { continue };
                    parts.push(format!("## {kind}"));
                    parts.extend(self.explain(reason, format!("{name}.{kind}.svg"))?);
                }
                parts.extend(["## Verdicts".into(), groups(score), verdicts(score, findings)]);
            }
            Some(Outcome::Error(error)) => parts.extend(unscored(&error.clone().into())),
            None => {}
        }
        self.folder.write(format!("{name}.md"), (parts.join("\n\n") + "\n").as_bytes())
    }

    pub fn finish(self) -> Result<()> {
        self.folder.finish()
    }

    /// The id if that is a safe name, and free. Any other name has a `~`, so it passes for no id.
    fn name(&mut self, id: &str) -> String {
        let safe = |(index, c): (usize, char)| {
            if c.is_alphanumeric() || index > 0 && "-.".contains(c) { c } else { '_' }
        };
        let mut name: String = id.char_indices().map(safe).collect();
        name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
        let (mut free, mut number) = (name.clone(), 0);
        while (number == 0 && name != id) || !self.names.insert(free.to_lowercase()) {
            number += 1;
            free = format!("{name}~{number}");
        }
        free
    }

    /// The paragraphs on one problem. Its drawing, if any, is written as `picture`.
    fn explain(&mut self, reason: &Reason, picture: String) -> Result<Vec<String>> {
        let FailingCase { input, expected, yours, traceback, drawing } = match reason {
            Reason::Case(case) => case,
            Reason::Unbuilt(words) => {
                return Ok(vec!["Your file does not build:".into(), fenced(words)]);
            }
            Reason::Withheld => {
                return Ok(vec![
                    "Some tests failed. No small failing case was found that differs from the \
                     tests, so there are only the verdicts."
                        .into(),
                ]);
            }
        };
        let mut parts = vec![
            "This is the smallest case found on which your solution fails:".into(),
            fenced(input),
            fenced(&format!("Expected: {expected}\nYours:    {yours}")),
        ];
        parts.extend((!traceback.is_empty()).then(|| fenced(traceback)));
        parts.push(format!("![The case, step by step]({picture})"));
        self.folder.write(picture, drawing.to_svg().as_bytes())?;
        Ok(parts)
    }
}

fn unscored(error: &CaseError) -> Vec<String> {
    if error.code == ErrorCode::Internal {
        return vec!["There is no score yet, because of a fault on the grading machine.".into()];
    }
    vec!["There is no score, because of this:".into(), fenced(&harmless(&error.message))]
}

fn groups(score: &pb::Score) -> String {
    let row = |group: &pb::GroupScore| {
        format!("\n| {} | {} of {} |", inline(&group.name), group.points, group.max_points)
    };
    format!("| Group | Points |\n|---|---|{}", String::from_iter(score.groups.iter().map(row)))
}

/// A verdict's `detail` is left out, since it tells of the test.
fn verdicts(score: &pb::Score, findings: &[Finding]) -> String {
    let row = |test: &pb::TestVerdict| {
        let verdict = test.verdict().known().map_or("", Verdict::name);
        let failure = findings.iter().find_map(|finding| finding.failures.get(&test.test_id));
        let how = failure.map_or_else(String::new, |failure| format!(" ({})", failure.word()));
        format!("\n| {} | {verdict}{how} |", inline(&test.test_id))
    };
    format!("| Test | Verdict |\n|---|---|{}", String::from_iter(score.verdicts.iter().map(row)))
}
