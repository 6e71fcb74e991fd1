//! Takes a test set, then scores submissions against it.

use std::borrow::Cow;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt};
use prost::Message;

use super::engine::Slice;
use super::fault::Fault;
use super::grader::Grader;
use super::queue::{Queue, ResponseSize};
use super::tally::Tally;
use super::test_set::{self, Ended};
use crate::grading::CaseError;
use crate::limits::{MAX_RESPONSE_BYTES, MIB};
use crate::wire::pb;
use crate::wire::protobuf::items::{self, RunSize};
use crate::wire::protobuf::{Writer, key, report};
use crate::wire::tags::{GradeRequest, GradeResponse};

/// Queues the acknowledgement of the test set, and then a report for every submission.
pub async fn grade(
    mut requests: impl Stream<Item = Result<(u64, Bytes), Fault>> + Unpin,
    queue: Queue,
) -> Result<(), Fault> {
    let Ended { grader, wants_key, request: last_of_tests } =
        test_set::read(&mut requests, &queue).await?;
    let grader = Arc::new(grader);
    let report_bytes = report::largest_report(&grader.set, grader.detail);
    // The verdicts on a submission's earlier parts are kept too.
    queue.account.keep(grader.set.size() + report_bytes);
    acknowledge(Arc::clone(&grader), wants_key, &queue).await?;

    // The request that ends the tests may also hold the first submissions.
    let tests_ended_in = last_of_tests.0;
    let mut requests = futures_util::stream::iter([Ok(last_of_tests)]).chain(requests);
    let (mut next_index, mut begun, mut last) = (0, None, tests_ended_in);
    while let Some((number, request)) = requests.try_next().await? {
        last = number;
        let size = queue.turns.run_size(request.len());
        let size = RunSize { items: (MIB / report_bytes).clamp(1, size.items), ..size };
        let (mut part, mut has_tests) = (None, false);
        let runs = items::split(&request, GradeRequest::SUBMISSIONS, size, |field| {
            match field.tag {
                GradeRequest::TESTS | GradeRequest::END_OF_TESTS | GradeRequest::ANSWER_KEY => {
                    has_tests = true
                }
                GradeRequest::SUBMISSION_PART => field.merge_into(part.get_or_insert_default())?,
                _ => {}
            }
            Ok(())
        });
        let runs = runs.map_err(|cause| Fault::bad_request(number, cause))?;
        if has_tests && number != tests_ended_in {
            return Err(Fault::Invalid(number, "the test set has already ended".into()));
        }
        if let Some(part) = part.map(Cow::into_owned) {
            let (grader, earlier) = (Arc::clone(&grader), begun.take());
            let job = queue.turns.start_whole(move || grader.mark(&part, earlier));
            begun = Some(job.await.map_err(|_| Fault::Lost)?);
        }
        for mut run in runs {
            let (grader, mut begun, mut index) = (Arc::clone(&grader), begun.take(), next_index);
            next_index += run.count() as u64;
            let size = ResponseSize {
                likely: run.count() * report_bytes.min(4 << 10),
                most: run.count() * report_bytes,
            };
            let report_all = move |out: &mut Writer, tally: &mut Tally, slice: &mut Slice| {
                run.work_through(|message| {
                    let marked = grader.mark(message, begun.take());
                    grader.report(out, GradeResponse::REPORTS, tally, marked, index);
                    index += 1;
                    slice.lasts(message.len() + report_bytes)
                })
            };
            queue.push(size, report_all).await?;
        }
    }
    begun.map_or(Ok(()), |_| {
        Err(Fault::Invalid(last, "no submission follows the submission_part".into()))
    })
}

/// Queues the response that has `test_set`, and the answer key if that is wanted.
async fn acknowledge(grader: Arc<Grader>, wants_key: bool, queue: &Queue) -> Result<(), Fault> {
    let job = queue.turns.start_whole(move || {
        let mut out = Writer::default();
        report::write_test_set(&mut out, &grader.set);
        if wants_key {
            out.message(GradeResponse::ANSWER_KEY, |out| key::write(out, &grader.set));
        }
        out
    });
    let mut response = job.await.map_err(|_| Fault::Lost)?;
    if response.len() > MAX_RESPONSE_BYTES {
        return Err(CaseError::limit(format!(
            "the answer key would not fit a response of {MAX_RESPONSE_BYTES} bytes; \
             grade this set with plain `Grade`, which takes the tests"
        ))
        .into());
    }
    let size = ResponseSize { likely: 0, most: response.len() };
    let hand_over = move |out: &mut Writer, _: &mut Tally, _: &mut Slice| {
        std::mem::swap(out, &mut response);
        true
    };
    queue.push(size, hand_over).await
}

/// The last response of a `Grade` call.
pub fn grade_summary(tally: &Tally) -> Vec<u8> {
    let summary =
        pb::GradeSummary { submissions: tally.items, errors: tally.errors, perfect: tally.perfect };
    pb::GradeResponse { summary: Some(summary), ..Default::default() }.encode_to_vec()
}
