//! `Solve`, `EvaluateBatch`, `Evaluate` and `Describe`.

use futures_util::stream;
use gridjudge::wire::pb::{self, ErrorCode, Problem, test_case::Input};
use tonic::Code;
use tonic::codec::CompressionEncoding;

use crate::support::arbitrary::{apps, ball, frame, samples, small};
use crate::support::calls::{self, Batch, drain, evaluate, request};
use crate::support::case::{Answer, Case, case_file, error_of, json_case, known_cases};
use crate::support::oracle;
use crate::support::worker::Worker;
use crate::support::workloads::towers;

#[tokio::test]
async fn every_known_case_gets_its_answer_typed_and_as_json() {
    let (worker, known) = (Worker::start(""), known_cases());
    for form in [Case::typed, Case::json] {
        let cases =
            known.iter().map(|known| pb::TestCase { id: known.id.clone(), ..form(&known.case) });
        for (known, result) in known.iter().zip(evaluate(&worker.stub().await, cases).await) {
            assert_eq!((&result.id, &Answer::of(&result)), (&known.id, &known.result));
            assert_eq!(result.problem(), known.case.values().kind().into());
        }
    }
}

#[tokio::test]
async fn random_typed_cases_get_the_oracles_answers() {
    let cases = [
        samples(small(), 3_000),
        samples(apps(10..=16, 20..=40), 20),
        samples(ball(1_000_000_000, 1_000..=2_000), 20),
        samples(frame(100..=400, 100..=200), 20),
    ]
    .concat();
    let worker = Worker::start("");
    let results = evaluate(&worker.stub().await, cases.iter().map(Case::typed)).await;
    for (case, result) in cases.iter().zip(results) {
        assert_eq!(Answer::of(&result), oracle::answer(case), "{case:?}");
    }
}

#[tokio::test]
async fn each_invalid_case_gets_a_clear_error_and_the_batch_goes_on() {
    let causes = [
        ("app-not-square", "app 1 does not fill one square"),
        ("app-is-a-rectangle", "app 1 does not fill one square"),
        ("app-in-two-places", "board[0][2]: app 1 does not fill one square"),
        ("board-ragged", "board[1] has length 1, expected 2"),
        ("board-empty", "the number of rows is 0"),
        ("command-names-absent-app", "commands[1]: id is 2, expected an app that is on the board"),
        ("command-names-empty-cell", "commands[0]: id is 0"),
        ("arrow-zero", "commands[0]: arrow is 0, expected 1 to 4"),
        ("command-too-long", "commands[0] has length 3, expected 2"),
        ("target-off-grid", "x is 3, expected 0 to 2"),
        ("grid-has-no-rows", "n is 0"),
        ("grid-wraps-32-bits", "n is 4294967299"),
        ("direction-four", "queries[0]: direction is 4, expected 0 to 3"),
        ("bad-query-behind-an-early-zero", "queries[0]: direction is 9"),
        ("distance-negative", "queries[0]: dx is -1"),
        ("distance-fractional", "queries[0][1]: invalid type: floating point `1.5`"),
        ("target-missing", "y is missing"),
        ("beam-leaves-wall", "build_frame[1]: beam (7, 1) reaches outside the wall"),
        ("pillar-leaves-wall", "build_frame[0]: pillar (0, 5) reaches outside the wall"),
        ("beam-on-floor", "beam (0, 0) lies on the floor"),
        ("kind-two", "build_frame[0]: the kind a is 2"),
        ("action-256", "build_frame[0]: the action b is 256"),
        ("two-problems-at-once", "both queries and build_frame"),
        ("problem-contradicts-keys", "problem is \"frame\", expected ball"),
        ("no-problem", "nothing tells the problem"),
    ];
    let (worker, invalid) = (Worker::start(""), case_file("invalid"));
    let cases = invalid.lines().flat_map(|line| [json_case(line), Case::counting(7).typed()]);
    let results = evaluate(&worker.stub().await, cases).await;
    assert_eq!(results.len(), 2 * causes.len());
    for ([bad, good], (id, cause)) in results.as_chunks().0.iter().zip(causes) {
        assert!(bad.id == id && error_of(bad).1.contains(cause), "{bad:?}");
        assert_eq!(Answer::of(good), Answer::Count(7));
    }
}

