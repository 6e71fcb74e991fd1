//! Sends a call's responses and its status.
//!
//! hyper stops polling a body that its client does not read, so no timer can live in the body. A
//! response tells when it has been sent by being dropped, and the status follows only on the
//! call's word.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt};
use http::{HeaderMap, HeaderValue, Response, header};
use http_body::Frame;
use http_body_util::StreamBody;
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;
use tonic::body::Body;

use super::activity::Intake;
use super::call::{Call, Presence};
use super::connection::Reset;
use super::ending::Ending;
use super::gate::Seat;
use super::requests::PREFIX_BYTES;
use crate::pipeline::{Fault, Outbox, Reply};

/// Small responses that are ready together are sent together, up to this size.
const GATHERED_BYTES: usize = 32 << 10;
/// This much may be left to the connection when a call ends. After its status, a stream can no
/// longer be reset to get the memory back.
const LEFT_BYTES: usize = 32 << 10;
/// How long a call that has failed keeps its last responses for a caller that is not reading.
const LINGER: Duration = Duration::from_mins(1);
const HEARTBEAT: Duration = Duration::from_secs(5);

/// The sending end of a response body.
pub(super) struct Responses {
    presence: Arc<Presence>,
    sender: mpsc::Sender<Bytes>,
    end: oneshot::Sender<Status>,
    reset: Reset,
}

/// Messages on their way out, and whatever must live until they are sent.
struct Parcel<T> {
    bytes: Vec<u8>,
    seat: Arc<Seat>,
    _claim: T,
}

impl<T> AsRef<[u8]> for Parcel<T> {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl<T> Drop for Parcel<T> {
    fn drop(&mut self) {
        self.seat.activity.sent(self.bytes.len());
    }
}

impl Responses {
    pub fn open(call: &Call) -> (Self, Response<Body>) {
        // There is room for all that can be waiting: the call's window, a summary and a heartbeat.
        let (sender, messages) = mpsc::channel(call.presence.gate.engine.window() + 2);
        let (end, ending) = oneshot::channel::<Status>();
        let ending = ending.map(|ending| {
            let status = ending.unwrap_or_else(|_| Ending::from(Fault::Lost).status());
            let mut trailers = HeaderMap::new();
            // Its message and metadata are ours, and always fit a header.
            _ = status.add_header(&mut trailers);
            Frame::trailers(trailers)
        });
        let frames = ReceiverStream::new(messages).map(Frame::data).chain(ending.into_stream());
        let mut response =
            Response::new(Body::new(StreamBody::new(frames.map(Ok::<_, Infallible>))));
        let grpc = HeaderValue::from_static("application/grpc");
        response.headers_mut().insert(header::CONTENT_TYPE, grpc);
        let presence = Arc::clone(&call.presence);
        (Self { presence, sender, end, reset: Reset::of_this_stream() }, response)
    }

    /// Sends a message that no job wrote.
    pub fn send(&self, message: &[u8]) -> Result<(), Fault> {
        let mut bytes = Vec::new();
        append(&mut bytes, message);
        self.post(bytes, self.presence.account.covered(message.len()))
    }

    /// Sends each response of `outbox` as it is ready.
    pub async fn deliver(&self, outbox: &mut Outbox) -> Result<(), Fault> {
        let solving = |solving| self.presence.activity.update(|state| state.solving = solving);
        while outbox.expects_more().await {
            solving(true);
            self.send_with_others(outbox.take().await?, outbox)?;
            solving(false);
        }
        Ok(())
    }

    /// Sends the responses of `outbox` that are ready now.
    pub fn deliver_finished(&self, outbox: &mut Outbox) {
        while let Some(first) = outbox.take_ready() {
            _ = self.send_with_others(first, outbox);
        }
    }

    /// Sends an empty response now and then, while there is work waiting or a request arriving.
    pub async fn beat(&self) -> Infallible {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            let state = self.presence.activity.state();
            let is_arriving = state.intake == Intake::Due && state.silent() < HEARTBEAT;
            let is_empty = self.sender.capacity() == self.sender.max_capacity();
            if is_empty && (is_arriving || !state.is_callers_turn()) {
                // This is no parcel, because reading it is no progress.
                _ = self.sender.try_send(Bytes::from_static(&[0; PREFIX_BYTES]));
            }
        }
    }

    /// Resolves when the caller has cancelled, which its requests may show only as a clean end.
    pub async fn abandoned(&self) {
        self.sender.closed().await;
    }

    /// Sends the status, once the large responses have been read. If they are not, it resets the
    /// stream.
    pub async fn conclude(self, call: Call, outcome: Result<(), Ending>) {
        let read = self.presence.activity.read_down_to(LEFT_BYTES);
        let (outcome, is_read) = match outcome {
            Ok(()) => {
                let outcome = call.supervise(read.map(Ok)).await;
                call.finish(outcome.clone());
                // The process is about to end, which frees all.
                let is_read = matches!(outcome, Ok(()) | Err(Ending::ShuttingDown));
                (outcome, is_read)
            }
            Err(ending) => {
                call.finish(Err(ending.clone()));
                let is_read = tokio::select! {
                    biased;
                    () = read => true,
                    _ = self.presence.evicted() => false,
                    () = tokio::time::sleep(LINGER) => false,
                };
                (Err(ending), is_read)
            }
        };
        if !is_read {
            self.reset.fire();
        }
        _ = self.end.send(outcome.map_or_else(|ending| ending.status(), |()| Status::ok("")));
    }

    fn send_with_others(&self, first: Reply, outbox: &mut Outbox) -> Result<(), Fault> {
        let (mut bytes, mut claims, mut next) = (Vec::new(), Vec::new(), Some(first));
        while let Some(Reply { message, claim }) = next {
            append(&mut bytes, &message);
            claims.push(claim);
            next = if bytes.len() < GATHERED_BYTES { outbox.take_ready() } else { None };
        }
        self.post(bytes, claims)
    }

    fn post(&self, bytes: Vec<u8>, _claim: impl Send + 'static) -> Result<(), Fault> {
        self.presence.activity.update(|state| state.unread += bytes.len());
        let parcel = Parcel { bytes, seat: Arc::clone(&self.presence.seat), _claim };
        self.sender.try_send(Bytes::from_owner(parcel)).map_err(|_| Fault::Abandoned)
    }
}

fn append(bytes: &mut Vec<u8>, message: &[u8]) {
    bytes.reserve(PREFIX_BYTES + message.len());
    bytes.push(0);
    bytes.extend_from_slice(&(message.len() as u32).to_be_bytes());
    bytes.extend_from_slice(message);
}
