//! Memory stays within its bounds, whatever callers send. Every worker has the default limits.

use std::time::Duration;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, future, stream};
use gridjudge::wire::pb;
use prost::Message;
use tonic::Code;
use tonic::codec::CompressionEncoding;

use crate::support::arbitrary::{samples, small};
use crate::support::calls::{self, Batch, evaluate, field, raw_batch, request};
use crate::support::case::{Case, error_of, json_case, text_output};
use crate::support::worker::Worker;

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
async fn thirty_two_callers_with_the_largest_requests_are_all_served() {
    let worker = Worker::start("");
    let long = Case::Ball { n: 9, m: 9, x: 4, y: 4, queries: vec![[0, 0]; 200_000] };
    for (case, count) in [(long.typed(), 16), (long.json(), 13)] {
        let largest = Bytes::from(request(vec![case; count]).encode_to_vec());
        assert!(largest.len() > 14 << 20);
        let callers = (0..32).map(|_| raw_batch(&worker, vec![largest.clone(); 4]));
        for batch in future::join_all(callers).await {
            assert_eq!(
                batch.end.unwrap(),
                pb::Summary { cases: 4 * count as u64, ..Default::default() }
            );
        }
    }
    assert_peak_under(&worker, 1_536);
}
