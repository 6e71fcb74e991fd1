//! A wall on which an operation is three additions and one test, with no branch.
//!
//! Every place for a piece has a signed byte: the support that its neighbours give it, less
//! [`WEIGHT`] if a piece is there. The wall stands exactly when no byte is negative. A piece bears
//! on three points, so an operation adds a constant to each and keeps the sums if all is well.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u16x32};

use super::piece::{Action, Operation, Piece, PieceKind};

/// The support of the floor, of a pillar, or of a beam's end under a pillar.
const FULL: i16 = 4;
/// The support of a beam for the next beam, which needs two.
const HALF: i16 = 2;
/// More than half, no more than full, and odd, so that a byte's lowest bit tells a piece is there.
const WEIGHT: i16 = 3;

/// A point's two bytes, the pillar's below the beam's. One borrows from the other only by going
/// negative, and then the sum is thrown away.
const fn point(pillar: i16, beam: i16) -> u16 {
    (pillar + beam * 256) as u16
}

const SIGNS: u16 = 0x8080;

/// What came of an operation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    /// The piece was installed or removed.
    Applied,
    /// Nothing changed, because these pieces would not have stood.
    Ignored(Vec<Piece>),
    /// The piece to install was already there, or the piece to remove was not.
    Redundant,
}

/// What one kind of operation does to the wall.
#[derive(Debug, Clone, Copy)]
struct Change {
    /// How far the other two points lie from the piece's own.
    offsets: [isize; 2],
    /// What is added to the piece's own point and to the other two.
    deltas: [u16; 3],
    /// The bit that tells the piece is there, and what it must be afterwards.
    bit: u16,
    bit_after: u16,
}

impl Change {
    /// The three points that it bears on.
    #[inline(always)]
    fn indices(&self, own: usize) -> [usize; 3] {
        [own, own.wrapping_add_signed(self.offsets[0]), own.wrapping_add_signed(self.offsets[1])]
    }

    /// What they would become.
    #[inline(always)]
    fn sums(&self, points: [u16; 3]) -> [u16; 3] {
        std::array::from_fn(|index| points[index].wrapping_add(self.deltas[index]))
    }

