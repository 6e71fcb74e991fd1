//! Where results go: standard output, or a file that appears only once it is complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::records::is_stdin;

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
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Self::Stream(Box::new(File::create(path).with_context(failed)?)));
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
