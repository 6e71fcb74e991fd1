//! Reads repeated integer fields.
//!
//! A column nearly always comes packed, in one piece, with values that are their own bytes; then
//! it is used in place. Unpacked, split and wider columns are gathered value by value.

use super::reader::{Field, Fields, Undecodable, Value};
use crate::grading::CaseError;
use crate::problems::{Column, ascii_within};

/// No problem takes a longer list, so gathering stops here, whatever the request's size.
const MOST_GATHERED: usize = 2_000_000;

/// The schema's integer types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    Uint32,
    Enum,
    Fixed32,
}

impl Scalar {
    /// Like generated code, keeps the low 32 bits of a varint.
    fn narrow(self, varint: u64) -> i64 {
        if self == Self::Enum { (varint as i32).into() } else { (varint as u32).into() }
    }
}

/// Adds one occurrence of the field `name` to its column.
#[inline(always)]
pub(super) fn append<'a>(
    column: &mut Column<'a>,
    field: Field<'a>,
    scalar: Scalar,
    name: &str,
) -> Result<(), CaseError> {
    match (field.value, scalar) {
        (Value::Delimited(packed), _) => {
            match in_place(packed, scalar).filter(|_| matches!(column, Column::Bytes([]))) {
                Some(whole) => *column = whole,
                None => return gather(column, packed, scalar, name),
            }
            Ok(())
        }
        (Value::Fixed32(value), Scalar::Fixed32) => extend(column, name, [Ok(value.into())]),
        (Value::Varint(value), Scalar::Uint32 | Scalar::Enum) => {
            extend(column, name, [Ok(scalar.narrow(value))])
        }
        _ => Err(Undecodable::WrongType(field.tag).into()),
    }
}

#[inline(always)]
fn in_place(packed: &[u8], scalar: Scalar) -> Option<Column<'_>> {
    match (scalar, packed.as_chunks()) {
        (Scalar::Fixed32, (words, rest)) => rest.is_empty().then_some(Column::Words(words)),
        _ => ascii_within(packed, 0, 0x7f).then_some(Column::Bytes(packed)),
    }
}

#[inline(never)]
fn gather(
    column: &mut Column<'_>,
    packed: &[u8],
    scalar: Scalar,
    name: &str,
) -> Result<(), CaseError> {
    if scalar == Scalar::Fixed32 {
        let (words, []) = packed.as_chunks() else { return Err(Undecodable::Malformed.into()) };
        return extend(column, name, words.iter().map(|&word| Ok(u32::from_le_bytes(word).into())));
    }
    let mut varints = Fields::new(packed);
    let next = || (varints.remaining() > 0).then(|| varints.varint().map(|v| scalar.narrow(v)));
    extend(column, name, std::iter::from_fn(next))
}

#[inline(never)]
fn extend(
    column: &mut Column<'_>,
    name: &str,
    more: impl IntoIterator<Item = Result<i64, Undecodable>>,
) -> Result<(), CaseError> {
    let mut values = match std::mem::replace(column, Column::EMPTY) {
        Column::Gathered(values) => values,
        in_place => (0..in_place.len().min(MOST_GATHERED + 1)).map(|at| in_place.get(at)).collect(),
    };
    for value in more.into_iter().take(MOST_GATHERED + 1 - values.len()) {
        values.push(value?);
    }
    if values.len() > MOST_GATHERED {
        return Err(CaseError::limit(format!("{name} has more than {MOST_GATHERED} values")));
    }
    *column = Column::Gathered(values);
    Ok(())
}
