//! The kinds of value that cases and submissions share.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::Visitor;
use serde_json::value::RawValue;

use crate::grading::{CaseError, clip};

/// A string, borrowed unless it has escapes.
#[derive(Deserialize)]
pub(super) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// Reads a whole text as one object. A byte-order mark is common where files were joined.
pub(super) fn read_object<'a, V: Visitor<'a>>(
    text: &'a str,
    visitor: V,
) -> serde_json::Result<V::Value> {
    let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
    let value = serde::Deserializer::deserialize_map(&mut json, visitor)?;
    json.end().map(|()| value)
}

/// The text of a string value.
pub(super) fn string(value: &RawValue) -> Option<Cow<'_, str>> {
    let inner = value.get().strip_prefix('"')?.strip_suffix('"')?;
    if memchr::memchr(b'\\', inner.as_bytes()).is_none() {
        return Some(inner.into());
    }
    serde_json::from_str::<String>(value.get()).ok().map(Cow::from)
}

/// An id or a name: a string, or an integer as it is spelled.
pub(super) fn name<'a>(key: &str, value: &'a RawValue) -> Result<Cow<'a, str>, CaseError> {
    let is_integer = || value.get().bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    string(value)
        .or_else(|| is_integer().then(|| value.get().into()))
        .ok_or_else(|| unexpected(key, value, "a string or an integer"))
}

pub(super) fn integer(key: &str, value: &RawValue) -> Result<i64, CaseError> {
    value.get().parse().map_err(|_| unexpected(key, value, "an integer within 64 bits"))
}

#[cold]
fn unexpected(key: &str, value: &RawValue, expected: &str) -> CaseError {
    CaseError::invalid(format!("{key} is {}, expected {expected}", clip(value.get(), 60)))
}

/// The id of an object, whatever is wrong with its other values.
pub fn find_id(text: &str) -> Option<Cow<'_, str>> {
    #[derive(Deserialize)]
    struct Identified<'a> {
        #[serde(borrow)]
        id: &'a RawValue,
    }

    let object = Some(text.trim_start_matches('\u{feff}').trim_start())
        .filter(|text| text.starts_with('{'))?;
    name("id", serde_json::from_str::<Identified<'_>>(object).ok()?.id).ok()
}
