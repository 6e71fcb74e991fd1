//! `Grade`.

use gridjudge::wire::pb::{self, Verdict, report::Outcome};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Code, Status};

use crate::support::calls::drain;
use crate::support::case::{Case, case_file, json_case, known_cases, text_output};
use crate::support::worker::Worker;

/// A test whose answer is `answer`.
fn test(id: &str, answer: i64, group: &str, points: Option<u32>) -> pb::TestCase {
    pb::TestCase { id: id.into(), group: group.into(), points, ..Case::counting(answer).typed() }
}

/// Worth 30 for `a` and `b` together, 5 for `c` and 1 for `d`.
fn tests() -> Vec<pb::TestCase> {
    vec![
        test("a", 11, "pair", None),
        test("c", 33, "", Some(5)),
        test("b", 22, "pair", Some(30)),
        test("d", 44, "", None),
    ]
}

fn submission(id: &str, outputs: &[(&str, &str)]) -> pb::Submission {
    let output = |&(test, text): &(&str, &str)| pb::TestOutput {
        test_id: test.into(),
        output: text_output(text),
    };
    pb::Submission { id: id.into(), outputs: outputs.iter().map(output).collect(), json: None }
}

fn whole(tests: Vec<pb::TestCase>, submissions: Vec<pb::Submission>) -> pb::GradeRequest {
    let end_of_tests = Some(pb::EndOfTests::default());
    pb::GradeRequest { tests, end_of_tests, submissions, ..Default::default() }
}

async fn grade(
    worker: &Worker,
    requests: Vec<pb::GradeRequest>,
) -> (Vec<pb::GradeResponse>, Option<Status>) {
    drain(worker.stub().await.grade(tokio_stream::iter(requests)).await.unwrap().into_inner()).await
}

/// Each report's points, or its error.
fn points(responses: &[pb::GradeResponse]) -> Vec<Result<u32, &str>> {
    let reports = responses.iter().flat_map(|response| &response.reports);
    reports
        .map(|report| match report.outcome.as_ref().unwrap() {
            Outcome::Score(score) => Ok(score.points),
            Outcome::Error(error) => Err(&*error.message),
        })
        .collect()
}

fn score(report: &pb::Report) -> &pb::Score {
    let Some(Outcome::Score(score)) = &report.outcome else { panic!("{report:?}") };
    score
}

