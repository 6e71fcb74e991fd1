//! Reads one submission as a sandbox leaves it: a folder of `TEST.out` and `TEST.failure` files.
//!
//! A contestant loses points only for an output that is really missing. Whatever else keeps an
//! output from being judged is the submission's error, and never a lower score.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use walkdir::{DirEntry, WalkDir};

use super::names::TestNames;
use super::withdrawn::Withdrawn;
use crate::cli::file_names::{is_a_tools, is_hidden, text_of};
use crate::cli::outputs;
use crate::client::Held;
use crate::grading::CaseError;
use crate::words::quoted;

/// What a C compiler calls its program unless told otherwise.
const COMPILED: &str = "a.out";

/// Each test's id and output.
pub(super) fn read(
    folder: &Path,
    tests: &TestNames,
    withdrawn: &Withdrawn,
) -> Result<Vec<(String, Held)>, CaseError> {
    let mut listing = Listing::of(folder, tests)?;
    let has_outputs = !listing.outputs.is_empty();
    listing.outputs.retain(|file| !withdrawn.meet(&file.test));
    listing.check_none_overlooked(tests)?;
    if let Some((path, _)) = listing.others.iter().find(|(_, entry)| !is_hidden(entry.file_name()))
        && !has_outputs
    {
        return Err(CaseError::invalid(format!(
            "the folder has {}, but no output; expected a TEST.out or TEST.failure for each test",
            quoted(path)
        )));
    }

    // Failures come first, to override the outputs beside them.
    listing.outputs.sort_by_key(|file| !file.failed);
    let (mut failures, mut outputs) = (BTreeSet::new(), Vec::new());
    for OutputFile { test, failed, path, entry } in listing.outputs {
        if !failed && failures.contains(&test) {
            continue;
        }
        // A contestant's program made this: a link could point at the answers, and a pipe never end.
        if !entry.file_type().is_file() {
            return Err(unreadable(&path, io::Error::other("it is not a regular file")));
        }
        let output = outputs::read(entry.path()).map_err(|error| unreadable(&path, error))?;
        outputs.push((tests.id(&test).unwrap_or(&test).into(), Held::Output(output)));
        failures.extend(failed.then_some(test));
    }
    Ok(outputs)
}

/// The files of a submission's folder, at any depth. Paths are composed, and within that folder.
#[derive(Default)]
struct Listing {
    outputs: Vec<OutputFile>,
    others: Vec<(String, DirEntry)>,
    /// Why a subfolder could not be listed. It matters only if an output could be in there.
    incomplete: Option<CaseError>,
}

struct OutputFile {
    /// The path without its ending. It may be no test's name.
    test: String,
    failed: bool,
    path: String,
    entry: DirEntry,
}

impl Listing {
    fn of(folder: &Path, tests: &TestNames) -> Result<Self, CaseError> {
        let path_of = |path: &Path| {
            let parts = path.strip_prefix(folder).unwrap_or(path).iter();
            let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
            parts.join("/").nfc().collect::<String>()
        };
        // macOS keeps a file's attributes beside it, under this prefix.
        let is_content = |entry: &DirEntry| {
            !is_a_tools(entry.file_name())
                && !entry.file_name().as_encoded_bytes().starts_with(b"._")
        };
        let mut listing = Self::default();
        for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_content) {
            match entry {
                Ok(entry) => listing.add(path_of(entry.path()), entry, tests)?,
                Err(error) => {
                    let path = error.path().map(path_of).filter(|path| !path.is_empty());
                    listing.incomplete =
                        Some(unreadable(path.as_deref().unwrap_or("."), error.into()));
                }
            }
        }
        listing.outputs.sort_by(|a, b| a.path.cmp(&b.path));
        listing.others.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(listing)
    }

    fn add(&mut self, path: String, entry: DirEntry, tests: &TestNames) -> Result<(), CaseError> {
        let (test, ending) = path.rsplit_once('.').unwrap_or_default();
        let failed = ending.eq_ignore_ascii_case("failure");
        let is_output = (failed || ending.eq_ignore_ascii_case("out"))
            && tests.is_among_outputs(&path)
            && (path != COMPILED || tests.id(test).is_some());
        if is_output {
            text_of(entry.file_name())?;
            self.outputs.push(OutputFile { test: test.into(), failed, path, entry });
        } else if !entry.file_type().is_dir() {
            self.others.push((path, entry));
        }
        Ok(())
    }

    /// Checks that no test without an output has one under another name, or in another place.
    fn check_none_overlooked(&self, tests: &TestNames) -> Result<(), CaseError> {
        let (answered, unknown): (Vec<_>, Vec<_>) =
            self.outputs.iter().partition(|file| tests.id(&file.test).is_some());
        let answered: BTreeSet<&str> = answered.iter().map(|file| &*file.test).collect();
        if answered.len() == tests.count() {
            return Ok(());
        }
        let others = self.others.iter().map(|(path, _)| path);
        for path in unknown.iter().map(|file| &file.path).chain(others) {
            let is_missing = |test: &&str| !answered.contains(test);
            if let Some(test) = tests.likely_for(path).into_iter().find(is_missing) {
                return Err(CaseError::invalid(format!(
                    "test {} has no output, but {} looks like it; rename that to {}, or remove it",
                    quoted(test),
                    quoted(path),
                    quoted(&format!("{test}.out"))
                )));
            }
        }
        self.incomplete.clone().map_or(Ok(()), Err)
    }
}

fn unreadable(path: &str, error: io::Error) -> CaseError {
    CaseError::invalid(format!("cannot read {}: {error}", quoted(path)))
}
