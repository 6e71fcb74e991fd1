//! The score sheet: CSV that a spreadsheet opens without changing or running a caller's text.

use std::borrow::Cow;

use anyhow::Result;
use csv::{Terminator, WriterBuilder};
use unicode_normalization::UnicodeNormalization;

use super::report_line::Marks;
use crate::grading::Detail;
use crate::wire::pb;

/// Without it Excel reads the file in a legacy code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) struct Spreadsheet {
    headings: Vec<String>,
    digest: String,
    detail: Detail,
}

impl Spreadsheet {
    pub fn new(set: &pb::TestSet, detail: Detail) -> Self {
        let mut headings: Vec<String> = ["id", "points", "max_points"].map(Into::into).into();
        headings.extend(set.groups.iter().map(|group| format!("group:{}", group.name)));
        headings.extend(set.test_ids.iter().map(|id| format!("test:{id}")));
        headings.extend(
            set.test_ids.iter().filter(|_| detail == Detail::Full).map(|id| format!("detail:{id}")),
        );
        headings.extend(["digest", "error"].map(Into::into));
        Self { headings, digest: set.digest.clone(), detail }
    }

    pub fn header(&self) -> Result<Vec<u8>> {
        let mut out = BYTE_ORDER_MARK.into();
        write_row(&mut out, self.headings.iter().map(|heading| as_text(heading)))?;
        Ok(out)
    }

    pub fn score_row(&self, out: &mut Vec<u8>, id: &str, marks: &Marks<'_>) -> Result<()> {
        let groups = marks.score.groups.iter().map(|group| group.points);
        let points = [marks.score.points, marks.score.max_points].into_iter().chain(groups);
        let explained = marks.score.verdicts.iter().filter(|_| self.detail == Detail::Full);
        let details = explained.map(|test| as_text(&test.detail));
        let row = [as_text(id)]
            .into_iter()
            .chain(points.map(|points| points.to_string().into()))
            .chain(marks.verdicts.iter().map(|verdict| verdict.name().into()))
            .chain(details)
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

/// A reader that splits at semicolons or tabs sees no quotes after the first column, so for it each
/// of these starts a new cell.
const CELL_BREAKS: [char; 4] = [';', '\t', '\r', '\n'];

/// Puts an apostrophe at the start of the text, and after each of its [`CELL_BREAKS`], where what
/// follows would not stay text. What starts with an apostrophe gets another, so that removing one
/// from each of those places always undoes this.
fn as_text(text: &str) -> Cow<'_, str> {
    let pieces = || text.split_inclusive(CELL_BREAKS);
    if !pieces().any(would_change) {
        return text.into();
    }
    pieces().flat_map(|piece| [if would_change(piece) { "'" } else { "" }, piece]).collect()
}

/// Whether a spreadsheet would run this as a formula, or rewrite it as a value.
fn would_change(piece: &str) -> bool {
    let cell = piece.trim_end_matches(CELL_BREAKS);
    let first = cell.trim_start().nfkc().next();
    let formula = first.is_some_and(|c| "=+-@#'\"".contains(c)) || piece == "\t" || piece == "\r";
    // Up to eleven digits show as they were written.
    let kept =
        cell.len() <= 11 && cell.parse::<u64>().is_ok_and(|number| number.to_string() == cell);
    formula || !kept && looks_like_a_value(cell)
}

/// Whether it is a boolean, or digits among the marks and words of numbers, dates and times.
fn looks_like_a_value(text: &str) -> bool {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    const MARKS: &str = " +,-./:%()$€£¥₩년월일시분초";
    let text = text.trim().nfkc().collect::<String>().to_lowercase();
    let is_known = |word: &str| {
        ["", "e", "am", "pm", "오전", "오후"].contains(&word)
            || ["a", "p", "t", "z"].contains(&word) && text.contains([':', ' '])
            || word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word))
    };
    let mut words = text.split(|c: char| c.is_ascii_digit() || MARKS.contains(c));
    ["true", "false"].contains(&&*text)
        || text.contains(|c: char| c.is_ascii_digit()) && words.all(is_known)
}
