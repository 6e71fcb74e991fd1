//! `gridjudge eval` and `gridjudge health`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::case::{Answer, Case, known_cases};
use crate::support::command::{binary, gridjudge};
use crate::support::worker::{Process, Worker};

const KNOWN: &str = "tests/cases/official.jsonl tests/cases/writeups.jsonl tests/cases/wide.jsonl";

#[test]
fn known_cases_get_their_answers_here_and_on_a_server() {
    let (here, known) = (gridjudge(&format!("eval {KNOWN}"), ""), known_cases());
    assert_eq!((here.code, here.lines().len()), (0, known.len()));
    for (mut line, known) in here.lines().into_iter().zip(known) {
        assert_eq!(line["id"], known.id);
        assert_eq!(Answer::printed(line["answer"].take()), known.result);
    }
    let (worker, all) = (Worker::start(""), format!("eval {KNOWN} tests/cases/invalid.jsonl"));
    let remote = gridjudge(&format!("{all} --server {}", worker.url()), "");
    assert_eq!((remote.code, remote.out), (3, gridjudge(&all, "").out));
}

#[test]
fn each_invalid_case_is_an_error_that_names_its_line() {
    let run = gridjudge("eval tests/cases/invalid.jsonl", "");
    assert!(run.code == 3 && run.err.starts_with("25 cases: 25 errors in "), "{run:?}");
    for (line, number) in run.lines().iter().zip(1..) {
        assert!(line["error"].as_str().unwrap().starts_with(&format!("line {number}: ")));
    }
}

#[test]
fn lines_and_exit_statuses() {
    let cases = [
        r#"{"id": "a", "board": [[1,1,0],[1,1,0]], "commands": [[1,1]]}"#,
        r#"{"id": 7, "n": 2, "m": 2, "x": 0, "y": 0, "queries": [[2,1],[0,1]], "output": 4}"#,
        r#"{"n": 5, "build_frame": [[0,0,0,1]], "output": {"failure": "time_limit"}}"#,
        r#"{"n": 5, "build_frame": [], "expected": [[0,0,0]]}"#,
    ];
    let lines = [
        r#"{"id":"a","problem":"apps","answer":[[0,1,1],[0,1,1]]}"#,
        r#"{"id":"7","problem":"ball","answer":"4","verdict":"accepted"}"#,
        r#"{"id":"3","problem":"frame","answer":[[0,0,0]],"verdict":"failed_run","detail":"time_limit"}"#,
        r#"{"id":"4","code":"wrong_expected","error":"line 4: `expected` is not the right answer: extra: pillar (0, 0)"}"#,
    ];
    for (count, code) in [(2, 0), (3, 1), (4, 3)] {
        let run = gridjudge("eval -", cases[..count].join("\n"));
        assert_eq!((run.code, run.out), (code, lines[..count].join("\n") + "\n"));
    }
    gridjudge("eval -", "\n\n").assert_failed("there are no cases");
    gridjudge("eval examples/cases.jsonl absent.jsonl", "")
        .assert_failed("cannot read absent.jsonl");
    assert_eq!(gridjudge("eval --strict -", Case::counting(1).line()).code, 3);
}

#[test]
fn a_line_is_answered_before_the_next_is_written() {
    let mut eval = binary();
    let mut eval = Process(
        eval.args(["eval", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap(),
    );
    let mut lines = BufReader::new(eval.0.stdout.take().unwrap()).lines();
    for answer in 1..=3 {
        writeln!(eval.0.stdin.as_ref().unwrap(), "{}", Case::counting(answer).line()).unwrap();
        assert!(lines.next().unwrap().unwrap().contains(&format!(r#""answer":"{answer}""#)));
    }
}

#[test]
fn a_worker_that_is_not_there_is_named_as_the_cause() {
    let worker = Worker::start("");
    let url = worker.url();
    assert_eq!(gridjudge(&format!("health --server {url}"), "").code, 0);
    drop(worker);
    gridjudge(&format!("health --server {url}"), "").assert_failed("cannot reach");
    let eval = |retries| format!("eval examples/cases.jsonl --retries {retries} --server {url}");
    gridjudge(&eval(2), "").assert_failed("3 attempts: tcp connect error: Connection refused");
    let patient = gridjudge(&eval(4), "");
    assert!(patient.code == 2 && patient.err.starts_with("gridjudge: waiting for"), "{patient:?}");
}
