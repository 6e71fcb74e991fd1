//! Sets of cells in vector registers, and how they spread on a board whose opposite edges meet.
//!
//! A set has one word per row: the even rows in one half of the vector, the odd rows in the other.
//! The flood fills work on the halves apart, because a shuffle across them is several times
//! slower than one within, and a flood is one long chain of dependent steps.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x8, u16x16};

use super::bitboard::Plane;

pub(super) type Cells<S> = u16x16<S>;

/// Steps between two checks for a finished flood, each of which is a likely branch miss.
const UNROLL: usize = 3;

#[inline(always)]
pub(super) fn from_plane<S: Simd>(plane: Plane<S>) -> Cells<S> {
    let (top, bottom) = plane.split();
    let (even, odd) = top.deinterleave(bottom);
    even.combine(odd)
}

#[inline(always)]
pub(super) fn to_plane<S: Simd>(cells: Cells<S>) -> Plane<S> {
    let (even, odd) = cells.split();
    let (top, bottom) = even.interleave(odd);
    top.combine(bottom)
}

/// One way to push. Opposite ways differ only in data, so no branch tells them apart.
pub(super) trait Way<S: Simd>: Copy {
    /// Whether it runs along the rows.
    const SIDEWAYS: bool;

    /// Every cell moved one step this way. Bits past the last column are left for the caller.
    fn ahead(self, cells: Cells<S>) -> Cells<S>;

    /// Grows `cells` ahead through `occupied`, and to both sides through `joined`: the cells that
    /// are of one app with the next cell across the way.
    fn flood(self, cells: Cells<S>, occupied: Cells<S>, joined: Cells<S>) -> Cells<S>;
}

/// Right or left: a rotation of each row's word, as a pair of shifts.
#[derive(Clone, Copy)]
pub(super) struct Sideways {
    one_step: (u32, u32),
    two_steps: (u32, u32),
}

impl Sideways {
    /// Right, then left.
    #[inline(always)]
    pub fn both(columns: u32) -> [Self; 2] {
        let (one, two) = (columns - 1, columns.saturating_sub(2));
        [
            Self { one_step: (1, one), two_steps: (2, two) },
            Self { one_step: (one, 1), two_steps: (two, 2) },
        ]
    }
}

impl<S: Simd> Way<S> for Sideways {
    const SIDEWAYS: bool = true;

    #[inline(always)]
    fn ahead(self, cells: Cells<S>) -> Cells<S> {
        (cells << self.one_step.0) | (cells >> self.one_step.1)
    }

    #[inline(always)]
    fn flood(self, cells: Cells<S>, occupied: Cells<S>, joined: Cells<S>) -> Cells<S> {
        let (open_even, open_odd) = occupied.split();
        let (open_twice_even, open_twice_odd) = (occupied & self.ahead(occupied)).split();
        let (joined_even, joined_odd) = joined.split();
        let spread = |row: u16x8<S>, (up, down), open| row | (((row << up) | (row >> down)) & open);
        settle(
            cells,
            #[inline(always)]
            |even, odd| {
                let even =
                    spread(spread(even, self.one_step, open_even), self.two_steps, open_twice_even);
                let odd =
                    spread(spread(odd, self.one_step, open_odd), self.two_steps, open_twice_odd);
                let odd =
                    odd | (even & joined_even) | (even.shift_elements_left::<1>(0) & joined_odd);
                (even | (odd & joined_even) | (odd & joined_odd).shift_elements_right::<1>(0), odd)
            },
        )
    }
}

/// Down or up: a shuffle that tells each byte where it comes from.
#[derive(Clone, Copy)]
pub(super) struct Upright<S: Simd>(u8x32<S>);

impl<S: Simd> Upright<S> {
    /// Down, then up.
    #[inline(always)]
    pub fn both(simd: S, rows: u16) -> [Self; 2] {
        let row = row_numbers(simd);
        let (first, last) = (Cells::splat(simd, 0), Cells::splat(simd, rows - 1));
        let (above, below) =
            (row.simd_eq(first).select(last, row - 1), row.simd_eq(last).select(first, row + 1));
        // Rows past the board take from themselves, and so stay empty.
        let on_board = row.simd_le(last);
        [Self::taking(on_board.select(above, row)), Self::taking(on_board.select(below, row))]
    }

    #[inline(always)]
    fn taking(rows: Cells<S>) -> Self {
        let word = (rows >> 1) | ((rows & 1) << 3);
        Self((word * 0x0202 + u16::from_ne_bytes([0, 1])).bitcast())
    }
}

impl<S: Simd> Way<S> for Upright<S> {
    const SIDEWAYS: bool = false;

    #[inline(always)]
    fn ahead(self, cells: Cells<S>) -> Cells<S> {
        cells.swizzle_dyn(self.0)
    }

    #[inline(always)]
    fn flood(self, cells: Cells<S>, occupied: Cells<S>, joined: Cells<S>) -> Cells<S> {
        let (open_even, open_odd) = occupied.split();
        let (joined_even, joined_odd) = joined.split();
        // An even row follows another only at the seam of an odd number of rows.
        let (for_even, for_odd) = self.0.split();
        let after_even: u16x8<S> = for_even.simd_lt(16).to_vector().bitcast();
        let (open_after_even, open_after_odd) = (open_even & after_even, open_even & !after_even);
        let (for_even, for_odd) = (for_even & 15, for_odd & 15);
        let widen = |row: u16x8<S>, joined| row | ((row >> 1) & joined) | ((row & joined) << 1);
        settle(
            cells,
            #[inline(always)]
            |even, odd| {
                let odd = widen(odd, joined_odd) | (even.swizzle_dyn(for_odd) & open_odd);
                let even =
                    widen(even, joined_even) | (even.swizzle_dyn(for_even) & open_after_even);
                (even | (odd.swizzle_dyn(for_even) & open_after_odd), odd)
            },
        )
    }
}

/// The number of the row that each word stands for.
#[inline(always)]
pub(super) fn row_numbers<S: Simd>(simd: S) -> Cells<S> {
    from_plane(Plane::load_array(simd, std::array::from_fn(|row| row as u16)))
}

/// Repeats `grow` on the even and the odd rows until it adds nothing.
#[inline(always)]
fn settle<S: Simd>(
    cells: Cells<S>,
    grow: impl Fn(u16x8<S>, u16x8<S>) -> (u16x8<S>, u16x8<S>),
) -> Cells<S> {
    let (mut even, mut odd) = cells.split();
    loop {
        let mut before = (even, odd);
        for _ in 0..UNROLL {
            before = (even, odd);
            (even, odd) = grow(even, odd);
        }
        if ((even ^ before.0) | (odd ^ before.1)).simd_eq(0).all_true() {
            // The same cells, but known a round sooner.
            return before.0.combine(before.1);
        }
    }
}
