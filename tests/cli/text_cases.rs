//! `.in` and `.ans` files.

use serde_json::json;

use crate::support::command::{Folder, column};
use crate::support::worker::Worker;

const BALL: &str = "2 2 0 0\n2\n2 1\n0 1\n";

#[test]
fn a_generated_folder_is_read_back_and_its_answers_written_again() {
    let worker = Worker::start("");
    for (problem, place) in
        [("apps", ""), ("ball", ""), ("frame", &format!("--server {}", worker.url()))]
    {
        let (folder, generate) =
            (Folder::new(), format!("generate {problem} --family boundary --count 12"));
        folder.gridjudge(&format!("{generate} --out-dir set"));
        folder.write("set.jsonl", folder.gridjudge(&generate).out);
        let read = folder.gridjudge(&format!("eval --strict set {place}"));
        assert_eq!((read.code, &read.out), (0, &folder.gridjudge("eval set.jsonl").out));

        let path = |line: &serde_json::Value| format!("set/{}.ans", line["id"].as_str().unwrap());
        let paths: Vec<_> = read.lines().iter().map(path).collect();
        let answers: Vec<_> = paths.iter().map(|path| folder.read(path)).collect();
        paths[1..].iter().for_each(|path| std::fs::remove_file(folder.path().join(path)).unwrap());
        folder.write(&paths[0], "77\n");
        let written = folder.gridjudge(&format!("eval --write-ans set {place}"));
        assert!(written.code == 3 && written.err.contains("11 .ans files written"), "{written:?}");
        assert!(written.lines()[0]["error"].as_str().unwrap().starts_with(&paths[0]));
        assert_eq!(folder.read(&paths[0]), "77\n");
        assert!(
            paths.iter().zip(answers).skip(1).all(|(path, answer)| folder.read(path) == answer)
        );
        assert_eq!(std::fs::read_dir(folder.path().join("set")).unwrap().count(), 24);
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let folder = Folder::new();
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 7] = [
        BALL.trim_end().into(),
        BALL.replace('\n', "\r\n").into(),
        BALL.replace('\n', "\r").into(),
        BALL.replace(' ', "\t").replace('\n', "  \n").into(),
        format!("\u{feff}{BALL}\n \n\n").into(),
        BALL.replace('\n', "\n\n").into(),
        utf16(BALL),
    ];
    for (content, number) in saved.iter().zip(5..) {
        folder
            .write(&format!("set/{number}.IN"), content)
            .write(&format!("set/{number}.ANS"), utf16("4\r\n"));
    }
    folder.write("set/._5.in", "junk").write("set/.git/1.in", "junk").write("set/notes.md", "");
    let run = folder.gridjudge("eval --strict set set/5.IN");
    assert_eq!(
        (run.code, column(&run.lines(), "id")),
        (0, json!(["5", "6", "7", "8", "9", "10", "11", "5"]))
    );
    assert!(run.lines().iter().all(|line| line["answer"] == "4"));
}

