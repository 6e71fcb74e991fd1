//! The shrinker, on the failures of every wrong solver.

use std::collections::HashSet;

use gridjudge::problems::{
    DEFAULT_GENERATED, DEFAULT_SEED, Kind, Strictness, Values, apps, ball, frame, generate, shrink,
};

use super::mistakes::{Solution, solutions};
use crate::support::case::Case;

/// The runs that three searches in four stay within, and that all do.
const USUAL_RUNS: usize = 300;
const MOST_RUNS: usize = 2_000;

/// `None` for a right answer, or else whether the solution crashed.
fn failure(solution: &Solution, values: &Values) -> Option<bool> {
    let case = Case::from_values(values);
    let (expected, actual) = (case.solve(Strictness::Strict).unwrap(), solution(&case));
    (actual.as_ref() != Some(&expected)).then_some(actual.is_none())
}

fn size(values: &Values) -> (usize, usize, i64) {
    let parameters = values.parameters();
    let cells = parameters.tables().iter().flat_map(|table| table.rows().flatten());
    let all: Vec<i64> =
        cells.map(|&cell| cell.into()).chain(parameters.numbers().to_vec()).collect();
    (values.steps(), all.len(), all.iter().sum())
}

fn without_step(values: &Values, index: usize) -> Values {
    let mut case = Case::from_values(values);
    match &mut case {
        Case::Apps { commands: steps, .. } | Case::Ball { queries: steps, .. } => {
            steps.remove(index);
        }
        Case::Frame { build_frame, .. } => {
            build_frame.remove(index);
        }
    }
    case.values()
}

/// Checks every promise of one search. Gives its result and its number of runs.
fn search(name: &str, solution: &Solution, start: &Values) -> (Values, usize) {
    let wanted = failure(solution, start);
    let (mut best, mut offered) = (start.clone(), HashSet::new());
    let result = shrink(start.clone(), |candidate| {
        assert!(size(candidate) < size(&best), "{name}: {candidate:?}");
        assert!(offered.insert(candidate.parameters().clone()), "{name}: {candidate:?}");
        assert!(offered.len() < MOST_RUNS, "{name}: {best:?}");
        let fails = failure(solution, candidate) == wanted;
        if fails {
            best = candidate.clone();
        }
        Some(fails)
    });
    assert_eq!(result, best, "{name}");
    for shorter in (0..result.steps()).map(|index| without_step(&result, index)) {
        let valid = shorter.validate(Strictness::Strict).is_ok();
        assert!(!valid || failure(solution, &shorter) != wanted, "{name}: {shorter:?}");
    }
    (result, offered.len())
}

/// Shrinks each mistake's first and last failure in the default set, which is sorted by work.
/// Half of the results must have at most `usual_steps`.
fn shrinks_every_mistake(kind: Kind, usual_steps: usize) {
    let set: Vec<_> = generate(kind, &[], DEFAULT_GENERATED, DEFAULT_SEED).unwrap().collect();
    let (mut from_first, mut from_last) = (Vec::new(), Vec::new());
    // No short case shows a mistake that forgets the start of a long one.
    for (name, solution) in
        solutions(kind).1.iter().filter(|(name, _)| !name.contains("OnlyTheLast("))
    {
        let mut failing =
            set.iter().map(|case| &case.values).filter(|case| failure(solution, case).is_some());
        let (first, last) = (failing.next().unwrap(), failing.next_back().unwrap());
        let found = search(name, solution, first);
        assert_eq!(search(name, solution, first), found, "{name}");
        from_first.push(found);
        from_last.push(search(name, solution, last));
    }
    for found in [from_first, from_last] {
        let (mut steps, mut runs): (Vec<_>, Vec<_>) =
            found.iter().map(|(result, runs)| (result.steps(), *runs)).unzip();
        steps.sort_unstable();
        runs.sort_unstable();
        println!("{kind} steps: {steps:?}\n{kind} runs: {runs:?}");
        assert!(steps[steps.len() / 2] <= usual_steps && runs[runs.len() * 3 / 4] <= USUAL_RUNS);
    }
}

#[test]
fn apps_failures_shrink() {
    shrinks_every_mistake(Kind::Apps, 2);
}

#[test]
fn ball_failures_shrink() {
    shrinks_every_mistake(Kind::Ball, 2);
}

#[test]
fn frame_failures_shrink() {
    shrinks_every_mistake(Kind::Frame, 4);
}

#[test]
fn a_stopped_search_gives_the_best_so_far() {
    let start = ball::values(1_000, 1_000, 500, 500, &[[0, 7]; 64]);
    for allowed in 0..20 {
        let (mut best, mut runs) = (start.clone(), 0);
        let result = shrink(start.clone(), |candidate| {
            runs += 1;
            let fails = (runs <= allowed).then(|| candidate.steps() >= 10)?;
            if fails {
                best = candidate.clone();
            }
            Some(fails)
        });
        assert_eq!((result, runs), (best, allowed + 1));
    }
}

#[test]
fn a_failure_that_needs_very_many_equal_steps_ends_the_search() {
    let start = ball::values(1, 1, 0, 0, &vec![[0, 1_000_000_000]; 40_000]);
    let result = shrink(start, |candidate| Some(candidate.steps() > 10_000));
    assert!((10_001..12_000).contains(&result.steps()), "{}", result.steps());
}

#[test]
fn what_always_fails_shrinks_to_the_least_input() {
    for kind in Kind::ALL {
        for case in generate(kind, &[], 20, DEFAULT_SEED).unwrap() {
            let (steps, integers, sum) = size(&shrink(case.values, |_| Some(true)));
            assert!(steps == 1 && integers <= 6 && sum <= 8, "{}: {integers}, {sum}", case.id);
        }
    }
}

#[test]
fn an_input_beyond_the_statement_gives_only_strict_candidates() {
    let starts = [
        apps::values(&[[0, 200, 0], [7, 0, 0]], &[[200, 1], [7, 2]]),
        apps::values(&[[0]], &[]),
        ball::values(5, 5, 1, 1, &[[0, 0], [1, 3]]),
        ball::values(5, 5, 1, 1, &[]),
        frame::values(1_000, &[[900, 0, 0, 1], [900, 0, 0, 1]]),
        frame::values(1, &[]),
    ];
    for start in starts {
        for fails in [false, true] {
            shrink(start.clone(), |candidate| {
                assert!(candidate.validate(Strictness::Strict).is_ok(), "{candidate:?}");
                Some(fails)
            });
        }
    }
}

#[test]
fn an_invalid_input_is_left_alone() {
    let invalid = ball::values(2, 2, 5, 0, &[[0, 1], [1, 1]]);
    assert_eq!(shrink(invalid.clone(), |_| panic!("no run is needed")), invalid);
}
