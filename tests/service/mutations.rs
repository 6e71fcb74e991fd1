//! Damaged requests, JSON and outputs: never a panic, and always a result per case or a status.

use gridjudge::wire::pb::{self, ErrorCode, Verdict, case_result::Outcome};
use prost::Message;
use tonic::Code;

use crate::support::arbitrary::{samples, small};
use crate::support::calls::{drain, evaluate, field, raw, raw_batch, request};
use crate::support::case::{Answer, Case, json_case};
use crate::support::oracle;
use crate::support::rng::Rng;
use crate::support::worker::Worker;

fn mutated(rng: &mut Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..rng.between(1, 3) {
        let at = rng.between(0, bytes.len() as u32) as usize;
        let end = (at + rng.pick(&[0, 1, 1, 1, 2, 9])).min(bytes.len());
        let patch = match rng.between(0, 4) {
            0 => Vec::new(),
            1 => vec![rng.between(0, 255) as u8],
            2 => bytes[at..end].repeat(2),
            _ => vec![rng.pick(b"\x00\x01\x02\x7f\x80\xff[]{},:\"\\-.e019 \n")],
        };
        bytes.splice(at..end, patch);
    }
    bytes
}

fn error_code(result: &pb::CaseResult) -> Option<ErrorCode> {
    let Outcome::Error(error) = result.outcome.as_ref().unwrap() else { return None };
    assert_ne!(error.code(), ErrorCode::Internal, "{error:?}");
    Some(error.code())
}

#[tokio::test]
async fn a_damaged_case_means_what_it_means_to_the_generated_code() {
    let mut rng = Rng::new([2; 4]);
    let encoded: Vec<Vec<u8>> = (samples(small(), 1_000).iter().cycle().take(30_000))
        .map(|case| mutated(&mut rng, case.typed().encode_to_vec()))
        .collect();
    let decoded: Vec<_> = encoded.iter().map(|bytes| pb::TestCase::decode(&**bytes).ok()).collect();

    let worker = Worker::start("");
    let damaged: Vec<u8> = encoded.iter().flat_map(|case| field(1, case)).collect();
    let results = raw_batch(&worker, vec![damaged]).await.results;
    let clean = decoded.iter().map(|case| case.clone().unwrap_or_default());
    let clean = evaluate(&worker.stub().await, clean).await;
    assert_eq!(results.len(), encoded.len());
    assert!(results.iter().filter(|result| error_code(result).is_none()).count() > 500);
    for ((result, clean), (decoded, bytes)) in
        results.iter().zip(clean).zip(decoded.iter().zip(encoded))
    {
        match decoded {
            Some(_) => assert_eq!(*result, clean, "{bytes:x?}"),
            None => assert!(error_code(result).is_some(), "{bytes:x?}"),
        }
    }
}

#[tokio::test]
async fn damaged_json_is_an_error_or_gets_the_answer_to_what_it_now_says() {
    let mut rng = Rng::new([3; 4]);
    let lines: Vec<String> = (samples(small(), 1_000).iter().cycle().take(20_000))
        .map(|case| String::from_utf8_lossy(&mutated(&mut rng, case.line().into())).into())
        .collect();
    let worker = Worker::start("");
    let results = evaluate(&worker.stub().await, lines.iter().map(json_case)).await;
    let answered: Vec<_> =
        lines.iter().zip(&results).filter(|(_, r)| error_code(r).is_none()).collect();
    assert!(answered.len() > 500);
    for (line, result) in answered {
        let case: Case = serde_json::from_str(&line.replace("-0", "0")).expect(line);
        assert_eq!(Answer::of(result), oracle::answer(&case), "{line}");
    }
}

#[tokio::test]
async fn a_damaged_output_is_accepted_only_if_it_still_is_the_answer() {
    let mut rng = Rng::new([4; 4]);
    let cases = samples(small(), 500);
    let tables = cases.iter().filter(|case| !matches!(case, Case::Ball { .. }));
    let outputs: Vec<(&Case, Vec<u8>)> = (tables.cycle().take(10_000))
        .map(|case| (case, mutated(&mut rng, serde_json::to_vec(&oracle::answer(case)).unwrap())))
        .collect();
    let cases = outputs.iter().map(|(case, output)| {
        let value = Some(pb::output::Value::Raw(output.clone()));
        pb::TestCase { output: Some(pb::Output { value }), ..case.typed() }
    });
    let worker = Worker::start("");
    for ((_, output), result) in outputs.iter().zip(evaluate(&worker.stub().await, cases).await) {
        let text = String::from_utf8_lossy(output).replace("-0", "0");
        let Answer::Rows(rows) = Answer::of(&result) else { unreachable!() };
        let accepted = result.judgement.unwrap().verdict() == Verdict::Accepted;
        // Without its separators, what is accepted is still the answer's integers, row by row.
        let integers = |row: &str| -> Vec<i64> {
            let words = row.split(|c: char| !c.is_ascii_digit() && c != '-');
            words.filter_map(|word| word.parse().ok()).collect()
        };
        let read: Vec<_> =
            text.split([']', ')']).map(integers).filter(|row| !row.is_empty()).collect();
        assert!(!accepted || read == rows, "{text:?}");
        let is_answer = serde_json::from_str(&text).is_ok_and(|json: Vec<Vec<i64>>| json == rows);
        assert!(accepted || !is_answer || output.windows(2).any(|pair| pair == b"-0"), "{text:?}");
    }
}

#[tokio::test]
async fn a_damaged_request_gets_its_results_or_a_status() {
    let (worker, mut rng) = (Worker::start(""), Rng::new([5; 4]));
    let cases: Vec<_> = samples(small(), 3).iter().map(Case::typed).collect();
    let test = |(case, id): (&pb::TestCase, &str)| pb::TestCase { id: id.into(), ..case.clone() };
    let json =
        Some(r#"{"id": 1, "outputs": {"a": [[1]], "b": "2", "c": {"failure": "x"}}}"#.into());
    let grade = pb::GradeRequest {
        answer_key: None,
        tests: cases.iter().zip(["a", "b", "c"]).map(test).collect(),
        wide: true,
        end_of_tests: Some(pb::EndOfTests { detail: true, answer_key: false }),
        submissions: vec![pb::Submission { json, ..Default::default() }; 3],
        submission_part: None,
    };
    for _ in 0..300 {
        let bytes = mutated(&mut rng, request(cases.clone()).encode_to_vec());
        let batch = raw_batch(&worker, vec![bytes.clone()]).await;
        assert!(
            batch.results.iter().all(|result| error_code(result) != Some(ErrorCode::Unspecified))
        );
        match pb::EvaluateRequest::decode(&*bytes) {
            Ok(request) => assert_eq!(batch.end.unwrap().cases, request.cases.len() as u64),
            Err(_) => assert!(
                batch.end.map_or_else(|s| s.code() == Code::InvalidArgument, |s| s.errors > 0)
            ),
        }

        let call = raw(&worker, "Grade", vec![mutated(&mut rng, grade.encode_to_vec())]).await;
        let (responses, status): (Vec<pb::GradeResponse>, _) = drain(call.unwrap()).await;
        let reports: u64 = responses.iter().map(|response| response.reports.len() as u64).sum();
        match status {
            Some(status) => assert_eq!(status.code(), Code::InvalidArgument),
            None => assert_eq!(responses.last().unwrap().summary.unwrap().submissions, reports),
        }
    }
    assert!(worker.log().iter().all(serde_json::Value::is_object), "something panicked");
}
