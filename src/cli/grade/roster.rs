//! Finds the submissions in a folder, each of which is a folder of its own.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::batch::{listed, tell};
use crate::cli::file_names::{escaped, is_a_tools, is_hidden, text_of};
use crate::grading::CaseError;
use crate::words::{counted, quoted};

/// One contestant's folder.
pub(super) struct Entrant {
    /// The folder's name, composed: macOS takes Korean letters apart in file names.
    pub id: String,
    /// Its path, or why it cannot be graded under this id.
    pub folder: Result<PathBuf, CaseError>,
}

/// The submissions in `root`, by id. Standard error gets a line on whatever else is there.
pub(super) fn list(root: &Path) -> Result<Vec<Entrant>> {
    let names = fs::read_dir(root)
        .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> = names.with_context(|| format!("cannot read {}", root.display()))?;
    names.sort_unstable();
    let files = names.extract_if(.., |name| root.join(name).is_file());
    let files: Vec<_> = files.filter(|name| !is_hidden(name)).collect();
    let tools: Vec<_> = names.extract_if(.., |name| is_hidden(name) || is_a_tools(name)).collect();
    tell_ignored(root, &files, "file", "only folders are submissions");
    tell_ignored(root, &tools, "folder", "hidden or a tool's");

    let entrant = |name: &OsStr| match text_of(name) {
        Ok(id) => Entrant { id, folder: Ok(root.join(name)) },
        Err(error) => Entrant { id: escaped(name), folder: Err(error) },
    };
    let mut entrants: Vec<_> = names.iter().map(|name| entrant(name)).collect();
    refuse_shared_ids(&mut entrants);
    entrants.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(entrants)
}

/// Names what is left out of `root`, if anything is.
pub(super) fn tell_ignored(root: &Path, names: &[OsString], noun: &str, why: &str) {
    if !names.is_empty() {
        let count = counted(names.len() as u64, noun);
        let names = listed(names.iter().map(|name| name.to_string_lossy()));
        tell(&format!("Ignoring {count} in {} ({why}): {names}", root.display()));
    }
}

fn refuse_shared_ids(entrants: &mut [Entrant]) {
    let mut counts = HashMap::<String, usize>::new();
    entrants.iter().for_each(|entrant| *counts.entry(entrant.id.clone()).or_default() += 1);
    for Entrant { id, folder } in entrants.iter_mut().filter(|entrant| counts[&entrant.id] > 1) {
        *folder = Err(CaseError::invalid(format!(
            "{} folders have the id {}, with names that differ only in Unicode form; keep one",
            counts[id],
            quoted(id)
        )));
    }
}
