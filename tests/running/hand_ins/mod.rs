//! `grade --run`, through the real bubblewrap.

mod finding;
mod guards;
mod notes;

use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::support::command::{Finished, Folder, column, finish, gridjudge};
use crate::support::worker::Worker;

const GRADE: &str = "grade --tests tests.jsonl --run class";
/// Its answer is 4.
const TEST: &str = r#"{"id":"t1","n":2,"m":2,"x":0,"y":0,"queries":[[2,1],[0,1]],"expected":4}"#;

/// A folder with one ball test.
fn course() -> Folder {
    let folder = Folder::new();
    folder.write("tests.jsonl", TEST);
    folder
}

/// A Python solution of ball.
fn ball(body: &str) -> String {
    let imports = "import os, socket, time";
    format!("{imports}\ndef solution(n, m, x, y, queries):\n    {}\n", body.replace('\n', "\n    "))
}

/// For each id, its error's code, or else how its run of `t1` failed, or else its verdict.
#[track_caller]
fn outcomes(finished: &Finished) -> Value {
    assert!(!finished.out.is_empty(), "{finished:?}");
    let outcome = |line: Value| {
        let failure =
            Some(&line["details"]["t1"]).filter(|_| line["verdicts"]["t1"] == "failed_run");
        let words = [&line["code"], failure.unwrap_or(&Value::Null), &line["verdicts"]["t1"]];
        let word = words.into_iter().find(|word| !word.is_null()).unwrap();
        (line["id"].as_str().unwrap().to_owned(), word.clone())
    };
    finished.lines().into_iter().map(outcome).collect()
}

fn script(folder: &Folder, name: &str, body: &str) {
    folder.write(name, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(folder.path().join(name), PermissionsExt::from_mode(0o755)).unwrap();
}

/// Runs with the programs in `first` before all others.
fn with_programs(folder: &Folder, first: &str, arguments: &str) -> Finished {
    let path =
        format!("{}:{}", folder.path().join(first).display(), std::env::var("PATH").unwrap());
    finish(folder.command(arguments).env("PATH", path), b"")
}

#[test]
fn the_example_class_is_graded_in_all_four_languages() {
    let finished = gridjudge("grade --tests examples/tests.jsonl --run examples/hand-ins", "");
    assert_eq!(finished.code, 0, "{finished:?}");
    let lines = finished.lines();
    assert_eq!(column(&lines, "id"), json!(["s1", "s2", "s3"]));
    assert_eq!(column(&lines, "points"), json!([70, 20, 0]), "{finished:?}");
    assert_eq!(
        lines[2]["verdicts"],
        json!({"t1": "missing_output", "t2": "missing_output", "t3": "wrong_answer", "t4": "failed_run"})
    );
}

#[test]
fn the_other_options_work_as_for_outputs() {
    let (folder, worker) = (course(), Worker::start(""));
    let faulty = TEST.replace("t1", "t2").replace(":4}", ":5}");
    folder.write("class/s1.py", ball("return 4")).write("class/s2.py", "def solution(:");
    let arguments = format!(
        "grade --tests - --run class --ignore-test t2 --wide -o sheet.csv --server {}",
        worker.address
    );
    let finished = finish(&mut folder.command(&arguments), format!("{TEST}\n{faulty}").as_bytes());
    assert_eq!(finished.code, 0, "{finished:?}");
    let sheet = folder.read("sheet.csv");
    let rows: Vec<_> = sheet.lines().skip(1).collect();
    assert!(rows[0].starts_with(r#""s1",1,"#) && rows[1].starts_with(r#""s2",0,"#), "{sheet}");
    assert!(rows[1].contains("failed_run") && !sheet.contains("t2"), "{sheet}");

    folder.gridjudge(&format!("{GRADE} --ignore-test t9")).assert_failed("\"t9\"");
    for option in ["--feedback notes", "--no-sandbox", "--time-limit 1", "--run class"] {
        let refused = folder.gridjudge(&format!("grade --tests tests.jsonl class {option}"));
        assert!(refused.code == 2 && refused.err.contains("cannot be used with"), "{refused:?}");
    }
}

#[test]
fn nothing_runs_without_a_working_bubblewrap() {
    let folder = course();
    folder.write("class/s1.py", ball("return 4"));
    finish(folder.command(GRADE).env("PATH", folder.path()), b"")
        .assert_failed("apt install bubblewrap");
    script(&folder, "bin/bwrap", "echo 'bwrap: no permission' >&2; exit 1");
    with_programs(&folder, "bin", GRADE).assert_failed("does not work here: bwrap: no permission");
    let trusting = with_programs(&folder, "bin", &format!("{GRADE} --no-sandbox"));
    assert_eq!(outcomes(&trusting), json!({"s1": "accepted"}));
}

#[test]
fn a_broken_toolchain_is_our_fault_and_no_zero() {
    let folder = course();
    folder.write("class/s1.py", ball("return 4")).write("class/s2.cpp", "int solution();");
    script(&folder, "tools/bin/g++", "echo 'cannot find ld' >&2; exit 1");
    let finished = with_programs(&folder, "tools/bin", &format!("{GRADE} --feedback notes"));
    assert_eq!(outcomes(&finished), json!({"s1": "accepted", "s2": "internal"}));
    assert!(finished.code == 2 && finished.out.contains("cannot find ld"), "{finished:?}");
    assert!(folder.read("notes/s2.md").contains("no score yet"));
}
