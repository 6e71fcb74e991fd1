//! One request's worth of cases or submissions, encoded once however often it is sent.

use std::sync::Arc;

use bytes::Bytes;

use super::parts::Part;
use super::reply::Reply;
use crate::grading::CaseError;

/// Requests, which may be encoded only as they are taken.
pub(super) type Requests = Box<dyn Iterator<Item = Bytes> + Send>;

/// Some consecutive items of a batch.
#[derive(Debug, Default)]
pub(crate) struct Chunk {
    pub(super) request: Bytes,
    /// Where each item starts. Protobuf fields stand alone, so the rest is a request as well.
    pub(super) starts: Vec<usize>,
    /// The earlier parts of the first item.
    pub(super) parts: Arc<[Part]>,
    /// The items that are not sent.
    pub(super) refused: Vec<Refusal>,
}

/// An item that gets its error without a worker.
#[derive(Debug)]
pub(super) struct Refusal {
    /// How many items of its chunk are sent before it.
    pub after: usize,
    pub id: String,
    pub error: CaseError,
}

impl Chunk {
    /// The number of items, sent or not.
    pub fn count(&self) -> usize {
        self.sent() + self.refused.len()
    }

    /// Whether it holds a submission that takes several requests.
    pub fn is_large(&self) -> bool {
        !self.parts.is_empty()
    }

    /// The number of items that a worker answers.
    pub(super) fn sent(&self) -> usize {
        self.starts.len()
    }

    /// The requests for all but the first `answered` items, and about how many bytes they are.
    pub(super) fn requests(&self, answered: usize) -> (Requests, usize) {
        let parts = if answered == 0 { Arc::clone(&self.parts) } else { Arc::default() };
        let rest = self.starts.get(answered).map(|&start| self.request.slice(start..));
        let bytes = parts.iter().map(Part::size).chain(rest.as_ref().map(Bytes::len)).sum();
        (Box::new((0..parts.len()).map(move |index| parts[index].request()).chain(rest)), bytes)
    }

    /// The replies to all items, given the worker's.
    pub(super) fn complete<R: Reply>(self, replies: Vec<R>) -> Vec<R> {
        if self.refused.is_empty() {
            return replies;
        }
        let (mut replies, mut all, mut taken) = (replies.into_iter(), Vec::new(), 0);
        for Refusal { after, id, error } in self.refused {
            all.extend(replies.by_ref().take(after - taken));
            all.push(R::refusal(id, error.into()));
            taken = after;
        }
        all.extend(replies);
        all
    }
}