    #[inline(always)]
    fn new(kind: PieceKind, action: Action, right: isize) -> Self {
        let (offsets, install, bit) = match kind {
            PieceKind::Pillar => (
                [1 - right, 1],
                [point(-WEIGHT, 0), point(0, FULL), point(FULL, FULL)],
                point(1, 0),
            ),
            PieceKind::Beam => (
                [-right, right],
                [point(FULL, -WEIGHT), point(0, HALF), point(FULL, HALF)],
                point(0, 1),
            ),
        };
        match action {
            Action::Install => Self { offsets, deltas: install, bit, bit_after: bit },
            Action::Remove => {
                Self { offsets, deltas: install.map(u16::wrapping_neg), bit, bit_after: 0 }
            }
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Wall {
    points: Vec<u16>,
    layout: Layout,
    /// By [`Operation::variant`].
    changes: [Change; 4],
}

impl Wall {
    /// An empty wall for pieces up to `x = right`. Either no piece lies above `y = top`, or none
    /// can stand at `top`.
    #[inline(always)]
    pub fn new(right: u16, top: u16) -> Self {
        let column_bits = (u32::from(top) + 1).ilog2() + 1;
        let mut points = vec![0; ((usize::from(right) + 3) << column_bits).next_multiple_of(32)];
        for column in 0..usize::from(right) + 2 {
            points[column << column_bits] = point(FULL, 0);
        }
        let change = |kind, action| Change::new(kind, action, 1 << column_bits);
        let changes = [
            change(PieceKind::Pillar, Action::Remove),
            change(PieceKind::Pillar, Action::Install),
            change(PieceKind::Beam, Action::Remove),
            change(PieceKind::Beam, Action::Install),
        ];
        Self { points, layout: Layout { column_bits, top }, changes }
    }

    #[inline]
    pub fn holds(&self, piece: Piece) -> bool {
        self.points[self.layout.index(piece)].to_le_bytes()[piece.kind as usize] & 1 == 1
    }

    /// Carries out each operation unless it is redundant or leaves a piece unsupported.
    #[inline(never)]
    pub fn apply(&mut self, operations: &[Operation]) {
        let (points, changes, layout) = (&mut self.points[..], &self.changes, self.layout);
        dispatch!(Level::new(), _ => apply_all(points, changes, layout, operations));
    }

    /// Applies one operation, and tells what came of it.
    pub fn watch(&mut self, operation: Operation) -> Effect {
        let (piece, install) = (operation.piece(), operation.action() == Action::Install);
        if self.holds(piece) == install {
            return Effect::Redundant;
        }
        let change = self.changes[operation.variant()];
        let indices = change.indices(self.layout.index(piece));
        let sums = change.sums(indices.map(|index| self.points[index]));
        self.apply(&[operation]);
        if self.holds(piece) == install {
            return Effect::Applied;
        }
        if install {
            return Effect::Ignored(vec![piece]);
        }
        let mut unsupported = Vec::new();
        for (index, sum) in indices.into_iter().zip(sums) {
            let pillar = sum as i8;
            let beam = (sum as i16 - i16::from(pillar)) >> 8;
            unsupported.extend((pillar < 0).then(|| self.layout.piece_at(2 * index)));
            unsupported.extend((beam < 0).then(|| self.layout.piece_at(2 * index + 1)));
        }
        unsupported.sort_unstable();
        Effect::Ignored(unsupported)
    }

    /// The pieces on the wall, in order. There are at most `most`.
    pub fn pieces(&self, most: usize) -> Vec<Piece> {
        dispatch!(Level::new(), simd => {
            let mut pieces = Vec::with_capacity(most);
            for (block, points) in self.points.as_chunks().0.iter().enumerate() {
                let bytes: u8x64<_> = u16x32::load_array_ref(simd, points).bitcast();
                let mut present = (bytes & 1).simd_eq(1).to_bitmask();
                pieces.extend((0..present.count_ones()).map(|_| {
                    let byte = 64 * block + present.trailing_zeros() as usize;
                    present &= present - 1;
                    self.layout.piece_at(byte)
                }));
            }
            pieces
        })
    }
}

/// The loop of [`Wall::apply`]. As arguments, the wall's parts stay in registers across its stores.
#[inline(always)]
fn apply_all(points: &mut [u16], changes: &[Change; 4], layout: Layout, operations: &[Operation]) {
    for &operation in operations {
        let change = &changes[operation.variant()];
        let [a, b, c] = change.indices(layout.index(operation.piece()));
        let before = [points[a], points[b], points[c]];
        let sums = change.sums(before);
        let faults =
            ((sums[0] | sums[1] | sums[2]) & SIGNS) | ((sums[0] & change.bit) ^ change.bit_after);
        points[a] = select_unpredictable(faults == 0, sums[0], before[0]);
        points[b] = select_unpredictable(faults == 0, sums[1], before[1]);
        points[c] = select_unpredictable(faults == 0, sums[2], before[2]);
    }
}

/// Where each point lies: column by column, which is the answer's order, with a spare column on
/// each side.
#[derive(Debug, Clone, Copy)]
struct Layout {
    /// A column has `1 << column_bits` points.
    column_bits: u32,
    /// Rows above this one are treated as this one.
    top: u16,
}

impl Layout {
    #[inline(always)]
    fn index(self, piece: Piece) -> usize {
        ((usize::from(piece.x) + 1) << self.column_bits) + usize::from(piece.y.min(self.top))
    }

    #[inline(always)]
    fn piece_at(self, byte: usize) -> Piece {
        let (x, y) = ((byte / 2) >> self.column_bits, (byte / 2) & ((1 << self.column_bits) - 1));
        Piece { x: x as u16 - 1, y: y as u16, kind: PieceKind::from_bit(byte as u32) }
    }
}
