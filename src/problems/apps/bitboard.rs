//! The board as bit planes: sets of cells with one 16-bit word per row.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x16, u8x16};

use super::board::{Board, MAX_SIDE};

/// A set of cells. Column `c` of a row is bit `c` of its word.
pub(super) type Plane = [u16; MAX_SIDE];

/// Where the apps are, whatever their ids.
#[derive(Debug, Default)]
pub(super) struct Outline {
    pub occupied: Plane,
    /// Cells of the same app as the cell to their right.
    pub joined_right: Plane,
    /// Cells of the same app as the cell below.
    pub joined_below: Plane,
}

impl Outline {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, board: &Board) -> Self {
        let inside = row_mask(board);
        let mut outline = Self::default();
        let mut below = u8x16::splat(simd, 0);
        for row in (0..board.rows()).rev() {
            let ids = u8x16::from_slice(simd, board.window(row));
            let occupied = !ids.simd_eq(0).to_bitmask() as u16 & inside;
            let like_right = ids.simd_eq(ids.shift_elements_left::<1>(0)).to_bitmask() as u16;
            outline.occupied[row] = occupied;
            outline.joined_right[row] = like_right & occupied & inside >> 1;
            outline.joined_below[row] = ids.simd_eq(below).to_bitmask() as u16 & occupied;
            below = ids;
        }
        outline
    }
}

/// The bits of a row's word that are cells.
#[inline(always)]
pub(super) fn row_mask(board: &Board) -> u16 {
    u16::MAX >> (MAX_SIDE - board.columns())
}

/// For each bit of an id, the cells whose id has it.
#[inline(always)]
pub(super) fn split_ids<S: Simd>(simd: S, board: &Board) -> [Plane; 8] {
    let mut planes = [Plane::default(); 8];
    for row in 0..board.rows() {
        let mut ids = u8x16::from_slice(simd, board.window(row));
        for plane in planes.iter_mut().rev() {
            plane[row] = ids.cast_signed().simd_lt(0).to_bitmask() as u16 & row_mask(board);
            ids = ids + ids;
        }
    }
    planes
}

/// The inverse of [`split_ids`].
#[inline(always)]
pub(super) fn join_ids<S: Simd>(simd: S, planes: &[Plane; 8], board: &mut Board) {
    for row in 0..board.rows() {
        let mut ids = u8x16::splat(simd, 0);
        for plane in planes.iter().rev() {
            // A set lane is -1.
            let bits = mask8x16::from_bitmask(simd, plane[row].into()).to_vector();
            ids = ids + ids - bits.cast_unsigned();
        }
        ids.store_slice(board.window_mut(row));
    }
}
