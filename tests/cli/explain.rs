//! `gridjudge explain`.

use serde_json::json;

use crate::support::arbitrary::{apps, ball, frame, samples};
use crate::support::command::{Folder, finish, gridjudge};
use crate::support::rng::Rng;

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
    folder.write("run.out", "1 0\r\n0 2\r\n").write("run.failure", "time_limit\n");
    let drawing = folder.gridjudge("explain case.jsonl --actual run.out").out;
    assert_shows(
        &drawing,
        &["Answer    Output\n .! 1!     1! .!\n", "wrong_answer: 2 cells differ"],
    );
    assert_shows(
        &folder.gridjudge("explain case.jsonl --actual run.failure").out,
        &["failed_run: time_limit"],
    );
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
