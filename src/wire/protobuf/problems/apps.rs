//! `AppsInput`, `Board` and `AppsTrace`.

use super::Typed;
use crate::grading::CaseError;
use crate::problems::List;
use crate::problems::apps::{Apps, Board, Move, Step, Trace, Unchecked};
use crate::wire::pb;
use crate::wire::protobuf::column::Scalar::{Enum, Uint32};
use crate::wire::protobuf::column::append;
use crate::wire::protobuf::{Fields, Writer};
use crate::wire::tags::{self, AppsInput, AppsTrace};

impl Typed for Apps {
    const CODE: pb::Problem = pb::Problem::Apps;
    const INPUT: u32 = tags::TestCase::APPS;

    #[inline(always)]
    fn empty<'a>() -> Self::Unchecked<'a> {
        const { Unchecked { rows: 0, columns: 0, cells: List::EMPTY, commands: List::EMPTY } }
    }

    #[inline(never)]
    fn merge<'a>(input: &mut Self::Unchecked<'a>, mut fields: Fields<'a>) -> Result<(), CaseError> {
        while let Some(field) = fields.read()? {
            match field.tag {
                AppsInput::BOARD => merge_board(input, field.message()?)?,
                AppsInput::APP_IDS => {
                    append(input.commands.column_mut(0), field, Uint32, "app_ids")?
                }
                AppsInput::ARROWS => append(input.commands.column_mut(1), field, Enum, "arrows")?,
                _ => {}
            }
        }
        Ok(())
    }

    #[inline]
    fn write_typed_answer(out: &mut Writer, board: &Board) {
        write_board(out, tags::Answer::APPS, board);
    }

    fn write_trace(out: &mut Writer, trace: &Trace) {
        out.message(tags::ExplainResponse::APPS, |out| {
            write_board(out, AppsTrace::BEFORE, &trace.before);
            trace.steps.iter().for_each(|own| out.generated(AppsTrace::STEPS, &step(own)));
        });
    }
}

#[inline(always)]
fn merge_board<'a>(input: &mut Unchecked<'a>, mut fields: Fields<'a>) -> Result<(), CaseError> {
    while let Some(field) = fields.read()? {
        match field.tag {
            tags::Board::ROWS => input.rows = field.uint32()?.into(),
            tags::Board::COLUMNS => input.columns = field.uint32()?.into(),
            tags::Board::CELLS => append(input.cells.column_mut(0), field, Uint32, "cells")?,
            _ => {}
        }
    }
    Ok(())
}

#[inline]
fn write_board(out: &mut Writer, tag: u32, board: &Board) {
    out.message(tag, |out| {
        out.uint(tags::Board::ROWS, board.rows() as u64);
        out.uint(tags::Board::COLUMNS, board.columns() as u64);
        out.column(tags::Board::CELLS, board.cells().iter().map(|&id| id.into()));
    });
}

fn step(step: &Step) -> pb::AppsStep {
    let moves = step.moves.iter().map(|&Move { from, to, wrapped }| pb::AppMove {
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
