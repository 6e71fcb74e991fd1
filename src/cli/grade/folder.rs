//! Reads submissions as a sandbox leaves them: `SUBMISSION/TEST.out` and `SUBMISSION/TEST.failure`.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result, bail};
use unicode_normalization::UnicodeNormalization;

use super::submissions::Outputs;
use crate::cli::batch::{counted, tell};
use crate::cli::feed::Feeder;
use crate::cli::records::read_output;
use crate::grading::{CaseError, Output, quoted};

/// Folders that tools leave behind. Any other is a submission, so that none is lost silently.
const NOT_SUBMISSIONS: [&str; 2] = [".git", "__MACOSX"];

/// The names of the submissions' folders, sorted.
pub(super) fn list(root: &Path) -> Result<Vec<OsString>> {
    let names = fs::read_dir(root)
        .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<OsString> =
        names.with_context(|| format!("cannot read {}", root.display()))?;
    names.retain(|name| !NOT_SUBMISSIONS.iter().any(|other| name == other));
    let files = names.extract_if(.., |name| root.join(name).is_file());
    let ignored = files.filter(|name| !name.as_encoded_bytes().starts_with(b".")).count();
    if ignored > 0 {
        tell(&format!(
            "Ignoring {} in {}: only folders are submissions.",
            counted(ignored as u64, "file"),
            root.display()
        ));
    }
    names.sort_unstable();
    Ok(names)
}

/// The tests' ids by their composed forms. macOS decomposes Korean letters in file names.
pub(super) struct TestIds(HashMap<String, String>);

impl TestIds {
    pub fn new(ids: &[String]) -> Result<Self> {
        if let Some(id) = ids.iter().find(|id| id.contains(std::path::is_separator)) {
            bail!(
                "the test id {} cannot be a file's name, so a folder cannot hold its outputs",
                quoted(id)
            );
        }
        let composed = ids.iter().map(|id| (id.nfc().collect(), id.clone()));
        // An exact match wins.
        Ok(Self(composed.chain(ids.iter().map(|id| (id.clone(), id.clone()))).collect()))
    }

    /// Whether a file has a test's name, whatever its ending.
    fn names(&self, file: &str) -> bool {
        let ends = file.match_indices('.').map(|(at, _)| at).chain([file.len()]);
        ends.into_iter().any(|end| self.find(&file[..end]).is_some())
    }

    fn find(&self, file_stem: &str) -> Option<&str> {
        let id = self.0.get(file_stem).or_else(|| self.0.get(&file_stem.nfc().collect::<String>()));
        id.map(String::as_str)
    }
}

/// Sends one submission. A file that cannot be read is its error, and never a lower score.
pub(super) fn send(
    feeder: &mut Feeder,
    root: &Path,
    name: &OsStr,
    tests: &TestIds,
    max_bytes: usize,
) -> Result<()> {
    let mut outputs = Outputs::new(max_bytes);
    let read = match name.to_str() {
        Some(_) => gather(&root.join(name), tests, &mut outputs),
        None => Err(CaseError::invalid("the folder's name is not UTF-8")),
    };
    outputs.send(feeder, None, &name.to_string_lossy(), read)
}

fn gather(folder: &Path, tests: &TestIds, outputs: &mut Outputs) -> Result<(), CaseError> {
    let unreadable =
        |what: &str, error: io::Error| CaseError::invalid(format!("cannot read {what}: {error}"));
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let (mut files, mut misplaced) = (Vec::new(), BTreeSet::new());
    for entry in entries.map_err(|error| unreadable("the folder", error))? {
        let name = entry.file_name().to_string_lossy().into_owned();
        let (test, ending) = name.rsplit_once('.').unwrap_or_default();
        let failed = ending.eq_ignore_ascii_case("failure");
        if name.starts_with("._") {
            // macOS keeps a file's attributes beside it, under this prefix.
        } else if failed || ending.eq_ignore_ascii_case("out") {
            files.push((tests.find(test).unwrap_or(test).to_owned(), failed, entry));
        } else if tests.names(&name) || entry.path().is_dir() {
            misplaced.insert(name);
        }
    }
    // A wrong layout must not pass for a submission that solved nothing.
    if let Some(name) = misplaced.first().filter(|_| files.is_empty()) {
        return Err(CaseError::invalid(format!(
            "the folder has {}, but no TEST.out or TEST.failure",
            quoted(name)
        )));
    }
    // Failures come first, to override the outputs beside them.
    files.sort_by(|(a, a_failed, _), (b, b_failed, _)| (b_failed, a).cmp(&(a_failed, b)));
    let mut failures = BTreeSet::new();
    for (test, failed, entry) in files {
        if !failed && failures.contains(&test) {
            continue;
        }
        let content = read_regular(&entry)
            .map_err(|error| unreadable(&quoted(&entry.file_name().to_string_lossy()), error))?;
        if failed {
            outputs.add(&test, Output::Failure(String::from_utf8_lossy(content.trim_ascii())));
            failures.insert(test);
        } else {
            outputs.add(&test, Output::Printed(content.into()));
        }
    }
    Ok(())
}

/// A contestant's program made this file: a link could point at the answers, and a pipe never end.
fn read_regular(entry: &fs::DirEntry) -> io::Result<Vec<u8>> {
    if !entry.file_type()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    read_output(&entry.path())
}
