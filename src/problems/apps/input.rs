//! Validation of an apps input.

use std::borrow::Cow;

use super::board::{Arrow, Board, MAX_SIDE};
use super::squares;
use crate::problems::bounds::{Bounds, InputError, Limits, Rule};
use crate::problems::column::{Column, list_length};
use crate::problems::problem::Parameters;

const SIDE: (u32, u32) = (1, MAX_SIDE as u32);
const ROWS: Bounds = Bounds { name: "the number of rows", statement: (2, 10), worker: SIDE };
const COLUMNS: Bounds = Bounds { name: "the number of columns", ..ROWS };
const CELL: Bounds = Bounds { name: "id", statement: (0, 100), worker: (0, 255) };
const COMMANDS: Bounds =
    Bounds { name: "the number of commands", statement: (1, 1_000), worker: (0, 10_000) };
pub(super) const BOUNDS: [Bounds; 4] = [ROWS, COLUMNS, CELL, COMMANDS];

/// An apps input as a caller sent it.
#[derive(Debug, Clone, Default)]
pub struct Raw<'a> {
    /// The board's height.
    pub rows: i64,
    /// The board's width.
    pub columns: i64,
    /// The board, row by row.
    pub cells: Column<'a>,
    /// The app that each command pushes.
    pub app_ids: Column<'a>,
    /// The code of each command's [`Arrow`].
    pub arrows: Column<'a>,
}

impl<'a> Raw<'a> {
    pub(super) fn read(parameters: &'a Parameters) -> Result<Self, InputError> {
        let [board, commands] = &parameters.tables;
        board.check_width("board", board.width())?;
        let [app_ids, arrows] = commands.columns("commands")?;
        Ok(Self {
            rows: board.height() as i64,
            columns: board.width() as i64,
            cells: Column::Wide { cells: board.cells().into(), stride: 1 },
            app_ids,
            arrows,
        })
    }
}

pub(super) fn parameters(board: &Board, commands: impl Iterator<Item = (u8, Arrow)>) -> Parameters {
    let commands = commands.map(|(id, arrow)| [id, arrow as u8]).collect();
    Parameters { tables: [board.to_table(), commands], ..Parameters::default() }
}

/// A board of square apps, and commands for apps that are on it.
#[derive(Debug, Clone)]
pub struct Input<'a> {
    board: Board,
    app_ids: Cow<'a, [u8]>,
    arrows: Cow<'a, [u8]>,
}

impl<'a> Input<'a> {
    #[inline(always)]
    pub(super) fn new(raw: &Raw<'a>, limits: Limits) -> Result<Self, InputError> {
        let board = board(raw, limits)?;
        let mut on_board = [false; 256];
        squares::check(&board, &mut on_board).map_err(|(row, column)| {
            let id = board.cells()[row * board.columns() + column];
            InputError::Invalid(format!(
                "board[{row}][{column}]: app {id} does not fill one square"
            ))
        })?;
        if limits == Limits::Statement {
            numbered_from_one(&on_board)?;
        }

        let columns = [("app_ids", &raw.app_ids), ("arrows", &raw.arrows)];
        list_length(columns, COMMANDS.under(limits))?;
        raw.app_ids.check("commands", Rule::new("id", 1, u8::MAX.into()))?;
        raw.arrows.check("commands", Rule::new("arrow", 1, 4))?;
        let app_ids = raw.app_ids.to_bytes();
        if let Some(index) = app_ids.iter().position(|&id| !on_board[usize::from(id)]) {
            return Err(InputError::Invalid(format!(
                "commands[{index}]: id is {}, expected an app that is on the board",
                app_ids[index]
            )));
        }
        Ok(Self { board, app_ids, arrows: raw.arrows.to_bytes() })
    }

    /// The board before the first command.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Each command's app and arrow.
    #[inline]
    pub fn commands(&self) -> impl ExactSizeIterator<Item = (u8, Arrow)> {
        self.app_ids.iter().zip(&*self.arrows).map(|(&id, &code)| (id, Arrow::from_code(code)))
    }
}

#[inline(always)]
fn board(raw: &Raw<'_>, limits: Limits) -> Result<Board, InputError> {
    let side =
        |bounds: Bounds, length| bounds.under(limits).check(length).map_err(|e| e.at("board"));
    let (rows, columns) = (side(ROWS, raw.rows)? as usize, side(COLUMNS, raw.columns)? as usize);
    if raw.cells.len() != rows * columns {
        return Err(InputError::Invalid(format!(
            "board: cells has length {}, expected {} for {rows} rows of {columns}",
            raw.cells.len(),
            rows * columns
        )));
    }
    let rule = CELL.under(limits);
    if let Some((index, id)) = raw.cells.first_outside(rule) {
        return Err(rule.refuse(id).at(format!("board[{}][{}]", index / columns, index % columns)));
    }
    let mut board = Board::empty(rows, columns);
    board.cells_mut().copy_from_slice(&raw.cells.to_bytes());
    Ok(board)
}

fn numbered_from_one(on_board: &[bool; 256]) -> Result<(), InputError> {
    let highest = on_board.iter().rposition(|&present| present).unwrap_or(1);
    match (1..=highest).find(|&id| !on_board[id]) {
        None => Ok(()),
        Some(id) => Err(InputError::Limit(format!(
            "board: app {id} is missing, expected ids from 1 without gaps (the statement's limit)"
        ))),
    }
}
