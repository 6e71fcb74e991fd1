//! Seeded random cases. They owe nothing to the product's own generators.

use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::case::Case;
use super::oracle::{App, painted, roll};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The same `count` values on every run.
pub fn samples<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::new(seeded(0));
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

prop_compose! {
    /// Boards from nearly empty to full, with ids all over 1 to 255.
    pub fn apps(side: RangeInclusive<i64>, commands: RangeInclusive<usize>)(
        (rows, columns) in (side.clone(), side),
        largest in select(&[1_i64, 2, 3, 3, 5, 16]),
        drops in vec((any::<[Index; 2]>(), 0..16_i64), 1..80),
        percent in 0..=130_i64,
        first_id in 0..255_i64,
        commands in vec((any::<Index>(), 1..=4_i64), commands),
    ) -> Case {
        let place = |at: Index, room: i64| at.index(room as usize + 1) as i64;
        let large = drops.into_iter().map(|([top, left], size)| {
            let size = 1 + size % largest.min(rows).min(columns);
            (place(top, rows - size), place(left, columns - size), size)
        });
        let filler = (0..rows * columns).filter(|cell| (cell * 37 + first_id) % 100 < percent);
        let mut apps: Vec<App> = Vec::new();
        for (top, left, size) in large.chain(filler.map(|at| (at / columns, at % columns, 1))) {
            let app = App { id: 1 + (first_id + 7 * apps.len() as i64) % 255, top, left, size };
            if apps.len() < 255 && !apps.iter().any(|other| other.overlaps(app)) {
                apps.push(app);
            }
        }
        Case::Apps {
            board: painted(&vec![vec![0; columns as usize]; rows as usize], &apps),
            commands: commands.iter().map(|(app, arrow)| [app.get(&apps).id, *arrow]).collect(),
        }
    }
}

/// Mostly with a target that some ball reaches, since a random one gives 0.
pub fn ball(longest_side: i64, queries: RangeInclusive<usize>) -> BoxedStrategy<Case> {
    let side = || prop_oneof![1..=longest_side, Just(longest_side)];
    let strides = [1, 3, 1 + longest_side / 3_000, 1 + longest_side / 40, 1_000_000_000];
    let moves = select(strides.to_vec())
        .prop_flat_map(move |stride| vec([0..=3, 0..=stride], queries.clone()));
    let build = |(n, m, start, reachable, queries): (i64, i64, [i64; 2], bool, Vec<[i64; 2]>)| {
        let start = [start[0].rem_euclid(n), start[1].rem_euclid(m)];
        let [x, y] = if reachable { roll([n, m], start, &queries) } else { start };
        Case::Ball { n, m, x, y, queries }
    };
    let place = || prop_oneof![-3..3_i64, any::<i64>()];
    (side(), side(), [place(), place()], prop::bool::weighted(0.8), moves).prop_map(build).boxed()
}

prop_compose! {
    /// Operations crowded into a few columns at the foot of the wall, or at the top of a tower.
    pub fn frame(side: RangeInclusive<i64>, operations: RangeInclusive<usize>)(
        n in side,
        [right, high] in any::<[bool; 2]>(),
        operations in vec((0..6_i64, 0..4_i64, 0..=1_i64, prop::bool::weighted(0.65)), operations),
    ) -> Case {
        let (left, floor) = (i64::from(right) * (n - 5).max(0), i64::from(high) * (n - 3).max(0));
        let tower = (0..floor).map(|y| [left + 1, y, 0, 1]);
        let operations = operations.into_iter().filter_map(|(x, y, kind, install)| {
            let (x, y) = (left + x, floor + y);
            let fits = if kind == 0 { x <= n && y < n } else { x < n && (1..=n).contains(&y) };
            fits.then_some([x, y, kind, install.into()])
        });
        Case::Frame { n, build_frame: tower.chain(operations).collect() }
    }
}

/// A small case of any problem.
pub fn small() -> BoxedStrategy<Case> {
    prop_oneof![apps(1..=7, 0..=8), ball(8, 0..=8), frame(1..=6, 0..=20)].boxed()
}
