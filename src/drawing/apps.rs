//! Draws boards, and what each command did to them.

use super::Draw;
use super::canvas::{Canvas, Ink};
use crate::problems::Table;
use crate::problems::apps::{Apps, Arrow, Board, Input, Move, Step, Trace};

/// Moves listed beside one board. The board marks them all.
const MOVES_LISTED: usize = 16;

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
    trace.steps.iter().for_each(|step| canvas.below(draw_step(step)));
    canvas
}

fn draw_step(Step { command, id, arrow, moves, after }: &Step) -> Canvas {
    let mark = |_, id| {
        let moved = moves.iter().find(|moved| i32::from(moved.to.id) == id)?;
        Some((if moved.wrapped { "~" } else { "*" }, Ink::Tile(moved.to.id)))
    };
    let mut body = board(&after.to_table(), mark);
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
    body.beside(notes);
    let way = match arrow {
        Arrow::Right => "right",
        Arrow::Down => "down",
        Arrow::Left => "left",
        Arrow::Up => "up",
    };
    Canvas::titled(&format!("Step {command}: push app {id} {way}"), body)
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

/// `mark` is given each cell's index and value, and may put a sign after it.
fn board(table: &Table, mark: impl Fn(usize, i32) -> Option<(&'static str, Ink)>) -> Canvas {
    let digits = table.cells().iter().map(|cell| cell.to_string().len()).max().unwrap_or(0).max(2);
    let mut canvas = Canvas::default();
    for (index, &cell) in table.cells().iter().enumerate() {
        let (row, column) = (index / table.width(), index % table.width() * (digits + 1));
        let (label, ink) = if cell == 0 {
            (".".into(), Ink::Faint)
        } else {
            (cell.to_string(), Ink::Tile(cell as u8))
        };
        canvas.write(row, column, &format!("{label:>digits$} "), ink);
        if let Some((sign, ink)) = mark(index, cell) {
            canvas.write(row, column + digits, sign, ink);
        }
    }
    canvas
}
