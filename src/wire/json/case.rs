//! Reads a case from a JSON object, in one pass and with no tree of values.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::output::spelled;
use super::values::{self, Text, find_id, read_object};
use crate::grading::{Case, CaseError, Integer, Rows, Source, json_cause, quoted};
use crate::problems::{Kind, Limits, Parameters, Table};

/// Keys that any case may have.
const COMMON_KEYS: [&str; 7] = ["id", "problem", "expected", "result", "output", "group", "points"];

/// Fills in what the message around the object left open. After an error `case` still has the id
/// and the problem, if they could be read.
pub fn read_case<'a>(text: &'a str, limits: Limits, case: &mut Case<'a>) -> Result<(), CaseError> {
    let mut object =
        Object { entries: Vec::with_capacity(8), text_len: text.len(), place: String::new() };
    let parsed = read_object(text, &mut object);
    if case.id.is_empty() {
        case.id = match object.value("id") {
            Some(id) => values::name("id", id)?,
            None if parsed.is_err() => find_id(text).unwrap_or_default(),
            None => "".into(),
        };
    }
    parsed.map_err(|error| CaseError::invalid(object.place.clone() + &json_cause(&error)))?;
    object.check_no_key_repeats()?;

    let kind = object.kind()?;
    case.kind = Some(kind);
    if limits == Limits::Statement {
        object.check_keys_known(kind)?;
    }
    case.source = Some(Source::Statement(kind, object.take_parameters(kind)?));
    object.fill_in(case)
}

enum Entry<'a> {
    Null,
    /// Under a key that some problem gives a table.
    Table(Table),
    /// Anything else, not parsed until it is known to matter.
    Value(&'a RawValue),
}

struct Object<'a> {
    entries: Vec<(Cow<'a, str>, Entry<'a>)>,
    text_len: usize,
    /// The table cell at which reading failed, as the start of a message.
    place: String,
}

/// More keys than this are not a case. It bounds the memory and the search for repeats.
const MAX_KEYS: usize = 256;

impl<'a> Visitor<'a> for &mut Object<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("one case as a JSON object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(Text(key)) = map.next_key()? {
            if self.entries.len() == MAX_KEYS {
                return Err(serde::de::Error::custom(format!(
                    "the case has more than {MAX_KEYS} keys"
                )));
            }
            let entry = if Kind::ALL.iter().any(|kind| kind.spec().tables.contains(&&*key)) {
                let mut rows = Rows::<Integer>::new(self.text_len);
                let found = map
                    .next_value_seed(&mut rows)
                    .inspect_err(|_| self.place = format!("{key}{}: ", rows.place()))?;
                if found { Entry::Table(rows.table) } else { Entry::Null }
            } else {
                map.next_value::<Option<_>>()?.map_or(Entry::Null, Entry::Value)
            };
            self.entries.push((key, entry));
        }
        Ok(())
    }
}

impl<'a> Object<'a> {
    fn value(&self, key: &str) -> Option<&'a RawValue> {
        self.entries.iter().find_map(|(name, entry)| match entry {
            Entry::Value(value) if name == key => Some(*value),
            _ => None,
        })
    }

    /// The keys whose values are not `null`.
    fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries
            .iter()
            .filter(|(_, entry)| !matches!(entry, Entry::Null))
            .map(|(key, _)| &**key)
    }

    fn check_no_key_repeats(&self) -> Result<(), CaseError> {
        for (index, (key, _)) in self.entries.iter().enumerate() {
            if self.entries[..index].iter().any(|(earlier, _)| earlier == key) {
                return Err(CaseError::invalid(format!("the key {} is repeated", quoted(key))));
            }
        }
        Ok(())
    }

    fn kind(&self) -> Result<Kind, CaseError> {
        let list = |kind: Kind| kind.spec().list();
        let mut kinds =
            Kind::ALL.into_iter().filter(|&kind| self.keys().any(|key| key == list(kind)));
        let kind = match (kinds.next(), kinds.next()) {
            (Some(kind), None) => kind,
            (Some(one), Some(other)) => {
                return Err(CaseError::invalid(format!(
                    "the case has both {} and {}, expected one problem",
                    list(one),
                    list(other)
                )));
            }
            (None, _) => {
                let lists = Kind::ALL.map(list).join(", ");
                return Err(CaseError::invalid(format!(
                    "nothing tells the problem, expected one of {lists}"
                )));
            }
        };
        match self.value("problem").map(|value| values::name("problem", value)).transpose()? {
            Some(named) if Kind::find(&named) != Some(kind) => Err(CaseError::invalid(format!(
                "problem is {}, expected {kind} or {} for a case with {}",
                quoted(&named),
                kind.spec().number,
                list(kind)
            ))),
            _ => Ok(kind),
        }
    }

    fn check_keys_known(&self, kind: Kind) -> Result<(), CaseError> {
        let known = [&COMMON_KEYS, kind.spec().numbers, kind.spec().tables];
        match self.keys().find(|key| !known.iter().any(|keys| keys.contains(key))) {
            Some(key) => {
                Err(CaseError::invalid(format!("the key {} is unknown for {kind}", quoted(key))))
            }
            None => Ok(()),
        }
    }

    fn take_parameters(&mut self, kind: Kind) -> Result<Parameters, CaseError> {
        let missing =
            |key: &str| CaseError::invalid(format!("{key} is missing, which {kind} needs"));
        let mut parameters = Parameters::default();
        for (number, key) in parameters.numbers.iter_mut().zip(kind.spec().numbers) {
            *number = values::integer(key, self.value(key).ok_or_else(|| missing(key))?)?;
        }
        for (table, key) in parameters.tables.iter_mut().zip(kind.spec().tables) {
            match self.entries.iter_mut().find(|(name, _)| name == key) {
                Some((_, Entry::Table(found))) => std::mem::swap(table, found),
                _ => return Err(missing(key)),
            }
        }
        Ok(parameters)
    }

    /// Takes the keys beside the input, where the message around the object has not set them.
    fn fill_in(&self, case: &mut Case<'a>) -> Result<(), CaseError> {
        let Case { expected, output, scoring, .. } = case;
        let mut stated_expected = false;
        for (key, entry) in &self.entries {
            let Entry::Value(value) = *entry else { continue };
            match &**key {
                "expected" | "result" if std::mem::replace(&mut stated_expected, true) => {
                    return Err(CaseError::invalid(
                        "the case has both expected and result, which mean the same",
                    ));
                }
                "expected" | "result" if expected.is_none() => *expected = Some(spelled(value)),
                "output" if output.is_none() => *output = Some(spelled(value)),
                "group" if scoring.group.is_empty() => match values::name(key, value) {
                    Ok(group) => scoring.group = group,
                    Err(error) => scoring.error = Some(error),
                },
                "points" if scoring.points.is_none() => match values::integer(key, value) {
                    Ok(points) => scoring.points = Some(points),
                    Err(error) => scoring.error = Some(error),
                },
                _ => {}
            }
        }
        Ok(())
    }
}
