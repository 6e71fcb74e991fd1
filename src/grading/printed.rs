//! Reads what a contestant printed: JSON, or plain integers with one row per line.

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error};
use serde_json::value::RawValue;

use super::error::{json_cause, quoted};
use super::rows::{Integer, Rows};
use crate::limits::MAX_OUTPUT_BYTES;
use crate::problems::Table;

/// A form that answers are printed in.
pub trait Printed: Sized {
    /// Reads text that is neither blank nor padded.
    fn parse(text: &str) -> Result<Self, String>;

    /// Reads an output, or says why it is malformed.
    fn read(output: &[u8]) -> Result<Self, String> {
        if output.len() > MAX_OUTPUT_BYTES {
            return Err(too_large());
        }
        let text = str::from_utf8(output)
            .map_err(|error| format!("invalid UTF-8 at byte {}", error.valid_up_to()))?;
        match text.trim_start_matches('\u{feff}').trim_ascii() {
            "" => Err("it is blank".into()),
            text => Self::parse(text),
        }
    }
}

pub(super) fn too_large() -> String {
    format!("it is over the limit of {MAX_OUTPUT_BYTES} bytes")
}

impl Printed for i64 {
    fn parse(text: &str) -> Result<Self, String> {
        let unquoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        integer(unquoted.unwrap_or(text))
    }
}

impl Printed for Table {
    fn parse(text: &str) -> Result<Self, String> {
        if text.starts_with('[') {
            // serde_json cannot tell a huge integer from `1e30`, so look closer if it balks.
            return json_rows::<Integer>(text).or_else(|_| json_rows::<AnyInteger>(text));
        }
        let mut table = Self::with_capacity(text.len() / 2 + 1);
        for (line, number) in
            text.split(['\n', '\r']).filter(|line| !line.trim_ascii().is_empty()).zip(0..)
        {
            for word in line.split_ascii_whitespace() {
                table.push(integer(word).map_err(|cause| format!("row {number}: {cause}"))?);
            }
            table.end_row();
        }
        Ok(table)
    }
}

/// An integer of any size. One beyond 64 bits, which no answer is, becomes the nearest `i64`.
fn integer(word: &str) -> Result<i64, String> {
    let (digits, beyond) = word.strip_prefix('-').map_or((word, i64::MAX), |rest| (rest, i64::MIN));
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("{} is not an integer", quoted(word)));
    }
    Ok(word.parse().unwrap_or(beyond))
}

fn json_rows<'a, Cell: Deserialize<'a> + Into<i64>>(text: &'a str) -> Result<Table, String> {
    let mut rows = Rows::<Cell>::new(text.len());
    let mut json = serde_json::Deserializer::from_str(text);
    match rows.deserialize(&mut json).and_then(|_| json.end()) {
        Ok(()) => Ok(rows.table),
        Err(error) if error.is_data() => {
            Err(format!("at {}: {}", rows.place(), json_cause(&error)))
        }
        Err(error) => Err(json_cause(&error)),
    }
}

/// A JSON integer of any size, told by its spelling.
struct AnyInteger(i64);

impl From<AnyInteger> for i64 {
    fn from(integer: AnyInteger) -> Self {
        integer.0
    }
}

impl<'de> Deserialize<'de> for AnyInteger {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        integer(<&RawValue>::deserialize(deserializer)?.get()).map(Self).map_err(Error::custom)
    }
}
