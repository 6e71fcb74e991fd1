//! Finds where a string stops being plain text that JSON spells as it is.

/// The first quote, backslash or control character. Eight bytes are looked at in one step, because
/// most strings are too short to pay for a call to a vector search.
#[inline(always)]
pub(super) fn first_special(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let Some(last) = bytes.len().checked_sub(8) else {
        return bytes.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..0x20));
    };
    let mut at = 0;
    loop {
        let word = u64::from_le_bytes(*bytes[at..].first_chunk()?);
        // A byte below `limit` sets its top bit. Only the first such is sure, and only it counts.
        let below = |word: u64, limit: u64| word.wrapping_sub(limit * ONES) & !word;
        let equal = |byte: u8| below(word ^ (u64::from(byte) * ONES), 1);
        let special = (equal(b'"') | equal(b'\\') | below(word, 0x20)) & (0x80 * ONES);
        if special != 0 {
            return Some(at + special.trailing_zeros() as usize / 8);
        }
        if at == last {
            return None;
        }
        at = last.min(at + 8);
    }
}
