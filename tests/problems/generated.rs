//! Generated sets are valid, reach the statements' bounds, and catch wrong solutions.

use std::collections::{HashMap, HashSet};

use gridjudge::problems::{DEFAULT_GENERATED, Kind, Strictness, generate};

use super::mistakes::solutions;
use crate::support::case::{Answer, Case};

/// A mistake that fewer cases catch may be caught by luck.
const CATCHES: usize = 3;

fn set(kind: Kind, families: &[&str], count: usize, seed: u64) -> Vec<(Case, Answer)> {
    let cases: Vec<_> = generate(kind, families, count, seed).unwrap().collect();
    let inputs: HashSet<_> = cases.iter().map(|case| case.values.parameters()).collect();
    assert_eq!((cases.len(), inputs.len()), (count, count));
    assert!(cases.is_sorted_by_key(|case| (kind.spec().work)(case.values.parameters())));
    let solved = cases.iter().map(|generated| {
        let case = Case::from_values(&generated.values);
        let answer = case.solve(Strictness::Strict);
        (case, answer.unwrap_or_else(|error| panic!("{}, seed {seed}: {error}", generated.id)))
    });
    solved.collect()
}

fn catches_every_mistake(kind: Kind) {
    let (right, wrong) = solutions(kind);
    let mut uncaught = Vec::new();
    for seed in 1..=20 {
        let set = set(kind, &[], DEFAULT_GENERATED, seed);
        // A solution that fails without its mistake proves nothing.
        for (case, answer) in set.iter().filter(|_| seed == 1) {
            assert!(right.iter().all(|solve| solve(case).as_ref() == Some(answer)), "{case:?}");
        }
        for (name, solve) in &wrong {
            let failed = set.iter().filter(|(case, answer)| solve(case).as_ref() != Some(answer));
            let catches = failed.take(CATCHES).count();
            if catches < CATCHES {
                uncaught.push(format!("{name} with seed {seed}: {catches}"));
            }
        }
        reaches_the_bounds(&set);
    }
    assert!(uncaught.is_empty(), "{uncaught:#?}");
}

fn reaches_the_bounds(set: &[(Case, Answer)]) {
    let mut reached = Vec::new();
    for (case, answer) in set {
        let marks = match (case, answer) {
            (Case::Apps { board, commands }, _) => vec![
                board.iter().flatten().any(|&id| id == 100),
                board.iter().flatten().all(|&id| id <= 1),
                board.len() == 2,
                board[0].len() == 2,
                commands.len() == 1,
                commands.len() == 1_000,
            ],
            (Case::Ball { n, m, queries, .. }, &Answer::Count(count)) => vec![
                *n == 1,
                *m == 1,
                queries.len() == 1,
                queries.len() == 200_000,
                queries.iter().any(|&[_, dx]| dx == 1_000_000_000),
                count == 0,
                count > 1 << 53 && count % 2 == 1,
                count == 1_000_000_000_000_000_000,
            ],
            (Case::Frame { n, build_frame }, Answer::Rows(pieces)) => vec![
                *n == 5,
                build_frame.len() == 1,
                build_frame.len() == 1_000,
                pieces.is_empty(),
                pieces.len() == 1_000,
                pieces.iter().any(|piece| piece[0] == 100),
                pieces.iter().any(|piece| piece[1] == 100),
            ],
            _ => unreachable!(),
        };
        reached.resize(marks.len(), false);
        reached.iter_mut().zip(marks).for_each(|(reached, mark)| *reached |= mark);
    }
    assert!(!reached.contains(&false), "{reached:?}");
}

#[test]
fn the_default_apps_set_catches_every_mistake() {
    catches_every_mistake(Kind::Apps);
}

#[test]
fn the_default_ball_set_catches_every_mistake() {
    catches_every_mistake(Kind::Ball);
}

#[test]
fn the_default_frame_set_catches_every_mistake() {
    catches_every_mistake(Kind::Frame);
}

