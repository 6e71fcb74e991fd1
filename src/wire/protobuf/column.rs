//! Reads repeated integer fields.
//!
//! A column nearly always comes packed, in one piece, with values that are their own bytes; then
//! it is used in place. Unpacked, split and wider columns are gathered value by value.

use std::borrow::Cow;

use super::reader::{Field, Fields, Undecodable, Value};
use crate::grading::CaseError;
use crate::problems::Column;

/// No problem takes a longer list, so gathering stops here, whatever the request's size.
const MOST_GATHERED: usize = 2_000_000;

/// The schema's integer types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    Uint32,
    Enum,
    Fixed32,
}

/// Adds one occurrence of the field `name` to its column.
#[inline(always)]
pub(super) fn append<'a>(
    column: &mut Column<'a>,
    field: Field<'a>,
    scalar: Scalar,
    name: &str,
) -> Result<(), CaseError> {
    match (&*column, field.value) {
        (Column::Bytes([]), Value::Delimited(packed))
            if scalar != Scalar::Fixed32 && packed.is_ascii() =>
        {
            *column = Column::Bytes(packed);
        }
        (Column::Bytes([]), Value::Delimited(packed))
            if scalar == Scalar::Fixed32 && packed.len() % 4 == 0 =>
        {
            *column = Column::Words(packed.as_chunks().0);
        }
        _ => return gather(column, field, scalar, name),
    }
    Ok(())
}

fn gather(
    column: &mut Column<'_>,
    field: Field<'_>,
    scalar: Scalar,
    name: &str,
) -> Result<(), CaseError> {
    let too_long = || CaseError::limit(format!("{name} has more than {MOST_GATHERED} values"));
    let mut values = match std::mem::take(column) {
        Column::Wide { cells: Cow::Owned(values), .. } => values,
        in_place if in_place.len() > MOST_GATHERED => return Err(too_long()),
        in_place => in_place.values().collect(),
    };
    // Like generated code, keep the low 32 bits of a varint.
    let narrow =
        |v: u64| if scalar == Scalar::Enum { i64::from(v as i32) } else { i64::from(v as u32) };
    match (field.value, scalar) {
        (Value::Fixed32(value), Scalar::Fixed32) => values.push(value.into()),
        (Value::Delimited(packed), Scalar::Fixed32) => {
            let (words, []) = packed.as_chunks() else { return Err(Undecodable::Malformed.into()) };
            values.extend(words.iter().map(|&word| i64::from(u32::from_le_bytes(word))));
        }
        (Value::Varint(value), Scalar::Uint32 | Scalar::Enum) => values.push(narrow(value)),
        (Value::Delimited(packed), _) => {
            values.reserve(packed.len().min(MOST_GATHERED));
            let mut packed = Fields::new(packed);
            while packed.remaining() > 0 && values.len() <= MOST_GATHERED {
                values.push(narrow(packed.varint()?));
            }
        }
        _ => return Err(Undecodable::WrongType(field.tag).into()),
    }
    if values.len() > MOST_GATHERED {
        return Err(too_long());
    }
    *column = values.into();
    Ok(())
}
