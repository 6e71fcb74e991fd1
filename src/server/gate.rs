//! Decides which calls are in: it admits new ones, and ends idle ones that are in others' way.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::activity::Activity;
use super::ending::Ending;
use super::metrics::Metrics;
use super::options::Options;
use crate::pipeline::{Account, Budget, Engine, Fault, Share};

/// A call may be idle for this long before it has to make way.
const IDLE: Duration = Duration::from_secs(5);
/// How often a call that waits for memory looks for one that could make way.
const LOOK: Duration = Duration::from_millis(100);

/// What all calls to one worker share.
pub(super) struct Gate {
    pub options: Options,
    pub metrics: Metrics,
    pub engine: Engine,
    pub budget: Arc<Budget>,
    seats: Mutex<Seats>,
    /// The calls in progress.
    pub calls: TaskTracker,
    draining_since: OnceLock<Instant>,
    /// Fires when the grace period is over.
    pub stop: CancellationToken,
}

#[derive(Default)]
struct Seats {
    /// The calls that count towards the limit.
    placed: HashMap<u64, Arc<Seat>>,
    /// Those that have ended, and may still hold unread responses.
    leaving: HashMap<u64, Arc<Seat>>,
    /// The seats so far.
    count: u64,
    last_look: Option<Instant>,
}

/// What the gate knows of one call.
pub(super) struct Seat {
    number: u64,
    pub activity: Activity,
    pub account: Account,
    eviction: Mutex<Option<Ending>>,
    evicted: Notify,
}

impl Seat {
    /// Waits until the call has to make way.
    pub async fn evicted(&self) -> Ending {
        loop {
            if let Some(ending) = self.eviction.lock().take() {
                return ending;
            }
            self.evicted.notified().await;
        }
    }

    fn evict(&self, ending: Ending) {
        // The caller gets as long again to read its last responses and its status.
        self.activity.restart();
        *self.eviction.lock() = Some(ending);
        self.evicted.notify_one();
    }

    fn idle(&self) -> Duration {
        self.activity.state().idle()
    }
}

impl Gate {
    pub fn new(options: Options, metrics: Metrics, engine: Engine) -> Self {
        Self {
            budget: Budget::new(options.memory_bytes()),
            options,
            metrics,
            engine,
            seats: Mutex::default(),
            calls: TaskTracker::new(),
            draining_since: OnceLock::new(),
            stop: CancellationToken::new(),
        }
    }

    /// Gives a call a place, which may be that of the call that has been idle longest.
    pub fn enter(&self) -> Result<Arc<Seat>, Ending> {
        if self.draining().is_some() {
            return Err(Ending::ShuttingDown);
        }
        let mut seats = self.seats.lock();
        if seats.placed.len() >= self.options.max_calls as usize {
            let idlest =
                seats.placed.values().map(|seat| (seat.idle(), seat)).max_by_key(|(idle, _)| *idle);
            let idlest = idlest.filter(|(idle, _)| *idle >= IDLE).map(|(_, seat)| Arc::clone(seat));
            let idlest = idlest.ok_or(Ending::Busy(self.options.max_calls))?;
            seats.unplace(&idlest);
            idlest.evict(Ending::LostItsPlace);
        }
        seats.count += 1;
        let seat = Arc::new(Seat {
            number: seats.count,
            activity: Activity::new(),
            account: self.budget.open(),
            eviction: Mutex::default(),
            evicted: Notify::new(),
        });
        seats.placed.insert(seat.number, Arc::clone(&seat));
        Ok(seat)
    }

    /// Frees the place of a call that has ended.
    pub fn end(&self, seat: &Seat) {
        self.seats.lock().unplace(seat);
        seat.account.stop();
    }

    /// Forgets a call that has ended, and holds no memory worth counting.
    pub fn leave(&self, seat: &Seat) {
        self.seats.lock().leaving.remove(&seat.number);
        seat.account.close();
    }

    /// Waits in turn for a request's share of the budget.
    pub async fn memory_for(&self, seat: &Seat, bytes: usize) -> Result<Share, Fault> {
        let mut granted = match seat.account.admit(bytes) {
            Ok(share) => return Ok(share),
            Err(granted) => granted,
        };
        loop {
            match tokio::time::timeout(LOOK, &mut granted).await {
                Ok(share) => return share.map_err(|_| Fault::Lost),
                Err(_) => self.make_room(),
            }
        }
    }

    fn make_room(&self) {
        let mut seats = self.seats.lock();
        if seats.last_look.is_some_and(|last| last.elapsed() < LOOK) {
            return;
        }
        seats.last_look = Some(Instant::now());
        let all = seats.placed.values().chain(seats.leaving.values());
        let in_the_way = all.filter(|seat| seat.idle() >= IDLE && seat.account.is_in_the_way());
        if in_the_way.map(|seat| seat.evict(Ending::LostItsMemory)).count() == 0 {
            self.budget.break_deadlock();
        }
    }

    pub fn calls_in_flight(&self) -> usize {
        self.seats.lock().placed.len()
    }

    /// For how long the worker has been stopping, if it is.
    pub fn draining(&self) -> Option<Duration> {
        self.draining_since.get().map(Instant::elapsed)
    }

    /// Turns new calls away from now on.
    pub fn close(&self) {
        _ = self.draining_since.set(Instant::now());
        self.calls.close();
    }

    /// Gives the calls in progress their grace period, and then ends them.
    pub async fn drain(&self) {
        _ = tokio::time::timeout(self.options.drain, self.calls.wait()).await;
        self.stop.cancel();
        self.calls.wait().await;
    }
}

impl Seats {
    fn unplace(&mut self, seat: &Seat) {
        self.leaving.extend(self.placed.remove_entry(&seat.number));
    }
}
