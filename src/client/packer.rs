//! Gathers a batch into chunks, and makes each item fit a request.
//!
//! A request over the worker's limit would end the whole call. So an output that is too large is
//! left out, a submission goes in parts, and what still does not fit gets its error here.

use std::borrow::Cow;

use bytes::Bytes;
use prost::Message;

use super::chunk::{Chunk, Refusal};
use super::fit::{Unfit, fit_case, fit_json_case};
use super::parts::{self, Held};
use crate::grading::{CaseError, Output, check_id};
use crate::limits::MAX_ID_BYTES;
use crate::problems::Strictness;
use crate::wire::protobuf::Writer;
use crate::wire::tags::{EvaluateRequest, GradeRequest, Submission, TestCase};
use crate::wire::{json, pb};
use crate::words::clip;

/// Large enough to share among a worker's threads, small enough to be cheap to send again.
const CHUNK_BYTES: usize = 256 << 10;
const CHUNK_ITEMS: usize = 4_096;
/// Bounds the reports that a chunk of tiny submissions can turn into.
const CHUNK_VERDICTS: usize = 50_000;

/// Takes items, and gives chunks in which each of them has a place.
#[derive(Debug)]
pub(crate) struct Packer {
    tag: u32,
    /// A boolean field of each request that is to be true.
    flag: Option<u32>,
    max_items: usize,
    max_item_bytes: usize,
    /// The chunk being filled, and its request so far.
    chunk: Chunk,
    request: Writer,
    full: Vec<Chunk>,
}

impl Packer {
    pub(super) fn of_cases(max_item_bytes: usize, strictness: Strictness) -> Self {
        let flag = (strictness == Strictness::Strict).then_some(EvaluateRequest::STRICT);
        Self { flag, ..Self::new(EvaluateRequest::CASES, max_item_bytes) }
    }

    /// A test that does not fit is sent all the same: the worker's refusal must end the call.
    pub(super) fn of_tests(strictness: Strictness) -> Self {
        Self {
            flag: (strictness == Strictness::Wide).then_some(GradeRequest::WIDE),
            ..Self::new(GradeRequest::TESTS, usize::MAX)
        }
    }

    pub(super) fn of_submissions(max_item_bytes: usize, tests: usize) -> Self {
        let max_items = (CHUNK_VERDICTS / tests.max(1)).clamp(1, CHUNK_ITEMS);
        Self { max_items, ..Self::new(GradeRequest::SUBMISSIONS, max_item_bytes) }
    }

    fn new(tag: u32, max_item_bytes: usize) -> Self {
        Self {
            tag,
            flag: None,
            max_items: CHUNK_ITEMS,
            max_item_bytes,
            chunk: Chunk::default(),
            request: Writer::default(),
            full: Vec::new(),
        }
    }

    pub fn case(&mut self, case: pb::TestCase) {
        self.push_fitted(fit_case(case, self.max_item_bytes));
    }

    pub fn json_case(&mut self, text: &str) {
        if text.len() <= self.max_item_bytes {
            return self.push(text.len(), |out| out.bytes(TestCase::JSON, text));
        }
        self.push_fitted(fit_json_case(text, self.max_item_bytes));
    }

    fn push_fitted(&mut self, case: Result<pb::TestCase, Unfit>) {
        match case {
            Ok(case) => self.push_message(&case),
            Err(Unfit { id, error }) => self.refuse(&id, error),
        }
    }

    pub fn submission(&mut self, submission: pb::Submission) {
        if submission.encoded_len() <= self.max_item_bytes {
            return self.push_message(&submission);
        }
        let pb::Submission { id, outputs, json } = submission;
        let held = |pb::TestOutput { test_id, output }| {
            (test_id, Held::Output(Output::from(output.unwrap_or_default()).into_bounded()))
        };
        let outputs = outputs.into_iter().map(held).collect();
        match json {
            Some(text) => self.take_apart(id.into(), outputs, &text.into(), |_| true),
            None => self.outputs(&id, outputs),
        }
    }

