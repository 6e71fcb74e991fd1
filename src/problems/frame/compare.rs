//! Compares a printed structure with the answer.

use super::piece::Piece;
use crate::problems::table::{Shown, Table};

/// How many missing or extra pieces are named.
const NAMED: usize = 3;

type Row = [i64; 3];

fn row(piece: &Piece) -> Row {
    piece.row().map(i64::from)
}

pub(super) fn matches(answer: &[Piece], printed: &Table) -> bool {
    printed.first_row_not(3).is_none()
        && answer.iter().map(|piece| piece.row().map(i32::from)).eq(printed
            .cells()
            .as_chunks()
            .0
            .iter()
            .copied())
}

pub(super) fn difference(answer: &[Piece], printed: &Table) -> String {
    if let Some((index, length)) = printed.first_row_not(3) {
        return format!("row {index} has length {length}, expected 3");
    }
    let given = |index: usize| -> Row { std::array::from_fn(|at| printed.exact(3 * index + at)) };
    let mut matched = vec![false; answer.len()];
    // A second copy of a right piece is extra too.
    let extra = list((0..printed.height()).map(given).filter(|given| {
        let found = answer.binary_search_by(|piece| row(piece).cmp(given));
        found.map_or(true, |index| std::mem::replace(&mut matched[index], true))
    }));
    let missing = list(answer.iter().zip(matched).filter(|(_, seen)| !seen).map(|(p, _)| row(p)));
    match (missing, extra) {
        (Some(missing), Some(extra)) => format!("missing: {missing}; extra: {extra}"),
        (Some(missing), None) => format!("missing: {missing}"),
        (None, Some(extra)) => format!("extra: {extra}"),
        (None, None) => {
            let index = (0..answer.len())
                .find(|&index| row(&answer[index]) != given(index))
                .unwrap_or_default();
            format!(
                "the right pieces in the wrong order: row {index} is {}, expected {}",
                name(given(index)),
                answer[index]
            )
        }
    }
}

fn list(mut rows: impl Iterator<Item = Row>) -> Option<String> {
    let named = rows.by_ref().take(NAMED).map(name).collect::<Vec<_>>().join(", ");
    match rows.count() {
        _ if named.is_empty() => None,
        0 => Some(named),
        more => Some(format!("{named} and {more} more")),
    }
}

fn name(row: Row) -> String {
    let [x, y, kind] = row.map(Shown);
    match kind.0 {
        0 => format!("pillar ({x}, {y})"),
        1 => format!("beam ({x}, {y})"),
        _ => format!("[{x}, {y}, {kind}]"),
    }
}
