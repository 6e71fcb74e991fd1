//! `Generate`.

use gridjudge::wire::pb::{self, Problem, test_case::Input};
use tonic::{Code, Status};

use crate::support::calls::drain;
use crate::support::command::gridjudge;
use crate::support::worker::Worker;

fn asking(problem: Problem) -> pb::GenerateRequest {
    pb::GenerateRequest { problem: problem.into(), ..Default::default() }
}

/// The set as a case file, and its fingerprint.
async fn generate(
    worker: &Worker,
    request: pb::GenerateRequest,
) -> Result<(String, String), Status> {
    let (responses, status) =
        drain(worker.stub().await.generate(request).await?.into_inner()).await;
    status.map_or(Ok(()), Err)?;
    let line = |case: &pb::TestCase| {
        let Some(Input::Json(line)) = &case.input else { panic!("{case:?}") };
        assert!(line.starts_with(&format!(r#"{{"id":"{}","#, case.id)));
        format!("{line}\n")
    };
    let file: String = responses.iter().flat_map(|response| &response.cases).map(line).collect();
    assert_eq!(responses.last().unwrap().summary.unwrap().cases, file.lines().count() as u64);
    Ok((file, responses[0].fingerprint.clone()))
}

#[tokio::test]
async fn it_streams_what_the_command_writes() {
    let worker = Worker::start("");
    let chosen = pb::GenerateRequest {
        seed: Some(0),
        count: Some(3_000),
        families: vec!["tiny".into()],
        ..asking(Problem::Frame)
    };
    for (request, arguments) in [
        (asking(Problem::Apps), "apps"),
        (asking(Problem::Ball), "ball"),
        (chosen, "frame --seed 0 --count 3000 --family tiny"),
    ] {
        let (file, _) = generate(&worker, request).await.unwrap();
        assert!(file == gridjudge(&format!("generate {arguments}"), "").out, "{arguments}");
    }
}

#[tokio::test]
async fn a_lost_call_resumes_only_within_the_same_set() {
    let worker = Worker::start("");
    let (whole, fingerprint) = generate(&worker, asking(Problem::Frame)).await.unwrap();
    let resumed = pb::GenerateRequest { skip: 60, fingerprint, ..asking(Problem::Frame) };
    let (rest, _) = generate(&worker, resumed.clone()).await.unwrap();
    assert!(rest.lines().eq(whole.lines().skip(60)));
    let status =
        generate(&worker, pb::GenerateRequest { seed: Some(2), ..resumed }).await.unwrap_err();
    assert!(status.message().contains("another set"), "{status}");
}

#[tokio::test]
async fn bad_options_are_refused_by_name() {
    let (worker, ball) = (Worker::start(""), asking(Problem::Ball));
    for (request, cause) in [
        (asking(Problem::Unspecified), "problem is not set"),
        (pb::GenerateRequest { count: Some(0), ..ball.clone() }, "the count is 0"),
        (pb::GenerateRequest { count: Some(100_001), ..ball.clone() }, "1 to 100000"),
        (pb::GenerateRequest { families: vec!["huge".into()], ..ball.clone() }, "no family"),
        (pb::GenerateRequest { skip: 101, ..ball.clone() }, "skip is 101"),
    ] {
        let status = generate(&worker, request).await.unwrap_err();
        assert_eq!(status.code(), Code::InvalidArgument);
        assert!(status.message().contains(cause), "{status}");
    }
}

#[tokio::test]
async fn a_set_that_takes_minutes_lets_others_in_and_stops_with_its_caller() {
    let worker = Worker::start("--workers 1");
    let families = vec!["maximum".into()];
    let slow = pb::GenerateRequest { count: Some(100_000), families, ..asking(Problem::Ball) };
    let call = worker.stub().await.generate(slow).await.unwrap();
    worker.until_metric("jobs_in_flight", |jobs| jobs > 0).await;
    generate(&worker, asking(Problem::Frame)).await.unwrap();
    drop(call);
    worker.until_metric("jobs_in_flight", |jobs| jobs == 0).await;
}
