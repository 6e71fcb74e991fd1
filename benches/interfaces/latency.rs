//! How long single calls take, on an idle worker and on a full one.

use std::time::{Duration, Instant};

use gridjudge::problems::Kind;
use gridjudge::wire::pb;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

use crate::measure::{chunked, medians, quantile, repeated};
use crate::support::calls::{drain, raw, request};
use crate::support::case::{Case, text_output};
use crate::support::worker::{Stub, Worker};
use crate::support::workloads::family;

async fn micros<T>(call: impl Future<Output = Result<T, tonic::Status>>) -> f64 {
    let started = Instant::now();
    call.await.unwrap();
    started.elapsed().as_secs_f64() * 1e6
}

async fn solve(stub: &mut Stub, case: &Case) -> f64 {
    micros(stub.solve(pb::SolveRequest { test_case: Some(case.typed()), strict: false })).await
}

pub async fn idle() {
    println!("\nMedian µs per call, on an idle worker. Explain asks for 100 steps.");
    println!("{:16}{:>8}{:>18}{:>10}", "", "health", "Solve", "Explain");
    let worker = Worker::start("");
    let channel = worker.endpoint().connect().await.unwrap();
    let (mut health, mut stub) = (HealthClient::new(channel.clone()), Stub::new(channel));
    for (kind, size) in
        ["tiny", "maximum"].into_iter().flat_map(|size| Kind::ALL.map(|kind| (kind, size)))
    {
        let mut rounds = Vec::new();
        for case in family(kind, size, 12).iter().cycle().take(600) {
            let explain =
                pb::ExplainRequest { test_case: Some(case.typed()), ..Default::default() };
            let check = micros(health.check(HealthCheckRequest::default())).await;
            rounds.push([check, solve(&mut stub, case).await, micros(stub.explain(explain)).await]);
        }
        let [check, solve, explain] = medians(&rounds);
        let solve = format!("{solve:.0} ({:.2}x)", solve / check);
        println!("{:16}{check:8.0}{solve:>18}{explain:10.0}", format!("{kind} {size}"));
    }
}

pub async fn grade_one() {
    println!("\nMedian µs per GradeOne of a right submission to a default set.");
    println!("{:6}{:>10}{:>8}{:>18}", "", "key bytes", "health", "GradeOne");
    let worker = Worker::start("");
    let channel = worker.endpoint().connect().await.unwrap();
    let (mut health, mut stub) = (HealthClient::new(channel.clone()), Stub::new(channel));
    for kind in Kind::ALL {
        let request =
            pb::GenerateRequest { problem: pb::Problem::from(kind).into(), ..Default::default() };
        let (generated, _) = drain(stub.generate(request).await.unwrap().into_inner()).await;
        let tests = generated.into_iter().flat_map(|response| response.cases).collect();
        let end_of_tests = Some(pb::EndOfTests { detail: false, answer_key: true });
        let request =
            tokio_stream::once(pb::GradeRequest { tests, end_of_tests, ..Default::default() });
        let (mut responses, _) = drain(stub.grade(request).await.unwrap().into_inner()).await;
        let key = responses.remove(0).answer_key.unwrap();
        let output = |test: &pb::KeyedTest| pb::TestOutput {
            test_id: test.id.clone(),
            output: text_output(&test.answer),
        };
        let submission = pb::Submission {
            outputs: key.tests.iter().map(output).collect(),
            ..Default::default()
        };
        let bytes = prost::Message::encoded_len(&key);
        let request = pb::GradeOneRequest {
            answer_key: Some(key),
            submission: Some(submission),
            detail: false,
        };
        let mut rounds = Vec::new();
        for request in std::iter::repeat_n(request, 2_000) {
            let check = micros(health.check(HealthCheckRequest::default())).await;
            rounds.push([check, micros(stub.grade_one(request)).await]);
        }
        let [check, graded] = medians(&rounds);
        let graded = format!("{graded:.0} ({:.2}x)", graded / check);
        println!("{kind:6}{bytes:10}{check:8.0}{graded:>18}");
    }
}

pub fn under_load() {
    println!("\nµs per small Solve, while four streams of typed maximum cases fill the pool.");
    println!("{:6}{:>8}{:>8}", "", "median", "p99");
    for kind in Kind::ALL {
        let worker = Worker::start("");
        let bulk = chunked(
            family(kind, "maximum", if kind == Kind::Ball { 3 } else { 128 })
                .iter()
                .map(|case| request([case.typed()])),
        );
        let (done, finished) = tokio::sync::oneshot::channel::<()>();
        let mut times = Vec::new();
        std::thread::scope(|scope| {
            // The load has a thread of its own, so that it delays the worker and not the clock.
            let load = async {
                let stream = async |_| {
                    let mut responses =
                        raw::<()>(&worker, "Evaluate", repeated(&bulk, 20_000)).await.unwrap();
                    while responses.message().await.unwrap().is_some() {}
                };
                tokio::select! {
                    _ = futures_util::future::join_all((0..4).map(stream)) => panic!("the load ran out"),
                    _ = finished => {}
                }
            };
            let probe = async {
                let mut stub = worker.stub().await;
                for case in family(kind, "tiny", 1_500) {
                    tokio::time::sleep(Duration::from_millis(1)).await;
                    times.push(solve(&mut stub, &case).await);
                }
                drop(done);
            };
            scope.spawn(|| block_on(load));
            scope.spawn(|| block_on(probe));
        });
        println!("{kind:6}{:8.0}{:8.0}", quantile(times.clone(), 0.5), quantile(times, 0.99));
    }
}

#[tokio::main(flavor = "current_thread")]
async fn block_on(work: impl Future<Output = ()>) {
    work.await;
}
