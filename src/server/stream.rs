//! Drives a streaming call in a task of its own.
//!
//! hyper stops polling a response that its client does not read, so the timers cannot live there.
//! And a response stream that just ends reports OK, so this one ends only on the task's word.

use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;

use super::call::Call;
use super::status::status;
use crate::pipeline::{Fault, Outbox, Tally};

pub(super) type Responses = BoxStream<'static, Result<Bytes, Status>>;

/// Starts the call. `intake` fills the queue behind `outbox`, and `summary` has the last word.
pub(super) fn spawn(
    mut call: Call,
    intake: impl Future<Output = Result<(), Fault>> + Send + 'static,
    mut outbox: Outbox,
    summary: fn(&Tally) -> Bytes,
) -> Responses {
    let (sender, responses) = mpsc::channel(1);
    let (end, ending) = oneshot::channel::<Vec<Result<Bytes, Status>>>();
    let reader = Reader { sender, stall: call.gate.options.stall };
    tokio::spawn(async move {
        let mut outcome = call.in_time(reader.serve(intake, &mut outbox, summary)).await;
        let mut last = Vec::new();
        match &outcome {
            // Whether the summary is read only decides what is logged: the status is OK.
            Ok(()) => outcome = call.in_time(reader.room().map(|room| room.map(drop))).await,
            Err(fault) => {
                if *fault == Fault::ShuttingDown {
                    last.extend(outbox.take_finished().into_iter().map(Ok));
                }
                last.push(Err(status(fault)));
            }
        }
        call.count(outbox.tally());
        _ = call.finish(outcome);
        _ = end.send(last);
    });
    let ending =
        ending.map(|last| stream::iter(last.unwrap_or_else(|_| vec![Err(status(&Fault::Lost))])));
    ReceiverStream::new(responses).map(Ok).chain(ending.flatten_stream()).boxed()
}

/// The caller, as the one who reads responses.
struct Reader {
    sender: mpsc::Sender<Bytes>,
    stall: Duration,
}

impl Reader {
    async fn serve(
        &self,
        intake: impl Future<Output = Result<(), Fault>>,
        outbox: &mut Outbox,
        summary: fn(&Tally) -> Bytes,
    ) -> Result<(), Fault> {
        // A fault in the requests waits for the results before it; one in delivery does not wait.
        let both = async { tokio::try_join!(intake.map(Ok), self.deliver(outbox)) };
        let (intake, ()) = tokio::select! {
            biased;
            // A cancel looks like a clean end of the requests. This is the dependable sign.
            () = self.sender.closed() => Err(Fault::Cancelled),
            both = both => both,
        }?;
        intake?;
        self.room().await?.send(summary(outbox.tally()));
        Ok(())
    }

    async fn deliver(&self, outbox: &mut Outbox) -> Result<(), Fault> {
        while outbox.expects_more().await {
            self.room().await?.send(outbox.take().await?);
        }
        Ok(())
    }

    /// Waits until the last response has been taken.
    async fn room(&self) -> Result<mpsc::Permit<'_, Bytes>, Fault> {
        let room = tokio::time::timeout(self.stall, self.sender.reserve()).await;
        room.map_err(|_| Fault::Stalled(self.stall))?.map_err(|_| Fault::Cancelled)
    }
}
