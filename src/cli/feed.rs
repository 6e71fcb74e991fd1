//! Turns records into chunks on a thread of their own, and remembers where each came from.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::ReceiverStream;

use super::records::Place;
use crate::client::Chunk;
use crate::grading::CaseError;
use crate::wire::pb;
use crate::wire::protobuf::Writer;

/// Refused records take no room in a chunk, so their number is bounded here.
const MAX_ENTRIES: usize = 8_192;

/// What the worker does not know about one chunk.
#[derive(Default)]
pub(super) struct Ledger {
    /// The file's name, if there are several.
    pub file: Option<Arc<str>>,
    pub entries: Vec<Entry>,
}

/// One record.
pub(super) struct Entry {
    /// `None` for a submission's folder, whose name is its id.
    pub place: Option<Place>,
    /// Its id, and why it was not sent.
    pub refused: Option<Box<(String, CaseError)>>,
}

impl Entry {
    /// The error of a record that was not sent, as a worker would have given it.
    pub fn take_refusal(&mut self) -> Option<(String, pb::CaseError)> {
        let (id, CaseError { code, message }) = *self.refused.take()?;
        Some((id, pb::CaseError { message, code: pb::ErrorCode::from(code).into() }))
    }
}

/// The reading thread's end.
pub(super) struct Feeder {
    chunk: Chunk,
    ledger: Ledger,
    chunks: mpsc::Sender<(Ledger, Chunk)>,
}

/// The other end.
pub(super) struct Feed {
    pub chunks: ReceiverStream<(Ledger, Chunk)>,
    /// How reading ended. All that was read before an error has been passed on.
    pub ended: oneshot::Receiver<Result<()>>,
}

/// Runs `read` on a new thread. It is never joined, because standard input can block for ever.
pub(super) fn spawn(
    empty: Chunk,
    read: impl FnOnce(&mut Feeder) -> Result<()> + Send + 'static,
) -> Feed {
    let ((sender, chunks), (end, ended)) = (mpsc::channel(1), oneshot::channel());
    std::thread::spawn(move || {
        let mut feeder = Feeder { chunk: empty, ledger: Ledger::default(), chunks: sender };
        let outcome = read(&mut feeder);
        _ = end.send(outcome.and(feeder.flush()));
    });
    Feed { chunks: ReceiverStream::new(chunks), ended }
}

impl Feeder {
    /// Names the file that the next records come from.
    pub fn start_file(&mut self, name: &str) -> Result<()> {
        self.flush()?;
        self.ledger.file = Some(name.into());
        Ok(())
    }

    /// Adds an item of about `bytes`, whose fields `write` adds.
    pub fn push(
        &mut self,
        place: Option<Place>,
        bytes: usize,
        write: impl FnOnce(&mut Writer),
    ) -> Result<()> {
        if !self.chunk.has_room(bytes) {
            self.flush()?;
        }
        self.chunk.push(write);
        self.ledger.entries.push(Entry { place, refused: None });
        Ok(())
    }

    /// Adds the earlier parts of the submission that is pushed next.
    pub fn push_parts(&mut self, parts: Vec<bytes::Bytes>) -> Result<()> {
        if !parts.is_empty() {
            self.flush()?;
        }
        parts.into_iter().for_each(|part| self.chunk.push_part(&part));
        Ok(())
    }

    /// Gives a record its error without sending it.
    pub fn refuse(&mut self, place: Option<Place>, id: String, error: CaseError) -> Result<()> {
        self.ledger.entries.push(Entry { place, refused: Some(Box::new((id, error))) });
        if self.ledger.entries.len() < MAX_ENTRIES { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<()> {
        if self.ledger.entries.is_empty() {
            return Ok(());
        }
        let ledger = Ledger {
            file: self.ledger.file.clone(),
            entries: std::mem::take(&mut self.ledger.entries),
        };
        self.chunks
            .blocking_send((ledger, self.chunk.take()))
            .map_err(|_| anyhow!("the batch has ended"))
    }
}
