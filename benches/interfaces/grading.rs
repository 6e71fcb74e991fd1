//! A contest of 50,000 submissions to 40 tests, through `Grade` and `gridjudge grade`.

use std::collections::HashMap;
use std::hint::black_box;

use gridjudge::problems::{Kind, Strictness, generate};
use gridjudge::wire::pb;
use prost::Message;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, json};

use crate::measure::{self, chunked, medians, repeated};
use crate::support::case::{Answer, Case, text_output};
use crate::support::command::Folder;
use crate::support::rng::Rng;
use crate::support::worker::Worker;

const DIFFERENT: usize = 250;
const PASSES: usize = 200;

/// The answer, or one time in five something close to it.
fn output(rng: &mut Rng, mut answer: Answer) -> Answer {
    match &mut answer {
        _ if rng.chance(80) => {}
        Answer::Count(count) => *count += 1,
        Answer::Rows(rows) if rows.is_empty() => {}
        Answer::Rows(rows) => {
            let at = rng.between(0, rows.len() as u32 - 1) as usize;
            rows[at][0] += 1;
        }
    }
    answer
}

/// Parses a line as a plain Rust program would.
fn parse_typed(kind: Kind, line: &str) {
    #[derive(Deserialize)]
    #[allow(dead_code, reason = "only the parsing is timed")]
    struct Submission<T> {
        id: u64,
        outputs: HashMap<String, T>,
    }
    fn parse<T: DeserializeOwned>(line: &str) {
        black_box(serde_json::from_str::<Submission<T>>(line).unwrap());
    }
    match kind {
        Kind::Apps => parse::<Vec<Vec<u8>>>(line),
        Kind::Ball => parse::<u64>(line),
        Kind::Frame => parse::<Vec<[u16; 3]>>(line),
    }
}

pub async fn contest() {
    println!(
        "\nCPU µs per submission. The baseline is typed serde_json parsing of its 40 outputs."
    );
    println!(
        "{:6}{:>8}{:>10}{:>18}{:>18}{:>12}",
        "", "bytes", "baseline", "Grade", "grade", "peak MiB"
    );
    let (worker, folder, mut rng) = (Worker::start(""), Folder::new(), Rng::new([7; 4]));
    for kind in Kind::ALL {
        let cases = generate(kind, &[], 40, 7).unwrap();
        let tests =
            cases.zip(1..).map(|(case, id)| (format!("t{id}"), Case::from_values(&case.values)));
        let tests: Vec<_> =
            tests.map(|(id, case)| (id, case.solve(Strictness::Wide).unwrap(), case)).collect();
        let line = |(id, _, case): &(String, _, Case)| {
            format!("{{\"id\":\"{id}\",{}\n", &case.line()[1..])
        };
        folder.write("tests.jsonl", tests.iter().map(line).collect::<String>());
        let test_set = pb::GradeRequest {
            tests: tests
                .iter()
                .map(|(id, _, case)| pb::TestCase { id: id.clone(), ..case.typed() })
                .collect(),
            end_of_tests: Some(Default::default()),
            ..Default::default()
        };

        let (mut lines, mut requests) = (String::new(), Vec::new());
        for id in 0..DIFFERENT {
            let (mut object, mut outputs) = (Map::new(), Vec::new());
            for (test_id, answer, _) in &tests {
                let value = json!(output(&mut rng, answer.clone()));
                outputs.push(pb::TestOutput {
                    test_id: test_id.clone(),
                    output: text_output(&value.to_string()),
                });

                object.insert(test_id.clone(), value);
            }
            lines += &(json!({"id": id, "outputs": object}).to_string() + "\n");
            let submissions = vec![pb::Submission { id: id.to_string(), outputs, json: None }];
            requests.push(pb::GradeRequest { submissions, ..Default::default() });
        }
        let requests =
            [vec![test_set.encode_to_vec().into()], repeated(&chunked(requests), PASSES)].concat();

        let grade =
            |passes| measure::command(&folder, "grade --tests tests.jsonl -", &lines, passes);
        let (mut rounds, mut peak) = (Vec::new(), 0);
        for _ in 0..3 {
            let baseline = measure::baseline(PASSES, || {
                lines.lines().for_each(|line| parse_typed(kind, line))
            });
            let (rpc, command) =
                (measure::call(&worker, "Grade", requests.clone()).await, grade(PASSES));
            rounds.push([baseline, rpc, command.0]);
            peak = command.1;
        }
        let [baseline, rpc, command] =
            medians(&rounds).map(|seconds| seconds * 1e6 / (DIFFERENT * PASSES) as f64);
        let beside = |cost: f64| format!("{cost:.1} ({:.2}x)", cost / baseline);
        let (bytes, peaks) =
            (lines.len() / DIFFERENT, format!("{} -> {peak}", grade(PASSES / 10).1));
        println!(
            "{kind:6}{bytes:8}{baseline:10.1}{:>18}{:>18}{peaks:>12}",
            beside(rpc),
            beside(command)
        );
    }
}
