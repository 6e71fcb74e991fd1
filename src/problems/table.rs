//! Rows of integers, as the statements write their lists and as contestants print their answers.

use std::borrow::Cow;

use super::bounds::InputError;
use super::column::Column;

/// Rows of integers, stored flat. The first row sets the width; a later one may break it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Table {
    cells: Vec<i64>,
    height: usize,
    width: usize,
    /// Where the unfinished row starts in `cells`.
    row_start: usize,
    /// The index and length of the first row that is not `width` long.
    ragged: Option<(usize, usize)>,
}

impl Table {
    /// An empty table with room for `cells` values.
    pub fn with_capacity(cells: usize) -> Self {
        Self { cells: Vec::with_capacity(cells), ..Self::default() }
    }

    /// Adds a value to the unfinished row.
    #[inline]
    pub fn push(&mut self, value: i64) {
        self.cells.push(value);
    }

    /// Finishes the row.
    #[inline]
    pub fn end_row(&mut self) {
        let length = self.cells.len() - self.row_start;
        if self.height == 0 {
            self.width = length;
        } else if length != self.width && self.ragged.is_none() {
            self.ragged = Some((self.height, length));
        }
        self.height += 1;
        self.row_start = self.cells.len();
    }

    /// The row and column that the next value goes to.
    pub fn position(&self) -> (usize, usize) {
        (self.height, self.cells.len() - self.row_start)
    }

    /// The number of finished rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The length of the first row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Every value, row by row.
    pub fn cells(&self) -> &[i64] {
        &self.cells
    }

    /// The rows of a table that is not ragged.
    pub fn rows(&self) -> impl Iterator<Item = &[i64]> {
        self.cells.chunks(self.width.max(1))
    }

    /// The index and length of the first row that is not `width` long.
    pub fn first_row_not(&self, width: usize) -> Option<(usize, usize)> {
        if self.height > 0 && self.width != width { Some((0, self.width)) } else { self.ragged }
    }

    /// Checks that every row of the parameter `name` is `width` long.
    pub(super) fn check_width(&self, name: &str, width: usize) -> Result<(), InputError> {
        match self.first_row_not(width) {
            None => Ok(()),
            Some((row, length)) => Err(InputError::Invalid(format!(
                "{name}[{row}] has length {length}, expected {width}"
            ))),
        }
    }

    /// Splits the parameter `name` into its `N` columns.
    pub(super) fn columns<const N: usize>(
        &self,
        name: &str,
    ) -> Result<[Column<'_>; N], InputError> {
        self.check_width(name, N)?;
        Ok(std::array::from_fn(|first| Column::Wide {
            cells: Cow::Borrowed(self.cells.get(first..).unwrap_or_default()),
            stride: N,
        }))
    }
}

impl<Row: IntoIterator<Item: Into<i64>>> FromIterator<Row> for Table {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let mut table = Self::default();
        for row in rows {
            table.cells.extend(row.into_iter().map(Into::into));
            table.end_row();
        }
        table
    }
}

/// Shows a value that a contestant printed. Those beyond 64 bits are kept as the nearest `i64`.
pub(super) struct Shown(pub i64);

impl std::fmt::Display for Shown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            i64::MAX => f.write_str("a huge number"),
            i64::MIN => f.write_str("a huge negative number"),
            value => value.fmt(f),
        }
    }
}
