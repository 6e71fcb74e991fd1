//! The library's client, against workers that come and go.

use futures_util::{StreamExt, TryStreamExt, stream};
use gridjudge::client::{Client, Error, Options};
use gridjudge::wire::pb::{self, report::Outcome};
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};

use crate::support::case::{Answer, Case, text_output};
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
        client.unwrap().evaluate(counting(40_000), false).try_collect().await.unwrap();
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
    let grader = client.unwrap().grader(vec![test], false, false).await.unwrap();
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
async fn a_worker_with_one_call_to_spare_finishes_the_batch() {
    let worker = Worker::start("--max-calls 1");
    let options = Options { retries: 3, ..Options::default() };
    let client = Client::connect(&worker.url(), options).await.unwrap();
    let results: Vec<_> = client.evaluate(counting(20_000), false).try_collect().await.unwrap();
    assert_eq!(results.len(), 20_000);
}

#[tokio::test]
async fn a_worker_that_is_gone_for_good_is_the_last_item() {
    let worker = Worker::start("");
    let options = Options { retries: 2, ..Options::default() };
    let client = Client::connect(&worker.url(), options).await.unwrap();
    let mut results = client.evaluate(counting(1_000_000), false);
    results.try_next().await.unwrap();
    drop(worker);
    let mut rest: Vec<_> = results.collect().await;
    assert!(matches!(rest.pop(), Some(Err(Error::Unavailable { attempts: 3, .. }))));
    assert!(rest.into_iter().zip(1..).all(|(result, index)| result.unwrap().index == index));
}
