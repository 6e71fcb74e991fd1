//! Pushes apps on a torus, the whole board at a time.
//!
//! Pushed apps step one cell together, and while any is left across the seam it is pushed again.
//! No app steps unless it must, so this reaches the least displacement, as the statement's queue
//! does. The board is kept as bit planes of one vector each: the apps that a push reaches are a
//! flood fill, and moving them all is one shift per plane.
//!
//! Here is one push of app 1 to the right. A plane has a `#` for each cell that it holds:
//!
//! ```text
//! board      occupied   joined_right   joined_below   id bit 0   id bit 1
//! . 1 2 2    . # # #    . . # .        . . # #        . # . .    . . # #
//! 3 . 2 2    # . # #    . . # .        . . . .        # . . .    # . # #
//!
//!            pushed     moving     at_edge    board after the step
//! round 1    . # . .    . # # #    . . # .    2 . 1 2
//!            . . . .    # . # #    . . # .    2 3 . 2
//! round 2    . . . #    # . . #    . . . .    2 2 1 .
//!            . . . #    # # . #    . . . .    2 2 3 .
//! ```
//!
//! `pushed` starts as the cells whose id bits spell 1. The flood grows it ahead through `occupied`,
//! round the edge too, and sideways through `joined_below`; that gives `moving`. In every plane,
//! those cells shift right. `at_edge` holds the rears of the apps that this step leaves across the
//! seam. App 2's rear is in `moving`, so it is pushed again. After round 2 no app is split.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use super::bitboard::{IdBits, Outline, join_ids, row_mask, split_ids};
use super::board::{Arrow, Board, MAX_SIDE};
use super::torus::{Cells, Sideways, Upright, Way, from_plane, row_numbers, to_plane};

/// For each value of four bits of an id, all ones for each bit that is 0. A table, because a load
/// fills a vector without the arithmetic units, which are the bottleneck.
static ZERO_BITS: [[u32; 4]; 16] = {
    let (mut table, mut index) = ([[0; 4]; 16], 0);
    while index < 64 {
        let (value, bit) = (index / 4, index % 4);
        table[value][bit] = if value >> bit & 1 == 0 { u32::MAX } else { 0 };
        index += 1;
    }
    table
};

/// A set of cells: column `c` of a row is bit `c` of its word.
pub(super) type Rows = [u16; MAX_SIDE];

/// The board after `commands`. `observe` sees each set of cells just before it steps.
#[inline]
pub(super) fn push_all(
    board: &Board,
    mut commands: impl Iterator<Item = (u8, Arrow)>,
    mut observe: impl FnMut(Rows),
) -> Board {
    let mut after = Board::empty(board.rows(), board.columns());
    let after_ref = &mut after;
    dispatch!(Level::new(), simd => {
        let mut screen = Screen::new(simd, board);
        let sideways = Sideways::both(board.columns() as u32);
        let upright = Upright::both(simd, board.rows() as u16);
        let mut command = commands.next();
        let mut cells = screen.cells_of(command);
        while let Some((_, arrow)) = command {
            // The next app is looked up now, while the flood leaves the vector units idle.
            command = commands.next();
            let apps = [cells, screen.cells_of(command)];
            let backwards = matches!(arrow, Arrow::Left | Arrow::Up);
            cells = if arrow as u8 % 2 == Arrow::Right as u8 {
                screen.push(apps, &sideways, backwards, &mut observe)
            } else {
                screen.push(apps, &upright, backwards, &mut observe)
            };
        }
        screen.draw(simd, after_ref);
    });
    after
}

/// The apps on a torus. Every plane describes cells, and so moves with them.
struct Screen<S: Simd> {
    /// Meaningful on occupied cells only.
    id_bits: IdBits<S>,
    occupied: Cells<S>,
    joined_right: Cells<S>,
    joined_below: Cells<S>,
    inside: Cells<S>,
    last_column: Cells<S>,
    last_row: Cells<S>,
    largest_app: usize,
}

