//! Puts callers' text and counts into messages.

use std::borrow::Cow;

/// Cuts the middle out of a text longer than `most` bytes: both ends tend to say something.
#[inline(always)]
pub(crate) fn clip(text: &str, most: usize) -> Cow<'_, str> {
    if text.len() <= most { text.into() } else { ends(text, most).into() }
}

#[cold]
fn ends(text: &str, most: usize) -> String {
    const GAP: &str = "...";
    let keep = (most - GAP.len()) / 2;
    let (head, tail) = (text.floor_char_boundary(keep), text.ceil_char_boundary(text.len() - keep));
    [&text[..head], GAP, &text[tail..]].concat()
}

/// A caller's text, cut short, quoted and escaped.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", clip(text, 60))
}

/// `count` and its noun, given in the singular.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Bytes as lower-case hexadecimal digits.
pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
