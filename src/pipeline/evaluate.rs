//! Answers a batch of cases.

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};
use prost::Message;

use super::engine::Slice;
use super::fault::Fault;
use super::queue::{Queue, ResponseSize};
use super::tally::{Outcome, Tally};
use crate::grading::{Case, CaseError, Solved, Verdict};
use crate::limits::MAX_TEXT_BYTES;
use crate::problems::Strictness;
use crate::wire::pb;
use crate::wire::protobuf::{Writer, case, items, result};
use crate::wire::tags::{self, CaseResult, EvaluateRequest, EvaluateResponse};

// One function serves `Evaluate` and `EvaluateBatch`.
const _: () = assert!(
    EvaluateRequest::CASES == tags::EvaluateBatchRequest::CASES
        && EvaluateRequest::STRICT == tags::EvaluateBatchRequest::STRICT
        && EvaluateResponse::RESULTS == tags::EvaluateBatchResponse::RESULTS
        && EvaluateResponse::SUMMARY == tags::EvaluateBatchResponse::SUMMARY
);

/// Queues the results of every case of `requests`.
pub async fn evaluate(
    mut requests: impl Stream<Item = Result<(u64, Bytes), Fault>> + Unpin,
    queue: Queue,
) -> Result<(), Fault> {
    let mut next_index = 0;
    while let Some((number, request)) = requests.try_next().await? {
        let mut strictness = Strictness::Wide;
        let size = queue.turns.run_size(request.len());
        let runs = items::split(&request, EvaluateRequest::CASES, size, |field| {
            if field.tag == EvaluateRequest::STRICT {
                strictness = Strictness::strict_if(field.flag()?);
            }
            Ok(())
        });
        for mut run in runs.map_err(|cause| Fault::bad_request(number, cause))? {
            let mut index = next_index;
            next_index += run.count() as u64;
            // A small case has a result about as long as itself, and a large one a far shorter.
            let size = ResponseSize {
                likely: (run.bytes() + 16 * run.count()).min(256 * run.count()),
                most: 2 * run.bytes() + 2 * MAX_TEXT_BYTES * run.count(),
            };
            let answer_all = move |out: &mut Writer, tally: &mut Tally, slice: &mut Slice| {
                run.work_through(|message| {
                    out.message(EvaluateResponse::RESULTS, |out| {
                        if let Err(error) = answer(out, tally, message, index, strictness, None) {
                            result::write_error(out, CaseResult::ERROR, &error);
                        }
                    });
                    index += 1;
                    slice.lasts(message.len())
                })
            };
            queue.push(size, answer_all).await?;
        }
    }
    Ok(())
}

/// Solves and judges one case, and writes its `CaseResult`, all but the error. `inspect` sees the
/// case if it has an answer.
#[inline]
pub(super) fn answer(
    out: &mut Writer,
    tally: &mut Tally,
    message: &[u8],
    index: u64,
    strictness: Strictness,
    inspect: Option<&mut dyn FnMut(&Solved)>,
) -> Result<(), CaseError> {
    let (mut case, start) = (Case::default(), out.len());
    let mut outcome = Outcome::Answered;
    let answered = case.solve(
        strictness,
        |case| case::read(message, strictness, case),
        |solved| {
            let judgement = solved.judgement();
            result::write_answer(out, &solved, judgement.as_ref());
            inspect.into_iter().for_each(|inspect| inspect(&solved));
            outcome = judgement.map_or(outcome, |judgement| Outcome::Judged(judgement.verdict));
            Ok(())
        },
    );
    if let Err(error) = &answered {
        outcome = Outcome::Error(error.code);
        out.truncate(start);
        tally.errors += 1;
    }
    result::write_identity(out, &case, index);
    tally.items += 1;
    tally.record(case.kind, outcome);
    answered
}

/// The last response of a batch.
pub fn batch_summary(tally: &Tally) -> Vec<u8> {
    let judged = |verdict| tally.count(Outcome::Judged(verdict));
    let summary = pb::Summary {
        cases: tally.items,
        errors: tally.errors,
        accepted: judged(Verdict::Accepted),
        wrong_answer: judged(Verdict::WrongAnswer),
        malformed_output: judged(Verdict::MalformedOutput),
        missing_output: judged(Verdict::MissingOutput),
        failed_run: judged(Verdict::FailedRun),
    };
    pb::EvaluateResponse { results: Vec::new(), summary: Some(summary) }.encode_to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grading::ErrorCode;

    #[test]
    fn a_panic_is_that_cases_error_and_leaves_no_half_written_answer() {
        let json = r#"{"id":"a","n":1,"m":1,"x":0,"y":0,"queries":[]}"#.into();
        let case =
            pb::TestCase { input: Some(pb::test_case::Input::Json(json)), ..Default::default() };
        let (mut out, mut tally) = (Writer::default(), Tally::default());
        let explode: Option<&mut dyn FnMut(&Solved)> = Some(&mut |_| panic!("on purpose"));
        let error =
            answer(&mut out, &mut tally, &case.encode_to_vec(), 3, Strictness::Wide, explode)
                .unwrap_err();

        assert_eq!(
            (error.code, error.message.ends_with("on purpose")),
            (ErrorCode::Internal, true)
        );
        let result = pb::CaseResult::decode(out.finish()).unwrap();
        assert_eq!((&*result.id, result.index, result.outcome), ("a", 3, None));
        assert_eq!((tally.items, tally.errors), (1, 1));
    }
}
