//! Calls that cannot finish say so, and cost the others nothing.

use std::error::Error;
use std::time::{Duration, Instant};

use futures_util::stream;
use gridjudge::wire::pb;
use prost::Message;
use tonic::{Code, Request};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

use crate::support::calls::{self, Batch, evaluate, field, raw_batch, request};
use crate::support::case::{Answer, Case, error_of};
use crate::support::worker::{Worker, until};
use crate::support::workloads::staircase;

/// Requests whose results soon fill every buffer, without end.
fn endless() -> stream::Repeat<pb::EvaluateRequest> {
    let case = pb::TestCase { id: "x".repeat(200), ..Case::counting(5).typed() };
    stream::repeat(request(vec![case; 500]))
}

async fn health(worker: &Worker) -> ServingStatus {
    let mut health = HealthClient::new(worker.endpoint().connect().await.unwrap());
    health.check(HealthCheckRequest::default()).await.unwrap().into_inner().status()
}

#[tokio::test]
async fn a_bad_request_in_mid_stream_ends_the_call_after_the_earlier_results() {
    let worker = Worker::start("--max-request-mib 1");
    let good = request(vec![Case::counting(5).typed(); 2_000]).encode_to_vec();
    for (bad, code, cause) in [
        (field(1, &[0; 1 << 20]), Code::ResourceExhausted, "it is over the limit of 1048576 bytes"),
        (field(1, &[]).repeat(262_145), Code::ResourceExhausted, "it has more than 262144 cases"),
        (vec![0x0a, 0x05, 0x00], Code::InvalidArgument, "invalid protobuf"),
    ] {
        let batch = raw_batch(&worker, vec![good.clone(), good.clone(), bad, good.clone()]).await;
        let status = batch.end.unwrap_err();
        assert_eq!((batch.results.len(), status.code()), (4_000, code));
        assert!(status.message().starts_with(&format!("request 3: {cause}")), "{status:?}");
    }
}

#[tokio::test]
async fn an_undecodable_case_is_that_cases_error() {
    let (worker, good) = (Worker::start(""), request([Case::counting(5).typed()]).encode_to_vec());
    let bad = field(1, &[field(3, &[0x2a, 0x7f]), field(1, b"cut")].concat());
    let results = raw_batch(&worker, vec![[bad, good].concat()]).await.results;
    assert!(results[0].id == "cut" && error_of(&results[0]).1.contains("invalid protobuf"));
    assert_eq!(Answer::of(&results[1]), Answer::Count(5));
}

#[tokio::test]
async fn a_caller_that_never_reads_is_let_go_and_an_idle_one_is_not() {
    let worker = Worker::start("--stall-seconds 1 --max-calls 3");
    let stub = worker.stub().await;
    let (idle, idle_responses) = calls::open(&stub).await;
    let unread = calls::stream(&stub, endless()).await;
    assert_eq!(evaluate(&stub, [Case::counting(1).typed()]).await.len(), 1);

    let line = worker.logged("status", "ABORTED").await;
    assert!(line["reason"].as_str().unwrap().contains("left results unread"));
    worker.until_metric("calls_in_flight", |calls| calls == 1).await;
    let stalled = Batch::read(unread).await;
    assert_eq!(stalled.end.unwrap_err().code(), Code::Aborted);
    assert_eq!(line["results"], stalled.results.len());

    idle.send(request([Case::counting(1).typed()])).await.unwrap();
    drop(idle);
    assert_eq!(Batch::read(idle_responses).await.end.unwrap().cases, 1);
}

#[tokio::test]
async fn a_unary_call_needs_exactly_one_request_in_time() {
    let worker = Worker::start("--stall-seconds 1");
    let never = calls::raw_stream::<()>(&worker, "Solve", stream::pending()).await;
    assert_eq!(never.unwrap_err().code(), Code::Aborted);
    let never = calls::raw_stream(&worker, "EvaluateBatch", stream::pending()).await;
    assert_eq!(Batch::read(never.unwrap()).await.end.unwrap_err().code(), Code::Aborted);
    for count in [0, 2] {
        let call = calls::raw::<()>(&worker, "Describe", vec![Vec::new(); count]).await;
        assert_eq!(call.unwrap_err().code(), Code::InvalidArgument);
    }
}

