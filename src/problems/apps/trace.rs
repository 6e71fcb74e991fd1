//! Watches the solver to tell which apps each command moved.

use std::ops::Range;

use super::board::{App, Arrow, Board};
use super::input::Input;
use super::solver::{Rows, push_all};
use crate::problems::problem::Page;

/// Some consecutive commands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trace {
    /// The board before the first of them.
    pub before: Board,
    /// What each did.
    pub steps: Vec<Step>,
}

/// What one command did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// The command's position in the list.
    pub command: usize,
    /// The app that it pushed.
    pub id: u8,
    /// The way it pushed.
    pub arrow: Arrow,
    /// The apps that moved, by ascending id.
    pub moves: Vec<Move>,
    /// The board afterwards.
    pub after: Board,
}

/// One app's journey during one command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Move {
    /// The app before the command.
    pub from: App,
    /// The app after it; the same as `from` after a whole lap.
    pub to: App,
    /// Whether it left by one edge and re-entered by the other.
    pub wrapped: bool,
}

pub(super) fn page(input: &Input<'_>, steps: Range<usize>) -> Page<Trace> {
    let before = push_all(input.board(), input.commands().take(steps.start), |_| {});
    let mut board = before.clone();
    let wanted = input.commands().enumerate().skip(steps.start).take(steps.len());
    let steps = wanted.map(|(command, (id, arrow))| {
        let moves = watch(&mut board, id, arrow);
        Step { command, id, arrow, moves, after: board.clone() }
    });
    Page { total_steps: input.commands().len(), trace: Trace { steps: steps.collect(), before } }
}

/// Runs one command. An app first steps from where it began, so it moved if that cell ever did.
pub(super) fn watch(board: &mut Board, id: u8, arrow: Arrow) -> Vec<Move> {
    let mut stepped = Rows::default();
    let after = push_all(board, [(id, arrow)].into_iter(), |moving| {
        stepped = std::array::from_fn(|row| stepped[row] | moving[row]);
    });
    let journeys = std::mem::replace(board, after).apps().into_iter().zip(board.apps());
    journeys
        .filter(|(from, _)| stepped[from.row] >> from.column & 1 == 1)
        .map(|(from, to)| {
            // No app travels more than a lap, so one that is not ahead has wrapped.
            let wrapped = match arrow {
                Arrow::Right => to.column <= from.column,
                Arrow::Down => to.row <= from.row,
                Arrow::Left => to.column >= from.column,
                Arrow::Up => to.row >= from.row,
            };
            Move { from, to, wrapped }
        })
        .collect()
}
