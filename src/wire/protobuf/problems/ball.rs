//! `BallInput` and `BallTrace`.

use super::Typed;
use crate::grading::CaseError;
use crate::problems::List;
use crate::problems::ball::{Ball, Rectangle, Step, Trace, Unchecked};
use crate::wire::pb;
use crate::wire::protobuf::column::Scalar::{Enum, Fixed32};
use crate::wire::protobuf::column::append;
use crate::wire::protobuf::{Fields, Writer};
use crate::wire::tags::{self, BallInput};

/// Stands for a coordinate that is not set. No `uint32` is negative.
const UNSET: i64 = -1;

impl Typed for Ball {
    const CODE: pb::Problem = pb::Problem::Ball;
    const INPUT: u32 = tags::TestCase::BALL;

    #[inline(always)]
    fn empty<'a>() -> Self::Unchecked<'a> {
        const { Unchecked { n: 0, m: 0, x: UNSET, y: UNSET, queries: List::EMPTY } }
    }

    #[inline(never)]
    fn merge<'a>(input: &mut Self::Unchecked<'a>, mut fields: Fields<'a>) -> Result<(), CaseError> {
        let queries = &mut input.queries;
        while let Some(field) = fields.read()? {
            match field.tag {
                BallInput::N => input.n = field.uint32()?.into(),
                BallInput::M => input.m = field.uint32()?.into(),
                BallInput::X => input.x = field.uint32()?.into(),
                BallInput::Y => input.y = field.uint32()?.into(),
                BallInput::DIRECTIONS => append(queries.column_mut(0), field, Enum, "directions")?,
                BallInput::DISTANCES => append(queries.column_mut(1), field, Fixed32, "distances")?,
                _ => {}
            }
        }
        Ok(())
    }

    #[inline]
    fn check_complete(input: &Unchecked<'_>) -> Result<(), CaseError> {
        let name = match (input.x, input.y) {
            (UNSET, _) => "x",
            (_, UNSET) => "y",
            _ => return Ok(()),
        };
        Err(CaseError::invalid(format!("{name} is not set, expected it even when it is 0")))
    }

    #[inline]
    fn write_typed_answer(out: &mut Writer, count: &u64) {
        out.uint(tags::Answer::BALL, *count);
    }

    fn write_trace(out: &mut Writer, trace: &Trace) {
        let trace = pb::BallTrace {
            before: trace.before.map(rectangle),
            steps: trace.steps.iter().map(step).collect(),
            emptied_by: trace.emptied_by.map(|query| query as u32),
        };
        out.generated(tags::ExplainResponse::BALL, &trace);
    }
}

fn step(step: &Step) -> pb::BallStep {
    pb::BallStep {
        query: step.index as u32,
        direction: step.query.direction as i32,
        distance: step.query.distance,
        starts: step.starts.map(rectangle),
    }
}

fn rectangle(Rectangle { top, bottom, left, right }: Rectangle) -> pb::Rectangle {
    pb::Rectangle { top, bottom, left, right }
}
