//! A server that describes itself as a worker does, and answers streaming calls from a script.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytes::Bytes;
use futures_util::{Stream, StreamExt};
use gridjudge::server::Server;
use gridjudge::wire::pb;
use http_body::Frame;
use http_body_util::{BodyStream, StreamBody};
use prost::Message;
use tokio::net::TcpListener;
use tokio_stream::wrappers::TcpListenerStream;
use tonic::Code;
use tonic::body::Body;
use tower::ServiceExt;

/// A piece of a response's body, or its trailers.
pub type Piece = Frame<Bytes>;

/// Its URL. `script` gets the number of the streaming call, from 0.
pub async fn faulty<S: Stream<Item = Piece> + Send + 'static>(
    script: impl Fn(usize) -> S + Send + Sync + 'static,
) -> String {
    let routes = Server::new(Default::default()).unwrap().routes();
    let (script, calls) = (Arc::new(script), Arc::new(AtomicUsize::new(0)));
    let service = tower::service_fn(move |request: http::Request<Body>| {
        let (routes, script, calls) = (routes.clone(), Arc::clone(&script), Arc::clone(&calls));
        async move {
            if request.uri().path().ends_with("/Describe") {
                return routes.oneshot(request).await;
            }
            tokio::spawn(BodyStream::new(request.into_body()).take_while(is_ok).count());
            let pieces = script(calls.fetch_add(1, Ordering::Relaxed)).map(Ok::<_, Infallible>);
            Ok(http::Response::new(Body::new(StreamBody::new(pieces))))
        }
    });
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let incoming = TcpListenerStream::new(listener);
    tokio::spawn(tonic::transport::Server::builder().serve_with_incoming(service, incoming));
    url
}

fn is_ok<T, E>(result: &Result<T, E>) -> std::future::Ready<bool> {
    std::future::ready(result.is_ok())
}

/// A message as it travels, with its length before it.
pub fn framed(message: &[u8]) -> Bytes {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat().into()
}

pub fn message(message: &impl Message) -> Piece {
    Frame::data(framed(&message.encode_to_vec()))
}

pub fn ending(code: Code) -> Piece {
    let status = (http::HeaderName::from_static("grpc-status"), (code as i32).into());
    Frame::trailers(http::HeaderMap::from_iter([status]))
}

/// A response with the answer 4 for each of these cases.
pub fn results(indexes: &[u64]) -> pb::EvaluateResponse {
    let answer = pb::Answer { value: Some(pb::answer::Value::Json("\"4\"".into())) };
    let result = |&index| pb::CaseResult {
        index,
        problem: pb::Problem::Ball.into(),
        outcome: Some(pb::case_result::Outcome::Answer(answer.clone())),
        ..Default::default()
    };
    pb::EvaluateResponse { results: indexes.iter().map(result).collect(), summary: None }
}
