//! The bytes of a file that have been read and not yet handed on.

use std::io::{self, Read};

use bytes::Bytes;

use crate::limits::MIB;

/// A record is held whole, so it needs some limit, though it may span many requests.
pub(super) const MAX_RECORD_BYTES: usize = 512 * MIB;
const READ_BYTES: usize = 256 << 10;
/// Growing copies the buffer. From this size on, all the room that it can need is set aside at
/// once, which costs no memory until it is used.
const LAST_GROWTH: usize = 8 * MIB;

pub(super) struct Buffer {
    source: Box<dyn Read + Send>,
    bytes: Vec<u8>,
    filled: usize,
    ended: bool,
}

impl Buffer {
    pub fn new(source: Box<dyn Read + Send>) -> Self {
        Self { source, bytes: Vec::new(), filled: 0, ended: false }
    }

    pub fn held(&self) -> &[u8] {
        &self.bytes[..self.filled]
    }

    /// Reads once more. False at the end of the file.
    pub fn fill(&mut self) -> io::Result<bool> {
        if self.filled > LAST_GROWTH {
            _ = self.bytes.try_reserve_exact(
                (MAX_RECORD_BYTES + 2 * READ_BYTES).saturating_sub(self.bytes.len()),
            );
        }
        let end = self.filled + READ_BYTES;
        self.bytes.resize(self.bytes.len().max(end), 0);
        while !self.ended {
            match self.source.read(&mut self.bytes[self.filled..end]) {
                Ok(0) => self.ended = true,
                Ok(read) => {
                    self.filled += read;
                    break;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(!self.ended)
    }

    /// Forgets all but the first `length` bytes.
    pub fn truncate(&mut self, length: usize) {
        self.filled = self.filled.min(length);
    }

    /// Hands on the first `length` bytes. What follows them in the result means nothing.
    pub fn take(&mut self, length: usize) -> Bytes {
        let rest = self.held()[length..].to_vec();
        self.filled = rest.len();
        std::mem::replace(&mut self.bytes, rest).into()
    }

    /// Goes on in memory that was handed on, which need not be cleared or grown again.
    pub fn reuse(&mut self, spent: Bytes) {
        if let Ok(mut spent) = spent.try_into_mut()
            && (self.filled..=LAST_GROWTH).contains(&spent.len())
        {
            spent[..self.filled].copy_from_slice(self.held());
            self.bytes = spent.into();
        }
    }
}
