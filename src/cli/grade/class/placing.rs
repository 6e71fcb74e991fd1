//! Tells which of a contestant's files is for which problem.
//!
//! A problem has no file only if nothing could be meant for it. Any doubt is the contestant's
//! error, and never a lower score.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::cli::batch::listed;
use crate::cli::file_names::{is_a_tools, is_hidden};
use crate::grading::CaseError;
use crate::problems::Kind;
use crate::running::{Language, known_endings, language_of};
use crate::words::quoted;

const MAX_FILES: usize = 1_000;
/// How much of a file is searched for what it imports.
const IMPORT_BYTES: u64 = 64 << 10;
/// The endings of archives, and of source that we cannot run.
const UNUSABLE: [&str; 17] = [
    "7z", "c", "cs", "egg", "go", "gz", "ipynb", "jar", "kt", "rar", "rb", "rs", "swift", "tar",
    "tgz", "ts", "zip",
];

/// A file to run.
pub(super) struct Source {
    pub kind: Kind,
    pub language: &'static Language,
    pub path: PathBuf,
    /// Where its headers and modules are. It holds nobody else's files.
    pub beside: Option<PathBuf>,
}

/// Whether an editor, an archiver or a file manager left this.
pub(super) fn is_clutter(name: &OsStr) -> bool {
    let names = ["desktop.ini", "node_modules", "Thumbs.db"];
    is_hidden(name) || is_a_tools(name) || names.iter().any(|own| name.eq_ignore_ascii_case(own))
}

/// A hand-in that is one file, among those of others.
pub(super) fn lone_file(entry: &DirEntry, problems: &[Kind]) -> Result<Source, CaseError> {
    let file = Found::new(entry, entry.path().parent().unwrap_or(Path::new("")));
    let language = file.language()?;
    match problems {
        &[kind] => Ok(Source { kind, language, path: file.path, beside: None }),
        _ => Err(CaseError::invalid(format!(
            "cannot tell which problem {} is for; expected a folder with {}",
            quoted(&file.name),
            file_names(problems)
        ))),
    }
}

/// A hand-in that is a folder. Its files may be at any depth, as archives leave them.
pub(super) fn in_folder(folder: &Path, problems: &[Kind]) -> Result<Vec<Source>, CaseError> {
    let (mut sources, others): (Vec<_>, Vec<_>) =
        files_in(folder)?.into_iter().partition(|file| language_of(&file.path).is_some());
    if let ([file], &[kind]) = (&sources[..], problems) {
        return Ok(vec![file.source(kind)?]);
    }
    let imported: HashSet<_> = sources.iter().flat_map(Found::imported_words).collect();
    let is_module = |file: &Found| imported.contains(&file.stem) || file.stem == "__init__";
    if sources.iter().any(|file| file.problem().is_some()) {
        sources.retain(|file| file.problem().is_some() || !is_module(file));
    }
    if let Some(stray) = sources.iter().find(|file| file.problem().is_none()) {
        return Err(CaseError::invalid(format!(
            "cannot tell which problem {} is for; expected {}, and modules that they import",
            quoted(&stray.name),
            file_names(problems)
        )));
    }
    let mut placed = Vec::new();
    for &kind in problems {
        match &Vec::from_iter(sources.iter().filter(|file| file.problem() == Some(kind)))[..] {
            [] => {
                let meant = others.iter().find(|file| sources.is_empty() || file.may_be_for(kind));
                meant.map(Found::language).transpose()?;
            }
            [file] => placed.push(file.source(kind)?),
            several => {
                let names = listed(several.iter().map(|file| &file.name));
                return Err(CaseError::invalid(format!("{names} are for {kind}; keep one")));
            }
        }
    }
    Ok(placed)
}

fn files_in(folder: &Path) -> Result<Vec<Found>, CaseError> {
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for (count, entry) in entries.filter_entry(|entry| !is_clutter(entry.file_name())).enumerate() {
        let entry = entry.map_err(|error| CaseError::invalid(format!("cannot read: {error}")))?;
        if count == MAX_FILES {
            return Err(CaseError::limit(format!("the folder has more than {MAX_FILES} files")));
        }
        files.extend((!entry.file_type().is_dir()).then(|| Found::new(&entry, folder)));
    }
    Ok(files)
}

fn file_names(problems: &[Kind]) -> String {
    Vec::from_iter(problems.iter().map(|kind| format!("{kind}.EXT"))).join(", ")
}

/// Anything but a folder.
struct Found {
    path: PathBuf,
    /// Its path within the hand-in.
    name: String,
    /// In lower case.
    stem: String,
    is_regular: bool,
}

impl Found {
    fn new(entry: &DirEntry, folder: &Path) -> Self {
        let path = entry.path();
        Self {
            path: path.into(),
            name: path.strip_prefix(folder).unwrap_or(path).to_string_lossy().into(),
            stem: path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase(),
            is_regular: entry.file_type().is_file(),
        }
    }

    fn problem(&self) -> Option<Kind> {
        Kind::find(&self.stem)
    }

    /// Whether a file that cannot be run might hold the solution of this problem.
    fn may_be_for(&self, kind: Kind) -> bool {
        let ending = self.path.extension().unwrap_or_default();
        let is_unusable = UNUSABLE.iter().any(|unusable| ending.eq_ignore_ascii_case(unusable));
        self.stem.contains(kind.spec().name) || is_unusable || !self.is_regular
    }

    /// Its language, or why it cannot be run.
    fn language(&self) -> Result<&'static Language, CaseError> {
        let name = quoted(&self.name);
        // A link could point at the answers, and a pipe never end.
        if !self.is_regular {
            return Err(CaseError::invalid(format!("{name} is a link, or not a regular file")));
        }
        language_of(&self.path).ok_or_else(|| {
            CaseError::invalid(format!("cannot run {name}; expected one of {}", known_endings()))
        })
    }

    fn source(&self, kind: Kind) -> Result<Source, CaseError> {
        let (path, beside) = (self.path.clone(), self.path.parent().map(PathBuf::from));
        Ok(Source { kind, language: self.language()?, path, beside })
    }

    /// The words on its lines that bring in other files, in lower case.
    fn imported_words(&self) -> Vec<String> {
        let mut bytes = Vec::new();
        if self.is_regular {
            _ = File::open(&self.path)
                .and_then(|file| file.take(IMPORT_BYTES).read_to_end(&mut bytes));
        }
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        let is_import = |line: &&str| {
            ["import ", "#include", "require("].iter().any(|sign| line.contains(sign))
        };
        let words = (text.lines().filter(is_import))
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)));
        words.filter(|word| *word != self.stem).map(String::from).collect()
    }
}
