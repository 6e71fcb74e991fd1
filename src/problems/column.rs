//! One column of a typed case, viewed where it lies and checked in bulk.

use fearless_simd::{Level, dispatch};

use super::bounds::Rule;

/// A sequence of integers, in whichever width they arrived.
#[derive(Debug, Clone)]
pub enum Column<'a> {
    /// One byte per value.
    Bytes(&'a [u8]),
    /// Four little-endian bytes per value.
    Words(&'a [[u8; 4]]),
    /// Values that had to be gathered one by one.
    Gathered(Vec<i64>),
}

impl<'a> Column<'a> {
    pub const EMPTY: Self = Self::Bytes(&[]);

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Words(words) => words.len(),
            Self::Gathered(values) => values.len(),
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> i64 {
        match self {
            Self::Bytes(bytes) => bytes[index].into(),
            Self::Words(words) => u32::from_le_bytes(words[index]).into(),
            Self::Gathered(values) => values[index],
        }
    }

    #[inline(always)]
    pub(super) fn as_bytes(&self) -> Option<&'a [u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    /// Whether a quick look shows that every value obeys `rule`.
    #[inline(always)]
    pub(super) fn surely_fits(&self, rule: Rule) -> bool {
        match self {
            Self::Bytes(bytes) => ascii_within(bytes, rule.min, rule.max),
            Self::Words(words) => {
                // No early exit, so that it becomes vector code. A value below the minimum wraps.
                let offsets = words.iter().map(|&w| u32::from_le_bytes(w).wrapping_sub(rule.min));
                in_bulk(
                    words.len(),
                    #[inline(always)]
                    || offsets.fold(0, u32::max),
                ) <= rule.max - rule.min
            }
            Self::Gathered(values) => values.iter().all(|&value| rule.allows(value)),
        }
    }
}

/// Runs a loop over `length` values, with the CPU's widest vectors if that pays.
#[inline(always)]
pub(super) fn in_bulk<T>(length: usize, work: impl FnOnce() -> T) -> T {
    const SHORT: usize = 16;
    if length < SHORT { work() } else { dispatch!(Level::new(), _ => work()) }
}

/// Whether every byte is from `min` to `max`, and below 128. Eight are tested at a time, in words
/// that may overlap, so that a short column needs no loop.
#[inline(always)]
pub(crate) fn ascii_within(bytes: &[u8], min: u32, max: u32) -> bool {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let (to_min, past_max) = (0x80 - u64::from(min.min(0x80)), 0x7f - u64::from(max.min(0x7f)));
    // A byte that fails sets its top bit. Only such a byte can carry into the next.
    let faults =
        |word: u64| word | !word.wrapping_add(to_min * ONES) | word.wrapping_add(past_max * ONES);
    let found = if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let mut found = faults(u64::from_ne_bytes(first)) | faults(u64::from_ne_bytes(last));
        for &word in bytes[8..].as_chunks().0 {
            found |= faults(u64::from_ne_bytes(word));
        }
        found
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        faults(u64::from(u32::from_ne_bytes(first)) << 32 | u64::from(u32::from_ne_bytes(last)))
    } else if let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) {
        let half = u32::from_ne_bytes([first, bytes[bytes.len() / 2], last, last]);
        faults(u64::from(half) << 32 | u64::from(half))
    } else {
        0
    };
    found & (0x80 * ONES) == 0
}
