//! Walks the queries backwards, a block at a time.
//!
//! An end of an interval only ever slides, until it meets a wall: then it is fixed for good or
//! the interval is empty. So order matters only in a block whose total travel could bring an end
//! to a wall. Every other block is one move by its sum, which vector code adds up.

use fearless_simd::{Level, dispatch};

use super::input::{Block, Input};
use super::starts::Starts;

const BLOCK: usize = 128;

pub(super) fn count_starts(input: &Input<'_>) -> u64 {
    dispatch!(Level::new(), _ => walk(input)).map_or(0, |starts| starts.rectangle().area())
}

#[inline(always)]
fn walk(input: &Input<'_>) -> Option<Starts> {
    let mut starts = Starts::at_target(input.grid(), input.target());
    for block in input.blocks_backwards(BLOCK) {
        if starts.rows.is_whole() && starts.columns.is_whole() {
            break;
        }
        starts = match slide(starts, block) {
            Some(slid) => slid,
            None => block.queries().try_rfold(starts, Starts::undo)?,
        };
    }
    Some(starts)
}

/// Undoes a whole block at once, if no end can meet a wall in it.
#[inline(always)]
fn slide(Starts { rows, columns }: Starts, block: Block<'_>) -> Option<Starts> {
    let [left, right, up, down] = travel(block)?.map(i64::from);
    (rows.clears_walls(up, down) && columns.clears_walls(left, right))
        .then(|| Starts { rows: rows.undo(down - up), columns: columns.undo(right - left) })
}

/// The total distance in each direction of a full block, unless that might overflow.
#[inline(always)]
fn travel(block: Block<'_>) -> Option<[u32; 4]> {
    let directions: &[u8; BLOCK] = block.directions.try_into().ok()?;
    let (mut totals, mut all_bits) = ([0_u32; 4], 0);
    for (&direction, &distance) in directions.iter().zip(&block.distances[..BLOCK]) {
        let distance = u32::from_le_bytes(distance);
        all_bits |= distance;
        for (total, code) in totals.iter_mut().zip(0..) {
            *total = total.wrapping_add(if u32::from(direction) == code { distance } else { 0 });
        }
    }
    (all_bits <= u32::MAX / BLOCK as u32).then_some(totals)
}
