//! The library's client, against workers that come and go.

use std::collections::HashMap;

use futures_util::{StreamExt, TryStreamExt, stream};
use gridjudge::client::{Client, Error, Options};
use gridjudge::wire::pb::{self, report::Outcome};
use gridjudge::{Detail, Strictness};
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};

use crate::support::case::{Answer, Case, error_of, text_output};
use crate::support::worker::Worker;

/// A way to `worker` that cuts each connection once `bytes` have come back.
async fn unreliable(worker: &Worker, bytes: u64) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (url, address) =
        (format!("http://{}", listener.local_addr().unwrap()), worker.address.clone());
    tokio::spawn(async move {
        while let Ok((caller, _)) = listener.accept().await {
            let worker = TcpStream::connect(&address).await.unwrap();
            let ((mut asks, mut to_caller), (answers, mut to_worker)) =
                (caller.into_split(), worker.into_split());
            tokio::spawn(async move {
                let mut answers = answers.take(bytes);
                tokio::select! {
                    _ = tokio::io::copy(&mut asks, &mut to_worker) => {}
                    _ = tokio::io::copy(&mut answers, &mut to_caller) => {}
                }
            });
        }
    });
    url
}

fn counting(cases: i64) -> impl stream::Stream<Item = pb::TestCase> {
    stream::iter(1..=cases).map(|answer| Case::counting(answer).typed())
}

#[tokio::test]
async fn every_case_is_answered_once_and_in_order_across_lost_connections() {
    let worker = Worker::start("");
    let client = Client::connect(&unreliable(&worker, 50_000).await, Options::default()).await;
    let results: Vec<_> =
        client.unwrap().evaluate(counting(40_000), Strictness::Wide).try_collect().await.unwrap();
    assert_eq!(results.len(), 40_000);
    for (result, index) in results.iter().zip(0..) {
        assert_eq!((result.index, Answer::of(result)), (index, Answer::Count(index as i64 + 1)));
    }
    assert!(worker.metric("calls_total") > 8);
}

#[tokio::test]
async fn every_submission_is_graded_once_and_in_order_across_lost_connections() {
    let worker = Worker::start("");
    let client = Client::connect(&unreliable(&worker, 200_000).await, Options::default()).await;
    let test = pb::TestCase { id: "t".into(), ..Case::counting(2).typed() };
    let grader =
        client.unwrap().grader(vec![test], Strictness::Strict, Detail::Hidden).await.unwrap();
    let submissions = stream::iter(0..20_000).map(|number: u32| pb::Submission {
        id: number.to_string(),
        outputs: vec![pb::TestOutput {
            test_id: "t".into(),
            output: text_output(&(number % 3).to_string()),
        }],
        json: None,
    });
    let reports: Vec<_> = grader.grade(submissions).try_collect().await.unwrap();
    assert_eq!(reports.len(), 20_000);
    for (report, number) in reports.into_iter().zip(0..) {
        let Some(Outcome::Score(score)) = report.outcome else { panic!("{report:?}") };
        assert_eq!((report.id, score.points), (number.to_string(), u32::from(number % 3 == 2)));
    }
    assert!(worker.metric("calls_total") > 8);
}

#[tokio::test]
async fn chunks_share_the_one_call_that_a_worker_has_to_spare() {
    let worker = Worker::start("--max-calls 1");
    // With no retries, a chunk that backed off in place of waiting for the lane would fail.
    let client = Client::connect(&worker.url(), Options { retries: 0, ..Options::default() }).await;
    let test = pb::TestCase { id: "t".into(), ..Case::counting(2).typed() };
    let grader =
        client.unwrap().grader(vec![test], Strictness::Strict, Detail::Hidden).await.unwrap();
    let submissions = stream::repeat(pb::Submission::default()).take(50_000);
    let reports: Vec<_> = grader.grade(submissions).try_collect().await.unwrap();
    assert_eq!(reports.len(), 50_000);

    let client = Client::connect(&worker.url(), Options::default()).await.unwrap();
    let results: Vec<_> =
        client.evaluate(counting(20_000), Strictness::Wide).try_collect().await.unwrap();
    assert_eq!(results.len(), 20_000);
}

#[tokio::test]
async fn a_worker_that_is_gone_for_good_is_the_last_item() {
    let worker = Worker::start("");
    let options = Options { retries: 2, ..Options::default() };
    let client = Client::connect(&worker.url(), options).await.unwrap();
    let mut results = client.evaluate(counting(1_000_000), Strictness::Wide);
    results.try_next().await.unwrap();
    drop(worker);
    let mut rest: Vec<_> = results.collect().await;
    assert!(matches!(rest.pop(), Some(Err(Error::Unavailable { attempts: 3, .. }))));
    assert!(rest.into_iter().zip(1..).all(|(result, index)| result.unwrap().index == index));
}

#[tokio::test]
async fn what_is_too_large_costs_only_itself() {
    let worker = Worker::start("");
    let client = Client::connect(&worker.url(), Options::default()).await.unwrap();
    let (flood, padded) = ("9".repeat(17 << 20), "2".to_owned() + &" ".repeat(3 << 20));
    let named = |id: &str| pb::TestCase { id: id.into(), ..Case::counting(2).typed() };

    let long = Case::Ball { n: 1, m: 1, x: 0, y: 0, queries: vec![[0, 0]; 4_000_000] };
    let cases = [
        pb::TestCase { output: text_output(&flood), ..named("flood") },
        pb::TestCase { id: "long".into(), ..long.typed() },
        named("last"),
    ];
    let results: Vec<_> =
        client.evaluate(stream::iter(cases), Strictness::Wide).try_collect().await.unwrap();
    assert_eq!(results[0].judgement.as_ref().unwrap().verdict(), pb::Verdict::MalformedOutput);
    assert_eq!((&*results[1].id, error_of(&results[1]).0), ("long", pb::ErrorCode::LimitExceeded));
    assert_eq!((&*results[2].id, results[2].index), ("last", 2));

    let ids = ["0", "1", "2", "3", "4", "5", "6"];
    let text = |id| if id == "0" { &flood } else { &padded };
    let typed = ids.map(|id| pb::TestOutput { test_id: id.into(), output: text_output(text(id)) });
    let json = serde_json::json!({"outputs": HashMap::from(ids.map(|id| (id, text(id))))});
    let submissions = [
        pb::Submission { outputs: typed.into(), ..Default::default() },
        pb::Submission { id: flood.clone(), ..Default::default() },
        pb::Submission { json: Some(json.to_string()), ..Default::default() },
    ];
    let grader =
        client.grader(ids.map(named).into(), Strictness::Strict, Detail::Hidden).await.unwrap();
    let digest = grader.test_set().digest.clone();
    let reports: Vec<_> = grader.grade(stream::iter(submissions)).try_collect().await.unwrap();
    let points = reports.iter().map(|report| match &report.outcome {
        Some(Outcome::Score(score)) => Some(score.points),
        _ => None,
    });
    assert_eq!(points.collect::<Vec<_>>(), [Some(6), None, Some(6)]);
    assert!(reports.iter().all(|report| report.digest == digest));
}
