//! Walks the queries backwards, a block at a time.
//!
//! An end of an interval only ever slides, until it meets a wall: then it is fixed for good or
//! the interval is empty. So order matters in a few blocks at most. Every other block is one move
//! by its sum, and its running sums, which vector code finds, tell which kind it is.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::input::{Block, Input};
use super::starts::{Interval, Starts};

const BLOCK: usize = 256;

pub(super) fn count_starts(input: &Input<'_>) -> u64 {
    let starts = dispatch!(Level::new(), simd => walk(simd, input));
    starts.map_or(0, |starts| starts.rectangle().area())
}

#[inline(always)]
fn walk<S: Simd>(simd: S, input: &Input<'_>) -> Option<Starts> {
    let mut starts = Starts::at_target(input.grid(), input.target());
    for block in input.blocks_backwards(BLOCK) {
        if starts.rows.is_whole() && starts.columns.is_whole() {
            break;
        }
        starts = match slide(simd, starts, block) {
            Some(slid) => slid,
            None => block.queries().try_rfold(starts, Starts::undo)?,
        };
    }
    Some(starts)
}

/// Undoes a full block at once, if no end meets a wall in it.
#[inline(always)]
fn slide<S: Simd>(simd: S, starts: Starts, block: Block<'_>) -> Option<Starts> {
    let directions: &[u8; BLOCK] = block.directions.try_into().ok()?;
    let [mut rows, mut columns] = [Sums::new(simd); 2];
    let lanes = S::i32s::LEN;
    for (codes, distances) in
        directions.rchunks_exact(lanes).zip(block.distances[..BLOCK].rchunks_exact(lanes))
    {
        let codes = S::i32s::from_fn(simd, |lane| codes[lane].into());
        let distances = S::i32s::from_fn(simd, |lane| i32::from_le_bytes(distances[lane]));
        // A code's low bit tells a move away from 0, and its high bit a vertical one.
        let towards_zero = (codes & 1) - 1;
        let shifts = (distances ^ towards_zero) - towards_zero;
        let vertical = shifts & ((codes << 30) >> 31);
        rows.prepend(vertical);
        columns.prepend(shifts - vertical);
    }
    Some(Starts { rows: rows.slide(starts.rows)?, columns: columns.slide(starts.columns)? })
}

/// The running sum of the moves along one axis, from the last, and its extremes. It may wrap, but
/// only after it has been wider than any grid, and the extremes remember that.
#[derive(Clone, Copy)]
struct Sums<S: Simd> {
    total: S::i32s,
    least: S::i32s,
    most: S::i32s,
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = S::i32s::splat(simd, 0);
        Self { total: zero, least: zero, most: zero }
    }

    #[inline(always)]
    fn prepend(&mut self, mut sums: S::i32s) {
        // A shift past the last lane adds nothing, so this suits any width.
        sums += sums.shift_elements_left::<1>(0);
        sums += sums.shift_elements_left::<2>(0);
        sums += sums.shift_elements_left::<4>(0);
        sums += sums.shift_elements_left::<8>(0);
        self.least = self.least.min(self.total + sums);
        self.most = self.most.max(self.total + sums);
        self.total += sums[0];
    }

    #[inline(always)]
    fn slide(self, interval: Interval) -> Option<Interval> {
        let (least, most) = (self.least.reduce_min(), self.most.reduce_max());
        interval
            .clears_walls(least.into(), most.into())
            .then(|| interval.undo(self.total[0].into()))
    }
}
