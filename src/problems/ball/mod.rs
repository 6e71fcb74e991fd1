//! Programmers 87391: count the cells from which a ball ends on the target.

mod generate;
mod input;
mod shortcuts;
mod solver;
mod starts;
mod trace;

use std::fmt::Display;
use std::ops::Range;

pub use input::{Input, Raw};
pub use starts::{Direction, Query, Rectangle};
pub use trace::{Step, Trace};

use super::bounds::{InputError, Limits};
use super::problem::{Page, Parameters, Problem, Spec};
use super::table::Shown;

/// The ball problem. Its answer is the number of start cells.
#[derive(Debug, Clone, Copy)]
pub struct Ball;

impl Problem for Ball {
    const SPEC: Spec = Spec {
        name: "ball",
        number: 87_391,
        numbers: &["n", "m", "x", "y"],
        tables: &["queries"],
        bounds: &input::BOUNDS,
        families: generate::FAMILIES,
        work: generate::work,
    };

    type Raw<'a> = Raw<'a>;
    type Input<'a> = Input<'a>;
    type Answer = u64;
    type Printed = i64;
    type Trace = Trace;

    fn read(parameters: &Parameters) -> Result<Raw<'_>, InputError> {
        Raw::read(parameters)
    }

    #[inline(always)]
    fn validate<'a>(raw: &Self::Raw<'a>, limits: Limits) -> Result<Self::Input<'a>, InputError> {
        Input::new(raw, limits)
    }

    fn parameters(input: &Input<'_>) -> Parameters {
        input::parameters(input.grid(), input.target(), input.queries())
    }

    fn solve(input: &Input<'_>) -> u64 {
        solver::count_starts(input)
    }

    fn matches(answer: &u64, printed: &i64) -> bool {
        u64::try_from(*printed) == Ok(*answer)
    }

    fn difference(answer: &u64, printed: &i64) -> impl Display {
        format!("the count is {}, expected {answer}", Shown(*printed))
    }

    fn trace(input: &Input<'_>, steps: Range<usize>) -> Page<Trace> {
        trace::page(input, steps)
    }
}
