//! Validation of an apps input.

use std::borrow::Cow;

use super::board::{Arrow, Board, MAX_SIDE};
use super::squares;
use crate::problems::bounds::{Bounds, InputError, Rule, Strictness};
use crate::problems::list::List;
use crate::problems::parameters::Parameters;

const SIDE: (u32, u32) = (1, MAX_SIDE as u32);
const ROWS: Bounds = Bounds { name: "the number of rows", statement: (2, 10), worker: SIDE };
const COLUMNS: Bounds = Bounds { name: "the number of columns", ..ROWS };
const CELL: Bounds = Bounds { name: "id", statement: (0, 100), worker: (0, 255) };
const COMMANDS: Bounds =
    Bounds { name: "the number of commands", statement: (1, 1_000), worker: (0, 10_000) };
pub(super) const BOUNDS: [Bounds; 4] = [ROWS, COLUMNS, CELL, COMMANDS];

/// An apps input as a caller sent it.
#[derive(Debug, Clone)]
pub struct Unchecked<'a> {
    /// The board's height.
    pub rows: i64,
    /// The board's width.
    pub columns: i64,
    /// The board, row by row.
    pub cells: List<'a, 1>,
    /// Each command's app, and the code of its [`Arrow`].
    pub commands: List<'a, 2>,
}

impl<'a> Unchecked<'a> {
    #[inline(always)]
    pub(super) fn view(parameters: &'a Parameters) -> Result<Self, InputError> {
        let (board, commands) = (&parameters.tables[0], &parameters.tables[1]);
        board.check_width("board", board.width())?;
        Ok(Self {
            rows: board.height() as i64,
            columns: board.width() as i64,
            cells: List::Rows(board),
            commands: List::of(commands, "commands")?,
        })
    }
}

pub(super) fn parameters(board: &Board, commands: impl Iterator<Item = (u8, Arrow)>) -> Parameters {
    let commands = commands.map(|(id, arrow)| [id, arrow as u8]).collect();
    Parameters::new([], [board.to_table(), commands])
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
    pub(super) fn new(
        unchecked: &Unchecked<'a>,
        strictness: Strictness,
    ) -> Result<Self, InputError> {
        let board = board(unchecked, strictness)?;
        let mut on_board = [false; 256];
        squares::check(&board, &mut on_board).map_err(|(row, column)| {
            let id = board.cells()[row * board.columns() + column];
            InputError::Invalid(format!(
                "board[{row}][{column}]: app {id} does not fill one square"
            ))
        })?;
        if strictness == Strictness::Strict {
            numbered_from_one(&on_board)?;
        }

        let commands = &unchecked.commands;
        commands.check_length(["app_ids", "arrows"], COMMANDS.under(strictness))?;
        commands
            .check("commands", [Rule::new("id", 1, u8::MAX.into()), Rule::new("arrow", 1, 4)])?;
        let app_ids = commands.bytes::<0>();
        if let Some(index) = app_ids.iter().position(|&id| !on_board[usize::from(id)]) {
            return Err(InputError::Invalid(format!(
                "commands[{index}]: id is {}, expected an app that is on the board",
                app_ids[index]
            )));
        }
        Ok(Self { board, app_ids, arrows: commands.bytes::<1>() })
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
fn board(unchecked: &Unchecked<'_>, strictness: Strictness) -> Result<Board, InputError> {
    let side =
        |bounds: Bounds, length| bounds.under(strictness).check(length).map_err(|e| e.at("board"));
    let (rows, columns) =
        (side(ROWS, unchecked.rows)? as usize, side(COLUMNS, unchecked.columns)? as usize);
    if unchecked.cells.len() != rows * columns {
        return Err(InputError::Invalid(format!(
            "board: cells has length {}, expected {} for {rows} rows of {columns}",
            unchecked.cells.len(),
            rows * columns
        )));
    }
    if let Some((index, error)) = unchecked.cells.first_fault([CELL.under(strictness)]) {
        return Err(error.at(format!("board[{}][{}]", index / columns, index % columns)));
    }
    let mut board = Board::empty(rows, columns);
    unchecked.cells.copy_bytes(board.cells_mut());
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
