//! The first part of a `Grade` call: the tests, or an answer key in their place.

use std::borrow::Cow;
use std::collections::VecDeque;

use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};

use super::engine::{Job, Slice};
use super::fault::Fault;
use super::grader::Grader;
use super::queue::Queue;
use crate::grading::{Case, CaseError, Detail, Test, TestSetBuilder};
use crate::problems::Strictness;
use crate::wire::protobuf::items::{self, Run};
use crate::wire::protobuf::{Field, Undecodable, case, key};
use crate::wire::tags::{EndOfTests, GradeRequest};
use crate::words::quoted;

/// Tests, or their ids and why they cannot be used.
type Solved = Vec<Result<Test, (String, CaseError)>>;

/// A test set that has ended.
pub(super) struct Ended {
    pub grader: Grader,
    pub wants_key: bool,
    /// The request that ended it, and its number. It may also hold the first submissions.
    pub request: (u64, Bytes),
}

/// What a request has besides its tests.
#[derive(Default)]
struct Marks<'a> {
    wide: bool,
    key: Option<Cow<'a, [u8]>>,
    end: Option<End>,
    has_submissions: bool,
}

#[derive(Default)]
struct End {
    detail: bool,
    wants_key: bool,
}

impl<'a> Marks<'a> {
    fn note(&mut self, field: Field<'a>) -> Result<(), Undecodable> {
        match field.tag {
            GradeRequest::WIDE => self.wide = field.flag()?,
            GradeRequest::ANSWER_KEY => field.merge_into(self.key.get_or_insert_default())?,
            GradeRequest::SUBMISSIONS | GradeRequest::SUBMISSION_PART => {
                self.has_submissions = true
            }
            GradeRequest::END_OF_TESTS => {
                let (mut fields, end) = (field.message()?, self.end.get_or_insert_default());
                while let Some(field) = fields.read()? {
                    match field.tag {
                        EndOfTests::DETAIL => end.detail = field.flag()?,
                        EndOfTests::ANSWER_KEY => end.wants_key = field.flag()?,
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Solves tests on the pool until their end is marked.
pub(super) async fn read(
    requests: &mut (impl Stream<Item = Result<(u64, Bytes), Fault>> + Unpin),
    queue: &Queue,
) -> Result<Ended, Fault> {
    let (mut builder, mut keyed, mut solving) = (TestSetBuilder::default(), None, VecDeque::new());
    let mut last = 0;
    while let Some((number, request)) = requests.try_next().await? {
        last = number;
        let (mut marks, size) = (Marks::default(), queue.turns.run_size(request.len()));
        let runs = items::split(&request, GradeRequest::TESTS, size, |field| marks.note(field));
        let runs = runs.map_err(|cause| Fault::bad_request(number, cause))?;
        let has_tests = builder.count() > 0 || !runs.is_empty();
        if [has_tests, keyed.is_some(), marks.key.is_some()].iter().filter(|&&has| has).count() > 1
        {
            return Err(Fault::Invalid(number, "expected either tests or one answer_key".into()));
        }
        if let Some(key) = marks.key.map(Cow::into_owned) {
            let job = queue.turns.start_whole(move || key::read(&key));
            keyed = Some(job.await.map_err(|_| Fault::Lost)??);
        }
        for run in runs {
            solving
                .push_back(queue.turns.start(solve_tests(run, Strictness::strict_if(!marks.wide))));
            collect(&mut solving, queue.turns.window(), &mut builder).await?;
        }
        // The answers go on the books while their request's share still covers them.
        collect(&mut solving, 0, &mut builder).await?;
        queue.account.keep(keyed.as_ref().map_or(builder.size(), |set| set.size()));
        if let Some(End { detail, wants_key }) = marks.end {
            let set = keyed.map_or_else(|| builder.finish(), Ok)?;
            let grader = Grader { set, detail: Detail::full_if(detail) };
            return Ok(Ended { grader, wants_key, request: (number, request) });
        }
        if marks.has_submissions {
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
