//! Some consecutive records of a file, and where in it each one is.

use std::fmt;
use std::ops::Range;

use bytes::{Bytes, BytesMut};

use super::buffer::MAX_RECORD_BYTES;
use super::mistakes::ONE_PER_LINE;
use crate::grading::CaseError;
use crate::limits::MIB;
use crate::wire::json::find_id;

/// A record of this size is not copied to be mended.
const LARGE_BYTES: usize = 16 * MIB;

/// Where in its file a record is, from 1.
#[derive(Debug, Clone, Copy)]
pub(in crate::cli) enum Place {
    Line(u64),
    /// A line that does not hold a whole object, perhaps because it was meant to run on.
    PartialLine(u64),
    /// A position in a `.json` file.
    Item(u64),
}

impl Place {
    /// The id of a record that has none.
    pub fn number(self) -> u64 {
        let (Self::Line(number) | Self::PartialLine(number) | Self::Item(number)) = self;
        number
    }

    /// An error's message, with this place before it.
    pub fn explain(self, cause: &str) -> String {
        match self {
            Self::PartialLine(_) => format!(
                "{self}: {cause} (if the file is pretty-printed or an array, {ONE_PER_LINE})"
            ),
            Self::Line(_) | Self::Item(_) => format!("{self}: {cause}"),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if matches!(self, Self::Item(_)) { "item" } else { "line" };
        write!(f, "{unit} {}", self.number())
    }
}

/// Records that share one piece of memory.
pub(in crate::cli) struct Block {
    pub(super) bytes: Bytes,
    pub(super) records: Vec<(Place, Range<usize>)>,
}

impl Block {
    /// Puts `?` for the bad bytes of each large record that has its id before them. That spares
    /// [`Record::mended`] a copy, and changes no verdict.
    pub(super) fn mend_large_records(mut self) -> Self {
        for (_, range) in &self.records {
            if !(LARGE_BYTES..=MAX_RECORD_BYTES).contains(&range.len()) {
                continue;
            }
            let mut bytes = BytesMut::from(self.bytes);
            let mut rest = &mut bytes[range.clone()];
            let has_id =
                |text: &[u8]| str::from_utf8(text).is_ok_and(|text| !find_id(text).is_empty());
            if str::from_utf8(rest).is_err_and(|error| has_id(&rest[..error.valid_up_to()])) {
                while let Err(error) = str::from_utf8(rest) {
                    rest = &mut rest[error.valid_up_to()..];
                    rest[0] = b'?';
                }
            }
            self.bytes = bytes.freeze();
        }
        self
    }

    pub fn count(&self) -> usize {
        self.records.len()
    }

    /// The bytes up to the end of its last record.
    pub fn size(&self) -> usize {
        self.records.last().map_or(0, |(_, range)| range.end)
    }

    #[inline]
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        // Checking all at once is many times faster than checking short records one by one.
        let text = simdutf8::basic::from_utf8(&self.bytes[..self.size()]).ok();
        self.records.iter().map(move |(place, range)| Record {
            place: *place,
            bytes: &self.bytes[range.clone()],
            checked: text.and_then(|text| text.get(range.clone())),
            block: &self.bytes,
        })
    }
}

/// One case or submission, as it was saved.
#[derive(Clone, Copy)]
pub(in crate::cli) struct Record<'a> {
    pub place: Place,
    bytes: &'a [u8],
    /// The same, if it is already known to be UTF-8.
    checked: Option<&'a str>,
    block: &'a Bytes,
}

impl<'a> Record<'a> {
    #[inline]
    pub fn text(self) -> Result<&'a str, CaseError> {
        if self.is_too_long() {
            return Err(CaseError::too_long(MAX_RECORD_BYTES));
        }
        self.checked.map_or_else(|| str::from_utf8(self.bytes), Ok).map_err(|error| {
            let at = error.valid_up_to() + 1;
            CaseError::invalid(format!("invalid UTF-8 at byte {at}; save the file as UTF-8"))
        })
    }

    /// The text without a copy, for as long as it is needed. Bad bytes are replaced, unless there
    /// is no sound id to tell whose they are.
    pub fn mended(self) -> Result<Bytes, CaseError> {
        match self.text() {
            Ok(_) => Ok(self.block.slice_ref(self.bytes)),
            Err(error) if self.is_too_long() || self.id().is_empty() => Err(error),
            Err(_) => Ok(String::from_utf8_lossy(self.bytes).into_owned().into()),
        }
    }

    /// The id, whatever is wrong with the rest. Empty if there is none, or it has bad bytes.
    pub fn id(self) -> String {
        let (text, is_sound) = (String::from_utf8_lossy(self.bytes), self.text().is_ok());
        let id = find_id(&text);
        if is_sound || !id.contains(char::REPLACEMENT_CHARACTER) {
            id.into()
        } else {
            String::new()
        }
    }

    fn is_too_long(self) -> bool {
        self.bytes.len() > MAX_RECORD_BYTES
    }
}
