//! One open stream, which carries one chunk at a time and checks what comes back.

use std::marker::PhantomData;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::uri::PathAndQuery;
use prost::Message;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::client::Grpc;
use tonic::{Status, Streaming};

use super::chunk::Sealed;
use super::dial::Dialer;
use super::error::Error;
use crate::wire::{RawCodec, pb};

/// What a streaming RPC sends back for each item.
pub(super) trait Reply: Sized + Send + 'static {
    const RPC: &'static str;

    /// The replies in one response, and the count of all if it is the summary.
    fn unpack(response: Bytes) -> Result<(Vec<Self>, Option<u64>), Error>;

    /// Its item's position.
    fn index(&mut self) -> &mut u64;
}

impl Reply for pb::CaseResult {
    const RPC: &'static str = "/gridjudge.v1.JudgeService/Evaluate";

    fn unpack(response: Bytes) -> Result<(Vec<Self>, Option<u64>), Error> {
        let response = pb::EvaluateResponse::decode(&*response)?;
        Ok((response.results, response.summary.map(|summary| summary.cases)))
    }

    fn index(&mut self) -> &mut u64 {
        &mut self.index
    }
}

impl Reply for pb::Report {
    const RPC: &'static str = "/gridjudge.v1.JudgeService/Grade";

    fn unpack(response: Bytes) -> Result<(Vec<Self>, Option<u64>), Error> {
        let response = pb::GradeResponse::decode(&*response)?;
        Ok((response.reports, response.summary.map(|summary| summary.submissions)))
    }

    fn index(&mut self) -> &mut u64 {
        &mut self.index
    }
}

pub(super) struct Lane<R> {
    requests: mpsc::Sender<Vec<Bytes>>,
    responses: Streaming<Bytes>,
    answered: u64,
    /// The bytes of the chunks that it has carried.
    pub carried: usize,
    reply: PhantomData<fn() -> R>,
}

impl<R: Reply> Lane<R> {
    /// Starts a call whose first requests are `opening`.
    pub async fn open(dialer: &Dialer, opening: Vec<Bytes>) -> Result<Self, Error> {
        let (requests, queued) = mpsc::channel(1);
        let outgoing =
            stream::iter([opening]).chain(ReceiverStream::new(queued)).flat_map(stream::iter);
        let mut grpc = Grpc::new(dialer.connect());
        grpc.ready().await?;
        let call = grpc.streaming(
            dialer.request(outgoing.boxed()),
            PathAndQuery::from_static(R::RPC),
            RawCodec,
        );
        let responses = call.await?.into_inner();
        Ok(Self { requests, responses, answered: 0, carried: 0, reply: PhantomData })
    }

    /// The next response, which is due.
    pub async fn response(&mut self) -> Result<Bytes, Error> {
        let response = self.responses.message().await?;
        response.ok_or_else(|| Status::unavailable("the stream ended without its summary").into())
    }

    /// Sends the items of `chunk` that have no reply yet, and adds their replies as they come.
    pub async fn exchange(&mut self, chunk: &Sealed, replies: &mut Vec<R>) -> Result<(), Error> {
        let requests = chunk.requests(replies.len());
        self.carried += requests.iter().map(Bytes::len).sum::<usize>();
        // If the call has ended, the responses say why.
        _ = self.requests.send(requests).await;
        while replies.len() < chunk.count() {
            for mut reply in R::unpack(self.response().await?)?.0 {
                if *reply.index() != self.answered || replies.len() == chunk.count() {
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
    pub async fn close(self) -> Result<(), Error> {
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
