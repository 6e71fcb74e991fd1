//! Reads each problem's typed input. A message that occurs twice is merged, as protobuf demands.

use super::column::Scalar::{Enum, Fixed32, Uint32};
use super::column::append;
use super::reader::Fields;
use crate::grading::CaseError;
use crate::problems::{Column, apps, ball, frame};
use crate::wire::tags::{AppsInput, BallInput, Board, FrameInput};

/// Stands for a ball coordinate that is not set. No `uint32` is negative.
pub(super) const UNSET: i64 = -1;

// The inputs before any field is read. As constants, each is one plain copy.
const NONE: Column<'_> = Column::Bytes(&[]);
pub(super) const APPS: apps::Raw<'_> =
    apps::Raw { rows: 0, columns: 0, cells: NONE, app_ids: NONE, arrows: NONE };
pub(super) const BALL: ball::Raw<'_> =
    ball::Raw { n: 0, m: 0, x: UNSET, y: UNSET, directions: NONE, distances: NONE };
pub(super) const FRAME: frame::Raw<'_> =
    frame::Raw { n: 0, xs: NONE, ys: NONE, kinds: NONE, actions: NONE };

#[inline(never)]
pub(super) fn merge_apps<'a>(
    raw: &mut apps::Raw<'a>,
    mut fields: Fields<'a>,
) -> Result<(), CaseError> {
    while let Some(field) = fields.read()? {
        match field.tag {
            AppsInput::BOARD => merge_board(raw, field.message()?)?,
            AppsInput::APP_IDS => append(&mut raw.app_ids, field, Uint32, "app_ids")?,
            AppsInput::ARROWS => append(&mut raw.arrows, field, Enum, "arrows")?,
            _ => {}
        }
    }
    Ok(())
}

#[inline(always)]
fn merge_board<'a>(raw: &mut apps::Raw<'a>, mut fields: Fields<'a>) -> Result<(), CaseError> {
    while let Some(field) = fields.read()? {
        match field.tag {
            Board::ROWS => raw.rows = field.uint32()?.into(),
            Board::COLUMNS => raw.columns = field.uint32()?.into(),
            Board::CELLS => append(&mut raw.cells, field, Uint32, "cells")?,
            _ => {}
        }
    }
    Ok(())
}

#[inline(never)]
pub(super) fn merge_ball<'a>(
    raw: &mut ball::Raw<'a>,
    mut fields: Fields<'a>,
) -> Result<(), CaseError> {
    while let Some(field) = fields.read()? {
        match field.tag {
            BallInput::N => raw.n = field.uint32()?.into(),
            BallInput::M => raw.m = field.uint32()?.into(),
            BallInput::X => raw.x = field.uint32()?.into(),
            BallInput::Y => raw.y = field.uint32()?.into(),
            BallInput::DIRECTIONS => append(&mut raw.directions, field, Enum, "directions")?,
            BallInput::DISTANCES => append(&mut raw.distances, field, Fixed32, "distances")?,
            _ => {}
        }
    }
    Ok(())
}

#[inline(never)]
pub(super) fn merge_frame<'a>(
    raw: &mut frame::Raw<'a>,
    mut fields: Fields<'a>,
) -> Result<(), CaseError> {
    while let Some(field) = fields.read()? {
        match field.tag {
            FrameInput::N => raw.n = field.uint32()?.into(),
            FrameInput::XS => append(&mut raw.xs, field, Uint32, "xs")?,
            FrameInput::YS => append(&mut raw.ys, field, Uint32, "ys")?,
            FrameInput::KINDS => append(&mut raw.kinds, field, Enum, "kinds")?,
            FrameInput::ACTIONS => append(&mut raw.actions, field, Enum, "actions")?,
            _ => {}
        }
    }
    Ok(())
}
