//! What a contestant's program returned, and how its bytes become a claim.

use std::borrow::Cow;

use encoding_rs::UTF_8;

use crate::limits::{MAX_OUTPUT_BYTES, MAX_TEXT_BYTES};
use crate::problems::Problem;
use crate::words::{clip, quoted};

/// What a contestant's program returned.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Output<'a> {
    /// What it printed, which may be anything.
    Printed(Cow<'a, [u8]>),
    /// The sandbox's word for how the run failed.
    Failure(Cow<'a, str>),
    /// It printed too much to be sent.
    Oversized,
    /// Nothing is known of it.
    #[default]
    Missing,
}

impl<'a> Output<'a> {
    /// Printed text.
    pub fn text(text: &'a str) -> Self {
        Self::Printed(text.as_bytes().into())
    }

    /// An output that gets the same verdict, borrows nothing, and is within the limits on size.
    pub(crate) fn into_bounded(self) -> Output<'static> {
        match self {
            Self::Printed(text) if text.len() > MAX_OUTPUT_BYTES => Output::Oversized,
            Self::Printed(text) => Output::Printed(text.into_owned().into()),
            Self::Failure(word) => Output::Failure(clip(&word, MAX_TEXT_BYTES).into_owned().into()),
            Self::Oversized => Output::Oversized,
            Self::Missing => Output::Missing,
        }
    }

    /// The bytes that it holds.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Printed(text) => text.len(),
            Self::Failure(word) => word.len(),
            Self::Oversized | Self::Missing => 0,
        }
    }
}

/// Reads UTF-8, or UTF-16 with a byte-order mark. `None` if it is blank; an error says why it is
/// malformed.
pub(crate) fn read_claim<P: Problem>(printed: &[u8]) -> Result<Option<P::Claim>, String> {
    match decode(printed)?.trim_start_matches('\u{feff}').trim_ascii() {
        "" => Ok(None),
        text => P::read_output(text).map(Some),
    }
}

fn decode(printed: &[u8]) -> Result<Cow<'_, str>, String> {
    if printed.len() > MAX_OUTPUT_BYTES {
        return Err(too_large());
    }
    match UTF_8.decode(printed) {
        (text, _, false) => Ok(text),
        (text, encoding, true) => {
            let damaged = text.lines().find(|line| line.contains(char::REPLACEMENT_CHARACTER));
            Err(format!("{} is not valid {}", quoted(damaged.unwrap_or(&text)), encoding.name()))
        }
    }
}

pub(super) fn too_large() -> String {
    format!("it is over the limit of {MAX_OUTPUT_BYTES} bytes")
}
