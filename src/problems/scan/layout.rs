//! Checks how rows are laid out, on bit masks with one bit per byte.
//!
//! Every rule is "the next token after each of these must be one of those". An addition finds all
//! the next tokens at once: its carry runs through the gap after each marker.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

/// What a block's bytes are. Bits after its `end` mean nothing.
pub(super) struct Marks {
    /// The next token after each integer.
    pub separators: u64,
    /// The separators that end a row.
    pub row_ends: u64,
    pub faults: u64,
    /// Its lowest bit is the last byte of the rows.
    pub end: u64,
}

pub(super) trait Layout {
    /// Checks the next block. `stops` follow its integers, and the text has `left` more bytes.
    fn check<S: Simd>(&mut self, bytes: u8x64<S>, digits: u64, stops: u64, left: usize) -> Marks;
}

/// For each marker, the first target at it or after it. `carry` brings a marker in from the block
/// before, and takes one on to the next. There must be a target between any two markers.
#[inline(always)]
fn reach(markers: u64, targets: u64, carry: &mut bool) -> u64 {
    let sum;
    (sum, *carry) = (!targets).overflowing_add(markers | u64::from(*carry));
    sum & targets
}

/// The same, for the first target after each marker.
#[inline(always)]
fn next(markers: u64, targets: u64, carry: &mut bool) -> u64 {
    let found = reach(markers << 1, targets, carry);
    *carry |= markers >> 63 == 1;
    found
}

/// The inside of `[[1, 2], [3, 4]]`, with any white space.
pub(super) struct Json {
    carries: [bool; 4],
}

impl Json {
    pub fn new() -> Self {
        // A row is due first.
        Self { carries: [false, false, false, true] }
    }
}

impl Layout for Json {
    #[inline(always)]
    fn check<S: Simd>(&mut self, bytes: u8x64<S>, digits: u64, stops: u64, _: usize) -> Marks {
        // Each kind of white space stands at the index of its own low four bits.
        let spaces =
            u8x64::block_splat(u8x16::load_array(bytes.simd, *b" \0\0\0\0\0\0\0\0\t\n\0\0\r\0\0"));
        let tokens = !spaces.swizzle_dyn_within_blocks(bytes & 15).simd_eq(bytes).to_bitmask();
        let opens = bytes.simd_eq(b'[').to_bitmask();
        let closes = bytes.simd_eq(b']').to_bitmask();
        let commas = bytes.simd_eq(b',').to_bitmask();

        let [to_separator, to_integer, past_row, to_row] = &mut self.carries;
        let separators = reach(stops, tokens, to_separator);
        let row_ends = separators & closes;
        let due_integers = next(opens | separators & commas, tokens, to_integer);
        let after_rows = next(row_ends, tokens, past_row);
        let due_rows = next(after_rows & commas, tokens, to_row);
        let faults = (separators | after_rows) & !(commas | closes)
            | due_integers & !digits
            | due_rows & !opens;
        Marks { separators, row_ends, faults, end: after_rows & closes }
    }
}

/// Integers and spaces, a row per line, up to the end of the text.
#[derive(Default)]
pub(super) struct Lines {
    to_separator: bool,
}

impl Layout for Lines {
    #[inline(always)]
    fn check<S: Simd>(&mut self, bytes: u8x64<S>, digits: u64, stops: u64, left: usize) -> Marks {
        let breaks = (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask();
        let tokens = !(bytes.simd_eq(b' ') | bytes.simd_eq(b'\t')).to_bitmask();
        let separators = reach(stops, tokens, &mut self.to_separator);
        Marks {
            separators,
            row_ends: separators & breaks,
            faults: tokens & !(digits | breaks),
            // The padding ends the last line.
            end: if left < 64 { 1 << left } else { 0 },
        }
    }
}

/// Checks that every row is as long as the first: each must end `width` separators after the last.
#[derive(Default)]
pub(super) struct Widths {
    /// The separators so far, until the first row has ended.
    width: u32,
    is_known: bool,
    /// One bit for each step from separator to separator.
    carries: u64,
}

impl Widths {
    pub fn width(&self) -> usize {
        self.width as usize
    }

    /// The places where a row ends and should not, or should and does not.
    #[inline(always)]
    pub fn check(&mut self, separators: u64, row_ends: u64) -> Option<u64> {
        let mut later_ends = row_ends;
        if !self.is_known {
            self.width += (separators & (row_ends ^ row_ends.wrapping_sub(1))).count_ones();
            (self.is_known, later_ends) = (row_ends != 0, row_ends & row_ends.wrapping_sub(1));
            (self.width <= u64::BITS).then_some(())?;
        }
        let (mut due, mut carries) = (row_ends, 0);
        for step in 0..self.width {
            let mut carry = self.carries >> step & 1 == 1;
            due = next(due, separators, &mut carry);
            carries |= u64::from(carry) << step;
        }
        self.carries = carries;
        Some(due ^ later_ends)
    }
}
