//! `gridjudge check`, as each judge calls it.

use std::fs;

use crate::support::command::{Finished, Folder, finish};

const BALL: &str = "2 2 0 0\n2\n2 1\n0 1\n";

/// A ball test whose answer is 4, with a right output.
fn test() -> Folder {
    let folder = Folder::new();
    folder.write("in", BALL).write("ans", "4\n").write("out", "4\n").write("notes/keep", "");
    folder
}

fn piped(folder: &Folder, arguments: &str, input: impl AsRef<[u8]>) -> Finished {
    finish(&mut folder.command(arguments), input.as_ref())
}

#[test]
fn every_protocol_gives_any_output_its_verdict() {
    let (folder, huge) = (test(), [b"4".as_slice(), &vec![b' '; 5 << 20]].concat());
    let outputs: [(&[u8], _, _); 6] = [
        (b"\xff\xfe4\0\r\0\n\0", 0, "the output is the answer"),
        (b"5\n", 1, "the count is 5, expected 4"),
        (b"four", 2, r#""four" is not an integer"#),
        (b"", 2, "it is blank"),
        (b"\0\xff", 2, "\"\\0\u{fffd}\" is not valid UTF-8"),
        (&huge, 2, "it is over the limit of 4194304 bytes"),
    ];
    for (output, status, reason) in outputs {
        folder.write("out", output);
        let prefix = ["ok", "wrong answer", "wrong output format"][status as usize];
        let done = folder.gridjudge("check testlib in out ans");
        assert_eq!((done.code, &*done.out, done.err), (status, "", format!("{prefix} {reason}\n")));

        let done = folder.gridjudge("check testlib in out ans report");
        assert_eq!((done.code, &*done.err, &*folder.read("report")), (status, "", reason));

        let done = piped(&folder, "check kattis in ans notes/ case_sensitive --any -h", output);
        assert_eq!(done.code, if status == 0 { 42 } else { 43 });
        assert!(folder.read("notes/judgemessage.txt").ends_with(&format!(": {reason}\n")));

        let done = folder.gridjudge("check cms in ans out");
        let (outcome, word) = if status == 0 { ("1.0\n", "success") } else { ("0.0\n", "wrong") };
        let message = format!("translate:{word}\n{reason}\n");
        assert_eq!((done.code, &*done.out, done.err), (0, outcome, message));
    }
}

#[test]
fn a_blank_output_is_an_empty_frame_but_a_missing_one_is_not() {
    let folder = test();
    folder.write("in", "5\n1\n1 1 0 1\n").write("ans", "").write("out.failure", "");
    assert_eq!(folder.gridjudge("check testlib in out.failure ans").code, 0);
    let done = folder.gridjudge("check testlib in gone ans");
    assert_eq!((done.code, &*done.err), (2, "wrong output format there is no output file\n"));
    assert_eq!(folder.gridjudge("check cms in ans gone").out, "0.0\n");
}

#[cfg(unix)]
#[test]
fn an_endless_output_gets_a_verdict() {
    let folder = test();
    assert_eq!(folder.gridjudge("check testlib in /dev/zero ans").code, 2);
    let mut command = folder.command("check kattis in ans notes");
    let status = command.stdin(fs::File::open("/dev/zero").unwrap()).status().unwrap();
    assert_eq!(status.code(), Some(43));
}

#[test]
fn the_setters_faults_are_never_a_verdict() {
    let folder = test();
    folder.write("five", "5\n").write("junk", "x").write("short", "2 2 0 0\n3\n2 1\n");
    for (input, answer, cause) in [
        ("in", "five", "the answer five: `expected` is not the right answer: the count is 5"),
        ("in", "junk", "the answer junk: `expected` cannot be read as an answer"),
        ("in", "gone", "cannot read the answer gone"),
        ("short", "ans", "the input short: line 2: it announces 3 rows"),
        ("gone", "ans", "cannot read gone"),
    ] {
        // Not even for an output that agrees with the wrong answer.
        for output in ["out", "five"] {
            let done = folder.gridjudge(&format!("check testlib {input} {output} {answer}"));
            assert!(done.code == 3 && done.err.starts_with("FAIL "), "{done:?}");
            assert!(done.err.contains(cause), "{done:?}");

            let done = folder.gridjudge(&format!("check cms {input} {answer} {output}"));
            assert_eq!((done.code, &*done.out), (3, ""));
            let (shown, rest) = done.err.split_once('\n').unwrap();
            assert!(shown == "FAIL the output was not judged" && rest.contains(cause), "{done:?}");

            let arguments = format!("check kattis {input} {answer} notes/");
            assert_eq!(piped(&folder, &arguments, folder.read(output)).code, 3);
            assert!(folder.read("notes/judgemessage.txt").contains(cause));
        }
    }
}

#[test]
fn wrong_arguments_and_failed_reads_or_writes_are_never_a_verdict() {
    let folder = test();
    for arguments in [
        "",
        "testlb in out ans",
        "testlib in out",
        "testlib in out ans --help",
        "testlib in -h ans",
        "testlib in out ans report -xml",
        "testlib in out ans report -appes more",
        "testlib in out ans gone/report",
        "testlib in notes ans",
        "kattis in ans",
        "kattis in ans gone/",
        "kattis-input in",
        "cms in ans",
    ] {
        let done = piped(&folder, &format!("check {arguments}"), "4");
        assert_eq!((done.code, &*done.out), (3, ""), "{arguments}");
        assert!(done.err.starts_with("FAIL "), "{done:?}");
    }
    let help = folder.gridjudge("check testlib --help");
    assert!(help.code == 0 && help.out.contains("<IN> <OUT> <ANS>"), "{help:?}");
}

#[test]
fn an_xml_report_holds_the_output_as_text() {
    let folder = test();
    for (output, answer, status, outcome, message) in [
        ("4", "4", 0, "accepted", "the output is the answer"),
        ("5", "4", 1, "wrong-answer", "the count is 5, expected 4"),
        (
            "<&공>",
            "4",
            2,
            "presentation-error",
            "&quot;&lt;&amp;&#44277;&gt;&quot; is not an integer",
        ),
        ("4", "", 3, "fail", "the answer ans: `expected` cannot be read as an answer: it is blank"),
    ] {
        folder.write("out", output).write("ans", answer);
        let head = r#"<?xml version="1.0" encoding="windows-1251"?>"#;
        for flag in ["-appes", "-APPES"] {
            let done = folder.gridjudge(&format!("check testlib in out ans report {flag}"));
            let xml = format!("{head}<result outcome = \"{outcome}\">{message}</result>\n");
            assert_eq!((done.code, folder.read("report")), (status, xml));
        }
    }
}

#[test]
fn generated_tests_pass_both_validators() {
    let folder = Folder::new();
    for problem in ["apps", "ball", "frame"] {
        let made = folder.gridjudge(&format!("generate {problem} --count 7 --out-dir {problem}"));
        assert_eq!(made.code, 0);
        let files = fs::read_dir(folder.path().join(problem)).unwrap();
        let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        let ids: Vec<_> = names
            .filter_map(|name| Some(format!("{problem}/{}", name.strip_suffix(".in")?)))
            .collect();
        assert_eq!(ids.len(), 7);
        for id in ids {
            let done = piped(&folder, "check kattis-input", folder.read(&format!("{id}.in")));
            assert_eq!((done.code, &*done.err), (42, ""), "{id}");
            let answer = folder.read(&format!("{id}.ans"));
            assert_eq!(
                piped(&folder, &format!("check kattis {id}.in {id}.ans ."), answer).code,
                42
            );
        }
    }
}

#[test]
fn the_input_validator_takes_only_the_exact_form_within_the_statements_limits() {
    let folder = Folder::new();
    for (input, message) in [
        (BALL.replace('\n', "\r\n"), r#"line 1: it is "2 2 0 0\r\n", expected "2 2 0 0\n""#),
        (format!("\u{feff}{BALL}"), r#"line 1: it is "\u{feff}2 2 0 0\n", expected "2 2 0 0\n""#),
        (BALL.replace("2 1", "2 01"), r#"line 3: it is "2 01\n", expected "2 1\n""#),
        (BALL.trim_end().into(), r#"line 4: it is "0 1", expected "0 1\n""#),
        (format!("{BALL}\n"), r#"line 5: it is "\n", expected the input's end"#),
        ("4\n1\n0 0 0 1\n".into(), "n is 4, expected 5 to 100 (the statement's limit)"),
        (String::new(), "the input is empty"),
    ] {
        let done = piped(&folder, "check kattis-input", input);
        assert_eq!((done.code, done.err.trim_end()), (43, message));
    }
}
