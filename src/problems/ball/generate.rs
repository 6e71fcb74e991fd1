//! Families of ball tests. Random queries nearly always give 0, so lists are built backwards,
//! watching the rectangle of starts.

use super::input::{BILLION, parameters};
use super::shortcuts::{reversal, run};
use super::starts::{Direction, Interval, Query, Starts};
use crate::problems::parameters::Parameters;
use crate::problems::problem::Family;
use crate::problems::rng::Rng;

pub(super) const FAMILIES: &[Family] = &[
    Family { name: "tiny", share: 5, make: tiny },
    Family { name: "boundary", share: 16, make: boundary },
    Family { name: "pinned", share: 12, make: pinned },
    Family { name: "vanishing", share: 20, make: vanishing },
    Family { name: "reversal", share: 16, make: reversal },
    Family { name: "run", share: 24, make: run },
    Family { name: "huge-answer", share: 4, make: huge_answer },
    Family { name: "maximum", share: 3, make: maximum },
];

/// A plain solution rolls a ball from every cell.
pub(super) fn work(parameters: &Parameters) -> u128 {
    let (n, m) = (parameters.numbers[0], parameters.numbers[1]);
    (n * m) as u128 * parameters.tables[0].height() as u128
}

fn tiny(rng: &mut Rng, variant: usize) -> Parameters {
    let grid = (rng.between(2, 6), rng.between(2, 6));
    Walk::anywhere(rng, grid).wander(rng, 1 + variant % 6, 3).finish()
}

/// The thinnest and the widest grids, with the target in each corner.
fn boundary(rng: &mut Rng, variant: usize) -> Parameters {
    let (some, other) = (rng.between(30, 60), rng.between(30, 60));
    let (n, m) = match variant % 16 {
        0 => (1, 1),
        1 => (1, BILLION),
        2 => (BILLION, 1),
        3 => (BILLION, BILLION),
        _ => (some, other),
    };
    let corner = [(0, 0), (0, m - 1), (n - 1, 0), (n - 1, m - 1)][variant % 4];
    let count = rng.between(4, 12) as usize;
    let mut walk = Walk::new((n, m), corner);
    let mut stride = n.max(m) / 3 + 1;
    if variant % 16 >= 4 {
        stride = 2;
        // Into the corner, by a move at least as long as the grid, which short ones cannot mask.
        let way = [Direction::Left, Direction::Up, Direction::Down, Direction::Right][variant % 4];
        walk = walk.then(way, if way.is_vertical() { n } else { m } + rng.between(0, 2));
    }
    walk.wander(rng, count, stride).finish()
}

/// One axis stops a cell short of a wall, where a test that is off by one already holds it. The
/// other reaches a wall and then grows and shrinks. Nothing follows that could hide either.
fn pinned(rng: &mut Rng, variant: usize) -> Parameters {
    let (near, onto) = (Direction::ALL[variant % 4], Direction::ALL[(variant + 2) % 4]);
    let walk = Walk::inland(rng, variant / 4 % 2 == 1).wander(rng, 4, 2);
    let (short, exact) = (walk.to_wall(near) - 1, walk.to_wall(onto));
    let twice = rng.between(5, 7);
    walk.then(near, short)
        .then(onto, exact)
        .then(near.opposite(), rng.between(2, 9))
        .then(onto.opposite(), twice)
        .then(onto.opposite(), twice)
        .then(onto, rng.between(1, 4))
        .finish()
}

/// The starts fall off the grid in each direction: at the last query walked, or by one cell and
/// before a query that would bring them back.
fn vanishing(rng: &mut Rng, variant: usize) -> Parameters {
    let direction = Direction::ALL[variant % 4];
    let large = variant % 3 == 2;
    let walk = Walk::inland(rng, large).wander(rng, if large { 2_000 } else { 4 }, 2);
    let off = walk.to_wall(direction) + 1;
    let back = direction.opposite();
    match variant / 4 % 5 {
        0 => walk.then(direction, off + rng.between(1, 9)).finish(),
        1..=3 => walk.then(direction, off).then(back, rng.between(2, 9)).finish(),
        // Well off the grid on both axes, where two negative lengths make a positive area.
        _ => {
            let across = Direction::ALL[(variant + 2) % 4];
            let off_across = walk.to_wall(across) + rng.between(3, 9);
            walk.then(direction, off + rng.between(2, 9)).then(across, off_across).finish()
        }
    }
}

