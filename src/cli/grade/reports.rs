//! Writes reports, as JSON Lines or as a score sheet.

use anyhow::{Context, Result, bail};
use clap::ValueEnum;

use super::spreadsheet::Spreadsheet;
use super::summary::Summary;
use crate::cli::batch::{self, Printer, Totals, add_key, add_string, close_line, open_line};
use crate::grading::{ErrorCode, Verdict};
use crate::wire::json::write_string;
use crate::wire::pb::{self, report::Outcome};

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    /// One JSON object per line
    Jsonl,
    /// A score sheet for Excel and the like
    Csv,
}

pub(super) struct Reports {
    set: pb::TestSet,
    detail: bool,
    sheet: Option<Spreadsheet>,
    summary: Summary,
}

impl Reports {
    pub fn new(set: pb::TestSet, format: Format, detail: bool) -> Self {
        let sheet = matches!(format, Format::Csv).then(|| Spreadsheet::new(&set, detail));
        Self { summary: Summary::new(&set), set, detail, sheet }
    }

    /// What comes before the first report.
    pub fn header(&self) -> Result<Vec<u8>> {
        self.sheet.as_ref().map_or(Ok(Vec::new()), Spreadsheet::header)
    }

    pub fn summary(&self, totals: &Totals) -> String {
        self.summary.render(&self.set, totals)
    }

    fn json_line(&self, out: &mut Vec<u8>, id: &str, score: &pb::Score, verdicts: &[Verdict]) {
        open_line(out, id);
        add_key(out, "points");
        write_number(out, score.points);
        add_key(out, "max_points");
        write_number(out, score.max_points);
        let tests = || score.verdicts.iter().map(|test| &*test.test_id);
        add_object(out, "verdicts", tests().zip(verdicts), |out, verdict| {
            write_string(out, verdict.name())
        });
        add_object(
            out,
            "groups",
            score.groups.iter().map(|group| (&*group.name, group.points)),
            write_number,
        );
        if self.detail {
            let details = tests().zip(score.verdicts.iter().map(|test| &*test.detail));
            add_object(
                out,
                "details",
                details.filter(|(_, detail)| !detail.is_empty()),
                write_string,
            );
        }
        add_string(out, "digest", &self.set.digest);
        close_line(out);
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

    fn success(&mut self, out: &mut Vec<u8>, id: &str, report: &pb::Report) -> Result<()> {
        let Some(Outcome::Score(score)) = &report.outcome else {
            bail!("the report on {id:?} has no score")
        };
        let verdicts: Option<Vec<Verdict>> =
            score.verdicts.iter().map(|test| test.verdict().known()).collect();
        let verdicts = verdicts.with_context(|| format!("a verdict on {id:?} is unknown"))?;
        self.summary.add(score.points, &verdicts);
        match &self.sheet {
            Some(sheet) => sheet.score_row(out, id, score, &verdicts)?,
            None => self.json_line(out, id, score, &verdicts),
        }
        Ok(())
    }

    fn failure(
        &mut self,
        out: &mut Vec<u8>,
        id: &str,
        code: ErrorCode,
        message: &str,
    ) -> Result<()> {
        match &self.sheet {
            Some(sheet) => sheet.error_row(out, id, message)?,
            None => batch::error_line(out, id, code, message),
        }
        Ok(())
    }
}

fn write_number(out: &mut Vec<u8>, number: u32) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

fn add_object<'a, T>(
    out: &mut Vec<u8>,
    key: &str,
    entries: impl Iterator<Item = (&'a str, T)>,
    write: impl Fn(&mut Vec<u8>, T),
) {
    add_key(out, key);
    out.push(b'{');
    for (index, (name, value)) in entries.enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write_string(out, name);
        out.push(b':');
        write(out, value);
    }
    out.push(b'}');
}
