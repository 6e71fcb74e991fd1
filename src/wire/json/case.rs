//! Reads a case from a JSON object.

use std::borrow::Cow;

use super::object::{Object, Shape};
use super::{rows, values};
use crate::grading::{Case, CaseError, Output, Scoring, Source, quoted};
use crate::problems::{Kind, Limits, Parameters};

const SHAPE: Shape = Shape { expected: "one case as a JSON object", max_keys: 256 };

/// Keys that any case may have.
const COMMON_KEYS: [&str; 7] = ["id", "problem", "expected", "result", "output", "group", "points"];

/// Fills in what the message around the object left open. After an error `case` still has the id,
/// the scoring and the problem, if they could be read.
pub fn read_case<'a>(text: &'a str, limits: Limits, case: &mut Case<'a>) -> Result<(), CaseError> {
    let object = Object::read(text, &SHAPE);
    read_scoring(&object, &mut case.scoring);
    object.identify(&mut case.id)?;

    let kind = tell_problem(&object)?;
    case.kind = Some(kind);
    let known = [&COMMON_KEYS, kind.spec().numbers, kind.spec().tables];
    for (key, _) in object.stated().filter(|(key, _)| !known.iter().any(|keys| keys.contains(key)))
    {
        if limits == Limits::Statement {
            return Err(CaseError::invalid(format!(
                "the key {} is unknown for {kind}",
                quoted(key)
            )));
        }
        case.ignored_keys.add(key);
    }
    case.source = Some(Source::Statement(kind, parameters(&object, kind)?));
    read_outputs(&object, case)
}

/// The id of a case or a submission, whatever is wrong after it. Empty if there is none.
pub fn find_id(text: &str) -> Cow<'_, str> {
    let mut id = Cow::default();
    _ = Object::read(text, &SHAPE).identify(&mut id);
    id
}

/// A case's text with `null` in place of its output, and that output.
pub fn take_output(text: &str) -> Option<([&str; 3], Output<'_>)> {
    let value = Object::read(text, &SHAPE).get("output")?;
    let start = value.as_ptr().addr() - text.as_ptr().addr();
    Some(([&text[..start], "null", &text[start + value.len()..]], values::output(value)))
}

/// A problem is told by its list. A list's name on another kind of value may be a mere note.
fn tell_problem(object: &Object<'_>) -> Result<Kind, CaseError> {
    let list = |kind: Kind| kind.spec().list();
    let told = |is_list: fn(&str) -> bool| {
        let mut kinds =
            Kind::ALL.into_iter().filter(|&kind| object.get(list(kind)).is_some_and(is_list));
        kinds.next().map(|kind| (kind, kinds.next()))
    };
    let kind = match told(|value| value.starts_with('[')).or_else(|| told(|_| true)) {
        Some((kind, None)) => kind,
        Some((one, Some(other))) => {
            return Err(CaseError::invalid(format!(
                "the case has both {} and {}, expected one problem",
                list(one),
                list(other)
            )));
        }
        None => {
            let lists = Kind::ALL.map(list).join(", ");
            return Err(CaseError::invalid(format!(
                "nothing tells the problem, expected one of {lists}"
            )));
        }
    };
    match object.get("problem").map(|value| values::name("problem", value)).transpose()? {
        Some(named) if Kind::find(&named) != Some(kind) => Err(CaseError::invalid(format!(
            "problem is {}, expected {kind} or {} for a case with {}",
            quoted(&named),
            kind.spec().number,
            list(kind)
        ))),
        _ => Ok(kind),
    }
}

fn parameters(object: &Object<'_>, kind: Kind) -> Result<Parameters, CaseError> {
    let value = |key: &str| {
        let missing = || CaseError::invalid(format!("{key} is missing, which {kind} needs"));
        object.get(key).ok_or_else(missing)
    };
    let mut parameters = Parameters::default();
    for (number, key) in parameters.numbers.iter_mut().zip(kind.spec().numbers) {
        *number = values::integer(key, value(key)?)?;
    }
    for (table, key) in parameters.tables.iter_mut().zip(kind.spec().tables) {
        *table = rows::read(key, value(key)?)?;
    }
    Ok(parameters)
}

fn read_scoring<'a>(object: &Object<'a>, scoring: &mut Scoring<'a>) {
    if let Some(value) = object.get("group").filter(|_| scoring.group.is_empty()) {
        match values::name("group", value) {
            Ok(group) => scoring.group = group,
            Err(error) => scoring.error = Some(error),
        }
    }
    if let Some(value) = object.get("points").filter(|_| scoring.points.is_none()) {
        match values::whole_number("points", value) {
            Ok(points) => scoring.points = Some(points),
            Err(error) => scoring.error = Some(error),
        }
    }
}

fn read_outputs<'a>(object: &Object<'a>, case: &mut Case<'a>) -> Result<(), CaseError> {
    let expected = match (object.get("expected"), object.get("result")) {
        (Some(_), Some(_)) => {
            return Err(CaseError::invalid(
                "the case has both expected and result, which mean the same",
            ));
        }
        (expected, result) => expected.or(result),
    };
    if case.expected.is_none() {
        case.expected = expected.map(values::output);
    }
    // Here `null` is not the same as no key: it is what a solution that returns nothing gives.
    if case.output.is_none() {
        let output = object.members.iter().find(|(key, _)| key == "output");
        case.output = output.map(|(_, value)| values::output(value));
    }
    Ok(())
}
