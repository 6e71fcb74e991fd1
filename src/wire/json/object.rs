//! Has serde_json take an object apart into its keys and the text of their values.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::values::cause;
use crate::grading::CaseError;
use crate::words::{clip, quoted};

/// What an object should be.
pub(super) struct Shape {
    /// For an error about a value of another type.
    pub expected: &'static str,
    /// Bounds the memory, and the search for repeats.
    pub max_keys: usize,
}

/// An object, or as much of one as came before a fault.
pub(super) struct Object<'a> {
    /// Each key, and its value as it is spelled.
    pub members: Vec<(Cow<'a, str>, &'a str)>,
    /// Why the text is not one whole object.
    pub fault: Option<CaseError>,
}

impl<'a> Object<'a> {
    /// A byte-order mark is skipped. It is common where files were joined.
    pub fn read(text: &'a str, shape: &Shape) -> Self {
        let mut reader = Reader { shape, members: Vec::with_capacity(8), open_key: None };
        let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
        let fault =
            json.deserialize_map(&mut reader).and_then(|()| json.end()).err().map(|error| {
                let key = reader.open_key.map(|key| format!("{}: ", clip(&key, 60).escape_debug()));
                CaseError::invalid(key.unwrap_or_default() + &cause(&error))
            });
        Self { members: reader.members, fault }
    }
}

pub(super) fn repeated(key: &str) -> CaseError {
    CaseError::invalid(format!("the key {} is repeated", quoted(key)))
}

struct Reader<'s, 'a> {
    shape: &'s Shape,
    members: Vec<(Cow<'a, str>, &'a str)>,
    /// The key whose value is broken.
    open_key: Option<Cow<'a, str>>,
}

/// A string, borrowed unless it has escapes.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Visitor<'a> for &mut Reader<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.shape.expected)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(Key(key)) = map.next_key()? {
            if self.members.len() == self.shape.max_keys {
                return Err(Error::custom(format!("it has more than {} keys", self.members.len())));
            }
            match map.next_value::<&RawValue>() {
                Ok(value) => self.members.push((key, value.get())),
                Err(error) => {
                    self.open_key = Some(key);
                    return Err(error);
                }
            }
        }
        Ok(())
    }
}
