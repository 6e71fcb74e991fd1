//! Validation of a frame input.

use fearless_simd::{Level, dispatch};

use super::piece::{Action, Operation, PieceKind};
use super::wall::Wall;
use crate::problems::bounds::{Bounds, InputError, Rule, Strictness};
use crate::problems::list::List;
use crate::problems::parameters::Parameters;

pub(super) const N: Bounds = Bounds { name: "n", statement: (5, 100), worker: (1, 1_000) };
const OPERATIONS: Bounds =
    Bounds { name: "the number of operations", statement: (1, 1_000), worker: (0, 100_000) };
pub(super) const BOUNDS: [Bounds; 2] = [N, OPERATIONS];

/// A frame input as a caller sent it.
#[derive(Debug, Clone)]
pub struct Unchecked<'a> {
    /// The wall's side.
    pub n: i64,
    /// Each operation's `x` and `y`, and the codes of its [`PieceKind`] and [`Action`].
    pub operations: List<'a, 4>,
}

impl<'a> Unchecked<'a> {
    #[inline(always)]
    pub(super) fn view(parameters: &'a Parameters) -> Result<Self, InputError> {
        let operations = List::of(&parameters.tables[0], "build_frame")?;
        Ok(Self { n: parameters.numbers[0], operations })
    }
}

pub(super) fn parameters(n: u16, operations: &[Operation]) -> Parameters {
    let rows = operations.iter().map(|operation| {
        let [x, y, kind] = operation.piece().row();
        [x, y, kind, operation.action() as u16]
    });
    Parameters::new([n.into()], [rows.collect()])
}

/// A wall's side, and operations on pieces that fit it.
#[derive(Debug, Clone)]
pub struct Input {
    n: u16,
    /// The greatest `y` of any operation.
    highest: u16,
    operations: Vec<Operation>,
}

impl Input {
    #[inline(always)]
    pub(super) fn new(
        unchecked: &Unchecked<'_>,
        strictness: Strictness,
    ) -> Result<Self, InputError> {
        let (n, list) = (N.under(strictness).check(unchecked.n)?, &unchecked.operations);
        list.check_length(["xs", "ys", "kinds", "actions"], OPERATIONS.under(strictness))?;
        let (point, code) = (|name| Rule::new(name, 0, n), |name| Rule::new(name, 0, 1));
        list.check(
            "build_frame",
            [point("x"), point("y"), code("the kind a"), code("the action b")],
        )?;

        let operations = list.map(Operation::from_row);
        let highest = check_pieces_fit(n as u16, &operations)?;
        let input = Self { n: n as u16, highest, operations };
        if strictness == Strictness::Strict {
            input.check_none_redundant()?;
        }
        Ok(input)
    }

    /// The wall's side.
    pub fn n(&self) -> u16 {
        self.n
    }

    /// The operations, first to last.
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    /// The wall after the first `count` operations.
    #[inline(always)]
    pub(super) fn wall_after(&self, count: usize) -> Wall {
        // Each row needs a pillar under it, so a short list cannot build high, and needs no
        // tall wall cleared for it.
        let top = usize::from(self.highest).min(self.operations.len() + 1);
        let mut wall = Wall::new(self.n, top as u16);
        wall.apply(&self.operations[..count.min(self.operations.len())]);
        wall
    }

    fn check_none_redundant(&self) -> Result<(), InputError> {
        let mut wall = self.wall_after(0);
        for (index, &operation) in self.operations.iter().enumerate() {
            let piece = operation.piece();
            let cause = match (operation.action(), wall.holds(piece)) {
                (Action::Install, true) => "is installed while it is there",
                (Action::Remove, false) => "is removed while it is not there",
                _ => {
                    wall.apply(&[operation]);
                    continue;
                }
            };
            return Err(InputError::Limit(format!(
                "build_frame[{index}]: {piece} {cause}, which the statement rules out"
            )));
        }
        Ok(())
    }
}

/// Also finds the greatest `y`, in the same pass.
#[inline(always)]
fn check_pieces_fit(n: u16, operations: &[Operation]) -> Result<u16, InputError> {
    let fits = |operation: &Operation| operation.piece().fits(n);
    let height =
        |operation: &Operation| u32::from(operation.piece().y) | u32::from(!fits(operation)) << 16;
    let highest = dispatch!(Level::new(), _ => operations.iter().map(height).fold(0, u32::max));
    if let Ok(highest) = u16::try_from(highest) {
        return Ok(highest);
    }
    let index = operations.iter().take_while(|operation| fits(operation)).count();
    let piece = operations[index].piece();
    let cause = match (piece.kind, piece.y) {
        (PieceKind::Beam, 0) => "lies on the floor, expected y from 1".into(),
        (PieceKind::Beam, _) => format!("reaches outside the wall, expected x below {n}"),
        (PieceKind::Pillar, _) => format!("reaches outside the wall, expected y below {n}"),
    };
    Err(InputError::Invalid(format!("build_frame[{index}]: {piece} {cause}")))
}
