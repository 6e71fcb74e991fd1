//! What the names of files and folders mean.

use std::ffi::OsStr;

use unicode_normalization::UnicodeNormalization;

use crate::grading::CaseError;

pub(super) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether a folder of this name is left behind by a tool, and holds nobody's work.
pub(super) fn is_a_tools(name: &OsStr) -> bool {
    [".git", "__MACOSX", "__pycache__"].iter().any(|tools| name == *tools)
}

/// A file's name as composed text.
pub(super) fn text_of(name: &OsStr) -> Result<String, CaseError> {
    name.to_str().map(|name| name.nfc().collect()).ok_or_else(|| {
        CaseError::invalid(format!(
            "the name \"{}\" is not UTF-8; unpack the archive again with its encoding, \
             as in `unzip -O cp949`",
            escaped(name)
        ))
    })
}

pub(super) fn escaped(name: &OsStr) -> String {
    name.as_encoded_bytes().escape_ascii().to_string()
}

/// A key by which `2` comes before `10`, and a folder's files stay together.
pub(super) fn natural_order(path: &str) -> impl Ord + use<> {
    let run = |run: &[u8]| match run {
        [b'0'..=b'9', ..] => {
            let digits: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
            (vec![b'0'], digits.len(), digits)
        }
        _ => (run.to_vec(), 0, Vec::new()),
    };
    let name = |name: &str| -> Vec<_> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(run).collect()
    };
    (path.split('/').map(name).collect::<Vec<_>>(), path.to_owned())
}
