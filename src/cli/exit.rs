//! Exit statuses.

use std::io;

pub(super) const HELP: &str = "\
Exit status:
  0  finished
  1  eval finished, and some output was not accepted; or a worker is not serving
  2  did not finish
  3  finished, but some case or submission was invalid";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Finished = 0,
    NotAccepted = 1,
    Unfinished = 2,
    Invalid = 3,
}

/// Whether the reader of our output has left, as `head` does. That is no fault.
pub(super) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
