//! Builds a list of operations while watching what they do to the wall.

use std::ops::RangeInclusive;

use super::input::parameters;
use super::piece::PieceKind::{Beam, Pillar};
use super::piece::{Action, Operation, Piece};
use super::wall::{Effect, Wall};
use crate::problems::parameters::Parameters;
use crate::problems::rng::Rng;

pub(super) const MAX_OPERATIONS: usize = 1_000;

pub(super) fn pillar(x: u16, y: u16) -> Piece {
    Piece { x, y, kind: Pillar }
}

pub(super) fn beam(x: u16, y: u16) -> Piece {
    Piece { x, y, kind: Beam }
}

/// A wall, and the operations that have been made on it.
pub(super) struct Site {
    pub n: u16,
    wall: Wall,
    pub pieces: Vec<Piece>,
    pub operations: Vec<Operation>,
}

impl Site {
    pub fn new(n: u16) -> Self {
        Self { n, wall: Wall::new(n, n), pieces: Vec::new(), operations: Vec::new() }
    }

    /// The one operation on `piece` that the statement allows now.
    fn operation(&self, piece: Piece) -> Operation {
        Operation::new(piece, if self.wall.holds(piece) { Action::Remove } else { Action::Install })
    }

    pub fn toggle(&mut self, piece: Piece) {
        let operation = self.operation(piece);
        self.operations.push(operation);
        match (self.wall.watch(operation), operation.action()) {
            (Effect::Applied, Action::Install) => self.pieces.push(piece),
            (Effect::Applied, Action::Remove) => self.pieces.retain(|&other| other != piece),
            _ => {}
        }
    }

    /// What [`toggle`](Self::toggle) would do.
    fn foresee(&mut self, piece: Piece) -> Effect {
        let effect = self.wall.watch(self.operation(piece));
        if effect == Effect::Applied {
            self.wall.apply(&[self.operation(piece)]);
        }
        effect
    }

    /// An empty place beside a piece, or on the floor.
    fn vacancy(&self, rng: &mut Rng) -> Option<Piece> {
        let mut place = pillar(rng.between(0, self.n.into()) as u16, 0);
        if !self.pieces.is_empty() && rng.chance(88) {
            let near = rng.pick(&self.pieces);
            place.x = near.x.checked_add_signed(rng.pick(&[-1, 0, 1]))?;
            place.y = near.y.checked_add_signed(rng.pick(&[-1, 0, 0, 1, 1]))?;
            place.kind = rng.pick(&[Pillar, Beam]);
        }
        (place.fits(self.n) && !self.wall.holds(place)).then_some(place)
    }

    /// Adds `count` operations within an area, most of which take effect.
    pub fn grow(
        &mut self,
        rng: &mut Rng,
        xs: RangeInclusive<u16>,
        ys: RangeInclusive<u16>,
        count: usize,
        removal_percent: u32,
    ) {
        let goal = self.operations.len() + count;
        while self.operations.len() < goal {
            let remove = !self.pieces.is_empty() && rng.chance(removal_percent);
            let piece = if remove { Some(rng.pick(&self.pieces)) } else { self.vacancy(rng) };
            if let Some(piece) =
                piece.filter(|piece| xs.contains(&piece.x) && ys.contains(&piece.y))
                && (self.foresee(piece) == Effect::Applied || rng.chance(15))
            {
                self.toggle(piece);
            }
        }
    }

    /// Installs pieces, with no operation wasted, until there are `count`.
    pub fn fill(&mut self, rng: &mut Rng, count: usize) {
        while self.pieces.len() < count {
            if let Some(piece) = self.vacancy(rng).filter(|&p| self.foresee(p) == Effect::Applied) {
                self.toggle(piece);
            }
        }
    }

    /// Adds up to `most` operations that are each ignored for the sake of a single piece.
    pub fn probe(&mut self, rng: &mut Rng, most: usize) {
        let mut places = self.pieces.clone();
        places.extend((0..2 * self.pieces.len()).filter_map(|_| self.vacancy(rng)));
        places.sort_unstable();
        places.dedup();
        places.retain(|&piece| matches!(self.foresee(piece), Effect::Ignored(by) if by.len() == 1));
        rng.shuffle(&mut places);
        let room = MAX_OPERATIONS - self.operations.len();
        places.into_iter().take(most.min(room)).for_each(|piece| self.toggle(piece));
    }

    pub fn finish(self) -> Parameters {
        parameters(self.n, &self.operations)
    }
}
