//! Programmers 468374: push square apps around a wrapping grid.

mod bitboard;
mod board;
mod compare;
mod generate;
mod input;
mod layout;
mod shrink;
mod solver;
mod squares;
mod torus;
mod trace;

use std::fmt::Display;
use std::ops::Range;

pub(crate) use board::Arrow;
pub use board::{App, Board};
pub(crate) use input::{Input, Unchecked};
pub(crate) use trace::{Motion, Move, Placed, Round, Step, Trace};

use super::bounds::{InputError, Strictness};
use super::grammar;
use super::parameters::Parameters;
use super::problem::{AnswerWriter, Page, Problem, Spec, TableSpec, Values};
use super::table::Table;

/// The statement's `solution(board, commands)`.
pub fn values(board: &[impl AsRef<[i64]>], commands: &[[i64; 2]]) -> Values {
    let board = board.iter().map(|row| row.as_ref().iter().copied()).collect();
    let parameters = Parameters::new([], [board, commands.iter().copied().collect()]);
    Values { spec: &Apps::SPEC, parameters }
}

/// The apps problem. Its answer is the final board.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct Apps;

impl Problem for Apps {
    const SPEC: Spec = Spec {
        name: "apps",
        number: 468_374,
        numbers: &[],
        tables: &[
            TableSpec { name: "board", width: None },
            TableSpec { name: "commands", width: Some(2) },
        ],
        bounds: &input::BOUNDS,
        families: generate::FAMILIES,
        work: generate::work,
    };

    type Unchecked<'a> = Unchecked<'a>;
    type Input<'a> = Input<'a>;
    type Answer = Board;
    type Claim = Table;
    type Trace = Trace;
    type Draft = shrink::Draft;

    #[inline(always)]
    fn view(parameters: &Parameters) -> Result<Unchecked<'_>, InputError> {
        Unchecked::view(parameters)
    }

    #[inline(always)]
    fn validate<'a>(
        unchecked: &Self::Unchecked<'a>,
        strictness: Strictness,
    ) -> Result<Self::Input<'a>, InputError> {
        Input::new(unchecked, strictness)
    }

    fn parameters(input: &Input<'_>) -> Parameters {
        input::parameters(input.board(), input.commands())
    }

    fn solve(input: &Input<'_>) -> Board {
        solver::push_all(input.board(), input.commands(), |_| {})
    }

    #[inline(always)]
    fn write_answer(answer: &Board, out: &mut impl AnswerWriter) {
        out.rows(answer.each_row());
    }

    fn read_output(text: &str) -> Result<Table, String> {
        grammar::rows(text)
    }

    fn to_answer(claim: &Table) -> Option<Board> {
        Board::from_table(claim)
    }

    fn matches(answer: &Board, claim: &Table) -> bool {
        compare::matches(answer, claim)
    }

    fn difference(answer: &Board, claim: &Table) -> impl Display {
        compare::difference(answer, claim)
    }

    fn trace(input: &Input<'_>, steps: Range<usize>) -> Page<Trace> {
        trace::page(input, steps)
    }

    fn draft(input: &Input<'_>) -> shrink::Draft {
        shrink::Draft::new(input)
    }
}
