//! The library's client, against a server that breaks the API's promises.

use futures_util::{StreamExt, TryStreamExt, stream};
use gridjudge::client::{Client, Error, Options};
use gridjudge::wire::pb;
use gridjudge::{Detail, Strictness};
use http_body::Frame;
use tonic::Code;
use tonic::service::Routes;
use tonic::transport::server::{Server, TcpIncoming};

use crate::support::case::Case;
use crate::support::faulty::{Piece, ending, faulty, framed, message, results};

async fn client(script: impl Fn(usize) -> Vec<Piece> + Send + Sync + 'static) -> Client {
    let url = faulty(move |call| stream::iter(script(call))).await;
    Client::connect(&url, Options { retries: 1, ..Options::default() }).await.unwrap()
}

async fn two_cases(
    script: impl Fn(usize) -> Vec<Piece> + Send + Sync + 'static,
) -> Result<Vec<pb::CaseResult>, Error> {
    let cases = stream::repeat(Case::counting(4).json()).take(2);
    client(script).await.evaluate(cases, Strictness::Wide).try_collect().await
}

fn summary(cases: u64) -> Piece {
    let summary = Some(pb::Summary { cases, ..Default::default() });
    message(&pb::EvaluateResponse { summary, ..Default::default() })
}

fn test_set(digest: &str) -> Piece {
    let test_set = Some(pb::TestSet { digest: digest.into(), ..Default::default() });
    message(&pb::GradeResponse { test_set, ..Default::default() })
}

#[track_caller]
fn assert_wrong<T>(outcome: Result<T, Error>, cause: &str) {
    match outcome.err() {
        Some(Error::Protocol(text)) if text.contains(cause) => {}
        other => panic!("expected {cause:?}: {other:?}"),
    }
}

#[tokio::test]
async fn another_grpc_service_is_a_wrong_address() {
    let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = incoming.local_addr().unwrap().to_string();
    tokio::spawn(Server::builder().serve_with_incoming(Routes::default(), incoming));
    let error = Client::connect(&address, Options::default()).await.err().unwrap();
    assert!(error.to_string().starts_with("the server is not a worker"), "{error}");
}

#[tokio::test]
async fn results_that_do_not_match_the_cases_are_never_passed_on() {
    for (indexes, cause) in [
        (&[1, 0][..], "result 1 is not the one due"),
        (&[0, 0], "result 0 is not the one due"),
        (&[0, 2], "result 2 is not the one due"),
        (&[0, 1, 2], "result 2 is not the one due"),
    ] {
        assert_wrong(two_cases(|_| vec![message(&results(indexes))]).await, cause);
    }
    assert_wrong(two_cases(|_| vec![Frame::data(framed(&[0xff]))]).await, "decode");

    let both = || message(&results(&[0, 1]));
    assert_wrong(two_cases(move |_| vec![both(), summary(3)]).await, "its count is not the 2");
    assert_wrong(two_cases(move |_| vec![both(), both()]).await, "its count is not the 2");
}

#[tokio::test]
async fn every_stream_must_acknowledge_the_same_test_set_first() {
    let tests = || vec![Case::counting(4).typed()];
    let report = pb::GradeResponse { reports: vec![Default::default()], ..Default::default() };
    let hasty = client(move |_| vec![message(&report)]).await;
    assert_wrong(
        hasty.grader(tests(), Strictness::Strict, Detail::Hidden).await,
        "no test_set came first",
    );

    let fickle = client(|call| vec![test_set(&call.to_string()), ending(Code::Unavailable)]).await;
    let grader = fickle.grader(tests(), Strictness::Strict, Detail::Hidden).await.unwrap();
    let first = grader.grade(stream::iter([pb::Submission::default()])).try_next().await;
    assert_wrong(first, "different digests");
}

#[tokio::test]
async fn a_lost_stream_is_resumed_and_a_refusal_is_not() {
    use Code::*;
    let after_one_result = async |rest: Box<dyn Fn() -> Vec<Piece> + Send + Sync>| {
        two_cases(move |call| {
            let rest = if call == 0 { rest() } else { vec![summary(1), ending(Ok)] };
            [Frame::data(framed(&[])), message(&results(&[0]))].into_iter().chain(rest).collect()
        })
        .await
    };
    for code in [Ok, Unavailable, Cancelled, Internal, Unknown, Aborted, DeadlineExceeded] {
        assert_eq!(after_one_result(Box::new(move || vec![ending(code)])).await.unwrap().len(), 2);
    }
    let half_a_message = || vec![Frame::data(framed(&[0; 9]).slice(..7))];
    assert_eq!(after_one_result(Box::new(half_a_message)).await.unwrap().len(), 2);
    assert_eq!(after_one_result(Box::new(Vec::new)).await.unwrap().len(), 2);

    for code in [InvalidArgument, ResourceExhausted, Unauthenticated, Unimplemented] {
        let outcome = after_one_result(Box::new(move || vec![ending(code)])).await;
        assert!(matches!(outcome, Err(Error::Refused(status)) if status.code() == code));
    }
}