#[tokio::test]
async fn groups_earn_all_or_nothing_and_a_bad_submission_costs_only_itself() {
    let json = |text: &str| pb::Submission { json: Some(text.into()), ..Default::default() };
    let oversized = "9".repeat((4 << 20) + 1);
    let (submissions, expected): (Vec<_>, Vec<_>) = [
        (submission("s", &[("d", "44"), ("c", "33"), ("b", "22"), ("a", "11")]), Ok(36)),
        (submission("s", &[("a", "11"), ("b", "0"), ("c", "33")]), Ok(5)),
        (submission("s", &[("a", "11"), ("b", "22"), ("c", &oversized), ("d", "x")]), Ok(30)),
        (submission("s", &[]), Ok(0)),
        (
            submission("s", &[("a", "11"), ("e", "1")]),
            Err("there is an output for the unknown test \"e\"; if that test was withdrawn, \
                 leave its outputs out, as `grade --ignore-test` does"),
        ),
        (submission("s", &[("c", "0"), ("c", "33")]), Err("there are two outputs for test \"c\"")),
        (json(r#"{"outputs": {"c": 33, "d": "44\n", "a": {"failure": "x"}, "b": null}}"#), Ok(6)),
        (json(r#"{"outputs": {"c": 0, "c": 33}}"#), Err("there are two outputs for test \"c\"")),
        (json(r#"{"output": {"c": 33}}"#), Err("missing field `outputs`")),
    ]
    .into_iter()
    .unzip();
    let (responses, status) = grade(&Worker::start(""), vec![whole(tests(), submissions)]).await;
    assert!(status.is_none(), "{status:?}");
    assert_eq!(responses[0].test_set.as_ref().unwrap().max_points, 36);
    assert_eq!(points(&responses), expected);
    let summary = pb::GradeSummary { submissions: 9, errors: 4, perfect: 1 };
    assert_eq!(responses.last().unwrap().summary, Some(summary));
}

#[tokio::test]
async fn a_json_output_gets_its_verdict_whatever_is_beside_it() {
    use Verdict::{Accepted, FailedRun, MalformedOutput, MissingOutput, WrongAnswer};
    let frame = Case::Frame { n: 5, build_frame: vec![[0, 0, 0, 1]] };
    let tests = vec![pb::TestCase { id: "f".into(), ..frame.typed() }, test("b", 4, "", None)];
    let outputs = [
        ("[[0, 0, 0]]", [Accepted, MalformedOutput]),
        (r#""0 0 0\n""#, [Accepted, MalformedOutput]),
        ("4", [WrongAnswer, Accepted]),
        (r#""4""#, [WrongAnswer, Accepted]),
        ("-4", [WrongAnswer; 2]),
        ("[]", [WrongAnswer, MalformedOutput]),
        ("[[0, 0, 99999999999999999999]]", [WrongAnswer, MalformedOutput]),
        ("[[0, 0, 0.0]]", [MalformedOutput; 2]),
        ("4e0", [MalformedOutput; 2]),
        ("true", [MalformedOutput; 2]),
        (r#""\ud800""#, [MalformedOutput; 2]),
        (r#"{"failure": false}"#, [MalformedOutput; 2]),
        (r#"{"failure": 137}"#, [FailedRun; 2]),
        (r#"{"failure": "oom", "note": 1}"#, [FailedRun; 2]),
        ("null", [MissingOutput; 2]),
    ];
    let pairs: Vec<_> = outputs.iter().flat_map(|f| outputs.iter().map(move |b| (f, b))).collect();
    let submissions = pairs.iter().map(|((f, _), (b, _))| pb::Submission {
        json: Some(format!(r#"{{"outputs": {{"f": {f}, "b": {b}}}}}"#)),
        ..Default::default()
    });
    let (responses, _) = grade(&Worker::start(""), vec![whole(tests, submissions.collect())]).await;
    let reports = responses.iter().flat_map(|response| &response.reports);
    let verdicts = reports.map(|report| [0, 1].map(|test| score(report).verdicts[test].verdict()));
    let expected = pairs.iter().map(|((_, f), (_, b))| [f[0], b[1]]);
    assert_eq!(verdicts.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

#[tokio::test]
async fn a_live_contest_gets_each_report_at_once_and_detail_only_on_request() {
    let worker = Worker::start("");
    for detail in [false, true] {
        let (sender, requests) = mpsc::channel(8);
        let call = worker.stub().await.grade(ReceiverStream::new(requests)).await;
        let mut responses = call.unwrap().into_inner();
        for test in tests() {
            sender
                .send(pb::GradeRequest { tests: vec![test], ..Default::default() })
                .await
                .unwrap();
        }
        let end_of_tests = Some(pb::EndOfTests { detail, answer_key: false });
        sender.send(pb::GradeRequest { end_of_tests, ..Default::default() }).await.unwrap();
        let set = responses.message().await.unwrap().unwrap().test_set.unwrap();
        assert_eq!(set.test_ids, ["a", "c", "b", "d"]);

        let submissions = vec![submission("s", &[("a", "11"), ("c", "33"), ("d", "0")])];
        sender.send(pb::GradeRequest { submissions, ..Default::default() }).await.unwrap();
        let report = responses.message().await.unwrap().unwrap().reports.remove(0);
        let pb::Score { groups, verdicts, .. } = score(&report);
        let groups: Vec<_> = groups.iter().map(|g| (&*g.name, g.points, g.max_points)).collect();
        assert_eq!(groups, [("pair", 0, 30), ("c", 5, 5), ("d", 0, 1)]);
        assert_eq!(
            verdicts.iter().map(pb::TestVerdict::verdict).collect::<Vec<_>>(),
            [Verdict::Accepted, Verdict::Accepted, Verdict::MissingOutput, Verdict::WrongAnswer]
        );
        assert_eq!(verdicts[3].detail, if detail { "the count is 0, expected 44" } else { "" });
        assert_eq!((report.id, report.digest), ("s".into(), set.digest));
    }
}

#[tokio::test]
async fn an_unsound_test_set_stops_the_call_before_any_score() {
    let worker = Worker::start("");
    let with = |last| whole([tests(), vec![last]].concat(), vec![submission("s", &[])]);
    let many = (0..4_097).map(|id| test(&id.to_string(), 2, "", None)).collect();
    let early = pb::GradeRequest { end_of_tests: None, ..with(test("e", 5, "", None)) };
    for (request, cause) in [
        (with(test("e", 1, "", None)), "tests[4] (id \"e\"): queries[0]: dx is 0"),
        (with(test("", 5, "", None)), "tests[4]: the test has no id"),
        (with(test("c", 5, "", None)), "an earlier test has the same id"),
        (
            with(test("e", 5, "pair", Some(20))),
            "points is 20, but test \"b\" gives group \"pair\" 30",
        ),
        (with(test("e", 5, "Ｐa ir", None)), "differs from \"pair\" only in case"),
        (with(test("e", 5, "", Some(1_000_001))), "points is 1000001"),
        (
            with(pb::TestCase { expected: Some("6".into()), ..test("e", 5, "", None) }),
            "`expected` is not",
        ),
        (
            with(json_case(r#"{"id":1,"n":5,"build_frame":[[0,0,0,1]],"points":0.5}"#)),
            "points is 0.5",
        ),
        (whole(Vec::new(), Vec::new()), "the test set is empty"),
        (whole(many, Vec::new()), "more than 4096 tests"),
        (early, "submissions came before end_of_tests"),
        (pb::GradeRequest { tests: tests(), ..Default::default() }, "expected end_of_tests"),
    ] {
        let (responses, status) = grade(&worker, vec![request]).await;
        let status = status.expect(cause);
        assert!(responses.is_empty() && status.code() == Code::InvalidArgument);
        assert!(status.message().contains(cause), "{status:?}");
    }
    let wide = pb::GradeRequest { wide: true, ..with(test("e", 1, "", None)) };
    assert_eq!(points(&grade(&worker, vec![wide]).await.0), [Ok(0)]);
}

#[tokio::test]
async fn a_submission_may_come_in_parts() {
    let worker = Worker::start("");
    let part = |id, output| pb::GradeRequest {
        submission_part: Some(submission(id, &[output])),
        ..Default::default()
    };
    let last = |id| pb::GradeRequest {
        submissions: vec![submission(id, &[("d", "44")]); 2],
        ..Default::default()
    };
    let requests = vec![
        whole(tests(), Vec::new()),
        part("s", ("a", "11")),
        pb::GradeRequest { submissions: last("s").submissions, ..part("s", ("b", "22")) },
        part("s", ("c", "33")),
        last("t"),
        part("u", ("c", "33")),
    ];
    let (responses, status) = grade(&worker, requests).await;
    let mismatch = Err("the submission_part before it has the id \"s\"");
    assert_eq!(points(&responses), [Ok(31), Ok(1), mismatch, Ok(1)]);
    assert_eq!(status.unwrap().message(), "request 6: no submission follows the submission_part");
}

#[tokio::test]
async fn the_digest_follows_the_tests_and_not_their_order_or_form() {
    let worker = Worker::start("");
    let digest = async |tests| {
        let (mut responses, _) = grade(&worker, vec![whole(tests, Vec::new())]).await;
        responses.remove(0).test_set.unwrap().digest
    };
    let official = known_cases().into_iter().take(7);
    let typed = official.map(|known| pb::TestCase { id: known.id, ..known.case.typed() });
    let as_json = digest(case_file("official").lines().rev().map(json_case).collect()).await;
    assert_eq!(digest(typed.collect()).await, as_json);
    // Users store digests, so this one may never change.
    assert_eq!(as_json, "d81d866653e925d3bd7be0d2e999cc88c8167771cbcf7302cdf2c7e2d22a76b8");

    let mut digests = std::collections::HashSet::new();
    for only in [
        test("a", 5, "g", Some(2)),
        test("b", 5, "g", Some(2)),
        test("a", 6, "g", Some(2)),
        test("a", 5, "h", Some(2)),
        test("a", 5, "g", Some(3)),
        test("ag", 5, "", Some(2)),
    ] {
        assert!(digests.insert(digest(vec![only]).await));
    }
}

/// The client has the default limit of 4 MiB a response.
#[tokio::test]
async fn the_largest_reports_fit_a_response() {
    let id = |number: i64| format!("{number:0256}");
    let failure = Some(pb::Output { value: Some(pb::output::Value::Failure("x".repeat(500))) });
    let outputs = (0..4_096).map(|n| pb::TestOutput { test_id: id(n), output: failure.clone() });
    let submissions = vec![pb::Submission { outputs: outputs.collect(), ..Default::default() }; 3];
    let tests = (0..4_096).map(|n| test(&id(n), 2, "", Some(1_000_000))).collect();
    let end_of_tests = Some(pb::EndOfTests { detail: true, answer_key: false });
    let request = pb::GradeRequest { end_of_tests, ..whole(tests, submissions) };
    let (responses, status) = grade(&Worker::start(""), vec![request]).await;
    assert!(status.is_none(), "{status:?}");
    assert_eq!(score(&responses[1].reports[0]).max_points, 4_096_000_000);
}

#[test]
fn a_refused_test_leaves_no_trace_in_its_set() {
    let test = |id: &str, group: &str, points: u32| {
        let line = serde_json::json!({"id": id, "group": group, "points": points, "n": 5, "build_frame": []});
        gridjudge::read_test(&line.to_string(), Default::default()).unwrap()
    };
    let mut builder = gridjudge::grading::TestSetBuilder::default();
    builder.add(test("a", "g", 5)).unwrap();
    for refused in [test("b", "g", 6), test("b", "G", 5), test("a", "H", 1)] {
        builder.add(refused).unwrap_err();
    }
    builder.add(test("b", "h", 2)).unwrap();
    assert_eq!(builder.finish().unwrap().max_points(), 7);
}
