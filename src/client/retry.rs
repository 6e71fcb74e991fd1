//! When to try again, and when to give up.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use super::error::Error;

const FIRST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// Counts failures in a row.
pub(super) struct Backoff {
    retries: u32,
    failures: u32,
}

impl Backoff {
    pub fn new(retries: u32) -> Self {
        Self { retries, failures: 0 }
    }

    /// Progress was made, so earlier failures no longer count.
    pub fn reset(&mut self) {
        self.failures = 0;
    }

    /// Waits for the next attempt, or returns the error if there is to be none.
    pub async fn after(&mut self, error: Error) -> Result<(), Error> {
        let Error::Unavailable { last, .. } = error else { return Err(error) };
        self.failures += 1;
        if self.failures > self.retries {
            return Err(Error::Unavailable { attempts: self.failures, last });
        }
        let wait =
            FIRST_WAIT.saturating_mul(2_u32.saturating_pow(self.failures - 1)).min(LONGEST_WAIT);
        // From 75% to 125%, so that callers who failed together do not return together.
        let percent = 75 + (RandomState::new().hash_one(()) % 51) as u32;
        tokio::time::sleep(wait * percent / 100).await;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::Instant;
    use tonic::Status;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn waits_longer_each_time_and_then_gives_up() {
        let (mut backoff, start) = (Backoff::new(3), Instant::now());
        for _ in 0..3 {
            backoff.after(Status::unavailable("gone").into()).await.unwrap();
        }
        assert!((525..=880).contains(&start.elapsed().as_millis()));
        let error = backoff.after(Status::unavailable("gone").into()).await.unwrap_err();
        assert_eq!(error.to_string(), "no worker answered in 4 attempts: gone");
    }

    #[tokio::test(start_paused = true)]
    async fn never_repeats_what_was_refused() {
        let refusal = Backoff::new(3).after(Status::unauthenticated("no").into()).await;
        assert!(matches!(refusal, Err(Error::Refused(_))));
    }
}
