//! Makes connections, and calls on them.

use std::convert::Infallible;
use std::error::Error as _;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::{self, StreamExt};
use http_body::Frame;
use http_body_util::{BodyExt, BodyStream, StreamBody};
use tonic::body::Body;
use tonic::transport::{ClientTlsConfig, Endpoint, Uri};
use tonic::{Code, Request, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tower::util::BoxCloneSyncService;
use tower::{Service, ServiceExt};

use super::error::Error;
use super::mistakes;
use super::pulse::{Pulse, SILENCE};
use super::retry::{Backoff, DEFAULT_RETRIES, OnWait};
use crate::transport::{CONNECTION_WINDOW, KEEPALIVE, STREAM_WINDOW, Token};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// In TLS 1.3, a refused client certificate shows only as a connection that breaks after the
/// handshake. This many in a row are no accident.
const TLS_HANG_UPS: u32 = 3;
/// HTTP/2 hands over only whole frames, so on a slow link a larger one would look like silence.
const FRAME_BYTES: usize = 64 << 10;

/// How to reach workers.
#[derive(Debug, Clone)]
pub struct Options {
    /// The bearer token to send.
    pub token: Option<Token>,
    /// The trust roots and client certificate for an `https` URL. By default, the system's roots.
    pub tls: Option<ClientTlsConfig>,
    /// The most streams at one time, and so the most workers that one batch keeps busy.
    pub streams: usize,
    /// How often in a row a stream may fail without progress before the batch does. Thirty
    /// seconds of silence count as ten.
    pub retries: u32,
    /// Who to tell that the client is waiting for a worker.
    pub on_wait: Option<OnWait>,
}

impl Default for Options {
    fn default() -> Self {
        Self { token: None, tls: None, streams: 4, retries: DEFAULT_RETRIES, on_wait: None }
    }
}

pub(super) type Connection = BoxCloneSyncService<http::Request<Body>, http::Response<Body>, Status>;

/// A source of connections.
#[derive(Clone)]
pub(super) struct Dialer {
    connect: Arc<dyn Fn() -> Connection + Send + Sync>,
    pub options: Options,
    /// `None` in this process.
    uri: Option<Uri>,
}

impl Dialer {
    pub fn remote(url: &str, options: Options) -> Result<Self, Error> {
        let endpoint = endpoint(url, options.tls.clone())?;
        let uri = Some(endpoint.uri().clone());
        let connect = move || {
            let channel = endpoint
                .connect_lazy()
                .map_request(in_small_frames)
                .map_response(without_error_page);
            Connection::new(channel.map_err(|error| Status::from_error(error.into())))
        };
        Ok(Self { connect: Arc::new(connect), options, uri })
    }

    pub fn in_process<S>(service: S, options: Options) -> Self
    where
        S: Service<http::Request<Body>, Response = http::Response<Body>, Error = Infallible>,
        S: Clone + Send + Sync + 'static,
        S::Future: Send,
    {
        let connection = Connection::new(service.map_err(|never| match never {}));
        Self { connect: Arc::new(move || connection.clone()), options, uri: None }
    }

    /// Whether there may be other workers to move to.
    pub fn is_remote(&self) -> bool {
        self.uri.is_some()
    }

    /// A new connection, so that a balancer that places only connections has a choice to make.
    pub fn connect(&self) -> (Connection, Pulse) {
        let pulse = Pulse::new();
        let heard = pulse.clone();
        let listen = move |response: http::Response<Body>| {
            heard.beat();
            response.map(|body| Body::new(body.inspect_frame(move |_| heard.beat())))
        };
        (Connection::new((self.connect)().map_response(listen)), pulse)
    }

    /// Makes a unary call as the first on a new connection, where wrong TLS settings show.
    pub async fn ask<T: Clone, R, F: Future<Output = Result<tonic::Response<R>, Status>>>(
        &self,
        message: T,
        deadline: Duration,
        call: impl Fn(Connection, Request<T>) -> F,
    ) -> Result<R, Error> {
        for _ in 0..TLS_HANG_UPS {
            let ((connection, pulse), mut request) =
                (self.connect(), self.request(message.clone()));
            request.set_timeout(deadline);
            let status = match pulse.watch(deadline, call(connection, request)).await {
                Ok(response) => return Ok(response.into_inner()),
                Err(status) if status.code() == Code::Unimplemented => {
                    return Err(mistakes::no_worker(&status));
                }
                Err(status) => status,
            };
            let mistake = match self.uri.as_ref().filter(|_| mistakes::is_hang_up(&status)) {
                Some(uri) if uri.scheme_str() == Some("https") => continue,
                Some(uri) => mistakes::in_protocol(uri).await,
                None => mistakes::in_handshake(&status),
            };
            return Err(mistake.unwrap_or(status.into()));
        }
        Err(mistakes::client_certificate())
    }

    pub fn backoff(&self) -> Backoff {
        Backoff::new(self.options.retries, self.options.on_wait.clone())
    }

    pub fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(token) = &self.options.token {
            token.attach(request.metadata_mut());
        }
        request
    }
}

