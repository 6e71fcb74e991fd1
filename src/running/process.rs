//! A child process that is fed, read and watched by one thread, and that leaves nothing behind.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use super::family::Family;
use super::limits::{Failure, Limits, MAX_PRINTED_BYTES};
use super::meter::Meter;
use super::protocol::{self, Reply};
use crate::limits::MAX_OUTPUT_BYTES;

/// How much is kept of each end of what a run prints.
const KEPT_BYTES: usize = 4 << 10;
const READ_BYTES: usize = 64 << 10;

/// Held while a process or a file is being made, and for good by [`stop_all`].
static GATE: RwLock<()> = RwLock::new(());
/// `None` until the first process is started.
static ALIVE: Mutex<Option<Alive>> = Mutex::new(None);

struct Alive {
    groups: Vec<Pid>,
    /// It also has those that left their groups.
    ours: Family,
}

/// Keeps [`stop_all`] waiting.
pub(super) fn hold_gate() -> RwLockReadGuard<'static, ()> {
    GATE.read()
}

/// Ends every run, for a command that is about to end. No more can start.
pub fn stop_all() {
    std::mem::forget(GATE.write());
    let mut alive = ALIVE.lock();
    if let Some(Alive { groups, ours }) = &mut *alive {
        groups.iter().for_each(|&group| _ = kill_process_group(group, Signal::KILL));
        for _ in 0..100 {
            if !ours.kill_descendants(|| {}) {
                break;
            }
        }
    }
    // A thread that finds its run killed stops here, and so reports no crash.
    std::mem::forget(alive);
}

/// What an exchange waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    Reply,
    Exit,
}

/// How an exchange ended.
pub(super) enum Ending {
    Replied(Reply),
    /// With all that it wrote to standard output.
    Exited(ExitStatus, Vec<u8>),
    Exceeded(Failure),
}

pub(super) struct Process {
    child: Child,
    family: Family,
    input: Option<File>,
    output: Option<File>,
    errors: Option<File>,
    /// What it wrote to standard error in the last exchange.
    pub printed: Printed,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let _gate = hold_gate();
        // Orphans then come to us, where they can be found.
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        ALIVE.lock().get_or_insert_with(|| Alive { groups: Vec::new(), ours: Family::ours() });
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.process_group(0).spawn();
        let mut child =
            child.with_context(|| format!("cannot start {}", command.get_program().display()))?;
        let id = Pid::from_child(&child);
        ALIVE.lock().iter_mut().for_each(|alive| alive.groups.push(id));
        let (input, output, errors) = (
            child.stdin.take().map(file),
            child.stdout.take().map(file),
            child.stderr.take().map(file),
        );
        let process = Self {
            child,
            family: Family::of(id),
            input,
            output,
            errors,
            printed: Printed::default(),
        };
        for pipe in [&process.input, &process.output, &process.errors].into_iter().flatten() {
            rustix::io::ioctl_fionbio(pipe, true)?;
        }
        Ok(process)
    }

    /// Sends `request`, and reads `until` the end, or a limit. It fails if `cancel` is set.
    pub fn exchange(
        &mut self,
        mut request: &[u8],
        until: Until,
        limits: Limits,
        cancel: &AtomicBool,
    ) -> Result<Ending> {
        let (mut meter, mut received, mut status) = (Meter::start(limits), Vec::new(), None);
        self.printed = Printed::default();
        loop {
            self.send(&mut request)?;
            if request.is_empty() && until == Until::Exit {
                self.input = None;
            }
            let mut more = read(&mut self.output, |bytes| received.extend_from_slice(bytes))?;
            more |= read(&mut self.errors, |bytes| self.printed.add(bytes))?;
            let reply = if until == Until::Reply { protocol::reply(&received) } else { None };
            match (reply, status) {
                _ if self.printed.count > MAX_PRINTED_BYTES
                    || received.len() > MAX_OUTPUT_BYTES + READ_BYTES =>
                {
                    return Ok(Ending::Exceeded(Failure::OutputLimit));
                }
                (Some(reply), _) if !more => return Ok(Ending::Replied(reply)),
                (None, Some(status)) if !more => return Ok(Ending::Exited(status, received)),
                _ => {}
            }
            let is_due = meter.until_next_look().is_zero();
            if status.is_none() && (is_due || self.output.is_none()) {
                let _alive = ALIVE.lock();
                status = self.child.try_wait()?;
            }
            if is_due {
                ensure!(!cancel.load(Relaxed), "the run was cancelled");
                if let Some(failure) = meter.look(&mut self.family)? {
                    return Ok(Ending::Exceeded(failure));
                }
            } else if !more && status.is_none() {
                self.wait(!request.is_empty(), meter.until_next_look())?;
            }
        }
    }

    fn send(&mut self, request: &mut &[u8]) -> io::Result<()> {
        let Some(input) = self.input.as_mut().filter(|_| !request.is_empty()) else {
            return Ok(());
        };
        match input.write(request) {
            Ok(count) => *request = &request[count..],
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            // A program need not read all of its input.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.input = None,
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn wait(&self, is_sending: bool, longest: Duration) -> Result<()> {
        // Once its output is closed, the exit is mostly a moment away.
        let longest = if self.output.is_some() { longest } else { longest / 50 };
        let input =
            self.input.iter().filter(|_| is_sending).map(|pipe| PollFd::new(pipe, PollFlags::OUT));
        let outputs =
            self.output.iter().chain(&self.errors).map(|pipe| PollFd::new(pipe, PollFlags::IN));
        match poll(&mut input.chain(outputs).collect::<Vec<_>>(), Some(&longest.try_into()?)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let id = Pid::from_child(&self.child);
        self.family.kill_descendants(|| {
            _ = kill_process_group(id, Signal::KILL);
            _ = self.child.kill();
            _ = self.child.wait();
        });
        ALIVE.lock().iter_mut().for_each(|alive| alive.groups.retain(|&group| group != id));
    }
}

fn file(pipe: impl Into<OwnedFd>) -> File {
    pipe.into().into()
}

/// Reads once, and closes the pipe at its end. True if there was anything.
fn read(pipe: &mut Option<File>, take: impl FnOnce(&[u8])) -> io::Result<bool> {
    let (Some(file), mut buffer) = (pipe.as_mut(), [0; READ_BYTES]) else { return Ok(false) };
    match file.read(&mut buffer) {
        Ok(0) => *pipe = None,
        Ok(count) => {
            take(&buffer[..count]);
            return Ok(true);
        }
        Err(error) if error.kind() == ErrorKind::WouldBlock => {}
        Err(error) => return Err(error),
    }
    Ok(false)
}

/// Both ends of some printed text. A compiler says what matters first, and a crash last.
#[derive(Default)]
pub(super) struct Printed {
    head: Vec<u8>,
    tail: Vec<u8>,
    count: usize,
}

impl Printed {
    fn add(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_BYTES));
        self.count += bytes.len();
    }

    pub fn text(&self) -> String {
        let gap: &[u8] = if self.count > 2 * KEPT_BYTES { b"\n...\n" } else { b"" };
        String::from_utf8_lossy(&[&self.head, gap, &self.tail].concat()).trim_end().into()
    }
}
