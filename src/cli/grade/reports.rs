//! Writes reports, as JSON Lines or as a score sheet.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::report_line::{Marks, line};
use super::spreadsheet::Spreadsheet;
use super::summary::Summary;
use super::withdrawn::Withdrawn;
use crate::cli::batch::{self, Printer, Totals};
use crate::cli::cases::Origin;
use crate::cli::records::{Place, has_ending};
use crate::grading::{Detail, ErrorCode};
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
    detail: Detail,
    sheet: Option<Spreadsheet>,
    summary: Summary,
    withdrawn: Arc<Withdrawn>,
}

impl Reports {
    pub fn new(
        set: pb::TestSet,
        format: Format,
        detail: Detail,
        withdrawn: Arc<Withdrawn>,
    ) -> Self {
        let sheet = matches!(format, Format::Csv).then(|| Spreadsheet::new(&set, detail));
        Self { detail, sheet, summary: Summary::new(&set), set, withdrawn }
    }

    pub fn summary(&self, totals: &Totals) -> String {
        self.summary.render(&self.set, totals)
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
}

impl Printer for Reports {
    type Reply = pb::Report;
    const NOUN: &'static str = "submissions";

    fn split(report: &mut pb::Report) -> (String, Option<pb::CaseError>) {
        let error = match &mut report.outcome {
            Some(Outcome::Error(error)) => Some(std::mem::take(error)),
            _ => None,
        };
        (std::mem::take(&mut report.id), error)
    }

    /// A bare number could be another contestant's id.
    fn unnamed(place: Place) -> String {
        place.to_string()
    }

    fn header(&self) -> Result<Vec<u8>> {
        self.sheet.as_ref().map_or(Ok(Vec::new()), Spreadsheet::header)
    }

    /// A mistyped `--ignore-test` must give no scores, since they would count the faulty test.
    fn is_in_doubt(&self) -> bool {
        self.withdrawn.check_all_met().is_err()
    }

    fn success(
        &mut self,
        out: &mut Vec<u8>,
        id: &str,
        _: &Origin,
        report: &pb::Report,
    ) -> Result<()> {
        let marks = self.marks(report);
        let marks =
            marks.with_context(|| format!("the report on {id:?} does not cover the test set"))?;
        self.summary.add(marks.score.points, &marks.verdicts);
        match &self.sheet {
            Some(sheet) => sheet.score_row(out, id, &marks),
            None => batch::json_line(out, &line(id, &marks, &self.set.digest, self.detail)),
        }
    }

    fn failure(
        &mut self,
        out: &mut Vec<u8>,
        id: &str,
        code: ErrorCode,
        message: &str,
    ) -> Result<()> {
        match &self.sheet {
            Some(sheet) => sheet.error_row(out, id, message),
            None => batch::error_line(out, id, code, message),
        }
    }
}
