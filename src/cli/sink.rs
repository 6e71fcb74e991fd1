//! Where results go: standard output, or a file that appears only once it is complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::exit::stdout_error;
use super::leftovers::Leftover;
use super::records::is_stdin;

pub(super) enum Sink {
    Stdout,
    /// A device or a pipe, and its name.
    Stream(File, PathBuf),
    /// A file beside its destination.
    Draft(File, Leftover, PathBuf),
}

impl Sink {
    /// Opens `path`, which must not be one of `inputs`. `None` and `-` are standard output.
    pub fn open<'a>(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let Some(path) = path.filter(|path| !is_stdout(path)) else {
            return Ok(Self::Stdout);
        };
        let failed = || cannot_write(path);
        let existing = fs::metadata(path).ok();
        // These name whatever the shell has opened, which may be a file that it appends to.
        let inherited = ["/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
        if inherited || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            let stream = File::options().append(true).open(path).with_context(failed)?;
            return Ok(Self::Stream(stream, path.into()));
        }
        let target =
            fs::canonicalize(path).or_else(|_| std::path::absolute(path)).with_context(failed)?;
        let is_input = inputs
            .into_iter()
            .any(|input| fs::canonicalize(input).is_ok_and(|input| input == target));
        ensure!(!is_input, "{} is an input too, and would be lost", path.display());

        // Created as any other file is, and not as a private temporary one.
        let (file, draft) =
            Leftover::create(target.parent().unwrap_or(&target), |draft| File::create_new(draft))
                .with_context(failed)?;
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions()).with_context(failed)?;
        }
        Ok(Self::Draft(file, draft, target))
    }

    /// Writes `bytes` through at once.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Stdout => {
                let mut stdout = io::stdout().lock();
                stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(stdout_error)
            }
            Self::Stream(file, path) | Self::Draft(file, _, path) => {
                file.write_all(bytes).with_context(|| cannot_write(path))
            }
        }
    }

    pub fn finish(self) -> Result<()> {
        let Self::Draft(file, draft, target) = self else { return Ok(()) };
        let stored = file.sync_all().and_then(|()| draft.change(|path| fs::rename(path, &target)));
        stored.with_context(|| cannot_write(&target))
    }
}

fn is_stdout(path: &Path) -> bool {
    is_stdin(path) || ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].map(Path::new).contains(&path)
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
