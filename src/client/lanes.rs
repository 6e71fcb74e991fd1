//! Spreads chunks over lanes, and replaces the lanes that fail or have carried enough.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, Stream, StreamExt, future};
use prost::Message;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::chunk::Chunk;
use super::dial::Dialer;
use super::error::Error;
use super::lane::Lane;
use super::pool::Pool;
use super::reply::Reply;
use crate::limits::MIB;
use crate::wire::pb;

/// A lane is renewed after this much, so that new workers get work and draining ones are let go.
const LANE_BYTES: usize = 8 * MIB;
/// And not before it has carried this many times its test set, which a new lane must send again.
const LANE_TEST_SETS: usize = 16;

/// What comes back from a batch, in order. An error is the last item.
pub type Replies<T> = BoxStream<'static, Result<T, Error>>;

pub(super) struct Lanes {
    dialer: Dialer,
    rpc: &'static str,
    /// For `Grade`, the requests that send the test set.
    opening: Vec<Bytes>,
    opening_bytes: usize,
    lane_bytes: usize,
    /// The first worker's acknowledgement of the test set.
    pub test_set: OnceLock<pb::TestSet>,
    pool: Pool,
}

impl Lanes {
    pub fn new(dialer: Dialer, rpc: &'static str, opening: Vec<Bytes>) -> Self {
        let opening_bytes: usize = opening.iter().map(Bytes::len).sum();
        let lane_bytes = if dialer.is_remote() {
            LANE_BYTES.max(LANE_TEST_SETS * opening_bytes)
        } else {
            usize::MAX
        };
        let (test_set, pool) = Default::default();
        Self { dialer, rpc, opening, opening_bytes, lane_bytes, test_set, pool }
    }

    /// Opens the first lane now, to hear what the worker makes of the test set.
    pub async fn prepare(&self) -> Result<(), Error> {
        let mut backoff = self.dialer.backoff();
        loop {
            match self.open().await {
                Ok(lane) => break self.pool.put(lane),
                Err(error) => sleep(backoff.after(error, self.opening_bytes)?).await,
            }
        }
        Ok(())
    }

    /// The replies to each chunk, in order, each with its chunk's tag. An error is the last item.
    pub fn run<T: Send + 'static, R: Reply>(
        self,
        chunks: impl Stream<Item = (T, Chunk)> + Send + 'static,
    ) -> Replies<(T, Vec<R>)> {
        let streams = self.dialer.options.streams.max(1);
        let (lanes, closing) = {
            let lanes = Arc::new(self);
            (Arc::clone(&lanes), lanes)
        };
        // Each chunk has a task, so that a slow consumer never leaves a worker's results unread.
        let start = move |(tag, chunk): (T, Chunk)| {
            let task = tokio::spawn(Arc::clone(&lanes).carry(chunk));
            AbortOnDropHandle::new(task).map(|ended| match ended {
                Ok(replies) => replies.map(|replies| (tag, replies)),
                Err(error) => Err(Error::Protocol(error.to_string())),
            })
        };
        let close = async move {
            let idle = closing.pool.take_all_idle();
            stream::iter(
                future::try_join_all(idle.into_iter().map(Lane::close::<R>)).await.err().map(Err),
            )
        };
        let replies = chunks.map(start).buffered(streams).chain(close.flatten_stream()).boxed();
        let until_error = stream::unfold(Some(replies), async |replies| {
            let mut replies = replies?;
            let item = replies.next().await?;
            let rest = item.is_ok().then_some(replies);
            Some((item, rest))
        });
        until_error.boxed()
    }

    async fn carry<R: Reply>(self: Arc<Self>, chunk: Chunk) -> Result<Vec<R>, Error> {
        let mut replies = Vec::with_capacity(chunk.sent());
        let mut backoff = self.dialer.backoff();
        while replies.len() < chunk.sent() {
            let (before, idle) = (replies.len(), self.pool.take().await);
            let (was_idle, mut was_open) = (idle.is_some(), false);
            let attempt = async {
                let mut lane = match idle {
                    Some(lane) => lane,
                    None => self.open().await?,
                };
                was_open = true;
                let _busy = self.pool.busy();
                lane.exchange(&chunk, &mut replies).await?;
                self.retire::<R>(lane).await
            };
            let Err(error) = attempt.await else { break };
            if replies.len() > before {
                backoff.reset();
            }
            match error {
                // An idle lane may lead to the same frozen worker, and take as long to find out.
                _ if error.is_silence() => drop(self.pool.take_all_idle()),
                // A lane may have ended long ago, which says nothing of the workers now.
                Error::Unavailable { .. } if was_idle => continue,
                // The worker has no call to spare, but the batch has lanes that go on.
                Error::Unavailable { .. } if !was_open && self.pool.share() => continue,
                _ => {}
            }
            let wait =
                backoff.after(error, self.opening_bytes + chunk.requests(replies.len()).1)?;
            _ = timeout(wait, self.pool.until_one_is_idle()).await;
        }
        Ok(chunk.complete(replies))
    }

    async fn open(&self) -> Result<Lane, Error> {
        let mut lane = Lane::open(&self.dialer, self.rpc, self.opening.clone()).await?;
        if !self.opening.is_empty() {
            let test_set = pb::GradeResponse::decode(lane.response().await?)?.test_set;
            let test_set =
                test_set.ok_or_else(|| Error::Protocol("no test_set came first".into()))?;
            if self.test_set.get_or_init(|| test_set.clone()).digest != test_set.digest {
                return Err(Error::Protocol(
                    "two workers give the test set different digests".into(),
                ));
            }
        }
        Ok(lane)
    }

    /// Keeps a lane for the next chunk, or closes it if it has carried enough.
    async fn retire<R: Reply>(&self, lane: Lane) -> Result<(), Error> {
        if lane.carried >= self.lane_bytes {
            return lane.close::<R>().await;
        }
        self.pool.put(lane);
        Ok(())
    }
}
