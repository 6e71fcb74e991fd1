//! A list of commands, queries or operations, viewed where it lies and checked in bulk.

use std::borrow::Cow;

use super::bounds::{InputError, Rule};
use super::column::{Column, in_bulk};
use super::table::Table;

/// Rows of `N` integers.
#[derive(Debug, Clone)]
pub enum List<'a, const N: usize> {
    /// As a typed case has them.
    Columns([Column<'a>; N]),
    /// As the statement writes them.
    Rows(&'a Table),
}

impl<'a, const N: usize> List<'a, N> {
    pub const EMPTY: Self = Self::Columns([const { Column::EMPTY }; N]);

    /// The parameter `name`, each of whose rows must be `N` long.
    #[inline(always)]
    pub(super) fn of(table: &'a Table, name: &str) -> Result<Self, InputError> {
        table.check_width(name, N).map(|()| Self::Rows(table))
    }

    /// One column of a list that is being read from a typed case.
    #[inline(always)]
    pub fn column_mut(&mut self, index: usize) -> &mut Column<'a> {
        match self {
            Self::Columns(columns) => &mut columns[index],
            Self::Rows(_) => unreachable!("a typed case starts from an empty list"),
        }
    }

    /// The length of the first column.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Columns(columns) => columns[0].len(),
            Self::Rows(table) => rows::<N>(table).len(),
        }
    }

    /// Checks that the columns, which a typed case calls `names`, have one length that is allowed.
    #[inline(always)]
    pub(super) fn check_length(&self, names: [&str; N], rule: Rule) -> Result<(), InputError> {
        let length = self.len();
        if let Self::Columns(columns) = self
            && let Some(odd) = columns.iter().position(|column| column.len() != length)
        {
            return Err(InputError::Invalid(format!(
                "{} has length {}, expected {length} like {}",
                names[odd],
                columns[odd].len(),
                names[0]
            )));
        }
        rule.check(length as i64).map(drop)
    }

    /// Checks each column of the list `name` against its rule.
    #[inline(always)]
    pub(super) fn check(&self, name: &str, rules: [Rule; N]) -> Result<(), InputError> {
        match self.first_fault(rules) {
            None => Ok(()),
            Some((row, error)) => Err(error.at(format_args!("{name}[{row}]"))),
        }
    }

    /// The row and the error of the first value that breaks its rule, column by column.
    #[inline(always)]
    pub(super) fn first_fault(&self, rules: [Rule; N]) -> Option<(usize, InputError)> {
        let surely_fits = match self {
            Self::Columns(columns) => (0..N).all(|index| columns[index].surely_fits(rules[index])),
            Self::Rows(table) => {
                // No early exit, so that it becomes vector code. A value below the minimum wraps.
                let rows = rows::<N>(table);
                let outside = |row: &[i32; N], at: usize| {
                    (row[at] as u32).wrapping_sub(rules[at].min) > rules[at].max - rules[at].min
                };
                let faults =
                    |row| (0..N).fold(0, |faults, at| faults | u32::from(outside(row, at)));
                in_bulk(
                    rows.len(),
                    #[inline(always)]
                    || rows.iter().fold(0, |all, row| all | faults(row)),
                ) == 0
            }
        };
        if surely_fits { None } else { self.find_fault(rules) }
    }

    #[inline(never)]
    fn find_fault(&self, rules: [Rule; N]) -> Option<(usize, InputError)> {
        let mut places = (0..N).flat_map(|column| (0..self.len()).map(move |row| (row, column)));
        places.find_map(|(row, column)| {
            Some((row, rules[column].check(self.get(row, column)).err()?))
        })
    }

    fn get(&self, row: usize, column: usize) -> i64 {
        match self {
            Self::Columns(columns) => columns[column].get(row),
            Self::Rows(table) => table.exact(row * N + column),
        }
    }

    /// A column as bytes, which its values are known to fit.
    #[inline(always)]
    pub(super) fn bytes<const COLUMN: usize>(&self) -> Cow<'a, [u8]> {
        match self {
            Self::Columns(columns) if let Column::Bytes(bytes) = columns[COLUMN] => bytes.into(),
            _ => self.map(|row| row[COLUMN] as u8).into(),
        }
    }

    /// A column as little-endian words, which its values are known to fit.
    #[inline(always)]
    pub(super) fn words<const COLUMN: usize>(&self) -> Cow<'a, [[u8; 4]]> {
        match self {
            Self::Columns(columns) if let Column::Words(words) = columns[COLUMN] => words.into(),
            _ => self.map(|row| row[COLUMN].to_le_bytes()).into(),
        }
    }

    /// What `make` makes of each row of a list that has been checked.
    #[inline(always)]
    pub(super) fn map<T>(&self, make: impl Fn([u32; N]) -> T) -> Vec<T> {
        let length = self.len();
        match self {
            Self::Rows(table) => {
                let rows = rows::<N>(table).iter();
                in_bulk(
                    length,
                    #[inline(always)]
                    || rows.map(|row| make(row.map(|cell| cell as u32))).collect(),
                )
            }
            Self::Columns(columns) if columns.iter().all(|column| column.as_bytes().is_some()) => {
                let columns: [_; N] =
                    std::array::from_fn(|at| &columns[at].as_bytes().unwrap_or_default()[..length]);
                (0..length).map(|row| make(columns.map(|bytes| bytes[row].into()))).collect()
            }
            Self::Columns(columns) => {
                let row = |row| std::array::from_fn(|at| columns[at].get(row) as u32);
                (0..length).map(|index| make(row(index))).collect()
            }
        }
    }
}

impl List<'_, 1> {
    /// Fills `bytes` with as many values, which are known to fit.
    #[inline(always)]
    pub(super) fn copy_bytes(&self, bytes: &mut [u8]) {
        match self {
            Self::Rows(table) => {
                bytes.iter_mut().zip(table.cells()).for_each(|(byte, &cell)| *byte = cell as u8);
            }
            Self::Columns(_) => bytes.copy_from_slice(&self.bytes::<0>()),
        }
    }
}

#[inline(always)]
fn rows<const N: usize>(table: &Table) -> &[[i32; N]] {
    table.cells().as_chunks().0
}
