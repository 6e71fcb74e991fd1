//! Reads a case from the text of an `.in` file.

use crate::grading::{Case, CaseError, Source};
use crate::problems::text_form;

/// After an error `case` still has the problem, if that could be told.
pub fn read_case(text: &str, case: &mut Case<'_>) -> Result<(), CaseError> {
    let parameters = text_form::read(text, &mut case.kind)?;
    case.source = case.kind.map(|kind| Source::Statement(kind, parameters));
    Ok(())
}
