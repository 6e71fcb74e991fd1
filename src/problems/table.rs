//! Rows of integers, as the statements write their lists and as contestants print their answers.

use std::fmt;

use super::bounds::InputError;

/// Stands among the cells for a value beyond 32 bits. No limit allows it, and no answer has it.
const OUTLIER: i32 = i32::MIN;

/// Rows of integers, stored flat. The first row sets the width; a later one may break it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Table {
    cells: Vec<i32>,
    height: usize,
    width: usize,
    /// Where the unfinished row starts in `cells`.
    row_start: usize,
    flaws: Option<Box<Flaws>>,
}

/// What only a message about a wrong table needs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
struct Flaws {
    /// The index and length of the first row that is not as long as the first.
    ragged: Option<(usize, usize)>,
    /// The index and value of each [`OUTLIER`].
    outliers: Vec<(usize, i64)>,
}

impl Table {
    pub(crate) fn with_capacity(cells: usize) -> Self {
        Self { cells: Vec::with_capacity(cells), ..Self::default() }
    }

    /// Has `read` put whole rows into an empty table with `room` for its cells. That tells their
    /// width, and something to pass on. If it fails, the table means nothing.
    #[inline(always)]
    pub(super) fn fill<T>(
        &mut self,
        room: usize,
        read: impl FnOnce(&mut Vec<i32>) -> Option<(usize, T)>,
    ) -> Option<T> {
        self.cells = Vec::with_capacity(room);
        let (width, outcome) = read(&mut self.cells)?;
        (self.width, self.row_start) = (width, self.cells.len());
        self.height = (self.cells.len() as u32).checked_div(width as u32).unwrap_or(0) as usize;
        Some(outcome)
    }

    /// Adds a value to the unfinished row.
    #[inline]
    pub(crate) fn push(&mut self, value: i64) {
        let cell = value.try_into().unwrap_or(OUTLIER);
        if cell == OUTLIER {
            self.flaws.get_or_insert_default().outliers.push((self.cells.len(), value));
        }
        self.cells.push(cell);
    }

    /// Finishes the row.
    #[inline]
    pub(crate) fn end_row(&mut self) {
        let length = self.cells.len() - self.row_start;
        if self.height == 0 {
            self.width = length;
        } else if length != self.width {
            self.flaws.get_or_insert_default().ragged.get_or_insert((self.height, length));
        }
        self.height += 1;
        self.row_start = self.cells.len();
    }

    /// The row and column that the next value goes to.
    pub(crate) fn position(&self) -> (usize, usize) {
        (self.height, self.cells.len() - self.row_start)
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The length of the first row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The rows of a valid input or of an answer.
    pub fn rows(&self) -> impl Iterator<Item = &[i32]> {
        self.cells.chunks(self.width.max(1))
    }

    /// Every value, row by row. One beyond 32 bits is `i32::MIN` here.
    pub(crate) fn cells(&self) -> &[i32] {
        &self.cells
    }

    /// The value of a cell, whatever its size.
    pub(crate) fn exact(&self, index: usize) -> i64 {
        let outliers = self.flaws.as_ref().map_or(&[][..], |flaws| &flaws.outliers);
        let found = outliers.binary_search_by_key(&index, |&(at, _)| at);
        found.map_or(self.cells[index].into(), |found| outliers[found].1)
    }

    /// The index and length of the first row that is not `width` long.
    #[inline]
    pub(crate) fn first_row_not(&self, width: usize) -> Option<(usize, usize)> {
        if self.height > 0 && self.width != width {
            return Some((0, self.width));
        }
        self.flaws.as_ref()?.ragged
    }

    /// Checks that every row of the parameter `name` is `width` long.
    #[inline]
    pub(super) fn check_width(&self, name: &str, width: usize) -> Result<(), InputError> {
        match self.first_row_not(width) {
            None => Ok(()),
            Some((row, length)) => Err(InputError::Invalid(format!(
                "{name}[{row}] has length {length}, expected {width}"
            ))),
        }
    }
}

impl<Row: IntoIterator<Item: Into<i64>>> FromIterator<Row> for Table {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let mut table = Self::default();
        for row in rows {
            row.into_iter().for_each(|value| table.push(value.into()));
            table.end_row();
        }
        table
    }
}

/// Shows a value that a contestant printed. Those beyond 64 bits are kept as the nearest `i64`.
pub(super) struct Shown(pub i64);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            i64::MAX => f.write_str("a huge number"),
            i64::MIN => f.write_str("a huge negative number"),
            value => value.fmt(f),
        }
    }
}
