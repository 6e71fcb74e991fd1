//! The calls that a Rust program makes.

use std::convert::Infallible;

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use prost::Message;
use tonic::body::Body;
use tower::Service;

use super::chunk::Chunk;
use super::dial::{Dialer, Options};
use super::error::Error;
use super::fit::max_item_bytes;
use super::lanes::{Lanes, Replies};
use super::mistakes::is_no_such_host;
use super::packer::Packer;
use super::pulse::SILENCE;
use super::reply::Reply;
use crate::grading::Detail;
use crate::problems::Strictness;
use crate::wire::pb;
use crate::wire::pb::judge_service_client::JudgeServiceClient;

const EVALUATE: &str = "/gridjudge.v1.JudgeService/Evaluate";
const GRADE: &str = "/gridjudge.v1.JudgeService/Grade";

/// A wrong address should not take all the retries to report.
const ATTEMPTS_AT_NO_HOST: u32 = 3;
/// The most items taken from a caller's stream at once. What is ready is never held back.
const READY_ITEMS: usize = 1_024;

/// A way to one worker, or to many behind a load balancer.
#[derive(Clone)]
pub struct Client {
    dialer: Dialer,
    description: pb::DescribeResponse,
}

impl Client {
    /// Reaches the worker at `url`, such as `http://127.0.0.1:50051`, and asks it to describe itself.
    pub async fn connect(url: &str, options: Options) -> Result<Self, Error> {
        Self::new(Dialer::remote(url, options)?).await
    }

    /// Calls a service in this process, such as a server's `routes()`, with no socket.
    pub async fn in_process<S>(service: S, options: Options) -> Result<Self, Error>
    where
        S: Service<http::Request<Body>, Response = http::Response<Body>, Error = Infallible>,
        S: Clone + Send + Sync + 'static,
        S::Future: Send,
    {
        Self::new(Dialer::in_process(service, options)).await
    }

    async fn new(dialer: Dialer) -> Result<Self, Error> {
        let describe = |connection, request| async move {
            JudgeServiceClient::new(connection).describe(request).await
        };
        let (mut backoff, mut attempts) = (dialer.backoff(), 0);
        loop {
            attempts += 1;
            match dialer.ask(pb::DescribeRequest {}, SILENCE, describe).await {
                Ok(description) => return Ok(Self { dialer, description }),
                Err(Error::Unavailable { last, .. })
                    if attempts >= ATTEMPTS_AT_NO_HOST && is_no_such_host(&last) =>
                {
                    return Err(Error::Unavailable { attempts, last });
                }
                Err(error) => tokio::time::sleep(backoff.after(error, 0)?).await,
            }
        }
    }

    /// The version, problems and limits of the worker that answered first.
    pub fn description(&self) -> &pb::DescribeResponse {
        &self.description
    }

    /// The result of one case, on the terms of [`evaluate`](Self::evaluate): an invalid case is a
    /// result with an error.
    pub async fn solve(
        &self,
        case: pb::TestCase,
        strictness: Strictness,
    ) -> Result<pb::CaseResult, Error> {
        let results: Vec<_> = self.evaluate(stream::iter([case]), strictness).try_collect().await?;
        results.into_iter().next().ok_or_else(|| Error::Protocol("the case has no result".into()))
    }

    /// One result per case, in order, as they are ready. Each `index` counts from the start of
    /// `cases`. An error is the last item; without one, every case has been answered. A case or an
    /// output that is too large costs only itself.
    pub fn evaluate(
        &self,
        cases: impl Stream<Item = pb::TestCase> + Send + 'static,
        strictness: Strictness,
    ) -> Replies<pb::CaseResult> {
        one_by_one(self.evaluate_chunks(chunks(cases, self.packer(strictness), Packer::case)))
    }

    /// The largest case or submission that fits one of the worker's requests.
    pub(crate) fn max_item_bytes(&self) -> usize {
        max_item_bytes(self.description.limits.unwrap_or_default().max_request_bytes as usize)
    }

    pub(crate) fn packer(&self, strictness: Strictness) -> Packer {
        Packer::of_cases(self.max_item_bytes(), strictness)
    }

    pub(crate) fn evaluate_chunks<T: Send + 'static>(
        &self,
        chunks: impl Stream<Item = (T, Chunk)> + Send + 'static,
    ) -> Replies<(T, Vec<pb::CaseResult>)> {
        Lanes::new(self.dialer.clone(), EVALUATE, Vec::new()).run(chunks)
    }

    /// Sends a test set, and fails if it is not sound.
    pub async fn grader(
        &self,
        tests: Vec<pb::TestCase>,
        strictness: Strictness,
        detail: Detail,
    ) -> Result<Grader, Error> {
        let end_of_tests =
            Some(pb::EndOfTests { detail: detail == Detail::Full, answer_key: false });
        let end = pb::GradeRequest { end_of_tests, ..Default::default() }.encode_to_vec().into();
        let tests = Packer::of_tests(strictness).pack(tests, Packer::case);
        let tests = tests.iter().flat_map(|chunk| chunk.requests(0).0);
        let lanes = Lanes::new(self.dialer.clone(), GRADE, tests.chain([end]).collect());
        lanes.prepare().await?;
        let test_set = lanes.test_set.get().cloned().unwrap_or_default();
        Ok(Grader { test_set, lanes, max_item_bytes: self.max_item_bytes() })
    }
}

/// A test set that a worker has accepted.
pub struct Grader {
    test_set: pb::TestSet,
    lanes: Lanes,
    max_item_bytes: usize,
}

impl Grader {
    /// The test set as the worker understood it.
    pub fn test_set(&self) -> &pb::TestSet {
        &self.test_set
    }

    /// One report per submission, on the terms of [`Client::evaluate`].
    pub fn grade(
        self,
        submissions: impl Stream<Item = pb::Submission> + Send + 'static,
    ) -> Replies<pb::Report> {
        let chunks = chunks(submissions, self.packer(), Packer::submission);
        // A report on a submission that could not be sent has no digest yet.
        let digest = self.test_set.digest;
        let stamp = move |report| pb::Report { digest: digest.clone(), ..report };
        one_by_one(self.lanes.run(chunks)).map_ok(stamp).boxed()
    }

    pub(crate) fn packer(&self) -> Packer {
        Packer::of_submissions(self.max_item_bytes, self.test_set.test_ids.len())
    }

    pub(crate) fn grade_chunks<T: Send + 'static>(
        self,
        chunks: impl Stream<Item = (T, Chunk)> + Send + 'static,
    ) -> Replies<(T, Vec<pb::Report>)> {
        self.lanes.run(chunks)
    }
}

fn chunks<T>(
    items: impl Stream<Item = T>,
    mut packer: Packer,
    add: fn(&mut Packer, T),
) -> impl Stream<Item = ((), Chunk)> {
    items
        .ready_chunks(READY_ITEMS)
        .flat_map(move |items| stream::iter(packer.pack(items, add)))
        .map(|chunk| ((), chunk))
}

fn one_by_one<R: Reply>(chunks: Replies<((), Vec<R>)>) -> Replies<R> {
    let mut next = 0;
    let replies = chunks.map_ok(|((), replies)| stream::iter(replies).map(Ok)).try_flatten();
    let renumber = move |mut reply: R| {
        *reply.index() = next;
        next += 1;
        reply
    };
    replies.map_ok(renumber).boxed()
}
