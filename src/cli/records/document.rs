//! Finds the records of a `.json` file: objects, or arrays of them, laid out in any way.
//!
//! It looks only for where each item ends, so the file is never held whole, and a fault inside an
//! item costs only that item.

use anyhow::{Result, bail, ensure};

use super::block::{Block, Place};
use super::buffer::{Buffer, MAX_RECORD_BYTES};

#[derive(Default)]
pub(super) struct Document {
    /// The items so far.
    count: u64,
    in_array: bool,
    /// How much of the buffer has been looked at.
    at: usize,
    item: Option<Item>,
}

impl Document {
    pub fn next_block(&mut self, buffer: &mut Buffer) -> Result<Option<Block>> {
        let mut records = Vec::new();
        loop {
            let held = buffer.held();
            while self.find_item(held)
                && let Some(item) = &mut self.item
                && item.find_end(held, &mut self.at)
            {
                self.count += 1;
                records.push((Place::Item(self.count), item.start..self.at));
                self.item = None;
            }
            let done = self.item.as_ref().map_or(self.at, |item| item.start);
            if !records.is_empty() {
                self.at -= done;
                self.item.iter_mut().for_each(|item| item.start = 0);
                return Ok(Some(Block { bytes: buffer.take(done), records }));
            }
            let next = Place::Item(self.count + 1);
            if let Some(byte) = held.get(self.at).filter(|_| self.item.is_none()) {
                bail!("invalid JSON: found `{}` where {next} should start", byte.escape_ascii());
            }
            ensure!(
                held.len() <= MAX_RECORD_BYTES,
                "{next} does not end within the limit of {MAX_RECORD_BYTES} bytes"
            );
            if !buffer.fill()? {
                ensure!(self.item.is_none(), "invalid JSON: {next} does not end");
                ensure!(!self.in_array, "invalid JSON: the array does not end");
                return Ok(None);
            }
        }
    }

    /// Moves on to the next item, if one has begun. It stops at a byte that cannot begin one.
    fn find_item(&mut self, held: &[u8]) -> bool {
        while self.item.is_none() {
            match held.get(self.at) {
                Some(b' ' | b'\t' | b'\r' | b'\n' | b',') => {}
                Some(b'[') if !self.in_array => self.in_array = true,
                Some(b']') if self.in_array => self.in_array = false,
                Some(b'{' | b'[' | b'"' | b'-' | b'0'..=b'9' | b't' | b'f' | b'n' | 0x80..) => {
                    self.item = Some(Item { start: self.at, depth: 0, in_string: false });
                    break;
                }
                _ => return false,
            }
            self.at += 1;
        }
        true
    }
}

/// An item whose end has not been found yet.
struct Item {
    start: usize,
    /// How many brackets of its own kind are open. Others cannot end it.
    depth: usize,
    in_string: bool,
}

impl Item {
    /// Moves `at` to the item's end, or else as far as can be told.
    fn find_end(&mut self, held: &[u8], at: &mut usize) -> bool {
        let (open, close) = match held[self.start] {
            b'{' | b'"' => (b'{', b'}'),
            b'[' => (b'[', b']'),
            _ => {
                let rest = held[*at..].iter().take_while(|byte| !b" \t\r\n,]{".contains(byte));
                *at += rest.count();
                return *at < held.len();
            }
        };
        // An escape at the very end puts `at` past the byte that is still to come.
        while let Some(rest) = held.get(*at..) {
            let found = if self.in_string {
                memchr::memchr2(b'"', b'\\', rest)
            } else {
                memchr::memchr3(b'"', open, close, rest)
            };
            let Some(found) = found else {
                *at = held.len();
                break;
            };
            *at += found + 1;
            match rest[found] {
                b'\\' => *at += 1,
                b'"' => self.in_string = !self.in_string,
                bracket if bracket == open => self.depth += 1,
                _ => self.depth -= 1,
            }
            if self.depth == 0 && !self.in_string {
                return true;
            }
        }
        false
    }
}
