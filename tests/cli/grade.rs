//! `gridjudge grade`.

use serde_json::{Value, json};

use crate::support::case::project_file;
use crate::support::command::{Folder, gridjudge};
use crate::support::worker::Worker;

const GRADE: &str = "grade --tests examples/tests.jsonl";

fn folder_with_tests() -> Folder {
    let folder = Folder::new();
    folder.write("tests.jsonl", std::fs::read(project_file("examples/tests.jsonl")).unwrap());
    folder
}

fn column(lines: &[Value], key: &str) -> Value {
    lines.iter().map(|line| line[key].clone()).collect()
}

#[test]
fn the_example_is_scored_here_and_on_a_server() {
    let run = gridjudge(&format!("{GRADE} examples/submissions.jsonl"), "");
    let lines = run.lines();
    assert_eq!((run.code, column(&lines, "points")), (0, json!([100, 20, 50])));
    assert_eq!(
        lines[1]["verdicts"],
        json!({"t1": "accepted", "t2": "wrong_answer", "t3": "accepted", "t4": "failed_run"})
    );
    assert_eq!(lines[1]["groups"], json!({"apps": 0, "t3": 20, "t4": 0}));
    assert!(!run.out.contains("detail") && run.err.contains("Most failed tests:\n  t2: 2 of 3"));

    let worker = Worker::start("");
    let remote =
        gridjudge(&format!("{GRADE} examples/submissions.jsonl --server {}", worker.url()), "");
    assert_eq!((remote.out, remote.err), (run.out, run.err));

    let detailed = gridjudge(&format!("{GRADE} examples/submissions.jsonl --detail"), "").lines();
    assert_eq!(detailed[1]["details"]["t2"], "1 cell differs: row 0, column 0 is 0, expected 2");
}

