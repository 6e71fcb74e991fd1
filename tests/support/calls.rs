//! Calls through the generated client, and with bytes that it would not send.

use bytes::{Buf, BufMut};
use futures_util::{Stream, stream};
use gridjudge::wire::pb;
use prost::encoding::{DecodeContext, WireType};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Status, Streaming};

use super::worker::{Stub, Worker};

pub fn request(cases: impl IntoIterator<Item = pb::TestCase>) -> pb::EvaluateRequest {
    pb::EvaluateRequest { cases: cases.into_iter().collect(), strict: false }
}

/// Every response of a call, and its status unless that is OK.
pub async fn drain<T>(mut responses: Streaming<T>) -> (Vec<T>, Option<Status>) {
    let mut all = Vec::new();
    loop {
        match responses.message().await {
            Ok(Some(response)) => all.push(response),
            end => return (all, end.err()),
        }
    }
}

/// All that an `Evaluate` call gave.
#[derive(Debug)]
pub struct Batch {
    pub results: Vec<pb::CaseResult>,
    pub end: Result<pb::Summary, Status>,
}

impl Batch {
    /// Reads to the end, and checks what every call promises.
    pub async fn read(responses: Streaming<pb::EvaluateResponse>) -> Self {
        let (mut responses, status) = drain(responses).await;
        let end = match status {
            Some(status) => Err(status),
            None => Ok(responses.last_mut().unwrap().summary.take().expect("OK needs a summary")),
        };
        assert!(responses.iter().all(|response| response.summary.is_none()));
        let results: Vec<_> = responses.into_iter().flat_map(|response| response.results).collect();
        assert!(results.iter().zip(0..).all(|(result, index)| result.index == index));
        assert!(end.iter().all(|summary| summary.cases == results.len() as u64));
        Self { results, end }
    }
}

pub async fn stream(
    stub: &Stub,
    requests: impl Stream<Item = pb::EvaluateRequest> + Send + 'static,
) -> Streaming<pb::EvaluateResponse> {
    stub.clone().evaluate(requests).await.unwrap().into_inner()
}

/// An `Evaluate` call that stays open until the sender is dropped.
pub async fn open(
    stub: &Stub,
) -> (mpsc::Sender<pb::EvaluateRequest>, Streaming<pb::EvaluateResponse>) {
    let (sender, requests) = mpsc::channel(1);
    (sender, stream(stub, ReceiverStream::new(requests)).await)
}

/// One result per case.
pub async fn evaluate(
    stub: &Stub,
    cases: impl IntoIterator<Item = pb::TestCase>,
) -> Vec<pb::CaseResult> {
    let request = request(cases);
    let count = request.cases.len();
    let batch = Batch::read(stream(stub, stream::iter([request])).await).await;
    assert_eq!(batch.end.unwrap().cases, count as u64);
    batch.results
}

/// Any bytes, sent as a message.
#[derive(Debug, Clone)]
pub struct Raw(pub bytes::Bytes);

impl prost::Message for Raw {
    fn encode_raw(&self, buffer: &mut impl BufMut) {
        buffer.put_slice(&self.0);
    }

    fn encoded_len(&self) -> usize {
        self.0.len()
    }

    fn merge_field(
        &mut self,
        _: u32,
        _: WireType,
        _: &mut impl Buf,
        _: DecodeContext,
    ) -> Result<(), prost::DecodeError> {
        unreachable!("it is only sent")
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

/// Calls `method` with these bytes as its requests.
pub async fn raw<T: prost::Message + Default + 'static>(
    worker: &Worker,
    method: &str,
    requests: Vec<impl Into<bytes::Bytes>>,
) -> Result<Streaming<T>, Status> {
    let requests: Vec<_> = requests.into_iter().map(|bytes| Raw(bytes.into())).collect();
    raw_stream(worker, method, stream::iter(requests)).await
}

pub async fn raw_stream<T: prost::Message + Default + 'static>(
    worker: &Worker,
    method: &str,
    requests: impl Stream<Item = Raw> + Send + 'static,
) -> Result<Streaming<T>, Status> {
    let mut grpc = tonic::client::Grpc::new(worker.endpoint().connect().await.unwrap());
    grpc.ready().await.unwrap();
    let path = format!("/gridjudge.v1.JudgeService/{method}").parse().unwrap();
    let codec = tonic_prost::ProstCodec::default();
    let call = grpc.streaming(tonic::Request::new(requests), path, codec);
    call.await.map(tonic::Response::into_inner)
}

pub async fn raw_batch(worker: &Worker, requests: Vec<impl Into<bytes::Bytes>>) -> Batch {
    Batch::read(raw(worker, "Evaluate", requests).await.unwrap()).await
}

/// A length-delimited field.
pub fn field(tag: u32, value: &[u8]) -> Vec<u8> {
    let mut field = Vec::new();
    prost::encoding::bytes::encode(tag, &value.to_vec(), &mut field);
    field
}
