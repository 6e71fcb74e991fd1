//! Each solver gives its oracle's answer, from the smallest inputs to the worker's limits.

use gridjudge::problems::Strictness;
use proptest::prelude::*;

use crate::support::arbitrary::{apps, ball, frame, samples, seeded};
use crate::support::case::{Answer, Case, known_cases};
use crate::support::oracle;

const BILLION: i64 = 1_000_000_000;

fn agrees(case: &Case) -> Result<(), TestCaseError> {
    prop_assert_eq!(case.solve(Strictness::Wide), Ok(oracle::answer(case)));
    Ok(())
}

#[test]
fn the_oracles_and_the_solvers_give_the_known_answers() {
    for known in known_cases() {
        assert_eq!(oracle::answer(&known.case), known.result, "oracle on {}", known.id);
        assert_eq!(known.case.solve(Strictness::Wide), Ok(known.result), "{}", known.id);
    }
}

proptest! {
    #![proptest_config(seeded(1_500))]

    #[test]
    fn apps_on_the_statements_boards(case in apps(2..=10, 1..=12)) {
        agrees(&case)?;
    }

    #[test]
    fn apps_on_any_board(case in apps(1..=16, 0..=6)) {
        agrees(&case)?;
    }

    #[test]
    fn ball_on_grids_where_every_start_is_tried(case in ball(12, 0..=20)) {
        agrees(&case)?;
    }

    #[test]
    fn ball_on_lists_of_several_blocks(case in prop_oneof![ball(300, 100..=520), ball(BILLION, 100..=520)]) {
        agrees(&case)?;
    }

    #[test]
    fn frame_on_small_walls(case in frame(1..=9, 0..=150)) {
        agrees(&case)?;
    }
}

#[test]
fn apps_at_the_limits() {
    let cases = [samples(apps(16..=16, 300..=300), 12), samples(apps(8..=8, 10_000..=10_000), 2)];
    cases.concat().iter().for_each(|case| agrees(case).unwrap());
}

#[test]
fn ball_at_the_limits() {
    samples(ball(BILLION, 20_000..=20_000), 12).iter().for_each(|case| agrees(case).unwrap());
    // Each four queries sweep 1,000 more rows and 400 more columns into the corner.
    let queries = [[2, 1_007], [0, 401], [3, 7], [1, 1]].repeat(500_000);
    let case = Case::Ball { n: BILLION, m: BILLION, x: 7, y: 1, queries };
    assert_eq!(case.solve(Strictness::Wide), Ok(Answer::Count(500_000_008 * 200_000_002)));
}

#[test]
fn frame_at_the_limits() {
    let cases = [
        samples(frame(10..=300, 0..=200), 60),
        samples(frame(1_000..=1_000, 300..=300), 6),
        samples(frame(5..=5, 100_000..=100_000), 1),
    ];
    cases.concat().iter().for_each(|case| agrees(case).unwrap());
}

/// The wall is cleared only as high as the list could build.
#[test]
fn frame_pieces_far_above_a_short_tower_do_not_stand() {
    for (height, y, kind) in (0..9).flat_map(|h| (1..40).flat_map(move |y| [(h, y, 0), (h, y, 1)]))
    {
        let tower = (0..height).map(|y| [3, y, 0, 1]);
        let build_frame = tower.chain([[3, y, kind, 1], [3, y + 1, kind, 0]]).collect();
        agrees(&Case::Frame { n: 50, build_frame }).unwrap();
    }
}
