//! The plain HTTP endpoints for monitoring: `/metrics` and `/healthz`.

use std::convert::Infallible;
use std::sync::Arc;

use http::{HeaderValue, Request, Response, StatusCode, header};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::task::JoinSet;

use super::gate::Gate;
use super::listener::{GREETING, Listener};
use super::metrics::Gauges;

/// Serves until it is dropped.
pub(super) async fn serve(mut listener: Listener, gate: Arc<Gate>) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(GREETING);
    let mut connections = JoinSet::new();
    loop {
        let ((socket, _), gate) = (listener.accept().await, Arc::clone(&gate));
        let service = service_fn(move |request: Request<_>| {
            std::future::ready(Ok::<_, Infallible>(respond(request.uri().path(), &gate)))
        });
        connections.spawn(http.serve_connection(TokioIo::new(socket), service));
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
