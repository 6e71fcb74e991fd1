//! When to try again, and when to give up.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use super::error::Error;
use super::pulse::SILENCE;

/// Enough for 36 to 48 seconds: a worker's whole drain, and its restart.
pub(super) const DEFAULT_RETRIES: u32 = 20;
const FIRST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// A silence uses up the retries that would have taken as long.
const SILENCE_COST: u32 = (SILENCE.as_secs() / LONGEST_WAIT.as_secs()) as u32;
/// Up to this many retries are over within a second, and are not worth a word.
const QUIET_RETRIES: u32 = 3;
const BETWEEN_NOTICES: Duration = Duration::from_secs(15);

/// Hears that a client is waiting for a worker, and why: after about a second of failures, and then
/// at most every 15 seconds.
#[derive(Clone)]
pub struct OnWait {
    hook: Arc<dyn Fn(&Error) + Send + Sync>,
    last: Arc<Mutex<Option<Instant>>>,
}

impl OnWait {
    /// `hook` runs in the client's tasks, so it should not block.
    pub fn new(hook: impl Fn(&Error) + Send + Sync + 'static) -> Self {
        Self { hook: Arc::new(hook), last: Arc::default() }
    }

    fn tell(&self, error: &Error) {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if last.is_none_or(|last| last.elapsed() >= BETWEEN_NOTICES) {
            *last = Some(Instant::now());
            (self.hook)(error);
        }
    }
}

impl fmt::Debug for OnWait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("OnWait(..)")
    }
}

/// Counts failures in a row.
pub(super) struct Backoff {
    retries: u32,
    on_wait: Option<OnWait>,
    failures: Failures,
}

#[derive(Default)]
struct Failures {
    attempts: u32,
    retries_used: u32,
    /// The attempts that were cut off on the way.
    cuts: u32,
}

impl Backoff {
    pub fn new(retries: u32, on_wait: Option<OnWait>) -> Self {
        Self { retries, on_wait, failures: Failures::default() }
    }

    /// Progress was made, so earlier failures no longer count.
    pub fn reset(&mut self) {
        self.failures = Failures::default();
    }

    /// How long to wait after an attempt to send `bytes`, or the error if it was the last.
    pub fn after(&mut self, error: Error, bytes: usize) -> Result<Duration, Error> {
        let (cost, was_cut) = (if error.is_silence() { SILENCE_COST } else { 1 }, error.is_cut());
        let Error::Unavailable { last, .. } = error else { return Err(error) };
        let Failures { attempts, retries_used, cuts } = &mut self.failures;
        *attempts = attempts.saturating_add(1);
        *cuts = cuts.saturating_add(was_cut.into());
        let error = match *attempts {
            attempts @ 2.. if attempts == *cuts && bytes > 0 => {
                Error::Cut { bytes, attempts, last }
            }
            attempts => Error::Unavailable { attempts, last },
        };
        if *retries_used >= self.retries {
            return Err(error);
        }
        *retries_used = retries_used.saturating_add(cost);
        if let Some(on_wait) = self.on_wait.as_ref().filter(|_| *retries_used > QUIET_RETRIES) {
            on_wait.tell(&error);
        }
        let wait = FIRST_WAIT.saturating_mul(2_u32.saturating_pow(*attempts - 1)).min(LONGEST_WAIT);
        // From 75% to 100%, so that callers who failed together do not return together.
        Ok(wait * (75 + (RandomState::new().hash_one(()) % 26) as u32) / 100)
    }
}

#[cfg(test)]
mod tests {
    use tonic::Status;

    use super::*;

    /// The waits until it gives up, and why it did.
    fn run(retries: u32, status: &Status) -> (Vec<Duration>, String) {
        let (mut backoff, mut waits) = (Backoff::new(retries, None), Vec::new());
        loop {
            match backoff.after(status.clone().into(), 1) {
                Ok(wait) => waits.push(wait),
                Err(error) => return (waits, error.to_string()),
            }
        }
    }

    #[test]
    fn the_default_outlasts_a_drain_and_a_restart() {
        let (waits, error) = run(DEFAULT_RETRIES, &Status::unavailable("gone"));
        assert!(waits[0] <= FIRST_WAIT);
        assert!((36..=48).contains(&waits.iter().sum::<Duration>().as_secs()));
        assert_eq!(error, "no worker answered in 21 attempts: gone");
    }

    #[test]
    fn a_silence_is_retried_less_often() {
        let retried = |retries| run(retries, &Status::deadline_exceeded("")).0.len();
        assert_eq!([0, 1, DEFAULT_RETRIES].map(retried), [0, 1, 2]);
    }

    #[test]
    fn never_repeats_what_was_refused() {
        assert_eq!(run(3, &Status::unauthenticated("no")), (Vec::new(), "no".into()));
    }
}