#[tokio::test]
async fn work_stops_when_its_caller_cancels_or_disconnects() {
    // One request holds seconds of work.
    let heavy = request(vec![staircase(16, 10_000).typed(); 800]);
    for disconnect in [false, true] {
        let worker = Worker::start("--workers 1");
        let stub = worker.stub().await;
        let mut responses = calls::stream(&stub, stream::iter([heavy.clone()])).await;
        responses.message().await.unwrap();
        let _kept = (!disconnect).then_some(stub);
        drop(responses);

        worker.logged("status", "CANCELLED").await;
        worker.until_metric("jobs_in_flight", |jobs| jobs == 0).await;
        assert!(worker.metric("cases_total") < 800);
    }
}

#[tokio::test]
async fn a_deadline_ends_a_stream() {
    let worker = Worker::start("");
    let mut call = Request::new(stream::pending());
    call.set_timeout(Duration::from_secs(2));
    let responses = worker.stub().await.evaluate(call).await.unwrap().into_inner();
    assert_eq!(Batch::read(responses).await.end.unwrap_err().code(), Code::DeadlineExceeded);
}

#[tokio::test]
async fn a_call_past_the_maximum_is_turned_away_while_health_answers() {
    let worker = Worker::start("--max-calls 2");
    let mut stub = worker.stub().await;
    let (first, _second) = (calls::open(&stub).await, calls::open(&stub).await);
    let status = stub.describe(pb::DescribeRequest {}).await.unwrap_err();
    assert_eq!(
        (status.code(), status.message()),
        (Code::Unavailable, "the worker is at its limit of 2 calls")
    );
    assert_eq!(health(&worker).await, ServingStatus::Serving);

    drop(first);
    worker.until_metric("calls_in_flight", |calls| calls == 1).await;
    stub.describe(pb::DescribeRequest {}).await.unwrap();
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_gives_calls_their_grace_and_then_ends_them() {
    let mut worker = Worker::start("--drain-seconds 3");
    let mut stub = worker.stub().await;
    let _silent = std::net::TcpStream::connect(&worker.address).unwrap();
    let _stalled = calls::stream(&worker.stub().await, endless()).await;
    let (finishing, finishing_responses) = calls::open(&stub).await;
    let (busy, mut answered) = (calls::stream(&worker.stub().await, endless()).await, 0);
    let busy = tokio::spawn(async move {
        let mut busy = busy;
        loop {
            match busy.message().await {
                Ok(response) => answered += response.expect("it cannot end with OK").results.len(),
                Err(status) => return (answered, status.code()),
            }
        }
    });

    let told = Instant::now();
    worker.signal("TERM");
    until("NOT_SERVING", || worker.get("/healthz").contains(" 503 ").then_some(())).await;
    assert!(std::net::TcpStream::connect(&worker.address).is_err());
    // After GOAWAY the channel dials again, and so can move to another worker.
    while stub.describe(pb::DescribeRequest {}).await.unwrap_err().source().is_none() {}
    finishing.send(request([Case::counting(1).typed()])).await.unwrap();
    drop(finishing);
    assert_eq!(Batch::read(finishing_responses).await.end.unwrap().cases, 1);

    let (answered, code) = busy.await.unwrap();
    assert_eq!(code, Code::Unavailable);
    assert!(told.elapsed() >= Duration::from_secs(3));
    assert!(worker.exit().await.success());
    worker.logged("message", "stopped").await;
    assert!(
        worker.log().iter().any(|line| line["results"] == answered),
        "finished results were lost"
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_second_ctrl_c_cuts_the_drain_short() {
    let mut worker = Worker::start("--drain-seconds 600");
    let _open = calls::stream(&worker.stub().await, endless()).await;
    worker.signal("INT");
    worker.logged("message", "draining").await;
    // One that comes in the same instant as that line counts as the first.
    for _ in 0..5 {
        worker.signal("INT");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    assert_eq!(worker.exit().await.code(), Some(2));
}

#[test]
fn a_budget_too_small_for_one_request_is_a_start_up_error() {
    crate::support::command::gridjudge("serve --listen 127.0.0.1:0 --max-memory-mib 32", "")
        .assert_failed("raise --max-memory-mib to 60 or more");
    Worker::start("--max-memory-mib 60");
    Worker::start("--max-request-mib 1024");
}
