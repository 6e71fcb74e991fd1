//! Reads and writes a `Submission`.

use std::borrow::Cow;

use super::case::merge_output;
use super::reader::Fields;
use super::writer::Writer;
use crate::grading::{CaseError, Output, Sheet, TestSet};
use crate::wire::tags::{Submission, TestOutput};
use crate::wire::{json, pb};

/// Judges each output onto `sheet`. After an error `id` is still set, if it could be read.
pub fn mark<'a>(
    message: &'a [u8],
    id: &mut Cow<'a, str>,
    set: &TestSet,
    sheet: &mut Sheet,
) -> Result<(), CaseError> {
    let (mut fields, mut json) = (Fields::new(message), None);
    while let Some(field) = fields.read()? {
        match field.tag {
            Submission::ID => *id = field.text()?.into(),
            Submission::JSON => json = Some(field.text()?),
            Submission::OUTPUTS => {
                let (mut entry, mut test_id, mut output) = (field.message()?, "", Output::Missing);
                while let Some(field) = entry.read()? {
                    match field.tag {
                        TestOutput::TEST_ID => test_id = field.text()?,
                        TestOutput::OUTPUT => merge_output(&mut output, field.message()?)?,
                        _ => {}
                    }
                }
                sheet.record(set, test_id, &output);
            }
            _ => {}
        }
    }
    if let Some(json) = json {
        for (test_id, value) in json::read_submission(json, id)? {
            sheet.record(set, &test_id, &json::output(value));
        }
    }
    Ok(())
}

/// Adds one test's output to a submission.
pub fn write_output(out: &mut Writer, test_id: &str, output: Output<'_>) {
    out.message(Submission::OUTPUTS, |out| {
        out.bytes(TestOutput::TEST_ID, test_id);
        out.generated(TestOutput::OUTPUT, &pb::Output::from(output));
    });
}
