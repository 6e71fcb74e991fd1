//! The score sheet: CSV that a spreadsheet opens without changing or running a caller's text.

use std::borrow::Cow;

use anyhow::Result;
use csv::{Terminator, WriterBuilder};

use crate::grading::Verdict;
use crate::wire::pb;

/// Without it Excel reads the file in a legacy code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) struct Spreadsheet {
    headings: Vec<String>,
    digest: String,
    detail: bool,
}

impl Spreadsheet {
    pub fn new(set: &pb::TestSet, detail: bool) -> Self {
        let mut headings: Vec<String> = ["id", "points", "max_points"].map(Into::into).into();
        headings.extend(set.groups.iter().map(|group| format!("group:{}", group.name)));
        headings.extend(set.test_ids.iter().map(|id| format!("test:{id}")));
        headings.extend(set.test_ids.iter().filter(|_| detail).map(|id| format!("detail:{id}")));
        headings.extend(["digest", "error"].map(Into::into));
        Self { headings, digest: set.digest.clone(), detail }
    }

    pub fn header(&self) -> Result<Vec<u8>> {
        let mut out = BYTE_ORDER_MARK.into();
        write_row(&mut out, self.headings.iter().map(Cow::from))?;
        Ok(out)
    }

    pub fn score_row(
        &self,
        out: &mut Vec<u8>,
        id: &str,
        score: &pb::Score,
        verdicts: &[Verdict],
    ) -> Result<()> {
        let points = [score.points, score.max_points]
            .into_iter()
            .chain(score.groups.iter().map(|group| group.points));
        let row = [as_text(id)]
            .into_iter()
            .chain(points.map(|points| points.to_string().into()))
            .chain(verdicts.iter().map(|verdict| verdict.name().into()))
            .chain(score.verdicts.iter().filter(|_| self.detail).map(|test| as_text(&test.detail)))
            .chain([as_text(&self.digest), "".into()]);
        write_row(out, row)
    }

    /// The points stay blank: no score is not a score of 0.
    pub fn error_row(&self, out: &mut Vec<u8>, id: &str, message: &str) -> Result<()> {
        let blanks = std::iter::repeat_n(Cow::default(), self.headings.len() - 2);
        write_row(out, [as_text(id)].into_iter().chain(blanks).chain([as_text(message)]))
    }
}

fn write_row<'a>(out: &mut Vec<u8>, cells: impl Iterator<Item = Cow<'a, str>>) -> Result<()> {
    // Where the list separator is a semicolon or a tab, an unquoted one would start a new cell.
    let mut builder = WriterBuilder::new();
    let mut writer = builder
        .terminator(Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(out);
    for cell in cells {
        writer.write_field(&*cell)?;
    }
    writer.write_record(None::<&[u8]>)?;
    Ok(writer.flush()?)
}

/// Puts an apostrophe before text that would be run as a formula, or rewritten as a number or a
/// date. Text that starts with one gets another, so that removing the first always undoes this.
fn as_text(text: &str) -> Cow<'_, str> {
    let start = text.trim_start();
    let formula = start.starts_with(['=', '+', '-', '@', '\'']) || text.starts_with(['\t', '\r']);
    let numeric = start.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && text.chars().all(|c| c.is_ascii_digit() || " ,-./:%eE".contains(c));
    // Up to eleven digits show as they were written.
    let kept =
        text.len() <= 11 && text.parse::<u64>().is_ok_and(|number| number.to_string() == text);
    if formula || numeric && !kept { format!("'{text}").into() } else { text.into() }
}
