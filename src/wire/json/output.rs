//! An output as a JSON value: a string of printed text, a failure, or the answer itself.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::values::string;
use crate::grading::{Integer, Output, Rows};
use crate::problems::Table;

#[derive(Deserialize)]
struct Failure {
    failure: Word,
}

/// A sandbox's word for a failure may be an exit code.
#[derive(Deserialize)]
#[serde(untagged)]
enum Word {
    Text(String),
    Code(i64),
}

impl From<Failure> for Output<'_> {
    fn from(Failure { failure }: Failure) -> Self {
        Self::Failure(match failure {
            Word::Text(text) => text.into(),
            Word::Code(code) => code.to_string().into(),
        })
    }
}

/// Any value as an output. What is neither a string nor a failure is judged as it is spelled.
pub(super) fn spelled(value: &RawValue) -> Output<'_> {
    match string(value) {
        Some(Cow::Borrowed(text)) => Output::text(text),
        Some(Cow::Owned(text)) => Output::Printed(text.into_bytes().into()),
        None if value.get().starts_with('{') => serde_json::from_str::<Failure>(value.get())
            .map_or(Output::text(value.get()), Output::from),
        None => Output::text(value.get()),
    }
}

/// A well-formed output, with its rows already read. Any other value is an error.
pub(super) enum Parsed<'a> {
    Rows(Table),
    Other(Output<'a>),
}

impl<'a> Deserialize<'a> for Parsed<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Parser)
    }
}

struct Parser;

impl<'a> Visitor<'a> for Parser {
    type Value = Parsed<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an output")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, rows: A) -> Result<Self::Value, A::Error> {
        const TYPICAL_BYTES: usize = 512;
        let mut reader = Rows::<Integer>::new(TYPICAL_BYTES);
        (&mut reader).visit_seq(rows)?;
        Ok(Parsed::Rows(reader.table))
    }

    fn visit_map<A: MapAccess<'a>>(self, map: A) -> Result<Self::Value, A::Error> {
        Ok(Parsed::Other(Failure::deserialize(MapAccessDeserializer::new(map))?.into()))
    }

    fn visit_borrowed_str<E: Error>(self, text: &'a str) -> Result<Self::Value, E> {
        Ok(Parsed::Other(Output::text(text)))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Parsed::Other(Output::Printed(text.as_bytes().to_vec().into())))
    }

    fn visit_u64<E: Error>(self, count: u64) -> Result<Self::Value, E> {
        self.visit_str(itoa::Buffer::new().format(count))
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(Parsed::Other(Output::Missing))
    }
}
