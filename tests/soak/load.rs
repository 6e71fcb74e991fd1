//! Many tiny messages, and busy calls side by side.

use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, future, stream};
use gridjudge::Strictness;
use gridjudge::client::{Client, Options};
use gridjudge::wire::pb;
use tokio_util::task::AbortOnDropHandle;

use crate::support::arbitrary::{apps, samples};
use crate::support::calls::{self, Batch, request};
use crate::support::case::Case;
use crate::support::worker::Worker;

const MESSAGES: usize = 300_000;

fn tiny() -> pb::TestCase {
    pb::TestCase { id: "about fifty bytes in all".into(), ..Case::counting(2).typed() }
}

fn bulk() -> stream::Repeat<pb::EvaluateRequest> {
    stream::repeat(request(samples(apps(10..=10, 1_000..=1_000), 16).iter().map(Case::typed)))
}

/// Keeps the pool busy until it is dropped.
async fn saturate(worker: &Worker) -> AbortOnDropHandle<()> {
    let responses = calls::stream(&worker.stub().await, bulk()).await;
    AbortOnDropHandle::new(tokio::spawn(responses.for_each(async |response| _ = response.unwrap())))
}

#[tokio::test]
async fn one_case_messages_are_all_answered_while_the_pool_is_saturated() {
    let worker = Worker::start("");
    for streams in [1, 16] {
        let (stub, busy) = (worker.stub().await, saturate(&worker).await);
        let call = async |_| {
            let requests = stream::repeat(request([tiny()])).take(MESSAGES / streams);
            Batch::read(calls::stream(&stub, requests).await).await.end.unwrap().cases
        };
        // The windows fill up within the first seconds; the rest need not queue behind bulk work.
        let relief = async move {
            tokio::time::sleep(Duration::from_secs(4)).await;
            drop(busy);
        };
        let (counts, ()) = tokio::join!(future::join_all((0..streams).map(call)), relief);
        assert_eq!(counts.iter().sum::<u64>(), MESSAGES as u64);
    }
}

#[tokio::test]
async fn one_case_messages_are_all_answered_for_a_slow_reader() {
    let worker = Worker::start("");
    for streams in [1, 16] {
        let stub = worker.stub().await;
        let call = async |_| {
            let requests = stream::repeat(request([tiny()])).take(MESSAGES / streams);
            let responses = calls::stream(&stub, requests).await;
            tokio::time::sleep(Duration::from_secs(4)).await;
            Batch::read(responses).await.end.unwrap().cases
        };
        let counts = future::join_all((0..streams).map(call)).await;
        assert_eq!(counts.iter().sum::<u64>(), MESSAGES as u64);
    }
}

#[tokio::test]
async fn our_client_survives_a_slow_consumer_without_a_retry() {
    let worker = Worker::start("--stall-seconds 2");
    let options = Options { streams: 16, retries: 0, ..Options::default() };
    let client = Client::connect(&worker.url(), options).await.unwrap();
    let mut results = client.evaluate(stream::repeat(tiny()).take(MESSAGES), Strictness::Wide);
    results.try_next().await.unwrap();
    tokio::time::sleep(Duration::from_secs(4)).await;
    assert_eq!(results.try_collect::<Vec<_>>().await.unwrap().len(), MESSAGES - 1);
}

#[tokio::test]
async fn bulk_streams_share_the_pool_evenly() {
    let worker = Worker::start("");
    let mut streams = Vec::new();
    for index in 0..4 {
        let responses = calls::stream(&worker.stub().await, bulk()).await;
        streams.push(responses.map(move |response| (index, response.unwrap().results.len())));
    }
    let mut responses = stream::select_all(streams);
    let mut next = async |cases: usize| {
        let mut counts = [0; 4];
        while counts.iter().sum::<usize>() < cases {
            let (index, count) = responses.next().await.unwrap();
            counts[index] += count;
        }
        counts
    };
    // The first streams had a head start.
    next(6_000).await;
    let counts = next(12_000).await;
    assert!(counts.iter().all(|count| (2_400..3_600).contains(count)), "{counts:?}");
}
