//! Writes the log on a thread of its own, so that serving never waits for whoever reads it.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;

const QUEUED_LINES: usize = 1_024;
/// How long the last lines may take to be written.
const FLUSH: Duration = Duration::from_millis(500);

/// A process has one log, and so one count.
pub(super) static DROPPED_LINES: LazyLock<Counter> = LazyLock::new(Counter::default);

/// Takes a line with each write, and drops it if too many are waiting.
#[derive(Clone)]
pub(crate) struct Log(SyncSender<Option<Vec<u8>>>);

/// When dropped, gives the lines that are waiting a moment to be written.
pub(crate) struct Flush(Log, Receiver<()>);

impl Log {
    pub fn to_stderr() -> io::Result<(Self, Flush)> {
        let ((sender, lines), (ended, end)) = (mpsc::sync_channel(QUEUED_LINES), mpsc::channel());
        std::thread::Builder::new().name("log".into()).spawn(move || {
            while let Ok(Some::<Vec<u8>>(line)) = lines.recv() {
                if io::stderr().write_all(&line).is_err() {
                    DROPPED_LINES.inc();
                }
            }
            drop(ended);
        })?;
        Ok((Self(sender.clone()), Flush(Self(sender), end)))
    }
}

impl Write for Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.0.try_send(Some(line.into())).is_err() {
            DROPPED_LINES.inc();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Flush {
    fn drop(&mut self) {
        _ = self.0.0.try_send(None);
        _ = self.1.recv_timeout(FLUSH);
    }
}
