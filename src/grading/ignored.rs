//! The keys of JSON cases that nothing reads. One may be a slip, such as `stdout` for `output`.

use crate::words::clip;

const MAX_KEYS: usize = 16;
const MAX_KEY_BYTES: usize = 60;

/// Some different keys, in the order in which they were met.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct IgnoredKeys(Vec<String>);

impl IgnoredKeys {
    /// Notes a key, unless it is known or there is no room.
    pub fn add(&mut self, key: &str) {
        let key = clip(key, MAX_KEY_BYTES);
        if self.0.len() < MAX_KEYS && !self.0.iter().any(|known| *known == key) {
            self.0.push(key.into_owned());
        }
    }

    /// The keys.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}
