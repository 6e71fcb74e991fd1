//! Reads a JSON array of arrays of integers straight into a [`Table`].

use std::fmt;
use std::marker::PhantomData;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, Error, SeqAccess, Unexpected, Visitor,
};

use crate::problems::Table;

/// A JSON integer that fits 64 bits. It is never rounded or wrapped.
pub(crate) struct Integer(pub i64);

impl From<Integer> for i64 {
    fn from(integer: Integer) -> Self {
        integer.0
    }
}

impl<'de> Deserialize<'de> for Integer {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_i64(Self(0))
    }
}

impl Visitor<'_> for Integer {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an integer within 64 bits")
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Self, E> {
        Ok(Self(value))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Self, E> {
        value.try_into().map(Self).map_err(|_| E::invalid_value(Unexpected::Unsigned(value), &self))
    }
}

/// A table being read, each of whose values is read as a `Cell`.
pub(crate) struct Rows<Cell> {
    pub table: Table,
    /// How many arrays are open.
    depth: u8,
    cell: PhantomData<Cell>,
}

impl<Cell> Rows<Cell> {
    /// A reader for a table within `text_len` bytes of JSON.
    pub fn new(text_len: usize) -> Self {
        Self { table: Table::with_capacity(text_len.min(1 << 14) / 2), depth: 0, cell: PhantomData }
    }

    /// The subscripts of the place where reading stopped.
    pub fn place(&self) -> String {
        let (row, column) = self.table.position();
        match self.depth {
            0 => String::new(),
            1 => format!("[{row}]"),
            _ => format!("[{row}][{column}]"),
        }
    }
}

impl<'de, Cell: Deserialize<'de> + Into<i64>> DeserializeSeed<'de> for &mut Rows<Cell> {
    /// Whether there was a table, and not `null`.
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, Cell: Deserialize<'de> + Into<i64>> Visitor<'de> for &mut Rows<Cell> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of rows")
    }

    fn visit_unit<E: Error>(self) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<bool, A::Error> {
        self.depth = 1;
        while rows.next_element_seed(Row(self))?.is_some() {}
        Ok(true)
    }
}

struct Row<'a, Cell>(&'a mut Rows<Cell>);

impl<'de, Cell: Deserialize<'de> + Into<i64>> DeserializeSeed<'de> for Row<'_, Cell> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, Cell: Deserialize<'de> + Into<i64>> Visitor<'de> for Row<'_, Cell> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of integers")
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<(), A::Error> {
        self.0.depth = 2;
        while let Some(cell) = cells.next_element::<Cell>()? {
            self.0.table.push(cell.into());
        }
        self.0.table.end_row();
        self.0.depth = 1;
        Ok(())
    }
}
