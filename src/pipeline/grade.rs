//! Takes a test set, then scores submissions against it.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt};
use prost::Message;

use super::engine::{Job, Slice};
use super::fault::Fault;
use super::queue::{Queue, ResponseSize};
use super::tally::{Outcome, Tally};
use crate::grading::{
    Case, CaseError, Detail, Sheet, Test, TestSet, TestSetBuilder, check_id, guarded,
};
use crate::limits::MIB;
use crate::problems::Strictness;
use crate::wire::pb;
use crate::wire::protobuf::items::{self, Run, RunSize};
use crate::wire::protobuf::{Writer, case, report, submission};
use crate::wire::tags::{EndOfTests, GradeRequest};
use crate::words::quoted;

/// Queues the acknowledgement of the test set, and then a report for every submission.
pub async fn grade(
    mut requests: impl Stream<Item = Result<(u64, Bytes), Fault>> + Unpin,
    queue: Queue,
) -> Result<(), Fault> {
    let (grader, last_of_tests) = read_tests(&mut requests, &queue).await?;
    let grader = Arc::new(grader);
    let acknowledged = Arc::clone(&grader);
    let report_bytes = report::largest_report(&grader.set, grader.detail);
    // The verdicts on a submission's earlier parts are kept too.
    queue.account.keep(grader.set.size() + report_bytes);
    let acknowledge = move |out: &mut Writer, _: &mut Tally, _: &mut Slice| {
        report::write_test_set(out, &acknowledged.set);
        true
    };
    queue.push(ResponseSize { likely: 0, most: report_bytes }, acknowledge).await?;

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
                GradeRequest::TESTS | GradeRequest::END_OF_TESTS => has_tests = true,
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
                    grader.report(out, tally, grader.mark(message, begun.take()), index);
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

/// The last response of a `Grade` call.
pub fn grade_summary(tally: &Tally) -> Vec<u8> {
    let summary =
        pb::GradeSummary { submissions: tally.items, errors: tally.errors, perfect: tally.perfect };
    pb::GradeResponse { summary: Some(summary), ..Default::default() }.encode_to_vec()
}

/// Tests, or their ids and why they cannot be used.
type Solved = Vec<Result<Test, (String, CaseError)>>;

/// Solves tests on the pool until their end is marked, and returns the request that marks it.
async fn read_tests(
    requests: &mut (impl Stream<Item = Result<(u64, Bytes), Fault>> + Unpin),
    queue: &Queue,
) -> Result<(Grader, (u64, Bytes)), Fault> {
    let mut builder = TestSetBuilder::default();
    let mut solving = VecDeque::new();
    let mut last = 0;
    while let Some((number, request)) = requests.try_next().await? {
        last = number;
        let (mut strictness, mut detailed, mut has_submissions) = (Strictness::Strict, None, false);
        let runs = items::split(
            &request,
            GradeRequest::TESTS,
            queue.turns.run_size(request.len()),
            |field| {
                match field.tag {
                    GradeRequest::WIDE => strictness = Strictness::strict_if(!field.flag()?),
                    GradeRequest::SUBMISSIONS | GradeRequest::SUBMISSION_PART => {
                        has_submissions = true
                    }
                    GradeRequest::END_OF_TESTS => {
                        let (mut end, detailed) = (field.message()?, detailed.get_or_insert(false));
                        while let Some(field) = end.read()? {
                            if field.tag == EndOfTests::DETAIL {
                                *detailed = field.flag()?;
                            }
                        }
                    }
                    _ => {}
                }
                Ok(())
            },
        );
        for run in runs.map_err(|cause| Fault::bad_request(number, cause))? {
            solving.push_back(queue.turns.start(solve_tests(run, strictness)));
            collect(&mut solving, queue.turns.window(), &mut builder).await?;
        }
        // The answers go on the books while their request's share still covers them.
        collect(&mut solving, 0, &mut builder).await?;
        queue.account.keep(builder.size());
        if let Some(detailed) = detailed {
            return Ok((
                Grader { set: builder.finish()?, detail: Detail::full_if(detailed) },
                (number, request),
            ));
        }
        if has_submissions {
            return Err(Fault::Invalid(number, "submissions came before end_of_tests".into()));
        }
    }
    Err(Fault::Invalid(last + 1, "the call ended, expected end_of_tests".into()))
}

fn solve_tests(mut run: Run, strictness: Strictness) -> impl FnMut(&mut Slice) -> Option<Solved> {
    let mut solved = Solved::new();
    move |slice| {
        let finished = run.work_through(|message| {
            let mut case = Case::default();
            let test =
                case.solve(strictness, |case| case::read(message, strictness, case), Test::new);
            solved.push(test.map_err(|error| (test_name(&case.id), error)));
            slice.lasts(message.len())
        });
        finished.then(|| std::mem::take(&mut solved))
    }
}

/// Adds solved tests to the set, in order, until only `keep` jobs are left.
async fn collect(
    solving: &mut VecDeque<Job<Solved>>,
    keep: usize,
    builder: &mut TestSetBuilder,
) -> Result<(), Fault> {
    while solving.len() > keep
        && let Some(job) = solving.pop_front()
    {
        for solved in job.await.map_err(|_| Fault::Lost)? {
            let index = builder.count();
            let added = solved.and_then(|test| {
                let name = test_name(&test.id);
                builder.add(test).map_err(|error| (name, error))
            });
            added.map_err(|(name, error)| Fault::Test { index, name, error })?;
        }
    }
    Ok(())
}

fn test_name(id: &str) -> String {
    if id.is_empty() { String::new() } else { format!(" (id {})", quoted(id)) }
}

/// A submission, or as much of one as has come.
struct Marked {
    id: String,
    sheet: Sheet,
}

struct Grader {
    set: TestSet,
    detail: Detail,
}

impl Grader {
    /// Judges the outputs of one `Submission`, on top of its `earlier` parts.
    fn mark(&self, message: &[u8], earlier: Option<Marked>) -> Marked {
        let (earlier_id, mut sheet) = match earlier {
            Some(Marked { id, sheet }) => (Some(id), sheet),
            None => (None, Sheet::new(&self.set, self.detail)),
        };
        let mut id = Cow::default();
        let read = guarded(|| {
            submission::mark(message, &mut id, &self.set, &mut sheet)?;
            check_id("the id", &id)?;
            earlier_id.filter(|earlier| *earlier != id).map_or(Ok(()), |earlier| {
                Err(CaseError::invalid(format!(
                    "the submission_part before it has the id {}",
                    quoted(&earlier)
                )))
            })
        });
        if let Err(error) = read {
            sheet.refuse(error);
        }
        Marked { id: id.into_owned(), sheet }
    }

    fn report(
        &self,
        out: &mut Writer,
        tally: &mut Tally,
        Marked { id, sheet }: Marked,
        index: u64,
    ) {
        let score = sheet.score();
        report::write_report(out, &self.set, &id, index, &score);
        tally.items += 1;
        let Ok(score) = score else {
            tally.errors += 1;
            return;
        };
        tally.perfect += u64::from(score.is_perfect());
        for (test, judgement) in self.set.tests().iter().zip(&score.judgements) {
            tally.record(Some(test.kind), Outcome::Judged(judgement.verdict));
        }
    }
}
