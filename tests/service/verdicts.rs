//! How outputs are read and judged.

use futures_util::stream;
use gridjudge::wire::pb::output::Value;
use gridjudge::wire::pb::{self, Verdict};

use Verdict::{Accepted, FailedRun, MalformedOutput, MissingOutput, WrongAnswer};

use crate::support::calls::{self, Batch, evaluate, request};
use crate::support::case::{Case, text_output};
use crate::support::worker::Worker;

async fn check(case: Case, outputs: &[(&str, Verdict, &str)]) {
    let worker = Worker::start("");
    let cases =
        outputs.iter().map(|(text, ..)| pb::TestCase { output: text_output(text), ..case.typed() });
    let results = evaluate(&worker.stub().await, cases).await;
    for (result, &(text, verdict, detail)) in results.into_iter().zip(outputs) {
        let judgement = result.judgement.unwrap();
        assert_eq!(judgement.verdict(), verdict, "{text:?}: {judgement:?}");
        assert!(judgement.detail.contains(detail), "{text:?}: {judgement:?}");
        assert_eq!(judgement.detail.is_empty(), verdict == Accepted);
    }
}

#[tokio::test]
async fn a_board() {
    let case = Case::Apps { board: vec![vec![1, 1, 0], vec![1, 1, 12]], commands: vec![] };
    check(
        case,
        &[
            ("[[1,1,0],[1,1,12]]", Accepted, ""),
            ("[[1, 1, 0], [1, 1, 12]]\n", Accepted, ""),
            ("\u{feff}[\r\n [1,1,0],\r\n [1,1,12]\r\n]\r\n", Accepted, ""),
            ("1 1 0\n1 1 12\n", Accepted, ""),
            ("\n1  1\t0 \r\n\r\n1 1 12", Accepted, ""),
            ("[[1,1,0],[1,1,1]]", WrongAnswer, "1 cell differs: row 1, column 2 is 1, expected 12"),
            ("0 1 1\n0 1 12", WrongAnswer, "3 cells differ, the first: row 0, column 0 is 0"),
            ("1 1 0\n1 1 1 2", WrongAnswer, "row 1 has length 4, expected 3"),
            ("1 1 0 1 1 12", WrongAnswer, "the number of rows is 1, expected 2"),
            ("[[1,1],[0,1,1,12]]", WrongAnswer, "row 0 has length 2"),
            ("[[1,1,0],[1,1,268]]", WrongAnswer, "is 268"),
            ("[[1,1,0],[1,1,99999999999999999999999]]", WrongAnswer, "a huge number"),
            ("[]", WrongAnswer, "the number of rows is 0"),
            ("((1, 1, 0), (1, 1, 12))", Accepted, ""),
            ("[[ 1  1  0]\n [ 1  1 12]]", Accepted, ""),
            ("[1, 1, 0]\n\n[1, 1, 12]", Accepted, ""),
            ("[\n  [ 1n, 1n,\n 0n, ],\n  (1, 1, 12),\n],", Accepted, ""),
            ("1, 1, 0,\r1,1,12,", Accepted, ""),
            ("[[1,1,0],[1,1,1 2]]", WrongAnswer, "row 1 has length 4"),
            ("[1,1,0,\n1,1,12]", WrongAnswer, "the number of rows is 1"),
            ("[[1,1,0],[1,1,12]]\n[]", WrongAnswer, "the number of rows is 3"),
            ("[[1,1,0],[1,1,12.0]]", MalformedOutput, "line 1: \"12.0\" is not an integer"),
            ("[[1,1,0],[1,1,12nn]]", MalformedOutput, "\"12nn\" is not an integer"),
            ("[[1,1,0],[1,1,12]]]", MalformedOutput, "12]]]\" closes a bracket that is not open"),
            ("[[1,1,0],[1,1,12)]", MalformedOutput, "closes a bracket that is not open"),
            ("[[1,1,0],[1,1,12]", MalformedOutput, "12]\" with a bracket still open"),
            ("[[[1,1,0],[1,1,12]]]", MalformedOutput, "\"[[[\" has brackets more than two deep"),
            ("[[1,1,0],1,1,12]", MalformedOutput, "\"1\" is outside the brackets of a row"),
            ("[1,1,0,[1,1,12]]", MalformedOutput, "has an integer outside the brackets"),
            ("2\n[1,1,0]\n[1,1,12]", MalformedOutput, "\"2\" is outside"),
            ("[[1,1,0],[1,1,12]] 0", MalformedOutput, "\"0\" is outside"),
            ("[[1,1,0],[1,,1,12]]", MalformedOutput, "has a comma with no value before it"),
            ("1 1 0\n,1 1 12", MalformedOutput, "line 2: "),
            ("{{1,1,0},{1,1,12}}", MalformedOutput, "\"{{1\" is not an integer"),
            ("1 1 0\n1 1 x", MalformedOutput, "line 2: \"x\" is not an integer"),
            ("\n", MalformedOutput, "blank"),
        ],
    )
    .await;
}

