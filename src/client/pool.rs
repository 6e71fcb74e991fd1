//! The open lanes of one batch, which its chunks share when the worker has no call to spare.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use super::lane::Lane;

/// After a further lane could not be opened, none is tried for this long while there are others.
const SHARING: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Pool {
    state: Mutex<State>,
    /// A lane has become idle, or has ended.
    changed: Notify,
}

#[derive(Default)]
struct State {
    idle: Vec<Lane>,
    busy: usize,
    sharing_until: Option<Instant>,
}

/// Counts one lane as at work, until it is dropped.
pub(super) struct Busy<'a>(&'a Pool);

impl Pool {
    /// An idle lane, or `None` if a new one should be opened.
    pub async fn take(&self) -> Option<Lane> {
        loop {
            let changed = self.changed.notified();
            let until = {
                let mut state = self.state();
                if let Some(lane) = state.idle.pop() {
                    return Some(lane);
                }
                state.sharing_until.filter(|&until| state.busy > 0 && Instant::now() < until)?
            };
            _ = timeout_at(until, changed).await;
        }
    }

    pub fn busy(&self) -> Busy<'_> {
        self.state().busy += 1;
        Busy(self)
    }

    pub fn put(&self, lane: Lane) {
        self.state().idle.push(lane);
        self.changed.notify_waiters();
    }

    /// Has chunks wait for the lanes that are open. False if there are none.
    pub fn share(&self) -> bool {
        let mut state = self.state();
        state.sharing_until = Some(Instant::now() + SHARING);
        state.busy + state.idle.len() > 0
    }

    pub async fn until_one_is_idle(&self) {
        loop {
            let changed = self.changed.notified();
            if !self.state().idle.is_empty() {
                return;
            }
            changed.await;
        }
    }

    pub fn take_all_idle(&self) -> Vec<Lane> {
        std::mem::take(&mut self.state().idle)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        self.0.state().busy -= 1;
        self.0.changed.notify_waiters();
    }
}
