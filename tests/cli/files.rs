//! Case files as people save them.

use crate::support::case::Case;
use crate::support::command::{Folder, gridjudge};

const CLEAN: &str = r#"{"id": "문제 1", "n": 2, "m": 2, "x": 0, "y": 0, "queries": [[2,1],[0,1]]}
{"id": "문제 2", "n": 5, "build_frame": [[0,0,0,1]]}
"#;
const RESULTS: &str = r#"{"id":"문제 1","problem":"ball","answer":"4"}
{"id":"문제 2","problem":"frame","answer":[[0,0,0]]}
"#;

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
}

fn pretty() -> String {
    let cases: Vec<serde_json::Value> = CLEAN.lines().map(|line| line.parse().unwrap()).collect();
    serde_json::to_string_pretty(&cases).unwrap()
}

#[test]
fn line_ends_marks_and_utf16_change_nothing() {
    let crlf = CLEAN.replace('\n', "\r\n");
    for saved in [
        CLEAN.trim_end().into(),
        crlf.clone().into_bytes(),
        format!("\u{feff}{crlf}").into(),
        CLEAN.replace("{\"id", "\u{feff}{\"id").into(),
        CLEAN.replace('\n', " \n\n\t\n").into(),
        utf16(&crlf, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
    ] {
        assert_eq!(gridjudge("eval -", &saved).out, RESULTS, "{saved:?}");
    }
}

#[test]
fn a_json_file_may_be_laid_out_in_any_way() {
    let folder = Folder::new();
    for saved in [pretty().into(), utf16(&pretty(), u16::to_le_bytes), CLEAN.into()] {
        assert_eq!(folder.write("cases.json", saved).gridjudge("eval cases.json").out, RESULTS);
    }
    folder.write("cases.json", format!("[{}, 5]", Case::counting(2).line()));
    let lines = folder.gridjudge("eval cases.json").lines();
    assert!(lines[0]["id"] == "1" && lines[1]["error"].as_str().unwrap().starts_with("item 2: "));
}

#[test]
fn a_file_that_is_not_lines_is_named() {
    gridjudge("eval -", &utf16(CLEAN, u16::to_le_bytes)[2..])
        .assert_failed("without a byte-order mark");
    gridjudge("eval -", CLEAN.replace('\n', "\r")).assert_failed("a carriage return alone");
    gridjudge("eval -", pretty()).assert_failed("this is pretty-printed JSON, not JSON Lines");
}

#[test]
fn a_broken_line_costs_only_itself() {
    let too_long = format!("{{\"note\": \"{}\"}}", "x".repeat(1 << 20));
    for (line, cause) in [
        // "문제" in EUC-KR.
        (&b"{\"id\": \"\xb9\xae\xc1\xa6\"}"[..], "line 4: invalid UTF-8 at byte 9"),
        (b"{\"n\": 5, \"build_frame\": [[0,0", "line 4: build_frame: invalid JSON at column"),
        (too_long.as_bytes(), "line 4: it is longer than the limit"),
    ] {
        let saved = [CLEAN.as_bytes(), b"\n", line, b"\n", CLEAN.as_bytes()].concat();
        let run = gridjudge("eval - --max-request-mib 1", saved);
        assert!(run.code == 3 && run.out.starts_with(RESULTS) && run.out.ends_with(RESULTS));
        let error = &run.lines()[2];
        assert!(
            error["id"] == "4" && error["error"].as_str().unwrap().starts_with(cause),
            "{error}"
        );
    }
}

#[test]
fn what_is_no_case_file_gets_one_message() {
    let folder = Folder::new();
    folder.write("tests/notes.md", "").write("runs.jsonl", r#"{"outputs": {}}"#);
    for (content, found) in [
        (&b"PK\x03\x04\x14\0\n{\n\n\xff"[..], "a zip archive"),
        (b"\x1f\x8b\x08\0\n{", "a gzip archive"),
        (b"n\tm\tx\ty\tqueries\tresult\n2\t2\t0\t0\t[[2,1],[0,1]]\t4\n", "a table"),
        ("입출력 예\n\n| 5 | [[1,0,0,1]] | [[1,0,0]] |\n".as_bytes(), "a table"),
    ] {
        for file in ["cases.txt", "cases.json"] {
            folder.write(file, content);
            for command in ["eval", "explain", "grade runs.jsonl --tests"] {
                let run = folder.gridjudge(&format!("{command} {file}"));
                run.assert_failed(&format!("{file}: this is {found}"));
                assert!(run.out.is_empty() && run.err.contains("expected a case file"));
            }
        }
    }
    folder.gridjudge("eval tests").assert_failed("tests: this is a folder");
}

#[test]
fn a_json_file_is_cut_into_items_wherever_a_read_ends() {
    // Ids full of escapes and braces, so that reads end inside them.
    let id = |number: usize| format!("{}{number}", "\\\"}]{".repeat(number % 40));
    let case = |number| serde_json::json!({"id": id(number), "n": 5, "build_frame": []});
    let cases: Vec<_> = (0..20_000).map(case).collect();
    let folder = Folder::new();
    folder.write("cases.json", serde_json::to_string_pretty(&cases).unwrap());
    let lines = folder.gridjudge("eval cases.json").lines();
    assert!(lines.iter().map(|line| line["id"].as_str().unwrap()).eq((0..20_000).map(id)));

    let good = Case::counting(2).line();
    for (broken, cause) in [
        (format!("[{good}, {{\"id\": \"a, \"n\": 5}}]"), "item 2 does not end"),
        (format!("[{good}"), "the array does not end"),
        (format!("[{good}}}]"), "found `}` where item 2 should start"),
    ] {
        folder.write("cases.json", broken).gridjudge("eval cases.json").assert_failed(cause);
    }
}
