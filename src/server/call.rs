//! Admits calls, times them, and accounts for how each one ends.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tokio_util::task::task_tracker::TaskTrackerToken;
use tonic::metadata::MetadataMap;
use tonic::{Code, Request, Status};

use super::access::authenticate;
use super::metrics::Metrics;
use super::options::Options;
use super::status;
use crate::pipeline::{Fault, Tally};

/// An RPC of the service.
#[derive(Debug, Clone, Copy)]
pub(super) enum Method {
    Unary(&'static str),
    /// Each call gets a line in the log.
    Streaming(&'static str),
}

/// What all calls to one worker share.
pub(super) struct Gate {
    pub options: Options,
    pub metrics: Metrics,
    slots: Arc<Semaphore>,
    /// The calls in progress. Closed once the worker is told to stop.
    calls: TaskTracker,
    /// Fires when the grace period is over.
    stop: CancellationToken,
}

impl Gate {
    pub fn new(options: Options, metrics: Metrics) -> Self {
        let slots = Arc::new(Semaphore::new(options.max_calls as usize));
        Self { options, metrics, slots, calls: TaskTracker::new(), stop: CancellationToken::new() }
    }

    /// Lets a call in or turns it away, before any of its messages is read.
    pub fn admit<T>(
        self: &Arc<Self>,
        method: Method,
        request: &Request<T>,
    ) -> Result<Call, Status> {
        let started = Instant::now();
        let mut call = Call {
            gate: Arc::clone(self),
            method,
            peer: request.remote_addr(),
            started,
            deadline: timeout(request.metadata()).and_then(|timeout| started.checked_add(timeout)),
            outcome: Err(Fault::Cancelled),
            counts: (0, 0),
            slot: None,
            _tracked: self.calls.token(),
        };
        match self.slot(request.metadata()) {
            Ok(slot) => call.slot = Some(slot),
            Err(fault) => return call.finish(Err(fault)),
        }
        Ok(call)
    }

    fn slot(&self, metadata: &MetadataMap) -> Result<OwnedSemaphorePermit, Fault> {
        authenticate(&self.options, metadata)?;
        if self.is_draining() {
            return Err(Fault::ShuttingDown);
        }
        Arc::clone(&self.slots).try_acquire_owned().map_err(|_| Fault::Busy(self.options.max_calls))
    }

    pub fn calls_in_flight(&self) -> usize {
        self.options.max_calls as usize - self.slots.available_permits()
    }

    pub fn is_draining(&self) -> bool {
        self.calls.is_closed()
    }

    /// Turns new calls away, gives the others their grace period, and then ends them.
    pub async fn drain(&self) {
        self.calls.close();
        _ = tokio::time::timeout(self.options.drain, self.calls.wait()).await;
        self.stop.cancel();
        self.calls.wait().await;
    }
}

/// One call. It holds its slot until dropped, and is then counted and logged; as cancelled,
/// unless it was finished.
pub(super) struct Call {
    pub gate: Arc<Gate>,
    method: Method,
    peer: Option<SocketAddr>,
    started: Instant,
    deadline: Option<Instant>,
    outcome: Result<(), Fault>,
    /// Results sent, and the errors among them.
    counts: (u64, u64),
    slot: Option<OwnedSemaphorePermit>,
    _tracked: TaskTrackerToken,
}

impl Call {
    /// Runs `work` until the call's deadline or the worker's stop. tonic's own timer does not
    /// cover a response stream.
    pub async fn in_time<T>(
        &self,
        work: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        let deadline = async {
            match self.deadline {
                Some(deadline) => tokio::time::sleep_until(deadline).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            () = self.gate.stop.cancelled() => Err(Fault::ShuttingDown),
            () = deadline => Err(Fault::Deadline),
            outcome = work => outcome,
        }
    }

    pub fn count(&mut self, tally: &Tally) {
        self.counts = (tally.items, tally.errors);
    }

    pub fn finish<T>(mut self, outcome: Result<T, Fault>) -> Result<T, Status> {
        self.outcome = outcome.as_ref().map(drop).map_err(Fault::clone);
        outcome.map_err(|fault| status::status(&fault))
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        let code = self.outcome.as_ref().map_or_else(status::code, |()| Code::Ok);
        let (status, elapsed) = (status::name(code), self.started.elapsed());
        let (Method::Unary(method) | Method::Streaming(method)) = self.method;
        self.gate.metrics.call_ended(method, status, elapsed);
        if matches!(self.method, Method::Streaming(_)) || code == Code::Internal {
            // A string field is quoted and escaped in both log formats.
            let reason = self.outcome.as_ref().err().map(Fault::to_string);
            let (peer, (results, errors)) = (self.peer.map(tracing::field::display), self.counts);
            let millis = elapsed.as_millis() as u64;
            tracing::info!(method, status, peer, results, errors, millis, reason, "call ended");
            if code == Code::Internal {
                tracing::error!(method, reason, "internal fault");
            }
        }
    }
}

/// The `grpc-timeout` header: up to eight digits, then a unit.
fn timeout(metadata: &MetadataMap) -> Option<Duration> {
    let header = metadata.get("grpc-timeout")?.to_str().ok()?;
    let (amount, unit) = header.split_at_checked(header.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_hours(1),
        "M" => Duration::from_mins(1),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(amount.parse().ok()?)
}