/// An odd answer past 2^53, which neither 32 bits nor a double can hold; then the whole grid.
fn huge_answer(rng: &mut Rng, variant: usize) -> Parameters {
    let walk =
        Walk::new((BILLION, BILLION), rng.pick(&[(0, 0), (0, BILLION - 1), (BILLION - 1, 0)]));
    let (x, y) = walk.target;
    let vertical = if x == 0 { Direction::Up } else { Direction::Down };
    let horizontal = if y == 0 { Direction::Left } else { Direction::Right };
    let mut reach =
        || if variant == 3 { BILLION } else { rng.between(BILLION / 4, BILLION / 2 - 1) * 2 };
    walk.then(vertical, reach()).then(horizontal, reach()).finish()
}

fn maximum(rng: &mut Rng, variant: usize) -> Parameters {
    let grid = (BILLION, BILLION);
    let walk = match variant % 3 {
        0 => Walk::new(grid, (0, BILLION - 1)).wander(rng, 200_000, BILLION / 2),
        // One start, which meets a wall only if every move was counted, and can then grow.
        1 => {
            let walk = Walk::anywhere(rng, grid).wander(rng, 199_990, 3_000_000);
            let exact = walk.to_wall(Direction::Left).max(1);
            walk.then(Direction::Left, exact).then(Direction::Right, BILLION / 3)
        }
        // Sums of these moves pass 32 bits many times over.
        _ => {
            (0..199_990).fold(Walk::new(grid, (0, 0)), |walk, _| walk.then(Direction::Up, BILLION))
        }
    };
    let rest = 200_000 - walk.backwards.len();
    walk.wander(rng, rest, BILLION / 2).finish()
}

/// A list of queries being built from its end.
struct Walk {
    grid: (u32, u32),
    target: (u32, u32),
    /// The last starts that were not empty.
    starts: Starts,
    backwards: Vec<Query>,
}

impl Walk {
    fn new(grid: (u32, u32), target: (u32, u32)) -> Self {
        Self { grid, target, starts: Starts::at_target(grid, target), backwards: Vec::new() }
    }

    fn anywhere(rng: &mut Rng, (n, m): (u32, u32)) -> Self {
        Self::new((n, m), (rng.between(0, n - 1), rng.between(0, m - 1)))
    }

    /// A target at least ten cells from every wall.
    fn inland(rng: &mut Rng, large: bool) -> Self {
        let (least, most) = if large { (BILLION / 2, BILLION - 20) } else { (25, 60) };
        let (n, m) = (rng.between(least, most), rng.between(least, most));
        Self::new((n, m), (rng.between(10, n - 11), rng.between(10, m - 11)))
    }

    /// The distance that, undone in `direction`, takes the trailing end of the starts to a wall.
    fn to_wall(&self, direction: Direction) -> u32 {
        let Interval { low, high, last } = axis(self.starts, direction);
        (if direction.sign() > 0 { high } else { last - low }) as u32
    }

    fn then(mut self, direction: Direction, distance: u32) -> Self {
        let query = Query { direction, distance };
        self.starts = self.starts.undo(query).unwrap_or(self.starts);
        self.backwards.push(query);
        self
    }

    /// Adds queries that keep some start, and if they can, do not make an axis whole: either
    /// would hide every mistake in the queries before them.
    fn wander(mut self, rng: &mut Rng, count: usize, stride: u32) -> Self {
        for _ in 0..count {
            for attempt in 0.. {
                let direction = rng.pick(&Direction::ALL);
                let query = Query { direction, distance: rng.between(1, stride) };
                let Some(next) = self.starts.undo(query) else { continue };
                if attempt > 20 || next == self.starts || !axis(next, direction).is_whole() {
                    self = self.then(direction, query.distance);
                    break;
                }
            }
        }
        self
    }

    fn finish(self) -> Parameters {
        parameters(self.grid, self.target, self.backwards.into_iter().rev())
    }
}

fn axis(starts: Starts, direction: Direction) -> Interval {
    if direction.is_vertical() { starts.rows } else { starts.columns }
}
