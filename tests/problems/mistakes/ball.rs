//! The backward walk over one interval per axis.

use super::ball_shortcuts::{self as shortcuts, Shortcut};
use crate::support::case::{Answer, Case};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mistake {
    None,
    ChecksOnlyAtTheEnd,
    SkipsTheLastCheck,
    ClampsBothEnds,
    /// Each of these is made in one direction only.
    DoesNotHoldAnEnd(i64),
    DoesNotClampAnEnd(i64),
    NeverChecks(i64),
    HoldsAnEndOneCellEarly(i64),
    ShortensLongMoves(i64),
    FarWallOneTooFar,
    MultipliesIn32Bits,
    MultipliesInFloatingPoint,
    WalksForwards,
    SwapsRowsAndColumns,
    SkipsTheFirstQuery,
    MergesOppositeMoves,
    SumsRunsIn32Bits,
    DropsARepeatedQuery,
    StopsOnceAnAxisIsWhole,
    Simplifies(Shortcut),
}
use Mistake::*;

pub fn wrong() -> Vec<Mistake> {
    WRONG.into_iter().chain(shortcuts::ALL.iter().copied().map(Simplifies)).collect()
}

const WRONG: [Mistake; 33] = [
    ChecksOnlyAtTheEnd,
    SkipsTheLastCheck,
    ClampsBothEnds,
    DoesNotHoldAnEnd(0),
    DoesNotHoldAnEnd(1),
    DoesNotHoldAnEnd(2),
    DoesNotHoldAnEnd(3),
    DoesNotClampAnEnd(0),
    DoesNotClampAnEnd(1),
    DoesNotClampAnEnd(2),
    DoesNotClampAnEnd(3),
    NeverChecks(0),
    NeverChecks(1),
    NeverChecks(2),
    NeverChecks(3),
    HoldsAnEndOneCellEarly(0),
    HoldsAnEndOneCellEarly(1),
    HoldsAnEndOneCellEarly(2),
    HoldsAnEndOneCellEarly(3),
    FarWallOneTooFar,
    MultipliesIn32Bits,
    MultipliesInFloatingPoint,
    WalksForwards,
    SwapsRowsAndColumns,
    SkipsTheFirstQuery,
    MergesOppositeMoves,
    SumsRunsIn32Bits,
    DropsARepeatedQuery,
    StopsOnceAnAxisIsWhole,
    ShortensLongMoves(0),
    ShortensLongMoves(1),
    ShortensLongMoves(2),
    ShortensLongMoves(3),
];

pub fn solve(mistake: Mistake, case: &Case) -> Option<Answer> {
    let Case::Ball { n, m, x, y, queries } = case else { unreachable!() };
    let walls = [m, n].map(|side| side - i64::from(mistake != FarWallOneTooFar));
    let (mut low, mut high) = ([*y, *x], [*y, *x]);
    let walk = match mistake {
        Simplifies(shortcut) => walked(None, &shortcuts::simplify(shortcut, [*m, *n], queries)),
        _ => walked(mistake, queries),
    };
    for (step, &[direction, dx]) in walk.iter().enumerate() {
        let axis = usize::from((direction >= 2) != (mistake == SwapsRowsAndColumns));
        let (low, high, wall) = (&mut low[axis], &mut high[axis], walls[axis]);
        let dx = if mistake == ShortensLongMoves(direction) { dx % (wall + 1) } else { dx };
        let held = |gap: i64| match mistake {
            DoesNotHoldAnEnd(way) if way == direction => false,
            HoldsAnEndOneCellEarly(way) if way == direction => gap <= 1,
            _ => gap == 0,
        };
        let clamps = mistake != DoesNotClampAnEnd(direction);
        if direction % 2 == 0 {
            *low += if held(*low) { 0 } else { dx };
            *high = if clamps { (*high + dx).min(wall) } else { *high + dx };
        } else {
            *high -= if held(wall - *high) { 0 } else { dx };
            *low = if clamps { (*low - dx).max(0) } else { *low - dx };
        }
        if mistake == ClampsBothEnds {
            (*low, *high) = ((*low).min(wall), (*high).max(0));
        }
        let checks = match mistake {
            ChecksOnlyAtTheEnd => false,
            SkipsTheLastCheck => step + 1 < walk.len(),
            _ => mistake != NeverChecks(direction),
        };
        if checks && (*low > wall || *high < 0) {
            return Some(Answer::Count(0));
        }
        if mistake == StopsOnceAnAxisIsWhole && (*low, *high) == (0, wall) {
            break;
        }
    }
    let [width, height] = [0, 1].map(|axis| high[axis] - low[axis] + 1);
    Some(Answer::Count(match mistake {
        ChecksOnlyAtTheEnd => width.max(0).checked_mul(height.max(0))?,
        MultipliesIn32Bits => (width as i32).wrapping_mul(height as i32).into(),
        MultipliesInFloatingPoint => (width as f64 * height as f64) as i64,
        _ => width.checked_mul(height)?,
    }))
}

/// The queries in the order that they are undone.
fn walked(mistake: Mistake, queries: &[[i64; 2]]) -> Vec<[i64; 2]> {
    let mut walk = queries[usize::from(mistake == SkipsTheFirstQuery)..].to_vec();
    if mistake != WalksForwards {
        walk.reverse();
    }
    walk.dedup_by(|[way, dx], [kept_way, kept_dx]| match mistake {
        SumsRunsIn32Bits if way == kept_way => {
            *kept_dx = (*kept_dx as i32).wrapping_add(*dx as i32).into();
            true
        }
        MergesOppositeMoves if *way ^ 1 == *kept_way && dx <= kept_dx => {
            *kept_dx -= *dx;
            true
        }
        _ => mistake == DropsARepeatedQuery && (way, dx) == (kept_way, kept_dx),
    });
    walk
}
