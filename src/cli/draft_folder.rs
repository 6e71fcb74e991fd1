//! A folder whose files appear only once all of them are written.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::leftovers::Leftover;
use super::sink::cannot_write;

pub(super) struct DraftFolder {
    draft: Leftover,
    target: PathBuf,
    names: Vec<String>,
}

impl DraftFolder {
    /// Starts on `target`, which must be new or empty.
    pub fn open(target: &Path) -> Result<Self> {
        let failed = || format!("cannot write into {}", target.display());
        match fs::read_dir(target).and_then(|mut entries| entries.next().transpose()) {
            Ok(Some(entry)) => {
                bail!("{} is not empty: it holds {:?}", target.display(), entry.file_name())
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(error).with_context(failed);
            }
            _ => {}
        }
        // The nearest folder that exists is on the target's disk, and has to be writable anyway.
        let absolute = std::path::absolute(target).with_context(failed)?;
        let nearest = absolute.ancestors().find(|folder| folder.exists()).unwrap_or(&absolute);
        let ((), draft) =
            Leftover::create(nearest, |draft| fs::create_dir(draft)).with_context(failed)?;
        Ok(Self { draft, target: target.into(), names: Vec::new() })
    }

    pub fn write(&mut self, name: String, bytes: &[u8]) -> Result<()> {
        let written = self.draft.change(|draft| fs::write(draft.join(&name), bytes));
        written.with_context(|| cannot_write(&self.target.join(&name)))?;
        self.names.push(name);
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let moved = self.draft.change(|draft| {
            if self.target.exists() {
                return self.move_files(draft);
            }
            self.target.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(draft, &self.target)
        });
        moved.with_context(|| cannot_write(&self.target))
    }

    /// A folder that exists is filled and not replaced: it may be a mount, or a shell's own folder.
    fn move_files(&self, draft: &Path) -> io::Result<()> {
        self.names.iter().enumerate().try_for_each(|(moved, name)| {
            fs::rename(draft.join(name), self.target.join(name)).inspect_err(|_| {
                for name in &self.names[..moved] {
                    _ = fs::remove_file(self.target.join(name));
                }
            })
        })
    }
}