#[test]
fn a_bad_submission_gets_no_score_and_the_others_go_on() {
    let submissions = r#"{"id": "a", "outputs": {"t9": 4}}
{"id": "b", "outputs":
{"outputs": {"t3": 4}}"#;
    let run = gridjudge(&format!("{GRADE} -"), submissions);
    assert_eq!((run.code, column(&run.lines(), "points")), (3, json!([null, null, 20])));
    assert_eq!(column(&run.lines(), "id"), json!(["a", "b", "line 3"]));
    assert_eq!(run.lines()[0]["error"], "line 1: there is an output for the unknown test \"t9\"");
}

#[test]
fn a_bad_test_is_named_by_its_line_before_any_score() {
    let tests = "\n{\"id\": \"t1\", \"n\": 1, \"build_frame\": []}";
    let run = gridjudge("grade --tests - examples/submissions.jsonl", tests);
    run.assert_failed("line 2: tests[0] (id \"t1\"): n is 1, expected 5 to 100");
    assert_eq!(run.out, "");
    assert_eq!(
        gridjudge("grade --wide --tests - examples/submissions.jsonl", tests).lines().len(),
        3
    );
}

#[test]
fn a_folder_is_read_as_a_sandbox_leaves_it() {
    let folder = folder_with_tests();
    let utf16: Vec<u8> = "\u{feff}4\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    (folder.write("runs/가/t1.out", "0 1\n0 0\n").write("runs/가/t2.out", "[[2,1,1],[0,1,1]]"))
        .write("runs/가/t3.out", utf16)
        .write("runs/가/t3.err", "ignored")
        .write("runs/b/t3.out", "4")
        .write("runs/b/t3.failure", "time_limit\n")
        .write("runs/b/t4.out", b"\xff")
        .write("runs/c/main.cpp", "")
        .write("runs/.DS_Store", "");
    let lines = folder.gridjudge("grade --tests tests.jsonl runs --detail").lines();
    assert_eq!(column(&lines, "id"), json!(["b", "c", "가"]));
    assert_eq!(column(&lines, "points"), json!([0, 0, 50]));
    assert_eq!(lines[0]["details"], json!({"t3": "time_limit", "t4": "invalid UTF-8 at byte 0"}));
}

#[test]
fn a_file_name_from_macos_finds_its_korean_test() {
    let folder = Folder::new();
    folder.write("tests.jsonl", r#"{"id": "가", "n": 5, "build_frame": [[0,0,0,1]]}"#);
    folder.write("runs/a/\u{1100}\u{1161}.out", "0 0 0");
    folder.write("runs/b/\u{1100}\u{1161}.txt", "0 0 0");
    let lines = folder.gridjudge("grade --tests tests.jsonl runs").lines();
    assert_eq!(column(&lines, "points"), json!([1, null]));
}

#[test]
fn a_wrong_layout_is_never_a_score_of_zero() {
    let folder = folder_with_tests();
    folder.write("runs/a/t3.out.txt", "4").write("runs/b/out/t3.out", "4").write("runs/c.zip", "");
    let run = folder.gridjudge("grade --tests tests.jsonl runs");
    assert_eq!((run.code, column(&run.lines(), "points")), (3, json!([null, null])));
    assert!(run.err.starts_with("Ignoring 1 file in runs"), "{run:?}");

    folder.write("tests.jsonl", r#"{"id": "out/t3", "n": 5, "build_frame": [[0,0,0,1]]}"#);
    let run = folder.gridjudge("grade --tests tests.jsonl runs");
    assert!(run.code == 2 && run.err.contains("cannot be a file's name"), "{run:?}");
}

#[test]
fn bad_bytes_cost_one_output_unless_they_are_in_an_id() {
    let submissions = b"{\"id\": 77, \"outputs\": {\"t3\": 4, \"t1\": \"\xb0\xa1\"}}\n{\"id\": \"\xb0\xa1\", \"outputs\": {}}";
    let lines = gridjudge(&format!("{GRADE} -"), submissions).lines();
    assert_eq!(column(&lines, "id"), json!(["77", "line 2"]));
    assert_eq!(column(&lines, "points"), json!([20, null]));
}

#[cfg(unix)]
#[test]
fn an_output_that_links_to_the_answer_earns_nothing() {
    let folder = folder_with_tests();
    folder.write("t3.ans", "4").write("runs/a/t1.out", "");
    std::os::unix::fs::symlink("../../t3.ans", folder.path().join("runs/a/t3.out")).unwrap();
    let run = folder.gridjudge("grade --tests tests.jsonl runs");
    assert_eq!(run.lines()[0]["error"], "cannot read \"t3.out\": it is not a regular file");
}

#[test]
fn huge_outputs_cost_only_their_own_tests() {
    let (flood, padded) = ("9".repeat(17 << 20), "4".to_owned() + &" ".repeat(3 << 20));
    let outputs = json!({"t1": flood, "t2": padded, "t3": padded, "t4": [[0, 0, 0], [0, 1, 1]]});
    let folder = folder_with_tests();
    folder.write("runs.jsonl", json!({"id": "a", "outputs": outputs}).to_string());
    for (test, output) in outputs.as_object().unwrap() {
        folder.write(
            &format!("runs/a/{test}.out"),
            output.as_str().map_or(output.to_string(), Into::into),
        );
    }
    for source in ["runs", "runs.jsonl", "runs --max-request-mib 5"] {
        let lines = folder.gridjudge(&format!("grade --tests tests.jsonl {source}")).lines();
        assert_eq!(
            (&lines[0]["points"], &lines[0]["verdicts"]["t1"]),
            (&json!(70), &json!("malformed_output"))
        );
    }
}

#[test]
fn ids_stay_text_in_the_score_sheet() {
    let ids = ["홍보팀", "=1+1", "@A1", "007", "Mar-1", "20270104", "a,\"b\"\nc"];
    let submissions = ids.map(|id| json!({"id": id, "outputs": {"t3": 4}}).to_string()).join("\n");
    let run = gridjudge(&format!("{GRADE} - --format csv"), submissions + "\n{\"id\": \"bad\"}");
    assert!(run.out.starts_with("\u{feff}\"id\",\"points\",\"max_points\",\"group:apps\""));
    let rows: Vec<_> =
        csv::Reader::from_reader(run.out.as_bytes()).records().map(Result::unwrap).collect();
    let cells = |index| rows.iter().map(|row| &row[index]).collect::<Vec<_>>();
    assert_eq!(
        cells(0),
        ["홍보팀", "'=1+1", "'@A1", "'007", "'Mar-1", "20270104", "a,\"b\"\nc", "bad"]
    );
    assert_eq!(cells(1), [&["20"; 7][..], &[""]].concat());
}
