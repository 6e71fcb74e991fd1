//! Finds the contestants in a class's folder. Whoever handed in anything gets a report.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::placing::{self, Source};
use crate::cli::batch::listed;
use crate::cli::file_names::{escaped, is_hidden, text_of};
use crate::cli::grade::roster::tell_ignored;
use crate::cli::leftovers;
use crate::grading::CaseError;
use crate::problems::Kind;
use crate::running::language_of;

/// The endings of an instructor's own files, such as test sets and score sheets.
const RECORDS: [&str; 3] = ["csv", "jsonl", "xlsx"];

pub(super) struct HandIn {
    pub id: String,
    /// At most one file for each problem, or why it cannot be graded.
    pub sources: Result<Vec<Source>, CaseError>,
}

/// The hand-ins in `root`, by id. Our `own` files and folders are none, and standard error gets a
/// line on whatever else is left out.
pub(super) fn list(root: &Path, problems: &[Kind], own: &[&Path]) -> Result<Vec<HandIn>> {
    let failed = || format!("cannot read {}", root.display());
    // Walking a file would find nothing, and not say why.
    root.read_dir().with_context(failed)?;
    let entries = WalkDir::new(root.canonicalize()?).min_depth(1).max_depth(1).sort_by_file_name();
    let mut entries: Vec<_> = entries.into_iter().collect::<Result<_, _>>().with_context(failed)?;
    let own: Vec<_> = own.iter().filter_map(|path| path.canonicalize().ok()).collect();
    entries.retain(|entry| !own.iter().any(|path| path == entry.path()));
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with(leftovers::PREFIX));
    let mut ignored: Vec<_> = entries.extract_if(.., |entry| is_nobodys(entry)).collect();
    ignored.retain(|entry| entry.file_type().is_dir() || !is_hidden(entry.file_name()));

    let (mut by_id, mut hand_ins) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for entry in entries {
        let stem = entry.path().file_stem().filter(|_| !entry.file_type().is_dir());
        let name = stem.unwrap_or(entry.file_name());
        match text_of(name) {
            Ok(id) => by_id.entry(id).or_default().push(entry),
            Err(error) => hand_ins.push(HandIn { id: escaped(name), sources: Err(error) }),
        }
    }
    for (id, mut entries) in by_id {
        // Such as a report in PDF, or the archive that a folder came from.
        if entries.iter().any(may_hold_source) {
            ignored.extend(entries.extract_if(.., |entry| !may_hold_source(entry)));
        }
        let sources = match &entries[..] {
            [folder] if folder.file_type().is_dir() => placing::in_folder(folder.path(), problems),
            [file] => placing::lone_file(file, problems).map(|source| vec![source]),
            several => Err(CaseError::invalid(format!(
                "{} have the same id; keep one",
                listed(several.iter().map(|entry| entry.file_name().to_string_lossy()))
            ))),
        };
        hand_ins.push(HandIn { id, sources });
    }
    let ignored: Vec<_> = ignored.iter().map(|entry| entry.file_name().into()).collect();
    tell_ignored(root, &ignored, "name", "not a hand-in");
    hand_ins.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(hand_ins)
}

fn may_hold_source(entry: &DirEntry) -> bool {
    entry.file_type().is_dir() || language_of(entry.path()).is_some()
}

fn is_nobodys(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    let lowered = name.to_string_lossy().to_lowercase();
    let (stem, ending) = lowered.rsplit_once('.').unwrap_or((&lowered, ""));
    let is_paperwork = stem == "readme" || RECORDS.contains(&ending);
    placing::is_clutter(name) || is_paperwork && !may_hold_source(entry)
}
