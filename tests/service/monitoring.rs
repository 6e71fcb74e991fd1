//! Logs and metrics.

use gridjudge::wire::pb;

use crate::support::calls::{drain, evaluate};
use crate::support::case::{Case, text_output};
use crate::support::worker::Worker;

#[tokio::test]
async fn cases_and_calls_are_counted_and_a_stream_is_one_line() {
    let worker = Worker::start("");
    let judged =
        pb::TestCase { id: "secret".into(), output: text_output("2"), ..Case::counting(1).typed() };
    let cases = [vec![Case::counting(1).json(); 5], vec![judged; 3], vec![pb::TestCase::default()]];
    evaluate(&worker.stub().await, cases.concat()).await;
    worker.stub().await.solve(pb::SolveRequest::default()).await.unwrap_err();

    let line = worker.logged("message", "call ended").await;
    assert!(line["method"] == "Evaluate" && line["results"] == 9 && line["errors"] == 1, "{line}");
    assert_eq!(worker.log().len(), 2);
    for (name, count) in [
        (r#"cases_total{problem="ball",outcome="answered"}"#, 5),
        (r#"cases_total{problem="ball",outcome="wrong_answer"}"#, 3),
        (r#"cases_total{problem="unknown",outcome="invalid_input"}"#, 2),
        (r#"calls_total{method="Evaluate",status="OK"}"#, 1),
        (r#"calls_total{method="Solve",status="INVALID_ARGUMENT"}"#, 1),
        ("call_seconds_count", 2),
    ] {
        assert_eq!(worker.metric(name), count, "{name}");
    }
    assert!(!worker.get("/metrics").contains("secret"));
    assert!(worker.get("/healthz").contains(" 200 "));
}

#[tokio::test]
async fn a_callers_text_cannot_forge_a_line_of_the_log() {
    let worker = Worker::start("");
    let request = pb::GradeRequest {
        tests: vec![pb::TestCase { id: "a\nforged \u{1b}[31m".into(), ..Default::default() }],
        end_of_tests: Some(Default::default()),
        ..Default::default()
    };
    let call = worker.stub().await.grade(tokio_stream::iter([request])).await;
    drain(call.unwrap().into_inner()).await;
    let line = worker.logged("method", "Grade").await;
    assert!(line["reason"].as_str().unwrap().contains(r#""a\nforged \u{1b}[31m""#), "{line}");
}
