//! Reads a case from a JSON object.

use std::borrow::Cow;

use super::keys::{self, COMMON_KEYS, KEYS, KeySet, Keys};
use super::members::Members;
use super::values;
use crate::grading::{Case, CaseError, Output, Scoring, Source};
use crate::problems::{Kind, Parameters, Strictness, Table};
use crate::words::quoted;

/// Fills in what the message around the object left open. After an error `case` still has the id,
/// the scoring and the problem, if they could be read.
pub fn read_case<'a>(
    text: &'a str,
    strictness: Strictness,
    case: &mut Case<'a>,
) -> Result<(), CaseError> {
    let keys = &*KEYS;
    let mut members = Members::new(keys);
    members.read(text);
    read_scoring(&members, &mut case.scoring);
    if let Some(value) = members.get(keys::ID).filter(|_| case.id.is_empty()) {
        case.id = values::name("id", value)?;
    }
    members.fault.take().map_or(Ok(()), Err)?;

    let kind = tell_problem(&members, keys)?;
    case.kind = Some(kind);
    for key in members.others(COMMON_KEYS | keys.of(kind).all) {
        if strictness == Strictness::Strict {
            let key = quoted(key);
            return Err(CaseError::invalid(format!("the key {key} is unknown for {kind}")));
        }
        case.ignored_keys.add(key);
    }
    let source = case.source.insert(Source::Statement(kind, Parameters::default()));
    if let Source::Statement(_, parameters) = source {
        read_parameters(&mut members, keys, kind, parameters)?;
    }
    read_outputs(&members, case)
}

/// The id of a case or a submission, whatever is wrong after it. Empty if there is none.
pub fn find_id(text: &str) -> Cow<'_, str> {
    let id = member(text, keys::ID).and_then(|value| values::name("id", value).ok());
    id.unwrap_or_default()
}

/// A case's text with `null` in place of its output, and that output.
pub fn take_output(text: &str) -> Option<([&str; 3], Output<'_>)> {
    let value = member(text, keys::OUTPUT)?;
    let start = value.as_ptr().addr() - text.as_ptr().addr();
    Some(([&text[..start], "null", &text[start + value.len()..]], values::output(value)))
}

fn member(text: &str, key: keys::Key) -> Option<&str> {
    let mut members = Members::new(&KEYS);
    members.read_with_serde(text);
    members.get(key)
}

/// A problem is told by its last parameter. That name on another kind of value may be a mere note.
#[inline(always)]
fn tell_problem(members: &Members<'_>, keys: &Keys) -> Result<Kind, CaseError> {
    let told_by = |set: KeySet| {
        let bit = |kind: Kind| u32::from(set & keys.of(kind).sign != 0) << kind as u32;
        Kind::ALL.into_iter().fold(0, |told, kind| told | bit(kind))
    };
    let told = match told_by(members.arrays) {
        0 => told_by(members.stated),
        told => told,
    };
    let named = members.get(keys::PROBLEM).map(|value| values::name("problem", value)).transpose();
    let kind = if told.is_power_of_two() {
        Kind::ALL[told.trailing_zeros() as usize]
    } else {
        let told: Vec<_> =
            Kind::ALL.into_iter().filter(|&kind| told >> kind as u32 & 1 == 1).collect();
        choose(&told, named.as_ref().ok().and_then(Option::as_deref), members.stated, keys)?
    };
    match named? {
        Some(name) if Kind::find(&name) != Some(kind) => Err(CaseError::invalid(format!(
            "problem is {}, expected {kind} or {} for a case with {}",
            quoted(&name),
            kind.spec().number,
            kind.spec().last_key()
        ))),
        _ => Ok(kind),
    }
}

/// Problems may share a name. Then it is the one that the case names, or has all the keys of.
#[cold]
fn choose(
    told: &[Kind],
    named: Option<&str>,
    stated: KeySet,
    keys: &Keys,
) -> Result<Kind, CaseError> {
    let signs = told.iter().fold(0, |signs, &kind| signs | keys.of(kind).sign);
    let fits = |&kind: &Kind| {
        let all = keys.of(kind).all;
        signs & !all == 0 && named.map_or(all & !stated == 0, |name| Kind::find(name) == Some(kind))
    };
    let mut fitting: Vec<_> = told.iter().copied().filter(fits).collect();
    // One that reads all the keys that the others would leaves no doubt.
    let used = fitting.iter().fold(0, |used, &kind| used | keys.of(kind).all);
    if fitting.iter().any(|&kind| keys.of(kind).all == used) {
        fitting.retain(|&kind| keys.of(kind).all == used);
    }
    let sign = |kind: Kind| kind.spec().last_key();
    Err(CaseError::invalid(match (&fitting[..], told) {
        (&[kind], _) => return Ok(kind),
        (_, &[one, other, ..]) if sign(one) == sign(other) => {
            format!("the case could be {one} or {other}, expected problem to say which")
        }
        (_, &[one, other, ..]) => {
            format!("the case has both {} and {}, expected one problem", sign(one), sign(other))
        }
        _ => {
            format!("nothing tells the problem, expected one of {}", Kind::ALL.map(sign).join(", "))
        }
    }))
}

#[inline(always)]
fn read_parameters(
    members: &mut Members<'_>,
    keys: &Keys,
    kind: Kind,
    parameters: &mut Parameters,
) -> Result<(), CaseError> {
    let numbers = kind.spec().numbers.len();
    parameters.tables.resize_with(kind.spec().tables.len(), Table::default);
    for (index, &key) in keys.of(kind).each.iter().enumerate() {
        let name = keys.name(key);
        let missing = || CaseError::invalid(format!("{name} is missing, which {kind} needs"));
        let value = members.get(key).ok_or_else(missing)?;
        if index < numbers {
            parameters.numbers.push(values::integer(name, value)?);
        } else {
            members.take_table(key, &mut parameters.tables[index - numbers])?;
        }
    }
    Ok(())
}

#[inline(always)]
fn read_scoring<'a>(members: &Members<'a>, scoring: &mut Scoring<'a>) {
    if let Some(value) = members.get(keys::GROUP).filter(|_| scoring.group.is_empty()) {
        match values::name("group", value) {
            Ok(group) => scoring.group = group,
            Err(error) => scoring.error = Some(error),
        }
    }
    if let Some(value) = members.get(keys::POINTS).filter(|_| scoring.points.is_none()) {
        match values::whole_number("points", value) {
            Ok(points) => scoring.points = Some(points),
            Err(error) => scoring.error = Some(error),
        }
    }
}

#[inline(always)]
fn read_outputs<'a>(members: &Members<'a>, case: &mut Case<'a>) -> Result<(), CaseError> {
    match (members.get(keys::EXPECTED), members.get(keys::RESULT)) {
        (Some(_), Some(_)) => {
            return Err(CaseError::invalid(
                "the case has both expected and result, which mean the same",
            ));
        }
        (Some(value), _) | (_, Some(value)) if case.expected.is_none() => {
            case.expected = Some(values::output(value));
        }
        _ => {}
    }
    // Here `null` is not the same as no key: it is what a solution that returns nothing gives.
    if let Some(value) = members.get_or_null(keys::OUTPUT).filter(|_| case.output.is_none()) {
        case.output = Some(values::output(value));
    }
    Ok(())
}
