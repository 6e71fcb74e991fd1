//! Walks the fields of a message without copying them.

use std::borrow::Cow;

use crate::grading::CaseError;

// The wire types.
pub(super) const VARINT: u32 = 0;
const FIXED_64: u32 = 1;
pub(super) const DELIMITED: u32 = 2;
const GROUP_START: u32 = 3;
const GROUP_END: u32 = 4;
const FIXED_32: u32 = 5;

/// Why bytes are not the message that they should be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Undecodable {
    #[error("invalid protobuf: a field is cut short or malformed")]
    Malformed,
    #[error("invalid protobuf: field {0} has the wrong wire type")]
    WrongType(u32),
    #[error("invalid protobuf: field {0} is not UTF-8")]
    NotUtf8(u32),
}

impl From<Undecodable> for CaseError {
    #[cold]
    fn from(cause: Undecodable) -> Self {
        Self::invalid(cause.to_string())
    }
}

/// One occurrence of a field.
#[derive(Debug, Clone, Copy)]
pub struct Field<'a> {
    pub tag: u32,
    pub value: Value<'a>,
}

#[derive(Debug, Clone, Copy)]
pub enum Value<'a> {
    Varint(u64),
    Fixed32(u32),
    Delimited(&'a [u8]),
    /// A wire type that the schema does not use.
    Other,
}

impl<'a> Field<'a> {
    #[inline]
    pub fn bytes(self) -> Result<&'a [u8], Undecodable> {
        match self.value {
            Value::Delimited(bytes) => Ok(bytes),
            _ => Err(Undecodable::WrongType(self.tag)),
        }
    }

    #[inline]
    pub fn text(self) -> Result<&'a str, Undecodable> {
        simdutf8::basic::from_utf8(self.bytes()?).map_err(|_| Undecodable::NotUtf8(self.tag))
    }

    #[inline]
    pub fn message(self) -> Result<Fields<'a>, Undecodable> {
        self.bytes().map(Fields::new)
    }

    /// Merges a message field into its earlier occurrences, which is to append its bytes.
    pub fn merge_into(self, message: &mut Cow<'a, [u8]>) -> Result<(), Undecodable> {
        if message.is_empty() {
            *message = self.bytes()?.into();
        } else {
            message.to_mut().extend_from_slice(self.bytes()?);
        }
        Ok(())
    }

    /// A `uint32`, of which protobuf keeps the low bits.
    #[inline]
    pub fn uint32(self) -> Result<u32, Undecodable> {
        self.varint().map(|value| value as u32)
    }

    #[inline]
    pub fn flag(self) -> Result<bool, Undecodable> {
        self.varint().map(|value| value != 0)
    }

    #[inline]
    pub fn varint(self) -> Result<u64, Undecodable> {
        match self.value {
            Value::Varint(value) => Ok(value),
            _ => Err(Undecodable::WrongType(self.tag)),
        }
    }
}

/// The fields of a message that are still to be read.
#[derive(Debug, Clone, Copy)]
pub struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    #[inline]
    pub fn new(message: &'a [u8]) -> Self {
        Self(message)
    }

    /// The number of bytes not yet read.
    #[inline]
    pub fn remaining(&self) -> usize {
        self.0.len()
    }

    /// The next field, or `None` at the end of the message.
    #[inline(always)]
    pub fn read(&mut self) -> Result<Option<Field<'a>>, Undecodable> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let (tag, wire_type) = self.key()?;
        Ok(Some(Field { tag, value: self.value(tag, wire_type)? }))
    }

    #[inline(always)]
    fn key(&mut self) -> Result<(u32, u32), Undecodable> {
        let key = u32::try_from(self.varint()?).ok().filter(|key| key >> 3 != 0);
        key.map(|key| (key >> 3, key & 7)).ok_or(Undecodable::Malformed)
    }

    #[inline(always)]
    fn value(&mut self, tag: u32, wire_type: u32) -> Result<Value<'a>, Undecodable> {
        Ok(if wire_type == DELIMITED {
            let length = usize::try_from(self.varint()?).unwrap_or(usize::MAX);
            Value::Delimited(self.0.split_off(..length).ok_or(Undecodable::Malformed)?)
        } else if wire_type == VARINT {
            Value::Varint(self.varint()?)
        } else {
            let (value, rest) = rare_value(tag, wire_type, self.0).ok_or(Undecodable::Malformed)?;
            self.0 = rest;
            value
        })
    }

    #[inline(always)]
    pub(super) fn varint(&mut self) -> Result<u64, Undecodable> {
        let (value, rest) = match self.0 {
            [byte @ ..0x80, rest @ ..] => (u64::from(*byte), rest),
            longer => long_varint(longer).ok_or(Undecodable::Malformed)?,
        };
        self.0 = rest;
        Ok(value)
    }
}

fn long_varint(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let mut value = 0;
    for (index, &byte) in bytes.iter().take(10).enumerate() {
        value |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            // The tenth byte has room for one bit.
            return (index < 9 || byte < 2).then(|| (value, &bytes[index + 1..]));
        }
    }
    None
}

#[cold]
fn rare_value(tag: u32, wire_type: u32, bytes: &[u8]) -> Option<(Value<'static>, &[u8])> {
    match wire_type {
        FIXED_32 => {
            let (word, rest) = bytes.split_first_chunk()?;
            Some((Value::Fixed32(u32::from_le_bytes(*word)), rest))
        }
        FIXED_64 => Some((Value::Other, bytes.get(8..)?)),
        GROUP_START => Some((Value::Other, after_group(tag, Fields(bytes))?)),
        _ => None,
    }
}

/// Skips the rest of a group, which only an unknown field can be.
fn after_group(tag: u32, mut fields: Fields<'_>) -> Option<&[u8]> {
    const MAX_DEPTH: usize = 100;
    let mut open = vec![tag];
    while (1..=MAX_DEPTH).contains(&open.len()) {
        match fields.key().ok()? {
            (tag, GROUP_START) => open.push(tag),
            (tag, GROUP_END) => _ = open.pop_if(|inner| *inner == tag)?,
            (tag, wire_type) => _ = fields.value(tag, wire_type).ok()?,
        }
    }
    open.is_empty().then_some(fields.0)
}
