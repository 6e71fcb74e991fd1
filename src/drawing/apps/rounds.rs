//! Draws a push round by round. An app that wraps stays whole, and comes in over a line that
//! stands for the board's edge.

use super::board::{cell, cell_width};
use crate::drawing::canvas::{Canvas, Ink};
use crate::problems::apps::{Arrow, Board, Motion, Placed, Round};

/// Apps named in one note. The board marks them all.
const APPS_NAMED: usize = 8;

/// The rounds of a push on `board`, with `summary` beside the last.
pub(super) fn draw(rounds: &[Round], board: &Board, arrow: Arrow, summary: Canvas) -> Canvas {
    let (stage, mut canvas) = (Stage::new(rounds, board, arrow), Canvas::default());
    let mut summary = Some(Canvas::titled("The whole step", summary));
    for (round, number) in rounds.iter().zip(1..) {
        let title = format!("Round {number} of {}", rounds.len());
        let mut notes = Canvas::titled(&title, notes(round, arrow));
        if let Some(summary) = summary.take_if(|_| number == rounds.len()) {
            notes.below(summary);
        }
        let mut body = stage.draw(round);
        body.beside(notes);
        canvas.below(body);
    }
    canvas
}

fn notes(round: &Round, arrow: Arrow) -> Canvas {
    let wrapped = match arrow {
        Arrow::Right => "out at the right, in at the left",
        Arrow::Down => "out at the bottom, in at the top",
        Arrow::Left => "out at the left, in at the right",
        Arrow::Up => "out at the top, in at the bottom",
    };
    let mut notes = Canvas::default();
    for (motion, words) in [
        (Motion::Entering, "one cell further in"),
        (Motion::Pushed, "pushed one cell"),
        (Motion::Wrapped, wrapped),
    ] {
        let apps = round.iter().filter(|app| app.motion == motion);
        let ids: Vec<String> = apps.map(|app| app.id.to_string()).collect();
        let apps = match ids.len() {
            0 => continue,
            1 => format!("app {}", ids[0]),
            2..=APPS_NAMED => format!("apps {}", ids.join(", ")),
            many => format!("{many} apps"),
        };
        notes.line(&format!("{apps}: {words}"), Ink::Plain);
    }
    notes
}

/// The board, and room beyond the edge at which apps come in. Pairs are `[row, column]`.
struct Stage {
    sides: [usize; 2],
    /// The characters of a cell.
    pitch: [usize; 2],
    /// The axis of the push.
    axis: usize,
    /// The first place on that axis that is drawn, and the first after the line.
    first: isize,
    edge: isize,
}

impl Stage {
    fn new(rounds: &[Round], board: &Board, arrow: Arrow) -> Self {
        let sides = [board.rows(), board.columns()];
        let axis = usize::from(matches!(arrow, Arrow::Right | Arrow::Left));
        let backwards = matches!(arrow, Arrow::Left | Arrow::Up);
        Self {
            sides,
            pitch: [1, cell_width(board.cells().iter().map(|&id| id.into()))],
            axis,
            first: rounds.iter().flatten().map(|app| app.corner[axis]).fold(0, isize::min),
            edge: if backwards { sides[axis].cast_signed() } else { 0 },
        }
    }

    fn draw(&self, round: &Round) -> Canvas {
        let mut canvas = Canvas::default();
        self.fill(&mut canvas, [0, 0], self.sides, 0, None);
        let line = self.edge.abs_diff(self.first) * self.pitch[self.axis];
        if self.axis == 0 {
            canvas.write(line, 0, &"─".repeat(self.sides[1] * self.pitch[1]), Ink::Faint);
        } else {
            (0..self.sides[0]).for_each(|row| canvas.write(row, line, "│", Ink::Faint));
        }
        for &Placed { id, size, corner, motion } in round {
            let sign = match motion {
                Motion::Stayed => None,
                Motion::Pushed => Some("*"),
                Motion::Wrapped | Motion::Entering => Some("~"),
            };
            self.fill(&mut canvas, corner, [size; 2], id, sign);
        }
        canvas
    }

    fn fill(
        &self,
        canvas: &mut Canvas,
        [top, left]: [isize; 2],
        [height, width]: [usize; 2],
        id: u8,
        sign: Option<&'static str>,
    ) {
        let mark = sign.map(|sign| (sign, Ink::Tile(id)));
        for row in (top..).take(height) {
            for column in (left..).take(width) {
                let place = [self.offset(0, row), self.offset(1, column)];
                cell(canvas, place, self.pitch[1], id.into(), mark);
            }
        }
    }

    /// The characters before a place on one axis.
    fn offset(&self, axis: usize, place: isize) -> usize {
        if axis == self.axis {
            place.abs_diff(self.first) * self.pitch[axis] + usize::from(place >= self.edge)
        } else {
            place.unsigned_abs() * self.pitch[axis]
        }
    }
}
