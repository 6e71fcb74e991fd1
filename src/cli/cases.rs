//! The cases in whatever a command is given: a case file, an `.in` file, or a folder of those.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;

use super::records::{Place, Record, Records, Wanted};
use super::text_cases::{self, TextCase};
use crate::grading::{CaseError, ErrorCode};
use crate::wire::pb::{self, test_case::Input};

/// Where a case or a submission came from.
#[derive(Clone)]
pub(super) enum Origin {
    /// A place in a file, and the file's name if messages need it.
    Record(Place, Option<Arc<str>>),
    Text(Arc<TextCase>),
    /// A submission's folder, whose name is its id.
    Folder,
}

impl Origin {
    /// An error's message, with where it is from before it.
    pub fn explain(&self, CaseError { code, message }: &CaseError) -> String {
        match self {
            Self::Record(place, None) => place.explain(message),
            Self::Record(place, Some(file)) => format!("{file}: {}", place.explain(message)),
            Self::Text(case) => {
                let answer = case.answer.as_ref().filter(|_| *code == ErrorCode::WrongExpected);
                format!("{}: {message}", answer.unwrap_or(&case.input).display())
            }
            Self::Folder => message.clone(),
        }
    }
}

/// A case that has not been read yet.
pub(super) enum Stored<'a> {
    Record(Record<'a>, &'a Arc<str>),
    Text(Arc<TextCase>),
}

impl Stored<'_> {
    pub fn origin(&self) -> Origin {
        match self {
            Self::Record(record, file) => Origin::Record(record.place, Some(Arc::clone(file))),
            Self::Text(case) => Origin::Text(Arc::clone(case)),
        }
    }

    /// Its own id. Empty if it has none.
    pub fn id(&self) -> String {
        match self {
            Self::Record(record, _) => record.id(),
            Self::Text(case) => case.id.clone(),
        }
    }

    /// The case as a worker takes it.
    pub fn read(&self, max_bytes: usize) -> Result<pb::TestCase, CaseError> {
        match self {
            Self::Record(record, _) => match record.text()? {
                text if text.len() > max_bytes => Err(CaseError::too_long(max_bytes)),
                text => {
                    Ok(pb::TestCase { input: Some(Input::Json(text.into())), ..Default::default() })
                }
            },
            Self::Text(case) => case.read(max_bytes),
        }
    }
}

/// Calls `visit` with each case at `path`.
pub(super) fn for_each(path: &Path, mut visit: impl FnMut(Stored<'_>) -> Result<()>) -> Result<()> {
    if let Some(cases) = text_cases::list(path)? {
        return cases.into_iter().try_for_each(|case| visit(Stored::Text(Arc::new(case))));
    }
    let mut records = Records::open(path, Wanted::Cases, &ProgressBar::hidden())?;
    let file = super::records::name(path).into();
    while let Some(block) = records.next_block()? {
        block.records().try_for_each(|record| visit(Stored::Record(record, &file)))?;
    }
    Ok(())
}
