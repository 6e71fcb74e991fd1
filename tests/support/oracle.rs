//! The statements' rules, followed to the letter and with no thought for speed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::case::{Answer, Case, Rows};

pub fn answer(case: &Case) -> Answer {
    match case {
        Case::Apps { board, commands } => Answer::Rows(
            commands.iter().fold(board.clone(), |board, &[id, arrow]| push(&board, id, arrow)),
        ),
        Case::Ball { n, m, x, y, queries } => Answer::Count(starts([*n, *m], [*x, *y], queries)),
        Case::Frame { build_frame, .. } => {
            let mut wall = Wall::new();
            build_frame.iter().for_each(|&operation| operate(&mut wall, operation));
            Answer::Rows(wall.into_iter().map(Vec::from).collect())
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct App {
    pub id: i64,
    pub top: i64,
    pub left: i64,
    pub size: i64,
}

impl App {
    pub fn overlaps(self, other: Self) -> bool {
        let meet = |a: i64, b: i64| a < b + other.size && b < a + self.size;
        self.id != other.id && meet(self.top, other.top) && meet(self.left, other.left)
    }
}

pub fn apps_on(board: &Rows) -> Vec<App> {
    let mut apps = BTreeMap::new();
    for (row, top) in board.iter().zip(0..) {
        for (&id, left) in row.iter().zip(0..).filter(|(id, _)| **id != 0) {
            let app = apps.entry(id).or_insert(App { id, top, left, size: 0 });
            app.size = top - app.top + 1;
        }
    }
    apps.into_values().collect()
}

/// A board like `board` with only `apps` on it. What sticks out is cut off.
pub fn painted(board: &Rows, apps: &[App]) -> Rows {
    let mut board = vec![vec![0; board[0].len()]; board.len()];
    for app in apps {
        for row in &mut board[app.top as usize..][..app.size as usize] {
            row.iter_mut()
                .skip(app.left as usize)
                .take(app.size as usize)
                .for_each(|c| *c = app.id);
        }
    }
    board
}

/// Turns the board until `arrow` points right, pushes, and turns it back.
pub fn turned(board: &Rows, arrow: i64, push_right: impl FnOnce(&Rows) -> Rows) -> Rows {
    let anticlockwise = |board: Rows, _| -> Rows {
        (0..board[0].len()).rev().map(|at| board.iter().map(|row| row[at]).collect()).collect()
    };
    let pushed = push_right(&(1..arrow).fold(board.clone(), anticlockwise));
    (0..(5 - arrow) % 4).fold(pushed, anticlockwise)
}

pub fn push(board: &Rows, id: i64, arrow: i64) -> Rows {
    fn shove(apps: &mut [App], index: usize) {
        apps[index].left += 1;
        while let Some(hit) = apps.iter().position(|app| app.overlaps(apps[index])) {
            shove(apps, hit);
        }
    }
    turned(board, arrow, |board| {
        let (mut apps, mut outside) = (apps_on(board), VecDeque::new());
        let mut pushing = Some((id, 1));
        while let Some((id, cells)) = pushing {
            for _ in 0..cells {
                let index = apps.iter().position(|app| app.id == id).unwrap();
                shove(&mut apps, index);
                outside.extend(apps.extract_if(.., |a| a.left + a.size > board[0].len() as i64));
            }
            pushing = outside.pop_front().map(|app: App| {
                apps.push(App { left: -app.size, ..app });
                (app.id, app.size)
            });
        }
        painted(board, &apps)
    })
}

/// Where a ball that starts on `[row, column]` ends.
pub fn roll([n, m]: [i64; 2], start: [i64; 2], queries: &[[i64; 2]]) -> [i64; 2] {
    queries.iter().fold(start, |[row, column], &[direction, dx]| match direction {
        0 => [row, (column - dx).max(0)],
        1 => [row, (column + dx).min(m - 1)],
        2 => [(row - dx).max(0), column],
        _ => [(row + dx).min(n - 1), column],
    })
}

fn starts([n, m]: [i64; 2], target: [i64; 2], queries: &[[i64; 2]]) -> i64 {
    if n * m <= 400 {
        let cells = (0..n).flat_map(|row| (0..m).map(move |column| [row, column]));
        return cells.filter(|&cell| roll([n, m], cell, queries) == target).count() as i64;
    }
    // Too many cells to try. The axes are independent and no ball overtakes another, so bisect.
    let first_to_reach = |axis: usize, place: i64| {
        let (mut low, mut high) = (0, [n, m][axis]);
        while low < high {
            let (mut start, middle) = ([0, 0], (low + high) / 2);
            start[axis] = middle;
            let reaches = roll([n, m], start, queries)[axis] >= place;
            (low, high) = if reaches { (low, middle) } else { (middle + 1, high) };
        }
        low
    };
    (0..2).map(|at| first_to_reach(at, target[at] + 1) - first_to_reach(at, target[at])).product()
}

pub type Wall = BTreeSet<[i64; 3]>;

pub fn stands(wall: &Wall, [x, y, kind]: [i64; 3]) -> bool {
    let (pillar, beam) = (|x, y| wall.contains(&[x, y, 0]), |x, y| wall.contains(&[x, y, 1]));
    match kind {
        0 => y == 0 || pillar(x, y - 1) || beam(x, y) || beam(x - 1, y),
        _ => pillar(x, y - 1) || pillar(x + 1, y - 1) || beam(x - 1, y) && beam(x + 1, y),
    }
}

pub fn operate(wall: &mut Wall, [x, y, kind, action]: [i64; 4]) {
    let mut after = wall.clone();
    _ = if action == 1 { after.insert([x, y, kind]) } else { after.remove(&[x, y, kind]) };
    if after.iter().all(|&piece| stands(&after, piece)) {
        *wall = after;
    }
}
