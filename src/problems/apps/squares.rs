//! Checks that each app on a board fills one square.
//!
//! Patches of one id that never turn an inner corner are rectangles. It remains that the sides
//! from each top-left corner are equally long, and that no id has two such corners.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::bitboard::{Outline, Plane};
use super::board::{Board, MAX_SIDE};

/// Marks the ids that are on the board, or gives a cell of an app that is no square.
#[inline]
pub(super) fn check(board: &Board, on_board: &mut [bool; 256]) -> Result<(), (usize, usize)> {
    for &id in board.cells() {
        on_board[usize::from(id)] = true;
    }
    on_board[0] = false;
    dispatch!(Level::new(), simd => {
        let (corners, faults) = corners_and_faults(Outline::of(simd, board));
        let apps = on_board.iter().fold(0_u8, |apps, &present| apps.wrapping_add(present.into()));
        if faults.simd_eq(0).all_true() && corners.count_ones().reduce_sum() == u16::from(apps) {
            return Ok(());
        }
        Err(locate(board, corners.to_array(), faults.to_array()))
    })
}

#[inline(always)]
fn corners_and_faults<S: Simd>(outline: Outline<S>) -> (Plane<S>, Plane<S>) {
    let Outline { occupied, joined_right: mut right, joined_below: mut below } = outline;
    let corners = occupied & !(right << 1) & !below.shift_elements_right::<1>(0);
    let bends = right ^ right.shift_elements_left::<1>(0);
    let mut faults = below & (bends | (bends << 1));
    // After k rounds, these are the cells whose app reaches k + 1 further that way.
    while (right | below).simd_ne(0).any_true() {
        faults |= corners & (right ^ below);
        (right, below) = (right & (right >> 1), below & below.shift_elements_left::<1>(0));
    }
    (corners, faults)
}

/// The first cell that is a fault, or a second corner of its id.
#[cold]
fn locate(board: &Board, corners: [u16; MAX_SIDE], faults: [u16; MAX_SIDE]) -> (usize, usize) {
    let mut seen = [false; 256];
    let mut cells = (board.cells().iter().zip(0..))
        .map(|(&id, at)| (id, at / board.columns(), at % board.columns()));
    let found = cells.find(|&(id, row, column)| {
        faults[row] >> column & 1 == 1
            || corners[row] >> column & 1 == 1
                && std::mem::replace(&mut seen[usize::from(id)], true)
    });
    found.map_or((0, 0), |(_, row, column)| (row, column))
}
