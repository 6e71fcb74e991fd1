//! Smaller apps inputs.

use std::mem::swap;
use std::ops::Range;

use super::board::{App, Arrow, Board};
use super::input::{Input, parameters};
use super::solver::push_all;
use crate::problems::draft::{self, Pass, after_cut};
use crate::problems::parameters::Parameters;

/// An apps input to edit. Its ids may have gaps, which close when it becomes parameters.
#[derive(Debug, Clone)]
pub struct Draft {
    rows: usize,
    columns: usize,
    apps: Vec<App>,
    commands: Vec<(u8, Arrow)>,
}

impl draft::Draft for Draft {
    const PASSES: &[Pass<Self>] = &[
        Pass::Lower { get: Self::steps, ways: &[|draft, kept| draft.commands.truncate(kept)] },
        Pass::Lower {
            get: Self::steps,
            ways: &[|draft, kept| draft.play(0..draft.steps() - kept)],
        },
        Pass::Cut { count: Self::steps, ways: &[Self::drop_commands, Self::play] },
        Pass::Cut { count: |draft| draft.rows, ways: &[|draft, rows| draft.crop(rows, 0..0)] },
        Pass::Cut { count: |draft| draft.columns, ways: &[|draft, cut| draft.crop(0..0, cut)] },
        Pass::Cut { count: |draft| draft.apps.len(), ways: &[Self::drop_apps] },
        Pass::Each { count: |draft| draft.apps.len() * 4, edit: Self::shrink_into_corner },
        Pass::Each { count: |draft| draft.rows * draft.columns, edit: Self::cross_out },
        Pass::Each { count: |draft| draft.apps.len(), edit: Self::push_instead },
        Pass::Each { count: |_| 3, edit: Self::turn },
    ];

    fn parameters(&self) -> Parameters {
        let mut ids = [0; 256];
        self.apps.iter().zip(1..=u8::MAX).for_each(|(app, id)| ids[usize::from(app.id)] = id);
        let mut board = self.board();
        board.cells_mut().iter_mut().for_each(|id| *id = ids[usize::from(*id)]);
        parameters(&board, self.commands.iter().map(|&(id, arrow)| (ids[usize::from(id)], arrow)))
    }
}

impl Draft {
    pub(super) fn new(input: &Input<'_>) -> Self {
        let (board, commands) = (input.board(), input.commands().collect());
        Self { rows: board.rows(), columns: board.columns(), apps: board.apps(), commands }
    }

    fn steps(&self) -> usize {
        self.commands.len()
    }

    fn board(&self) -> Board {
        let mut board = Board::empty(self.rows, self.columns);
        self.apps.iter().for_each(|&app| board.paint(app));
        board
    }

    fn drop_commands(&mut self, commands: Range<usize>) {
        self.commands.drain(commands);
    }

    /// Replaces commands by the board that they lead to.
    fn play(&mut self, commands: Range<usize>) {
        self.apps = push_all(&self.board(), self.commands.drain(commands), |_| {}).apps();
    }

    fn drop_apps(&mut self, apps: Range<usize>) {
        self.apps[apps].iter_mut().for_each(|app| app.size = 0);
        self.sweep();
    }

    /// Removes the apps of size 0, and their commands.
    fn sweep(&mut self) {
        for gone in self.apps.extract_if(.., |app| app.size == 0) {
            self.commands.retain(|&(id, _)| id != gone.id);
        }
    }

    /// Takes out rows and columns, unless that leaves none. Each app becomes the largest square
    /// in what is left of it.
    fn crop(&mut self, rows: Range<usize>, columns: Range<usize>) {
        if rows.len() == self.rows || columns.len() == self.columns {
            return;
        }
        (self.rows, self.columns) = (self.rows - rows.len(), self.columns - columns.len());
        for app in &mut self.apps {
            let (row, column) = (after_cut(app.row, &rows), after_cut(app.column, &columns));
            let height = after_cut(app.row + app.size, &rows) - row;
            let width = after_cut(app.column + app.size, &columns) - column;
            *app = App { row, column, size: height.min(width), ..*app };
        }
        self.sweep();
    }

    /// Takes out a cell's row and column together, so that its app still touches its neighbours.
    fn cross_out(&mut self, cell: usize) {
        let (row, column) = (cell / self.columns, cell % self.columns);
        self.crop(row..row + 1, column..column + 1);
    }

    /// Makes app `choice / 4` one cell smaller, in its corner `choice % 4`.
    fn shrink_into_corner(&mut self, choice: usize) {
        let app = &mut self.apps[choice / 4];
        app.size -= 1;
        app.row += choice / 2 % 2;
        app.column += choice % 2;
        self.sweep();
    }

    /// Removes the app that is pushed first, and gives its commands to the one at `index`.
    fn push_instead(&mut self, index: usize) {
        let (Some(&(old, _)), new) = (self.commands.first(), self.apps[index].id) else { return };
        if old != new {
            self.apps.retain(|app| app.id != old);
            self.commands.iter_mut().filter(|(id, _)| *id == old).for_each(|(id, _)| *id = new);
        }
    }

    /// Turns everything anticlockwise, `turns + 1` times.
    fn turn(&mut self, turns: usize) {
        for _ in 0..=turns {
            for app in &mut self.apps {
                (app.row, app.column) = (self.columns - app.column - app.size, app.row);
            }
            swap(&mut self.rows, &mut self.columns);
            for (_, arrow) in &mut self.commands {
                *arrow = Arrow::from_code(*arrow as u8 - 1);
            }
        }
    }
}
