//! Reads a `TestCase`.

use super::problems::Typed;
use super::reader::{Fields, Undecodable};
use crate::grading::{Case, CaseError, Output, Source};
use crate::problems::{Kind, Strictness, for_any};
use crate::wire::tags::{self, TestCase};
use crate::wire::{json, text};

/// An input that is still to be parsed.
enum Written<'a> {
    Json(&'a str),
    Text(&'a str),
}

/// Fills in `case`. After an error it still has the id and the problem, if they could be read.
#[inline]
pub fn read<'a>(
    message: &'a [u8],
    strictness: Strictness,
    case: &mut Case<'a>,
) -> Result<(), CaseError> {
    let (mut fields, mut written) = (Fields::new(message), None);
    // A fault inside the input must not hide an id that follows it.
    let mut input_read = Ok(());
    while let Some(field) = fields.read()? {
        match field.tag {
            TestCase::ID => case.id = field.text()?.into(),
            TestCase::JSON => (case.kind, written) = (None, Some(Written::Json(field.text()?))),
            TestCase::TEXT => (case.kind, written) = (None, Some(Written::Text(field.text()?))),
            TestCase::OUTPUT => {
                merge_output(case.output.get_or_insert_default(), field.message()?)?
            }
            TestCase::EXPECTED => case.expected = Some(Output::text(field.text()?)),
            TestCase::GROUP => case.scoring.group = field.text()?.into(),
            TestCase::POINTS => case.scoring.points = Some(field.uint32()?.into()),
            tag => {
                let has_tag = |&kind: &Kind| for_any!(kind as Kind<P> => P::INPUT == tag);
                let Some(kind) = Kind::ALL.into_iter().find(has_tag) else { continue };
                let input = field.message()?;
                written = None;
                let merged = for_any!(kind as Kind<P> => merge::<P>(case, input));
                input_read = input_read.and(merged);
            }
        }
    }
    input_read?;
    match (written, &case.source) {
        (Some(Written::Json(object)), _) => json::read_case(object, strictness, case),
        (Some(Written::Text(input)), _) => text::read_case(input, case),
        (None, Some(Source::Typed(input))) => {
            for_any!(input as Unchecked<P>(input) => P::check_complete(input))
        }
        (None, _) => Ok(()),
    }
}

/// Merges fields into the case's input, or starts a new one if that is of another problem.
#[inline(always)]
fn merge<'a, P: Typed>(case: &mut Case<'a>, fields: Fields<'a>) -> Result<(), CaseError> {
    if case.kind.replace(P::KIND) != Some(P::KIND) {
        case.source = Some(Source::Typed(P::wrap(P::empty())));
    }
    let Some(Source::Typed(any)) = &mut case.source else { unreachable!("it has a typed input") };
    P::merge(P::unwrap_mut(any).expect("the input is of the case's problem"), fields)
}

pub(super) fn merge_output<'a>(
    output: &mut Output<'a>,
    mut fields: Fields<'a>,
) -> Result<(), Undecodable> {
    while let Some(field) = fields.read()? {
        *output = match field.tag {
            // Bad UTF-8 in `text` is the contestant's doing, and must cost one verdict, no more.
            tags::Output::TEXT | tags::Output::RAW => Output::Printed(field.bytes()?.into()),
            tags::Output::FAILURE => Output::Failure(String::from_utf8_lossy(field.bytes()?)),
            tags::Output::OVERSIZED if field.flag()? => Output::Oversized,
            tags::Output::OVERSIZED => Output::Missing,
            _ => continue,
        };
    }
    Ok(())
}
