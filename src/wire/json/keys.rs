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
    /// The one key that some bytes may spell, by their [`hash`].
    guesses: [Spelling; GUESSES],
    /// The keys that some problem gives a table.
    pub tables: KeySet,
    problems: [ProblemKeys; Kind::ALL.len()],
}

/// A key as JSON spells it, from its first quote to its colon, in the low bytes of a word.
#[derive(Clone, Copy)]
struct Spelling {
    word: u128,
    mask: u128,
    length: usize,
    key: Key,
}

impl Spelling {
    const NONE: Self = Self { word: 1, mask: 0, length: 0, key: 0 };

    fn of(name: &str, key: Key) -> Option<Self> {
        let (text, mut bytes) = (format!("\"{name}\":"), [0; 16]);
        bytes.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        let mask = u128::MAX >> (8 * (bytes.len() - text.len()));
        Some(Self { word: u128::from_le_bytes(bytes), mask, length: text.len(), key })
    }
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
        let mut guesses = [Spelling::NONE; GUESSES];
        for spelling in names.iter().zip(0..).filter_map(|(name, key)| Spelling::of(name, key)) {
            guesses[hash(spelling.word)] = spelling;
        }
        Self { names, guesses, tables, problems }
    }

    pub fn find(&self, name: &str) -> Option<Key> {
        self.names.iter().position(|known| *known == name)
    }

    /// The key that `bytes` start with, and its length up to its value. It may miss one.
    #[inline(always)]
    pub fn recognise(&self, bytes: &[u8]) -> Option<(Key, usize)> {
        let word = u128::from_le_bytes(*bytes.first_chunk()?);
        let guess = &self.guesses[hash(word)];
        (word & guess.mask == guess.word).then_some((guess.key, guess.length))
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

const GUESSES: usize = 64;

/// From the two bytes after the quote.
#[inline(always)]
fn hash(word: u128) -> usize {
    let [_, first, second, ..] = word.to_le_bytes();
    (usize::from(first) + 6 * usize::from(second)) % GUESSES
}
