//! Fills a board with apps at random.

use super::board::{App, Board};
use crate::problems::rng::Rng;

/// A board being filled with apps.
pub(super) struct Layout {
    board: Board,
    apps: Vec<App>,
}

impl Layout {
    pub fn new(rows: usize, columns: usize) -> Self {
        Self { board: Board::empty(rows, columns), apps: Vec::new() }
    }

    pub fn random(rng: &mut Rng, shortest: u32, longest: u32) -> Self {
        Self::new(rng.between(shortest, longest) as usize, rng.between(shortest, longest) as usize)
    }

    /// Adds an app if there is room for it.
    pub fn drop_at(&mut self, row: usize, column: usize, size: usize) -> bool {
        let inside = row + size <= self.board.rows() && column + size <= self.board.columns();
        let free = |cells: &[u8]| cells[column..column + size].iter().all(|&id| id == 0);
        let fits = inside && self.board.each_row().skip(row).take(size).all(free);
        if fits {
            let app = App { id: 1, row, column, size };
            self.board.paint(app);
            self.apps.push(app);
        }
        fits
    }

    pub fn drop_anywhere(&mut self, rng: &mut Rng, size: usize) -> bool {
        let columns = self.board.columns();
        let mut places: Vec<usize> = (0..self.board.cells().len()).collect();
        rng.shuffle(&mut places);
        places.into_iter().any(|place| self.drop_at(place / columns, place % columns, size))
    }

    /// Adds apps of `sizes`, listed largest first, until `percent` of the cells are taken.
    pub fn fill(mut self, rng: &mut Rng, sizes: &[usize], percent: u32) -> Self {
        let wanted = self.board.cells().len() * percent as usize / 100;
        while self.apps.iter().map(|app| app.size * app.size).sum::<usize>() < wanted {
            let first = rng.between(0, sizes.len() as u32 - 1).saturating_sub(rng.between(0, 1));
            if !sizes[first as usize..].iter().any(|&size| self.drop_anywhere(rng, size)) {
                break;
            }
        }
        self
    }

    /// Gives the apps their ids, in no order that a solution could lean on.
    pub fn number(mut self, rng: &mut Rng) -> Board {
        rng.shuffle(&mut self.apps);
        for (app, id) in self.apps.into_iter().zip(1..) {
            self.board.paint(App { id, ..app });
        }
        self.board
    }
}