    /// Adds a submission whose `text` is UTF-8.
    pub fn json_submission(&mut self, text: &Bytes) {
        if text.len() <= self.max_item_bytes {
            return self.push(text.len(), |out| out.bytes(Submission::JSON, text));
        }
        self.json_submission_with(text, |_| true);
    }

    /// The same, with only the outputs for the tests that are `wanted`.
    pub fn json_submission_with(&mut self, text: &Bytes, wanted: impl FnMut(&str) -> bool) {
        self.take_apart(Cow::default(), Vec::new(), text, wanted);
    }

    fn take_apart<'a>(
        &mut self,
        mut id: Cow<'a, str>,
        mut outputs: Vec<(String, Held)>,
        text: &'a Bytes,
        mut wanted: impl FnMut(&str) -> bool,
    ) {
        let json = str::from_utf8(text).map_err(|error| CaseError::invalid(error.to_string()));
        match json.and_then(|json| json::read_submission(json, &mut id)) {
            Ok(spelled) => {
                let spelled = spelled.into_iter().filter(|(test, _)| wanted(test));
                outputs
                    .extend(spelled.map(|(test, value)| (test.into(), Held::spelled(text, value))));
                self.outputs(&id, outputs);
            }
            Err(error) => self.refuse(&id, error),
        }
    }

    /// Adds a submission, from each test's id and output.
    pub fn outputs(&mut self, id: &str, outputs: Vec<(String, Held)>) {
        match check_id("the id", id).and_then(|()| parts::cut(id, outputs, self.max_item_bytes)) {
            Ok((earlier, last)) if earlier.is_empty() => {
                self.push(last.size(), |out| last.write(out))
            }
            Ok((earlier, last)) => {
                self.flush();
                self.chunk.parts = earlier.into();
                self.push(last.size(), |out| last.write(out));
                self.flush();
            }
            Err(error) => self.refuse(id, error),
        }
    }

    /// Gives an item its error without sending it.
    pub fn refuse(&mut self, id: &str, error: CaseError) {
        self.make_room(0);
        let (after, id) = (self.chunk.sent(), clip(id, MAX_ID_BYTES).into_owned());
        self.chunk.refused.push(Refusal { after, id, error });
    }

    /// Closes the chunk being filled, unless it is empty.
    pub fn flush(&mut self) {
        if self.chunk.count() == 0 {
            return;
        }
        let mut request = std::mem::take(&mut self.request);
        self.flag.into_iter().for_each(|flag| request.uint(flag, 1));
        self.full.push(Chunk { request: request.finish(), ..std::mem::take(&mut self.chunk) });
    }

    /// Hands over the chunks that are closed.
    pub fn take(&mut self) -> Vec<Chunk> {
        std::mem::take(&mut self.full)
    }

    /// Adds each of `items` with `add`, and hands over all chunks.
    pub(super) fn pack<T>(&mut self, items: Vec<T>, add: fn(&mut Self, T)) -> Vec<Chunk> {
        items.into_iter().for_each(|item| add(self, item));
        self.flush();
        self.take()
    }

    /// Adds an item of about `bytes`, whose fields `write` adds.
    fn push(&mut self, bytes: usize, write: impl FnOnce(&mut Writer)) {
        self.make_room(bytes);
        self.request.reserve(bytes + 16);
        self.chunk.starts.push(self.request.len());
        self.request.message(self.tag, write);
    }

    fn push_message(&mut self, item: &impl Message) {
        self.make_room(item.encoded_len());
        self.chunk.starts.push(self.request.len());
        self.request.generated(self.tag, item);
    }

    /// Any item fits an empty chunk.
    fn make_room(&mut self, bytes: usize) {
        if self.chunk.count() >= self.max_items || self.request.len() + bytes > CHUNK_BYTES {
            self.flush();
        }
    }
}
