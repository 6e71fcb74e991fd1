//! Validation of a ball input.

use std::borrow::Cow;

use super::starts::{Direction, Query};
use crate::problems::bounds::{Bounds, InputError, Rule, Strictness};
use crate::problems::list::List;
use crate::problems::parameters::Parameters;

pub(super) const BILLION: u32 = 1_000_000_000;
const N: Bounds = Bounds { name: "n", statement: (1, BILLION), worker: (1, BILLION) };
const M: Bounds = Bounds { name: "m", ..N };
const DX: Bounds = Bounds { name: "dx", statement: (1, BILLION), worker: (0, BILLION) };
const QUERIES: Bounds =
    Bounds { name: "the number of queries", statement: (1, 200_000), worker: (0, 2_000_000) };
pub(super) const BOUNDS: [Bounds; 4] = [N, M, DX, QUERIES];

/// A ball input as a caller sent it.
#[derive(Debug, Clone)]
pub struct Unchecked<'a> {
    /// The number of rows.
    pub n: i64,
    /// The number of columns.
    pub m: i64,
    /// The target's row.
    pub x: i64,
    /// The target's column.
    pub y: i64,
    /// The code of each query's [`Direction`], and its `dx`.
    pub queries: List<'a, 2>,
}

impl<'a> Unchecked<'a> {
    #[inline(always)]
    pub(super) fn view(parameters: &'a Parameters) -> Result<Self, InputError> {
        let [n, m, x, y] = std::array::from_fn(|index| parameters.numbers[index]);
        Ok(Self { n, m, x, y, queries: List::of(&parameters.tables[0], "queries")? })
    }
}

pub(super) fn parameters(
    (n, m): (u32, u32),
    (x, y): (u32, u32),
    queries: impl Iterator<Item = Query>,
) -> Parameters {
    let queries = queries.map(|query| [query.direction as u32, query.distance]).collect();
    Parameters::new([n, m, x, y].map(i64::from), [queries])
}

/// A grid, a target on it, and queries within the limits.
#[derive(Debug, Clone)]
pub struct Input<'a> {
    grid: (u32, u32),
    target: (u32, u32),
    directions: Cow<'a, [u8]>,
    distances: Cow<'a, [[u8; 4]]>,
}

impl<'a> Input<'a> {
    #[inline(always)]
    pub(super) fn new(
        unchecked: &Unchecked<'a>,
        strictness: Strictness,
    ) -> Result<Self, InputError> {
        let (n, m) =
            (N.under(strictness).check(unchecked.n)?, M.under(strictness).check(unchecked.m)?);
        let target = (
            Rule::new("x", 0, n - 1).check(unchecked.x)?,
            Rule::new("y", 0, m - 1).check(unchecked.y)?,
        );
        let queries = &unchecked.queries;
        queries.check_length(["directions", "distances"], QUERIES.under(strictness))?;
        queries.check("queries", [Rule::new("direction", 0, 3), DX.under(strictness)])?;
        let (directions, distances) = (queries.bytes::<0>(), queries.words::<1>());
        Ok(Self { grid: (n, m), target, directions, distances })
    }

    /// The number of rows and of columns.
    pub fn grid(&self) -> (u32, u32) {
        self.grid
    }

    /// The target's row and column.
    pub fn target(&self) -> (u32, u32) {
        self.target
    }

    /// The queries, first to last.
    pub fn queries(&self) -> impl DoubleEndedIterator<Item = Query> + ExactSizeIterator {
        Block { directions: &self.directions, distances: &self.distances }.queries()
    }

    /// The queries in blocks of `size`, last block first.
    #[inline]
    pub(super) fn blocks_backwards(&self, size: usize) -> impl Iterator<Item = Block<'_>> {
        let blocks = self.directions.rchunks(size).zip(self.distances.rchunks(size));
        blocks.map(|(directions, distances)| Block { directions, distances })
    }
}

/// Consecutive queries, as columns of equal length.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub directions: &'a [u8],
    pub distances: &'a [[u8; 4]],
}

impl Block<'_> {
    #[inline]
    pub fn queries(self) -> impl DoubleEndedIterator<Item = Query> + ExactSizeIterator {
        self.directions.iter().zip(self.distances).map(|(&code, &distance)| Query {
            direction: Direction::from_code(code),
            distance: u32::from_le_bytes(distance),
        })
    }
}
