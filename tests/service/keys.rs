//! Answer keys, `GradeOne`, and `Grade` with a key.

use gridjudge::wire::pb::{self, report::Outcome};
use prost::Message;
use tonic::{Code, Status};

use crate::support::calls::drain;
use crate::support::case::{Case, case_file, json_case, project_file, text_output};
use crate::support::command::gridjudge;
use crate::support::worker::Worker;

async fn grade(
    worker: &Worker,
    request: pb::GradeRequest,
) -> Result<Vec<pb::GradeResponse>, Status> {
    let responses = worker.stub().await.grade(tokio_stream::once(request)).await?.into_inner();
    let (responses, status) = drain(responses).await;
    status.map_or(Ok(responses), Err)
}

fn with_tests(tests: Vec<pb::TestCase>) -> pb::GradeRequest {
    let end_of_tests = Some(pb::EndOfTests { detail: true, answer_key: true });
    pb::GradeRequest { tests, end_of_tests, wide: true, ..Default::default() }
}

fn with_key(key: &pb::AnswerKey) -> pb::GradeRequest {
    pb::GradeRequest { answer_key: Some(key.clone()), ..with_tests(Vec::new()) }
}

async fn key_of(worker: &Worker, tests: Vec<pb::TestCase>) -> pb::AnswerKey {
    grade(worker, with_tests(tests)).await.unwrap().remove(0).answer_key.unwrap()
}

async fn grade_one(
    worker: &Worker,
    key: &pb::AnswerKey,
    submission: &pb::Submission,
) -> Result<pb::Report, Status> {
    let (answer_key, submission) = (Some(key.clone()), Some(submission.clone()));
    let request = pb::GradeOneRequest { answer_key, submission, detail: true };
    Ok(worker.stub().await.grade_one(request).await?.into_inner().report.unwrap())
}

fn lines(path: &str) -> Vec<String> {
    std::fs::read_to_string(project_file(path)).unwrap().lines().map(String::from).collect()
}

fn json_submission(line: String) -> pb::Submission {
    pb::Submission { json: Some(line), ..Default::default() }
}

