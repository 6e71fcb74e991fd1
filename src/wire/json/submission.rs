//! Reads a submission from a JSON object: `{"id": ..., "outputs": {TEST: OUTPUT, ...}}`.

use std::borrow::Cow;

use super::cursor::Cursor;
use super::object::{Object, Shape, repeated};
use super::values;
use crate::grading::CaseError;
use crate::limits::MAX_TESTS;

const SUBMISSION: Shape = Shape { expected: "one submission as a JSON object", max_keys: 256 };
/// There is room for the outputs of tests that were withdrawn.
const OUTPUTS: Shape =
    Shape { expected: "outputs as an object with a key per test", max_keys: 2 * MAX_TESTS };

/// Keys, and their values as they are spelled.
type Members<'a> = Vec<(Cow<'a, str>, &'a str)>;

/// Each test's id and its [`output`](super::output) as it is spelled. Sets `id` if that is still
/// empty, even if there is an error.
pub fn read_submission<'a>(text: &'a str, id: &mut Cow<'a, str>) -> Result<Members<'a>, CaseError> {
    let (submission, outputs) = match walk(text) {
        Some((members, outputs)) => (Object { members, fault: None }, outputs),
        None => (Object::read(text, &SUBMISSION), None),
    };
    let Object { members, fault } = submission;
    let get = |key| members.iter().find(|(name, value)| name == key && *value != "null");
    if let Some((_, value)) = get("id").filter(|_| id.is_empty()) {
        *id = values::name("id", value)?;
    }
    fault.map_or(Ok(()), Err)?;
    for (index, (key, _)) in members.iter().enumerate() {
        if members[..index].iter().any(|(earlier, _)| earlier == key) {
            return Err(repeated(key));
        }
    }
    match (outputs, get("outputs")) {
        (Some(outputs), _) => Ok(outputs),
        (None, Some((_, value))) => {
            let Object { members, fault } = Object::read(value, &OUTPUTS);
            fault.map_or(Ok(members), Err)
        }
        // A misspelt key must not pass for a submission that solved nothing.
        (None, None) => Err(CaseError::invalid("missing field `outputs`")),
    }
}

/// The submission's members, and those of its `outputs`, in one pass.
fn walk(text: &str) -> Option<(Members<'_>, Option<Members<'_>>)> {
    let (mut members, mut outputs) = (Members::new(), None);
    Cursor::whole_object(text, |cursor| {
        let key = cursor.key()?;
        let value = if key == "outputs" {
            let outputs = outputs.insert(Members::with_capacity(128));
            cursor.object(|cursor| {
                outputs.push((cursor.key()?.into(), cursor.value()?));
                (outputs.len() <= OUTPUTS.max_keys).then_some(())
            })?;
            "{}"
        } else {
            cursor.value()?
        };
        members.push((key.into(), value));
        (members.len() <= SUBMISSION.max_keys).then_some(())
    })?;
    Some((members, outputs))
}