/// Each group's number of cases and its points.
fn groups(kind: Kind, families: &[&str], count: usize) -> HashMap<String, (usize, u32)> {
    let mut groups = HashMap::new();
    for case in generate(kind, families, count, 1).unwrap() {
        let (cases, points) = groups.entry(case.group).or_insert((0, case.points));
        assert_eq!(*points, case.points);
        *cases += 1;
    }
    groups
}

#[test]
fn every_group_is_worth_something_and_all_are_worth_100() {
    for kind in Kind::ALL {
        let shares = kind.spec().families.iter().map(|family| family.share);
        assert_eq!(shares.sum::<usize>(), DEFAULT_GENERATED);
        let chosen = ["boundary", "tiny", "boundary"];
        for (families, count) in [(&[][..], DEFAULT_GENERATED), (&[], 1), (&[], 3), (&chosen, 9)] {
            let points = groups(kind, families, count).into_values().map(|(_, points)| points);
            assert_eq!(points.inspect(|&points| assert!(points > 0)).sum::<u32>(), 100);
        }
    }
}

#[test]
fn maximum_cases_grow_with_the_count_only_when_alone() {
    let maximum = |families, count| groups(Kind::Ball, families, count)["ball-maximum"].0;
    assert_eq!(maximum(&[], 2_000), 3);
    assert_eq!(maximum(&["tiny", "maximum"], 200), 3);
    assert_eq!(maximum(&["maximum"], 4), 4);
}

#[test]
fn a_huge_grid_comes_after_the_small_ones() {
    let cases = set(Kind::Ball, &[], DEFAULT_GENERATED, 1);
    assert!(cases.is_sorted_by_key(|(case, _)| {
        let Case::Ball { n, m, queries, .. } = case else { unreachable!() };
        (n * m > 1_000_000, queries.len() == 200_000)
    }));
}

#[test]
fn each_family_alone_makes_many_valid_cases() {
    for kind in Kind::ALL {
        for family in kind.spec().families {
            let count = if family.name == "maximum" { 5 } else { 60 };
            assert_eq!(set(kind, &[family.name], count, u64::MAX).len(), count);
        }
    }
}

#[test]
fn a_family_outlasts_its_smallest_variant() {
    assert_eq!(set(Kind::Frame, &["boundary"], 400, 1).len(), 400);
    assert_eq!(set(Kind::Ball, &["tiny"], 20_000, 1).len(), 20_000);
}

#[test]
fn the_statements_apps_groups_keep_their_promises() {
    let keeps = |family, promise: fn(&[i64]) -> bool| {
        set(Kind::Apps, &[family], 30, 3).into_iter().all(|(case, _)| {
            let Case::Apps { board, .. } = case else { unreachable!() };
            promise(
                &crate::support::oracle::apps_on(&board).iter().map(|a| a.size).collect::<Vec<_>>(),
            )
        })
    };
    assert!(keeps("one-1x1", |sizes| sizes == [1]));
    assert!(keeps("one-2x2", |sizes| sizes == [2]));
    assert!(keeps("only-1x1", |sizes| sizes.iter().all(|&size| size == 1)));

    // Where nothing wraps, more room round the board changes nothing.
    let framed = |board: &[Vec<i64>]| {
        let blank = vec![vec![0; board[0].len() + 2]];
        let rows = board.iter().map(|row| [&[0], &row[..], &[0]].concat()).collect();
        [blank.clone(), rows, blank].concat()
    };
    for (case, answer) in set(Kind::Apps, &["no-wrap"], 30, 3) {
        let (Case::Apps { board, commands }, Answer::Rows(after)) = (case, answer) else {
            unreachable!()
        };
        let roomy = Case::Apps { board: framed(&board), commands };
        assert_eq!(roomy.solve(Strictness::Wide), Ok(Answer::Rows(framed(&after))));
    }
}
