//! Reads the files that a sandbox leaves: `TEST.out` and `TEST.failure`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use super::records::has_ending;
use crate::grading::Output;
use crate::limits::MAX_OUTPUT_BYTES;

/// The file that tells how a run ended: a `.failure` beside an `.out`, or else `path` itself.
pub(super) fn prefer_failure(path: &Path) -> PathBuf {
    let failure = path.with_extension("failure");
    // One that is there but cannot be read must be an error, so links are not followed.
    if has_ending(path, "out") && failure.symlink_metadata().is_ok() {
        failure
    } else {
        path.into()
    }
}

/// What a program printed, or for a `.failure` file the sandbox's word.
pub(super) fn read(path: &Path) -> io::Result<Output<'static>> {
    let file = File::open(path)?;
    let content = read_bounded(&file, file.metadata()?.len())?;
    if has_ending(path, "failure") {
        return Ok(Output::Failure(UTF_8.decode(&content).0.trim().into()).into_bounded());
    }
    Ok(Output::Printed(content.into()).into_bounded())
}

/// What a program printed, wherever that is kept.
pub(super) fn read_printed(source: impl Read) -> io::Result<Output<'static>> {
    Ok(Output::Printed(read_bounded(source, 0)?.into()).into_bounded())
}

/// Reads no further than shows that `source` is over the limit.
fn read_bounded(source: impl Read, likely_bytes: u64) -> io::Result<Vec<u8>> {
    let most = MAX_OUTPUT_BYTES as u64 + 1;
    let mut content = Vec::with_capacity(likely_bytes.min(most) as usize + 1);
    source.take(most).read_to_end(&mut content)?;
    Ok(content)
}