impl<S: Simd> Screen<S> {
    #[inline(always)]
    fn new(simd: S, board: &Board) -> Self {
        let outline = Outline::of(simd, board);
        let mut id_bits = split_ids(simd, board);
        for plane in &mut id_bits {
            *plane = from_plane(*plane);
        }
        let joined_right = from_plane(outline.joined_right);
        let (mut runs, mut largest_app) = (joined_right, 1);
        while !runs.simd_eq(0).all_true() {
            (runs, largest_app) = (runs & (runs >> 1), largest_app + 1);
        }
        Self {
            id_bits,
            occupied: from_plane(outline.occupied),
            joined_right,
            joined_below: from_plane(outline.joined_below),
            inside: Cells::splat(simd, row_mask(board)),
            last_column: Cells::splat(simd, 1 << (board.columns() - 1)),
            last_row: row_numbers(simd)
                .simd_eq(board.rows() as u16 - 1)
                .to_vector()
                .cast_unsigned(),
            largest_app,
        }
    }

    #[inline(always)]
    fn draw(&self, simd: S, board: &mut Board) {
        let mut planes = self.id_bits;
        for plane in &mut planes {
            *plane = to_plane(*plane & self.occupied);
        }
        join_ids(simd, &planes, board);
    }

    /// Pushes one app, and returns where the `next` one then is.
    #[inline(always)]
    fn push<W: Way<S>>(
        &mut self,
        [mut pushed, mut next]: [Cells<S>; 2],
        ways: &[W; 2],
        backwards: bool,
        observe: &mut impl FnMut(Rows),
    ) -> Cells<S> {
        let (way, opposite) = (ways[usize::from(backwards)], ways[usize::from(!backwards)]);
        let (inside, last) =
            (self.inside, if W::SIDEWAYS { self.last_column } else { self.last_row });
        let backwards = Cells::splat(inside.simd, u16::from(backwards).wrapping_neg());
        // A cell and its neighbour are noted at the first of the two; this moves that to the rear one.
        let rear = |firsts: Cells<S>| {
            (firsts & !backwards) | (opposite.ahead(firsts) & inside & backwards)
        };
        let one_from_edge = opposite.ahead(rear(last)) & inside;
        loop {
            let (along, across) = if W::SIDEWAYS {
                (self.joined_right, self.joined_below)
            } else {
                (self.joined_below, self.joined_right)
            };
            // The apps that a step would leave across the seam, from their rears: a flood only
            // runs ahead. Finding them first lets that overlap with the flood.
            let joined_ahead = rear(along);
            let mut at_edge = joined_ahead & one_from_edge;
            for _ in 2..self.largest_app {
                at_edge |= opposite.ahead(at_edge) & joined_ahead;
            }

            let moving = way.flood(pushed, self.occupied, across);
            observe(to_plane(moving).to_array());
            self.step(moving, way);
            next = (next & !moving) | (way.ahead(next & moving) & inside);
            if (moving & at_edge).simd_eq(0).all_true() {
                return next;
            }
            pushed = way.ahead(moving & at_edge) & inside;
        }
    }

    /// The cells of a command's app.
    #[inline(always)]
    fn cells_of(&self, command: Option<(u8, Arrow)>) -> Cells<S> {
        let id = command.map_or(0, |(id, _)| id);
        let zero_bits = [&ZERO_BITS[usize::from(id & 15)], &ZERO_BITS[usize::from(id >> 4)]];
        let mut cells = self.occupied;
        for (bit, &plane) in self.id_bits.iter().enumerate() {
            cells &=
                plane ^ u32x8::splat(plane.simd, zero_bits[bit / 4][bit % 4]).bitcast::<Cells<S>>();
        }
        cells
    }

    #[inline(always)]
    fn step(&mut self, moving: Cells<S>, way: impl Way<S>) {
        let entered = way.ahead(moving) & self.inside;
        self.occupied = (self.occupied & !moving) | entered;
        for plane in [&mut self.joined_right, &mut self.joined_below] {
            *plane = (*plane & !moving) | (way.ahead(*plane) & entered);
        }
        for plane in &mut self.id_bits {
            *plane = (*plane & !entered) | (way.ahead(*plane) & entered);
        }
    }
}
