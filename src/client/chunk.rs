//! One request's worth of cases or submissions, encoded once however often it is sent.

use bytes::Bytes;

use crate::wire::protobuf::Writer;
use crate::wire::tags::{EvaluateRequest, GradeRequest};

/// Large enough to share among a worker's threads, small enough to be cheap to send again.
const CHUNK_BYTES: usize = 256 << 10;
const CHUNK_ITEMS: usize = 4_096;
/// Bounds the reports that a chunk of tiny submissions can turn into.
const CHUNK_VERDICTS: usize = 50_000;

/// Items being gathered into a request.
#[derive(Debug)]
pub(crate) struct Chunk {
    tag: u32,
    /// A boolean field of the request that is to be true.
    flag: Option<u32>,
    max_items: usize,
    request: Writer,
    /// Where each item starts. Protobuf fields stand alone, so the rest is a request as well.
    starts: Vec<usize>,
    /// Requests with the earlier parts of the first item.
    parts: Vec<Bytes>,
}

impl Chunk {
    pub fn of_cases(strict: bool) -> Self {
        Self::new(EvaluateRequest::CASES, strict.then_some(EvaluateRequest::STRICT), CHUNK_ITEMS)
    }

    pub fn of_tests(wide: bool) -> Self {
        Self::new(GradeRequest::TESTS, wide.then_some(GradeRequest::WIDE), CHUNK_ITEMS)
    }

    pub fn of_submissions(tests: usize) -> Self {
        Self::new(
            GradeRequest::SUBMISSIONS,
            None,
            (CHUNK_VERDICTS / tests.max(1)).clamp(1, CHUNK_ITEMS),
        )
    }

    fn new(tag: u32, flag: Option<u32>, max_items: usize) -> Self {
        Self {
            tag,
            flag,
            max_items,
            request: Writer::default(),
            starts: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// Hands over the items so far, and goes on empty.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.tag, self.flag, self.max_items))
    }

    /// Whether an item of about `bytes` belongs in this chunk. Any item fits an empty one.
    pub fn has_room(&self, bytes: usize) -> bool {
        self.starts.is_empty()
            || self.starts.len() < self.max_items && self.request.len() + bytes <= CHUNK_BYTES
    }

    /// Adds an item, whose fields `write` adds.
    pub fn push(&mut self, write: impl FnOnce(&mut Writer)) {
        self.starts.push(self.request.len());
        self.request.message(self.tag, write);
    }

    /// Adds an earlier part of the submission that is to come first in this chunk.
    pub fn push_part(&mut self, submission: &[u8]) {
        let mut request = Writer::default();
        request.bytes(GradeRequest::SUBMISSION_PART, submission);
        self.parts.push(request.finish());
    }

    pub(super) fn seal(mut self) -> Sealed {
        if let Some(flag) = self.flag {
            self.request.uint(flag, 1);
        }
        Sealed { request: self.request.finish(), starts: self.starts, parts: self.parts }
    }

    /// Gathers `items` into as many chunks like this empty one as they need.
    pub(super) fn pack(&mut self, items: Vec<impl prost::Message>) -> Vec<Self> {
        let mut chunks = Vec::new();
        for item in items {
            if !self.has_room(item.encoded_len()) {
                chunks.push(self.take());
            }
            self.starts.push(self.request.len());
            self.request.generated(self.tag, &item);
        }
        chunks.push(self.take());
        chunks
    }
}

/// A chunk that is ready to send.
#[derive(Debug)]
pub(super) struct Sealed {
    request: Bytes,
    starts: Vec<usize>,
    parts: Vec<Bytes>,
}

impl Sealed {
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// The requests for all but the first `answered` items.
    pub fn requests(&self, answered: usize) -> Vec<Bytes> {
        let parts = if answered == 0 { &self.parts[..] } else { &[] };
        let rest = self.starts.get(answered).map(|&start| self.request.slice(start..));
        parts.iter().cloned().chain(rest).collect()
    }
}
