//! `gridjudge grade`.

use serde_json::json;

use crate::support::command::{Folder, column, gridjudge};
use crate::support::worker::Worker;

const GRADE: &str = "grade --tests examples/tests.jsonl";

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
    let error = run.lines()[0]["error"].to_string();
    assert!(
        error.contains("line 1: there is an output for the unknown test")
            && error.contains("--ignore-test")
    );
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
fn bad_bytes_cost_one_output_unless_they_are_in_an_id() {
    let submissions = b"{\"id\": 77, \"outputs\": {\"t3\": 4, \"t1\": \"\xb0\xa1\"}}\n{\"id\": \"\xb0\xa1\", \"outputs\": {}}";
    let folder = Folder::with_example_tests();
    for (file, unnamed) in [("runs.jsonl", "line 2"), ("runs.json", "item 2")] {
        let run =
            folder.write(file, submissions).gridjudge(&format!("grade --tests tests.jsonl {file}"));
        assert_eq!(column(&run.lines(), "id"), json!(["77", unnamed]));
        assert_eq!(column(&run.lines(), "points"), json!([20, null]));
    }
}

#[test]
fn huge_outputs_cost_only_their_own_tests() {
    let (flood, padded) = ("9".repeat(17 << 20), "4".to_owned() + &" ".repeat(3 << 20));
    let outputs = json!({"t1": flood, "t2": padded, "t3": padded, "t4": [[0, 0, 0], [0, 1, 1]]});
    let folder = Folder::with_example_tests();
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

#[test]
fn callers_text_stays_text_in_every_column_however_the_sheet_is_split() {
    let ids = ["x;=1+1;", "1e+5", "a\t@b", "a\n-1", "q;\"=1", "it's;'so", "１２", "5 p", "t1"];
    let test = |id| json!({"id": id, "group": id, "n": 5, "build_frame": [[0, 0, 0, 1]]});
    let submissions = |id: &str| {
        let (known, unknown) = (json!({id: {"failure": id}}), json!({format!("{id};+1"): 0}));
        format!(
            "{}\n{}\n",
            json!({"id": id, "outputs": known}),
            json!({"id": id, "outputs": unknown})
        )
    };
    let folder = Folder::new();
    folder.write("tests.jsonl", ids.map(|id| format!("{}\n", test(id))).concat());
    folder.write("runs.jsonl", ids.map(submissions).concat());
    folder.gridjudge("grade --tests tests.jsonl runs.jsonl --detail --output sheet.CSV");
    let sheet = folder.read("sheet.CSV");
    for cell in sheet.split([';', '\t', '\n', ',']).map(|cell| cell.trim_matches('"')) {
        assert!(!cell.starts_with(['=', '+', '-', '@']) && cell != "1e+5", "{cell:?} in {sheet}");
    }

    let original = |cell: &str| -> String {
        let pieces = cell.split_inclusive([';', '\t', '\r', '\n']);
        pieces.map(|piece| piece.strip_prefix('\'').unwrap_or(piece)).collect()
    };
    let mut reader = csv::Reader::from_reader(sheet.as_bytes());
    let headings: Vec<_> = reader.headers().unwrap().iter().map(original).collect();
    for (row, id) in reader.records().step_by(2).map(Result::unwrap).zip(ids) {
        let detail = headings.iter().position(|heading| *heading == format!("detail:{id}"));
        assert_eq!([original(&row[0]), original(&row[detail.unwrap()])], [id; 2]);
        assert_eq!(&row[0] == id, id == "t1");
    }
}

#[test]
fn the_outputs_ending_chooses_the_format_unless_one_is_given() {
    let folder = Folder::with_example_tests();
    folder.write("runs.jsonl", r#"{"outputs": {}}"#);
    let grade = "grade --tests tests.jsonl runs.jsonl --output";
    for (options, start) in [("a.csv", "\u{feff}"), ("a.csv --format jsonl", "{"), ("a.txt", "{")] {
        folder.gridjudge(&format!("{grade} {options}"));
        assert!(folder.read(&options[..5]).starts_with(start), "{options}");
    }
    folder.gridjudge(&format!("{grade} a.xlsx")).assert_failed("end its name in .csv");
}

#[test]
fn the_summary_lists_the_groups() {
    let test = |id, group, points: f64| json!({"id": id, "group": group, "points": points, "n": 5, "build_frame": [[0, 0, 0, 1]]});
    let folder = Folder::new();
    let grade = |points| {
        let tests = [test(1, "small", 10.0), test(2, "small", 10.0), test(3, "smal", points)];
        folder
            .write("tests.json", json!(tests).to_string())
            .write("runs.jsonl", r#"{"outputs": {}}"#);
        folder.gridjudge("grade --tests tests.json runs.jsonl")
    };
    let groups =
        "Groups (20 points in all):\n  small: 2 tests, 10 points\n  smal: 1 test, 10 points";
    assert!(grade(10.0).err.contains(groups));
    grade(10.5).assert_failed("points is 10.5");
}

#[test]
fn a_withdrawn_test_and_its_outputs_do_not_count() {
    let test = |id, n: u32, points: Option<u32>| json!({"id": id, "group": "g", "points": points, "n": n, "build_frame": [[0, 0, 0, 1]]});
    // The faulty test is the only one that says what its group is worth.
    let folder = Folder::new();
    folder.write("tests.json", json!([test("bad", 0, Some(30)), test("ok", 5, None)]).to_string());
    folder.write("clean.json", test("ok", 5, Some(30)).to_string());
    let outputs = json!({"ok": "0 0 0", "bad": 1, "gone": 2});
    let submissions =
        [json!({"id": "a", "outputs": {"ok": "0 0 0"}}), json!({"id": "b", "outputs": outputs})];
    folder.write("runs.json", json!(submissions).to_string());
    for file in ["a/ok.out", "b/ok.out", "b/bad.out", "b/gone.failure"] {
        folder.write(&format!("runs/{file}"), "0 0 0");
    }

    let digest = folder.gridjudge("grade --tests clean.json runs").lines()[0]["digest"].take();
    for source in ["runs", "runs.json"] {
        let grade =
            format!("grade --tests tests.json {source} --ignore-test bad --ignore-test gone");
        let run = folder.gridjudge(&grade);
        assert_eq!((run.code, column(&run.lines(), "points")), (0, json!([30, 30])));
        assert_eq!(run.lines()[1]["digest"], digest);

        let mistyped = folder.gridjudge(&format!("{grade} --ignore-test OK --format csv"));
        mistyped.assert_failed("no test and no output has the id \"OK\"");
        assert_eq!(mistyped.out, "");
    }
}

/// Users store digests with their reports, so these may never change.
#[test]
fn digests_are_those_of_format_version_1() {
    for (file, digest) in [
        ("examples/tests", "c06168170adaf09598afa263408619258b5049e334b17e8e73b5e695a4274115"),
        (
            "tests/cases/official",
            "d81d866653e925d3bd7be0d2e999cc88c8167771cbcf7302cdf2c7e2d22a76b8",
        ),
        (
            "tests/cases/writeups",
            "12ac2779db1c79b3700c9e114d9d27c9e1bdf568004642e53a20f6595d1a396a",
        ),
        ("tests/cases/wide", "2f8ed8976936b6214e9c30d9873ddb9046c3fbee942830cbae13fcff4bf26576"),
    ] {
        let run = gridjudge(&format!("grade --wide --tests {file}.jsonl -"), r#"{"outputs": {}}"#);
        assert_eq!(run.lines()[0]["digest"], digest, "{file}");
    }
}
