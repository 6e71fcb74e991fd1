//! The pool of CPU threads, and how its time is shared out.
//!
//! Two runs of one size can differ a thousandfold in cost, and that shows only as they are solved.
//! So a job works for one slice of time and then goes back in line, and a free thread takes the job
//! whose call has had the least time.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{io, thread};

use parking_lot::{Condvar, Mutex, MutexGuard};
use tokio::sync::oneshot;

use super::tally::Tally;
use crate::wire::protobuf::items::RunSize;

const SLICE: Duration = Duration::from_millis(2);
/// Reading the clock costs a tenth of a tiny case, so it is read once in this many bytes.
const BYTES_PER_LOOK: usize = 2 << 10;

/// The result of a job, when it is ready. Dropping it stops the job at the end of its slice.
pub(super) type Job<T> = oneshot::Receiver<T>;

/// Told of each job's counts as it finishes, whether or not anyone reads its results.
type Observer = dyn Fn(&Tally) + Send + Sync;

/// The threads that all calls share. They end when this is dropped.
pub struct Engine(Arc<Pool>);

struct Pool {
    workers: usize,
    observer: Box<Observer>,
    line: Mutex<Line>,
    /// Idle threads sleep on this. A work-stealing pool would spin between jobs, and has nothing
    /// to offer jobs that never fork.
    has_work: Condvar,
}

#[derive(Default)]
struct Line {
    waiting: Vec<Waiting>,
    running: usize,
    /// The jobs so far.
    count: u64,
    /// The time of the call that was served last. No call has less, so idling earns no credit.
    floor: u64,
    closed: bool,
}

struct Waiting {
    /// The nanoseconds that its call has had.
    spent: Arc<AtomicU64>,
    number: u64,
    /// Works for one slice. True if it has finished.
    work: Box<dyn FnMut(&mut Slice) -> bool + Send>,
}

impl Engine {
    pub fn new(
        workers: NonZeroUsize,
        observer: impl Fn(&Tally) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let engine = Self(Arc::new(Pool {
            workers: workers.get(),
            observer: Box::new(observer),
            line: Mutex::default(),
            has_work: Condvar::new(),
        }));
        for index in 0..workers.get() {
            let pool = Arc::clone(&engine.0);
            thread::Builder::new().name(format!("worker-{index}")).spawn(move || pool.serve())?;
        }
        Ok(engine)
    }

    /// The jobs that are running or in line.
    pub fn jobs_in_flight(&self) -> usize {
        self.0.jobs_in_flight()
    }

    /// How many responses one call may have begun and not sent: enough to fill the pool alone.
    pub fn window(&self) -> usize {
        self.0.window()
    }

    /// A new call's way into the pool.
    pub fn turns(&self) -> Turns {
        Turns { pool: Arc::clone(&self.0), spent: Arc::default() }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.0.line.lock().closed = true;
        self.0.has_work.notify_all();
    }
}

impl Pool {
    fn window(&self) -> usize {
        2 * self.workers + 4
    }

    fn jobs_in_flight(&self) -> usize {
        let line = self.line.lock();
        line.waiting.len() + line.running
    }

    fn serve(&self) {
        const ADVANCE: u64 = SLICE.as_nanos() as u64;
        let mut line = self.line.lock();
        while !line.closed {
            let Some(mut job) = line.take_next() else {
                self.has_work.wait(&mut line);
                continue;
            };
            // Charged ahead, so that the other threads turn to other calls.
            job.spent.fetch_add(ADVANCE, Relaxed);
            line.running += 1;
            let unfinished = MutexGuard::unlocked(&mut line, || {
                let mut slice = Slice { started: Instant::now(), bytes: 0 };
                // A job that panics drops its sender, which is how its call learns of it.
                let finished = catch_unwind(AssertUnwindSafe(|| (job.work)(&mut slice)));
                let took = slice.started.elapsed().as_nanos() as u64;
                job.spent.fetch_add(took.wrapping_sub(ADVANCE), Relaxed);
                matches!(finished, Ok(false)).then_some(job)
            });
            line.running -= 1;
            line.waiting.extend(unfinished);
        }
        line.waiting.clear();
    }
}