#[tokio::test]
async fn a_key_gives_the_same_reports_as_its_tests_on_another_worker() {
    let generated = ["apps", "ball", "frame"]
        .map(|name| gridjudge(&format!("generate {name} --count 12"), "").out);
    let texts = generated.concat() + &case_file("wide") + &case_file("official");
    let tests: Vec<_> = texts.lines().map(json_case).collect();
    let (first, second) = (Worker::start(""), Worker::start(""));
    let key = key_of(&first, tests.clone()).await;

    // Each test's answer is offered to it, or to the test some places on.
    let shifted = |shift: usize| {
        let output = |(index, test): (usize, &pb::KeyedTest)| pb::TestOutput {
            test_id: test.id.clone(),
            output: text_output(&key.tests[(index + shift * (index % 3)) % key.tests.len()].answer),
        };
        let outputs = key.tests.iter().enumerate().skip(shift).map(output).collect();
        pb::Submission { id: format!("s{shift}"), outputs, json: None }
    };
    let mut submissions: Vec<_> = (0..4).map(shifted).collect();
    submissions.push(json_submission(r#"{"id": "stray", "outputs": {"other": 1}}"#.into()));

    let mut outcomes = Vec::new();
    for (worker, request) in [(&first, with_tests(tests)), (&second, with_key(&key))] {
        let request = pb::GradeRequest { submissions: submissions.clone(), ..request };
        let responses = grade(worker, request).await.unwrap();
        assert_eq!(responses[0].answer_key.as_ref(), Some(&key));
        let reports: Vec<_> =
            responses.iter().flat_map(|response| response.reports.clone()).collect();
        outcomes.push((responses[0].test_set.clone().unwrap().groups, reports));
    }
    assert_eq!(outcomes[0], outcomes[1]);
    let reports = &outcomes[0].1;
    assert!(matches!(&reports[0].outcome, Some(Outcome::Score(s)) if s.points == s.max_points));
    assert!(matches!(&reports[1].outcome, Some(Outcome::Score(s)) if s.points < s.max_points));
    assert!(matches!(&reports[4].outcome, Some(Outcome::Error(_))));
    for (submission, report) in submissions.iter().zip(reports) {
        let alone = grade_one(&second, &key, submission).await.unwrap();
        assert_eq!(alone, pb::Report { index: 0, ..report.clone() });
    }
}

/// The stored key was made from `examples/tests.jsonl`. It must never be made again.
#[tokio::test]
async fn a_stored_key_of_format_1_still_grades() {
    let stored = std::fs::read(project_file("tests/cases/answer-key-1.bin")).unwrap();
    let (key, worker) = (pb::AnswerKey::decode(&*stored).unwrap(), Worker::start(""));
    for submission in lines("examples/submissions.jsonl").into_iter().map(json_submission) {
        let tests = lines("examples/tests.jsonl").into_iter().map(json_case).collect();
        let request =
            pb::GradeRequest { submissions: vec![submission.clone()], ..with_tests(tests) };
        let report = grade(&worker, request).await.unwrap().remove(1).reports.remove(0);
        assert_eq!(grade_one(&worker, &key, &submission).await.unwrap(), report);
    }
}

#[tokio::test]
async fn a_key_with_any_bit_changed_is_refused() {
    let worker = Worker::start("");
    let key =
        key_of(&worker, lines("examples/tests.jsonl").into_iter().map(json_case).collect()).await;
    let (bytes, submission) = (key.encode_to_vec(), pb::Submission::default());
    let flipped = (0..bytes.len()).map(|at| {
        let mut bytes = bytes.clone();
        bytes[at] ^= 1 << (at % 8);
        bytes
    });
    let cut = (0..bytes.len()).step_by(7).map(|length| bytes[..length].to_vec());
    let mut damaged: Vec<_> =
        flipped.chain(cut).filter_map(|bytes| pb::AnswerKey::decode(&*bytes).ok()).collect();
    damaged.push(pb::AnswerKey { tests: key.tests.iter().rev().cloned().collect(), ..key.clone() });
    damaged.push(pb::AnswerKey { tests: vec![key.tests[0].clone(); 5_000], ..key.clone() });
    assert!(damaged.len() > 200);
    let mut stub = worker.stub().await;
    for other in damaged {
        let request = pb::GradeOneRequest {
            answer_key: Some(other),
            submission: Some(submission.clone()),
            detail: false,
        };
        let status = stub.grade_one(request).await.unwrap_err();
        assert_eq!(status.code(), Code::InvalidArgument);
        assert!(status.message().starts_with("the answer key"), "{status}");
    }
    let newer = pb::AnswerKey { format: 2, ..key.clone() };
    assert!(grade(&worker, with_key(&newer)).await.unwrap_err().message().contains("newer worker"));
}

#[tokio::test]
async fn a_key_takes_no_tests_beside_it_and_needs_a_submission() {
    let worker = Worker::start("");
    let tests = vec![pb::TestCase { id: "a".into(), ..Case::counting(3).typed() }];
    let key = key_of(&worker, tests.clone()).await;
    let status = grade(&worker, pb::GradeRequest { tests, ..with_key(&key) }).await.unwrap_err();
    assert_eq!(status.message(), "request 1: expected either tests or one answer_key");
    let request = pb::GradeOneRequest { answer_key: Some(key), ..Default::default() };
    let status = worker.stub().await.grade_one(request).await.unwrap_err();
    assert_eq!(status.message(), "request 1: it has no submission");
}

#[tokio::test]
async fn a_key_too_large_for_a_response_is_refused_with_a_way_out() {
    let pillars: Vec<_> = (0..=1_000).map(|x| [x, 0, 0, 1]).collect();
    let line = |id| serde_json::json!({"id": id, "n": 1_000, "build_frame": pillars}).to_string();
    let request = with_tests((0..450).map(line).map(json_case).collect());
    let status = grade(&Worker::start(""), request).await.unwrap_err();
    assert_eq!(status.code(), Code::InvalidArgument);
    assert!(status.message().contains("plain `Grade`"), "{status}");
}
