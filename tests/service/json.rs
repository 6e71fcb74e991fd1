//! The rules for a case's JSON object.

use gridjudge::wire::pb::{self, ErrorCode, Verdict};

use crate::support::calls::evaluate;
use crate::support::case::{Answer, error_of, json_case, text_output};
use crate::support::worker::Worker;

/// A case whose answer is 4, with more keys.
fn with(keys: &str) -> pb::TestCase {
    json_case(format!(r#"{{"n": 2, "m": 2, "x": 0, "y": 0, "queries": [[2,1],[0,1]], {keys}}}"#))
}

#[tokio::test]
async fn optional_keys_are_read_or_ignored() {
    let (cases, ids): (Vec<_>, Vec<_>) = [
        (with(r#""id": 12345678901234567890123"#), "12345678901234567890123"),
        (with(r#""id": "\uac00\n", "problem": 87391"#), "가\n"),
        (with(r#""problem": "ball", "result": "4", "note": {"deep": [1]}"#), ""),
        (with(r#""id": null, "expected": null, "commands": null"#), ""),
        (with(r#""board": "general", "commands": "none", "build_frame": {}"#), ""),
        (with(r#""group": [], "points": "only grading minds these""#), ""),
    ]
    .into_iter()
    .unzip();
    let worker = Worker::start("");
    for (result, id) in evaluate(&worker.stub().await, cases).await.into_iter().zip(ids) {
        assert_eq!(
            (Answer::of(&result), &*result.id, &result.judgement),
            (Answer::Count(4), id, &None)
        );
    }
}

#[tokio::test]
async fn what_is_doubtful_is_an_error() {
    use ErrorCode::{InvalidInput, LimitExceeded, WrongExpected};
    let nested = "[".repeat(100_000);
    let (cases, errors): (Vec<_>, Vec<_>) = [
        (with(r#""n": 3"#), (InvalidInput, "the key \"n\" is repeated")),
        (with(r#""id": 1.5"#), (InvalidInput, "id is 1.5, expected a string or an integer")),
        (with(r#""expected": 5"#), (WrongExpected, "the count is 5, expected 4")),
        (with(r#""expected": "four""#), (WrongExpected, "cannot be read as an answer")),
        (with(r#""expected": 4, "result": 4"#), (InvalidInput, "both expected and result")),
        (with(&format!(r#""id": "{}""#, "x".repeat(257))), (LimitExceeded, "the id has 257 bytes")),
        (json_case(r#"{"n": 5.0, "build_frame": []}"#), (InvalidInput, "n is 5.0")),
        (json_case(r#"{"n": "5", "build_frame": []}"#), (InvalidInput, "n is \"5\"")),
        (json_case(r#"{"n": 18446744073709551621, "build_frame": []}"#), (InvalidInput, "64 bits")),
        (json_case(r#"{"n": 5, "build_frame": []} x"#), (InvalidInput, "trailing characters")),
        (json_case("[]"), (InvalidInput, "expected one case as a JSON object")),
        (json_case(format!(r#"{{"board": {nested}"#)), (InvalidInput, "board: invalid JSON")),
        (json_case(format!(r#"{{"note": {nested}"#)), (InvalidInput, "invalid JSON")),
    ]
    .into_iter()
    .unzip();
    let worker = Worker::start("");
    for (result, (code, cause)) in evaluate(&worker.stub().await, cases).await.iter().zip(errors) {
        let error = error_of(result);
        assert!(error.0 == code && error.1.contains(cause), "expected {cause}: {error:?}");
    }
}

#[tokio::test]
async fn the_messages_own_fields_win() {
    let case = pb::TestCase {
        id: "outer".into(),
        output: text_output("4"),
        expected: Some("4".into()),
        ..with(r#""id": "inner", "output": 5, "expected": 5"#)
    };
    let worker = Worker::start("");
    let result = evaluate(&worker.stub().await, [case]).await.remove(0);
    assert_eq!((&*result.id, result.judgement.unwrap().verdict()), ("outer", Verdict::Accepted));
}

#[tokio::test]
async fn strict_refuses_unknown_keys() {
    let worker = Worker::start("");
    let request = pb::SolveRequest { test_case: Some(with(r#""expeted": 4"#)), strict: true };
    let status = worker.stub().await.solve(request).await.unwrap_err();
    assert_eq!(status.message(), "the key \"expeted\" is unknown for ball");
}
