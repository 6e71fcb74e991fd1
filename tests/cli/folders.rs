//! `gridjudge grade` on folders of outputs.

use serde_json::{Value, json};

use crate::support::command::{Folder, column};

/// A folder with a test for each id, all with the answer 4.
fn with_tests(ids: &[&str]) -> Folder {
    let test = |id| json!({"id": id, "n": 2, "m": 2, "x": 0, "y": 0, "queries": [[2, 1], [0, 1]]});
    let folder = Folder::new();
    folder.write("tests.jsonl", ids.iter().map(|id| format!("{}\n", test(id))).collect::<String>());
    folder
}

/// The points or the error of a submission that has these files, each with the right answer.
fn outcome(tests: &[&str], files: &[&str]) -> Value {
    let folder = with_tests(tests);
    std::fs::create_dir_all(folder.path().join("runs/s")).unwrap();
    files.iter().for_each(|file| _ = folder.write(&format!("runs/s/{file}"), "4"));
    let run = folder.gridjudge("grade --tests tests.jsonl runs");
    let mut report = run.lines().remove(0);
    assert_eq!(run.code, if report["error"].is_null() { 0 } else { 3 });
    report[if run.code == 0 { "points" } else { "error" }].take()
}

#[test]
fn a_folder_is_read_as_a_sandbox_leaves_it() {
    let folder = Folder::with_example_tests();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    (folder.write("runs/가/t1.out", "0 1\n0 0\n").write("runs/가/t2.out", "[[2,1,1],[0,1,1]]"))
        .write("runs/가/t3.out", utf16("\u{feff}4\r\n"))
        .write("runs/가/t3.err", "ignored")
        .write("runs/b/t3.out", "4")
        .write("runs/b/t3.failure", utf16("\u{feff}time_limit\n"))
        .write("runs/b/t4.out", b"\xff")
        .write("runs/c/.gitkeep", "")
        .write("runs/.DS_Store", "");
    let lines = folder.gridjudge("grade --tests tests.jsonl runs --detail").lines();
    assert_eq!(column(&lines, "id"), json!(["b", "c", "가"]));
    assert_eq!(column(&lines, "points"), json!([0, 0, 50]));
    let details = json!({"t3": "time_limit", "t4": "\"\u{fffd}\" is not valid UTF-8"});
    assert_eq!(lines[0]["details"], details);
}

#[test]
fn files_but_no_output_is_an_error_and_no_files_is_zero() {
    for file in ["outputs.zip", "main.cpp", "a.out", "results/all.csv"] {
        let error = format!(
            "the folder has {file:?}, but no output; expected a TEST.out or TEST.failure for each test"
        );
        assert_eq!(outcome(&["t1"], &[file]), error);
    }
    assert_eq!(outcome(&["t1"], &[]), 0);
}

#[test]
fn a_likely_output_of_a_test_that_has_none_is_an_error() {
    for file in [
        "t4.out.txt",
        "t4.txt",
        "t4",
        "T4.TXT",
        "more/t4.out",
        "a/b/c/t4.out",
        "output_t4.txt",
        "t4 (1).out",
        "t4/stdout",
        ".hidden/t4.out",
    ] {
        let error = outcome(&["t1", "t4"], &["t1.out", file]);
        let start = format!("test \"t4\" has no output, but {file:?} looks like it");
        assert!(error.as_str().is_some_and(|error| error.starts_with(&start)), "{file}: {error}");
        // Beside the real output it is only a copy, unless it claims to be another test's.
        if file != "t4 (1).out" {
            assert_eq!(outcome(&["t1", "t4"], &["t1.out", "t4.out", file]), 2, "{file}");
        }
    }
}

#[test]
fn other_files_leave_a_test_simply_missing() {
    for file in [
        "2.stderr",
        "hw-2.py",
        "2-big.txt",
        "old/2-big.out",
        "12.txt",
        "t2.txt",
        "hw-2/notes.txt",
        "a.out",
        "._2.out",
        "__pycache__/2",
    ] {
        assert_eq!(outcome(&["2", "2-big"], &["2-big.out", file]), 1, "{file}");
    }
    assert_eq!(outcome(&["a", "c"], &["a.out", "main.c"]), 1);
}

#[test]
fn an_id_with_a_slash_is_an_output_in_a_subfolder() {
    let tests = ["sample/1", "secret/1"];
    assert_eq!(outcome(&tests, &["sample/1.out", "secret/1.out"]), 2);
    assert_eq!(outcome(&tests, &["sample/1.out", "sample/1.txt"]), 1);
    for misplaced in ["1.out", "secret/2.out", "out/secret/1.out", "secret/1.txt"] {
        assert!(outcome(&tests, &["sample/1.out", misplaced]).is_string(), "{misplaced}");
    }
    let folder = with_tests(&["../t1"]);
    folder.write("runs/s/t1.out", "4");
    folder.gridjudge("grade --tests tests.jsonl runs").assert_failed("cannot be a file's name");
}

#[test]
fn what_is_no_submission_is_named() {
    let folder = with_tests(&["t1"]);
    for name in ["s", ".vscode", ".ipynb_checkpoints", "__pycache__"] {
        folder.write(&format!("runs/{name}/t1.out"), "4");
    }
    let run = folder.write("runs/late.zip", "").gridjudge("grade --tests tests.jsonl runs");
    assert_eq!((run.code, column(&run.lines(), "id")), (0, json!(["s"])));
    let notes = r#"Ignoring 1 file in runs (only folders are submissions): "late.zip"
Ignoring 3 folders in runs (hidden or a tool's): ".ipynb_checkpoints", ".vscode", "__pycache__"
"#;
    assert!(run.err.starts_with(notes), "{run:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn names_are_composed_and_those_in_doubt_are_errors() {
    use std::os::unix::ffi::OsStrExt;

    let folder = with_tests(&["가"]);
    let (ga, na) = ("\u{1100}\u{1161}", "\u{1102}\u{1161}");
    for file in [format!("{ga}/{ga}.out"), format!("{na}/가.out"), "나/가.out".into()] {
        folder.write(&format!("runs/{file}"), "4");
    }
    // "가" in CP949.
    let path = |name: &[u8]| folder.path().join(std::ffi::OsStr::from_bytes(name));
    std::fs::create_dir(path(b"runs/\xb0\xa1")).unwrap();
    std::fs::create_dir(path(b"runs/z")).unwrap();
    std::fs::write(path(b"runs/z/\xb0\xa1.out"), "4").unwrap();

    let lines = folder.gridjudge("grade --tests tests.jsonl runs").lines();
    assert_eq!(column(&lines, "id"), json!([r"\xb0\xa1", "z", "가", "나", "나"]));
    assert_eq!(column(&lines, "points"), json!([null, null, 1, null, null]));
    for (line, cause) in [
        (0, r#""\xb0\xa1" is not UTF-8; unpack the archive again with its encoding"#),
        (1, r#""\xb0\xa1.out" is not UTF-8"#),
        (3, "2 folders have the id \"나\""),
    ] {
        assert!(lines[line]["error"].as_str().unwrap().contains(cause), "{}", lines[line]);
    }
}

#[cfg(unix)]
#[test]
fn an_output_that_links_to_the_answer_earns_nothing() {
    let folder = with_tests(&["t1", "t3"]);
    folder.write("t3.ans", "4").write("runs/a/t1.out", "");
    std::os::unix::fs::symlink("../../t3.ans", folder.path().join("runs/a/t3.out")).unwrap();
    let run = folder.gridjudge("grade --tests tests.jsonl runs");
    assert_eq!(run.lines()[0]["error"], "cannot read \"t3.out\": it is not a regular file");
}
