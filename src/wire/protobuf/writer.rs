//! Appends fields to a message, with no intermediate structs.

use bytes::Bytes;

use super::reader::{DELIMITED, VARINT};

/// A message being written. Every call writes its field, so callers leave out defaults themselves.
#[derive(Debug, Default)]
pub struct Writer(Vec<u8>);

impl Writer {
    /// A writer with room for `bytes`. Another core last used that memory, so it is fetched in
    /// one sweep, and not with a cache miss for every small result.
    pub fn with_capacity(bytes: usize) -> Self {
        let mut buffer = vec![1; bytes];
        std::hint::black_box(&mut buffer).clear();
        Self(buffer)
    }

    pub fn reserve(&mut self, bytes: usize) {
        self.0.reserve(bytes);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Drops what was written after the first `len` bytes.
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub fn finish(self) -> Bytes {
        self.0.into()
    }

    pub fn into_vec(self) -> Vec<u8> {
        self.0
    }

    /// An integer, enum or boolean field.
    #[inline(always)]
    pub fn uint(&mut self, tag: u32, value: u64) {
        self.head(tag, VARINT, value);
    }

    /// A string or bytes field.
    #[inline(always)]
    pub fn bytes(&mut self, tag: u32, value: impl AsRef<[u8]>) {
        self.head(tag, DELIMITED, value.as_ref().len() as u64);
        self.0.extend_from_slice(value.as_ref());
    }

    /// A message field, from its generated type.
    pub fn generated(&mut self, tag: u32, message: &impl prost::Message) {
        self.varint((tag << 3 | DELIMITED).into());
        message.encode_length_delimited(&mut self.0).expect("a vector has room for anything");
    }

    /// A message field, whose own fields `write` adds.
    #[inline(always)]
    pub fn message(&mut self, tag: u32, write: impl FnOnce(&mut Self)) {
        // Most messages are short, so one byte is set aside for the length.
        self.head(tag, DELIMITED, 0);
        let start = self.0.len();
        write(self);
        match self.0.len() - start {
            length @ ..0x80 => self.0[start - 1] = length as u8,
            length => self.widen_length(start, length),
        }
    }

    /// A string field, whose bytes `write` appends.
    #[inline]
    pub fn text(&mut self, tag: u32, write: impl FnOnce(&mut Vec<u8>)) {
        self.message(tag, |writer| write(&mut writer.0));
    }

    /// A packed column. Values below 128 are their own encoding, and are copied in bulk.
    #[inline(always)]
    pub fn column(&mut self, tag: u32, values: impl Iterator<Item = u16> + Clone) {
        self.message(tag, |writer| {
            let (start, mut all_bits) = (writer.0.len(), 0);
            writer.0.extend(values.clone().map(|value| {
                all_bits |= value;
                value as u8
            }));
            if all_bits >= 0x80 {
                writer.0.truncate(start);
                values.for_each(|value| writer.varint(value.into()));
            }
        });
    }

    /// A field's key, and its value or length.
    #[inline(always)]
    fn head(&mut self, tag: u32, wire_type: u32, number: u64) {
        let key = u64::from(tag << 3 | wire_type);
        if key | number < 0x80 {
            self.0.extend_from_slice(&[key as u8, number as u8]);
        } else {
            self.varint(key);
            self.varint(number);
        }
    }

    #[inline(always)]
    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    fn widen_length(&mut self, start: usize, length: usize) {
        let extra = prost::length_delimiter_len(length) - 1;
        self.0.resize(self.0.len() + extra, 0);
        self.0.copy_within(start..start + length, start + extra);
        prost::encode_length_delimiter(length, &mut &mut self.0[start - 1..])
            .expect("room was made");
    }
}
