//! The keys that a case may have, numbered so that a set of them is one word.

use std::sync::LazyLock;

use crate::problems::Kind;

/// A known key's number.
pub(super) type Key = usize;
/// One bit per [`Key`].
pub(super) type KeySet = u64;

/// The keys that any case may have.
const COMMON: [&str; 7] = ["id", "problem", "expected", "result", "output", "group", "points"];
pub(super) const ID: Key = 0;
pub(super) const PROBLEM: Key = 1;
pub(super) const EXPECTED: Key = 2;
pub(super) const RESULT: Key = 3;
pub(super) const OUTPUT: Key = 4;
pub(super) const GROUP: Key = 5;
pub(super) const POINTS: Key = 6;
pub(super) const COMMON_KEYS: KeySet = (1 << COMMON.len()) - 1;

/// No fewer than there are keys.
pub(super) const MOST: usize = {
    let (mut count, mut index) = (COMMON.len(), 0);
    while index < Kind::ALL.len() {
        let spec = Kind::ALL[index].spec();
        (count, index) = (count + spec.numbers.len() + spec.tables.len(), index + 1);
    }
    assert!(count <= KeySet::BITS as usize);
    count
};

pub(super) static KEYS: LazyLock<Keys> = LazyLock::new(Keys::new);

pub(super) struct Keys {
    names: Vec<&'static str>,
    /// The first guess at a name's key, by its [`hash`].
    guesses: [u8; 256],
    /// The keys that some problem gives a table.
    pub tables: KeySet,
    problems: [ProblemKeys; Kind::ALL.len()],
}

pub(super) struct ProblemKeys {
    /// Those of its parameters, in their order.
    pub each: Vec<Key>,
    pub all: KeySet,
    /// Its last parameter, which is the first sign that a case is of this problem.
    pub sign: KeySet,
}

impl Keys {
    fn new() -> Self {
        let (mut names, mut tables) = (COMMON.to_vec(), 0);
        let problems = Kind::ALL.map(|kind| {
            let mut number = |name| {
                names.extend((!names.contains(&name)).then_some(name));
                names.iter().take_while(|known| **known != name).count()
            };
            let each: Vec<Key> = kind.spec().keys().map(&mut number).collect();
            let set = |keys: &[Key]| keys.iter().fold(0, |set, key| set | 1 << key);
            tables |= set(&each[kind.spec().numbers.len()..]);
            ProblemKeys { all: set(&each), sign: 1 << number(kind.spec().last_key()), each }
        });
        let mut guesses = [0; 256];
        names.iter().zip(0..).for_each(|(name, key)| guesses[hash(name)] = key);
        Self { names, guesses, tables, problems }
    }

    #[inline(always)]
    pub fn find(&self, name: &str) -> Option<Key> {
        let guess = usize::from(self.guesses[hash(name)]);
        // Names are too short to pay for a call to `memcmp`.
        if self.names[guess].bytes().eq(name.bytes()) {
            return Some(guess);
        }
        self.names.iter().position(|known| *known == name)
    }

    #[inline(always)]
    pub fn name(&self, key: Key) -> &'static str {
        self.names[key]
    }

    #[inline(always)]
    pub fn of(&self, kind: Kind) -> &ProblemKeys {
        &self.problems[kind as usize]
    }
}

#[inline(always)]
fn hash(name: &str) -> usize {
    (usize::from(name.as_bytes().first().copied().unwrap_or(0)) + 32 * name.len()) % 256
}
