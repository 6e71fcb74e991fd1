//! One call: its timers, and the account of how it ended.

use std::net::SocketAddr;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use tokio_util::task::task_tracker::TaskTrackerToken;
use tonic::Code;
use tonic::metadata::MetadataMap;

use super::access::authenticate;
use super::activity::Intake;
use super::ending::{Ending, code_name};
use super::gate::{Gate, Seat};
use crate::pipeline::{Fault, Tally};

/// How often a call's clock is read.
const TICK: Duration = Duration::from_millis(250);
/// While the worker is stopping, an idle stream is ended after this long.
const IDLE_WHILE_DRAINING: Duration = Duration::from_secs(2);

/// An RPC of the service.
#[derive(Debug, Clone, Copy)]
pub(super) enum Method {
    Unary(&'static str),
    /// Each call gets a line in the log.
    Streaming(&'static str),
}

/// A call in progress. When it is dropped it is counted and logged; as cancelled, unless it was
/// finished.
pub(super) struct Call {
    record: Record,
    pub presence: Arc<Presence>,
    deadline: Option<Instant>,
}

/// Keeps a call's memory on the books, for as long as any of it may be in use.
pub(super) struct Presence {
    pub gate: Arc<Gate>,
    pub seat: Arc<Seat>,
}

impl Deref for Presence {
    type Target = Seat;

    fn deref(&self) -> &Seat {
        &self.seat
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        self.gate.leave(&self.seat);
    }
}

impl Call {
    /// Lets a call in or turns it away, before any of its messages is read.
    pub fn admit(
        gate: &Arc<Gate>,
        method: Method,
        peer: Option<SocketAddr>,
        metadata: &MetadataMap,
    ) -> Result<Self, Ending> {
        let mut record = Record {
            gate: Arc::clone(gate),
            method,
            peer,
            started: Instant::now(),
            outcome: Err(Fault::Abandoned.into()),
            counts: (0, 0),
            _tracked: gate.calls.token(),
        };
        let seat = authenticate(&gate.options, metadata).and_then(|()| gate.enter());
        let seat = seat.inspect_err(|ending| record.outcome = Err(ending.clone()))?;
        let deadline = timeout(metadata).and_then(|timeout| record.started.checked_add(timeout));
        Ok(Self { record, presence: Arc::new(Presence { gate: Arc::clone(gate), seat }), deadline })
    }

    /// Runs `work` until the call has to end.
    pub async fn supervise<T>(
        &self,
        work: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Ending> {
        let deadline = async {
            match self.deadline {
                Some(deadline) => tokio::time::sleep_until(deadline).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            outcome = work => Ok(outcome?),
            // Busy work uses up the task's turn, which must not keep these from being seen.
            ending = tokio::task::unconstrained(async {
                tokio::select! {
                    biased;
                    () = self.presence.gate.stop.cancelled() => Ending::ShuttingDown,
                    () = deadline => Ending::Deadline,
                    ending = self.presence.evicted() => ending,
                    ending = self.watch() => ending,
                }
            }) => Err(ending),
        }
    }

    /// Waits until the caller has kept the worker waiting for too long.
    async fn watch(&self) -> Ending {
        let (gate, stall) = (&self.presence.gate, self.presence.gate.options.stall);
        loop {
            tokio::time::sleep(TICK).await;
            let state = self.presence.activity.state();
            let idle_while_draining = gate.draining().unwrap_or_default().min(state.silent());
            match (state.unread, state.intake) {
                (1.., _) if state.silent() >= stall => return Ending::Unread(stall),
                (0, Intake::Due) if state.silent() >= stall => return Ending::Unsent(stall),
                (0, _) if idle_while_draining >= IDLE_WHILE_DRAINING => {
                    return Ending::ShuttingDown;
                }
                _ => {}
            }
        }
    }

    pub fn count(&mut self, tally: &Tally) {
        self.record.counts = (tally.items, tally.errors);
    }

    pub fn finish(mut self, outcome: Result<(), Ending>) {
        self.record.outcome = outcome;
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.presence.gate.end(&self.presence);
    }
}

/// What is counted and logged when it is dropped.
struct Record {
    gate: Arc<Gate>,
    method: Method,
    peer: Option<SocketAddr>,
    started: Instant,
    outcome: Result<(), Ending>,
    /// Results sent, and the errors among them.
    counts: (u64, u64),
    _tracked: TaskTrackerToken,
}

impl Drop for Record {
    fn drop(&mut self) {
        let code = self.outcome.as_ref().map_or_else(Ending::code, |()| Code::Ok);
        let (status, elapsed) = (code_name(code), self.started.elapsed());
        let (Method::Unary(method) | Method::Streaming(method)) = self.method;
        self.gate.metrics.call_ended(method, status, elapsed);
        if matches!(self.method, Method::Streaming(_)) || code == Code::Internal {
            // A string field is quoted and escaped in both log formats.
            let reason = self.outcome.as_ref().err().map(Ending::to_string);
            let (peer, (results, errors)) = (self.peer.map(tracing::field::display), self.counts);
            let millis = elapsed.as_millis() as u64;
            tracing::info!(method, status, peer, results, errors, millis, reason, "call ended");
            if code == Code::Internal {
                tracing::error!(method, reason, "internal fault");
            }
        }
    }
}

/// The `grpc-timeout` header: up to eight digits, then a unit. It is cut a little, so that our
/// status arrives before the caller's own timer cancels the call.
fn timeout(metadata: &MetadataMap) -> Option<Duration> {
    const HEAD_START: Duration = Duration::from_millis(20);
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
    let timeout = unit.checked_mul(amount.parse().ok()?)?;
    Some(timeout - HEAD_START.min(timeout / 10))
}
