//! Compares a printed board with the answer.

use super::board::Board;
use crate::problems::table::{Shown, Table};

pub(super) fn matches(answer: &Board, printed: &Table) -> bool {
    wrong_shape(answer, printed).is_none() && wrong_cells(answer, printed).count() == 0
}

pub(super) fn difference(answer: &Board, printed: &Table) -> String {
    wrong_shape(answer, printed).unwrap_or_else(|| {
        let mut wrong = wrong_cells(answer, printed);
        let first = wrong.next().unwrap_or_default();
        let how_many = match wrong.count() {
            0 => "1 cell differs:".into(),
            more => format!("{} cells differ, the first:", more + 1),
        };
        format!(
            "{how_many} row {}, column {} is {}, expected {}",
            first / answer.columns(),
            first % answer.columns(),
            Shown(printed.exact(first)),
            answer.cells()[first]
        )
    })
}

fn wrong_shape(answer: &Board, printed: &Table) -> Option<String> {
    if printed.height() != answer.rows() {
        return Some(format!(
            "the number of rows is {}, expected {}",
            printed.height(),
            answer.rows()
        ));
    }
    let (row, length) = printed.first_row_not(answer.columns())?;
    Some(format!("row {row} has length {length}, expected {}", answer.columns()))
}

fn wrong_cells(answer: &Board, printed: &Table) -> impl Iterator<Item = usize> {
    let pairs = answer.cells().iter().zip(printed.cells()).enumerate();
    pairs.filter(|&(_, (&right, &given))| i32::from(right) != given).map(|(index, _)| index)
}
