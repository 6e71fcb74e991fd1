//! `--feedback`.

use super::*;

/// A test of 12 steps, known by its `n`.
fn hidden_test() -> String {
    let queries = [[0, 1]; 12];
    json!({"id": "t1", "n": 987_654, "m": 9, "x": 5, "y": 5, "queries": queries}).to_string()
}

#[test]
fn a_note_shows_a_small_case_and_nothing_of_the_tests() {
    let folder = Folder::new();
    folder.write("tests.jsonl", hidden_test());
    let stash = "open('/tmp/seen', 'a').write(f'{n} ')\nraise ValueError('saw ' + open('/tmp/seen').read())";
    let hand_ins = [
        ("wrong", "return -1"),
        ("unbuilt", "return (1]"),
        ("stash", stash),
        ("echo", "return [n, m] if n == 987654 and len(queries) == 12 else 0"),
        ("cause", "raise type(f'Saw{n}x{len(queries) > 10}', (Exception,), {})()"),
        ("long", "assert len(queries) <= 10\nreturn 0"),
        ("fence", "raise ValueError('\\n````\\n<b>\\x1b[2J')"),
    ];
    for (id, body) in hand_ins {
        folder.write(&format!("class/{id}.py"), ball(body));
    }
    let finished = folder.gridjudge(&format!("{GRADE} --detail --feedback notes"));
    assert_eq!(finished.code, 0, "{finished:?}");
    let note = |id: &str| folder.read(&format!("notes/{id}.md"));

    for part in
        ["Score: 0 of 1.", "solution(", "Yours:    -1", "(wrong.ball.svg)", "| t1 | wrong_answer |"]
    {
        assert!(note("wrong").contains(part), "{}", note("wrong"));
    }
    assert!(note("unbuilt").contains("SyntaxError") && note("unbuilt").contains("(build_error)"));
    assert!(folder.read("notes/wrong.ball.svg").contains("<svg"));
    assert!(note("stash").contains("ValueError: saw "), "{}", note("stash"));
    assert!(
        note("long").contains("only the verdicts") && note("long").contains("failed_run (crash)")
    );
    assert!(note("fence").contains("`````\nTraceback") && !note("fence").contains('\x1b'));
    for entry in std::fs::read_dir(folder.path().join("notes")).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        assert!(!text.contains("987654") && !text.contains("987,654"), "{text}");
    }
    folder.gridjudge(&format!("{GRADE} --feedback notes")).assert_failed("not empty");
}

#[test]
fn a_case_that_is_a_test_is_not_shown_even_if_withdrawn() {
    let folder = Folder::new();
    folder.write("tests.jsonl", hidden_test()).write("class/s1.py", ball("return -1"));
    let saved = folder.gridjudge("test ball class/s1.py --tests tests.jsonl --save small.jsonl");
    assert_eq!(saved.code, 1, "{saved:?}");
    let mut small: Value = serde_json::from_str(&folder.read("small.jsonl")).unwrap();
    small["expected"] = json!(-7);
    folder.write("tests.jsonl", format!("{}\n{small}", hidden_test()));
    let finished = folder.gridjudge(&format!("{GRADE} --ignore-test failing --feedback notes"));
    assert_eq!(finished.code, 0, "{finished:?}");
    assert!(folder.read("notes/s1.md").contains("only the verdicts"));
}

#[test]
fn ids_stay_text_and_get_distinct_names() {
    let folder = course();
    for id in ["a b", "a_b", "A_B", "<i>[x](y)"] {
        folder.write(&format!("class/{id}.txt"), "");
    }
    assert_eq!(folder.gridjudge(&format!("{GRADE} --feedback notes")).code, 3);
    let notes = [
        ("A_B", r"A\_B"),
        ("a_b~1", "a b"),
        ("a_b~2", r"a\_b"),
        ("_i__x__y_~1", r"\<i\>\[x\]\(y\)"),
    ];
    for (name, title) in notes {
        assert!(folder.read(&format!("notes/{name}.md")).starts_with(&format!("# {title}\n")));
    }
}

#[test]
fn our_own_files_may_be_among_the_hand_ins() {
    let folder = course();
    folder.write("s1.py", ball("return 4"));
    let first = folder.gridjudge("grade --tests tests.jsonl --run . --feedback notes");
    assert!(first.err.starts_with("1 submission: 1 scored"), "{first:?}");
    std::fs::remove_file(folder.path().join("notes/s1.md")).unwrap();
    let second =
        folder.gridjudge("grade --tests tests.jsonl --run . --feedback notes -o notes/all.csv");
    assert!(second.err.starts_with("1 submission: 1 scored"), "{second:?}");
    assert!(
        folder.read("notes/all.csv").contains("s1")
            && folder.read("notes/s1.md").contains("1 of 1")
    );
}
