//! Draws the rectangle of possible starts as the queries are undone.

use super::Draw;
use super::canvas::{Canvas, Ink};
use crate::problems::ball::{Ball, Direction, Input, Rectangle, Step, Trace};
use crate::words::counted;

/// A larger grid is drawn to scale, in this many rows and columns.
const MOST_ROWS: u32 = 12;
const MOST_COLUMNS: u32 = 20;

impl Draw for Ball {
    fn steps(input: &Input<'_>, trace: &Trace, first: usize) -> Canvas {
        steps(input, trace, first)
    }

    fn ending(answer: &u64, claim: Option<&i64>) -> (Canvas, Option<Canvas>) {
        ending(*answer, claim.copied())
    }
}

fn steps(input: &Input<'_>, trace: &Trace, first: usize) -> Canvas {
    let ((n, m), (x, y)) = (input.grid(), input.target());
    let scale = if n > MOST_ROWS || m > MOST_COLUMNS { ", drawn to scale" } else { "" };
    let mut canvas = Canvas::text(
        &format!("{n} x {m} cells{scale}; the target T is row {x}, column {y}."),
        Ink::Plain,
    );
    canvas.line(
        "The queries are undone, last first. # is where the ball can be and still end on T.",
        Ink::Plain,
    );
    canvas.below(Canvas::titled("Before", starts(input, trace.before)));
    for (Step { index, query, starts: rectangle }, number) in trace.steps.iter().zip(first..) {
        let way = match query.direction {
            Direction::Left => "left",
            Direction::Right => "right",
            Direction::Up => "up",
            Direction::Down => "down",
        };
        let title = format!("Step {number}: undo queries[{index}], {way} by {}", query.distance);
        canvas.below(Canvas::titled(&title, starts(input, *rectangle)));
    }
    if let Some(query) = trace.emptied_by {
        let step = input.queries().len() - 1 - query;
        canvas.below(Canvas::text(
            &format!("No start is left after step {step}, which undoes queries[{query}]."),
            Ink::Bad,
        ));
    }
    canvas
}

fn starts(input: &Input<'_>, rectangle: Option<Rectangle>) -> Canvas {
    let ((n, m), (x, y)) = (input.grid(), input.target());
    let (rows, columns) = (n.min(MOST_ROWS), m.min(MOST_COLUMNS));
    let row_of = |row: u32| (u64::from(row) * u64::from(rows) / u64::from(n)) as u32;
    let column_of = |column: u32| (u64::from(column) * u64::from(columns) / u64::from(m)) as u32;
    let mut canvas = Canvas::default();
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let inside = rectangle.is_some_and(|Rectangle { top, bottom, left, right }| {
            (row_of(top)..=row_of(bottom)).contains(&row)
                && (column_of(left)..=column_of(right)).contains(&column)
        });
        let (text, ink) = match (inside, (row, column) == (row_of(x), column_of(y))) {
            (true, true) => ("#T", Ink::Tile(0)),
            (true, false) => ("##", Ink::Tile(0)),
            (false, true) => (" T", Ink::Heading),
            (false, false) => (" .", Ink::Faint),
        };
        canvas.write(row as usize, 2 * column as usize, text, ink);
    }
    canvas.beside(rectangle.map_or_else(
        || Canvas::text("empty", Ink::Bad),
        |rectangle| {
            let mut notes = Canvas::text(
                &format!("rows {} to {}", rectangle.top, rectangle.bottom),
                Ink::Plain,
            );
            notes.line(&format!("columns {} to {}", rectangle.left, rectangle.right), Ink::Plain);
            notes.line(&counted(rectangle.area(), "cell"), Ink::Plain);
            notes
        },
    ));
    canvas
}

/// The answer, and the output if it is a number that can be shown; `^` marks the digits that differ.
fn ending(answer: u64, printed: Option<i64>) -> (Canvas, Option<Canvas>) {
    let answer = answer.to_string();
    let Some(printed) = printed.filter(|&printed| printed != i64::MAX && printed != i64::MIN)
    else {
        return (Canvas::text(&answer, Ink::Plain), None);
    };
    let printed = printed.to_string();
    let width = answer.len().max(printed.len());
    let (answer, printed) = (format!("{answer:>width$}"), format!("{printed:>width$}"));
    let marks: String =
        answer.chars().zip(printed.chars()).map(|(a, b)| if a == b { ' ' } else { '^' }).collect();
    let marked = |number: &str| {
        let mut canvas = Canvas::text(number, Ink::Plain);
        if answer != printed {
            canvas.line(marks.trim_end(), Ink::Bad);
        }
        canvas
    };
    (marked(&answer), Some(marked(&printed)))
}
