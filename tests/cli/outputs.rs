//! Outputs as programs print them, by every route.

use serde_json::{Value, json};

use crate::support::case::{Case, case_file};
use crate::support::command::{Folder, column, gridjudge};
use crate::support::worker::Worker;

#[test]
fn the_same_output_gets_the_same_verdict_by_every_route() {
    let cases: Vec<Value> =
        case_file("outputs").lines().map(|line| line.parse().unwrap()).collect();
    let right = column(&cases, "right");
    let run = gridjudge("eval tests/cases/outputs.jsonl", "");
    assert_eq!((run.code, column(&run.lines(), "verdict")), (1, right.clone()));

    let folder = Folder::new();
    let ids = || cases.iter().map(|case| (case["id"].as_str().unwrap(), &case["output"]));
    for (id, text) in ids().filter_map(|(id, output)| Some((id, output.as_str()?))) {
        let marked = format!("\u{feff}{text}");
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        folder.write(&format!("runs/a/{id}.out"), text).write(&format!("runs/b/{id}.out"), utf16);
    }
    let outputs: serde_json::Map<_, _> =
        ids().map(|(id, output)| (id.into(), output.clone())).collect();
    folder.write("runs.jsonl", json!({"outputs": outputs}).to_string());
    folder.write("tests.jsonl", case_file("outputs"));
    for source in ["runs", "runs.jsonl"] {
        let run = folder.gridjudge(&format!("grade --wide --tests tests.jsonl {source}"));
        assert!(run.code == 0 && run.err.contains("ignored unknown keys: \"right\""), "{run:?}");
        for report in run.lines() {
            assert_eq!(
                ids().map(|(id, _)| report["verdicts"][id].clone()).collect::<Value>(),
                right
            );
        }
    }
}

#[test]
fn the_summary_names_ignored_keys_once() {
    let line = |keys: &str| Case::counting(4).line().replacen('{', &format!("{{{keys},"), 1) + "\n";
    let cases = line(r#""stdout": "5""#).repeat(3) + &line(r#""board": "general", "stdout": 1"#);
    let worker = Worker::start("");
    for command in ["eval -".into(), format!("eval - --server {}", worker.url())] {
        let run = gridjudge(&command, &cases);
        assert!(run.code == 0 && run.err.starts_with("4 cases: 4 answered, 0 errors"), "{run:?}");
        assert!(run.err.ends_with("; ignored unknown keys: \"stdout\", \"board\"\n"), "{run:?}");
    }
}

#[test]
fn a_huge_output_costs_only_its_own_verdict() {
    let line = |id: &str, output: String| {
        json!({"output": output, "id": id, "n": 5, "build_frame": [[0, 0, 0, 1]]}).to_string()
            + "\n"
    };
    // The second is within the limit on outputs, and only its spelling is too long for a request.
    let cases = line("flood", "9".repeat(17 << 20))
        + &line("padded", "0 0 0".to_owned() + &"\n".repeat(3 << 20))
        + &json!({"id": "long", "note": "x".repeat(6 << 20)}).to_string();
    let worker = Worker::start("--max-request-mib 5");
    for place in ["--max-request-mib 5".into(), format!("--server {}", worker.url())] {
        let lines = gridjudge(&format!("eval - {place}"), &cases).lines();
        assert_eq!(column(&lines, "id"), json!(["flood", "padded", "long"]));
        assert_eq!(column(&lines, "verdict"), json!(["malformed_output", "accepted", null]));
        assert_eq!(lines[2]["code"], "limit_exceeded");
    }
}
