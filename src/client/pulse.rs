//! Tells a worker that is busy, or far away, from one that has frozen.
//!
//! A balancer answers HTTP/2 pings itself, so only the bytes of a response show that the worker is
//! alive. A busy one sends heartbeats.

use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use tonic::Status;

/// A worker that owes something and sends nothing for this long has missed at least three heartbeats.
pub(super) const SILENCE: Duration = Duration::from_secs(30);

/// When something last came back on one connection.
#[derive(Clone)]
pub(super) struct Pulse(Arc<Mutex<Instant>>);

impl Pulse {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Instant::now())))
    }

    pub fn beat(&self) {
        *self.last() = Instant::now();
    }

    /// Waits for `work`, but fails with DEADLINE_EXCEEDED once nothing has come for `patience`.
    pub async fn watch<T>(
        &self,
        patience: Duration,
        work: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        let (mut work, mut since) = (pin!(work), Instant::now());
        loop {
            tokio::select! {
                // First, because tonic reports the same deadline as CANCELLED.
                biased;
                () = sleep_until(since + patience) => {}
                outcome = &mut work => return outcome,
            }
            let last = *self.last();
            if last <= since {
                let seconds = patience.as_secs();
                return Err(Status::deadline_exceeded(format!("nothing came for {seconds} s")));
            }
            since = last;
        }
    }

    fn last(&self) -> MutexGuard<'_, Instant> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
