//! Finds the records of a JSON Lines file.

use anyhow::Result;

use super::block::{Block, Place};
use super::buffer::{Buffer, MAX_RECORD_BYTES};

#[derive(Default)]
pub(super) struct Lines {
    /// The lines so far.
    count: u64,
    /// A little more than the last block had.
    last_records: usize,
}

impl Lines {
    pub fn next_block(&mut self, buffer: &mut Buffer) -> Result<Option<Block>> {
        let mut searched = 0;
        let length = loop {
            if let Some(last) = memchr::memrchr(b'\n', &buffer.held()[searched..]) {
                break searched + last + 1;
            }
            // No more of a line is kept than shows that it is too long.
            buffer.truncate(MAX_RECORD_BYTES + 1);
            searched = buffer.held().len();
            if !buffer.fill()? {
                break searched;
            }
        };
        let bytes = buffer.take(length);
        let unended = (bytes[..length].last() != Some(&b'\n')).then_some(length);
        let (mut records, mut start) = (Vec::with_capacity(self.last_records), 0);
        for end in memchr::memchr_iter(b'\n', &bytes[..length]).chain(unended) {
            self.count += 1;
            let line = &bytes[start..end];
            let place = if is_whole(line) { Place::Line } else { Place::PartialLine };
            if line.len() > MAX_RECORD_BYTES {
                records.push((Place::Line(self.count), start..end));
            } else if !body(line).is_empty() {
                records.push((place(self.count), start..start + line.trim_ascii_end().len()));
            }
            start = end + 1;
        }
        self.last_records = records.len() + records.len() / 8;
        Ok((length > 0).then_some(Block { bytes, records }))
    }
}

/// A line without the white space around it, or the byte-order mark of a file joined on.
pub(super) fn body(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

pub(super) fn is_whole(line: &[u8]) -> bool {
    matches!(body(line), [b'{', .., b'}'])
}
