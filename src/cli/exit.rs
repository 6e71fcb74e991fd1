//! Exit statuses.

use std::io;

pub(super) const HELP: &str = "\
Exit status:
  0  finished
  1  eval or test finished, and some output was not accepted; or a worker is not serving
  2  did not finish
  3  finished, but some case or submission was invalid, or the file to test does not build
check has the statuses that each judge expects.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Finished = 0,
    NotAccepted = 1,
    Unfinished = 2,
    Invalid = 3,
}

/// The reader of standard output has left, as `head` does. That is no fault.
#[derive(Debug, thiserror::Error)]
#[error("standard output is closed")]
pub(super) struct StdoutClosed;

/// What a failed write to standard output means. A broken pipe is a fault anywhere else.
pub(super) fn stdout_error(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => StdoutClosed.into(),
        _ => anyhow::Error::new(error).context("cannot write to standard output"),
    }
}
