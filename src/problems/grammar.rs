//! Reads what a contestant printed, in the forms that languages print integers and lists in.
//!
//! A row is an innermost pair of `[]` or `()`, or a line if there are no brackets. Commas and white
//! space separate, and a comma may trail.

use super::scan;
use super::table::Table;
use crate::words::quoted;

/// Reads an output that is one integer, quoted or not.
pub(super) fn one_integer(text: &str) -> Result<i64, String> {
    let word = text.strip_suffix(',').unwrap_or(text);
    let within = |quote| word.strip_prefix(quote)?.strip_suffix(quote);
    integer(within('"').or_else(|| within('\'')).unwrap_or(word))
        .ok_or_else(|| format!("{} is not an integer", quoted(text)))
}

/// Reads an output that is rows of integers.
pub(super) fn rows(text: &str) -> Result<Table, String> {
    let bytes = text.as_bytes();
    let scanned = match bytes.first() {
        Some(b'[') => {
            let mut table = Table::default();
            (scan::json(bytes, 0, &mut table) == Some(bytes.len())).then_some(table)
        }
        _ => scan::lines(bytes),
    };
    scanned.map_or_else(|| rows_in_any_form(text), Ok)
}

fn rows_in_any_form(text: &str) -> Result<Table, String> {
    let mut rows = Rows::new(text);
    let mut at = 0;
    while at < text.len() {
        at += rows.step(&text[at..]).map_err(|fault| fault.describe(text, at))?;
    }
    rows.finish().map_err(|fault| fault.describe(text, text.len()))
}

/// An integer of any size, which may end in JavaScript's `n`. One beyond 64 bits, which no answer
/// is, becomes the nearest `i64`.
fn integer(word: &str) -> Option<i64> {
    let word = word.strip_suffix('n').unwrap_or(word);
    let (digits, beyond) = word.strip_prefix('-').map_or((word, i64::MAX), |rest| (rest, i64::MIN));
    let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_integer.then(|| word.parse().unwrap_or(beyond))
}

/// The text up to the next separator or bracket.
fn word(text: &str) -> &str {
    let ends = |byte: u8| byte.is_ascii_whitespace() || b",[]()".contains(&byte);
    &text[..text.bytes().position(ends).unwrap_or(text.len())]
}

/// A table being read.
struct Rows {
    table: Table,
    /// Whether brackets mark the rows. Otherwise lines do.
    bracketed: bool,
    /// What closes each open bracket.
    open: Vec<u8>,
    /// The pairs of brackets so far.
    pairs: usize,
    /// Whether the open outer pair holds rows, and so is no row itself.
    holds_rows: bool,
    /// Whether a comma may come next.
    after_item: bool,
}

impl Rows {
    fn new(text: &str) -> Self {
        Self {
            table: Table::with_capacity(text.len() / 2 + 1),
            bracketed: memchr::memchr2(b'[', b'(', text.as_bytes()).is_some(),
            open: Vec::new(),
            pairs: 0,
            holds_rows: false,
            after_item: false,
        }
    }

    /// Reads the word or the mark at the start of `text`, and returns its length.
    fn step(&mut self, text: &str) -> Result<usize, Fault> {
        match text.as_bytes()[0] {
            b'[' => self.open(b']')?,
            b'(' => self.open(b')')?,
            closer @ (b']' | b')') => self.close(closer)?,
            b',' if self.after_item => self.after_item = false,
            b',' => return Err(Fault::StrayComma),
            b'\n' | b'\r' if !self.bracketed => self.end_line(),
            space if space.is_ascii_whitespace() => {}
            _ => {
                let word = word(text);
                self.table.push(integer(word).ok_or(Fault::NotAnInteger)?);
                self.after_item = true;
                let in_a_row = self.open.len() > usize::from(self.holds_rows);
                return (in_a_row || !self.bracketed).then_some(word.len()).ok_or(Fault::Outside);
            }
        }
        Ok(1)
    }

    fn open(&mut self, closer: u8) -> Result<(), Fault> {
        match self.open.len() {
            2.. => return Err(Fault::TooDeep),
            1 if self.row_has_begun() => return Err(Fault::RowInRow),
            depth => self.holds_rows = depth == 1,
        }
        self.open.push(closer);
        (self.pairs, self.after_item) = (self.pairs + 1, false);
        Ok(())
    }

    fn close(&mut self, closer: u8) -> Result<(), Fault> {
        self.open.pop_if(|expected| *expected == closer).ok_or(Fault::Unmatched)?;
        if self.open.len() == usize::from(self.holds_rows) {
            self.table.end_row();
        }
        self.after_item = true;
        Ok(())
    }

    fn end_line(&mut self) {
        if self.row_has_begun() {
            self.table.end_row();
        }
        self.after_item = false;
    }

    fn row_has_begun(&self) -> bool {
        self.table.position().1 > 0
    }

    fn finish(mut self) -> Result<Table, Fault> {
        if !self.open.is_empty() {
            return Err(Fault::Unclosed);
        }
        self.end_line();
        // `[]` alone is a list of no rows, and not one empty row.
        let empty_list = self.pairs == 1 && self.table.cells().is_empty();
        Ok(if empty_list { Table::default() } else { self.table })
    }
}

#[derive(Clone, Copy)]
enum Fault {
    NotAnInteger,
    Outside,
    RowInRow,
    StrayComma,
    TooDeep,
    Unmatched,
    Unclosed,
}

impl Fault {
    /// Says what is wrong at byte `at`, and quotes the text there.
    #[cold]
    fn describe(self, text: &str, at: usize) -> String {
        const CONTEXT: usize = 20;
        let word = quoted(word(&text[at..]));
        let so_far = quoted(
            &text[text.floor_char_boundary(at.saturating_sub(CONTEXT))
                ..text.ceil_char_boundary(at + 1)],
        );
        let cause = match self {
            Self::NotAnInteger => format!("{word} is not an integer"),
            Self::Outside => format!("{word} is outside the brackets of a row"),
            Self::RowInRow => format!("{so_far} has an integer outside the brackets of a row"),
            Self::StrayComma => format!("{so_far} has a comma with no value before it"),
            Self::TooDeep => format!("{so_far} has brackets more than two deep"),
            Self::Unmatched => format!("{so_far} closes a bracket that is not open"),
            Self::Unclosed => format!("it ends at {so_far} with a bracket still open"),
        };
        format!("line {}: {cause}", text[..at].split('\n').count())
    }
}
