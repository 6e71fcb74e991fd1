//! Writes a `CaseResult`.

use super::writer::Writer;
use crate::grading::{Case, CaseError, Judgement, Source, clip};
use crate::limits::MAX_ID_BYTES;
use crate::problems::Answer;
use crate::problems::apps::Board;
use crate::problems::frame::Piece;
use crate::wire::tags::{self, CaseResult};
use crate::wire::{json, pb};

/// Writes the result of a case that has an answer, in the form that the case came in.
#[inline]
pub fn write_answer(
    out: &mut Writer,
    case: &Case<'_>,
    answer: &Answer,
    judgement: Option<&Judgement>,
) {
    out.message(CaseResult::ANSWER, |out| match (&case.source, answer) {
        (Some(Source::Statement(..)), _) => {
            out.text(tags::Answer::JSON, |text| json::write_answer(text, answer))
        }
        (_, Answer::Apps(board)) => out.message(tags::Answer::APPS, |out| write_board(out, board)),
        (_, Answer::Ball(count)) => out.uint(tags::Answer::BALL, *count),
        (_, Answer::Frame(pieces)) => {
            out.message(tags::Answer::FRAME, |out| write_structure(out, pieces))
        }
    });
    if let Some(Judgement { verdict, detail }) = judgement {
        out.message(CaseResult::JUDGEMENT, |out| {
            out.uint(tags::Judgement::VERDICT, pb::Verdict::from(*verdict) as u64);
            out.bytes(tags::Judgement::DETAIL, detail);
        });
    }
}

/// Writes the fields that tell which case a result is for.
#[inline(always)]
pub fn write_identity(out: &mut Writer, case: &Case<'_>, index: u64) {
    out.bytes(CaseResult::ID, clip(&case.id, MAX_ID_BYTES).as_bytes());
    out.uint(CaseResult::INDEX, index);
    out.uint(CaseResult::PROBLEM, case.kind.map_or(0, |kind| pb::Problem::from(kind) as u64));
    case.ignored_keys.iter().for_each(|key| out.bytes(CaseResult::IGNORED_KEYS, key));
}

/// Writes a `CaseError` as the field `tag`.
pub fn write_error(out: &mut Writer, tag: u32, error: &CaseError) {
    out.message(tag, |out| {
        out.bytes(tags::CaseError::MESSAGE, &error.message);
        out.uint(tags::CaseError::CODE, pb::ErrorCode::from(error.code) as u64);
    });
}

#[inline]
pub(super) fn write_board(out: &mut Writer, board: &Board) {
    out.uint(tags::Board::ROWS, board.rows() as u64);
    out.uint(tags::Board::COLUMNS, board.columns() as u64);
    out.column(tags::Board::CELLS, board.cells().iter().map(|&id| id.into()));
}

#[inline]
pub(super) fn write_structure(out: &mut Writer, pieces: &[Piece]) {
    out.column(tags::Structure::XS, pieces.iter().map(|piece| piece.x));
    out.column(tags::Structure::YS, pieces.iter().map(|piece| piece.y));
    out.column(tags::Structure::KINDS, pieces.iter().map(|piece| piece.kind as u16));
}
