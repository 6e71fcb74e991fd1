//! Reads a JSON array of arrays of integers straight into a [`Table`].

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, SeqAccess, Unexpected, Visitor};

use super::values::cause;
use crate::grading::CaseError;
use crate::problems::Table;

/// Reads the value of `key`. An error names the cell at fault.
pub(super) fn read(key: &str, value: &str) -> Result<Table, CaseError> {
    let mut rows = Rows { table: Table::with_capacity(value.len().min(1 << 14) / 2), depth: 0 };
    let Err(error) = serde_json::Deserializer::from_str(value).deserialize_seq(&mut rows) else {
        return Ok(rows.table);
    };
    let (row, column) = rows.table.position();
    let place = [row, column].map(|index| format!("[{index}]"))[..rows.depth].concat();
    Err(CaseError::invalid(format!("{key}{place}: {}", cause(&error))))
}

struct Rows {
    table: Table,
    /// How many arrays are open.
    depth: usize,
}

impl<'de> Visitor<'de> for &mut Rows {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<(), A::Error> {
        self.depth = 1;
        while rows.next_element_seed(Row(self))?.is_some() {}
        Ok(())
    }
}

struct Row<'a>(&'a mut Rows);

impl<'de> DeserializeSeed<'de> for Row<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Row<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of integers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<(), A::Error> {
        self.0.depth = 2;
        while let Some(cell) = cells.next_element_seed(Cell)? {
            self.0.table.push(cell);
        }
        self.0.table.end_row();
        self.0.depth = 1;
        Ok(())
    }
}

/// A JSON integer that fits 64 bits. It is never rounded or wrapped.
struct Cell;

impl<'de> DeserializeSeed<'de> for Cell {
    type Value = i64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<i64, D::Error> {
        deserializer.deserialize_i64(self)
    }
}

impl Visitor<'_> for Cell {
    type Value = i64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an integer within 64 bits")
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<i64, E> {
        Ok(value)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<i64, E> {
        value.try_into().map_err(|_| E::invalid_value(Unexpected::Unsigned(value), &self))
    }
}
