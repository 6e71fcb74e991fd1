//! Cases of known size and difficulty.

use gridjudge::problems::{Kind, generate};

use super::case::Case;

/// `count` cases of one of the generator's families.
pub fn family(kind: Kind, name: &str, count: usize) -> Vec<Case> {
    let cases = generate(kind, &[name], count, 7).unwrap();
    cases.map(|case| Case::from_values(&case.values)).collect()
}

/// A full board on which a staircase of 2x2 apps ties all lanes together, so that every app
/// travels a lap at every command.
pub fn staircase(side: usize, commands: usize) -> Case {
    let row = |row: usize| (0..side).map(|column| (row * side + column).max(1) as i64).collect();
    let mut board: Vec<Vec<i64>> = (0..side).map(row).collect();
    for (top, left) in (0..side - 1).map(|top| (top, top * 3 % (side - 1))) {
        let id = board[top + 1][left + 1];
        board[top..top + 2].iter_mut().for_each(|row| row[left..left + 2].fill(id));
    }
    Case::Apps { commands: vec![[board[0][0], 1]; commands], board }
}

/// Long moves to and fro, so that the walk never ends early.
pub fn pendulum(queries: usize) -> Case {
    let swing = [[0, 400_000_000], [2, 400_000_000], [1, 400_000_000], [3, 400_000_000]];
    let (side, middle) = (1_000_000_000, 500_000_000);
    Case::Ball { n: side, m: side, x: middle, y: middle, queries: swing.repeat(queries / 4) }
}

/// Full-height towers across the wall, so that every operation adds to the answer.
pub fn towers(n: i64, operations: i64) -> Case {
    let pillar = |index: i64| [index / n * (n * n / operations), index % n, 0, 1];
    Case::Frame { n, build_frame: (0..operations).map(pillar).collect() }
}
