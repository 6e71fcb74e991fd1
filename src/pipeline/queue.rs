//! The bounded queue between the two halves of a streaming call.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use super::budget::{Account, Share};
use super::engine::{Job, Slice, Turns};
use super::fault::Fault;
use super::tally::Tally;
use crate::limits::MAX_RESPONSE_BYTES;
use crate::wire::protobuf::Writer;

/// One response. It counts against its call and the budget until it is dropped.
pub struct Reply {
    pub message: Vec<u8>,
    pub claim: Claim,
}

/// A response's place in its call's window, and its share of the budget.
pub struct Claim {
    _place: OwnedSemaphorePermit,
    share: Share,
}

/// How large a response will be.
#[derive(Clone, Copy)]
pub(super) struct ResponseSize {
    pub likely: usize,
    pub most: usize,
}

/// The end that jobs go into.
pub struct Queue {
    pub(super) turns: Turns,
    pub(super) account: Account,
    /// A place for each response that is being written or has not been sent.
    window: Arc<Semaphore>,
    jobs: mpsc::Sender<Job<(Reply, Tally)>>,
}

impl Queue {
    pub fn open(turns: Turns, account: Account) -> (Self, Outbox) {
        let (sender, jobs) = mpsc::channel(turns.window());
        let window = Arc::new(Semaphore::new(turns.window()));
        (
            Self { turns, account, window, jobs: sender },
            Outbox { jobs, next: None, tally: Tally::default() },
        )
    }

    /// Waits for room, then has the pool `write` the next response. That is called with one slice
    /// after another, until it says that it has finished.
    pub(super) async fn push(
        &self,
        size: ResponseSize,
        mut write: impl FnMut(&mut Writer, &mut Tally, &mut Slice) -> bool + Send + 'static,
    ) -> Result<(), Fault> {
        let mut claim = Some(self.claim(size.most.min(MAX_RESPONSE_BYTES)).await?);
        let (turns, mut out, mut tally) = (self.turns.clone(), None, Tally::default());
        let job = self.turns.start(move |slice| {
            let writer = out.get_or_insert_with(|| Writer::with_capacity(size.likely));
            if !write(writer, &mut tally, slice) {
                return None;
            }
            turns.observe(&tally);
            let (message, mut claim) = (out.take()?.into_vec(), claim.take()?);
            claim.share.shrink_to(message.capacity());
            Some((Reply { message, claim }, tally.clone()))
        });
        self.jobs.send(job).await.map_err(|_| Fault::Abandoned)
    }

    async fn claim(&self, bytes: usize) -> Result<Claim, Fault> {
        let _place = Arc::clone(&self.window).acquire_owned().await.map_err(|_| Fault::Lost)?;
        if let Some(share) = self.account.spare(bytes) {
            return Ok(Claim { _place, share });
        }
        // Memory is short, so the call has one response at a time.
        let others = self.turns.window() as u32 - 1;
        drop(self.window.acquire_many(others).await);
        Ok(Claim { _place, share: self.account.covered(bytes) })
    }
}

/// The end that responses come out of, in order. Dropping it stops the jobs.
/// Its futures can be cancelled without losing a response.
pub struct Outbox {
    jobs: mpsc::Receiver<Job<(Reply, Tally)>>,
    next: Option<Job<(Reply, Tally)>>,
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
    pub async fn take(&mut self) -> Result<Reply, Fault> {
        let reply = self.next.as_mut().ok_or(Fault::Lost)?.await;
        self.next = None;
        reply.map(|reply| self.count(reply)).map_err(|_| {
            // Nothing may be delivered past the gap.
            self.jobs = mpsc::channel(1).1;
            Fault::Lost
        })
    }

    /// The next response, if it is ready now.
    pub fn take_ready(&mut self) -> Option<Reply> {
        self.next = self.next.take().or_else(|| self.jobs.try_recv().ok());
        let reply = self.next.as_mut().filter(|job| !job.is_empty())?.try_recv().ok()?;
        self.next = None;
        Some(self.count(reply))
    }

    /// The counts of all that has been taken.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    fn count(&mut self, (reply, tally): (Reply, Tally)) -> Reply {
        self.tally += &tally;
        reply
    }
}
