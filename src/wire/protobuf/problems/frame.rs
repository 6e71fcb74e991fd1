//! `FrameInput`, `Structure` and `FrameTrace`.

use super::Typed;
use crate::grading::CaseError;
use crate::problems::List;
use crate::problems::frame::{Effect, Frame, Piece, Step, Trace, Unchecked};
use crate::wire::pb;
use crate::wire::protobuf::column::Scalar::{Enum, Uint32};
use crate::wire::protobuf::column::append;
use crate::wire::protobuf::{Fields, Writer};
use crate::wire::tags::{self, FrameInput, FrameTrace, Structure};

impl Typed for Frame {
    const CODE: pb::Problem = pb::Problem::Frame;
    const INPUT: u32 = tags::TestCase::FRAME;

    #[inline(always)]
    fn empty<'a>() -> Self::Unchecked<'a> {
        const { Unchecked { n: 0, operations: List::EMPTY } }
    }

    #[inline(never)]
    fn merge<'a>(input: &mut Self::Unchecked<'a>, mut fields: Fields<'a>) -> Result<(), CaseError> {
        let operations = &mut input.operations;
        while let Some(field) = fields.read()? {
            match field.tag {
                FrameInput::N => input.n = field.uint32()?.into(),
                FrameInput::XS => append(operations.column_mut(0), field, Uint32, "xs")?,
                FrameInput::YS => append(operations.column_mut(1), field, Uint32, "ys")?,
                FrameInput::KINDS => append(operations.column_mut(2), field, Enum, "kinds")?,
                FrameInput::ACTIONS => append(operations.column_mut(3), field, Enum, "actions")?,
                _ => {}
            }
        }
        Ok(())
    }

    #[inline]
    fn write_typed_answer(out: &mut Writer, pieces: &Vec<Piece>) {
        write_structure(out, tags::Answer::FRAME, pieces);
    }

    fn write_trace(out: &mut Writer, trace: &Trace) {
        out.message(tags::ExplainResponse::FRAME, |out| {
            write_structure(out, FrameTrace::BEFORE, &trace.before);
            trace.steps.iter().for_each(|own| out.generated(FrameTrace::STEPS, &step(own)));
        });
    }
}

#[inline]
fn write_structure(out: &mut Writer, tag: u32, pieces: &[Piece]) {
    out.message(tag, |out| {
        out.column(Structure::XS, pieces.iter().map(|piece| piece.x));
        out.column(Structure::YS, pieces.iter().map(|piece| piece.y));
        out.column(Structure::KINDS, pieces.iter().map(|piece| piece.kind as u16));
    });
}

fn step(step: &Step) -> pb::FrameStep {
    let (effect, unsupported) = match &step.effect {
        Effect::Applied => (pb::FrameEffect::Applied, &[][..]),
        Effect::Ignored(pieces) => (pb::FrameEffect::Ignored, &pieces[..]),
        Effect::Redundant => (pb::FrameEffect::Redundant, &[][..]),
    };
    pb::FrameStep {
        operation: step.index as u32,
        piece: Some(piece(&step.operation.piece())),
        action: step.operation.action() as i32,
        effect: effect.into(),
        unsupported: unsupported.iter().map(piece).collect(),
    }
}

fn piece(piece: &Piece) -> pb::Piece {
    pb::Piece { x: piece.x.into(), y: piece.y.into(), kind: piece.kind as i32 }
}
