//! Wrong ways to shorten, reorder or repeat a list of frame operations.

use super::lists::first_of_each;
use crate::support::oracle::{Wall, operate};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shortcut {
    /// An operation with this action, and the next opposite one on its piece.
    CancelsPairsFrom(i64),
    KeepsTheFirstPerPiece,
    KeepsTheLastPerPiece,
    DropsEveryDuplicate,
    InstallsBeforeItRemoves,
    BuildsFromTheBottomUp,
    BuildsPillarsFirst,
    /// Each of these is done for one action only.
    RetriesIgnoredOnesAtTheEnd(i64),
    SkipsWhatWasOnceIgnored(i64),
    StopsAtAnIgnoredOne(i64),
}
use Shortcut::*;

pub const ALL: &[Shortcut] = &[
    CancelsPairsFrom(0),
    CancelsPairsFrom(1),
    KeepsTheFirstPerPiece,
    KeepsTheLastPerPiece,
    DropsEveryDuplicate,
    InstallsBeforeItRemoves,
    BuildsFromTheBottomUp,
    BuildsPillarsFirst,
    RetriesIgnoredOnesAtTheEnd(0),
    RetriesIgnoredOnesAtTheEnd(1),
    SkipsWhatWasOnceIgnored(0),
    SkipsWhatWasOnceIgnored(1),
    StopsAtAnIgnoredOne(0),
    StopsAtAnIgnoredOne(1),
];

type Operation = [i64; 4];

pub fn simplify(shortcut: Shortcut, operations: &[Operation]) -> Vec<Operation> {
    let piece = |&[x, y, kind, _]: &Operation| [x, y, kind];
    let mut list = operations.to_vec();
    match shortcut {
        CancelsPairsFrom(first) => {
            list.clear();
            for &operation @ [x, y, kind, action] in operations {
                let partner = list.iter().rposition(|&other| other == [x, y, kind, first]);
                match partner.filter(|_| action != first) {
                    Some(index) => _ = list.remove(index),
                    None => list.push(operation),
                }
            }
        }
        KeepsTheFirstPerPiece => list = first_of_each(&list, piece),
        KeepsTheLastPerPiece => {
            list.reverse();
            list = first_of_each(&list, piece);
            list.reverse();
        }
        DropsEveryDuplicate => list = first_of_each(&list, |&operation| operation),
        InstallsBeforeItRemoves => list.sort_by_key(|&[.., action]| -action),
        BuildsFromTheBottomUp => list.sort_by_key(|&[_, y, ..]| y),
        BuildsPillarsFirst => list.sort_by_key(|&[_, _, kind, _]| kind),
        RetriesIgnoredOnesAtTheEnd(action) => {
            list.extend(ignored(operations, action).map(|index| operations[index]));
        }
        SkipsWhatWasOnceIgnored(action) => {
            let refused: Vec<usize> = ignored(operations, action).collect();
            let known = |at| refused.iter().any(|&i| i < at && operations[i] == operations[at]);
            list = (0..list.len()).filter(|&at| !known(at)).map(|at| operations[at]).collect();
        }
        StopsAtAnIgnoredOne(action) => {
            list.truncate(ignored(operations, action).next().unwrap_or(operations.len()));
        }
    }
    list
}

/// The positions of the operations with `action` that the rules ignore.
fn ignored(operations: &[Operation], action: i64) -> impl Iterator<Item = usize> {
    let mut wall = Wall::new();
    (0..operations.len()).filter(move |&index| {
        let before = wall.len();
        operate(&mut wall, operations[index]);
        wall.len() == before && operations[index][3] == action
    })
}
