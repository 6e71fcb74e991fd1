//! The commands hold little of a large input at a time.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::case::Case;
use crate::support::command::Folder;
use crate::support::worker::{Process, peak_mib};

const SUBMISSION_MIB: usize = 210;

/// Runs a command to its end. Gives its lines, and the most memory that it was seen to hold.
fn measure(folder: &Folder, arguments: &str) -> (Vec<Value>, usize) {
    let mut command = folder.command(&format!("{arguments} --workers 2 --output out"));
    let (mut process, mut peak) = (Process(command.stderr(Stdio::null()).spawn().unwrap()), 0);
    while process.0.try_wait().unwrap().is_none() {
        peak = peak_mib(process.0.id()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    println!("{arguments}: {peak} MiB");
    let lines = folder.read("out").lines().map(|line| line.parse().unwrap()).collect();
    (lines, peak as usize)
}

#[test]
fn grade_holds_less_than_twice_one_submission() {
    // An output over 4 MiB is malformed, and so is one with a byte that is not UTF-8.
    for (output_mib, last_byte) in [(3, b' '), (3, 0xff), (10, b' '), (SUBMISSION_MIB, b' ')] {
        let (folder, tests) = (Folder::new(), SUBMISSION_MIB / output_mib);
        let test = |id| {
            let mut case: Value = Case::counting(4).line().parse().unwrap();
            case["id"] = json!(format!("t{id}"));
            case.to_string() + "\n"
        };
        folder.write("tests.jsonl", (0..tests).map(test).collect::<String>());
        let output = [&b"4"[..], &vec![b' '; output_mib << 20], &[last_byte]].concat();
        let path = |name: &str| folder.path().join(name);
        folder.write("output", &output);
        let (mut lines, output_file) = (File::create(path("all.jsonl")).unwrap(), path("output"));
        for id in 0..3 {
            let own = folder.path().join(format!("runs/s{id}"));
            std::fs::create_dir_all(&own).unwrap();
            write!(lines, r#"{{"id": "s{id}", "outputs": {{"#).unwrap();
            for test in 0..tests {
                std::fs::hard_link(&output_file, own.join(format!("t{test}.out"))).unwrap();
                write!(lines, r#"{}"t{test}": ""#, if test == 0 { "" } else { "," }).unwrap();
                lines.write_all(&output).and_then(|()| lines.write_all(b"\"")).unwrap();
            }
            writeln!(lines, "}}}}").unwrap();
        }
        let points = if output_mib < 4 && last_byte == b' ' { tests } else { 0 };
        for submissions in ["all.jsonl", "runs"] {
            let (reports, peak) =
                measure(&folder, &format!("grade --tests tests.jsonl {submissions}"));
            assert!(reports.len() == 3 && reports.iter().all(|report| report["points"] == points));
            assert!(peak < 2 * SUBMISSION_MIB, "the peak is {peak} MiB");
        }
    }
}

#[test]
fn a_large_json_file_is_streamed() {
    let (folder, padding) = (Folder::new(), " ".repeat(10 << 10));
    let case = Case::counting(4).line().replacen('{', &format!("{{\n{padding}"), 1);
    folder.write("cases.json", format!("[{}]", vec![case; 30_000].join(",")));
    let (results, peak) = measure(&folder, "eval cases.json");
    assert!(results.len() == 30_000 && results.iter().all(|result| result["answer"] == "4"));
    assert!(peak < 100, "the peak is {peak} MiB, for a file of 300 MB");
}