impl Line {
    fn take_next(&mut self) -> Option<Waiting> {
        let order = |job: &Waiting| (job.spent.load(Relaxed), job.number);
        let (index, job) = self.waiting.iter().enumerate().min_by_key(|(_, job)| order(job))?;
        self.floor = order(job).0;
        Some(self.waiting.swap_remove(index))
    }
}

/// One call's share of the pool's time.
#[derive(Clone)]
pub struct Turns {
    pool: Arc<Pool>,
    spent: Arc<AtomicU64>,
}

impl Turns {
    pub(super) fn window(&self) -> usize {
        self.pool.window()
    }

    /// Runs large enough to pay for the hand-off. While a thread is idle, every thread gets a share
    /// of even one request.
    pub(super) fn run_size(&self, request_bytes: usize) -> RunSize {
        let workers = self.pool.workers;
        let shares = if self.pool.jobs_in_flight() < workers { workers } else { 1 };
        RunSize { bytes: request_bytes.div_ceil(shares).clamp(8 << 10, 256 << 10), items: 4096 }
    }

    pub(super) fn observe(&self, tally: &Tally) {
        (self.pool.observer)(tally);
    }

    /// Has `work` called with one slice after another, until it gives a result.
    pub(super) fn start<T: Send + 'static>(
        &self,
        mut work: impl FnMut(&mut Slice) -> Option<T> + Send + 'static,
    ) -> Job<T> {
        let (done, job) = oneshot::channel();
        let mut done = Some(done);
        let work = Box::new(move |slice: &mut Slice| {
            let Some(sender) = done.take().filter(|sender| !sender.is_closed()) else {
                return true;
            };
            match work(slice) {
                Some(result) => _ = sender.send(result),
                None => done = Some(sender),
            }
            done.is_none()
        });
        let mut line = self.pool.line.lock();
        if !line.closed {
            self.spent.fetch_max(line.floor, Relaxed);
            line.count += 1;
            let number = line.count;
            line.waiting.push(Waiting { spent: Arc::clone(&self.spent), number, work });
        }
        drop(line);
        self.pool.has_work.notify_one();
        job
    }

    /// Starts `work` that is about one case, and so cannot be cut.
    pub(super) fn start_whole<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Job<T> {
        let mut work = Some(work);
        self.start(move |_| work.take().map(|work| work()))
    }
}

/// A job's time on a thread.
pub(super) struct Slice {
    started: Instant,
    /// Those worked through since the clock was last read.
    bytes: usize,
}

impl Slice {
    /// Whether to go on, after an item of `bytes`.
    #[inline]
    pub fn lasts(&mut self, bytes: usize) -> bool {
        self.bytes += bytes;
        self.bytes < BYTES_PER_LOOK || {
            self.bytes = 0;
            self.has_time()
        }
    }

    /// Whether to go on, after an item whose size says little about its cost.
    pub fn has_time(&self) -> bool {
        self.started.elapsed() < SLICE
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    fn one_thread() -> Engine {
        Engine::new(NonZeroUsize::MIN, |_| {}).unwrap()
    }

    #[tokio::test]
    async fn a_job_that_nobody_waits_for_never_runs() {
        let engine = one_thread();
        let (turns, (release, blocked), (ran, runs)) =
            (engine.turns(), mpsc::channel::<()>(), mpsc::channel());
        let first = turns.start_whole(move || blocked.recv());
        drop(turns.start_whole(move || ran.send(())));
        release.send(()).unwrap();
        first.await.unwrap().unwrap();
        assert!(runs.recv().is_err());
    }

    #[tokio::test]
    async fn a_job_that_panics_is_reported_and_the_thread_goes_on() {
        let engine = one_thread();
        assert!(engine.turns().start_whole(|| panic!("on purpose")).await.is_err());
        assert_eq!(engine.turns().start_whole(|| 7).await, Ok(7));
    }

    #[tokio::test]
    async fn a_new_call_is_served_between_the_slices_of_endless_ones() {
        let engine = one_thread();
        let _endless = [(); 8].map(|()| engine.turns().start(|_| None::<()>));
        assert_eq!(engine.turns().start_whole(|| 7).await, Ok(7));
    }
}
