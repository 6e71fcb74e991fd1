//! Batches of cases: typed and as JSON, through gRPC and `eval`, on one worker thread and on two.

use std::hint::black_box;
use std::time::Instant;

use bytes::Bytes;
use gridjudge::problems::{Kind, Strictness};
use gridjudge::wire::pb;
use serde::Deserialize;

use crate::measure::{self, ROUNDS, chunked, cpu, medians, repeated};
use crate::support::calls::request;
use crate::support::case::Case;
use crate::support::command::Folder;
use crate::support::worker::Worker;
use crate::support::workloads::family;

/// What a plain Rust program would parse a line into.
#[derive(Deserialize)]
#[allow(dead_code, reason = "only the parsing is timed")]
struct Typed {
    board: Option<Vec<Vec<u8>>>,
    commands: Option<Vec<(u8, u8)>>,
    n: Option<u32>,
    m: Option<u32>,
    x: Option<u32>,
    y: Option<u32>,
    queries: Option<Vec<(u8, u32)>>,
    build_frame: Option<Vec<[u16; 4]>>,
}

/// Each workload's name, its cases, and how many passes take about half a second as JSON.
fn workloads() -> [(&'static str, Vec<Case>, usize); 4] {
    let small = Kind::ALL.map(|kind| family(kind, "tiny", 3_000));
    let mixed = (0..9_000).map(|at| small[at % 3][at * 7 % 3_000].clone());
    [
        ("small", mixed.collect(), 40),
        ("apps", family(Kind::Apps, "maximum", 200), 20),
        ("ball", family(Kind::Ball, "maximum", 6), 12),
        ("frame", family(Kind::Frame, "maximum", 200), 40),
    ]
}

fn encoded(cases: &[Case], form: fn(&Case) -> pb::TestCase) -> Vec<Bytes> {
    chunked(cases.iter().map(|case| request([form(case)])))
}

pub async fn forms() {
    println!("\nCPU µs per case. The baseline is typed serde_json parsing plus solving.");
    println!(
        "{:6}{:>10}{:>15}{:>10}{:>18}{:>18}",
        "", "Evaluate", "EvaluateBatch", "baseline", "json cases", "eval"
    );
    let (worker, folder) = (Worker::start(""), Folder::new());
    for (name, cases, passes) in workloads() {
        let (typed, json) = (encoded(&cases, Case::typed), encoded(&cases, Case::json));
        let lines: String = cases.iter().map(|case| case.line() + "\n").collect();
        let parameters: Vec<_> = cases.iter().map(Case::values).collect();
        let inputs = parameters.iter().map(|values| values.validate(Strictness::Wide));
        let inputs: Vec<_> = inputs.map(Result::unwrap).collect();
        folder.write("cases.jsonl", lines.repeat(passes));
        let (lines, whole): (Vec<_>, Bytes) = (lines.lines().collect(), typed.concat().into());

        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            let baseline = measure::baseline(passes, || {
                for (line, input) in lines.iter().zip(&inputs) {
                    black_box((serde_json::from_str::<Typed>(line).unwrap(), input.solve()));
                }
            });
            let mut batches = 0.0;
            for _ in 0..passes {
                batches += measure::call(&worker, "EvaluateBatch", vec![whole.clone()]).await;
            }
            rounds.push([
                measure::call(&worker, "Evaluate", repeated(&typed, passes)).await,
                batches,
                baseline,
                measure::call(&worker, "Evaluate", repeated(&json, passes)).await,
                measure::command(&folder, "eval cases.jsonl", "", 0).0,
            ]);
        }
        let [typed, batch, baseline, json, eval] =
            medians(&rounds).map(|seconds| seconds * 1e6 / (passes * cases.len()) as f64);
        let beside = |cost: f64| format!("{cost:.2} ({:.2}x)", cost / baseline);
        println!(
            "{name:6}{typed:10.2}{batch:15.2}{baseline:10.2}{:>18}{:>18}",
            beside(json),
            beside(eval)
        );
    }
}

pub async fn scaling() {
    println!(
        "\nOne typed stream. `serial` is the I/O thread's CPU µs per case, and `feeds` the pool's over it."
    );
    println!(
        "{:6}{:>8}{:>8}{:>8}{:>12}{:>12}{:>12}",
        "", "bytes", "serial", "feeds", "2 threads", "10x time", "peak MiB"
    );
    for (name, cases, passes) in workloads() {
        let (one, two) = (Worker::start("--workers 1"), Worker::start("--workers 2"));
        let typed = encoded(&cases, Case::typed);
        let wall = async |worker, passes| {
            let started = Instant::now();
            measure::call(worker, "Evaluate", repeated(&typed, passes)).await;
            started.elapsed().as_secs_f64()
        };
        let mut rounds = Vec::new();
        for _ in 0..ROUNDS {
            rounds.push([wall(&one, passes).await, wall(&two, passes).await]);
        }
        let ([alone, together], peak) = (medians(&rounds), two.peak_mib());
        let (serial, pool) = (cpu(&one, "io"), cpu(&one, "worker"));
        let longer = wall(&two, 10 * passes).await;
        println!(
            "{name:6}{:8}{:8.2}{:8.1}{:11.2}x{:11.1}x{:>12}",
            typed.concat().len() / cases.len(),
            serial * 1e6 / (ROUNDS * passes * cases.len()) as f64,
            pool / serial,
            alone / together,
            longer / together,
            format!("{peak} -> {}", two.peak_mib()),
        );
    }
}
