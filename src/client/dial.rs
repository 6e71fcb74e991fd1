//! Makes connections, and calls on them.

use std::convert::Infallible;
use std::error::Error as _;
use std::sync::Arc;
use std::time::Duration;

use tonic::body::Body;
use tonic::transport::{ClientTlsConfig, Endpoint, Uri};
use tonic::{Request, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;
use tower::util::BoxCloneSyncService;
use tower::{Service, ServiceExt};

use super::error::Error;
use crate::transport::{CONNECTION_WINDOW, KEEPALIVE, MAX_FRAME, STREAM_WINDOW, Token};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// How to reach workers.
#[derive(Debug, Clone)]
pub struct Options {
    /// The bearer token to send.
    pub token: Option<Token>,
    /// The trust roots and client certificate for an `https` URL. By default, the system's roots.
    pub tls: Option<ClientTlsConfig>,
    /// The most streams at one time, and so the most workers that one batch keeps busy.
    pub streams: usize,
    /// How often in a row a stream may fail without progress before the batch does.
    pub retries: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { token: None, tls: None, streams: 4, retries: 8 }
    }
}

pub(super) type Connection = BoxCloneSyncService<http::Request<Body>, http::Response<Body>, Status>;

/// A source of connections.
#[derive(Clone)]
pub(super) struct Dialer {
    connect: Arc<dyn Fn() -> Connection + Send + Sync>,
    pub options: Options,
    /// Whether there may be other workers to move to.
    pub remote: bool,
}

impl Dialer {
    pub fn remote(url: &str, options: Options) -> Result<Self, Error> {
        let endpoint = endpoint(url, options.tls.clone())?;
        let connect = move || {
            let channel = endpoint.connect_lazy().map_response(without_error_page);
            Connection::new(channel.map_err(|error| Status::from_error(error.into())))
        };
        Ok(Self { connect: Arc::new(connect), options, remote: true })
    }

    pub fn in_process<S>(service: S, options: Options) -> Self
    where
        S: Service<http::Request<Body>, Response = http::Response<Body>, Error = Infallible>,
        S: Clone + Send + Sync + 'static,
        S::Future: Send,
    {
        let connection = Connection::new(service.map_err(|never| match never {}));
        Self { connect: Arc::new(move || connection.clone()), options, remote: false }
    }

    /// A new connection, so that a balancer that places only connections has a choice to make.
    pub fn connect(&self) -> Connection {
        (self.connect)()
    }

    pub fn request<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        if let Some(token) = &self.options.token {
            token.attach(request.metadata_mut());
        }
        request
    }
}

/// A balancer with no worker answers 503 with a page of HTML. tonic would take that for a broken
/// message; without it, tonic goes by the HTTP status, and the call is UNAVAILABLE.
fn without_error_page(response: http::Response<Body>) -> http::Response<Body> {
    if response.status().is_success() { response } else { response.map(|_| Body::empty()) }
}

/// Asks the standard health service, once, whether the worker at `url` takes calls.
pub async fn is_serving(url: &str, options: Options) -> Result<bool, Error> {
    let mut health = HealthClient::new(Dialer::remote(url, options)?.connect());
    let response = health.check(HealthCheckRequest::default()).await?;
    Ok(response.get_ref().status() == ServingStatus::Serving)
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
        .max_frame_size(MAX_FRAME)
        .http2_keep_alive_interval(KEEPALIVE)
        .keep_alive_timeout(KEEPALIVE);
    let Some(tls) = tls else { return Ok(endpoint) };
    endpoint.tls_config(tls).map_err(|error| unusable(&error.source().unwrap_or(&error)))
}
