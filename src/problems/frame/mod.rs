//! Programmers 60061: install and remove pillars and beams on a wall.

mod compare;
mod generate;
mod input;
mod piece;
mod site;
mod trace;
mod wall;

use std::fmt::Display;
use std::ops::Range;

pub use input::{Input, Raw};
pub use piece::{Action, Operation, Piece, PieceKind};
pub use trace::{Step, Trace};
pub use wall::Effect;

use super::bounds::{InputError, Limits};
use super::problem::{Page, Parameters, Problem, Spec};
use super::table::Table;

/// The frame problem. Its answer is the pieces left, sorted.
#[derive(Debug, Clone, Copy)]
pub struct Frame;

impl Problem for Frame {
    const SPEC: Spec = Spec {
        name: "frame",
        number: 60_061,
        numbers: &["n"],
        tables: &["build_frame"],
        bounds: &input::BOUNDS,
        families: generate::FAMILIES,
        work: generate::work,
    };

    type Raw<'a> = Raw<'a>;
    type Input<'a> = Input;
    type Answer = Vec<Piece>;
    type Printed = Table;
    type Trace = Trace;

    fn read(parameters: &Parameters) -> Result<Raw<'_>, InputError> {
        Raw::read(parameters)
    }

    #[inline(always)]
    fn validate<'a>(raw: &Self::Raw<'a>, limits: Limits) -> Result<Self::Input<'a>, InputError> {
        Input::new(raw, limits)
    }

    fn parameters(input: &Input) -> Parameters {
        input::parameters(input.n(), input.operations())
    }

    fn solve(input: &Input) -> Vec<Piece> {
        let count = input.operations().len();
        input.wall_after(count).pieces(count)
    }

    fn matches(answer: &Vec<Piece>, printed: &Table) -> bool {
        compare::matches(answer, printed)
    }

    fn difference(answer: &Vec<Piece>, printed: &Table) -> impl Display {
        compare::difference(answer, printed)
    }

    fn trace(input: &Input, steps: Range<usize>) -> Page<Trace> {
        trace::page(input, steps)
    }
}
