//! An input in the statement's own shape.

use sha2::{Digest, Sha256};
use smallvec::SmallVec;

use super::table::Table;

/// The values of a problem's parameters, in the order of its [`Spec`](super::Spec)'s names. There
/// may be any number; the usual few need no allocation.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Parameters {
    pub(crate) numbers: SmallVec<[i64; 4]>,
    pub(crate) tables: SmallVec<[Table; 2]>,
}

impl Parameters {
    pub(super) fn new(
        numbers: impl IntoIterator<Item = i64>,
        tables: impl IntoIterator<Item = Table>,
    ) -> Self {
        Self { numbers: numbers.into_iter().collect(), tables: tables.into_iter().collect() }
    }

    /// The integer parameters.
    pub fn numbers(&self) -> &[i64] {
        &self.numbers
    }

    /// The table parameters.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// A hash that only equal, valid inputs of one problem share. Stored test set digests are built
    /// from it, so it must never change. That is why it pads to four numbers and two tables.
    pub(crate) fn fingerprint(&self) -> [u8; 32] {
        let mut hash = Sha256::new();
        let zeros = std::iter::repeat_n(&0, 4_usize.saturating_sub(self.numbers.len()));
        self.numbers.iter().chain(zeros).for_each(|number| hash.update(number.to_le_bytes()));
        let empty = Table::default();
        let padding = std::iter::repeat_n(&empty, 2_usize.saturating_sub(self.tables.len()));
        let mut wide = Vec::new();
        for table in self.tables.iter().chain(padding) {
            hash.update([table.height(), table.width()].map(|n| (n as i64).to_le_bytes()).concat());
            for cells in table.cells().chunks(1 << 10) {
                wide.clear();
                wide.extend(cells.iter().map(|&cell| i64::from(cell).to_le_bytes()));
                hash.update(wide.as_flattened());
            }
        }
        hash.finalize().into()
    }
}
