//! Puts a command into bubblewrap, where it sees the system, its toolchain and its own files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, anyhow, ensure};

use crate::limits::MIB;

const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];
/// What the loader and Debian's Java need of `/etc`, by the start of the name.
const SETTINGS: [&str; 3] = ["alternatives", "java", "ld.so."];
const SCRATCH: [&str; 2] = ["/tmp", "/dev/shm"];
/// The size of each.
const SCRATCH_BYTES: usize = 64 * MIB;
/// The memory that a sandbox's files can take.
pub(super) const FILES_MIB: u64 = (SCRATCH.len() * SCRATCH_BYTES / MIB) as u64;
/// It owns nothing.
const USER: &str = "65534";

const WAY_OUT: &str = "or, if you trust every file, pass --no-sandbox";

/// Bubblewrap, known to work.
pub struct Sandbox {
    program: PathBuf,
    settings: Vec<PathBuf>,
    secrets: Vec<PathBuf>,
}

/// What one command may see besides the system.
pub(super) struct View<'a> {
    pub toolchain: &'a [PathBuf],
    pub readable: &'a [&'a Path],
    pub writable: Option<&'a Path>,
}

impl Sandbox {
    /// `secrets` are files and folders to hide even if they lie within the system or a toolchain.
    pub fn new(secrets: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let program = which::which("bwrap").map_err(|_| {
            anyhow!(
                "other people's programs run in bubblewrap, and bwrap is not on the PATH; \
                 install it (on Debian or Ubuntu: apt install bubblewrap), {WAY_OUT}"
            )
        })?;
        // Bubblewrap hands on the files that the caller's shell has left open.
        close_fds::set_fds_cloexec_threadsafe(3, &[]);
        let is_setting = |entry: &fs::DirEntry| {
            SETTINGS.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
        };
        let settings = fs::read_dir("/etc")?.flatten().filter(is_setting).map(|entry| entry.path());
        let mut secrets: Vec<_> =
            secrets.into_iter().filter_map(|path| path.canonicalize().ok()).collect();
        // A folder comes before what is in it.
        secrets.sort();
        secrets.dedup();
        let sandbox = Self { program, settings: settings.collect(), secrets };
        let mut probe = sandbox.command(&View { toolchain: &[], readable: &[], writable: None });
        let said = probe.args(["/bin/sh", "-c", ":"]).stdin(Stdio::null()).output()?;
        ensure!(
            said.status.success(),
            "bubblewrap does not work here: {}. It must be version 0.8 or later, and be allowed user \
             namespaces: Ubuntu 24.04 needs an AppArmor profile for it, and a container must permit \
             them. Arrange that, {WAY_OUT}",
            String::from_utf8_lossy(&said.stderr).trim()
        );
        Ok(sandbox)
    }

    /// A command to which the program and its arguments are still to be added.
    pub(super) fn command(&self, view: &View<'_>) -> Command {
        let mut command = Command::new(&self.program);
        // Bubblewrap's own environment can be read from inside, so it gets none either.
        command.env_clear().env("PATH", "/usr/local/bin:/usr/bin:/bin").env("HOME", "/tmp");
        command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]);
        command.args(["--uid", USER, "--gid", USER, "--hostname", "sandbox"]);
        command.args(["--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]);
        for scratch in SCRATCH {
            command.args(["--size", &SCRATCH_BYTES.to_string(), "--tmpfs", scratch]);
        }
        let system = SYSTEM.iter().map(Path::new).chain(self.settings.iter().map(PathBuf::as_path));
        let mut hidden: Vec<&Path> = Vec::new();
        for path in system {
            self.show(&mut command, path, &mut hidden);
        }
        for part in view.toolchain {
            let within = |root: &Path| part.starts_with(root);
            if !SYSTEM.map(Path::new).into_iter().any(within) || hidden.iter().copied().any(within)
            {
                self.show(&mut command, part, &mut hidden);
            }
        }
        for path in view.readable {
            self.show(&mut command, path, &mut hidden);
        }
        if let Some(path) = view.writable {
            command.arg("--bind").args([path, path]);
        }
        for path in hidden.into_iter().chain(["/dev", "/"].map(Path::new)) {
            command.arg("--remount-ro").arg(path);
        }
        command.arg("--chdir").arg(view.writable.unwrap_or(Path::new("/tmp"))).arg("--");
        command
    }

    /// Shows `path`, but for the secrets in it. The folders that hide those are added to `hidden`.
    fn show<'a>(&'a self, command: &mut Command, path: &Path, hidden: &mut Vec<&'a Path>) {
        let Ok(real) = path.canonicalize() else { return };
        command.arg("--ro-bind").args([&real, &real]);
        let mut covered = None;
        for secret in
            self.secrets.iter().filter(|secret| secret.starts_with(&real) && **secret != real)
        {
            if covered.is_some_and(|folder| secret.starts_with(folder)) {
                continue;
            }
            if secret.is_dir() {
                command.arg("--tmpfs").arg(secret);
                hidden.push(secret);
                covered = Some(secret);
            } else {
                command.args(["--ro-bind", "/dev/null"]).arg(secret);
            }
        }
        if real != path {
            command.arg("--symlink").args([&real, path]);
        }
    }
}
