//! Reads a submission from a JSON object: `{"id": ..., "outputs": {TEST: OUTPUT, ...}}`.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::output::{self, Parsed};
use super::values::{self, Text, find_id, read_object};
use crate::grading::{CaseError, Output, Sheet, TestSet, json_cause};
use crate::limits::MAX_OUTPUT_BYTES;

/// Judges each output onto `sheet`, and sets `id` if it is still empty.
pub fn mark_submission<'a>(
    text: &'a str,
    id: &mut Cow<'a, str>,
    set: &TestSet,
    sheet: &mut Sheet,
) -> Result<(), CaseError> {
    // Finding an output's end costs as much as parsing it, so first try to do both in one pass.
    // That fails on any output whose verdict depends on its spelling or its length.
    let mut tried = sheet.clone();
    let mark = |test: &str, output| match output {
        Parsed::Rows(rows) => tried.record_rows(set, test, &rows),
        Parsed::Other(output) => tried.record(set, test, &output),
    };
    if text.len() <= MAX_OUTPUT_BYTES && read(text, id, mark).is_ok() {
        *sheet = tried;
        return Ok(());
    }
    read_submission(text, id, |test, output| sheet.record(set, test, &output))
}

/// Hands each test's id and output, as spelled, to `record`, and sets `id` if it is still empty.
pub fn read_submission<'a>(
    text: &'a str,
    id: &mut Cow<'a, str>,
    mut record: impl FnMut(&str, Output<'a>),
) -> Result<(), CaseError> {
    read(text, id, |test, value: Option<_>| {
        record(test, value.map_or(Output::Missing, output::spelled))
    })
}

fn read<'a, V: Deserialize<'a>>(
    text: &'a str,
    id: &mut Cow<'a, str>,
    record: impl FnMut(&str, V),
) -> Result<(), CaseError> {
    let (mut stated_id, outputs) = (None, Outputs(record, PhantomData));
    let parsed = read_object(text, Submission { id: &mut stated_id, outputs });
    if id.is_empty() {
        *id = match stated_id.flatten() {
            Some(stated) => values::name("id", stated)?,
            None if parsed.is_err() => find_id(text).unwrap_or_default(),
            None => "".into(),
        };
    }
    parsed.map_err(|error| CaseError::invalid(json_cause(&error)))
}

struct Submission<'s, 'a, O> {
    /// Whether the key was seen, and its value unless that is `null`.
    id: &'s mut Option<Option<&'a RawValue>>,
    outputs: O,
}

impl<'a, O: DeserializeSeed<'a>> Visitor<'a> for Submission<'_, 'a, O> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("one submission as a JSON object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        let mut unread = Some(self.outputs);
        while let Some(Text(key)) = map.next_key()? {
            match &*key {
                "id" if self.id.is_some() => return Err(Error::duplicate_field("id")),
                "id" => *self.id = Some(map.next_value()?),
                "outputs" => {
                    map.next_value_seed(
                        unread.take().ok_or_else(|| Error::duplicate_field("outputs"))?,
                    )?;
                }
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        // A misspelt key must not pass for a submission that solved nothing.
        unread.map_or(Ok(()), |_| Err(Error::missing_field("outputs")))
    }
}

struct Outputs<F, V>(F, PhantomData<V>);

impl<'a, F: FnMut(&str, V), V: Deserialize<'a>> DeserializeSeed<'a> for Outputs<F, V> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'a, F: FnMut(&str, V), V: Deserialize<'a>> Visitor<'a> for Outputs<F, V> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("outputs as an object with a key per test")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((Text(test_id), value)) = map.next_entry()? {
            self.0(&test_id, value);
        }
        Ok(())
    }
}
