//! Cases as judges store them: `NAME.in`, and beside it `NAME.ans`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::UTF_8;
use walkdir::WalkDir;

use super::file_names::{escaped, is_a_tools, is_hidden, natural_order, text_of};
use super::leftovers::Leftover;
use super::records::{Wanted, has_ending};
use super::sink::cannot_write;
use crate::grading::CaseError;
use crate::limits::MIB;
use crate::wire::pb::{self, test_case::Input};

/// Room for the longest list of any problem, however it is spaced.
pub(super) const MAX_CASE_BYTES: usize = 256 * MIB;

/// One case's files.
#[derive(Debug)]
pub(super) struct TextCase {
    /// Its path in its folder, without the ending.
    pub id: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Why it cannot be read, if its names already show that.
    fault: Option<CaseError>,
}

/// The cases of an `.in` file or of a folder, in natural order. `None` for any other file.
pub(super) fn list(path: &Path) -> Result<Option<Vec<TextCase>>> {
    if path.is_dir() {
        return list_folder(path).map(Some);
    }
    Ok(has_ending(path, "in").then(|| {
        let endings = ["ans", "ANS", "Ans", "aNs", "anS", "ANs", "AnS", "aNS"];
        let mut answers = endings.iter().map(|ending| path.with_extension(ending));
        // A broken link counts, so that it is an error and not a case without an answer.
        let answer = answers.find(|answer| answer.symlink_metadata().is_ok());
        let name = Path::new(path.file_stem().unwrap_or_default());
        vec![TextCase::new(name, path.into(), answer)]
    }))
}

fn list_folder(root: &Path) -> Result<Vec<TextCase>> {
    let is_content = |name: &OsStr| !is_hidden(name) && !is_a_tools(name);
    // Problem packages share inputs between groups through links.
    let entries = WalkDir::new(root).follow_links(true).min_depth(1).sort_by_file_name();
    let mut found = BTreeMap::<PathBuf, Files>::new();
    for entry in entries.into_iter().filter_entry(|entry| is_content(entry.file_name())) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            // A broken link is found out if it is read, and is otherwise no concern.
            Err(error) => match error.path().filter(|path| path.is_symlink() && !path.exists()) {
                Some(link) => link.into(),
                None => return Err(error).context(format!("cannot read {}", root.display())),
            },
        };
        let name = path.strip_prefix(root).unwrap_or(&path).with_extension("");
        if has_ending(&path, "in") {
            found.entry(name).or_default().inputs.push(path);
        } else if has_ending(&path, "ans") {
            found.entry(name).or_default().answers.push(path);
        }
    }
    let root = root.display();
    ensure!(
        found.values().any(|files| !files.inputs.is_empty()),
        "{root}: this is a folder with no .in files, expected {}",
        Wanted::Cases
    );

    let mut cases: Vec<_> = found.iter().map(|(name, files)| files.case(name)).collect();
    cases.sort_by_cached_key(|case| natural_order(&case.id));
    Ok(cases)
}

/// The files in a folder that differ only in their endings. There is at least one.
#[derive(Default)]
struct Files {
    inputs: Vec<PathBuf>,
    answers: Vec<PathBuf>,
}

impl Files {
    fn case(&self, name: &Path) -> TextCase {
        let all = || self.inputs.iter().chain(&self.answers);
        let faulty = |path: &Path, cause: String| TextCase {
            fault: Some(CaseError::invalid(cause)),
            ..TextCase::new(name, path.into(), None)
        };
        // Opening a pipe would wait for ever.
        if let Some(path) = all().find(|path| path.metadata().is_ok_and(|file| !file.is_file())) {
            return faulty(path, "it is not a regular file".into());
        }
        match (&self.inputs[..], &self.answers[..]) {
            ([one, other, ..], _) | (_, [one, other, ..]) => {
                faulty(one, format!("{} is there too, expected only one", other.display()))
            }
            ([input], answer) => TextCase::new(name, input.clone(), answer.first().cloned()),
            // An input under a wrong name must not be lost silently.
            ([], answer) => faulty(&answer[0], "there is no .in file beside it".into()),
        }
    }
}

impl TextCase {
    fn new(name: &Path, input: PathBuf, answer: Option<PathBuf>) -> Self {
        match name.iter().map(text_of).collect::<Result<Vec<_>, _>>() {
            Ok(parts) => Self { id: parts.join("/"), input, answer, fault: None },
            Err(fault) => Self { id: escaped(name.as_os_str()), input, answer, fault: Some(fault) },
        }
    }

    /// The case as a worker takes it. Neither file is read beyond `max_bytes` of text.
    pub fn read(&self, max_bytes: usize) -> Result<pb::TestCase, CaseError> {
        self.fault.clone().map_or(Ok(()), Err)?;
        Ok(pb::TestCase {
            id: self.id.clone(),
            input: Some(Input::Text(read_text(&self.input, max_bytes)?)),
            expected: self.answer.as_ref().map(|path| read_text(path, max_bytes)).transpose()?,
            ..Default::default()
        })
    }

    /// Writes the `.ans`, whole or not at all. It never replaces a file.
    pub fn write_answer(&self, text: &str) -> Result<()> {
        let target = self.input.with_extension("ans");
        let write = || {
            let folder = target.parent().unwrap_or(&target);
            let (mut file, draft) = Leftover::create(folder, |path| File::create_new(path))?;
            file.write_all(text.as_bytes())?;
            draft.change(|path| {
                tempfile::TempPath::try_from_path(path)?
                    .persist_noclobber(&target)
                    .map_err(io::Error::from)
            })
        };
        write().with_context(|| cannot_write(&target))
    }
}

/// UTF-8, or UTF-16 with a byte-order mark. Any other byte becomes a stray token.
pub(super) fn read_text(path: &Path, max_bytes: usize) -> Result<String, CaseError> {
    let mut bytes =
        Vec::with_capacity(fs::metadata(path).map_or(0, |file| file.len() as usize).min(max_bytes));
    // UTF-16 takes two bytes for each of ours.
    let most = 2 * max_bytes as u64 + 4;
    File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut bytes))
        .map_err(|error| CaseError::invalid(format!("cannot read {}: {error}", path.display())))?;
    let text = UTF_8.decode(&bytes).0;
    if text.len() > max_bytes { Err(CaseError::too_long(max_bytes)) } else { Ok(text.into_owned()) }
}
