//! What is refused, and in which words.

use gridjudge::problems::InputError::{Invalid, Limit};
use gridjudge::problems::Strictness;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::support::arbitrary::{apps, seeded};
use crate::support::case::{Case, Rows};
use crate::support::oracle::{apps_on, painted};

fn case(value: Value) -> Case {
    serde_json::from_value(value).unwrap()
}

fn is_accepted_exactly_if_all_apps_are_squares(board: Rows) -> Result<(), TestCaseError> {
    let apps = apps_on(&board);
    let squares = apps.iter().all(|app| app.left + app.size <= board[0].len() as i64)
        && apps.iter().all(|app| !apps.iter().any(|other| other.overlaps(*app)))
        && painted(&board, &apps) == board;
    let case = Case::Apps { board, commands: Vec::new() };
    prop_assert_eq!(case.solve(Strictness::Wide).is_ok(), squares, "{:?}", case);
    Ok(())
}

#[test]
fn every_small_board_is_checked_for_squares() {
    for (rows, columns, ids) in [(3, 3, 3_i64), (4, 4, 2), (2, 4, 4), (4, 2, 4), (1, 5, 4)] {
        for number in 0..ids.pow(rows * columns) {
            let cell = |row, column| number / ids.pow(row * columns + column) % ids;
            let board = (0..rows).map(|r| (0..columns).map(|c| cell(r, c)).collect()).collect();
            is_accepted_exactly_if_all_apps_are_squares(board).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn a_board_with_some_cells_copied_is_checked_for_squares(
        case in apps(1..=16, 0..=0),
        copies in prop::collection::vec(any::<[Index; 4]>(), 1..3),
    ) {
        let Case::Apps { mut board, .. } = case else { unreachable!() };
        for [from_row, from_column, to_row, to_column] in copies {
            let (rows, columns) = (board.len(), board[0].len());
            let id = board[from_row.index(rows)][from_column.index(columns)];
            board[to_row.index(rows)][to_column.index(columns)] = id;
        }
        is_accepted_exactly_if_all_apps_are_squares(board)?;
    }
}

#[test]
fn the_workers_limits_are_exact() {
    let board = |rows, columns| json!({"board": vec![vec![0; columns]; rows], "commands": []});
    let commands = |count| json!({"board": [[1]], "commands": vec![[1, 1]; count]});
    let id = |id: i64| json!({"board": [[id]], "commands": []});
    let ball = |n: i64, dx: i64| json!({"n": n, "m": 1, "x": 0, "y": 0, "queries": [[0, dx]]});
    let wall = |n, count| json!({"n": n, "build_frame": vec![[0, 0, 0, 1]; count]});
    let billion = 1_000_000_000;
    for (last, past, cause) in [
        (board(16, 1), board(17, 1), "board: the number of rows is 17, expected 1 to 16"),
        (board(1, 16), board(1, 17), "board: the number of columns is 17, expected 1 to 16"),
        (id(255), id(256), "board[0][0]: id is 256, expected 0 to 255"),
        (
            commands(10_000),
            commands(10_001),
            "the number of commands is 10001, expected 0 to 10000",
        ),
        (ball(billion, 0), ball(billion + 1, 0), "n is 1000000001, expected 1 to 1000000000"),
        (
            ball(1, billion),
            ball(1, billion + 1),
            "queries[0]: dx is 1000000001, expected 0 to 1000000000",
        ),
        (wall(1_000, 0), wall(1_001, 0), "n is 1001, expected 1 to 1000"),
        (
            wall(1, 100_000),
            wall(1, 100_001),
            "the number of operations is 100001, expected 0 to 100000",
        ),
    ] {
        assert!(case(last).solve(Strictness::Wide).is_ok(), "{cause}");
        assert_eq!(case(past).solve(Strictness::Wide), Err(Limit(cause.into())));
    }
    let long = Case::Ball { n: 1, m: 1, x: 0, y: 0, queries: vec![[0, 0]; 2_000_001] };
    assert!(matches!(long.solve(Strictness::Wide), Err(Limit(cause)) if cause.contains("2000001")));
}

#[test]
fn strict_refuses_what_only_the_statement_rules_out() {
    let ball = |queries| json!({"n": 1, "m": 1, "x": 0, "y": 0, "queries": queries});
    for (value, cause) in [
        (json!({"board": [[1, 0]], "commands": [[1, 1]]}), "rows is 1, expected 2 to 10"),
        (json!({"board": [[1, 3], [0, 0]], "commands": [[1, 1]]}), "app 2 is missing"),
        (json!({"board": [[0, 0], [0, 0]], "commands": []}), "app 1 is missing"),
        (json!({"board": [[1, 0], [0, 0]], "commands": []}), "commands is 0, expected 1 to 1000"),
        (ball(vec![[0, 1], [0, 0]]), "queries[1]: dx is 0, expected 1 to 1000000000"),
        (ball(vec![[0, 1]; 200_001]), "queries is 200001, expected 1 to 200000"),
        (json!({"n": 4, "build_frame": [[0, 0, 0, 1]]}), "n is 4, expected 5 to 100"),
        (
            json!({"n": 5, "build_frame": [[0, 0, 0, 1], [0, 0, 0, 1]]}),
            "build_frame[1]: pillar (0, 0) is installed while it is there",
        ),
        (
            json!({"n": 5, "build_frame": [[0, 3, 1, 1], [0, 3, 1, 0]]}),
            "build_frame[1]: beam (0, 3) is removed while it is not there",
        ),
    ] {
        let case = case(value);
        assert!(case.solve(Strictness::Wide).is_ok(), "{cause}");
        let refusal = case.solve(Strictness::Strict);
        assert!(matches!(&refusal, Err(Limit(text)) if text.contains(cause)), "{refusal:?}");
    }
}

#[test]
fn an_error_names_the_field_the_index_and_the_value() {
    let mut commands = vec![[1, 1]; 40];
    commands[17] = [1, 5];
    assert_eq!(
        Case::Apps { board: vec![vec![1]], commands }.solve(Strictness::Wide),
        Err(Invalid("commands[17]: arrow is 5, expected 1 to 4".into()))
    );
}
