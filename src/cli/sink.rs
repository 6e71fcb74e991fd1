//! Where results go: standard output, or a file that appears only once it is complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::exit::Exit;
use super::records::is_stdin;
use super::signal::stop_signal;

pub(super) enum Sink {
    /// Standard output, a device or a pipe.
    Stream(Box<dyn Write>),
    /// A file beside its destination.
    Draft(NamedTempFile, PathBuf),
}

impl Sink {
    /// Opens `path`, which must not be one of `inputs`. `None` and `-` are standard output.
    pub fn open<'a>(
        path: Option<&Path>,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let Some(path) = path.filter(|path| !is_stdin(path)) else {
            return Ok(Self::Stream(Box::new(io::stdout())));
        };
        let failed = || format!("cannot write {}", path.display());
        let existing = fs::metadata(path).ok();
        // These name whatever the shell has opened, which may be a file that it appends to.
        let inherited =
            ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
        if inherited || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            let stream = File::options().append(true).open(path).with_context(failed)?;
            return Ok(Self::Stream(Box::new(stream)));
        }
        let target =
            fs::canonicalize(path).or_else(|_| std::path::absolute(path)).with_context(failed)?;
        let is_input = inputs
            .into_iter()
            .any(|input| fs::canonicalize(input).is_ok_and(|input| input == target));
        ensure!(!is_input, "{} is an input too, and would be lost", path.display());

        // Created as any other file is, and not as a private temporary one.
        let draft = tempfile::Builder::new()
            .prefix(".gridjudge-")
            .make_in(target.parent().unwrap_or(&target), |draft| File::create_new(draft))
            .with_context(failed)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions()).with_context(failed)?;
        }
        remove_on_signal(draft.path().into());
        Ok(Self::Draft(draft, target))
    }

    /// Writes `bytes` through at once.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let out: &mut dyn Write = match self {
            Self::Stream(stream) => stream,
            Self::Draft(draft, _) => draft.as_file_mut(),
        };
        out.write_all(bytes).and_then(|()| out.flush()).context("cannot write the results")
    }

    pub fn finish(self) -> Result<()> {
        let Self::Draft(draft, target) = self else { return Ok(()) };
        let stored = draft
            .as_file()
            .sync_all()
            .and_then(|()| draft.persist(&target).map_err(io::Error::from));
        stored.map(drop).with_context(|| format!("cannot write {}", target.display()))
    }
}

/// A signal runs no destructors, so a thread waits to take the draft away.
fn remove_on_signal(draft: PathBuf) {
    #[tokio::main(flavor = "current_thread")]
    async fn wait(draft: PathBuf) -> io::Result<()> {
        stop_signal()?.await;
        _ = fs::remove_file(draft);
        _ = writeln!(io::stderr(), "gridjudge: interrupted");
        std::process::exit(Exit::Unfinished as i32)
    }
    std::thread::spawn(|| wait(draft));
}
