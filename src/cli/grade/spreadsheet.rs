//! The score sheet: CSV that a spreadsheet opens without changing or running a caller's text.

use std::borrow::Cow;

use anyhow::Result;
use csv::{Terminator, WriterBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::wire::pb;
use crate::wire::protobuf::marks::Marks;

/// Without it Excel reads the file in a legacy code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) struct Spreadsheet {
    headings: Vec<String>,
    max_points: u32,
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
        Self { headings, max_points: set.max_points, digest: set.digest.clone(), detail }
    }

    pub fn header(&self) -> Result<Vec<u8>> {
        let mut out = BYTE_ORDER_MARK.into();
        write_row(&mut out, self.headings.iter().map(Cow::from))?;
        Ok(out)
    }

    pub fn score_row(&self, out: &mut Vec<u8>, id: &str, marks: &Marks) -> Result<()> {
        let points = [&marks.points, &self.max_points].into_iter().chain(&marks.groups);
        let mut details = vec![Cow::default(); if self.detail { marks.verdicts.len() } else { 0 }];
        for (test, text) in marks.details.iter().filter(|_| self.detail) {
            details[*test] = as_text(text);
        }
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

/// Puts an apostrophe before text that would be run as a formula, or rewritten as a value. Text
/// that starts with one gets another, so that removing the first always undoes this.
fn as_text(text: &str) -> Cow<'_, str> {
    let first = text.trim_start().nfkc().next();
    let formula = first.is_some_and(|c| "=+-@#'".contains(c)) || text.starts_with(['\t', '\r']);
    // Up to eleven digits show as they were written.
    let kept =
        text.len() <= 11 && text.parse::<u64>().is_ok_and(|number| number.to_string() == text);
    if formula || looks_like_a_value(text) && !kept {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Whether it is a boolean, or digits among the marks and words of numbers, dates and times.
fn looks_like_a_value(text: &str) -> bool {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    let text = text.trim().to_lowercase();
    let is_known = |word: &str| {
        ["", "e", "am", "pm"].contains(&word)
            || word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word))
    };
    let mut words = text.split(|c: char| c.is_ascii_digit() || " ,-./:%$₩()".contains(c));
    ["true", "false"].contains(&&*text)
        || text.contains(|c: char| c.is_ascii_digit()) && words.all(is_known)
}