#[tokio::test]
async fn typed_cases_have_errors_of_their_own() {
    let ball = |edit: fn(&mut pb::BallInput)| {
        let Some(Input::Ball(mut ball)) = Case::counting(2).typed().input else { unreachable!() };
        edit(&mut ball);
        pb::TestCase { input: Some(Input::Ball(ball)), ..Default::default() }
    };
    let board = Some(pb::Board { rows: 2, columns: 2, cells: vec![1, 0, 0] });
    let short_board = Some(Input::Apps(pb::AppsInput { board, ..Default::default() }));
    let (cases, errors): (Vec<_>, Vec<_>) = [
        (ball(|b| b.x = None), "x is not set, expected it even when it is 0"),
        (ball(|b| b.distances.push(1)), "distances has length 2, expected 1 like directions"),
        (ball(|b| b.directions[0] = -1), "queries[0]: direction is -1, expected 0 to 3"),
        (ball(|b| b.directions[0] = 256), "queries[0]: direction is 256, expected 0 to 3"),
        (
            pb::TestCase { input: short_board, ..Default::default() },
            "board: cells has length 3, expected 4 for 2 rows of 2",
        ),
        (
            pb::TestCase::default(),
            "the case has no input, expected apps, ball, frame, json or text",
        ),
    ]
    .into_iter()
    .unzip();
    let worker = Worker::start("");
    for (result, error) in evaluate(&worker.stub().await, cases).await.iter().zip(errors) {
        assert_eq!(error_of(result), (ErrorCode::InvalidInput, error));
    }
}

#[tokio::test]
async fn a_lone_case_is_answered_while_the_stream_stays_open() {
    let worker = Worker::start("");
    let (sender, mut responses) = calls::open(&worker.stub().await).await;
    for count in 1..=3 {
        sender.send(request([Case::counting(count).typed()])).await.unwrap();
        let response = responses.message().await.unwrap().unwrap();
        assert_eq!(Answer::of(&response.results[0]), Answer::Count(count));
    }
    drop(sender);
    assert_eq!(responses.message().await.unwrap().unwrap().summary.unwrap().cases, 3);
}

#[tokio::test]
async fn strict_applies_to_its_own_message() {
    let worker = Worker::start("");
    let requests = [false, true, false]
        .map(|strict| pb::EvaluateRequest { strict, ..request([Case::counting(1).typed()]) });
    let batch =
        Batch::read(calls::stream(&worker.stub().await, stream::iter(requests)).await).await;
    assert_eq!(error_of(&batch.results[1]).0, ErrorCode::LimitExceeded);
    assert_eq!(batch.end.unwrap().errors, 1);
}

#[tokio::test]
async fn an_empty_batch_gets_its_summary() {
    let worker = Worker::start("");
    let batch = Batch::read(calls::stream(&worker.stub().await, stream::empty()).await).await;
    assert_eq!(batch.end.unwrap(), pb::Summary::default());
}

/// The client has the default limit of 4 MiB a response.
#[tokio::test]
async fn one_gzipped_request_gets_results_that_pass_four_mib() {
    let worker = Worker::start("");
    let long_id = |case| pb::TestCase { id: "가".repeat(85), ..case };
    let mut cases = vec![towers(1_000, 100_000).json(); 6];
    cases.extend(vec![long_id(pb::TestCase::default()); 20_000]);

    let mut stub = worker.stub().await.send_compressed(CompressionEncoding::Gzip);
    let call = stub.evaluate_batch(pb::EvaluateBatchRequest { cases, strict: false }).await;
    let (responses, status) = drain(call.unwrap().into_inner()).await;
    assert!(status.is_none(), "{status:?}");
    let summary = responses.last().unwrap().summary.unwrap();
    assert_eq!((summary.cases, summary.errors), (20_006, 20_000));
    assert!(matches!(Answer::of(&responses[0].results[0]), Answer::Rows(r) if r.len() == 100_000));
}

#[tokio::test]
async fn solve_answers_one_case_or_refuses_it() {
    let worker = Worker::start("");
    let mut stub = worker.stub().await;
    let large = Case::Ball { n: 9, m: 9, x: 0, y: 0, queries: vec![[2, 1]; 5_000] };
    for (case, count) in [(Case::counting(1), 1), (large, 9)] {
        let request = pb::SolveRequest { test_case: Some(case.typed()), strict: false };
        let result = stub.solve(request).await.unwrap().into_inner().result.unwrap();
        assert_eq!((Answer::of(&result), result.problem()), (Answer::Count(count), Problem::Ball));
    }
    let request = pb::SolveRequest { test_case: Some(Case::counting(1).json()), strict: true };
    let status = stub.solve(request).await.unwrap_err();
    assert!(status.code() == Code::InvalidArgument && status.message().contains("dx is 0"));
}

#[tokio::test]
async fn describe_reports_the_limits_in_force() {
    let worker = Worker::start("--workers 3 --max-calls 7 --max-request-mib 2 --drain-seconds 5");
    let found = worker.stub().await.describe(pb::DescribeRequest {}).await.unwrap().into_inner();
    let limits = found.limits.unwrap();
    assert_eq!(
        (limits.workers, limits.max_calls, limits.max_request_bytes, limits.drain_seconds),
        (3, 7, 2 << 20, 5)
    );
    let problems: Vec<_> = found.problems.iter().map(|p| (&*p.name, p.number)).collect();
    assert_eq!(problems, [("apps", 468_374), ("ball", 87_391), ("frame", 60_061)]);
    assert_eq!(found.version, env!("CARGO_PKG_VERSION"));
}
