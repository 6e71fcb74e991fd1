//! Reads a `TestCase`.

use super::input::{APPS, BALL, FRAME, UNSET, merge_apps, merge_ball, merge_frame};
use super::reader::{Fields, Undecodable};
use crate::grading::{Case, CaseError, Output, Source};
use crate::problems::{Kind, Limits, Raw, ball};
use crate::wire::json;
use crate::wire::tags::{self, TestCase};

/// Fills in `case`. After an error it still has the id and the problem, if they could be read.
#[inline]
pub fn read<'a>(message: &'a [u8], limits: Limits, case: &mut Case<'a>) -> Result<(), CaseError> {
    let mut json = None;
    // A fault inside the input must not hide an id that follows it.
    let mut input_read = Ok(());
    let mut fields = Fields::new(message);

    // Merges the field into the case's input, or starts a new one if that is of another problem.
    macro_rules! typed {
        ($field:ident, $problem:ident, $empty:expr, $merge:ident) => {{
            if case.source.is_some() && case.kind != Some(Kind::$problem) {
                case.source = None;
            }
            (case.kind, json) = (Some(Kind::$problem), None);
            let source = case.source.get_or_insert_with(|| Source::Typed(Raw::$problem($empty)));
            if let (Source::Typed(Raw::$problem(raw)), Ok(())) = (source, &input_read) {
                input_read = $merge(raw, $field.message()?);
            }
        }};
    }

    while let Some(field) = fields.read()? {
        match field.tag {
            TestCase::ID => case.id = field.text()?.into(),
            TestCase::APPS => typed!(field, Apps, APPS, merge_apps),
            TestCase::BALL => typed!(field, Ball, BALL, merge_ball),
            TestCase::FRAME => typed!(field, Frame, FRAME, merge_frame),
            TestCase::JSON => (case.kind, json) = (None, Some(field.text()?)),
            TestCase::OUTPUT => {
                merge_output(case.output.get_or_insert_default(), field.message()?)?
            }
            TestCase::EXPECTED => case.expected = Some(Output::text(field.text()?)),
            TestCase::GROUP => case.scoring.group = field.text()?.into(),
            TestCase::POINTS => case.scoring.points = Some(field.uint32()?.into()),
            _ => {}
        }
    }
    input_read?;
    match (json, &case.source) {
        (Some(json), _) => json::read_case(json, limits, case),
        (_, Some(Source::Typed(Raw::Ball(ball::Raw { x, y, .. }))))
            if *x == UNSET || *y == UNSET =>
        {
            let name = if *x == UNSET { "x" } else { "y" };
            Err(CaseError::invalid(format!("{name} is not set, expected it even when it is 0")))
        }
        _ => Ok(()),
    }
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
