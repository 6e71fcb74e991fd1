//! Writes reports, as JSON Lines or as a score sheet.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::report_line::{Lines, Marks};
use super::spreadsheet::Spreadsheet;
use super::summary::Summary;
use crate::cli::batch::{self, Totals};
use crate::cli::cases::Origin;
use crate::cli::records::has_ending;
use crate::grading::{CaseError, Detail};
use crate::wire::pb::{self, report::Outcome};

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    /// One JSON object per line
    Jsonl,
    /// A score sheet for Excel and the like
    Csv,
}

impl Format {
    /// The format that a file's ending asks for.
    pub fn of(output: Option<&Path>) -> Result<Self> {
        let ends_in = |ending| output.is_some_and(|path| has_ending(path, ending));
        ensure!(
            !["xlsx", "xls", "ods", "tsv"].into_iter().any(ends_in),
            "--output: a score sheet is CSV, which spreadsheets open; end its name in .csv"
        );
        Ok(if ends_in("csv") { Self::Csv } else { Self::Jsonl })
    }
}

pub(super) struct Reports {
    set: pb::TestSet,
    lines: Lines,
    sheet: Option<Spreadsheet>,
    summary: Summary,
    pub totals: Totals,
}

impl Reports {
    pub fn new(set: pb::TestSet, format: Format, detail: Detail) -> Self {
        let sheet = matches!(format, Format::Csv).then(|| Spreadsheet::new(&set, detail));
        let (lines, summary) = (Lines::new(&set, detail), Summary::new(&set));
        Self { set, lines, sheet, summary, totals: Totals::default() }
    }

    pub fn summary(&self) -> String {
        self.summary.render(&self.set, &self.totals)
    }

    /// The report's score, if that covers the test set.
    fn marks<'a>(&self, report: &'a pb::Report) -> Option<Marks<'a>> {
        let Some(Outcome::Score(score)) = &report.outcome else { return None };
        let verdicts: Vec<_> =
            score.verdicts.iter().map(|test| test.verdict().known()).collect::<Option<_>>()?;
        let covers = verdicts.len() == self.set.test_ids.len()
            && score.groups.len() == self.set.groups.len();
        covers.then_some(Marks { score, verdicts })
    }

    /// What comes before the first report.
    pub fn header(&self) -> Result<Vec<u8>> {
        self.sheet.as_ref().map_or(Ok(Vec::new()), Spreadsheet::header)
    }

    pub fn write(&mut self, out: &mut Vec<u8>, origin: &Origin, report: pb::Report) -> Result<()> {
        let id = match origin {
            // A bare number could be another contestant's id.
            Origin::Record(place, _) if report.id.is_empty() => &place.to_string(),
            _ => &report.id,
        };
        if let Some(Outcome::Error(error)) = &report.outcome {
            let error = CaseError::from(error.clone());
            self.totals.add_error(error.code);
            return match &self.sheet {
                Some(sheet) => sheet.error_row(out, id, &origin.explain(&error)),
                None => batch::error_line(out, id, error.code, &origin.explain(&error)),
            };
        }
        let marks = self.marks(&report);
        let marks =
            marks.with_context(|| format!("the report on {id:?} does not cover the test set"))?;
        self.totals.records += 1;
        self.summary.add(marks.score.points, &marks.verdicts);
        match &self.sheet {
            Some(sheet) => sheet.score_row(out, id, &marks),
            None => self.lines.write(out, id, &marks),
        }
    }
}
