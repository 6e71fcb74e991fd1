//! The signals that ask a command to stop.

use std::io;

/// Takes over SIGTERM and Ctrl-C at once, and resolves on either.
pub(super) fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut terminate, mut interrupt) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?)
    };
    #[cfg(windows)]
    let (mut terminate, mut interrupt) =
        (tokio::signal::windows::ctrl_shutdown()?, tokio::signal::windows::ctrl_c()?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Takes over SIGHUP at once and resolves on it, unless it may be ignored, as under `nohup`.
pub(super) fn hangup_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let hangup = {
        use tokio::signal::unix::{SignalKind, signal};
        let kind = SignalKind::hangup();
        let heeded = ignored_signals().is_some_and(|set| set >> (kind.as_raw_value() - 1) & 1 == 0);
        heeded.then(|| signal(kind)).transpose()?
    };
    #[cfg(windows)]
    let hangup = Some(tokio::signal::windows::ctrl_close()?);
    Ok(async move {
        match hangup {
            Some(mut hangup) => _ = hangup.recv().await,
            None => std::future::pending().await,
        }
    })
}

/// A bit for each signal that the process ignores, from signal 1. Only Linux tells this to safe code.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let set = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(set.trim(), 16).ok()
}
