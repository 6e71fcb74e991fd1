//! Draws boards, and what each command did to them.

mod board;
mod rounds;

use board::board;

use super::Draw;
use super::canvas::{Canvas, Ink};
use crate::problems::Table;
use crate::problems::apps::{Apps, Arrow, Board, Input, Move, Step, Trace};

/// Moves listed beside one board. The board marks them all.
const MOVES_LISTED: usize = 16;
/// Rounds drawn on one page. Any one command fits: an app of side `s` adds at most `s - 1` rounds
/// to the first, which makes 65 for a largest board full of 2 x 2 apps.
const ROUNDS_DRAWN: usize = 100;

impl Draw for Apps {
    fn steps(_: &Input<'_>, trace: &Trace, _: usize) -> Canvas {
        steps(trace)
    }

    fn ending(answer: &Board, claim: Option<&Table>) -> (Canvas, Option<Canvas>) {
        ending(answer, claim)
    }
}

fn steps(trace: &Trace) -> Canvas {
    let mut canvas = Canvas::titled("Before", board(&trace.before.to_table(), |_, _| None));
    if !trace.steps.is_empty() {
        let mut key = Canvas::default();
        key.write(1, 0, "* moved, ~ wrapped round the edge", Ink::Faint);
        key.write(2, 0, "places are (row, column) of the top-left cell", Ink::Faint);
        canvas.beside(key);
    }
    let (mut before, mut rounds_left) = (&trace.before, ROUNDS_DRAWN);
    for step in &trace.steps {
        let Step { command, id, arrow, after, .. } = step;
        let (rounds, mut notes) = (step.rounds(before), list(&step.moves));
        let body = if (2..=rounds_left).contains(&rounds.len()) {
            rounds_left -= rounds.len();
            rounds::draw(&rounds, before, *arrow, notes)
        } else {
            if rounds.len() > 1 {
                let hint = format!("--steps {command} draws its {} rounds", rounds.len());
                notes.line(&hint, Ink::Faint);
            }
            let mut body = marked_board(step);
            body.beside(notes);
            body
        };
        let way = match arrow {
            Arrow::Right => "right",
            Arrow::Down => "down",
            Arrow::Left => "left",
            Arrow::Up => "up",
        };
        canvas.below(Canvas::titled(&format!("Step {command}: push app {id} {way}"), body));
        before = after;
    }
    canvas
}

/// The board after a step, with a sign on each app that moved.
fn marked_board(Step { moves, after, .. }: &Step) -> Canvas {
    board(&after.to_table(), |_, id| {
        let moved = moves.iter().find(|moved| i32::from(moved.to.id) == id)?;
        Some((if moved.wrapped { "~" } else { "*" }, Ink::Tile(moved.to.id)))
    })
}

fn list(moves: &[Move]) -> Canvas {
    let mut notes = Canvas::default();
    for Move { from, to, wrapped } in moves.iter().take(MOVES_LISTED) {
        let how = match (wrapped, from == to) {
            (true, true) => ", a whole lap",
            (true, false) => ", wrapped",
            (false, _) => "",
        };
        let places = format!("({}, {}) -> ({}, {})", from.row, from.column, to.row, to.column);
        notes.line(&format!("app {}: {places}{how}", from.id), Ink::Plain);
    }
    if moves.len() > MOVES_LISTED {
        notes.line(&format!("and {} more", moves.len() - MOVES_LISTED), Ink::Faint);
    }
    notes
}

/// The answer, and the output if it is a board of the same shape; `!` marks where they differ.
fn ending(answer: &Board, printed: Option<&Table>) -> (Canvas, Option<Canvas>) {
    let answer = answer.to_table();
    let printed = printed.filter(|printed| {
        let drawable = printed.cells().iter().all(|cell| (-99..1_000).contains(cell));
        drawable
            && printed.height() == answer.height()
            && printed.first_row_not(answer.width()).is_none()
    });
    let mark = |index: usize, _| {
        (printed?.cells()[index] != answer.cells()[index]).then_some(("!", Ink::Bad))
    };
    (board(&answer, mark), printed.map(|printed| board(printed, mark)))
}
