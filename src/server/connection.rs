//! Serves HTTP/2 on one connection.
//!
//! tonic's own transport cannot drop a silent connection or reset a stream, and its deadline timer
//! races ours. So its routes are served with hyper directly.

use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use http::Request;
use hyper::body::Incoming;
use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep_until, timeout_at};
use tokio_rustls::TlsAcceptor;
use tokio_util::io::InspectReader;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tonic::transport::server::TcpConnectInfo;
use tower::ServiceExt;

use super::listener::GREETING;
use super::options::Options;
use crate::transport::{CONNECTION_WINDOW, KEEPALIVE, MAX_FRAME, STREAM_WINDOW};

/// The length of what an HTTP/2 client says first. From there on, pings watch the connection.
const PREFACE_BYTES: usize = 24;

/// What every connection is served with.
pub(super) struct Connections {
    routes: Routes,
    tls: Option<TlsAcceptor>,
    http2: http2::Builder<StreamTasks>,
    /// Fires when callers should move to another worker.
    pub go_away: CancellationToken,
}

impl Connections {
    pub fn new(routes: Routes, tls: Option<TlsAcceptor>, options: &Options) -> Self {
        let mut http2 = http2::Builder::new(StreamTasks);
        http2
            .timer(TokioTimer::new())
            .initial_connection_window_size(CONNECTION_WINDOW)
            .initial_stream_window_size(STREAM_WINDOW)
            .max_frame_size(MAX_FRAME)
            // Above the limit on calls, so that a caller hears UNAVAILABLE and is not left to queue.
            .max_concurrent_streams(options.max_calls.saturating_mul(2).saturating_add(64))
            .keep_alive_interval(KEEPALIVE)
            .keep_alive_timeout(KEEPALIVE);
        Self { routes: routes.prepare(), tls, http2, go_away: CancellationToken::new() }
    }

    pub async fn serve(self: Arc<Self>, socket: TcpStream, peer: SocketAddr) {
        let greeted_by = Instant::now() + GREETING;
        _ = socket.set_nodelay(true);
        let Some(tls) = &self.tls else { return self.serve_http2(socket, peer, greeted_by).await };
        let handshake =
            self.go_away.run_until_cancelled(timeout_at(greeted_by, tls.accept(socket)));
        if let Some(Ok(Ok(stream))) = handshake.await {
            self.serve_http2(stream, peer, greeted_by).await;
        }
    }

    async fn serve_http2(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin,
        peer: SocketAddr,
        greeted_by: Instant,
    ) {
        let received = AtomicUsize::new(0);
        let mut stream =
            InspectReader::new(stream, |bytes| _ = received.fetch_add(bytes.len(), Relaxed));
        let is_silent = || received.load(Relaxed) < PREFACE_BYTES;
        let service = service_fn(|mut request: Request<Incoming>| {
            let info = TcpConnectInfo { local_addr: None, remote_addr: Some(peer) };
            request.extensions_mut().insert(info);
            self.routes.clone().oneshot(request)
        });
        let mut connection = self.http2.serve_connection(TokioIo::new(&mut stream), service);
        let stays_silent = async {
            sleep_until(greeted_by).await;
            if !is_silent() {
                std::future::pending().await
            }
        };
        tokio::select! {
            biased;
            _ = &mut connection => return,
            () = stays_silent => return,
            () = self.go_away.cancelled() => {}
        }
        if !is_silent() {
            Pin::new(&mut connection).graceful_shutdown();
            _ = connection.await;
            // Closing a socket with bytes unread resets it, and the caller would lose its last results.
            _ = tokio::io::copy(&mut stream, &mut tokio::io::sink()).await;
        }
    }
}

tokio::task_local! {
    static RESET: CancellationToken;
}

/// Runs each stream in a task that a [`Reset`] can end.
#[derive(Clone)]
struct StreamTasks;

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for StreamTasks {
    fn execute(&self, stream: F) {
        let reset = CancellationToken::new();
        tokio::spawn(RESET.scope(reset.clone(), async move {
            tokio::select! {
                biased;
                () = reset.cancelled() => {}
                () = stream => {}
            }
        }));
    }
}

/// Resets an HTTP/2 stream, which is the only way to get back what is queued on it.
pub(super) struct Reset(Option<CancellationToken>);

impl Reset {
    /// It does nothing for a call that did not come through [`Connections`].
    pub fn of_this_stream() -> Self {
        Self(RESET.try_with(CancellationToken::clone).ok())
    }

    pub fn fire(self) {
        self.0.iter().for_each(CancellationToken::cancel);
    }
}
