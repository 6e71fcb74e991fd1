//! Reads rows of small integers with vector code. They are nearly all of a case's bytes.
//!
//! Each 64 bytes become bit masks, one per kind of character. The grammar is checked on the masks,
//! and the integers are converted many at a time from the bytes before their ends.
//!
//! It only ever says "these are the rows" or "not mine". It takes rows of one length, of integers
//! from 0 to about two billion that have no sign and no leading zero. Everything else, valid or not, is
//! for the caller's general reader, which also words the errors.

mod layout;
mod numbers;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::table::Table;
use layout::{Json, Layout, Lines, Widths};

const BLOCK: usize = 64;
/// The bytes before a block that its first integers may start in.
const BEHIND: usize = 16;

type Window = [u8; BEHIND + BLOCK];

/// Puts the JSON array of rows that starts at `text[start]` into `table`, and tells where it ends.
#[inline]
pub(crate) fn json(text: &[u8], start: usize, table: &mut Table) -> Option<usize> {
    table.fill(room(text, start), |cells| json_into(text, start, Some(cells)))
}

/// Where the JSON array of rows that starts at `text[start]` ends.
#[inline]
pub(crate) fn skip_json(text: &[u8], start: usize) -> Option<usize> {
    json_into(text, start, None).map(|(_, end)| end)
}

/// All of `text` as rows of plain integers, one row per line.
pub(super) fn lines(text: &[u8]) -> Option<Table> {
    let mut table = Table::default();
    let rows = |cells: &mut _| dispatch!(Level::new(), simd => scan(simd, Lines::default(), text, 0, Some(cells)));
    table.fill(room(text, 0), rows).map(|_| table)
}

fn json_into(text: &[u8], start: usize, cells: Option<&mut Vec<i32>>) -> Option<(usize, usize)> {
    match text.get(start..)? {
        [b'[', b']', ..] => Some((0, start + 2)),
        [b'[', ..] => {
            dispatch!(Level::new(), simd => scan(simd, Json::new(), text, start + 1, cells))
        }
        _ => None,
    }
}

/// Cells for the rest of the text, so that they need never be moved. Those not used cost nothing.
/// Small tables all ask for one size, so that each gets the memory that the last one left in cache.
fn room(text: &[u8], start: usize) -> usize {
    (text.len().saturating_sub(start) / 2 + BLOCK).max(256)
}

/// The rows' width, and where they end. Their integers are added to `cells`.
#[inline(always)]
fn scan<S: Simd>(
    simd: S,
    mut layout: impl Layout,
    text: &[u8],
    start: usize,
    mut cells: Option<&mut Vec<i32>>,
) -> Option<(usize, usize)> {
    let (mut widths, mut digits_before, mut zero_before) = (Widths::default(), 0, 0);
    let mut at = start;
    while at <= text.len() {
        let padded;
        let window = match text.get(at.wrapping_sub(BEHIND)..).and_then(<[u8]>::first_chunk) {
            Some(window) => window,
            None => {
                padded = pad(text, at);
                &padded
            }
        };
        let bytes = u8x64::from_slice(simd, &window[BEHIND..]);
        let digits = (bytes - b'0').simd_lt(10).to_bitmask();
        let after_digit = digits << 1 | digits_before >> 63;
        // The first byte after each integer.
        let stops = after_digit & !digits;
        let first_zeros = bytes.simd_eq(b'0').to_bitmask() & !after_digit;
        let leading_zeros = (first_zeros << 1 | zero_before) & digits;

        let marks = layout.check(bytes, digits, stops, text.len() - at);
        let inside = marks.end ^ marks.end.wrapping_sub(1);
        let ragged = widths.check(marks.separators & inside, marks.row_ends & inside)?;
        if (marks.faults | leading_zeros | ragged) & inside != 0 {
            return None;
        }
        if let Some(cells) = &mut cells {
            numbers::convert(simd, window, stops & inside, [digits_before, digits], cells)?;
        }
        if marks.end != 0 {
            return Some((widths.width(), at + marks.end.trailing_zeros() as usize + 1));
        }
        (digits_before, zero_before, at) = (digits, first_zeros >> 63, at + BLOCK);
    }
    None
}

/// The window at `at`, with line ends for what lies outside the text.
#[inline(always)]
fn pad(text: &[u8], at: usize) -> Window {
    let (mut window, behind) = ([b'\n'; BEHIND + BLOCK], at.min(BEHIND));
    let known = &text[at - behind..text.len().min(at + BLOCK)];
    window[BEHIND - behind..][..known.len()].copy_from_slice(known);
    window
}
