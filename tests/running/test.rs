//! `gridjudge test`, with plain programs. `languages` has the solution files.

use std::path::Path;
use std::process::Stdio;

use crate::support::case::project_file;
use crate::support::command::{Finished, Folder, finish};
use crate::support::worker::{Process, until};

const ONE_CASE: &str =
    r#"{"id": "t", "n": 2, "m": 2, "x": 0, "y": 0, "queries": [[2, 1], [0, 1]]}"#;

/// A folder with one ball case, whose answer is 4, and an empty `tmp`.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("t.jsonl", ONE_CASE);
    std::fs::create_dir(folder.path().join("tmp")).unwrap();
    folder
}

fn command(folder: &Folder, options: &str, script: &str) -> std::process::Command {
    let mut command = folder.command(&format!("test ball {options} -- bash -c"));
    command.arg(script).env("TMPDIR", folder.path().join("tmp"));
    command
}

fn shell(folder: &Folder, options: &str, script: &str) -> Finished {
    let finished = finish(&mut command(folder, options, script), b"");
    assert_eq!(std::fs::read_dir(folder.path().join("tmp")).unwrap().count(), 0);
    finished
}

fn is_alive(id: &str) -> bool {
    Path::new("/proc").join(id.trim()).exists()
}

#[test]
fn a_wrong_file_is_shrunk_the_same_way_each_time_and_saved() {
    let folder = folder();
    folder.write("ball.py", std::fs::read(project_file("examples/solutions/ball.py")).unwrap());
    let [first, second] =
        ["a", "b"].map(|name| folder.gridjudge(&format!("test ball ball.py --save {name}.jsonl")));
    assert_eq!((first.code, folder.read("a.jsonl")), (1, folder.read("b.jsonl")), "{}", first.err);
    for part in ["100 cases, seed 1", "ball-tiny", "solution(", "Expected: 0", "Yours:", "Step 0"] {
        assert!(second.out.contains(part), "{part}: {}", second.out);
    }
    let saved: serde_json::Value = serde_json::from_str(&folder.read("a.jsonl")).unwrap();
    assert!(saved["queries"].as_array().unwrap().len() <= 2);
    assert_eq!(folder.gridjudge("eval --strict a.jsonl").lines()[0]["verdict"], "wrong_answer");
}

#[test]
fn stress_finds_what_the_set_misses() {
    let folder = folder();
    let quiet = shell(&folder, "--tests t.jsonl", "echo 4");
    assert_eq!((quiet.code, quiet.out.contains("1 of 1 accepted")), (0, true), "{}", quiet.err);
    let stressed = shell(&folder, "--tests t.jsonl --stress 60", "echo 4");
    assert_eq!(stressed.code, 1);
    assert!(
        stressed.out.contains("cases a second") && stressed.out.contains("has 1 step."),
        "{}",
        stressed.out
    );
}

#[test]
fn each_limit_is_told_from_a_crash() {
    let folder = folder();
    let hog = "python3 -c 'import time; x = b\"x\" * (40 << 20); time.sleep(60)'";
    for (options, script, word) in [
        ("--time-limit 0.2", "while :; do :; done", "time_limit"),
        ("--time-limit 0.2", "sleep 60", "time_limit"),
        ("--time-limit 0.2", "exec >&- 2>&-; sleep 60", "time_limit"),
        ("--memory-limit-mib 80", &format!("{hog} & {hog} & wait"), "memory_limit"),
        ("", "yes", "output_limit"),
        ("", "yes >&2", "output_limit"),
        ("", "echo 4; printf 'at \\e[2J' >&2; exit 7", "crashed (exit status 7)\n\nat \\u{1b}[2J"),
        ("", "kill -SEGV $$", "crashed (signal 11)"),
        ("", "echo four", "malformed_output"),
    ] {
        let finished = shell(&folder, &format!("--tests t.jsonl {options}"), script);
        assert_eq!(
            (finished.code, finished.out.contains(word)),
            (1, true),
            "{script}: {}{}",
            finished.out,
            finished.err
        );
    }
}

#[test]
fn a_group_names_each_way_in_which_it_fails() {
    let folder = folder();
    folder.write("t.jsonl", format!("{ONE_CASE}\n{}", ONE_CASE.replace(r#""n": 2"#, r#""n": 3"#)));
    let finished = shell(&folder, "--tests t.jsonl", "read n rest; [[ $n == 2 ]] && echo 99");
    assert!(finished.out.contains("crash, wrong_answer"), "{}", finished.out);
}

#[test]
fn a_build_error_cannot_pass_for_a_full_disk() {
    let folder = folder();
    folder.write("a.cpp", "#error No space left on device");
    assert_eq!(folder.gridjudge("test ball a.cpp --tests t.jsonl").code, 3);
}

#[test]
fn a_slow_solution_is_reported_after_one_time_limit() {
    let finished = shell(&folder(), "--time-limit 0.1", "sleep 60");
    assert!(finished.out.contains("99 were not run"), "{}", finished.out);
    assert!(finished.out.contains("exceeded the time limit of 0.1 s"), "{}", finished.out);
}

#[test]
fn no_process_outlives_the_command_but_its_neighbours_do() {
    let folder = folder();
    let script =
        "(setsid sleep 60 >/dev/null 2>&1 & echo $! >daemon); sleep 60 & echo $! >child; echo 4";
    assert_eq!(shell(&folder, "--tests t.jsonl", script).code, 0);
    assert!(!is_alive(&folder.read("daemon")) && !is_alive(&folder.read("child")));

    let pipeline = r#"set -m; "$0" test ball --tests t.jsonl -- echo 4 2> >(sleep 1; echo child) | (sleep 1; cat)"#;
    let mut shell = std::process::Command::new("bash");
    shell.args(["-c", pipeline, env!("CARGO_BIN_EXE_gridjudge")]).current_dir(folder.path());
    let out = finish(&mut shell, b"").out;
    assert!(out.contains("1 of 1 accepted") && out.contains("child"), "{out}");
}

#[tokio::test]
async fn ctrl_c_leaves_no_process_and_no_file() {
    let folder = folder();
    let script = "touch $TMPDIR/file; setsid sleep 60 & echo $! $$ >new; mv new ids; wait";
    let mut command = command(&folder, "--tests t.jsonl --save failing.jsonl", script);
    let mut test = Process(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let ids = until("the run", || std::fs::read_to_string(folder.path().join("ids")).ok()).await;
    test.signal("INT");
    assert_eq!(test.0.wait().unwrap().code(), Some(2));
    assert!(!ids.split(' ').any(is_alive));
    assert_eq!(std::fs::read_dir(folder.path().join("tmp")).unwrap().count(), 0);
    assert_eq!(folder.names(), ["ids", "t.jsonl", "tmp"]);
}

#[test]
fn what_is_missing_is_named() {
    let folder = folder();
    folder.write("a.cpp", "").write("a.rb", "");
    folder.gridjudge("test ball -- ./nothing").assert_failed("cannot find a program ./nothing");
    folder.gridjudge("test ball nothing.py").assert_failed("cannot read nothing.py");
    folder.gridjudge("test ball a.rb").assert_failed("cannot tell the language of a.rb");
    folder.gridjudge("test apps --tests t.jsonl -- true").assert_failed("no apps cases");
    finish(folder.command("test ball a.cpp").env("PATH", "tmp"), b"").assert_failed("needs g++");
}
