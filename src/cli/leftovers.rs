//! What a command must not leave behind. A signal runs no destructors, so these are also listed
//! where the main thread can find them.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io, mem};

use super::ending::catch_signals;

/// How each name starts.
pub(super) const PREFIX: &str = ".gridjudge-";

/// Held while a listed path changes, so that a sweep sees each change whole or not at all.
static LISTED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn listed() -> MutexGuard<'static, Vec<PathBuf>> {
    LISTED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file or folder that is removed when this is dropped, or when a signal ends the command.
pub(super) struct Leftover(PathBuf);

impl Leftover {
    /// Has `make` create a file or a folder under a new name in `parent`.
    pub fn create<T>(
        parent: &Path,
        make: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<(T, Self)> {
        catch_signals()?;
        let mut listed = listed();
        let mut names = tempfile::Builder::new();
        names.prefix(PREFIX).disable_cleanup(true);
        let (made, path) = names.make_in(parent, make)?.into_parts();
        listed.push(path.to_path_buf());
        Ok((made, Self(path.to_path_buf())))
    }

    /// Adds to it or moves it away. A signal waits for `change`, which must therefore not block.
    pub fn change<T>(&self, change: impl FnOnce(&Path) -> T) -> T {
        let _listed = listed();
        change(&self.0)
    }
}

impl Drop for Leftover {
    fn drop(&mut self) {
        listed().extract_if(.., |path| *path == self.0).for_each(|path| remove(&path));
    }
}

/// Removes every leftover for a process that is about to end. The list stays locked, so that a
/// command that is still running can make no more.
pub(super) fn sweep() {
    let listed = listed();
    listed.iter().for_each(|path| remove(path));
    mem::forget(listed);
}

fn remove(path: &Path) {
    _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}
