//! Calls made frame by frame, for what no gRPC library would do.

use bytes::Bytes;
use h2::client::{ResponseFuture, SendRequest};
use h2::{RecvStream, SendStream};
use tokio::net::TcpStream;
use tonic::Code;

use super::worker::Worker;

#[derive(Clone)]
pub struct Connection(SendRequest<Bytes>);

impl Connection {
    /// Each stream takes `window` bytes of responses before it has to be read.
    pub async fn open(worker: &Worker, window: u32) -> Self {
        let socket = TcpStream::connect(&worker.address).await.unwrap();
        socket.set_nodelay(true).unwrap();
        let mut builder = h2::client::Builder::new();
        builder.initial_window_size(window).initial_connection_window_size(i32::MAX as u32);
        let (sender, connection) = builder.handshake(socket).await.unwrap();
        tokio::spawn(connection);
        Self(sender)
    }

    pub async fn call(&self, method: &str, headers: &[(&str, &str)]) -> Call {
        let mut request =
            http::Request::post(format!("http://worker/gridjudge.v1.JudgeService/{method}"));
        for &(name, value) in [("content-type", "application/grpc")].iter().chain(headers) {
            request = request.header(name, value);
        }
        let mut sender = self.0.clone().ready().await.unwrap();
        let (response, requests) = sender.send_request(request.body(()).unwrap(), false).unwrap();
        Call { requests, response }
    }
}

pub struct Call {
    requests: SendStream<Bytes>,
    response: ResponseFuture,
}

/// A message with its prefix.
pub fn framed(message: &[u8]) -> Bytes {
    [&[0], &(message.len() as u32).to_be_bytes()[..], message].concat().into()
}

impl Call {
    /// False if the call has ended.
    pub fn send(&mut self, bytes: Bytes) -> bool {
        self.requests.send_data(bytes, false).is_ok()
    }

    pub fn close(&mut self) {
        _ = self.requests.send_data(Bytes::new(), true);
    }

    /// The bytes of all responses, and the status; CANCELLED if the stream was reset.
    pub async fn end(self) -> (Vec<u8>, Code) {
        let mut bytes = Vec::new();
        let read = async {
            let (head, mut body): (_, RecvStream) = self.response.await?.into_parts();
            while let Some(data) = body.data().await.transpose()? {
                body.flow_control().release_capacity(data.len())?;
                bytes.extend(data);
            }
            Ok::<_, h2::Error>(body.trailers().await?.unwrap_or(head.headers))
        };
        let code = |trailers: http::HeaderMap| Code::from_bytes(trailers["grpc-status"].as_bytes());
        let code = read.await.map_or(Code::Cancelled, code);
        (bytes, code)
    }
}
