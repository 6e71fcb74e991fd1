//! Families of frame tests. Random operations are nearly all ignored, so these grow a structure
//! and then probe it with operations that only just fail, whose effect nothing later can hide.

use std::ops::RangeInclusive;

use super::input::parameters;
use super::piece::{Action, Operation, Piece, PieceKind};
use super::wall::{Effect, Wall};
use crate::problems::problem::{Family, Parameters};
use crate::problems::rng::Rng;

pub(super) const FAMILIES: &[Family] = &[
    Family { name: "tiny", share: 6, make: tiny },
    Family { name: "boundary", share: 6, make: boundary },
    Family { name: "one-support", share: 10, make: one_support },
    Family { name: "bridge", share: 8, make: bridge },
    Family { name: "churn", share: 6, make: churn },
    Family { name: "maximum", share: 4, make: maximum },
];

const MAX_OPERATIONS: usize = 1_000;

fn tiny(rng: &mut Rng, variant: usize) -> Parameters {
    let mut site = Site::new(if variant < 6 { 5 } else { rng.between(5, 100) as u16 });
    let x = rng.between(0, u32::from(site.n) - 2) as u16;
    site.grow(rng, x..=x + 2, 0..=2, if variant == 0 { 1 } else { 3 + 2 * (variant % 6) }, 20);
    site.finish()
}

/// Builds into the top corners of the smallest and the largest wall; or takes all down again.
fn boundary(rng: &mut Rng, variant: usize) -> Parameters {
    let n = [5, 100, rng.between(6, 30) as u16][variant % 3];
    let mut site = Site::new(n);
    let (edge, near) = if variant.is_multiple_of(2) || n == 100 { (n, n - 3) } else { (0, 0) };
    (0..n).for_each(|y| site.toggle(pillar(edge, y)));
    site.toggle(beam(edge.min(n - 1), n));
    if variant % 6 == 5 {
        site.pieces.clone().into_iter().rev().for_each(|piece| site.toggle(piece));
    } else {
        // Without removals, the corner is sure to be in the answer.
        let removal_percent = if variant % 6 < 3 { 0 } else { 20 };
        site.grow(rng, near..=near + 3, n - 3..=n, 20, removal_percent);
        site.probe(rng, 40);
    }
    site.finish()
}

/// A sparse structure, in which most pieces hang on exactly one neighbour.
fn one_support(rng: &mut Rng, _: usize) -> Parameters {
    let n = rng.between(6, 14) as u16;
    let mut site = Site::new(n);
    site.grow(rng, 0..=n, 0..=n, 8 * usize::from(n), 25);
    site.probe(rng, 150);
    site.finish()
}

/// Rows of beams on pillars, with the pillars then knocked out wherever they can be.
fn bridge(rng: &mut Rng, variant: usize) -> Parameters {
    let n = rng.between(6, 16) as u16;
    let mut site = Site::new(n);
    for y in 0..1 + variant as u16 % 3 {
        (0..=n).for_each(|x| site.toggle(pillar(x, y)));
        (0..n).filter(|_| rng.chance(88)).for_each(|x| site.toggle(beam(x, y + 1)));
    }
    let mut pillars = site.pieces.clone();
    pillars.retain(|piece| piece.kind == PieceKind::Pillar && rng.chance(90));
    rng.shuffle(&mut pillars);
    pillars.into_iter().for_each(|piece| site.toggle(piece));
    // A beam between two beams needs no pillar, when it is installed as well as afterwards.
    site.grow(rng, 0..=n, 1..=4, 2 * usize::from(n), 35);
    site.probe(rng, 100);
    site.finish()
}

/// The same few places, built and taken down many times.
fn churn(rng: &mut Rng, _: usize) -> Parameters {
    let (mut site, count) = (Site::new(rng.between(5, 7) as u16), rng.between(100, 600));
    site.grow(rng, 0..=site.n, 0..=site.n, count as usize, 45);
    site.probe(rng, 60);
    site.finish()
}

fn maximum(rng: &mut Rng, variant: usize) -> Parameters {
    let mut site = Site::new(100);
    let (xs, removals) =
        [(0..=100, 0), (94..=100, 15), (0..=100, 30), (40..=60, 20)][variant % 4].clone();
    site.grow(rng, xs.clone(), 0..=100, if removals == 0 { MAX_OPERATIONS } else { 800 }, removals);
    site.probe(rng, 200);
    site.grow(rng, xs, 0..=100, MAX_OPERATIONS - site.operations.len(), 50);
    site.finish()
}

fn pillar(x: u16, y: u16) -> Piece {
    Piece { x, y, kind: PieceKind::Pillar }
}

fn beam(x: u16, y: u16) -> Piece {
    Piece { x, y, kind: PieceKind::Beam }
}

/// A wall, and the operations that have been made on it.
struct Site {
    n: u16,
    wall: Wall,
    pieces: Vec<Piece>,
    operations: Vec<Operation>,
}

impl Site {
    fn new(n: u16) -> Self {
        Self { n, wall: Wall::new(n, n), pieces: Vec::new(), operations: Vec::new() }
    }

    /// The one operation on `piece` that the statement allows now.
    fn operation(&self, piece: Piece) -> Operation {
        Operation::new(piece, if self.wall.holds(piece) { Action::Remove } else { Action::Install })
    }

    fn toggle(&mut self, piece: Piece) {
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
            place.kind = rng.pick(&[PieceKind::Pillar, PieceKind::Beam]);
        }
        (place.fits(self.n) && !self.wall.holds(place)).then_some(place)
    }

    /// Adds `count` operations within an area, most of which take effect.
    fn grow(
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

    /// Adds up to `most` operations that are each ignored for the sake of a single piece.
    fn probe(&mut self, rng: &mut Rng, most: usize) {
        let mut places = self.pieces.clone();
        places.extend((0..2 * self.pieces.len()).filter_map(|_| self.vacancy(rng)));
        places.sort_unstable();
        places.dedup();
        places.retain(|&piece| matches!(self.foresee(piece), Effect::Ignored(by) if by.len() == 1));
        rng.shuffle(&mut places);
        let room = MAX_OPERATIONS - self.operations.len();
        places.into_iter().take(most.min(room)).for_each(|piece| self.toggle(piece));
    }

    fn finish(self) -> Parameters {
        parameters(self.n, &self.operations)
    }
}
