//! Calls through the generated client, and with bytes that it would not send.

use std::marker::PhantomData;

use bytes::{BufMut, Bytes};
use futures_util::{Stream, stream};
use gridjudge::wire::pb;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::codec::{Codec, EncodeBuf, Encoder};
use tonic::{Status, Streaming};
use tonic_prost::ProstDecoder;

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

/// Sends any bytes as a message, and decodes responses as usual.
struct AnyBytes<T>(PhantomData<T>);

impl<T: prost::Message + Default + 'static> Codec for AnyBytes<T> {
    type Encode = Bytes;
    type Decode = T;
    type Encoder = Self;
    type Decoder = ProstDecoder<T>;

    fn encoder(&mut self) -> Self {
        Self(PhantomData)
    }

    fn decoder(&mut self) -> Self::Decoder {
        ProstDecoder::new(Default::default())
    }
}

impl<T> Encoder for AnyBytes<T> {
    type Item = Bytes;
    type Error = Status;

    fn encode(&mut self, message: Bytes, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put_slice(&message);
        Ok(())
    }
}

/// Calls `method` with these bytes as its requests.
pub async fn raw<T: prost::Message + Default + 'static>(
    worker: &Worker,
    method: &str,
    requests: Vec<impl Into<bytes::Bytes>>,
) -> Result<Streaming<T>, Status> {
    let requests: Vec<_> = requests.into_iter().map(Into::into).collect();
    raw_stream(worker, method, stream::iter(requests)).await
}

pub async fn raw_stream<T: prost::Message + Default + 'static>(
    worker: &Worker,
    method: &str,
    requests: impl Stream<Item = Bytes> + Send + 'static,
) -> Result<Streaming<T>, Status> {
    let mut grpc = tonic::client::Grpc::new(worker.endpoint().connect().await.unwrap());
    grpc.ready().await.unwrap();
    let path = format!("/gridjudge.v1.JudgeService/{method}").parse().unwrap();
    let codec = AnyBytes(PhantomData);
    let call = grpc.streaming(tonic::Request::new(requests), path, codec);
    call.await.map(tonic::Response::into_inner)
}

pub async fn raw_batch(worker: &Worker, requests: Vec<impl Into<bytes::Bytes>>) -> Batch {
    Batch::read(raw(worker, "Evaluate", requests).await.unwrap()).await
}

/// A length-delimited field.
pub fn field(tag: u32, value: &[u8]) -> Vec<u8> {
    [varint((tag << 3 | 2).into()), varint(value.len() as u64), value.into()].concat()
}

pub fn varint(value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    prost::encode_length_delimiter(value as usize, &mut bytes).unwrap();
    bytes
}
