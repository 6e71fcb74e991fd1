//! Wrong ways to simplify a list of apps commands before running it.

use super::lists::{cancel_neighbours, each_run, first_of_each, last};
use crate::support::case::Rows;
use crate::support::oracle::{apps_on, push};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shortcut {
    CancelsOppositePushes,
    CancelsARoundTrip,
    NetsEachAppsPushes,
    DropsARepeatedPush,
    DropsEveryDuplicate,
    TakesARunModuloTheSide,
    TakesARunModuloALoneAppsLap,
    CapsARunAtTheSide,
    GroupsPushesByApp,
    PushesSidewaysFirst,
    SkipsAPushThatOnceDidNothing,
    KeepsOnlyTheLast(usize),
}
use Shortcut::*;

pub const ALL: &[Shortcut] = &[
    CancelsOppositePushes,
    CancelsARoundTrip,
    NetsEachAppsPushes,
    DropsARepeatedPush,
    DropsEveryDuplicate,
    TakesARunModuloTheSide,
    TakesARunModuloALoneAppsLap,
    CapsARunAtTheSide,
    GroupsPushesByApp,
    PushesSidewaysFirst,
    SkipsAPushThatOnceDidNothing,
    KeepsOnlyTheLast(100),
    KeepsOnlyTheLast(500),
];

type Command = [i64; 2];

pub fn simplify(shortcut: Shortcut, board: &Rows, commands: &[Command]) -> Vec<Command> {
    let opposite = |a: Command, b: Command| a[0] == b[0] && (a[1] - b[1]).abs() == 2;
    let sorted = |key: fn(&Command) -> [i64; 2]| {
        let mut sorted = commands.to_vec();
        sorted.sort_by_key(key);
        sorted
    };
    // `keep` is given a run's length, the board's side along it, and the app's size.
    let runs = |keep: fn(usize, usize, usize) -> usize| {
        let shorten = |run: &[Command]| {
            let [id, arrow] = run[0];
            let side = if arrow % 2 == 1 { board[0].len() } else { board.len() };
            let size = apps_on(board).iter().find(|app| app.id == id).unwrap().size;
            last(run, if run.len() > 1 { keep(run.len(), side, size as usize) } else { 1 })
        };
        each_run(commands, |&command| command, shorten)
    };
    match shortcut {
        CancelsOppositePushes => cancel_neighbours(commands, opposite),
        CancelsARoundTrip => commands.iter().fold(Vec::new(), |mut kept, &command| {
            kept.push(command);
            if let [.., a, b, c, d] = kept[..]
                && a[0] == b[0]
                && opposite(a, c)
                && opposite(b, d)
            {
                kept.truncate(kept.len() - 4);
            }
            kept
        }),
        NetsEachAppsPushes => cancel_neighbours(&sorted(|&[id, arrow]| [id, arrow % 2]), opposite),
        DropsARepeatedPush => runs(|_, _, _| 1),
        DropsEveryDuplicate => first_of_each(commands, |&command| command),
        TakesARunModuloTheSide => runs(|count, side, _| count % side),
        TakesARunModuloALoneAppsLap => runs(|count, side, size| count % (side - size + 1)),
        CapsARunAtTheSide => runs(|count, side, _| count.min(side)),
        GroupsPushesByApp => sorted(|&[id, _]| [id, 0]),
        PushesSidewaysFirst => sorted(|&[_, arrow]| [1 - arrow % 2, 0]),
        SkipsAPushThatOnceDidNothing => {
            let (mut board, mut idle, mut kept) = (board.clone(), Vec::new(), Vec::new());
            for &command @ [id, arrow] in commands {
                if !idle.contains(&command) {
                    let after = push(&board, id, arrow);
                    if after == board { &mut idle } else { &mut kept }.push(command);
                    board = after;
                }
            }
            kept
        }
        KeepsOnlyTheLast(count) => last(commands, count),
    }
}
