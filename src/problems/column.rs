//! One column of a list, viewed where it lies and checked in bulk.

use std::borrow::Cow;

use fearless_simd::{Level, dispatch};

use super::bounds::{InputError, Rule};

/// A sequence of integers, in whichever width they arrived.
#[derive(Debug, Clone)]
pub enum Column<'a> {
    /// One byte per value.
    Bytes(&'a [u8]),
    /// Four little-endian bytes per value.
    Words(&'a [[u8; 4]]),
    /// Every `stride`th of `cells`, from the first.
    Wide {
        /// The values, and whatever lies between them.
        cells: Cow<'a, [i64]>,
        /// The distance from one value to the next; at least 1.
        stride: usize,
    },
}

impl Default for Column<'_> {
    fn default() -> Self {
        Self::Bytes(&[])
    }
}

impl From<Vec<i64>> for Column<'_> {
    fn from(values: Vec<i64>) -> Self {
        Self::Wide { cells: values.into(), stride: 1 }
    }
}

impl<'a> Column<'a> {
    /// The number of values.
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Words(words) => words.len(),
            Self::Wide { cells, stride } => cells.len().div_ceil(*stride),
        }
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The values, one by one.
    pub fn values(&self) -> impl Iterator<Item = i64> {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline(always)]
    fn get(&self, index: usize) -> i64 {
        match self {
            Self::Bytes(bytes) => bytes[index].into(),
            Self::Words(words) => u32::from_le_bytes(words[index]).into(),
            Self::Wide { cells, stride } => cells[index * stride],
        }
    }

    /// Checks every value of a column of `list`.
    #[inline(always)]
    pub(super) fn check(&self, list: &str, rule: Rule) -> Result<(), InputError> {
        match self.first_outside(rule) {
            None => Ok(()),
            Some((index, value)) => Err(rule.refuse(value).at(format_args!("{list}[{index}]"))),
        }
    }

    /// The index and value of the first entry that breaks `rule`.
    #[inline(always)]
    pub(super) fn first_outside(&self, rule: Rule) -> Option<(usize, i64)> {
        let surely_fits = match self {
            Self::Bytes(bytes) => ascii_within(bytes, rule.min, rule.max),
            Self::Words(words) => {
                // No early exit, so that it becomes vector code. A value below the minimum wraps.
                let offsets = words.iter().map(|&w| u32::from_le_bytes(w).wrapping_sub(rule.min));
                let most = match words.len() {
                    ..16 => offsets.fold(0, u32::max),
                    _ => dispatch!(Level::new(), _ => offsets.fold(0, u32::max)),
                };
                most <= rule.max - rule.min
            }
            Self::Wide { cells, stride } => {
                let offsets =
                    cells.iter().step_by(*stride).map(|v| v.wrapping_sub(rule.min.into()) as u64);
                offsets.fold(0, u64::max) <= (rule.max - rule.min).into()
            }
        };
        if surely_fits { None } else { self.find_outside(rule) }
    }

    #[inline(never)]
    fn find_outside(&self, rule: Rule) -> Option<(usize, i64)> {
        self.values().enumerate().find(|&(_, value)| !rule.allows(value))
    }

    /// The values as bytes, which they are known to fit.
    #[inline]
    pub(super) fn to_bytes(&self) -> Cow<'a, [u8]> {
        match self {
            Self::Bytes(bytes) => Cow::Borrowed(bytes),
            _ => self.convert(|value| value as u8).into(),
        }
    }

    /// The values as little-endian words, which they are known to fit.
    #[inline]
    pub(super) fn to_words(&self) -> Cow<'a, [[u8; 4]]> {
        match self {
            Self::Words(words) => Cow::Borrowed(words),
            _ => self.convert(u32::to_le_bytes).into(),
        }
    }

    fn convert<T>(&self, convert: impl Fn(u32) -> T) -> Vec<T> {
        match self {
            Self::Wide { cells, stride } => {
                cells.iter().step_by(*stride).map(|&v| convert(v as u32)).collect()
            }
            _ => self.values().map(|value| convert(value as u32)).collect(),
        }
    }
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

/// Each row of four equally long columns, whose values are known to fit, made into one `word`.
#[inline(always)]
pub(super) fn zip<T>(columns: [&Column<'_>; 4], word: impl Fn([u32; 4]) -> T) -> Vec<T> {
    if let [Column::Bytes(a), Column::Bytes(b), Column::Bytes(c), Column::Bytes(d)] = columns {
        let rows = a.iter().zip(*b).zip(*c).zip(*d);
        return rows.map(|(((&a, &b), &c), &d)| word([a, b, c, d].map(u32::from))).collect();
    }
    (0..columns[0].len()).map(|row| word(columns.map(|column| column.get(row) as u32))).collect()
}

/// The common length of a list's named columns, checked against `length`.
#[inline(always)]
pub(super) fn list_length<const N: usize>(
    columns: [(&str, &Column<'_>); N],
    length: Rule,
) -> Result<usize, InputError> {
    let (first, len) = (columns[0].0, columns[0].1.len());
    if let Some((other, column)) = columns.iter().find(|(_, column)| column.len() != len) {
        return Err(InputError::Invalid(format!(
            "{other} has length {}, expected {len} like {first}",
            column.len()
        )));
    }
    length.check(len as i64).map(|_| len)
}
