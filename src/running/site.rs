//! One solution's folder, and how commands are started for it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;
use tempfile::TempDir;

use super::limits::Limits;
use super::process::{Process, hold_gate};
use super::sandbox::{Sandbox, View};
use super::toolchain::Toolchain;

/// What a command is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Build,
    Harness,
    Program,
}

/// The folder is removed when this is dropped.
pub(super) struct Site {
    pub folder: PathBuf,
    pub beside: Option<PathBuf>,
    pub toolchain: Option<Arc<Toolchain>>,
    pub sandbox: Option<Arc<Sandbox>>,
    pub limits: Limits,
}

/// A process, and then the scratch folder that must outlive it.
pub(super) struct Started {
    pub process: Process,
    _scratch: Option<TempDir>,
}

impl Site {
    pub fn start(&self, role: Role, arguments: &[OsString]) -> Result<Started> {
        let (mut command, _scratch) = match &self.sandbox {
            Some(sandbox) => (self.inside(sandbox, role), None),
            None => self.outside(role)?,
        };
        // Only a shell can set limits and move descriptors with no unsafe code.
        let stack = format!(
            r#"ulimit -S -s {} 2>/dev/null || ulimit -S -s "$(ulimit -H -s)";"#,
            self.limits.stack_mib() << 10
        );
        let (limit, wiring) = match role {
            // In blocks of 512 bytes: no file is over 128 MiB.
            Role::Build => ("ulimit -f 262144;", "1>&2"),
            Role::Harness => (&*stack, "3<&0 4>&1 0</dev/null 1>&2"),
            Role::Program => (&*stack, ""),
        };
        let script = format!(r#"ulimit -c 0; {limit} exec "$@" {wiring}"#);
        command.args(["-c", &script, "sh"]).args(arguments);
        command
            .env("LC_ALL", "C.UTF-8")
            .env("PYTHONHASHSEED", "0")
            .env("PYTHONDONTWRITEBYTECODE", "1");
        Ok(Started { process: Process::start(&mut command)?, _scratch })
    }

    fn inside(&self, sandbox: &Sandbox, role: Role) -> Command {
        let readable: Vec<&Path> =
            self.beside.iter().chain([&self.folder]).map(PathBuf::as_path).collect();
        let mut command = sandbox.command(&View {
            toolchain: self.toolchain.as_ref().map_or(&[], |toolchain| &toolchain.parts),
            readable: &readable,
            writable: (role == Role::Build).then_some(&self.folder),
        });
        command.arg("/bin/sh");
        command
    }

    fn outside(&self, role: Role) -> Result<(Command, Option<TempDir>)> {
        let scratch = {
            let _gate = hold_gate();
            tempfile::tempdir_in(&self.folder)?
        };
        let mut command = Command::new("/bin/sh");
        command.env("TMPDIR", scratch.path());
        match role {
            Role::Build => _ = command.current_dir(&self.folder),
            Role::Harness => _ = command.current_dir(scratch.path()),
            Role::Program => {}
        }
        Ok((command, Some(scratch)))
    }

    /// Whether a build could have failed for lack of room. Its words are no guide: a file can choose them.
    pub fn is_disk_full(&self) -> bool {
        const ROOM: u64 = 16 << 20;
        rustix::fs::statvfs(&self.folder)
            .is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < ROOM)
    }

    /// A tool's words, without this folder's path.
    pub fn tidy(&self, words: &str) -> String {
        words.replace(&format!("{}/", self.folder.display()), "").trim_end().into()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.folder);
    }
}
