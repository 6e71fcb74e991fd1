//! Turns records into chunks on a thread of their own, and remembers where each came from.

use std::collections::VecDeque;
use std::iter::Zip;
use std::sync::Arc;
use std::vec::IntoIter;

use anyhow::{Context, Result, anyhow};
use futures_util::TryStreamExt;
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::ReceiverStream;

use super::cases::Origin;
use super::records::{Block, Record};
use crate::client::{Chunk, Packer, Replies};

/// What the worker does not know about one chunk.
pub(super) struct Ledger {
    /// One per item.
    origins: Vec<Origin>,
    /// Dropping it tells that the chunk has been answered.
    _answered: oneshot::Sender<()>,
}

/// The reading thread's end.
pub(super) struct Feeder {
    packer: Packer,
    /// Those of the items in the packer.
    origins: VecDeque<Origin>,
    chunks: mpsc::Sender<(Ledger, Chunk)>,
}

/// The other end.
pub(super) struct Feed {
    chunks: ReceiverStream<(Ledger, Chunk)>,
    /// How reading ended. All that was read before an error has been passed on.
    ended: oneshot::Receiver<Result<()>>,
}

impl Feed {
    /// Has `send` get the replies to the chunks, and hands those of each chunk to `take`, with
    /// where their items came from.
    pub async fn for_each_chunk<R>(
        self,
        send: impl FnOnce(ReceiverStream<(Ledger, Chunk)>) -> Replies<(Ledger, Vec<R>)>,
        mut take: impl FnMut(Zip<IntoIter<Origin>, IntoIter<R>>) -> Result<()>,
    ) -> Result<()> {
        let mut replies = send(self.chunks);
        while let Some((ledger, replies)) = replies.try_next().await? {
            take(ledger.origins.into_iter().zip(replies))?;
        }
        self.ended.await.context("the reader stopped")?
    }
}

/// Runs `read` on a new thread. It is never joined, because standard input can block for ever.
pub(super) fn spawn(
    packer: Packer,
    read: impl FnOnce(&mut Feeder) -> Result<()> + Send + 'static,
) -> Feed {
    let ((sender, chunks), (end, ended)) = (mpsc::channel(1), oneshot::channel());
    std::thread::spawn(move || {
        let mut feeder = Feeder { packer, origins: VecDeque::new(), chunks: sender };
        let outcome = read(&mut feeder);
        _ = end.send(outcome.and(feeder.flush()));
    });
    Feed { chunks: ReceiverStream::new(chunks), ended }
}

impl Feeder {
    /// Has `add` put one item into the packer for each record. Messages name the `file`, if any.
    pub fn push_block(
        &mut self,
        block: &Block,
        file: &Option<Arc<str>>,
        mut add: impl FnMut(&mut Packer, Record<'_>),
    ) -> Result<()> {
        for record in block.records() {
            self.push(Origin::Record(record.place, file.clone()), |packer| add(packer, record))?;
        }
        // Reading may now block, so what has been gathered should not wait.
        self.flush()
    }

    /// Has `add` put one item into the packer.
    pub fn push(&mut self, origin: Origin, add: impl FnOnce(&mut Packer)) -> Result<()> {
        self.origins.push_back(origin);
        add(&mut self.packer);
        self.send_full()
    }

    /// Passes on what has been gathered.
    pub fn flush(&mut self) -> Result<()> {
        self.packer.flush();
        self.send_full()
    }

    fn send_full(&mut self) -> Result<()> {
        for chunk in self.packer.take() {
            let ((_answered, answer), is_large) = (oneshot::channel(), chunk.is_large());
            let origins = self.origins.drain(..chunk.count()).collect();
            let ledger = Ledger { origins, _answered };
            self.chunks
                .blocking_send((ledger, chunk))
                .map_err(|_| anyhow!("the batch has ended"))?;
            // Only one large submission is in memory at a time.
            if is_large {
                _ = answer.blocking_recv();
            }
        }
        Ok(())
    }
}
