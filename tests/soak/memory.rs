//! Memory stays within its bounds, whatever callers send. Every worker has the default limits.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, future, stream};
use gridjudge::wire::pb;
use prost::Message;
use tonic::Code;
use tonic::codec::CompressionEncoding;

use crate::support::arbitrary::{samples, small};
use crate::support::calls::{self, Batch, evaluate, field, raw_batch, request};
use crate::support::case::{Case, error_of, json_case, text_output};
use crate::support::frames::{Connection, framed};
use crate::support::worker::Worker;
use crate::support::workloads::staircase;

const NEARLY_16_MIB: usize = (16 << 20) - 1_000;

#[track_caller]
fn assert_peak_under(worker: &Worker, mib: u64) {
    let peak = worker.peak_mib();
    println!("peak: {peak} MiB");
    assert!(peak < mib, "the peak is {peak} MiB");
}

#[tokio::test]
async fn a_million_cases_need_little_memory() {
    let worker = Worker::start("");
    let requests =
        stream::repeat(request(samples(small(), 1_000).iter().map(Case::typed))).take(1_000);
    let responses = calls::stream(&worker.stub().await, requests).await;
    let count = responses.try_fold(0, async |count, response| Ok(count + response.results.len()));
    assert_eq!(count.await.unwrap(), 1_000_000);
    assert_peak_under(&worker, 200);
}

#[tokio::test]
async fn a_caller_that_never_reads_stops_costing_anything() {
    let worker = Worker::start("");
    let requests = stream::repeat(request(samples(small(), 1_000).iter().map(Case::typed)));
    let _unread = calls::stream(&worker.stub().await, requests).await;
    let mut solved = u64::MAX;
    for _ in 0..30 {
        tokio::time::sleep(Duration::from_secs(1)).await;
        if std::mem::replace(&mut solved, worker.metric("cases_total")) == solved {
            assert_eq!(evaluate(&worker.stub().await, [Case::counting(1).typed()]).await.len(), 1);
            return assert_peak_under(&worker, 100);
        }
    }
    panic!("it is still solving after {solved} cases");
}

#[tokio::test]
async fn outsized_inputs_get_a_clear_answer() {
    let worker = Worker::start("");
    let empty_cases = raw_batch(&worker, vec![field(1, &[]).repeat(NEARLY_16_MIB / 2)]).await;
    assert_eq!(empty_cases.end.unwrap_err().code(), Code::ResourceExhausted);

    let fill = |part: &str| part.repeat(NEARLY_16_MIB / part.len());
    for (case, cause) in [
        (json_case(fill("[")), "expected one case"),
        (json_case(format!("{{\"a\":{}", fill("{\"a\":"))), "invalid JSON"),
        (json_case(format!("{{{}}}", fill("\"a\":1,"))), "more than 256 keys"),
        (
            json_case(format!("{{\"commands\":[],\"board\":[[{}0]]}}", fill("0,"))),
            "columns is 8388109",
        ),
        (json_case(format!("{{\"n\":5,\"build_frame\":[{}[]]}}", fill("[],"))), "has length 0"),
        (pb::TestCase { id: fill("x"), ..Case::counting(1).typed() }, "the id has 16776216 bytes"),
    ] {
        let results = evaluate(&worker.stub().await, [case]).await;
        assert!(error_of(&results[0]).1.contains(cause), "{results:?}");
        assert!(results[0].encoded_len() < 1_000);
    }
    let flood = pb::TestCase { output: text_output(&fill("0 ")), ..Case::counting(1).typed() };
    let judgement = evaluate(&worker.stub().await, [flood]).await.remove(0).judgement;
    assert_eq!(judgement.unwrap().verdict(), pb::Verdict::MalformedOutput);

    let zipping = worker.stub().await.send_compressed(CompressionEncoding::Gzip);
    let bomb = stream::iter([request([json_case(" ".repeat(500 << 20))])]);
    let status = Batch::read(calls::stream(&zipping, bomb).await).await.end.unwrap_err();
    assert_eq!(
        status.message(),
        "request 1: it is over the limit of 16777216 bytes once decompressed"
    );
    assert_peak_under(&worker, 400);
}

#[tokio::test]
async fn the_most_callers_with_the_largest_requests_are_all_served() {
    let worker = Worker::start("");
    let long = Case::Ball { n: 9, m: 9, x: 4, y: 4, queries: vec![[0, 0]; 200_000] };
    let wide = json_case(format!("{{\"commands\":[],\"board\":[[{}0]]}}", "0,".repeat(8_000_000)));
    for (case, count, callers) in [(long.typed(), 16, 256), (long.json(), 13, 32), (wide, 1, 16)] {
        let largest = framed(&request(vec![case; count]).encode_to_vec());
        assert!(largest.len() > 14 << 20);
        let call = async |_| {
            let mut call = Connection::open(&worker, 1 << 20).await.call("Evaluate", &[]).await;
            call.send(largest.clone());
            call.close();
            call.end().await.1
        };
        let before = worker.metric("cases_total");
        assert_eq!(future::join_all((0..callers).map(call)).await, vec![Code::Ok; callers]);
        assert_eq!(worker.metric("cases_total") - before, (callers * count) as u64);
    }
    assert_peak_under(&worker, 1_024);
    tokio::time::sleep(Duration::from_secs(15)).await;
    println!("15 s later: {} MiB", worker.resident_mib());
    assert!(worker.resident_mib() < 128);
}

#[tokio::test]
async fn unread_responses_stay_within_the_budget_and_make_way() {
    let worker = Worker::start("");
    let test_case = Some(staircase(16, 500).typed());
    let explain = pb::ExplainRequest { test_case, page_size: 500, ..Default::default() };
    let (connection, mut unread) = (Connection::open(&worker, 1_000).await, Vec::new());
    for _ in 0..250 {
        let mut call = connection.call("Explain", &[]).await;
        call.send(framed(&explain.encode_to_vec()));
        call.close();
        unread.push(call);
    }
    worker.until_metric("memory_bytes", |bytes| bytes > 400 << 20).await;
    let largest = field(99, &vec![0; NEARLY_16_MIB]);
    assert_eq!(raw_batch(&worker, vec![largest]).await.end.unwrap().cases, 0);
    assert_peak_under(&worker, 1_024);
}
