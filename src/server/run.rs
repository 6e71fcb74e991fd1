//! Puts the services together, serves them, and shuts down on time.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use tonic::Request;
use tonic::codec::CompressionEncoding;
use tonic::service::Routes;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::ServerTlsConfig;
use tonic::transport::server::TcpIncoming;
use tonic_health::ServingStatus;

use super::access::{authenticate, is_anonymous, is_exposed};
use super::call::Gate;
use super::generated::judge_service_server::{JudgeServiceServer, SERVICE_NAME};
use super::metrics::Metrics;
use super::monitor;
use super::options::{Options, Tls};
use super::service::Judge;
use super::status::status;
use crate::pipeline::Engine;
use crate::transport::{CONNECTION_WINDOW, KEEPALIVE, MAX_FRAME, STREAM_WINDOW};
use crate::wire::DESCRIPTORS;

/// How long connections get to take their last responses. tonic would wait for ever, for a
/// silent connection or a health watch too.
const FAREWELL: Duration = Duration::from_secs(2);
const TLS_HANDSHAKE: Duration = Duration::from_secs(10);
/// Health and reflection requests hold a name, no more.
const SMALL_REQUEST_BYTES: usize = 4 << 10;

/// Why a worker could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// The address is open to other machines, and nothing keeps them out.
    #[error(
        "{0} is beyond loopback, and whoever can call the worker can get answers; \
         set a token or a client CA, or pass --allow-anonymous"
    )]
    Anonymous(SocketAddr),
    /// The threads could not be started.
    #[error("cannot start the workers")]
    Pool(#[source] std::io::Error),
    /// The TLS material cannot be used.
    #[error("cannot use the TLS certificate, key or client CA")]
    Tls(#[source] tonic::transport::Error),
    /// Serving failed.
    #[error("cannot serve")]
    Transport(#[from] tonic::transport::Error),
    /// The socket failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// A worker whose threads are running.
pub struct Server {
    judge: Judge,
}

impl Server {
    /// Starts the worker's threads.
    pub fn new(options: Options) -> Result<Self, ServeError> {
        let metrics = Metrics::new();
        let engine =
            Engine::new(options.workers, metrics.job_observer()).map_err(ServeError::Pool)?;
        Ok(Self { judge: Judge { gate: Arc::new(Gate::new(options, metrics)), engine } })
    }

    /// `JudgeService` alone, for a client in the same process or a server of your own.
    pub fn routes(&self) -> Routes {
        let service = JudgeServiceServer::new(self.judge.clone())
            .accept_compressed(CompressionEncoding::Gzip)
            .max_decoding_message_size(self.judge.gate.options.max_request_bytes);
        Routes::new(service)
    }

    /// Serves gRPC on `listener` and metrics on `monitor`, until `shutdown` and the drain after it.
    pub async fn run(
        self,
        listener: TcpListener,
        monitor: Option<TcpListener>,
        shutdown: impl Future<Output = ()>,
    ) -> Result<(), ServeError> {
        let (gate, address) = (&self.judge.gate, listener.local_addr()?);
        let options = &gate.options;
        if is_exposed(address) && is_anonymous(options) && !options.allow_anonymous {
            return Err(ServeError::Anonymous(address));
        }
        let mut transport = transport(options)?;
        let (health, health_service) = tonic_health::server::health_reporter();
        health.set_service_status(SERVICE_NAME, ServingStatus::Serving).await;
        let routes = self
            .with_reflection(self.routes())
            .add_service(health_service.max_decoding_message_size(SMALL_REQUEST_BYTES));

        let metrics =
            monitor.as_ref().map(TcpListener::local_addr).transpose()?.map(tracing::field::display);
        let _monitor = monitor.map(|listener| {
            let serving = axum::serve(listener, monitor::router(self.judge.clone()));
            AbortOnDropHandle::new(tokio::spawn(serving.into_future()))
        });
        let (workers, tls) = (options.workers.get(), options.tls.is_some());
        tracing::info!(%address, metrics, workers, tls, version = crate::VERSION, "listening");

        // The socket stays open through the drain, so that probes hear NOT_SERVING.
        let drained = CancellationToken::new();
        let drain = async {
            shutdown.await;
            tracing::info!(calls = gate.calls_in_flight(), "draining");
            for service in ["", SERVICE_NAME] {
                health.set_service_status(service, ServingStatus::NotServing).await;
            }
            gate.drain().await;
            drained.cancel();
            tokio::time::sleep(FAREWELL).await;
        };
        let incoming =
            TcpIncoming::from(listener).with_nodelay(Some(true)).with_keepalive(Some(KEEPALIVE));
        tokio::select! {
            served = transport.add_routes(routes).serve_with_incoming_shutdown(incoming, drained.cancelled()) => served?,
            () = drain => {}
        }
        tracing::info!("stopped");
        Ok(())
    }

    /// Adds both versions of reflection, behind the token.
    fn with_reflection(&self, routes: Routes) -> Routes {
        const SOUND: &str = "the descriptors are compiled in";
        let builder = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        };
        let gate = Arc::clone(&self.judge.gate);
        let guard =
            move |request: Request<()>| match authenticate(&gate.options, request.metadata()) {
                Ok(()) => Ok(request),
                Err(fault) => Err(status(&fault)),
            };
        let v1 = builder().build_v1().expect(SOUND).max_decoding_message_size(SMALL_REQUEST_BYTES);
        let v1alpha =
            builder().build_v1alpha().expect(SOUND).max_decoding_message_size(SMALL_REQUEST_BYTES);
        routes
            .add_service(InterceptedService::new(v1, guard.clone()))
            .add_service(InterceptedService::new(v1alpha, guard))
    }
}

fn transport(options: &Options) -> Result<tonic::transport::Server, ServeError> {
    let transport = tonic::transport::Server::builder()
        .initial_connection_window_size(CONNECTION_WINDOW)
        .initial_stream_window_size(STREAM_WINDOW)
        .max_frame_size(MAX_FRAME)
        // Above the limit on calls, so that a caller hears UNAVAILABLE and is not left to queue.
        .max_concurrent_streams(options.max_calls.saturating_mul(2).saturating_add(64))
        .http2_keepalive_interval(Some(KEEPALIVE))
        .http2_keepalive_timeout(Some(KEEPALIVE));
    let Some(Tls { identity, client_ca }) = options.tls.clone() else { return Ok(transport) };
    let mut tls = ServerTlsConfig::new().identity(identity).timeout(TLS_HANDSHAKE);
    if let Some(client_ca) = client_ca {
        tls = tls.client_ca_root(client_ca);
    }
    transport.tls_config(tls).map_err(ServeError::Tls)
}
