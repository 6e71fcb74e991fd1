//! A set of pieces, in which a removal rechecks the pieces that can depend on it.

use super::frame_shortcuts::{self as shortcuts, Shortcut};
use crate::support::case::{Answer, Case};
use crate::support::oracle::Wall;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mistake {
    None,
    OnePiecePerPoint,
    PrintsOnlyThePillar,
    /// An index into [`DEPENDENTS`].
    MissesADependent(usize),
    AcceptsABeamWithOneNeighbour(i64),
    PillarIgnoresTheBeamAt(i64),
    BeamIgnoresThePillarAt(i64),
    NeverInstallsBetweenBeams,
    NeverRemovesWhatIsTouched,
    LeavesOutTheRightEdge,
    LeavesOutTheTop,
    SortsTheBeamFirst,
    SortsByHeightFirst,
    SortsAsText,
    HasRoomForOnly100Points,
    KeysPiecesByTheirDigits,
    Simplifies(Shortcut),
}
use Mistake::*;

const WRONG: [Mistake; 24] = [
    OnePiecePerPoint,
    PrintsOnlyThePillar,
    MissesADependent(0),
    MissesADependent(1),
    MissesADependent(2),
    MissesADependent(3),
    MissesADependent(4),
    MissesADependent(5),
    MissesADependent(6),
    AcceptsABeamWithOneNeighbour(-1),
    AcceptsABeamWithOneNeighbour(1),
    PillarIgnoresTheBeamAt(-1),
    PillarIgnoresTheBeamAt(0),
    BeamIgnoresThePillarAt(0),
    BeamIgnoresThePillarAt(1),
    NeverInstallsBetweenBeams,
    NeverRemovesWhatIsTouched,
    LeavesOutTheRightEdge,
    LeavesOutTheTop,
    SortsTheBeamFirst,
    SortsByHeightFirst,
    SortsAsText,
    HasRoomForOnly100Points,
    KeysPiecesByTheirDigits,
];

/// A kind of piece, and the offset and kind of one that can depend on it.
const DEPENDENTS: [(i64, [i64; 3]); 7] = [
    (0, [0, 1, 0]),
    (0, [0, 1, 1]),
    (0, [-1, 1, 1]),
    (1, [0, 0, 0]),
    (1, [1, 0, 0]),
    (1, [-1, 0, 1]),
    (1, [1, 0, 1]),
];

/// Where on the wall a mistake is made.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Zone {
    Everywhere,
    Left,
    Right,
    Top,
}

/// Every mistake, and those about support also at each edge alone.
pub fn wrong() -> Vec<(Mistake, Zone)> {
    let about_support = WRONG[2..17].iter();
    let at_edges =
        about_support.flat_map(|&m| [Zone::Left, Zone::Right, Zone::Top].map(|z| (m, z)));
    let all = WRONG.into_iter().chain(shortcuts::ALL.iter().copied().map(Simplifies));
    all.map(|mistake| (mistake, Zone::Everywhere)).chain(at_edges).collect()
}

pub fn solve((mistake, zone): (Mistake, Zone), case: &Case) -> Option<Answer> {
    let Case::Frame { n, build_frame } = case else { unreachable!() };
    let operations = match mistake {
        Simplifies(shortcut) => shortcuts::simplify(shortcut, build_frame),
        _ => build_frame.clone(),
    };
    let mut wall = Wall::new();
    for [x, y, kind, action] in operations {
        let inside = match zone {
            Zone::Everywhere => true,
            Zone::Left => x <= 2,
            Zone::Right => x >= n - 3,
            Zone::Top => y >= n - 2 + kind,
        };
        let mistake = if inside { mistake } else { None };
        (mistake != HasRoomForOnly100Points || x.max(y) < 100).then_some(())?;
        if action == 1 && stands(mistake, &wall, [x, y, kind], true) {
            wall.insert([x, y, kind]);
            if mistake == OnePiecePerPoint {
                wall.remove(&[x, y, 1 - kind]);
            }
        } else if action == 0 && wall.remove(&[x, y, kind]) {
            let falls = DEPENDENTS.iter().enumerate().any(|(index, &(on, [dx, dy, other]))| {
                let piece = [x + dx, y + dy, other];
                let checked = on == kind && mistake != MissesADependent(index);
                let held =
                    mistake != NeverRemovesWhatIsTouched && stands(mistake, &wall, piece, false);
                checked && wall.contains(&piece) && !held
            });
            wall.extend(falls.then_some([x, y, kind]));
        }
    }
    let printed = wall.iter().filter(|&&[x, y, kind]| match mistake {
        PrintsOnlyThePillar => kind == 0 || !wall.contains(&[x, y, 0]),
        LeavesOutTheRightEdge => x < *n,
        LeavesOutTheTop => y < *n,
        _ => true,
    });
    let mut rows: Vec<Vec<i64>> = printed.map(|piece| piece.to_vec()).collect();
    match mistake {
        SortsTheBeamFirst => rows.sort_by_key(|row| (row[0], row[1], -row[2])),
        SortsByHeightFirst => rows.sort_by_key(|row| (row[1], row[0], row[2])),
        KeysPiecesByTheirDigits => {
            let mut keys = std::collections::HashSet::new();
            rows.retain(|row| keys.insert(format!("{}{}{}", row[0], row[1], row[2])));
        }
        SortsAsText => rows.sort_by_key(|row| format!("{row:?}")),
        _ => {}
    }
    Some(Answer::Rows(rows))
}

fn stands(mistake: Mistake, wall: &Wall, [x, y, kind]: [i64; 3], installing: bool) -> bool {
    let beam = |dx: i64| wall.contains(&[x + dx, y, 1]);
    let pillar = |dx: i64| wall.contains(&[x + dx, y - 1, 0]);
    if kind == 0 {
        let on_beam = |dx| beam(dx) && mistake != PillarIgnoresTheBeamAt(dx);
        return y == 0 || pillar(0) || on_beam(-1) || on_beam(0);
    }
    let on_pillar = |dx| pillar(dx) && mistake != BeamIgnoresThePillarAt(dx);
    let between_beams = match mistake {
        AcceptsABeamWithOneNeighbour(dx) => beam(dx),
        NeverInstallsBetweenBeams if installing => false,
        _ => beam(-1) && beam(1),
    };
    on_pillar(0) || on_pillar(1) || between_beams
}
