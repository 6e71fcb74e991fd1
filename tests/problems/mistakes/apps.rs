//! Two common designs for apps: a queue of the apps that have left, and a torus.

use std::collections::{BTreeSet, VecDeque};

use super::apps_shortcuts::{self as shortcuts, Shortcut};
use crate::support::case::{Answer, Case, Rows};
use crate::support::oracle::{App, apps_on, painted, turned};

/// A wrong solution may go round for ever. No right one takes this many rounds.
const ROUNDS: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mistake {
    NoneInQueue,
    MovesEachAppOnce,
    ReentryPushesOneCell,
    ReentryWrapsNothing,
    LastOutReentersFirst,
    CancelsInAFullLane,
    SwapsUpAndDown,
    WrapsAtMostTenApps,
    NeverPushesTheCommandedAppAgain,
    LooksInFiveLanesOnly,
    NoneOnTorus,
    WrapsCellByCell,
    ListsSplitAppsOnce,
    MendsTheSeamAtMostTenTimes,
    Simplifies(Shortcut),
}
use Mistake::*;

pub const RIGHT: [Mistake; 2] = [NoneInQueue, NoneOnTorus];

pub fn wrong() -> Vec<Mistake> {
    WRONG.into_iter().chain(shortcuts::ALL.iter().copied().map(Simplifies)).collect()
}

const WRONG: [Mistake; 12] = [
    MovesEachAppOnce,
    ReentryPushesOneCell,
    ReentryWrapsNothing,
    LastOutReentersFirst,
    CancelsInAFullLane,
    SwapsUpAndDown,
    WrapsAtMostTenApps,
    NeverPushesTheCommandedAppAgain,
    LooksInFiveLanesOnly,
    WrapsCellByCell,
    ListsSplitAppsOnce,
    MendsTheSeamAtMostTenTimes,
];

pub fn solve(mistake: Mistake, case: &Case) -> Option<Answer> {
    let Case::Apps { board, commands } = case else { unreachable!() };
    let commands = match mistake {
        Simplifies(shortcut) => shortcuts::simplify(shortcut, board, commands),
        _ => commands.clone(),
    };
    let mut board = board.clone();
    for [id, arrow] in commands {
        let arrow = if mistake == SwapsUpAndDown && arrow % 2 == 0 { 6 - arrow } else { arrow };
        let mut ended = true;
        board = turned(&board, arrow, |board| {
            let pushed = match mistake {
                NoneOnTorus | WrapsCellByCell | ListsSplitAppsOnce | MendsTheSeamAtMostTenTimes => {
                    on_torus(mistake, board.clone(), id)
                }
                _ => with_queue(mistake, board, id),
            };
            ended = pushed.is_some();
            pushed.unwrap_or_else(|| board.clone())
        });
        ended.then_some(())?;
    }
    Some(Answer::Rows(board))
}

fn with_queue(mistake: Mistake, board: &Rows, id: i64) -> Option<Rows> {
    let (mut apps, width) = (apps_on(board), board[0].len() as i64);
    let full = |row: &Vec<i64>| row.contains(&id) && !row.contains(&0);
    if mistake == CancelsInAFullLane && board.iter().any(full) {
        return Some(board.clone());
    }
    let lanes = if mistake == LooksInFiveLanesOnly { 5 } else { 10 };
    let sticks_out = |app: &mut App| app.left + app.size > width;
    let first = apps.iter().position(|app| app.id == id)?;
    let moved = shove(&mut apps, first, &BTreeSet::new(), lanes);
    let fixed = match mistake {
        MovesEachAppOnce => moved,
        NeverPushesTheCommandedAppAgain => [id].into(),
        _ => BTreeSet::new(),
    };
    let mut outside: VecDeque<App> = apps.extract_if(.., sticks_out).collect();
    for round in 0..ROUNDS {
        let next =
            if mistake == LastOutReentersFirst { outside.pop_back() } else { outside.pop_front() };
        let Some(app) = next.filter(|_| mistake != WrapsAtMostTenApps || round < 10) else {
            return Some(painted(board, &apps));
        };
        let cells = if mistake == ReentryPushesOneCell { 1 } else { app.size };
        apps.insert(0, App { left: -cells, ..app });
        for _ in 0..cells {
            shove(&mut apps, 0, &fixed, lanes);
            if mistake != ReentryWrapsNothing {
                outside.extend(apps.extract_if(.., sticks_out));
            }
        }
    }
    None
}

/// Moves an app and those in its way, other than `fixed`, one cell. Returns their ids.
fn shove(apps: &mut [App], first: usize, fixed: &BTreeSet<i64>, lanes: i64) -> BTreeSet<i64> {
    let (mut moved, mut waiting) = (BTreeSet::from([apps[first].id]), vec![first]);
    while let Some(index) = waiting.pop() {
        apps[index].left += 1;
        let hit = |other: &App| {
            other.overlaps(apps[index])
                && other.top < apps[index].top + lanes
                && !fixed.contains(&other.id)
        };
        waiting.extend((0..apps.len()).filter(|&at| hit(&apps[at]) && moved.insert(apps[at].id)));
    }
    moved
}

fn on_torus(mistake: Mistake, mut board: Rows, id: i64) -> Option<Rows> {
    step(&mut board, id);
    for round in 0..ROUNDS {
        let is_split = |row: &&Vec<i64>| {
            row[0] != 0 && row.last() == row.first() && row.iter().any(|&cell| cell != row[0])
        };
        let mut split: Vec<i64> = board.iter().filter(is_split).map(|row| row[0]).collect();
        split.dedup();
        match mistake {
            _ if split.is_empty() => return Some(board),
            WrapsCellByCell => return Some(board),
            MendsTheSeamAtMostTenTimes if round == 10 => return Some(board),
            ListsSplitAppsOnce => split.into_iter().for_each(|id| step(&mut board, id)),
            _ => step(&mut board, split[0]),
        }
    }
    None
}

fn step(board: &mut Rows, id: i64) {
    let (width, mut moving, mut grew) = (board[0].len(), [false; 256], true);
    moving[id as usize] = true;
    while std::mem::take(&mut grew) {
        for (row, at) in board.iter().flat_map(|row| (0..width).map(move |at| (row, at))) {
            let ahead = row[(at + 1) % width] as usize;
            if moving[row[at] as usize] && ahead != 0 && !moving[ahead] {
                (moving[ahead], grew) = (true, true);
            }
        }
    }
    for row in board {
        let cell = |at: usize| match (row[(at + width - 1) % width], row[at]) {
            (behind, _) if moving[behind as usize] => behind,
            (_, own) if moving[own as usize] => 0,
            (_, own) => own,
        };
        *row = (0..width).map(cell).collect();
    }
}
