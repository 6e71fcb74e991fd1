//! Reads a call's messages from its body, each within the memory budget.
//!
//! tonic's decoder sets a message's whole length aside on seeing its prefix, and keeps the buffer
//! for as long as the stream is open. So the framing is done here.

use std::io::Read;
use std::sync::Arc;

use bytes::Bytes;
use flate2::bufread::MultiGzDecoder;
use futures_util::stream::{self, Stream};
use http_body_util::BodyExt;
use tonic::body::Body;

use super::activity::Intake;
use super::call::Presence;
use crate::pipeline::{Budget, Fault, Share};

/// Whether a message is compressed, and its length.
pub(super) const PREFIX_BYTES: usize = 5;
/// A request gets in line for memory once this much of it is here. One that stops sooner holds
/// nobody up.
const READ_AHEAD: usize = 64 << 10;
/// No gzip stream grows by more than this.
const GZIP_RATIO: usize = 1_032;

/// The most bytes in a response to a request of this many.
pub(super) type ResponseBound = fn(usize) -> usize;

pub(super) struct Requests {
    body: Body,
    /// What is left of the last frame.
    rest: Bytes,
    presence: Arc<Presence>,
    takes_gzip: bool,
    response_bound: ResponseBound,
    /// The message being read, from 1.
    number: u64,
}

/// A message, and the share of the budget that goes wherever it goes.
struct Message {
    bytes: Bytes,
    _share: Share,
}

impl AsRef<[u8]> for Message {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Requests {
    pub fn new(
        body: Body,
        presence: Arc<Presence>,
        takes_gzip: bool,
        response_bound: ResponseBound,
    ) -> Self {
        Self { body, rest: Bytes::new(), presence, takes_gzip, response_bound, number: 0 }
    }

    /// The messages and their numbers.
    pub fn all(self) -> impl Stream<Item = Result<(u64, Bytes), Fault>> + Unpin {
        Box::pin(stream::try_unfold(self, async |mut requests| {
            let message = requests.next(Intake::Open).await?;
            Ok(message.map(|message| ((requests.number, message), requests)))
        }))
    }

    /// The one message of a call that takes one.
    pub async fn only(mut self) -> Result<Bytes, Fault> {
        let request = self.next(Intake::Due).await?;
        let request =
            request.ok_or_else(|| self.invalid("the call ended, expected one request"))?;
        // A second would otherwise be lost silently.
        self.number += 1;
        if self.has_more(Intake::Due).await? {
            return Err(self.invalid("this method takes one request"));
        }
        self.wait_for(Intake::Held);
        Ok(request)
    }

    async fn next(&mut self, intake: Intake) -> Result<Option<Bytes>, Fault> {
        self.number += 1;
        let message = if self.has_more(intake).await? { Some(self.message().await?) } else { None };
        self.wait_for(Intake::Held);
        Ok(message)
    }

    async fn message(&mut self) -> Result<Bytes, Fault> {
        let max_bytes = self.presence.gate.options.max_request_bytes;
        let prefix = self.read(Bytes::new(), PREFIX_BYTES).await?;
        let length = u32::from_be_bytes([prefix[1], prefix[2], prefix[3], prefix[4]]) as usize;
        let is_compressed = match prefix[0] {
            0 => false,
            1 if self.takes_gzip => true,
            _ => {
                return Err(self.invalid("its prefix has a flag that grpc-encoding does not allow"));
            }
        };
        if length > max_bytes {
            return Err(self.too_large(""));
        }
        let start = self.read(Bytes::new(), length.min(READ_AHEAD)).await?;

        self.wait_for(Intake::Held);
        let bound = self.response_bound;
        let share_for = |bytes| Budget::request_share(bytes, bound(bytes));
        let most =
            if is_compressed { length.saturating_mul(GZIP_RATIO).min(max_bytes) } else { length };
        let mut share = self.presence.gate.memory_for(&self.presence, share_for(most)).await?;
        let mut bytes = self.read(start, length).await?;
        if is_compressed {
            bytes = self.inflate(&bytes, max_bytes)?;
            share.shrink_to(share_for(bytes.len()));
        }
        Ok(Bytes::from_owner(Message { bytes, _share: share }))
    }

    /// Reads on from `start` until there are `length` bytes. They are copied only if they are not
    /// all in one frame.
    async fn read(&mut self, start: Bytes, length: usize) -> Result<Bytes, Fault> {
        if start.len() == length {
            return Ok(start);
        }
        if start.is_empty() && self.rest.len() >= length {
            return Ok(self.rest.split_to(length));
        }
        let mut bytes = Vec::with_capacity(length);
        bytes.extend_from_slice(&start);
        while bytes.len() < length {
            if !self.has_more(Intake::Due).await? {
                return Err(self.invalid("the call ended in the middle of it"));
            }
            let taken = self.rest.len().min(length - bytes.len());
            bytes.extend_from_slice(&self.rest.split_to(taken));
        }
        Ok(bytes.into())
    }

    /// Waits for a byte, or for the end of the body.
    async fn has_more(&mut self, intake: Intake) -> Result<bool, Fault> {
        while self.rest.is_empty() {
            // An empty piece of a frame would keep all of it.
            self.rest = Bytes::new();
            self.wait_for(intake);
            let Some(frame) = self.body.frame().await else { return Ok(false) };
            self.rest = frame.map_err(|_| Fault::Abandoned)?.into_data().unwrap_or_default();
            self.presence.activity.received(self.rest.len());
        }
        Ok(true)
    }

    fn wait_for(&self, intake: Intake) {
        self.presence.activity.update(|state| state.intake = intake);
    }

    fn inflate(&self, compressed: &[u8], max_bytes: usize) -> Result<Bytes, Fault> {
        let mut bytes = Vec::new();
        match MultiGzDecoder::new(compressed).take(max_bytes as u64 + 1).read_to_end(&mut bytes) {
            Ok(length) if length <= max_bytes => Ok(bytes.into()),
            Ok(_) => Err(self.too_large(" once decompressed")),
            Err(error) => Err(self.invalid(&format!("invalid gzip: {error}"))),
        }
    }

    fn invalid(&self, cause: &str) -> Fault {
        Fault::Invalid(self.number, cause.into())
    }

    fn too_large(&self, when: &str) -> Fault {
        let max_bytes = self.presence.gate.options.max_request_bytes;
        Fault::TooLarge(self.number, format!("it is over the limit of {max_bytes} bytes{when}"))
    }
}
