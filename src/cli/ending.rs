//! Lets the main thread wait for whichever comes first: the command's end, or a signal.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{io, thread};

use anyhow::{Context, Result, bail};

use super::exit::Exit;
use super::signal::{hangup_signal, stop_signal};

/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

enum Ending {
    Command(thread::Result<Result<Exit>>),
    Signal,
}

static ENDINGS: OnceLock<SyncSender<Ending>> = OnceLock::new();

/// Runs `command` on a thread of its own. After a signal, that thread is still running.
pub(super) fn wait_for(command: impl FnOnce() -> Result<Exit> + Send + 'static) -> Result<Exit> {
    let (sender, endings) = mpsc::sync_channel(2);
    _ = ENDINGS.set(sender.clone());
    let run = move || sender.send(Ending::Command(panic::catch_unwind(AssertUnwindSafe(command))));
    let thread = thread::Builder::new().name("command".into()).stack_size(STACK_BYTES);
    thread.spawn(run).context("cannot start a thread")?;
    match endings.recv()? {
        Ending::Command(outcome) => outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)),
        Ending::Signal => bail!("interrupted"),
    }
}

/// From now on, a signal ends [`wait_for`] and not the process. A command with nothing to clean up
/// never calls this, and so does not pay for it.
pub(super) fn catch_signals() -> io::Result<()> {
    static CAUGHT: Mutex<bool> = Mutex::new(false);
    let mut caught = CAUGHT.lock().unwrap_or_else(PoisonError::into_inner);
    if *caught {
        return Ok(());
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let (stop, hangup) = {
        let _inside = runtime.enter();
        (stop_signal()?, hangup_signal()?)
    };
    thread::Builder::new().name("signals".into()).spawn(move || {
        runtime.block_on(async {
            tokio::select! {
                () = stop => {}
                () = hangup => {}
            }
        });
        ENDINGS.wait().send(Ending::Signal)
    })?;
    *caught = true;
    Ok(())
}
