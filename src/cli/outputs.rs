//! Reads the files that a sandbox leaves: `TEST.out` and `TEST.failure`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;

use super::records::has_ending;
use crate::grading::Output;
use crate::limits::MAX_OUTPUT_BYTES;

/// What a program printed, or for a `.failure` file the sandbox's word. It is read no further than
/// shows that it is over the limit.
pub(super) fn read(path: &Path) -> io::Result<Output<'static>> {
    let file = File::open(path)?;
    let most = MAX_OUTPUT_BYTES as u64 + 1;
    let mut content = Vec::with_capacity(file.metadata()?.len().min(most) as usize + 1);
    file.take(most).read_to_end(&mut content)?;
    if has_ending(path, "failure") {
        return Ok(Output::Failure(UTF_8.decode(&content).0.trim().into()).into_bounded());
    }
    Ok(Output::Printed(content.into()).into_bounded())
}
