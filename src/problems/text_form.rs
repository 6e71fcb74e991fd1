//! Inputs and answers as judges store them: plain integers, a row per line.
//!
//! An input has its integer parameters on the first line. Each table follows after a line with its
//! number of rows, and of columns too unless the problem fixes that.

use std::fmt::{self, Write};

use super::bounds::InputError;
use super::grammar;
use super::parameters::Parameters;
use super::problem::{AnswerWriter, TableSpec, Values};
use super::registry::{Answer, Kind};
use super::scan;
use super::table::Table;
use crate::words::{counted, quoted};

/// Reads an input. Sets `kind` as soon as the first line has told the problem.
pub(crate) fn read(text: &str, kind: &mut Option<Kind>) -> Result<Parameters, InputError> {
    let lines = Lines { rest: text.trim_start_matches('\u{feff}'), number: 0 };
    let (mut first, mut count) = (lines.clone(), 0);
    if !first.row(|_| count += 1)? {
        return Err(InputError::Invalid("the input is empty".into()));
    }
    let mut outcome = None;
    // Problems may start alike. Then it is the first one whose form the rest has.
    for candidate in Kind::ALL.into_iter().filter(|&kind| first_line(kind) == count) {
        let read = lines.clone().parameters(candidate);
        if outcome.is_none() || matches!((&outcome, &read), (Some(Err(_)), Ok(_))) {
            (*kind, outcome) = (Some(candidate), Some(read));
        }
    }
    outcome.unwrap_or_else(|| {
        let counts = Kind::ALL.map(|kind| format!("{} for {kind}", first_line(kind))).join(", ");
        Err(first
            .fault(format_args!("it has {}, expected {counts}", counted(count as u64, "integer"))))
    })
}

/// The number of integers on the first line.
fn first_line(kind: Kind) -> usize {
    match (kind.spec().numbers, kind.spec().tables) {
        ([], [table, ..]) => 1 + usize::from(table.width.is_none()),
        (numbers, _) => numbers.len(),
    }
}

#[derive(Clone)]
struct Lines<'a> {
    rest: &'a str,
    /// That of the last line read, from 1.
    number: usize,
}

impl Lines<'_> {
    fn parameters(mut self, kind: Kind) -> Result<Parameters, InputError> {
        let (spec, mut parameters) = (kind.spec(), Parameters::default());
        if !spec.numbers.is_empty() {
            self.row(|number| parameters.numbers.push(number))?;
        }
        let mut last = None;
        for table in spec.tables {
            let (read, counted_on) = self.table(table, table.name == spec.last_key())?;
            last = Some((read.height(), table.name, counted_on));
            parameters.tables.push(read);
        }
        if self.row(drop)? {
            let promise = last.map_or("the input's end".into(), |(height, name, line)| {
                format!(
                    "only the {} of {name} that line {line} announces",
                    counted(height as u64, "row")
                )
            });
            return Err(self.fault(format_args!("there is more, expected {promise}")));
        }
        Ok(parameters)
    }

    /// A table, and the line that has its size. It grows by the rows that are really there.
    fn table(&mut self, spec: &TableSpec, is_last: bool) -> Result<(Table, usize), InputError> {
        let (name, mut size) = (spec.name, Vec::new());
        self.row(|number| size.extend((size.len() < 3).then_some(number)))?;
        let size: Option<Vec<usize>> =
            size.into_iter().map(|number| number.try_into().ok()).collect();
        let (height, width) = match (size.as_deref(), spec.width) {
            (Some(&[height]), Some(width)) | (Some(&[height, width]), None) => (height, width),
            (_, Some(_)) => {
                return Err(self.fault(format_args!("expected the number of rows of {name}")));
            }
            (_, None) => {
                return Err(self.fault(format_args!("expected the rows and columns of {name}")));
            }
        };
        let (counted_on, mut table) = (self.number, Table::default());
        if is_last
            && let Some(rest) = scan::lines(self.rest.as_bytes())
            && (rest.height(), rest.width()) == (height, width)
        {
            self.rest = "";
            return Ok((rest, counted_on));
        }
        for row in 0..height {
            if !self.row(|value| table.push(value))? {
                self.number = counted_on;
                let rows = counted(height as u64, "row");
                return Err(self.fault(format_args!(
                    "it announces {rows} of {name}, but the input has {row}"
                )));
            }
            let length = table.position().1;
            if length != width {
                return Err(
                    self.fault(format_args!("{name}[{row}] has length {length}, expected {width}"))
                );
            }
            table.end_row();
        }
        Ok((table, counted_on))
    }

    /// Hands over the integers of the next line that is not blank. False if there is none.
    fn row(&mut self, mut take: impl FnMut(i64)) -> Result<bool, InputError> {
        let mut found = false;
        while !found && !self.rest.is_empty() {
            let end = self.rest.bytes().position(|byte| byte == b'\n' || byte == b'\r');
            let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
            self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
            self.number += 1;
            for word in line.split_ascii_whitespace() {
                let stray = || {
                    self.fault(format_args!("{} is not an integer within 64 bits", quoted(word)))
                };
                take(word.parse().map_err(|_| stray())?);
                found = true;
            }
        }
        // What is missing at the end belongs on the line after the last.
        self.number += usize::from(!found);
        Ok(found)
    }

    #[cold]
    fn fault(&self, cause: fmt::Arguments<'_>) -> InputError {
        InputError::Invalid(format!("line {}: {cause}", self.number))
    }
}

/// Displays as an `.in` file.
impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Plain::default();
        text.row(self.parameters.numbers.iter().copied());
        for (spec, table) in self.spec.tables.iter().zip(&self.parameters.tables) {
            let width = spec.width.is_none().then_some(table.width());
            text.row([table.height()].into_iter().chain(width));
            text.table(table);
        }
        f.write_str(&text.0)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Plain::default();
        self.write(&mut text);
        f.write_str(&text.0)
    }
}

/// An answer that a worker gave as JSON, as an [`Answer`] displays.
pub(crate) fn of_json_answer(json: &str) -> Result<String, String> {
    let mut text = Plain::default();
    match grammar::one_integer(json) {
        Ok(integer) => text.row([integer].into_iter()),
        Err(_) => text.table(&grammar::rows(json)?),
    }
    Ok(text.0)
}

#[derive(Default)]
struct Plain(String);

impl Plain {
    fn row(&mut self, values: impl Iterator<Item = impl itoa::Integer>) {
        for value in values {
            self.0 += itoa::Buffer::new().format(value);
            self.0.push(' ');
        }
        if self.0.ends_with(' ') {
            self.0.pop();
            self.0.push('\n');
        }
    }

    fn table(&mut self, table: &Table) {
        table.rows().for_each(|row| self.row(row.iter().copied()));
    }
}

impl AnswerWriter for Plain {
    fn integer(&mut self, value: u64) {
        _ = writeln!(self.0, "{value}");
    }

    fn rows<T: Copy + Into<u32>>(&mut self, rows: impl Iterator<Item = impl AsRef<[T]>>) {
        rows.for_each(|row| self.row(row.as_ref().iter().map(|&value| value.into())));
    }
}