#[test]
fn a_broken_file_is_that_cases_error_with_its_line() {
    let cases = [
        ("2 2 0 0\n3\n2 1\n0 1\n", "line 2: it announces 3 rows of queries, but the input has 2"),
        (
            "2 2 0 0\n1\n2 1\n0 1\n",
            "line 4: there is more, expected only the 1 row of queries that line 2 announces",
        ),
        (
            "5\n999999999999999999\n",
            "line 2: it announces 999999999999999999 rows of build_frame, but the input has 0",
        ),
        ("9000000000 9000000000\n1\n", "line 2: board[0] has length 1, expected 9000000000"),
        ("5\n1\n0 0 0 1 #\n", "line 3: \"#\" is not an integer within 64 bits"),
        ("5\n1\n0 0 0\n", "line 3: build_frame[0] has length 3, expected 4"),
        ("5\n-1\n", "line 2: expected the number of rows of build_frame"),
        ("1 2\n1 0\n", "line 3: expected the number of rows of commands"),
        ("1 2 3\n", "line 1: it has 3 integers, expected 2 for apps, 4 for ball, 1 for frame"),
        ("5\n1\n0 0 4294967296 1\n", "build_frame[0]: the kind a is 4294967296, expected 0 to 1"),
        ("\n", "the input is empty"),
    ];
    let folder = Folder::new();
    for ((text, _), number) in cases.iter().zip(0..) {
        folder.write(&format!("set/{number}.in"), text);
    }
    folder.write("set/good.in", BALL).write("set/lost.in.txt", BALL).write("set/lost.ans", "4");
    let run = folder.gridjudge("eval set");
    for (((_, cause), line), number) in cases.iter().zip(run.lines()).zip(0..) {
        assert_eq!(line["error"], format!("set/{number}.in: {cause}"));
    }
    assert_eq!((run.code, &run.lines()[cases.len()]["answer"]), (3, &json!("4")));
    assert_eq!(
        run.lines()[cases.len() + 1]["error"],
        "set/lost.ans: there is no .in file beside it"
    );
    folder.gridjudge("eval set/lost.in.txt").assert_failed("give it a name that ends in .in");
    folder
        .gridjudge("eval --write-ans set/lost.in.txt")
        .assert_failed("--write-ans needs .in files");
}

#[test]
fn a_folder_of_tests_grades_a_folder_of_outputs() {
    let folder = Folder::new();
    folder.write("data/sample/1.in", BALL).write("data/secret/1.in", "5\n1\n0 0 0 1\n");
    folder.write("runs/a/sample/1.out", "4").write("runs/a/secret/1.out", "[[0, 0, 0]]");
    folder.write("runs/b/secret/1.out", "0 0 0\n");
    let lines = folder.gridjudge("grade --tests data runs").lines();
    assert_eq!(
        column(&lines, "groups"),
        json!([{"sample/1": 1, "secret/1": 1}, {"sample/1": 0, "secret/1": 1}])
    );

    // The digest does not depend on the tests' form.
    let same = json!([
        {"id": "secret/1", "n": 5, "build_frame": [[0, 0, 0, 1]]},
        {"id": "sample/1", "n": 2, "m": 2, "x": 0, "y": 0, "queries": [[2, 1], [0, 1]]},
    ]);
    folder.write("same.json", same.to_string());
    assert_eq!(
        folder.gridjudge("grade --tests same.json runs").lines()[0]["digest"],
        lines[0]["digest"]
    );

    assert!(
        folder.gridjudge("explain data --id secret/1").out.starts_with("secret/1: frame, 1 step")
    );
    folder.write("data/sample/1.ans", "5");
    folder.gridjudge("grade --tests data runs").assert_failed("data/sample/1.in: tests[0]");
    assert_eq!(folder.gridjudge("grade --tests data runs --ignore-test sample/1").code, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn no_file_of_a_case_is_passed_over_or_waited_for() {
    let (folder, input) = (Folder::new(), "2 2 0 0\n2\n2 1\n0 1\n");
    for name in ["1.in", "1.IN", "2.in", "4.in", "5.in"] {
        folder.write(&format!("t/{name}"), input);
    }
    folder.write("t/2.ans", "4").write("t/2.ANS", "5").write("t/4.Ans", "5");
    let pipe = std::process::Command::new("mkfifo").arg(folder.path().join("t/3.in")).status();
    assert!(pipe.unwrap().success());
    std::os::unix::fs::symlink("gone", folder.path().join("t/5.ans")).unwrap();

    let errors = column(&folder.gridjudge("eval t").lines(), "error");
    assert_eq!(errors[0], "t/1.IN: t/1.in is there too, expected only one");
    assert_eq!(errors[1], "t/2.ANS: t/2.ans is there too, expected only one");
    assert_eq!(errors[2], "t/3.in: it is not a regular file");
    let alone = folder.gridjudge("eval t/4.in t/5.in").lines();
    assert_eq!(column(&alone, "code"), json!(["wrong_expected", "invalid_input"]));
    assert_eq!([&errors[3], &errors[4]], [&alone[0]["error"], &alone[1]["error"]]);
}