#[tokio::test]
async fn a_count() {
    let queries = vec![[2, 999_999_998], [0, 999_999_998]];
    let case = Case::Ball { n: 1_000_000_000, m: 1_000_000_000, x: 0, y: 0, queries };
    check(
        case,
        &[
            ("999999998000000001", Accepted, ""),
            (" \"999999998000000001\"\r\n", Accepted, ""),
            ("'999999998000000001'", Accepted, ""),
            ("999999998000000001n\n", Accepted, ""),
            ("\"999999998000000001'", MalformedOutput, "not an integer"),
            ("999,999,998,000,000,001", MalformedOutput, "not an integer"),
            (
                "999999998000000000",
                WrongAnswer,
                "is 999999998000000000, expected 999999998000000001",
            ),
            ("-999999998000000001", WrongAnswer, "is -999999998000000001"),
            // The answer plus 2^64.
            ("19446744071709551617", WrongAnswer, "a huge number"),
            ("999999998000000001.0", MalformedOutput, "not an integer"),
            ("1e18", MalformedOutput, "not an integer"),
            ("[999999998000000001]", MalformedOutput, "not an integer"),
            ("999999998000000001\n0", MalformedOutput, "not an integer"),
            (" \r\n", MalformedOutput, "blank"),
        ],
    )
    .await;
}

#[tokio::test]
async fn a_structure() {
    let case = Case::Frame { n: 5, build_frame: vec![[0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 0, 1]] };
    check(
        case,
        &[
            ("[[0,0,0],[0,1,0],[0,1,1]]", Accepted, ""),
            ("0 0 0\n0 1 0\n0 1 1\n", Accepted, ""),
            (
                "[[0,0,0],[0,1,1],[0,1,0]]",
                WrongAnswer,
                "the right pieces in the wrong order: row 1",
            ),
            ("[[0,0,0],[0,1,0]]", WrongAnswer, "missing: beam (0, 1)"),
            ("[[0,0,0],[0,1,0],[0,1,1],[0,1,1]]", WrongAnswer, "extra: beam (0, 1)"),
            ("[[0,0,0],[0,1,0],[4,4,7]]", WrongAnswer, "missing: beam (0, 1); extra: [4, 4, 7]"),
            ("[[0,0,0],[0,1,0],[0,1,1],[]]", WrongAnswer, "row 3 has length 0"),
            ("", MalformedOutput, "blank"),
        ],
    )
    .await;
    check(
        Case::Frame { n: 5, build_frame: vec![] },
        &[
            ("[]", Accepted, ""),
            ("[ ]\n", Accepted, ""),
            ("[[]]", WrongAnswer, "row 0 has length 0"),
            ("()", Accepted, ""),
            ("", Accepted, ""),
            ("\u{feff}\r\n", Accepted, ""),
            ("[] []", WrongAnswer, "row 0 has length 0"),
            ("[,]", MalformedOutput, "comma"),
            ("null", MalformedOutput, "not an integer"),
        ],
    )
    .await;
}

#[tokio::test]
async fn outputs_that_are_not_text_and_the_summary() {
    let padded = |bytes: usize| Some(Value::Text("4".to_owned() + &" ".repeat(bytes - 1)));
    let (values, verdicts): (Vec<_>, Vec<_>) = [
        (Some(Value::Raw(b"4".into())), (Accepted, "")),
        (Some(Value::Raw(b"\xff\xfe4\0".into())), (Accepted, "")),
        (padded(4 << 20), (Accepted, "")),
        (Some(Value::Raw(b"5".into())), (WrongAnswer, "the count is 5, expected 4")),
        (Some(Value::Raw(b"4\xff".into())), (MalformedOutput, "\"4\u{fffd}\" is not valid UTF-8")),
        (padded((4 << 20) + 1), (MalformedOutput, "it is over the limit of 4194304 bytes")),
        (Some(Value::Oversized(true)), (MalformedOutput, "it is over the limit of 4194304 bytes")),
        (Some(Value::Failure("time_limit".into())), (FailedRun, "time_limit")),
        (None, (MissingOutput, "")),
    ]
    .into_iter()
    .unzip();
    let with =
        |value| pb::TestCase { output: Some(pb::Output { value }), ..Case::counting(4).typed() };
    let (worker, requests) =
        (Worker::start(""), stream::iter([request(values.into_iter().map(with))]));
    let batch = Batch::read(calls::stream(&worker.stub().await, requests).await).await;
    let judgements = batch.results.iter().map(|result| result.judgement.as_ref().unwrap());
    assert_eq!(judgements.map(|j| (j.verdict(), &*j.detail)).collect::<Vec<_>>(), verdicts);
    let counts = pb::Summary {
        cases: 9,
        errors: 0,
        accepted: 3,
        wrong_answer: 1,
        malformed_output: 3,
        missing_output: 1,
        failed_run: 1,
    };
    assert_eq!(batch.end.unwrap(), counts);
}
