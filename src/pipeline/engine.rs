//! The pool of CPU threads, and the one semaphore that shares it out.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::{io, thread};

use tokio::sync::{Semaphore, oneshot};

use super::tally::Tally;
use crate::wire::protobuf::items::RunSize;

/// The result of a job, when it is ready. Dropping it drops the job, unless that has started.
pub(super) type Job<T> = oneshot::Receiver<T>;

/// Told of each job's counts as it finishes, whether or not anyone reads its results.
type Observer = dyn Fn(&Tally) + Send + Sync;

/// The workers that all calls share. They end when the last clone is dropped.
#[derive(Clone)]
pub struct Engine {
    /// Idle workers sleep on this. A work-stealing pool would spin between jobs, and has nothing
    /// to offer jobs that never fork.
    jobs: crossbeam_channel::Sender<Box<dyn FnOnce() + Send>>,
    workers: usize,
    /// One per job that is running or next in line. The semaphore is fair, and a call waits for
    /// one permit at a time, so busy calls take turns.
    permits: Arc<Semaphore>,
    pub(super) observer: Arc<Observer>,
}

impl Engine {
    pub fn new(
        workers: NonZeroUsize,
        observer: impl Fn(&Tally) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let (workers, places) = (workers.get(), 2 * workers.get());
        let (jobs, queue) = crossbeam_channel::bounded::<Box<dyn FnOnce() + Send>>(places);
        for index in 0..workers {
            let queue = queue.clone();
            // A job that panics drops its sender, which is how its call learns of it.
            let work = move || queue.iter().for_each(|job| _ = catch_unwind(AssertUnwindSafe(job)));
            thread::Builder::new().name(format!("worker-{index}")).spawn(work)?;
        }
        Ok(Self {
            jobs,
            workers,
            permits: Arc::new(Semaphore::new(places)),
            observer: Arc::new(observer),
        })
    }

    /// The jobs that are running or next in line.
    pub fn jobs_in_flight(&self) -> usize {
        2 * self.workers - self.permits.available_permits()
    }

    /// How many jobs one call may have begun and not delivered: enough to fill the pool alone.
    pub(super) fn window(&self) -> usize {
        2 * self.workers + 2
    }

    /// Runs large enough to pay for the hand-off, and small enough that no call waits long for
    /// another. While a worker is idle, every worker gets a share of even one request.
    pub(super) fn run_size(&self, request_bytes: usize) -> RunSize {
        let shares = if self.jobs_in_flight() < self.workers { self.workers } else { 1 };
        RunSize { bytes: request_bytes.div_ceil(shares).clamp(8 << 10, 256 << 10), items: 4096 }
    }

    /// Waits for a turn, then starts `work`. Its permit is freed when it finishes, not when its
    /// result is read, so a caller that stops reading holds none.
    pub(super) async fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Job<T> {
        let permit = Arc::clone(&self.permits).acquire_owned().await;
        let (done, job) = oneshot::channel();
        // The permit stands for a place in the channel, so this does not block.
        _ = self.jobs.send(Box::new(move || {
            if !done.is_closed() {
                _ = done.send(work());
            }
            drop(permit);
        }));
        job
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn a_job_that_nobody_waits_for_never_runs() {
        let engine = Engine::new(NonZeroUsize::MIN, |_| {}).unwrap();
        let (release, blocked) = mpsc::channel::<()>();
        let ran = Arc::new(AtomicBool::new(false));
        let first = engine.start(move || blocked.recv()).await;
        let flag = Arc::clone(&ran);
        drop(engine.start(move || flag.store(true, Ordering::SeqCst)).await);
        release.send(()).unwrap();
        first.await.unwrap().unwrap();
        engine.start(|| ()).await.await.unwrap();
        assert!(!ran.load(Ordering::SeqCst));
    }

    #[tokio::test]
    async fn a_job_that_panics_is_reported_and_frees_its_permit() {
        let engine = Engine::new(NonZeroUsize::MIN, |_| {}).unwrap();
        for _ in 0..3 {
            assert!(engine.start(|| panic!("on purpose")).await.await.is_err());
        }
        assert_eq!(engine.start(|| 7).await.await, Ok(7));
    }
}
