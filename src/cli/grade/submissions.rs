//! Sends submissions: as the JSON they came in, or output by output when that is too large.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;
use bytes::Bytes;
use indicatif::ProgressBar;

use crate::cli::feed::Feeder;
use crate::cli::records::{self, Place, Visitor};
use crate::grading::{CaseError, Output, check_id, clip, quoted};
use crate::limits::{MAX_ID_BYTES, MAX_OUTPUT_BYTES, MAX_TEXT_BYTES, MIB};
use crate::wire::json::read_submission;
use crate::wire::protobuf::{Writer, submission};
use crate::wire::tags::Submission;

/// A line is held whole, so it needs some limit, though it may span many requests.
const MAX_LINE_BYTES: usize = 512 * MIB;

pub(super) fn send_file(
    feeder: &mut Feeder,
    path: &Path,
    max_bytes: usize,
    progress: &ProgressBar,
) -> Result<()> {
    records::read(path, MAX_LINE_BYTES, progress, &mut Lines { feeder, max_bytes })
}

struct Lines<'a> {
    feeder: &'a mut Feeder,
    max_bytes: usize,
}

impl Visitor for Lines<'_> {
    fn record(&mut self, place: Place, text: Result<&str, CaseError>) -> Result<()> {
        match text {
            Ok(text) if text.len() <= self.max_bytes => {
                self.feeder.push(Some(place), text.len(), |out| out.bytes(Submission::JSON, text))
            }
            Ok(text) => {
                let (mut id, mut outputs) = (Cow::default(), Outputs::new(self.max_bytes));
                let read = read_submission(text, &mut id, |test, output| outputs.add(test, output));
                outputs.send(self.feeder, Some(place), &id, read)
            }
            Err(error) => self.feeder.refuse(Some(place), String::new(), error),
        }
    }

    /// Bad bytes in an output are the contestant's doing, and cost that test alone. In a test's
    /// id they make it unknown.
    fn damaged(&mut self, place: Place, text: &str, error: CaseError) -> Result<()> {
        self.record(place, records::intact_id(text).map(|_| text).ok_or(error))
    }

    fn pause(&mut self) -> Result<()> {
        self.feeder.flush()
    }
}

/// One submission's outputs, in parts that each fit a request.
pub(super) struct Outputs {
    max_bytes: usize,
    full: Vec<Writer>,
    last: Writer,
    error: Option<CaseError>,
}

impl Outputs {
    pub fn new(max_bytes: usize) -> Self {
        Self { max_bytes, full: Vec::new(), last: Writer::default(), error: None }
    }

    pub fn add(&mut self, test_id: &str, output: Output<'_>) {
        const FRAMING: usize = 32;
        let (bytes, output) = match output {
            Output::Printed(text) if text.len() > MAX_OUTPUT_BYTES => (0, Output::Oversized),
            Output::Printed(ref text) => (text.len(), output),
            Output::Failure(word) => {
                (MAX_TEXT_BYTES, Output::Failure(clip(&word, MAX_TEXT_BYTES).into_owned().into()))
            }
            Output::Oversized | Output::Missing => (0, output),
        };
        let bytes = bytes + test_id.len() + FRAMING;
        if bytes > self.max_bytes {
            let cause = format!(
                "the output for {} does not fit the worker's request limit",
                quoted(test_id)
            );
            self.error.get_or_insert(CaseError::limit(cause));
            return;
        }
        if self.last.len() + bytes > self.max_bytes {
            self.full.push(std::mem::take(&mut self.last));
        }
        submission::write_output(&mut self.last, test_id, &output);
    }

    /// Sends the submission, or gives it the error that `read` or an output had.
    pub fn send(
        self,
        feeder: &mut Feeder,
        place: Option<Place>,
        id: &str,
        read: Result<(), CaseError>,
    ) -> Result<()> {
        if let Some(error) = read.and(check_id("the id", id)).err().or(self.error) {
            return feeder.refuse(place, clip(id, MAX_ID_BYTES).into_owned(), error);
        }
        let named = |mut part: Writer| -> Bytes {
            part.bytes(Submission::ID, id);
            part.finish()
        };
        feeder.push_parts(self.full.into_iter().map(named).collect())?;
        let last = named(self.last);
        feeder.push(place, last.len(), |out| out.fields(&last))
    }
}
