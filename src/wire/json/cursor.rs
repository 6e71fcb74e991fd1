//! Steps through a well-formed JSON object, so that its rows can go to the scanner.
//!
//! serde_json cannot be told to jump over a value, so it cannot be the one that walks. This knows
//! only the punctuation, plain strings and plain integers, and hands any other value to serde_json.
//! `None` always means "not mine": then serde_json reads the whole text, and says what is wrong.

use serde_json::value::RawValue;

use super::plain::first_special;
use crate::problems::{Table, scan};

pub(super) struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    /// Reads a text that is one object. `member` must read each key and its value.
    #[inline(always)]
    pub fn whole_object(text: &'a str, member: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        let mut cursor = Self { text, at: 0 };
        cursor.object(member)?;
        cursor.peek().is_none().then_some(())
    }

    #[inline(always)]
    pub fn object(&mut self, mut member: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.expect(b'{')?;
        loop {
            member(self)?;
            let after = self.peek()?;
            self.at += 1;
            if after != b',' {
                return (after == b'}').then_some(());
            }
        }
    }

    /// A key and its colon.
    #[inline(always)]
    pub fn key(&mut self) -> Option<&'a str> {
        self.expect(b'"')?;
        let key = self.take_until(self.plain_string_end(self.at)?)?;
        self.at += 1;
        self.expect(b':').map(|()| key)
    }

    /// The same, if `recognise` knows them in the next bytes. It also tells their length.
    #[inline(always)]
    pub fn known_key<K>(
        &mut self,
        recognise: impl FnOnce(&[u8]) -> Option<(K, usize)>,
    ) -> Option<K> {
        self.peek()?;
        let (key, length) = recognise(self.text.as_bytes().get(self.at..)?)?;
        self.at += length;
        Some(key)
    }

    /// Any value, as it is spelled.
    #[inline(always)]
    pub fn value(&mut self) -> Option<&'a str> {
        let (first, bytes) = (self.peek()?, self.text.as_bytes());
        let end = match first {
            b'"' => self.plain_string_end(self.at + 1).map(|quote| quote + 1),
            b'0'..=b'9' => {
                let digits =
                    bytes[self.at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                let goes_on = matches!(bytes.get(self.at + digits), Some(b'.' | b'e' | b'E'));
                (!goes_on && (digits == 1 || first != b'0')).then_some(self.at + digits)
            }
            b'[' => scan::skip_json(bytes, self.at),
            _ => None,
        };
        self.take_until(end.or_else(|| self.other_value_end())?)
    }

    /// Any value. Its rows go into `table` if the scanner takes them, and then this says true.
    #[inline(always)]
    pub fn rows(&mut self, table: &mut Table) -> Option<(&'a str, bool)> {
        self.peek()?;
        let scanned = scan::json(self.text.as_bytes(), self.at, table);
        Some((self.take_until(scanned.or_else(|| self.other_value_end())?)?, scanned.is_some()))
    }

    #[inline(never)]
    fn other_value_end(&self) -> Option<usize> {
        let mut json = serde_json::Deserializer::from_str(self.text.get(self.at..)?);
        let value: &RawValue = serde::Deserialize::deserialize(&mut json).ok()?;
        Some(self.at + value.get().len())
    }

    #[inline(always)]
    fn take_until(&mut self, end: usize) -> Option<&'a str> {
        self.text.get(std::mem::replace(&mut self.at, end)..end)
    }

    /// The closing quote of a string that has no escape.
    #[inline(always)]
    fn plain_string_end(&self, start: usize) -> Option<usize> {
        let bytes = self.text.as_bytes().get(start..)?;
        first_special(bytes).filter(|&end| bytes[end] == b'"').map(|end| start + end)
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8) -> Option<()> {
        (self.peek()? == byte).then(|| self.at += 1)
    }

    /// Moves past white space, and gives the byte there.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }
}