fn in_small_frames(request: http::Request<Body>) -> http::Request<Body> {
    let cut = |frame: Result<Frame<Bytes>, Status>| {
        stream::iter(match frame.map(Frame::into_data) {
            Ok(Ok(data)) => data
                .chunks(FRAME_BYTES)
                .map(|piece| Ok(Frame::data(data.slice_ref(piece))))
                .collect(),
            Ok(Err(trailers)) => vec![Ok(trailers)],
            Err(status) => vec![Err(status)],
        })
    };
    request.map(|body| Body::new(StreamBody::new(BodyStream::new(body).flat_map(cut))))
}

/// A balancer with no worker answers 503 with a page of HTML. tonic would take that for a broken
/// message; without it, tonic goes by the HTTP status, and the call is UNAVAILABLE.
fn without_error_page(response: http::Response<Body>) -> http::Response<Body> {
    if response.status().is_success() { response } else { response.map(|_| Body::empty()) }
}

/// Asks the standard health service, once, whether the worker at `url` takes calls.
pub async fn is_serving(url: &str, options: Options, deadline: Duration) -> Result<bool, Error> {
    let check = async |connection, request| HealthClient::new(connection).check(request).await;
    let dialer = Dialer::remote(url, options)?;
    let response = dialer.ask(HealthCheckRequest::default(), deadline, check).await?;
    Ok(response.status() == ServingStatus::Serving)
}

fn endpoint(url: &str, tls: Option<ClientTlsConfig>) -> Result<Endpoint, Error> {
    let unusable =
        |cause: &dyn std::fmt::Display| Error::Setup(format!("cannot use {url:?}: {cause}"));
    let scheme = match (url.contains("://"), &tls) {
        (true, _) => "",
        (false, Some(_)) => "https://",
        (false, None) => "http://",
    };
    let uri: Uri = format!("{scheme}{url}").parse().map_err(|error| unusable(&error))?;
    let tls = match (uri.scheme_str(), tls) {
        (Some("https"), tls) => {
            Some(tls.unwrap_or_else(|| ClientTlsConfig::new().with_native_roots()))
        }
        (Some("http"), None) => None,
        (Some("http"), Some(_)) => return Err(unusable(&"TLS options need an https URL")),
        _ => return Err(unusable(&"expected http://HOST:PORT or https://HOST:PORT")),
    };
    let endpoint = Endpoint::from(uri)
        .connect_timeout(CONNECT_TIMEOUT)
        .initial_connection_window_size(CONNECTION_WINDOW)
        .initial_stream_window_size(STREAM_WINDOW)
        .max_frame_size(FRAME_BYTES as u32)
        .http2_keep_alive_interval(KEEPALIVE)
        .keep_alive_timeout(KEEPALIVE);
    let Some(tls) = tls else { return Ok(endpoint) };
    // The call has given up by then. This frees its socket.
    let tls = tls.timeout(SILENCE);
    endpoint.tls_config(tls).map_err(|error| unusable(&error.source().unwrap_or(&error)))
}
