//! Each problem's messages in the schema.

mod apps;
mod ball;
mod frame;

use super::reader::Fields;
use super::writer::Writer;
use crate::grading::CaseError;
use crate::problems::Registered;
use crate::wire::pb;

/// How one problem travels in typed form.
pub trait Typed: Registered {
    /// Its value in the schema's list of problems.
    const CODE: pb::Problem;
    /// Its field in `TestCase`.
    const INPUT: u32;

    /// Its input before any field is read.
    fn empty<'a>() -> Self::Unchecked<'a>;

    /// Reads an input's fields. A message that occurs twice is merged, as protobuf demands.
    fn merge<'a>(input: &mut Self::Unchecked<'a>, fields: Fields<'a>) -> Result<(), CaseError>;

    /// Checks that the fields which must be set are.
    fn check_complete(_input: &Self::Unchecked<'_>) -> Result<(), CaseError> {
        Ok(())
    }

    /// Writes its field of `Answer`.
    fn write_typed_answer(out: &mut Writer, answer: &Self::Answer);

    /// Writes its field of `ExplainResponse`.
    fn write_trace(out: &mut Writer, trace: &Self::Trace);
}
