//! The board, its apps, and the ways they can be pushed.

use std::slice::ChunksExact;

use crate::problems::table::Table;

/// The longest side of a board.
pub(super) const MAX_SIDE: usize = 16;

/// Lets a vector be loaded from any row, and from the two below the last.
const PADDING: usize = 3 * MAX_SIDE;

/// The way an app is pushed. The numbers are the statement's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrow {
    /// Towards higher columns.
    Right = 1,
    /// Towards higher rows.
    Down = 2,
    /// Towards column 0.
    Left = 3,
    /// Towards row 0.
    Up = 4,
}

impl Arrow {
    /// All four, in the order of their codes.
    pub const ALL: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];

    /// The arrow with a code that is known to be 1 to 4.
    #[inline]
    pub(super) fn from_code(code: u8) -> Self {
        Self::ALL[usize::from(code.wrapping_sub(1) & 3)]
    }
}

/// One app and where it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct App {
    /// Its id, from 1.
    pub id: u8,
    /// The row of its top-left cell.
    pub row: usize,
    /// The column of its top-left cell.
    pub column: usize,
    /// The length of its side.
    pub size: usize,
}

/// A grid whose cells are 0 or an app's id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    rows: usize,
    columns: usize,
    /// Row after row, then [`PADDING`] zeros.
    cells: Box<[u8]>,
}

impl Board {
    /// An empty board whose sides are 1 to [`MAX_SIDE`].
    #[inline]
    pub(super) fn empty(rows: usize, columns: usize) -> Self {
        Self { rows, columns, cells: vec![0; rows * columns + PADDING].into() }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Every cell, row by row.
    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.rows * self.columns]
    }

    /// The cells of each row.
    pub fn each_row(&self) -> ChunksExact<'_, u8> {
        self.cells().chunks_exact(self.columns)
    }

    /// The board as the statement writes it.
    pub fn to_table(&self) -> Table {
        self.each_row().map(|row| row.iter().copied()).collect()
    }

    /// The inverse of [`to_table`](Self::to_table). The apps need not be squares.
    pub(super) fn from_table(table: &Table) -> Option<Self> {
        let sides_fit =
            [table.height(), table.width()].iter().all(|side| (1..=MAX_SIDE).contains(side));
        (sides_fit && table.first_row_not(table.width()).is_none()).then_some(())?;
        let mut board = Self::empty(table.height(), table.width());
        for (cell, &id) in board.cells_mut().iter_mut().zip(table.cells()) {
            *cell = id.try_into().ok()?;
        }
        Some(board)
    }

    /// The apps, by ascending id.
    pub fn apps(&self) -> Vec<App> {
        let mut apps = [None; 256];
        for (index, &id) in self.cells().iter().enumerate() {
            let (row, column) = (index / self.columns, index % self.columns);
            let app = apps[usize::from(id)].get_or_insert(App { id, row, column, size: 0 });
            app.size = row - app.row + 1;
        }
        apps[1..].iter().flatten().copied().collect()
    }

    /// Draws an app that lies within the board.
    pub(super) fn paint(&mut self, app: App) {
        for row in app.row..app.row + app.size {
            self.cells[row * self.columns + app.column..][..app.size].fill(app.id);
        }
    }

    #[inline]
    pub(super) fn cells_mut(&mut self) -> &mut [u8] {
        &mut self.cells[..self.rows * self.columns]
    }

    /// A vector's worth of cells from the one at `index`, running on into the next rows.
    #[inline]
    pub(super) fn window(&self, index: usize) -> &[u8] {
        &self.cells[index..index + MAX_SIDE]
    }

    #[inline]
    pub(super) fn window_mut(&mut self, index: usize) -> &mut [u8] {
        &mut self.cells[index..index + MAX_SIDE]
    }
}
