//! The board as bit planes: sets of cells with one 16-bit word per row, in one vector each.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x16, u8x32, u16x16, u32x8};

use super::board::{Board, MAX_SIDE};

/// A set of cells. Column `c` of a row is bit `c` of its word.
pub(super) type Plane<S> = u16x16<S>;

/// For each bit of an id, the cells whose id has it.
pub(super) type IdBits<S> = [Plane<S>; 8];

/// Where the apps are, whatever their ids.
pub(super) struct Outline<S: Simd> {
    pub occupied: Plane<S>,
    /// Cells of the same app as the cell to their right.
    pub joined_right: Plane<S>,
    /// Cells of the same app as the cell below.
    pub joined_below: Plane<S>,
}

impl<S: Simd> Outline<S> {
    #[inline(always)]
    pub fn of(simd: S, board: &Board) -> Self {
        let [mut empty, mut like_right, mut like_below] = [[u32::MAX; MAX_SIDE / 2]; 3];
        let columns = board.columns();
        for pair in 0..board.rows().div_ceil(2) {
            let first = 2 * pair * columns;
            let ids = two_rows(simd, board, first);
            empty[pair] = ids.simd_eq(0).to_bitmask() as u32;
            like_right[pair] = ids.simd_eq(two_rows(simd, board, first + 1)).to_bitmask() as u32;
            like_below[pair] =
                ids.simd_eq(two_rows(simd, board, first + columns)).to_bitmask() as u32;
        }
        let occupied = !plane(simd, empty) & row_mask(board);
        Self {
            occupied,
            joined_right: plane(simd, like_right) & occupied & (row_mask(board) >> 1),
            joined_below: plane(simd, like_below) & occupied,
        }
    }
}

/// The bits of a row's word that are cells.
#[inline(always)]
pub(super) fn row_mask(board: &Board) -> u16 {
    u16::MAX >> (MAX_SIDE - board.columns())
}

#[inline(always)]
pub(super) fn split_ids<S: Simd>(simd: S, board: &Board) -> IdBits<S> {
    let mut words = [[0; MAX_SIDE / 2]; 8];
    for pair in 0..board.rows().div_ceil(2) {
        let mut ids = two_rows(simd, board, 2 * pair * board.columns());
        for words in words.iter_mut().rev() {
            words[pair] = ids.cast_signed().simd_lt(0).to_bitmask() as u32;
            ids = ids + ids;
        }
    }
    let mut planes = [Plane::splat(simd, row_mask(board)); 8];
    for (bits, words) in planes.iter_mut().zip(words) {
        *bits &= plane(simd, words);
    }
    planes
}

/// The inverse of [`split_ids`].
#[inline(always)]
pub(super) fn join_ids<S: Simd>(simd: S, planes: &IdBits<S>, board: &mut Board) {
    let columns = board.columns();
    for pair in 0..board.rows().div_ceil(2) {
        let mut ids = u8x32::splat(simd, 0);
        for plane in planes.iter().rev() {
            let words = u32::from(plane[2 * pair]) | u32::from(plane[2 * pair + 1]) << 16;
            // A set lane is -1.
            ids =
                ids + ids - mask8x32::from_bitmask(simd, words.into()).to_vector().cast_unsigned();
        }
        let (upper, lower) = ids.split();
        upper.store_slice(board.window_mut(2 * pair * columns));
        lower.store_slice(board.window_mut((2 * pair + 1) * columns));
    }
}

/// The cells from `first` on, and those one row further down.
#[inline(always)]
fn two_rows<S: Simd>(simd: S, board: &Board, first: usize) -> u8x32<S> {
    let upper = u8x16::from_slice(simd, board.window(first));
    upper.combine(u8x16::from_slice(simd, board.window(first + board.columns())))
}

/// A plane from the words of each two rows, the upper row in the low half.
#[inline(always)]
fn plane<S: Simd>(simd: S, pairs: [u32; MAX_SIDE / 2]) -> Plane<S> {
    const { assert!(cfg!(target_endian = "little")) };
    u32x8::load_array(simd, pairs).bitcast()
}
