//! Makes a case fit a request. One over the worker's limit would end the whole call.

use prost::Message;

use crate::grading::{CaseError, Output};
use crate::wire::pb::test_case::Input;
use crate::wire::{json, pb};

/// The largest case or submission that fits a request of this size.
pub(crate) fn max_item_bytes(max_request_bytes: usize) -> usize {
    const FRAMING: usize = 1 << 10;
    max_request_bytes.saturating_sub(FRAMING)
}

/// A case that cannot be sent.
pub(crate) struct Unfit {
    pub id: String,
    pub error: CaseError,
}

impl Unfit {
    fn too_long(id: impl Into<String>, max_bytes: usize) -> Self {
        Self { id: id.into(), error: CaseError::too_long(max_bytes) }
    }
}

/// A case of at most `max_bytes`. An output over the limit on outputs is only said to be so.
pub(crate) fn fit_case(mut case: pb::TestCase, max_bytes: usize) -> Result<pb::TestCase, Unfit> {
    if case.encoded_len() > max_bytes {
        case.output = case.output.map(|output| Output::from(output).into_bounded().into());
        if let Some(Input::Json(text)) = &mut case.input
            && let Some((rest, output)) = json::take_output(text)
        {
            case.output.get_or_insert(output.into_bounded().into());
            *text = rest.concat();
        }
    }
    match &case.input {
        _ if case.encoded_len() <= max_bytes => Ok(case),
        Some(Input::Json(text)) if case.id.is_empty() => {
            Err(Unfit::too_long(json::find_id(text), max_bytes))
        }
        _ => Err(Unfit::too_long(case.id, max_bytes)),
    }
}

/// The same for a line that is too long as it is. Only what is not its output is copied.
pub(crate) fn fit_json_case(text: &str, max_bytes: usize) -> Result<pb::TestCase, Unfit> {
    let taken = json::take_output(text);
    let (rest, output) = taken.ok_or_else(|| Unfit::too_long(json::find_id(text), max_bytes))?;
    let (input, output) = (Some(Input::Json(rest.concat())), Some(output.into_bounded().into()));
    fit_case(pb::TestCase { input, output, ..Default::default() }, max_bytes)
}
