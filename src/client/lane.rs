//! One open stream, which carries one chunk at a time and checks what comes back.

use std::time::Duration;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::uri::PathAndQuery;
use tokio::sync::mpsc::{self, error::TrySendError};
use tokio_stream::wrappers::ReceiverStream;
use tonic::client::Grpc;
use tonic::metadata::MetadataValue;
use tonic::{Status, Streaming};

use super::chunk::{Chunk, Requests};
use super::dial::Dialer;
use super::error::Error;
use super::pulse::{Pulse, SILENCE};
use super::reply::Reply;
use crate::transport::HEARTBEATS;
use crate::wire::BytesCodec;

/// The summary only confirms what has come, so it is not worth a long wait.
const CLOSING: Duration = Duration::from_secs(5);

pub(super) struct Lane {
    requests: mpsc::Sender<Requests>,
    responses: Streaming<Bytes>,
    pulse: Pulse,
    answered: u64,
    /// The bytes of the chunks that it has carried.
    pub carried: usize,
}

impl Lane {
    /// Starts a call whose first requests are `opening`.
    pub async fn open(
        dialer: &Dialer,
        rpc: &'static str,
        opening: Vec<Bytes>,
    ) -> Result<Self, Error> {
        let (requests, queued) = mpsc::channel::<Requests>(1);
        let outgoing =
            stream::iter(opening).chain(ReceiverStream::new(queued).flat_map(stream::iter));
        let mut request = dialer.request(outgoing.boxed());
        request.metadata_mut().insert(HEARTBEATS, MetadataValue::from_static("1"));
        let (connection, pulse) = dialer.connect();
        let call = async {
            let mut grpc = Grpc::new(connection);
            grpc.ready().await?;
            grpc.streaming(request, PathAndQuery::from_static(rpc), BytesCodec).await
        };
        let responses = pulse.watch(SILENCE, call).await?.into_inner();
        Ok(Self { requests, responses, pulse, answered: 0, carried: 0 })
    }

    /// The next response that is not a heartbeat. One is due.
    pub async fn response(&mut self) -> Result<Bytes, Error> {
        loop {
            match self.pulse.watch(SILENCE, self.responses.message()).await? {
                Some(response) if response.is_empty() => {}
                Some(response) => return Ok(response),
                None => return Err(Status::unavailable("the stream ended too early").into()),
            }
        }
    }

    /// Sends the items of `chunk` that have no reply yet, and adds their replies as they come.
    pub async fn exchange<R: Reply>(
        &mut self,
        chunk: &Chunk,
        replies: &mut Vec<R>,
    ) -> Result<(), Error> {
        let (requests, bytes) = chunk.requests(replies.len());
        self.carried += bytes;
        // If the call has ended, the responses say why.
        if let Err(TrySendError::Full(_)) = self.requests.try_send(requests) {
            return Err(Error::Protocol("it answers what has not been sent".into()));
        }
        while replies.len() < chunk.sent() {
            for mut reply in R::unpack(self.response().await?)?.0 {
                if *reply.index() != self.answered || replies.len() == chunk.sent() {
                    return Err(Error::Protocol(format!(
                        "result {} is not the one due",
                        reply.index()
                    )));
                }
                self.answered += 1;
                replies.push(reply);
            }
        }
        Ok(())
    }

    /// Ends the call and checks its summary. Every reply is in, so losing the worker now is no fault.
    pub async fn close<R: Reply>(self) -> Result<(), Error> {
        let Self { requests, mut responses, pulse, answered, .. } = self;
        drop(requests);
        while let Ok(Some(response)) = pulse.watch(CLOSING, responses.message()).await {
            let (extra, total) = R::unpack(response)?;
            if !extra.is_empty() || total.is_some_and(|total| total != answered) {
                return Err(Error::Protocol(format!(
                    "its count is not the {answered} that were sent"
                )));
            }
        }
        Ok(())
    }
}
