//! Works through a batch on several threads, and hands the results on in order.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use anyhow::{Context, Result};
use parking_lot::Mutex;

/// Pieces of a batch, one after another.
pub(super) trait Source: Send + 'static {
    type Piece: Send;

    /// The next piece. It may use the memory of a `spent` one again.
    fn next(&mut self, spent: Option<Self::Piece>) -> Result<Option<Self::Piece>>;
}

/// What `work` makes of each piece. An error in reading is the last item.
///
/// Each thread reads the piece that it then works on, so the bytes are in its own cache. The
/// threads are never joined, because standard input can block for ever.
pub(super) fn map<S: Source, R: Send + 'static>(
    source: S,
    threads: usize,
    work: impl Fn(&S::Piece) -> Result<R> + Send + Sync + 'static,
) -> Result<impl Iterator<Item = Result<R>>> {
    let (sender, results) = mpsc::sync_channel::<Receiver<Result<R>>>(2 * threads);
    let shared = Arc::new((Mutex::new(Some((source, sender))), work));
    for index in 0..threads {
        let shared = Arc::clone(&shared);
        let serve = move || {
            let ((reading, work), mut spent) = (&*shared, None);
            loop {
                let mut reading = reading.lock();
                let Some((source, sender)) = &mut *reading else { return };
                let (done, result) = mpsc::sync_channel(1);
                let read = source.next(spent.take()).transpose();
                let Some(Ok(piece)) = read
                    .filter(|_| sender.send(result).is_ok())
                    .map(|read| read.map_err(|error| _ = done.send(Err(error))))
                else {
                    *reading = None;
                    return;
                };
                drop(reading);
                _ = done.send(work(&piece));
                spent = Some(piece);
            }
        };
        thread::Builder::new()
            .name(format!("worker-{index}"))
            .spawn(serve)
            .context("cannot start a thread")?;
    }
    Ok(results
        .into_iter()
        .map(|result| result.recv().context("a thread stopped; this is a bug in gridjudge")?))
}
