//! One open stream, which carries one chunk at a time and checks what comes back.

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::uri::PathAndQuery;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::client::Grpc;
use tonic::{Status, Streaming};

use super::chunk::{Chunk, Requests};
use super::dial::Dialer;
use super::error::Error;
use super::reply::Reply;
use crate::wire::RawCodec;

pub(super) struct Lane {
    requests: mpsc::Sender<Requests>,
    responses: Streaming<Bytes>,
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
        let mut grpc = Grpc::new(dialer.connect());
        grpc.ready().await?;
        let call = grpc.streaming(
            dialer.request(outgoing.boxed()),
            PathAndQuery::from_static(rpc),
            RawCodec,
        );
        let responses = call.await?.into_inner();
        Ok(Self { requests, responses, answered: 0, carried: 0 })
    }

    /// The next response, which is due.
    pub async fn response(&mut self) -> Result<Bytes, Error> {
        let response = self.responses.message().await?;
        response.ok_or_else(|| Status::unavailable("the stream ended without its summary").into())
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
        _ = self.requests.send(requests).await;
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
        let Self { requests, mut responses, answered, .. } = self;
        drop(requests);
        while let Ok(Some(response)) = responses.message().await {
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
