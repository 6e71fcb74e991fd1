//! Programmers 468374: push square apps around a wrapping grid.

mod bitboard;
mod board;
mod compare;
mod generate;
mod input;
mod layout;
mod solver;
mod squares;
mod torus;
mod trace;

use std::fmt::Display;
use std::ops::Range;

pub use board::{App, Arrow, Board};
pub use input::{Input, Raw};
pub use trace::{Move, Step, Trace};

use super::bounds::{InputError, Limits};
use super::problem::{Page, Parameters, Problem, Spec};
use super::table::Table;

/// The apps problem. Its answer is the final board.
#[derive(Debug, Clone, Copy)]
pub struct Apps;

impl Problem for Apps {
    const SPEC: Spec = Spec {
        name: "apps",
        number: 468_374,
        numbers: &[],
        tables: &["board", "commands"],
        bounds: &input::BOUNDS,
        families: generate::FAMILIES,
        work: generate::work,
    };

    type Raw<'a> = Raw<'a>;
    type Input<'a> = Input<'a>;
    type Answer = Board;
    type Printed = Table;
    type Trace = Trace;

    fn read(parameters: &Parameters) -> Result<Raw<'_>, InputError> {
        Raw::read(parameters)
    }

    #[inline(always)]
    fn validate<'a>(raw: &Self::Raw<'a>, limits: Limits) -> Result<Self::Input<'a>, InputError> {
        Input::new(raw, limits)
    }

    fn parameters(input: &Input<'_>) -> Parameters {
        input::parameters(input.board(), input.commands())
    }

    fn solve(input: &Input<'_>) -> Board {
        solver::push_all(input.board(), input.commands(), |_| {})
    }

    fn matches(answer: &Board, printed: &Table) -> bool {
        compare::matches(answer, printed)
    }

    fn difference(answer: &Board, printed: &Table) -> impl Display {
        compare::difference(answer, printed)
    }

    fn trace(input: &Input<'_>, steps: Range<usize>) -> Page<Trace> {
        trace::page(input, steps)
    }
}
