//! `gridjudge explain`.

use std::fs;

use serde_json::json;

use crate::support::arbitrary::{apps, ball, frame, samples};
use crate::support::case::Case;
use crate::support::command::{Folder, finish, gridjudge};
use crate::support::oracle;
use crate::support::rng::Rng;
use crate::support::workloads::staircase;

#[track_caller]
fn assert_shows(drawing: &str, parts: &[&str]) {
    for part in parts {
        assert!(drawing.contains(part), "no {part:?} in:\n{drawing}");
    }
}

#[test]
fn each_problem_is_drawn_in_its_own_terms() {
    let draw = |id| gridjudge(&format!("explain examples/cases.jsonl --id {id}"), "").out;
    assert_shows(
        &draw("apps-wrap"),
        &["Step 0: push app 2 right", "app 3: (1, 3) -> (1, 0), wrapped"],
    );
    assert_shows(&draw("ball-corner"), &["drawn to scale", "rows 0 to 999999998", "accepted"]);
    assert_shows(&draw("frame-bridge"), &["remove pillar (0, 0)", "beam (0, 1) would not stand"]);
}

#[test]
fn steps_come_in_pages() {
    let case =
        json!({"n": 9, "m": 9, "x": 4, "y": 4, "queries": vec![[0, 0]; 200_000]}).to_string();
    let run = gridjudge("explain - --steps 150000..150002", &case);
    assert_shows(&run.out, &["Step 150001: undo queries[49998]", "--steps 150002..150004"]);
    assert_eq!(gridjudge("explain - --steps 0..", &case).out.matches("\nStep ").count(), 500);
    gridjudge("explain - --steps 200000", &case).assert_failed("the case has 200000 steps");
    gridjudge("explain - --id x", &case)
        .assert_failed("no case in standard input has the id \"x\"");
}

