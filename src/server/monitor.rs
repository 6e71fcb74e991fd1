//! The plain HTTP endpoints for monitoring: `/metrics` and `/healthz`.

use std::convert::Infallible;
use std::sync::Arc;

use http::{HeaderValue, Request, Response, StatusCode, header};
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto;
use tokio::task::JoinSet;

use super::gate::Gate;
use super::listener::{GREETING, Listener};
use super::metrics::Gauges;

/// Serves until it is dropped.
pub(super) async fn serve(mut listener: Listener, gate: Arc<Gate>) {
    let mut connections = JoinSet::new();
    loop {
        let ((socket, _), gate) = (listener.accept().await, Arc::clone(&gate));
        let service = service_fn(move |request: Request<_>| {
            std::future::ready(Ok::<_, Infallible>(respond(request.uri().path(), &gate)))
        });
        // A probe takes a moment, so no connection needs to last. HAProxy may probe over HTTP/2.
        connections.spawn(tokio::time::timeout(GREETING, async {
            let mut http = auto::Builder::new(TokioExecutor::new());
            http.http1().keep_alive(false);
            http.serve_connection(TokioIo::new(socket), service).await
        }));
        while connections.try_join_next().is_some() {}
    }
}

fn respond(path: &str, gate: &Gate) -> Response<String> {
    const TEXT: &str = "text/plain; charset=utf-8";
    let (status, content_type, text) = match path {
        "/metrics" => {
            let text = gate.metrics.render(Gauges {
                calls: gate.calls_in_flight(),
                jobs: gate.engine.jobs_in_flight(),
                memory_bytes: gate.budget.used(),
            });
            (StatusCode::OK, "application/openmetrics-text; version=1.0.0; charset=utf-8", text)
        }
        "/healthz" if gate.draining().is_none() => (StatusCode::OK, TEXT, "SERVING\n".into()),
        "/healthz" => (StatusCode::SERVICE_UNAVAILABLE, TEXT, "NOT_SERVING\n".into()),
        _ => (StatusCode::NOT_FOUND, TEXT, String::new()),
    };
    let mut response = Response::new(text);
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
