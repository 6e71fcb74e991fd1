//! Watches the solver to tell which apps each command moved, and in which rounds.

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

/// Every app after one round of a command, by ascending id. In a round, an app moves by one cell
/// or stays.
pub type Round = Vec<Placed>;

/// One app after a round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placed {
    /// Its id.
    pub id: u8,
    /// The length of its side.
    pub size: usize,
    /// The row and column of its top-left cell. An app that is re-entering is partly off the board.
    pub corner: [isize; 2],
    /// What it did in this round.
    pub motion: Motion,
}

/// What an app did in one round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    /// Nothing.
    Stayed,
    /// It moved on the board.
    Pushed,
    /// It left whole, and its front came in at the opposite edge.
    Wrapped,
    /// It wrapped in an earlier round, and came further in.
    Entering,
}

impl Step {
    /// The solver's rounds for this command, which started from `before`.
    ///
    /// The solver keeps a wrapping app's rear at the edge that it left. That rear pushes nothing,
    /// and moves in every round anyway, so the app can be shown whole, as the statement has it.
    pub fn rounds(&self, before: &Board) -> Vec<Round> {
        let sides = [before.rows(), before.columns()].map(usize::cast_signed);
        let (axis, forwards) = match self.arrow {
            Arrow::Right => (1, 1),
            Arrow::Down => (0, 1),
            Arrow::Left => (1, -1),
            Arrow::Up => (0, -1),
        };
        let place = |App { id, row, column, size }| {
            let corner = [row, column].map(usize::cast_signed);
            Placed { id, size, corner, motion: Motion::Stayed }
        };
        let (mut apps, mut rounds): (Round, _) =
            (before.apps().into_iter().map(place).collect(), Vec::new());
        push_all(before, [(self.id, self.arrow)].into_iter(), |moving| {
            for Placed { size, corner, motion, .. } in &mut apps {
                let [row, column] = [0, 1].map(|at| corner[at].rem_euclid(sides[at]) as usize);
                let on_board = 0..=sides[axis] - size.cast_signed();
                let (from, to) = (corner[axis], corner[axis] + forwards);
                (*motion, corner[axis]) = match (on_board.contains(&from), on_board.contains(&to)) {
                    _ if moving[row] >> column & 1 == 0 => (Motion::Stayed, from),
                    (true, true) => (Motion::Pushed, to),
                    (true, false) => (Motion::Wrapped, to - forwards * sides[axis]),
                    (false, _) => (Motion::Entering, to),
                };
            }
            rounds.push(apps.clone());
        });
        rounds
    }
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
