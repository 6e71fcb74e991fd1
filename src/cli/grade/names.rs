//! Tells which test a file's name stands for, or might.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::words::quoted;
use anyhow::{Result, ensure};
use unicode_normalization::UnicodeNormalization;

/// The tests' ids, as the paths of their outputs spell them.
pub(super) struct TestNames {
    /// Each id by its composed form.
    ids: HashMap<String, String>,
    /// The composed forms, by their lower case.
    lowered: HashMap<String, Vec<String>>,
    /// The subfolders that hold outputs, for ids such as `secret/1`.
    folders: HashSet<String>,
}

impl TestNames {
    pub fn new(ids: &[String]) -> Result<Self> {
        let mut names =
            Self { ids: HashMap::new(), lowered: HashMap::new(), folders: HashSet::new() };
        for id in ids {
            let name: String = id.nfc().collect();
            ensure!(
                !name.contains('\0')
                    && !name.split('/').any(|part| matches!(part, "" | "." | "..")),
                "the test id {} cannot be a file's name, so a folder cannot hold its outputs",
                quoted(id)
            );
            ensure!(
                names.ids.insert(name.clone(), id.clone()).is_none(),
                "two test ids look like {}, so a folder cannot tell their outputs apart",
                quoted(id)
            );
            names.folders.extend(name.rsplit_once('/').map(|(folder, _)| folder.into()));
            names.lowered.entry(name.to_lowercase()).or_default().push(name);
        }
        Ok(names)
    }

    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// The id of the test whose output has this path, less its ending.
    pub fn id(&self, name: &str) -> Option<&str> {
        self.ids.get(name).map(String::as_str)
    }

    /// Whether this path is where outputs belong, so that an `.out` there must be some test's.
    pub fn is_among_outputs(&self, path: &str) -> bool {
        path.rsplit_once('/').is_none_or(|(folder, _)| self.folders.contains(folder))
    }

    /// The tests whose output a misnamed or misplaced file is likely to be. It ends in `.out`,
    /// `.txt` or nothing, and has the id as whole words in its name, or as a folder's name.
    pub fn likely_for(&self, path: &str) -> Vec<&str> {
        let path = path.to_lowercase();
        let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let name = &path[name_start..];
        let stem = match name.rsplit_once('.') {
            Some((_, "out" | "txt")) => &path[..path.len() - ".out".len()],
            Some(_) if !self.lowered.contains_key(name) => return Vec::new(),
            _ => &path,
        };
        let in_name_or_a_folder = |span: &Range<usize>| {
            let starts_a_name = span.start == 0 || stem[..span.start].ends_with('/');
            span.end > name_start || starts_a_name && stem[span.end..].starts_with('/')
        };
        let found: Vec<_> = whole_words(stem)
            .filter(|span| self.lowered.contains_key(&stem[span.clone()]))
            .filter(in_name_or_a_folder)
            .collect();
        // In `2-big.txt`, the `2` is only part of the other test's id.
        let is_part = |span: &Range<usize>| {
            found
                .iter()
                .any(|other| other != span && other.start <= span.start && span.end <= other.end)
        };
        let whole = found.iter().filter(|span| !is_part(span));
        whole.flat_map(|span| &self.lowered[&stem[span.clone()]]).map(String::as_str).collect()
    }
}

/// Each stretch of `text` that has no letter or digit right before it or after it.
fn whole_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let marks = || text.char_indices().filter(|(_, c)| !c.is_alphanumeric());
    let starts = [0].into_iter().chain(marks().map(|(at, c)| at + c.len_utf8()));
    starts.flat_map(move |start| {
        let ends = marks().map(|(at, _)| at).chain([text.len()]);
        ends.filter(move |&end| end > start).map(move |end| start..end)
    })
}
