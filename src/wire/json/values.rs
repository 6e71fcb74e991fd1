//! The kinds of value that cases and submissions share. Each is read from text that is valid JSON.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::plain::first_special;
use crate::grading::{CaseError, Output};
use crate::limits::{MAX_OUTPUT_BYTES, MAX_TEXT_BYTES};
use crate::words::clip;

/// The text of a string value.
#[inline(always)]
fn string(value: &str) -> Option<Cow<'_, str>> {
    let inner = value.strip_prefix('"')?.strip_suffix('"')?;
    if first_special(inner.as_bytes()).is_none() {
        return Some(inner.into());
    }
    serde_json::from_str::<String>(value).ok().map(Cow::from)
}

/// A string, or an integer as it is spelled.
#[inline(always)]
fn word(value: &str) -> Option<Cow<'_, str>> {
    let is_integer = || value.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    string(value).or_else(|| is_integer().then(|| value.into()))
}

/// An id or a name.
#[inline(always)]
pub(super) fn name<'a>(key: &str, value: &'a str) -> Result<Cow<'a, str>, CaseError> {
    word(value).ok_or_else(|| unexpected(key, value, "a string or an integer"))
}

#[inline(always)]
pub(super) fn integer(key: &str, value: &str) -> Result<i64, CaseError> {
    value.parse().map_err(|_| unexpected(key, value, "an integer within 64 bits"))
}

/// An integer, which may be written as pandas and spreadsheets do: `10.0`.
pub(super) fn whole_number(key: &str, value: &str) -> Result<i64, CaseError> {
    let whole = value.split_once('.').filter(|(_, rest)| rest.bytes().all(|digit| digit == b'0'));
    integer(key, whole.map_or(value, |(whole, _)| whole))
}

#[cold]
fn unexpected(key: &str, value: &str, expected: &str) -> CaseError {
    CaseError::invalid(format!("{key} is {}, expected {expected}", clip(value, 60)))
}

/// Any value as an output: a string of printed text, a failure, `null` for none, or else the
/// answer itself, which is judged as it is spelled.
pub fn output(value: &str) -> Output<'_> {
    /// `\u0000` spells one byte, and nothing is longer.
    const LONGEST_STRING: usize = 6 * MAX_OUTPUT_BYTES + 2;
    match value.as_bytes().first() {
        Some(b'n') => Output::Missing,
        Some(b'{') => failure(value).unwrap_or(Output::text(value)),
        _ if value.len() > LONGEST_STRING => Output::Oversized,
        _ => match string(value).unwrap_or(value.into()) {
            Cow::Borrowed(text) => Output::text(text),
            Cow::Owned(text) => Output::Printed(text.into_bytes().into()),
        },
    }
}

/// A sandbox's word for a failure may be an exit code.
fn failure(value: &str) -> Option<Output<'_>> {
    #[derive(Deserialize)]
    struct Failure<'a> {
        #[serde(borrow)]
        failure: &'a RawValue,
    }

    let word = word(serde_json::from_str::<Failure<'_>>(value).ok()?.failure.get())?;
    Some(Output::Failure(clip(&word, MAX_TEXT_BYTES).into_owned().into()))
}

/// What serde_json found wrong. The position is given only for broken syntax: any other fault is
/// better named by its key.
pub(super) fn cause(error: &serde_json::Error) -> String {
    let (text, line, column) = (error.to_string(), error.line(), error.column());
    let cause = text.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&text);
    let cause = clip(cause, 160);
    match line {
        _ if error.is_data() => cause.into_owned(),
        ..=1 => format!("invalid JSON at column {column}: {cause}"),
        _ => format!("invalid JSON at line {line}, column {column}: {cause}"),
    }
}
