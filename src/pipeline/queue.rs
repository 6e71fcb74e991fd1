//! The bounded queue between the two halves of a streaming call.

use bytes::Bytes;
use tokio::sync::mpsc;

use super::engine::{Engine, Job};
use super::fault::Fault;
use super::tally::Tally;
use crate::wire::protobuf::Writer;

/// One response, and the counts of what is in it.
struct Reply {
    message: Bytes,
    tally: Tally,
}

/// The end that jobs go into.
pub struct Queue {
    pub(super) engine: Engine,
    jobs: mpsc::Sender<Job<Reply>>,
}

impl Queue {
    pub fn open(engine: &Engine) -> (Self, Outbox) {
        let (sender, jobs) = mpsc::channel(engine.window());
        (
            Self { engine: engine.clone(), jobs: sender },
            Outbox { jobs, next: None, tally: Tally::default() },
        )
    }

    /// Waits for room, then has the pool write the next response, of about `bytes`.
    pub(super) async fn push(
        &self,
        bytes: usize,
        write: impl FnOnce(&mut Writer, &mut Tally) + Send + 'static,
    ) -> Result<(), Fault> {
        let place = self.jobs.reserve().await.map_err(|_| Fault::Cancelled)?;
        let observer = self.engine.observer.clone();
        let work = move || {
            let (mut out, mut tally) = (Writer::with_capacity(bytes), Tally::default());
            write(&mut out, &mut tally);
            observer(&tally);
            Reply { message: out.finish(), tally }
        };
        place.send(self.engine.start(work).await);
        Ok(())
    }
}

/// The end that responses come out of, in order. Dropping it drops the jobs not yet started.
/// Its futures can be cancelled without losing a response.
pub struct Outbox {
    jobs: mpsc::Receiver<Job<Reply>>,
    next: Option<Job<Reply>>,
    tally: Tally,
}

impl Outbox {
    /// Waits until a response is on its way. False once the [`Queue`] is gone and none is left.
    pub async fn expects_more(&mut self) -> bool {
        if self.next.is_none() {
            self.next = self.jobs.recv().await;
        }
        self.next.is_some()
    }

    /// Waits for the response that [`expects_more`](Self::expects_more) announced.
    pub async fn take(&mut self) -> Result<Bytes, Fault> {
        let reply = self.next.as_mut().ok_or(Fault::Lost)?.await;
        self.next = None;
        reply.map(|reply| self.count(reply)).map_err(|_| {
            // Nothing may be delivered past the gap.
            self.jobs = mpsc::channel(1).1;
            Fault::Lost
        })
    }

    /// The responses that are ready now, up to the first that is not. The rest are dropped.
    pub fn take_finished(&mut self) -> Vec<Bytes> {
        let mut finished = Vec::new();
        while let Some(mut job) = self.next.take().or_else(|| self.jobs.try_recv().ok())
            && let Ok(reply) = job.try_recv()
        {
            finished.push(self.count(reply));
        }
        finished
    }

    /// The counts of all that has been taken.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    fn count(&mut self, reply: Reply) -> Bytes {
        self.tally += &reply.tally;
        reply.message
    }
}
