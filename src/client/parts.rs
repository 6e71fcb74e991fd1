//! Cuts a submission into parts that each fit a request.

use bytes::Bytes;

use crate::grading::{CaseError, Output};
use crate::limits::{MAX_OUTPUT_BYTES, MIB};
use crate::wire::json;
use crate::wire::protobuf::{Writer, submission};
use crate::wire::tags::{GradeRequest, Submission};
use crate::words::quoted;

/// A part is copied several times on its way, so it is kept far smaller than a request may be.
const PART_BYTES: usize = MIB;
/// The most that the wire adds to an output and its test's id.
const FRAMING: usize = 32;

/// An output, in a form that needs no second copy of a large submission.
#[derive(Debug)]
pub(crate) enum Held {
    Output(Output<'static>),
    /// A JSON value, within its submission's text.
    Spelled(Bytes),
}

impl Held {
    /// The JSON `value`, which lies within `text`.
    pub fn spelled(text: &Bytes, value: &str) -> Self {
        if value.len() <= MAX_OUTPUT_BYTES {
            return Self::Spelled(text.slice_ref(value.as_bytes()));
        }
        Self::Output(json::output(value).into_bounded())
    }

    /// No less than the bytes that it is sent as.
    fn size(&self) -> usize {
        match self {
            Self::Output(output) => output.size(),
            Self::Spelled(value) => value.len(),
        }
    }
}

/// Some of a submission's outputs.
#[derive(Debug)]
pub(super) struct Part {
    id: String,
    outputs: Vec<(String, Held)>,
    size: usize,
}

impl Part {
    fn new(id: &str) -> Self {
        Self { id: id.into(), outputs: Vec::new(), size: id.len() }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Adds the fields of a `Submission`.
    pub fn write(&self, out: &mut Writer) {
        out.bytes(Submission::ID, &self.id);
        for (test_id, held) in &self.outputs {
            match held {
                Held::Output(output) => submission::write_output(out, test_id, output.clone()),
                Held::Spelled(value) => {
                    let value = String::from_utf8_lossy(value);
                    submission::write_output(out, test_id, json::output(&value));
                }
            }
        }
    }

    /// A request with this as its `submission_part`.
    pub fn request(&self) -> Bytes {
        let mut request = Writer::default();
        request.message(GradeRequest::SUBMISSION_PART, |out| self.write(out));
        request.finish()
    }
}

/// The earlier parts of a submission, and the last. None has over `max_bytes` of outputs.
pub(super) fn cut(
    id: &str,
    outputs: Vec<(String, Held)>,
    max_bytes: usize,
) -> Result<(Vec<Part>, Part), CaseError> {
    let (mut earlier, mut last) = (Vec::new(), Part::new(id));
    for (test_id, held) in outputs {
        let size = held.size() + test_id.len() + FRAMING;
        if size > max_bytes {
            return Err(CaseError::limit(format!(
                "the output for {} does not fit the worker's request limit",
                quoted(&test_id)
            )));
        }
        if !last.outputs.is_empty() && last.size + size > PART_BYTES.min(max_bytes) {
            earlier.push(std::mem::replace(&mut last, Part::new(id)));
        }
        last.outputs.push((test_id, held));
        last.size += size;
    }
    Ok((earlier, last))
}
