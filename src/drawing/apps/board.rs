//! Draws a board's cells.

use crate::drawing::canvas::{Canvas, Ink};
use crate::problems::Table;

/// A sign after a cell's value.
pub(super) type Mark = Option<(&'static str, Ink)>;

/// `mark` is given each cell's index and value.
pub(super) fn board(table: &Table, mark: impl Fn(usize, i32) -> Mark) -> Canvas {
    let (width, mut canvas) = (cell_width(table.cells().iter().copied()), Canvas::default());
    for (index, &value) in table.cells().iter().enumerate() {
        let place = [index / table.width(), index % table.width() * width];
        cell(&mut canvas, place, width, value, mark(index, value));
    }
    canvas
}

/// The characters that a cell needs for any of `values` and a sign.
pub(super) fn cell_width(values: impl Iterator<Item = i32>) -> usize {
    values.map(|value| value.to_string().len()).fold(2, usize::max) + 1
}

pub(super) fn cell(
    canvas: &mut Canvas,
    [row, column]: [usize; 2],
    width: usize,
    value: i32,
    mark: Mark,
) {
    let (label, ink) = if value == 0 {
        (".".into(), Ink::Faint)
    } else {
        (value.to_string(), Ink::Tile(value as u8))
    };
    let digits = width - 1;
    canvas.write(row, column, &format!("{label:>digits$} "), ink);
    if let Some((sign, ink)) = mark {
        canvas.write(row, column + digits, sign, ink);
    }
}
