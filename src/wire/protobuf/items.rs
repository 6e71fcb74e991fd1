//! Cuts a request's list of cases or submissions into runs, without looking inside them.

use bytes::{Buf, Bytes};

use super::reader::{Field, Fields, Undecodable};
use crate::limits::MAX_REQUEST_ITEMS;

/// Why a request cannot be used at all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BadRequest {
    #[error(transparent)]
    Undecodable(#[from] Undecodable),
    #[error("it has more than {MAX_REQUEST_ITEMS} cases or submissions; send several requests")]
    TooManyItems,
}

/// When a run is full.
#[derive(Debug, Clone, Copy)]
pub struct RunSize {
    pub bytes: usize,
    pub items: usize,
}

/// Consecutive items of a request, which shares its memory.
#[derive(Debug, Clone)]
pub struct Run {
    fields: Bytes,
    tag: u32,
    count: usize,
}

impl Run {
    /// The number of items.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The size of the items together.
    pub fn bytes(&self) -> usize {
        self.fields.len()
    }

    /// Hands each item's encoding to `take`, for as long as that returns true, and drops those.
    /// True if none is left.
    #[inline]
    pub fn work_through(&mut self, mut take: impl FnMut(&[u8]) -> bool) -> bool {
        // `split` has walked these very fields, so no error is dropped here.
        let mut fields = Fields::new(&self.fields);
        while let Ok(Some(field)) = fields.read() {
            if let Some(item) = field.bytes().ok().filter(|_| field.tag == self.tag) {
                self.count -= 1;
                if !take(item) {
                    break;
                }
            }
        }
        self.fields.advance(self.fields.len() - fields.remaining());
        self.count == 0
    }
}

/// Cuts the repeated field `tag` into runs, and hands every other field to `other`.
pub fn split<'a>(
    request: &'a Bytes,
    tag: u32,
    size: RunSize,
    mut other: impl FnMut(Field<'a>) -> Result<(), Undecodable>,
) -> Result<Vec<Run>, BadRequest> {
    let mut fields = Fields::new(request);
    let (mut runs, mut start, mut count, mut total) = (Vec::new(), 0, 0, 0);
    while let Some(field) = fields.read()? {
        if field.tag != tag {
            other(field)?;
            continue;
        }
        field.bytes()?;
        (count, total) = (count + 1, total + 1);
        if total > MAX_REQUEST_ITEMS {
            return Err(BadRequest::TooManyItems);
        }
        let end = request.len() - fields.remaining();
        if count >= size.items || end - start >= size.bytes {
            runs.push(Run { fields: request.slice(start..end), tag, count });
            (start, count) = (end, 0);
        }
    }
    if count > 0 {
        runs.push(Run { fields: request.slice(start..), tag, count });
    }
    Ok(runs)
}
