//! Puts the services together, serves them, and shuts down on time.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;
use tonic::Request;
use tonic::server::NamedService;
use tonic::service::Routes;
use tonic::service::interceptor::InterceptedService;
use tonic_health::ServingStatus;

use super::access::{authenticate, is_anonymous, is_exposed};
use super::connection::Connections;
use super::gate::Gate;
use super::listener::Listener;
use super::metrics::Metrics;
use super::monitor;
use super::options::Options;
use super::service::Judge;
use super::tls::Tls;
use crate::limits::MIB;
use crate::pipeline::{Budget, Engine};
use crate::wire::DESCRIPTORS;

/// How long connections get to take their last responses. One with a health watch never closes.
const FAREWELL: Duration = Duration::from_secs(2);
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
    Tls(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// The memory budget has no room for one largest request.
    #[error(
        "the memory budget is too small for one largest request; \
         raise --max-memory-mib to {least_mib} or more, or lower --max-request-mib"
    )]
    Budget {
        /// The least budget that would do.
        least_mib: usize,
    },
    /// The socket failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// A worker whose threads are running.
pub struct Server {
    gate: Arc<Gate>,
}

impl Server {
    /// Starts the worker's threads.
    pub fn new(options: Options) -> Result<Self, ServeError> {
        let least = Budget::least_for(options.max_request_bytes);
        if options.memory_bytes() < least {
            return Err(ServeError::Budget { least_mib: least / MIB });
        }
        let metrics = Metrics::new();
        let engine =
            Engine::new(options.workers, metrics.job_observer()).map_err(ServeError::Pool)?;
        Ok(Self { gate: Arc::new(Gate::new(options, metrics, engine)) })
    }

    /// `JudgeService` alone, for a client in the same process or a server of your own.
    pub fn routes(&self) -> Routes {
        Routes::new(Judge(Arc::clone(&self.gate)))
    }

    /// Serves gRPC on `listener` and metrics on `monitor`, until `shutdown` and the drain after it.
    pub async fn run(
        self,
        listener: TcpListener,
        monitor: Option<TcpListener>,
        shutdown: impl Future<Output = ()>,
    ) -> Result<(), ServeError> {
        let (gate, address) = (&self.gate, listener.local_addr()?);
        let options = &gate.options;
        if is_exposed(address) && is_anonymous(options) && !options.allow_anonymous {
            return Err(ServeError::Anonymous(address));
        }
        let tls = options.tls.as_ref().map(Tls::acceptor).transpose().map_err(ServeError::Tls)?;
        let (health, health_service) = tonic_health::server::health_reporter();
        health.set_service_status(Judge::NAME, ServingStatus::Serving).await;
        let routes = self
            .with_reflection(self.routes())
            .add_service(health_service.max_decoding_message_size(SMALL_REQUEST_BYTES));

        let metrics =
            monitor.as_ref().map(TcpListener::local_addr).transpose()?.map(tracing::field::display);
        let _monitor = monitor.map(|listener| {
            let serving = monitor::serve(Listener::new(listener), Arc::clone(gate));
            AbortOnDropHandle::new(tokio::spawn(serving))
        });
        let (workers, version) = (options.workers.get(), crate::VERSION);
        tracing::info!(%address, metrics, workers, tls = tls.is_some(), version, "listening");

        let connections = Arc::new(Connections::new(routes, tls, options));
        let (mut listener, mut open) = (Listener::new(listener), JoinSet::new());
        let accept = async {
            loop {
                let (socket, peer) = listener.accept().await;
                open.spawn(Arc::clone(&connections).serve(socket, peer));
                while open.try_join_next().is_some() {}
            }
        };
        tokio::select! {
            () = shutdown => {}
            () = accept => {}
        }

        // A stock channel moves on only after GOAWAY, and comes back if the port still accepts.
        drop(listener);
        gate.close();
        connections.go_away.cancel();
        tracing::info!(calls = gate.calls_in_flight(), "draining");
        for service in ["", Judge::NAME] {
            health.set_service_status(service, ServingStatus::NotServing).await;
        }
        gate.drain().await;
        _ = tokio::time::timeout(FAREWELL, open.join_all()).await;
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
        let gate = Arc::clone(&self.gate);
        let guard =
            move |request: Request<()>| match authenticate(&gate.options, request.metadata()) {
                Ok(()) => Ok(request),
                Err(ending) => Err(ending.status()),
            };
        let v1 = builder().build_v1().expect(SOUND).max_decoding_message_size(SMALL_REQUEST_BYTES);
        let v1alpha =
            builder().build_v1alpha().expect(SOUND).max_decoding_message_size(SMALL_REQUEST_BYTES);
        routes
            .add_service(InterceptedService::new(v1, guard.clone()))
            .add_service(InterceptedService::new(v1alpha, guard))
    }
}
