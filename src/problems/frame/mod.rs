//! Programmers 60061: install and remove pillars and beams on a wall.

mod compare;
mod generate;
mod input;
mod piece;
mod shrink;
mod site;
mod trace;
mod wall;

use std::fmt::Display;
use std::ops::Range;

pub(crate) use input::Unchecked;
pub(crate) use piece::Action;
pub use piece::{Piece, PieceKind};
pub(crate) use trace::{Step, Trace};
pub(crate) use wall::Effect;

use super::bounds::{InputError, Strictness};
use super::grammar;
use super::parameters::Parameters;
use super::problem::{AnswerWriter, Page, Problem, Spec, TableSpec, Values};
use super::table::Table;

/// It borrows nothing.
pub(crate) type Input<'a> = input::Input;

/// The statement's `solution(n, build_frame)`.
pub fn values(n: i64, build_frame: &[[i64; 4]]) -> Values {
    let parameters = Parameters::new([n], [build_frame.iter().copied().collect()]);
    Values { spec: &Frame::SPEC, parameters }
}

/// The frame problem. Its answer is the pieces left, sorted.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct Frame;

impl Problem for Frame {
    const SPEC: Spec = Spec {
        name: "frame",
        number: 60_061,
        numbers: &["n"],
        tables: &[TableSpec { name: "build_frame", width: Some(4) }],
        bounds: &input::BOUNDS,
        families: generate::FAMILIES,
        work: generate::work,
    };

    type Unchecked<'a> = Unchecked<'a>;
    type Input<'a> = Input<'a>;
    type Answer = Vec<Piece>;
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

    fn parameters(input: &Input) -> Parameters {
        input::parameters(input.n(), input.operations())
    }

    fn solve(input: &Input) -> Vec<Piece> {
        let count = input.operations().len();
        input.wall_after(count).pieces(count)
    }

    #[inline(always)]
    fn write_answer(answer: &Vec<Piece>, out: &mut impl AnswerWriter) {
        out.rows(answer.iter().map(|piece| piece.row()));
    }

    fn answer_bytes(answer: &Vec<Piece>) -> usize {
        size_of_val(answer.as_slice())
    }

    /// A program that prints a row per line prints nothing for an empty wall.
    fn may_be_blank(answer: &Vec<Piece>) -> bool {
        answer.is_empty()
    }

    fn read_output(text: &str) -> Result<Table, String> {
        grammar::rows(text)
    }

    fn to_answer(claim: &Table) -> Option<Vec<Piece>> {
        claim.first_row_not(3).is_none().then_some(())?;
        let pieces: Vec<_> =
            claim.cells().as_chunks().0.iter().map(Piece::from_row).collect::<Option<_>>()?;
        pieces.is_sorted_by(|one, next| one < next).then_some(pieces)
    }

    fn matches(answer: &Vec<Piece>, claim: &Table) -> bool {
        compare::matches(answer, claim)
    }

    fn difference(answer: &Vec<Piece>, claim: &Table) -> impl Display {
        compare::difference(answer, claim)
    }

    fn trace(input: &Input, steps: Range<usize>) -> Page<Trace> {
        trace::page(input, steps)
    }

    fn draft(input: &Input) -> shrink::Draft {
        shrink::Draft::new(input)
    }
}
