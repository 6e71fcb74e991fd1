//! The plain HTTP endpoints for monitoring: `/metrics` and `/healthz`.

use axum::Router;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::routing::get;
use http::{StatusCode, header};

use super::service::Judge;

pub(super) fn router(judge: Judge) -> Router {
    Router::new().route("/metrics", get(metrics)).route("/healthz", get(health)).with_state(judge)
}

async fn metrics(State(Judge { gate, engine }): State<Judge>) -> impl IntoResponse {
    let text = gate.metrics.render(gate.calls_in_flight(), engine.jobs_in_flight());
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
}

async fn health(State(judge): State<Judge>) -> impl IntoResponse {
    if judge.gate.is_draining() {
        (StatusCode::SERVICE_UNAVAILABLE, "NOT_SERVING\n")
    } else {
        (StatusCode::OK, "SERVING\n")
    }
}
