//! Writes reports, as JSON Lines or as a score sheet.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::spreadsheet::Spreadsheet;
use super::summary::Summary;
use super::withdrawn::Withdrawn;
use crate::cli::batch::{self, Printer, Totals, add_key, add_string, close_line, open_line};
use crate::cli::records::{Place, has_ending};
use crate::grading::ErrorCode;
use crate::wire::json::write_string;
use crate::wire::pb;
use crate::wire::protobuf::marks::Marks;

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
    /// The tests' ids and the groups' names as JSON keys, which every line repeats.
    test_keys: Vec<Vec<u8>>,
    group_keys: Vec<Vec<u8>>,
    detail: bool,
    sheet: Option<Spreadsheet>,
    summary: Summary,
    withdrawn: Arc<Withdrawn>,
}

impl Reports {
    pub fn new(set: pb::TestSet, format: Format, detail: bool, withdrawn: Arc<Withdrawn>) -> Self {
        let key = |name: &String| {
            let mut key = Vec::new();
            write_string(&mut key, name);
            key.push(b':');
            key
        };
        Self {
            test_keys: set.test_ids.iter().map(key).collect(),
            group_keys: set.groups.iter().map(|group| key(&group.name)).collect(),
            detail,
            sheet: matches!(format, Format::Csv).then(|| Spreadsheet::new(&set, detail)),
            summary: Summary::new(&set),
            set,
            withdrawn,
        }
    }

    pub fn summary(&self, totals: &Totals) -> String {
        self.summary.render(&self.set, totals)
    }

    fn json_line(&self, out: &mut Vec<u8>, id: &str, marks: &Marks) {
        open_line(out, id);
        add_key(out, "points");
        write_number(out, &marks.points);
        add_key(out, "max_points");
        write_number(out, &self.set.max_points);
        add_object(out, "verdicts", self.test_keys.iter().zip(&marks.verdicts), |out, verdict| {
            out.push(b'"');
            out.extend_from_slice(verdict.name().as_bytes());
            out.push(b'"');
        });
        add_object(out, "groups", self.group_keys.iter().zip(&marks.groups), write_number);
        if self.detail {
            let details =
                marks.details.iter().map(|(test, text)| (&self.test_keys[*test], &**text));
            add_object(out, "details", details, write_string);
        }
        add_string(out, "digest", &self.set.digest);
        close_line(out);
    }
}

impl Printer for Reports {
    type Reply = Marks;
    const NOUN: &'static str = "submissions";

    fn split(marks: &mut Marks) -> (String, Option<pb::CaseError>) {
        (std::mem::take(&mut marks.id), marks.error.take())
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

    fn success(&mut self, out: &mut Vec<u8>, id: &str, marks: &Marks) -> Result<()> {
        ensure!(
            (marks.verdicts.len(), marks.groups.len())
                == (self.test_keys.len(), self.group_keys.len()),
            "the report on {id:?} does not cover the test set"
        );
        self.summary.add(marks.points, &marks.verdicts);
        match &self.sheet {
            Some(sheet) => sheet.score_row(out, id, marks)?,
            None => self.json_line(out, id, marks),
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

fn write_number(out: &mut Vec<u8>, &number: &u32) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

fn add_object<'a, T>(
    out: &mut Vec<u8>,
    key: &str,
    entries: impl Iterator<Item = (&'a Vec<u8>, T)>,
    write: impl Fn(&mut Vec<u8>, T),
) {
    add_key(out, key);
    out.push(b'{');
    for (index, (name, value)) in entries.enumerate() {
        if index > 0 {
            out.push(b',');
        }
        out.extend_from_slice(name);
        write(out, value);
    }
    out.push(b'}');
}
