//! Smaller frame inputs.

use std::ops::Range;

use super::input::{Input, N, parameters};
use super::piece::{Action, Operation, Piece};
use super::site::pillar;
use super::wall::{Effect, Wall};
use crate::problems::draft::{self, Pass, after_cut};
use crate::problems::parameters::Parameters;

/// A frame input to edit. Its pieces always fit the wall.
#[derive(Debug, Clone)]
pub struct Draft {
    n: u16,
    operations: Vec<Operation>,
}

impl draft::Draft for Draft {
    const PASSES: &[Pass<Self>] = &[
        Pass::Lower { get: Self::steps, ways: &[|draft, kept| draft.skip(kept..draft.steps())] },
        Pass::Lower { get: Self::side, ways: &[Self::set_side] },
        Pass::Cut { count: Self::points, ways: &[Self::narrow, Self::drop_columns] },
        Pass::Cut { count: Self::points, ways: &[Self::shorten, Self::drop_rows] },
        Pass::Cut { count: Self::steps, ways: &[Self::skip, Self::skip_with_dependents] },
        Pass::Each { count: Self::steps, edit: Self::rebuild },
        Pass::Each { count: |draft| draft.steps() * 2, edit: Self::prop_up },
    ];

    fn parameters(&self) -> Parameters {
        parameters(self.n, &self.operations)
    }
}

impl Draft {
    pub(super) fn new(input: &Input) -> Self {
        Self { n: input.n(), operations: input.operations().into() }
    }

    fn steps(&self) -> usize {
        self.operations.len()
    }

    fn side(&self) -> usize {
        self.n.into()
    }

    fn points(&self) -> usize {
        self.side() + 1
    }

    /// Keeps the operations whose effect is `wanted`, given their index and those kept before.
    fn keep(&mut self, wanted: impl Fn(usize, Effect) -> bool) {
        let (mut wall, mut index) = (Wall::new(self.n, self.n), 0);
        self.operations.retain(|&operation| {
            index += 1;
            wanted(index - 1, wall.watch(operation))
        });
    }

    /// Drops the operations that an edit has made redundant, which the statement rules out.
    fn tidy(&mut self) {
        self.keep(|_, effect| effect != Effect::Redundant);
    }

    fn skip(&mut self, operations: Range<usize>) {
        self.operations.drain(operations);
        self.tidy();
    }

    /// Also drops all that is then ignored, except the last operation.
    fn skip_with_dependents(&mut self, operations: Range<usize>) {
        self.skip(operations);
        let steps = self.steps();
        self.keep(|index, effect| effect == Effect::Applied || index + 1 == steps);
    }

    /// Makes the wall as near to `side` as the statement and the pieces allow.
    fn set_side(&mut self, side: usize) {
        let reach = |operation: &Operation| {
            let [x, y, beam] = operation.piece().row();
            (x + beam).max(y + 1 - beam)
        };
        let least = (side as u16).max(N.statement.0 as u16);
        self.n = self.operations.iter().map(reach).fold(least, u16::max);
    }

    /// Drops the pieces whose `coordinate` is in `cut`, and closes the gap.
    fn crop(&mut self, cut: Range<usize>, coordinate: fn(&mut Piece) -> &mut u16) {
        self.operations.retain_mut(|operation| {
            let mut piece = operation.piece();
            let place = usize::from(*coordinate(&mut piece));
            *coordinate(&mut piece) = after_cut(place, &cut) as u16;
            *operation = Operation::new(piece, operation.action());
            !cut.contains(&place) && piece.fits(self.n)
        });
        self.tidy();
    }

    fn drop_columns(&mut self, columns: Range<usize>) {
        self.crop(columns, |piece| &mut piece.x);
    }

    fn drop_rows(&mut self, rows: Range<usize>) {
        self.crop(rows, |piece| &mut piece.y);
    }

    /// Drops columns, and keeps the pieces to their right as near to the edge as they were.
    fn narrow(&mut self, columns: Range<usize>) {
        self.drop_columns(columns.clone());
        self.set_side(self.side().saturating_sub(columns.len()));
    }

    /// Drops rows, and keeps the pieces above them as near to the top as they were.
    fn shorten(&mut self, rows: Range<usize>) {
        self.drop_rows(rows.clone());
        self.set_side(self.side().saturating_sub(rows.len()));
    }

    /// Replaces all but the last `kept` operations by a direct way to the same wall, if one exists.
    fn rebuild(&mut self, kept: usize) {
        let (count, mut wall) = (self.steps() - kept, Wall::new(self.n, self.n));
        let mut rebuilt = wall.clone();
        wall.apply(&self.operations[..count]);
        let mut waiting: Vec<_> = wall.pieces(count).into_iter().map(install).collect();
        let mut direct = Vec::new();
        loop {
            let before = direct.len();
            direct.extend(waiting.extract_if(.., |next| rebuilt.watch(*next) == Effect::Applied));
            if direct.len() == before {
                break;
            }
        }
        self.operations.splice(..count, direct);
        self.tidy();
    }

    /// Replaces all that comes before operation `choice / 2` by a stack of pillars from the floor
    /// to its piece: to its own point if `choice` is even, or else to the next on the right.
    fn prop_up(&mut self, choice: usize) {
        let piece = self.operations[choice / 2].piece();
        let x = self.n.min(piece.x + (choice % 2) as u16);
        let stack = (0..piece.y).map(|y| install(pillar(x, y)));
        self.operations.splice(..choice / 2, stack);
        self.tidy();
    }
}

fn install(piece: Piece) -> Operation {
    Operation::new(piece, Action::Install)
}