#[test]
fn an_actual_output_is_set_beside_the_answer() {
    let folder = Folder::new();
    folder.write("case.jsonl", r#"{"board": [[1,0],[0,2]], "commands": [[1,1]], "output": 5}"#);
    folder.write("run.out", "1 0\r\n0 2\r\n");
    let drawing = folder.gridjudge("explain case.jsonl --actual run.out").out;
    assert_shows(
        &drawing,
        &["Answer    Output\n .! 1!     1! .!\n", "wrong_answer: 2 cells differ"],
    );
    assert_shows(&drawing, &["! the answer and the output differ here"]);
    folder.write("right.out", "0 1\n0 2\n");
    assert!(!folder.gridjudge("explain case.jsonl --actual right.out").out.contains('!'));
}

#[test]
fn a_failure_beside_the_output_counts_instead() {
    let folder = Folder::new();
    folder.write("case.jsonl", r#"{"board": [[1,0]], "commands": [[1,1]]}"#);
    folder.write("a.1.out", "0 1").write("a.1.failure", "time_limit\n").write("b.failure", "crash");
    let explain = |rest| folder.gridjudge(&format!("explain case.jsonl --actual {rest}"));
    assert_shows(&explain("a.1.out").out, &["failed_run: time_limit"]);
    assert_shows(&explain("a.1.failure").out, &["failed_run: time_limit"]);
    assert_shows(&explain("b.out").out, &["failed_run: crash"]);
    explain("c.out").assert_failed("cannot read c.out");
    explain("b.out --svg b.failure").assert_failed("b.failure");
    assert_eq!(folder.read("b.failure"), "crash");
}

#[test]
fn a_wrapping_app_leaves_whole_and_comes_in_round_by_round() {
    let case = json!({"board": [[0,1,2,2], [3,0,2,2]], "commands": [[1,1]]});
    let rounds = "Step 0: push app 1 right
 2~│ 2~ .  1* .     Round 1 of 2
 2~│ 2~ 3* .  .     apps 1, 3: pushed one cell
                    app 2: out at the right, in at the left

   │ 2~ 2~ 1  .     Round 2 of 2
   │ 2~ 2~ 3* .     app 2: one cell further in
                    app 3: pushed one cell
";
    assert_shows(&gridjudge("explain -", case.to_string()).out, &[rounds, "(0, 2) -> (0, 0)"]);
}

/// The ids in each round's picture, row by row, with 0 for an empty cell.
fn drawn_rounds(drawing: &str) -> Vec<Vec<Vec<i64>>> {
    let cells = |line: &str| -> Vec<i64> {
        let words = line.split([' ', '*', '~', '│']).filter(|word| !word.is_empty());
        words.map_while(|word| word.replace('.', "0").parse().ok()).collect()
    };
    let rounds = drawing.split("\n\n").filter(|part| part.contains("Round "));
    // A note that counts apps starts with a number too.
    let counts = |line: &str| line.contains(" apps: ");
    let row = |line: &str| {
        let mut row = cells(line);
        row.truncate(row.len() - usize::from(counts(line)));
        row
    };
    rounds.map(|part| part.lines().map(row).filter(|row| !row.is_empty()).collect()).collect()
}

#[test]
fn every_round_shows_whole_apps_and_the_last_is_the_answer() {
    let mut seen = 0;
    for case in samples(apps(2..=6, 1..=1), 150) {
        let Case::Apps { board, commands } = &case else { unreachable!() };
        let Some(&[id, arrow]) = commands.first() else { continue };
        let drawing = gridjudge("explain -", case.line()).out;
        let rounds = drawn_rounds(&drawing);
        let Some(last) = rounds.last() else { continue };
        assert_eq!(*last, oracle::push(board, id, arrow), "{drawing}");
        let ids = |rows: &[Vec<i64>]| {
            let mut ids = rows.concat();
            ids.retain(|&id| id != 0);
            ids.sort_unstable();
            ids
        };
        assert!(rounds.iter().all(|round| ids(round) == ids(board)), "{drawing}");
        seen += 1;
    }
    assert!(seen >= 10, "only {seen} pushes had rounds");
}

#[test]
fn a_long_page_draws_only_so_many_rounds_and_says_how_to_see_the_others() {
    let case = staircase(16, 500).line();
    let page = gridjudge("explain - --steps 0..", &case).out;
    assert!((1..=100).contains(&page.matches("Round ").count()) && page.len() < 1 << 20);
    let (start, _) = page.rsplit_once(" draws its ").unwrap();
    let step = start.rsplit(' ').next().unwrap();
    let alone = gridjudge(&format!("explain - --steps {step}"), &case).out;
    assert!(alone.contains("Round 2 of") && !alone.contains("draws its"));
}

#[test]
fn frame_starts_where_a_piece_that_differs_was_settled() {
    let operations: Vec<_> = (0..50).map(|x| [x, 0, 0, 1]).chain([[7, 0, 0, 0]]).collect();
    let first_step = |without: &[i32], options: &str| {
        let pieces = (0..50).filter(|x| !without.contains(x)).map(|x| [x, 0, 0]);
        let case = json!({"n": 60, "build_frame": operations, "output": Vec::from_iter(pieces)});
        let drawing = gridjudge(&format!("explain -{options}"), case.to_string()).out;
        drawing.lines().find(|line| line.starts_with("Step ")).unwrap().to_owned()
    };
    assert_eq!(first_step(&[7], ""), "Step 0: install pillar (0, 0)");
    assert_eq!(first_step(&[7, 30, 45], ""), "Step 30: install pillar (30, 0)");
    assert_eq!(first_step(&[], ""), "Step 50: remove pillar (7, 0)");
    assert_eq!(first_step(&[], " --steps 2.."), "Step 2: install pillar (2, 0)");
}

#[test]
fn the_readmes_picture_is_what_its_command_draws() {
    let [readme, picture] =
        ["README.md", "docs/explain.svg"].map(|path| fs::read_to_string(path).unwrap());
    let (before, _) = readme.split_once("](docs/explain.svg)").unwrap();
    let command = before.lines().rev().find_map(|line| line.strip_prefix("gridjudge ")).unwrap();
    let drawn = gridjudge(&format!("{command} --svg -"), "").out;
    assert!(drawn == picture, "run {command} --svg docs/explain.svg");
}

#[test]
fn colour_is_for_those_who_want_it_and_a_callers_text_stays_text() {
    let folder = Folder::new();
    let case = json!({"id": "<script>&\u{1b}[2J", "n": 5, "build_frame": [[0,0,0,1]], "output": "\u{1b}]0;\0"});
    folder.write("case.jsonl", case.to_string());
    let draw = |variables: &[&str]| {
        let mut explain = folder.command("explain case.jsonl --svg case.svg");
        explain.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        finish(explain.envs(variables.iter().map(|name| (name, "1"))), b"").out
    };
    assert!(
        !draw(&[]).contains('\u{1b}') && !draw(&["CLICOLOR_FORCE", "NO_COLOR"]).contains('\u{1b}')
    );
    let coloured = draw(&["CLICOLOR_FORCE"]);
    assert!(
        coloured.contains("\u{1b}[1m")
            && !coloured.contains("\u{1b}[2J")
            && !coloured.contains("\u{1b}]")
    );
    let picture = folder.read("case.svg");
    assert!(picture.contains("&#60;script&#62;&#38;") && !picture.contains(['\u{1b}', '\0']));
}

#[test]
fn any_case_and_output_can_be_drawn_in_bounded_space() {
    let mut rng = Rng::new([6; 4]);
    let cases = [
        samples(apps(1..=16, 0..=3), 25),
        samples(ball(1_000_000_000, 0..=3), 10),
        samples(frame(1..=1_000, 0..=30), 25),
    ];
    for case in cases.concat() {
        let mut line = serde_json::to_value(&case).unwrap();
        let row = |rng: &mut Rng| [0; 3].map(|_| rng.pick(&[0, 1, 1, 0, 1, 9_000, -1, i64::MAX]));
        line["output"] = json!((0..rng.between(0, 3)).map(|_| row(&mut rng)).collect::<Vec<_>>());
        let run = gridjudge("explain - --steps ..3", line.to_string());
        assert!(
            run.code == 0 && run.out.len() < 50_000 && run.out.contains("Output"),
            "{line}: {run:?}"
        );
    }
}

#[test]
fn a_ball_title_counts_the_queries_that_are_never_undone() {
    let case = r#"{"id": "a", "n": 2, "m": 1, "x": 0, "y": 0, "queries": [[0, 1], [3, 2]]}"#;
    let drawn = gridjudge("explain -", case).out;
    assert!(drawn.starts_with("a: ball, 1 step of 2 until the answer is known\n"), "{drawn}");
}
