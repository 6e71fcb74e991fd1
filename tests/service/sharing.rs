//! No caller keeps the others out: places, memory, heartbeats and the pool's time.

use std::time::{Duration, Instant};

use futures_util::{future, stream};
use gridjudge::wire::pb;
use prost::Message;
use tokio::time::sleep;
use tonic::Code;

use crate::support::calls::{self, Batch, drain, evaluate, field, raw_batch, request};
use crate::support::case::{Case, case_file, json_case};
use crate::support::frames::{Connection, framed};
use crate::support::worker::Worker;
use crate::support::workloads::{staircase, towers};

const WINDOW: u32 = 1 << 20;
const HEARTBEAT: [u8; 5] = [0; 5];

/// A request of nearly 16 MiB with one small case.
fn largest() -> Vec<u8> {
    [request([Case::counting(2).typed()]).encode_to_vec(), field(99, &vec![0; 16_000_000])].concat()
}

#[tokio::test]
async fn a_new_call_takes_the_place_of_the_one_idle_longest() {
    let worker = Worker::start("");
    let (connection, mut stub) = (Connection::open(&worker, WINDOW).await, worker.stub().await);
    let (lively, lively_responses) = calls::open(&stub).await;
    let idle = connection.call("Evaluate", &[]).await;
    sleep(Duration::from_millis(200)).await;
    let mut half_sent = Vec::new();
    for _ in 2..256 {
        let mut call = connection.call("Evaluate", &[]).await;
        call.send(framed(&[]).slice(..1));
        call.send(vec![0, 0xf0, 0, 0, 1, 2, 3].into());
        half_sent.push(call);
    }
    worker.until_metric("calls_in_flight", |calls| calls == 256).await;
    assert_eq!(stub.describe(pb::DescribeRequest {}).await.unwrap_err().code(), Code::Unavailable);

    for _ in 0..3 {
        lively.send(request([Case::counting(1).typed()])).await.unwrap();
        sleep(Duration::from_millis(1_800)).await;
    }
    // The half-sent messages hold no memory either.
    let _newcomer = calls::open(&stub).await;
    assert_eq!(idle.end().await.1, Code::Unavailable);
    assert_eq!(raw_batch(&worker, vec![largest()]).await.results.len(), 1);
    assert_eq!(worker.metric(r#"calls_total{method="Evaluate",status="UNAVAILABLE"}"#), 2);
    drop(lively);
    assert_eq!(Batch::read(lively_responses).await.end.unwrap().cases, 3);
}

#[tokio::test]
async fn a_message_that_stops_arriving_is_a_stall() {
    let worker = Worker::start("--stall-seconds 1");
    let connection = Connection::open(&worker, WINDOW).await;
    let message = framed(&request([Case::counting(1).typed()]).encode_to_vec());
    for sent in [2, 5, 9] {
        let mut call = connection.call("Evaluate", &[]).await;
        call.send(message.slice(..sent));
        assert_eq!(call.end().await.1, Code::Aborted);
    }
    let mut cut_short = connection.call("Evaluate", &[]).await;
    cut_short.send(message.slice(..9));
    cut_short.close();
    assert_eq!(cut_short.end().await.1, Code::InvalidArgument);
}

#[tokio::test]
async fn a_trickling_holder_makes_way_for_a_caller_that_waits_for_memory() {
    let worker = Worker::start("--max-memory-mib 64");
    let mut holder = Connection::open(&worker, WINDOW).await.call("Evaluate", &[]).await;
    let mut message = framed(&largest());
    holder.send(message.split_to(2 << 20));
    worker.until_metric("memory_bytes", |bytes| bytes > 16 << 20).await;
    let trickle = async {
        for _ in 0..600 {
            if !holder.send(message.split_to(1_000)) {
                break;
            }
            sleep(Duration::from_millis(100)).await;
        }
        holder.end().await.1
    };

    let mut waiter = Connection::open(&worker, WINDOW).await.call("Evaluate", &[]).await;
    waiter.send(framed(&largest()));
    waiter.close();
    // A small request does not queue behind the large one.
    assert_eq!(evaluate(&worker.stub().await, [Case::counting(1).typed()]).await.len(), 1);
    assert_eq!(worker.metric("calls_in_flight"), 2);
    let (held, (_, waited)) = tokio::join!(trickle, waiter.end());
    assert_eq!((held, waited), (Code::Unavailable, Code::Ok));
    worker.until_metric("memory_bytes", |bytes| bytes == 0).await;
}

#[tokio::test]
async fn kept_answers_count_and_never_deadlock() {
    let worker = Worker::start("--max-memory-mib 16 --max-request-mib 2");
    // Each answer is 600 kB, so that together the calls keep far more than the budget.
    let tower = towers(1_000, 100_000).typed();
    let test = |id: u32| pb::GradeRequest {
        tests: vec![pb::TestCase { id: id.to_string(), ..tower.clone() }],
        wide: true,
        ..Default::default()
    };
    let end = pb::GradeRequest { end_of_tests: Some(Default::default()), ..Default::default() };
    let requests: Vec<_> = (0..12).map(test).chain([end]).collect();
    let grade = async |_| {
        let call = worker.stub().await.grade(stream::iter(requests.clone())).await;
        drain(call.unwrap().into_inner()).await.1.map(|status| status.code())
    };
    assert_eq!(future::join_all((0..4).map(grade)).await, [None; 4]);

    let open = futures_util::StreamExt::chain(stream::iter(requests), stream::pending());
    let mut idle = worker.stub().await.grade(open).await.unwrap().into_inner();
    idle.message().await.unwrap();
    worker.until_metric("memory_bytes", |bytes| (7_200_000..7_300_000).contains(&bytes)).await;
    sleep(Duration::from_secs(5)).await;
    assert_eq!(
        raw_batch(&worker, vec![field(99, &vec![0; 2_000_000])]).await.end.unwrap().cases,
        0
    );
    assert_eq!(idle.message().await.unwrap_err().code(), Code::Unavailable);
}

#[tokio::test]
async fn an_unread_unary_response_is_a_stall() {
    let worker = Worker::start("--stall-seconds 1");
    let test_case = Some(staircase(16, 500).typed());
    let request = pb::ExplainRequest { test_case, page_size: 500, ..Default::default() };
    let mut call = Connection::open(&worker, 1_000).await.call("Explain", &[]).await;
    call.send(framed(&request.encode_to_vec()));
    call.close();
    worker
        .until_metric(r#"calls_total{method="Explain",status="ABORTED"}"#, |calls| calls == 1)
        .await;
    worker.until_metric("memory_bytes", |bytes| bytes == 0).await;
    let (bytes, code) = call.end().await;
    assert!(bytes.len() <= 1_000 && code == Code::Cancelled);
}

#[tokio::test]
async fn heartbeats_come_on_request_while_a_message_arrives_or_work_waits() {
    let worker = Worker::start("--max-memory-mib 64");
    let connection = Connection::open(&worker, WINDOW).await;
    let asking = [("gridjudge-heartbeats", "1")];
    let slowly = async |headers, message: &[u8], pieces| {
        let (mut call, message) = (connection.call("Evaluate", headers).await, framed(message));
        for piece in message.chunks(message.len().div_ceil(pieces)) {
            call.send(message.slice_ref(piece));
            sleep(Duration::from_secs(7) / pieces as u32).await;
        }
        call.close();
        let (bytes, code) = call.end().await;
        assert_eq!(code, Code::Ok);
        bytes.starts_with(&HEARTBEAT)
    };
    let (small, large) = (field(99, &[0; 100]), largest());
    let queued = async {
        worker.until_metric("memory_bytes", |bytes| bytes > 16 << 20).await;
        slowly(&asking, &large, 1).await
    };
    let beats = tokio::join!(
        slowly(&asking, &large, 14),
        queued,
        slowly(&[], &small, 14),
        slowly(&asking, &small, 1)
    );
    assert_eq!(beats, (true, true, false, false));
}

#[tokio::test]
async fn a_small_batch_does_not_wait_for_whole_runs_of_slow_cases() {
    let worker = Worker::start("");
    let (stub, slow) = (worker.stub().await, request(vec![json_case(case_file("slow-apps")); 50]));
    let busy =
        future::join_all((0..16).map(|_| calls::stream(&stub, stream::repeat(slow.clone())))).await;
    worker.until_metric("jobs_in_flight", |jobs| jobs >= 48).await;
    evaluate(&stub, [Case::counting(1).typed()]).await;
    // Cases are counted when their run of about ten ends.
    assert!(worker.metric("cases_total") < 1 + 4 * 12);
    drop(busy);
}

#[tokio::test]
async fn a_unary_deadline_is_always_deadline_exceeded() {
    let worker = Worker::start("");
    let connection = Connection::open(&worker, WINDOW).await;
    let call = async |_| connection.call("Solve", &[("grpc-timeout", "50m")]).await.end().await.1;
    assert_eq!(future::join_all((0..100).map(call)).await, [Code::DeadlineExceeded; 100]);
}

#[cfg(unix)]
#[tokio::test]
async fn an_idle_stream_does_not_hold_up_the_drain() {
    for signal in ["TERM", "HUP"] {
        let mut worker = Worker::start("--drain-seconds 600");
        let (_open, responses) = calls::open(&worker.stub().await).await;
        let told = Instant::now();
        worker.signal(signal);
        assert_eq!(Batch::read(responses).await.end.unwrap_err().code(), Code::Unavailable);
        assert!(told.elapsed() >= Duration::from_secs(2) && worker.exit().await.success());
    }
}
