//! Writes a page of steps.

use super::result::{write_board, write_structure};
use super::writer::Writer;
use crate::problems::frame::Effect;
use crate::problems::{Trace, apps, ball, frame};
use crate::wire::pb;
use crate::wire::tags::{AppsTrace, ExplainResponse, FrameTrace};

/// Writes the `trace` of an `ExplainResponse`.
pub fn write_trace(out: &mut Writer, trace: &Trace) {
    match trace {
        Trace::Apps(trace) => out.message(ExplainResponse::APPS, |out| {
            out.message(AppsTrace::BEFORE, |out| write_board(out, &trace.before));
            trace.steps.iter().for_each(|step| out.generated(AppsTrace::STEPS, &apps_step(step)));
        }),
        Trace::Ball(trace) => {
            let trace = pb::BallTrace {
                before: trace.before.map(rectangle),
                steps: trace.steps.iter().map(ball_step).collect(),
                emptied_by: trace.emptied_by.map(|query| query as u32),
            };
            out.generated(ExplainResponse::BALL, &trace);
        }
        Trace::Frame(trace) => out.message(ExplainResponse::FRAME, |out| {
            out.message(FrameTrace::BEFORE, |out| write_structure(out, &trace.before));
            trace.steps.iter().for_each(|step| out.generated(FrameTrace::STEPS, &frame_step(step)));
        }),
    }
}

fn apps_step(step: &apps::Step) -> pb::AppsStep {
    let moves = step.moves.iter().map(|&apps::Move { from, to, wrapped }| pb::AppMove {
        app_id: from.id.into(),
        size: from.size as u32,
        from_row: from.row as u32,
        from_column: from.column as u32,
        to_row: to.row as u32,
        to_column: to.column as u32,
        wrapped,
    });
    pb::AppsStep {
        command: step.command as u32,
        app_id: step.id.into(),
        arrow: step.arrow as i32,
        moves: moves.collect(),
    }
}

fn ball_step(step: &ball::Step) -> pb::BallStep {
    pb::BallStep {
        query: step.index as u32,
        direction: step.query.direction as i32,
        distance: step.query.distance,
        starts: step.starts.map(rectangle),
    }
}

fn rectangle(ball::Rectangle { top, bottom, left, right }: ball::Rectangle) -> pb::Rectangle {
    pb::Rectangle { top, bottom, left, right }
}

fn frame_step(step: &frame::Step) -> pb::FrameStep {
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

fn piece(piece: &frame::Piece) -> pb::Piece {
    pb::Piece { x: piece.x.into(), y: piece.y.into(), kind: piece.kind as i32 }
}
