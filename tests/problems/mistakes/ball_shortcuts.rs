//! Wrong ways to simplify a list of ball queries before walking it.

use super::lists::{cancel_neighbours, each_run, first_of_each, last};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shortcut {
    CancelsAMoveAndItsReverse,
    CancelsThemAcrossTheOtherAxis,
    NetsAShorterReverse,
    NetsALongerReverse,
    NetsEachStretchOnOneAxis,
    NetsEachAxis,
    SumsEachDirection,
    KeepsTheFirstOfARun,
    KeepsTheLastOfARun,
    KeepsTheLongestOfARun,
    CutsARunAfter(usize),
    CapsARunOneCellShort,
    CapsARunAtTheOtherSide,
    TakesARunModuloTheSide,
    DropsARunThatCrossesTheGrid,
    SumsARunIn32UnsignedBits,
    DropsEveryDuplicate,
    DropsARepeatedPair,
    ForgetsAllBeforeALongMove,
    KeepsOnlyTheLast(usize),
}
use Shortcut::*;

pub const ALL: &[Shortcut] = &[
    CancelsAMoveAndItsReverse,
    CancelsThemAcrossTheOtherAxis,
    NetsAShorterReverse,
    NetsALongerReverse,
    NetsEachStretchOnOneAxis,
    NetsEachAxis,
    SumsEachDirection,
    KeepsTheFirstOfARun,
    KeepsTheLastOfARun,
    KeepsTheLongestOfARun,
    CutsARunAfter(2),
    CutsARunAfter(32),
    CapsARunOneCellShort,
    CapsARunAtTheOtherSide,
    TakesARunModuloTheSide,
    DropsARunThatCrossesTheGrid,
    SumsARunIn32UnsignedBits,
    DropsEveryDuplicate,
    DropsARepeatedPair,
    ForgetsAllBeforeALongMove,
    KeepsOnlyTheLast(1_000),
    KeepsOnlyTheLast(100_000),
];

type Query = [i64; 2];

/// `sides` are the grid's lengths along directions 0 and 2.
pub fn simplify(shortcut: Shortcut, sides: [i64; 2], queries: &[Query]) -> Vec<Query> {
    let side = |way: i64| sides[way as usize / 2];
    let sorted = |key: fn(&Query) -> i64| {
        let mut sorted = queries.to_vec();
        sorted.sort_by_key(key);
        sorted
    };
    let reverses = |a: Query, b: Query| b == [a[0] ^ 1, a[1]];
    let runs = |keep: &dyn Fn(&[Query]) -> Vec<Query>| each_run(queries, |query| query[0], keep);
    let sums = |change: &dyn Fn(i64, i64) -> i64| {
        runs(&|run| vec![[run[0][0], change(run[0][0], net(run)[0][1])]])
    };
    let nets_if = |wanted: fn(i64, i64) -> bool| {
        let mut queries = queries.to_vec();
        queries.dedup_by(|next, kept| {
            let merges = next[0] == kept[0] ^ 1 && wanted(kept[1], next[1]);
            *kept = if merges { net(&[*kept, *next])[0] } else { *kept };
            merges
        });
        queries
    };
    match shortcut {
        CancelsAMoveAndItsReverse => cancel_neighbours(queries, reverses),
        CancelsThemAcrossTheOtherAxis => cancel_neighbours(&sorted(axis), reverses),
        NetsAShorterReverse => nets_if(|first, second| second < first),
        NetsALongerReverse => nets_if(|first, second| second > first),
        NetsEachStretchOnOneAxis => each_run(queries, axis, net),
        NetsEachAxis => each_run(&sorted(axis), axis, net),
        SumsEachDirection => sorted(|query| query[0]),
        KeepsTheFirstOfARun => runs(&|run| run[..1].into()),
        KeepsTheLastOfARun => runs(&|run| last(run, 1)),
        KeepsTheLongestOfARun => runs(&|run| vec![*run.iter().max().unwrap()]),
        CutsARunAfter(count) => runs(&|run| run[..count.min(run.len())].into()),
        CapsARunOneCellShort => sums(&|way, sum| sum.min((side(way) - 2).max(0))),
        CapsARunAtTheOtherSide => sums(&|way, sum| sum.min(side(way ^ 2))),
        TakesARunModuloTheSide => sums(&|way, sum| sum % side(way)),
        DropsARunThatCrossesTheGrid => sums(&|way, sum| if sum < side(way) { sum } else { 0 }),
        SumsARunIn32UnsignedBits => sums(&|_, sum| (sum as u32).into()),
        DropsEveryDuplicate => first_of_each(queries, |&query| query),
        DropsARepeatedPair => queries.iter().fold(Vec::new(), |mut kept, &query| {
            kept.push(query);
            if matches!(kept[..], [.., a, b, c, d] if a != b && (a, b) == (c, d)) {
                kept.truncate(kept.len() - 2);
            }
            kept
        }),
        ForgetsAllBeforeALongMove => {
            queries[queries.iter().rposition(|&[way, dx]| dx >= side(way)).unwrap_or(0)..].into()
        }
        KeepsOnlyTheLast(count) => last(queries, count),
    }
}

fn axis(query: &Query) -> i64 {
    query[0] / 2
}

/// The one move that is the sum of moves on one axis.
fn net(moves: &[Query]) -> Vec<Query> {
    let way = moves[0][0];
    let sum: i64 = moves.iter().map(|&[other, dx]| if other == way { dx } else { -dx }).sum();
    vec![[way ^ i64::from(sum < 0), sum.abs()]]
}
