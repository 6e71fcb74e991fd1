//! Validation of a ball input.

use std::borrow::Cow;

use super::starts::{Direction, Query};
use crate::problems::bounds::{Bounds, InputError, Limits, Rule};
use crate::problems::column::{Column, list_length};
use crate::problems::problem::Parameters;
use crate::problems::table::Table;

pub(super) const BILLION: u32 = 1_000_000_000;
const N: Bounds = Bounds { name: "n", statement: (1, BILLION), worker: (1, BILLION) };
const M: Bounds = Bounds { name: "m", ..N };
const DX: Bounds = Bounds { name: "dx", statement: (1, BILLION), worker: (0, BILLION) };
const QUERIES: Bounds =
    Bounds { name: "the number of queries", statement: (1, 200_000), worker: (0, 2_000_000) };
pub(super) const BOUNDS: [Bounds; 4] = [N, M, DX, QUERIES];

/// A ball input as a caller sent it.
#[derive(Debug, Clone, Default)]
pub struct Raw<'a> {
    /// The number of rows.
    pub n: i64,
    /// The number of columns.
    pub m: i64,
    /// The target's row.
    pub x: i64,
    /// The target's column.
    pub y: i64,
    /// The code of each query's [`Direction`].
    pub directions: Column<'a>,
    /// Each query's `dx`.
    pub distances: Column<'a>,
}

impl<'a> Raw<'a> {
    pub(super) fn read(parameters: &'a Parameters) -> Result<Self, InputError> {
        let [n, m, x, y] = parameters.numbers;
        let [directions, distances] = parameters.tables[0].columns("queries")?;
        Ok(Self { n, m, x, y, directions, distances })
    }
}

pub(super) fn parameters(
    (n, m): (u32, u32),
    (x, y): (u32, u32),
    queries: impl Iterator<Item = Query>,
) -> Parameters {
    let queries = queries.map(|query| [query.direction as u32, query.distance]).collect();
    Parameters { numbers: [n, m, x, y].map(i64::from), tables: [queries, Table::default()] }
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
    pub(super) fn new(raw: &Raw<'a>, limits: Limits) -> Result<Self, InputError> {
        let (n, m) = (N.under(limits).check(raw.n)?, M.under(limits).check(raw.m)?);
        let target =
            (Rule::new("x", 0, n - 1).check(raw.x)?, Rule::new("y", 0, m - 1).check(raw.y)?);
        let columns = [("directions", &raw.directions), ("distances", &raw.distances)];
        list_length(columns, QUERIES.under(limits))?;
        raw.directions.check("queries", Rule::new("direction", 0, 3))?;
        raw.distances.check("queries", DX.under(limits))?;
        let (directions, distances) = (raw.directions.to_bytes(), raw.distances.to_words());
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
