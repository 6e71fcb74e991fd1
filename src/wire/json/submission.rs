//! Reads a submission from a JSON object: `{"id": ..., "outputs": {TEST: OUTPUT, ...}}`.

use std::borrow::Cow;

use super::object::{Object, Shape};
use crate::grading::CaseError;
use crate::limits::MAX_TESTS;

const SUBMISSION: Shape = Shape { expected: "one submission as a JSON object", max_keys: 256 };
/// There is room for the outputs of tests that were withdrawn.
const OUTPUTS: Shape =
    Shape { expected: "outputs as an object with a key per test", max_keys: 2 * MAX_TESTS };

/// Each test's id and its [`output`](super::output) as it is spelled. Sets `id` if that is still
/// empty, even if there is an error.
pub fn read_submission<'a>(
    text: &'a str,
    id: &mut Cow<'a, str>,
) -> Result<Vec<(Cow<'a, str>, &'a str)>, CaseError> {
    let submission = Object::read(text, &SUBMISSION);
    submission.identify(id)?;
    // A misspelt key must not pass for a submission that solved nothing.
    let outputs = submission.get("outputs");
    let outputs = outputs.ok_or_else(|| CaseError::invalid("missing field `outputs`"))?;
    let Object { members, fault } = Object::read(outputs, &OUTPUTS);
    fault.map_or(Ok(members), Err)
}
