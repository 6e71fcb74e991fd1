//! Families of frame tests. Random operations are nearly all ignored, so these grow a structure
//! and then probe it with operations that only just fail, whose effect nothing later can hide.

use super::piece::PieceKind::{Beam, Pillar};
use super::piece::{Piece, PieceKind};
use super::site::{MAX_OPERATIONS, Site, beam, pillar};
use crate::problems::parameters::Parameters;
use crate::problems::problem::Family;
use crate::problems::rng::Rng;

pub(super) const FAMILIES: &[Family] = &[
    Family { name: "tiny", share: 6, make: tiny },
    Family { name: "order", share: 18, make: order },
    Family { name: "boundary", share: 12, make: boundary },
    Family { name: "corners", share: 36, make: corners },
    Family { name: "one-support", share: 8, make: one_support },
    Family { name: "bridge", share: 12, make: bridge },
    Family { name: "churn", share: 4, make: churn },
    Family { name: "maximum", share: 4, make: maximum },
];

/// A plain solution checks every piece after each operation, and reads the wall once.
pub(super) fn work(parameters: &Parameters) -> u128 {
    (parameters.tables[0].height() as u128).pow(2) + (parameters.numbers[0] as u128).pow(2)
}

fn tiny(rng: &mut Rng, variant: usize) -> Parameters {
    let mut site = Site::new(if variant < 6 { 5 } else { rng.between(5, 100) as u16 });
    let x = rng.between(0, u32::from(site.n) - 2) as u16;
    site.grow(rng, x..=x + 2, 0..=2, if variant == 0 { 1 } else { 3 + 2 * (variant % 6) }, 20);
    site.finish()
}

/// A beam and the pillars under its ends, in orders whose outcome changes if operations are
/// cancelled, dropped, sorted or tried again.
fn order(rng: &mut Rng, variant: usize) -> Parameters {
    let mut site = Site::new(rng.between(5, 30) as u16);
    let (x, y) = (rng.between(0, u32::from(site.n) - 1) as u16, rng.between(0, 2) as u16);
    (0..y).for_each(|y| (x..=x + 1).for_each(|x| site.toggle(pillar(x, y))));
    let mut ends = [pillar(x, y), pillar(x + 1, y)];
    rng.shuffle(&mut ends);
    let ([post, other], span) = (ends, beam(x, y + 1));
    let pieces: &[Piece] = match variant % 6 {
        // An ignored installation is not made up later, but it can be asked for again.
        0 => &[span, post],
        1 => &[span, post, span],
        // The same holds for an ignored removal.
        2 => &[post, span, post, span],
        3 => &[post, span, post, span, post],
        // A piece that is gone at the end was needed, and one that is there was missing.
        4 => &[post, span, other, post],
        _ => &[post, post, span, post],
    };
    pieces.iter().for_each(|&piece| site.toggle(piece));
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

/// A piece's `x` and `y` from the top of the leftmost column, and its kind.
type Place = (u16, i16, PieceKind);

/// Each rule on its own: the columns that have towers, and then the pieces to install or remove.
/// Each is used as it is and mirrored, except the first and the last.
const RULES: [(&[u16], &[Place]); 7] = [
    // A beam between two beams stands, and neither of them can go.
    (&[0, 3], &[(0, 0, Beam), (2, 0, Beam), (1, 0, Beam), (0, 0, Beam), (2, 0, Beam)]),
    // A beam cannot carry another beam. It holds on to its one pillar, and that to the next.
    (&[0], &[(0, 0, Beam), (1, 0, Beam), (0, -1, Pillar), (0, -2, Pillar)]),
    // A pillar can go if its beam has another.
    (&[0, 1], &[(0, 0, Beam), (0, -1, Pillar)]),
    // Or if its beam lies between two more.
    (&[0, 1, 3], &[(0, 0, Beam), (1, 0, Beam), (2, 0, Beam), (1, -1, Pillar)]),
    // A pillar on a beam's free end holds on to the beam.
    (&[0], &[(0, 0, Beam), (1, 0, Pillar), (0, 0, Beam)]),
    // A pillar can go if the one above it is also on a beam.
    (&[0, 1], &[(0, 0, Beam), (0, 0, Pillar), (0, -1, Pillar)]),
    // A pillar that carries nothing can go.
    (&[0, 1], &[(0, -1, Pillar)]),
];

/// One rule, played out in both top corners, where bounds checks go wrong.
fn corners(rng: &mut Rng, variant: usize) -> Parameters {
    let turn = variant % (2 * RULES.len() - 2) + 1;
    let ((towers, pieces), mirrored) = (RULES[turn / 2], turn % 2 == 1);
    let width = pieces
        .iter()
        .map(|&(x, _, kind)| x + kind as u16)
        .chain(towers.iter().copied())
        .max()
        .unwrap_or(0);
    let n = if turn == 12 { 100 } else { rng.between(10, 30) as u16 };
    let level = n - u16::from(pieces.iter().any(|&(_, y, kind)| (y, kind) == (0, Pillar)));
    let mut site = Site::new(n);
    for left in [0, n - width] {
        let place = |x, kind| left + if mirrored { width - x - kind as u16 } else { x };
        for &x in towers {
            (0..level).for_each(|y| site.toggle(pillar(place(x, Pillar), y)));
        }
        for &(x, y, kind) in pieces {
            site.toggle(Piece { x: place(x, kind), y: level.saturating_add_signed(y), kind });
        }
    }
    site.grow(rng, 4..=n - 4, 0..=3, 6, 0);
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
    // A whole wall of 12 also has points such as (1, 10) and (11, 0), which careless keys confuse.
    let (n, storeys) = match variant as u16 % 4 {
        3 => (12, 12),
        low => (rng.between(6, 16) as u16, low + 1),
    };
    let mut site = Site::new(n);
    for y in 0..storeys {
        (0..=n).for_each(|x| site.toggle(pillar(x, y)));
        (0..n).filter(|_| rng.chance(88)).for_each(|x| site.toggle(beam(x, y + 1)));
    }
    let mut pillars = site.pieces.clone();
    pillars.retain(|piece| piece.kind == Pillar && rng.chance(90));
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
    let areas = [None, Some((94..=100, 15)), Some((0..=100, 30)), Some((40..=60, 20))];
    let Some((xs, removals)) = areas[variant % 4].clone() else {
        site.fill(rng, MAX_OPERATIONS);
        return site.finish();
    };
    site.grow(rng, xs.clone(), 0..=100, 800, removals);
    site.probe(rng, 200);
    site.grow(rng, xs, 0..=100, MAX_OPERATIONS - site.operations.len(), 50);
    site.finish()
}
