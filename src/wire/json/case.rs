//! Reads a case from a JSON object.

use std::borrow::Cow;

use super::object::{Object, Shape};
use super::{rows, values};
use crate::grading::{Case, CaseError, Output, Scoring, Source};
use crate::problems::{Kind, Parameters, Strictness};
use crate::words::quoted;

const SHAPE: Shape = Shape { expected: "one case as a JSON object", max_keys: 256 };

/// Keys that any case may have.
const COMMON_KEYS: [&str; 7] = ["id", "problem", "expected", "result", "output", "group", "points"];

/// Fills in what the message around the object left open. After an error `case` still has the id,
/// the scoring and the problem, if they could be read.
pub fn read_case<'a>(
    text: &'a str,
    strictness: Strictness,
    case: &mut Case<'a>,
) -> Result<(), CaseError> {
    let object = Object::read(text, &SHAPE);
    read_scoring(&object, &mut case.scoring);
    object.identify(&mut case.id)?;

    let kind = tell_problem(&object)?;
    case.kind = Some(kind);
    let is_known = |key| COMMON_KEYS.contains(&key) || kind.spec().keys().any(|own| own == key);
    for (key, _) in object.stated().filter(|(key, _)| !is_known(*key)) {
        if strictness == Strictness::Strict {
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

/// A problem is told by its last parameter. That name on another kind of value may be a mere note.
fn tell_problem(object: &Object<'_>) -> Result<Kind, CaseError> {
    let sign = |kind: Kind| kind.spec().last_key();
    let told = |is_sign: fn(&str) -> bool| -> Vec<Kind> {
        Kind::ALL.into_iter().filter(|&kind| object.get(sign(kind)).is_some_and(is_sign)).collect()
    };
    let mut told = Some(told(|value| value.starts_with('[')))
        .filter(|kinds| !kinds.is_empty())
        .unwrap_or_else(|| told(|_| true));
    let named = object.get("problem").map(|value| values::name("problem", value)).transpose();
    if let [one, other, ..] = told[..] {
        // Problems may share a name. Then it is the one that the case names, or has all keys of.
        let signs: Vec<_> = told.iter().map(|&kind| sign(kind)).collect();
        told.retain(|&kind| {
            signs.iter().all(|&sign| kind.spec().keys().any(|key| key == sign))
                && match &named {
                    Ok(Some(name)) => Kind::find(name) == Some(kind),
                    _ => kind.spec().keys().all(|key| object.get(key).is_some()),
                }
        });
        if told.len() != 1 {
            return Err(CaseError::invalid(match [one, other].map(sign) {
                [first, second] if first == second => {
                    format!("the case could be {one} or {other}, expected problem to say which")
                }
                [first, second] => {
                    format!("the case has both {first} and {second}, expected one problem")
                }
            }));
        }
    }
    let Some(&kind) = told.first() else {
        let signs = Kind::ALL.map(sign).join(", ");
        return Err(CaseError::invalid(format!(
            "nothing tells the problem, expected one of {signs}"
        )));
    };
    match named? {
        Some(name) if Kind::find(&name) != Some(kind) => Err(CaseError::invalid(format!(
            "problem is {}, expected {kind} or {} for a case with {}",
            quoted(&name),
            kind.spec().number,
            sign(kind)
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
    for key in kind.spec().numbers {
        parameters.numbers.push(values::integer(key, value(key)?)?);
    }
    for table in kind.spec().tables {
        parameters.tables.push(rows::read(table.name, value(table.name)?)?);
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
