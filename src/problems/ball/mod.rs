//! Programmers 87391: count the cells from which a ball ends on the target.

mod generate;
mod input;
mod shortcuts;
mod shrink;
mod solver;
mod starts;
mod trace;

use std::fmt::Display;
use std::ops::Range;

pub(crate) use input::{Input, Unchecked};
pub(crate) use starts::{Direction, Rectangle};
pub(crate) use trace::{Step, Trace};

use super::bounds::{InputError, Strictness};
use super::grammar;
use super::parameters::Parameters;
use super::problem::{AnswerWriter, Page, Problem, Spec, TableSpec, Values};
use super::table::Shown;

/// The statement's `solution(n, m, x, y, queries)`.
pub fn values(n: i64, m: i64, x: i64, y: i64, queries: &[[i64; 2]]) -> Values {
    let parameters = Parameters::new([n, m, x, y], [queries.iter().copied().collect()]);
    Values { spec: &Ball::SPEC, parameters }
}

/// The ball problem. Its answer is the number of start cells.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct Ball;

impl Problem for Ball {
    const SPEC: Spec = Spec {
        name: "ball",
        number: 87_391,
        numbers: &["n", "m", "x", "y"],
        tables: &[TableSpec { name: "queries", width: Some(2) }],
        bounds: &input::BOUNDS,
        families: generate::FAMILIES,
        work: generate::work,
    };

    type Unchecked<'a> = Unchecked<'a>;
    type Input<'a> = Input<'a>;
    type Answer = u64;
    type Claim = i64;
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
        input::parameters(input.grid(), input.target(), input.queries())
    }

    fn solve(input: &Input<'_>) -> u64 {
        solver::count_starts(input)
    }

    #[inline(always)]
    fn write_answer(answer: &u64, out: &mut impl AnswerWriter) {
        out.integer(*answer);
    }

    fn read_output(text: &str) -> Result<i64, String> {
        grammar::one_integer(text)
    }

    fn to_answer(claim: &i64) -> Option<u64> {
        u64::try_from(*claim).ok().filter(|&count| count <= u64::from(input::BILLION).pow(2))
    }

    fn matches(answer: &u64, claim: &i64) -> bool {
        u64::try_from(*claim) == Ok(*answer)
    }

    fn difference(answer: &u64, claim: &i64) -> impl Display {
        format!("the count is {}, expected {answer}", Shown(*claim))
    }

    fn trace(input: &Input<'_>, steps: Range<usize>) -> Page<Trace> {
        trace::page(input, steps)
    }

    fn draft(input: &Input<'_>) -> shrink::Draft {
        shrink::Draft::new(input)
    }
}
