//! Prometheus metrics. Every label is a constant of ours, never a caller's text.

use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::log::DROPPED_LINES;
use crate::pipeline::{Outcome, Tally};
use crate::problems::Kind;

type Labels<const N: usize> = [(&'static str, &'static str); N];

pub(super) struct Metrics {
    registry: Registry,
    /// In the order of [`Tally::labels`].
    cases: Vec<Counter>,
    calls: Family<Labels<2>, Counter>,
    call_seconds: Family<Labels<1>, Histogram>,
    calls_in_flight: Gauge,
    jobs_in_flight: Gauge,
    memory_bytes: Gauge,
}

/// What is in use at one moment.
pub(super) struct Gauges {
    pub calls: usize,
    pub jobs: usize,
    pub memory_bytes: usize,
}

impl Metrics {
    pub fn new() -> Self {
        let cases = Family::<Labels<2>, Counter>::default();
        let counter = |(kind, outcome): (Option<Kind>, Outcome)| {
            let problem = kind.map_or("unknown", |kind| kind.spec().name);
            cases.get_or_create_owned(&[("problem", problem), ("outcome", outcome.name())])
        };
        let mut metrics = Self {
            registry: Registry::with_prefix("gridjudge"),
            cases: Tally::labels().map(counter).collect(),
            calls: Family::default(),
            call_seconds: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(1e-4, 4.0, 12))
            }),
            calls_in_flight: Gauge::default(),
            jobs_in_flight: Gauge::default(),
            memory_bytes: Gauge::default(),
        };
        let registry = &mut metrics.registry;
        registry.register("cases", "Cases solved and outputs graded", cases);
        registry.register("calls", "Calls that have ended", metrics.calls.clone());
        registry.register("call_seconds", "How long calls took", metrics.call_seconds.clone());
        registry.register("calls_in_flight", "Calls in progress", metrics.calls_in_flight.clone());
        registry.register(
            "jobs_in_flight",
            "Jobs on the pool or in line",
            metrics.jobs_in_flight.clone(),
        );
        registry.register("memory_bytes", "The budget in use", metrics.memory_bytes.clone());
        registry.register(
            "log_lines_dropped",
            "Lines that nobody read in time",
            DROPPED_LINES.clone(),
        );
        metrics
    }

    /// A function that counts a finished job.
    pub fn job_observer(&self) -> impl Fn(&Tally) + use<> {
        let cases = self.cases.clone();
        move |tally| {
            for (counter, &count) in
                cases.iter().zip(tally.counts()).filter(|(_, count)| **count > 0)
            {
                counter.inc_by(count);
            }
        }
    }

    pub fn call_ended(&self, method: &'static str, status: &'static str, took: Duration) {
        self.calls.get_or_create(&[("method", method), ("status", status)]).inc();
        self.call_seconds.get_or_create(&[("method", method)]).observe(took.as_secs_f64());
    }

    /// All metrics as OpenMetrics text.
    pub fn render(&self, now: Gauges) -> String {
        self.calls_in_flight.set(now.calls as i64);
        self.jobs_in_flight.set(now.jobs as i64);
        self.memory_bytes.set(now.memory_bytes as i64);
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("writing to a string cannot fail");
        text
    }
}
