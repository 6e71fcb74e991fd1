//! Whose turn it is in a call, and for how long the caller has let it wait.
//!
//! Every timer that blames the caller reads this one clock. It stands still while the worker owes
//! the next move, so a busy worker never makes a caller look slow.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::Instant;

/// Less than this of a request is a trickle, and no progress.
const PROGRESS_BYTES: usize = 512 << 10;

/// What the call's requests are waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Intake {
    /// The worker, or nothing.
    Held,
    /// A request that the caller is free not to send.
    Open,
    /// The rest of a request, or the one request of its call.
    Due,
}

pub(super) struct Activity {
    state: Mutex<State>,
    sent: Notify,
}

#[derive(Clone, Copy)]
pub(super) struct State {
    pub intake: Intake,
    /// Whether a response is being worked out.
    pub solving: bool,
    /// The bytes of the responses that are waiting to be sent.
    pub unread: usize,
    /// When the caller last did anything.
    heard: Instant,
    /// When it last finished a request, sent much of one, or read a response.
    progressed: Instant,
    bytes_since: usize,
}

impl State {
    pub fn is_callers_turn(&self) -> bool {
        self.unread > 0 || self.intake != Intake::Held && !self.solving
    }

    /// For how long the caller has done nothing in its turn.
    pub fn silent(&self) -> Duration {
        if self.is_callers_turn() { self.heard.elapsed() } else { Duration::ZERO }
    }

    /// For how long it has done nothing, or only trickled.
    pub fn idle(&self) -> Duration {
        if self.is_callers_turn() { self.progressed.elapsed() } else { Duration::ZERO }
    }

    fn restart(&mut self) {
        self.heard = Instant::now();
        (self.progressed, self.bytes_since) = (self.heard, 0);
    }
}

impl Activity {
    pub fn new() -> Self {
        let now = Instant::now();
        let state = State {
            intake: Intake::Held,
            solving: false,
            unread: 0,
            heard: now,
            progressed: now,
            bytes_since: 0,
        };
        Self { state: Mutex::new(state), sent: Notify::new() }
    }

    pub fn state(&self) -> State {
        *self.state.lock()
    }

    /// Changes the state. The clock starts when that makes it the caller's turn.
    pub fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        let was_callers_turn = state.is_callers_turn();
        change(&mut state);
        if state.is_callers_turn() && !was_callers_turn {
            state.restart();
        }
    }

    pub fn restart(&self) {
        self.state.lock().restart();
    }

    pub fn received(&self, bytes: usize) {
        let mut state = self.state.lock();
        (state.heard, state.bytes_since) = (Instant::now(), state.bytes_since + bytes);
        if state.bytes_since >= PROGRESS_BYTES {
            state.restart();
        }
    }

    pub fn sent(&self, bytes: usize) {
        self.update(|state| {
            state.unread -= bytes;
            state.restart();
        });
        self.sent.notify_one();
    }

    /// Waits until no more than `bytes` are unread.
    pub async fn read_down_to(&self, bytes: usize) {
        while self.state().unread > bytes {
            self.sent.notified().await;
        }
    }
}
