//! Reads a submission from a JSON object: `{"id": ..., "outputs": {TEST: OUTPUT, ...}}`.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::values::{self, Text, find_id, read_object};
use crate::grading::{CaseError, Output, json_cause};

/// Hands each test's id and output to `record`, and sets `id` if it is still empty.
pub fn read_submission<'a>(
    text: &'a str,
    id: &mut Cow<'a, str>,
    record: impl FnMut(&str, Output<'a>),
) -> Result<(), CaseError> {
    let mut stated_id = None;
    let parsed = read_object(text, Submission { id: &mut stated_id, outputs: Outputs(record) });
    if id.is_empty() {
        *id = match stated_id.flatten() {
            Some(stated) => values::name("id", stated)?,
            None if parsed.is_err() => find_id(text).unwrap_or_default(),
            None => "".into(),
        };
    }
    parsed.map_err(|error| CaseError::invalid(json_cause(&error)))
}

struct Submission<'s, 'a, F> {
    /// Whether the key was seen, and its value unless that is `null`.
    id: &'s mut Option<Option<&'a RawValue>>,
    outputs: Outputs<F>,
}

impl<'a, F: FnMut(&str, Output<'a>)> Visitor<'a> for Submission<'_, 'a, F> {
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

struct Outputs<F>(F);

impl<'a, F: FnMut(&str, Output<'a>)> DeserializeSeed<'a> for Outputs<F> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'a, F: FnMut(&str, Output<'a>)> Visitor<'a> for Outputs<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("outputs as an object with a key per test")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((Text(test_id), value)) = map.next_entry::<_, Option<&RawValue>>()? {
            self.0(&test_id, value.map_or(Output::Missing, values::output));
        }
        Ok(())
    }
}
