//! A test set as an `AnswerKey`, and back.
//!
//! Callers store keys, so format 1 must stay readable, and its checksum must never change.

use sha2::{Digest, Sha256};

use super::reader::{Fields, Undecodable};
use super::writer::Writer;
use crate::grading::{CaseError, Test, TestSet, TestSetBuilder};
use crate::limits::{MAX_RESPONSE_BYTES, MAX_TESTS};
use crate::wire::tags::{AnswerKey, KeyedTest};
use crate::wire::{json, pb};
use crate::words::quoted;

const FORMAT: u32 = 1;

/// Writes the fields of the set's `AnswerKey`. It stops early once `out` is too large to send.
pub fn write(out: &mut Writer, set: &TestSet) {
    let (mut checksum, mut answer) = (Checksum::default(), Vec::new());
    out.uint(AnswerKey::FORMAT, FORMAT.into());
    for (test, points) in set.tests().iter().zip(set.points_by_test()) {
        if out.len() > MAX_RESPONSE_BYTES {
            return;
        }
        answer.clear();
        json::write_answer(&mut answer, &test.answer);
        let entry = Entry {
            id: &test.id,
            group: &test.group_name,
            points,
            problem: pb::Problem::from(test.kind) as u32,
            answer: &answer,
            input_digest: &test.fingerprint,
        };
        checksum.add(&entry);
        out.message(AnswerKey::TESTS, |out| entry.write(out));
    }
    out.bytes(AnswerKey::DIGEST, set.digest());
    out.bytes(AnswerKey::CHECKSUM, checksum.finish(set.digest()));
}

/// The test set of a key, which is held to the same rules as a set of tests.
pub fn read(message: &[u8]) -> Result<TestSet, CaseError> {
    match message.len() {
        0 => return Err(CaseError::invalid("the answer key is missing or empty")),
        1..=MAX_RESPONSE_BYTES => {}
        _ => {
            return Err(CaseError::limit(format!(
                "the answer key is longer than the limit of {MAX_RESPONSE_BYTES} bytes"
            )));
        }
    }
    let key = Key::read(Fields::new(message)).map_err(damaged)?;
    if key.format > FORMAT {
        return Err(CaseError::invalid(format!(
            "the answer key has format {}, so it is damaged or needs a newer worker",
            key.format
        )));
    }
    let mut checksum = Checksum::default();
    key.entries.iter().for_each(|entry| checksum.add(entry));
    if key.format != FORMAT || checksum.finish(key.digest) != key.checksum {
        return Err(damaged("it does not match its checksum"));
    }
    let mut builder = TestSetBuilder::with_capacity(key.entries.len());
    for entry in &key.entries {
        let added = entry.restore().and_then(|test| builder.add(test));
        added.map_err(|error| damaged(format_args!("test {}: {error}", quoted(entry.id))))?;
    }
    let set = builder.finish().map_err(damaged)?;
    if set.digest() == key.digest {
        Ok(set)
    } else {
        Err(damaged("its tests do not match its digest"))
    }
}

fn damaged(cause: impl std::fmt::Display) -> CaseError {
    CaseError::invalid(format!("the answer key is damaged: {cause}; make it again from the tests"))
}

#[derive(Default)]
struct Key<'a> {
    format: u32,
    entries: Vec<Entry<'a>>,
    digest: &'a str,
    checksum: &'a [u8],
}

impl<'a> Key<'a> {
    fn read(mut fields: Fields<'a>) -> Result<Self, Undecodable> {
        let mut key = Self::default();
        while let Some(field) = fields.read()? {
            match field.tag {
                AnswerKey::FORMAT => key.format = field.uint32()?,
                // One too many is enough to have the key refused.
                AnswerKey::TESTS if key.entries.len() <= MAX_TESTS => {
                    key.entries.push(Entry::read(field.message()?)?);
                }
                AnswerKey::DIGEST => key.digest = field.text()?,
                AnswerKey::CHECKSUM => key.checksum = field.bytes()?,
                _ => {}
            }
        }
        Ok(key)
    }
}

/// A `KeyedTest`.
#[derive(Default)]
struct Entry<'a> {
    id: &'a str,
    group: &'a str,
    points: u32,
    problem: u32,
    answer: &'a [u8],
    input_digest: &'a [u8],
}

impl<'a> Entry<'a> {
    fn read(mut fields: Fields<'a>) -> Result<Self, Undecodable> {
        let mut entry = Self::default();
        while let Some(field) = fields.read()? {
            match field.tag {
                KeyedTest::ID => entry.id = field.text()?,
                KeyedTest::GROUP => entry.group = field.text()?,
                KeyedTest::POINTS => entry.points = field.uint32()?,
                KeyedTest::PROBLEM => entry.problem = field.uint32()?,
                KeyedTest::ANSWER => entry.answer = field.bytes()?,
                KeyedTest::INPUT_DIGEST => entry.input_digest = field.bytes()?,
                _ => {}
            }
        }
        Ok(entry)
    }

    fn write(&self, out: &mut Writer) {
        out.bytes(KeyedTest::ID, self.id);
        out.bytes(KeyedTest::GROUP, self.group);
        out.uint(KeyedTest::POINTS, self.points.into());
        out.uint(KeyedTest::PROBLEM, self.problem.into());
        out.bytes(KeyedTest::ANSWER, self.answer);
        out.bytes(KeyedTest::INPUT_DIGEST, self.input_digest);
    }

    fn restore(&self) -> Result<Test, CaseError> {
        let kind = pb::Problem::try_from(self.problem as i32).ok().and_then(pb::Problem::known);
        let kind =
            kind.ok_or_else(|| CaseError::invalid("this worker does not know its problem"))?;
        let answer = str::from_utf8(self.answer).ok().and_then(|text| kind.read_answer(text));
        let answer =
            answer.ok_or_else(|| CaseError::invalid(format!("that is no {kind} answer")))?;
        let fingerprint = self.input_digest.try_into();
        let fingerprint =
            fingerprint.map_err(|_| CaseError::invalid("input_digest is not 32 bytes"))?;
        Test::from_parts((self.id, self.group), Some(self.points.into()), answer, fingerprint)
    }
}

/// SHA-256 over the values of a key's fields. It does not depend on how the caller's library
/// encodes them again.
#[derive(Default)]
struct Checksum(Sha256);

impl Checksum {
    fn add(&mut self, entry: &Entry<'_>) {
        let texts = [entry.id.as_bytes(), entry.group.as_bytes(), entry.answer, entry.input_digest];
        let [id, group, answer, input] = texts.map(|text| text.len() as u32);
        let numbers = [entry.points, entry.problem, id, group, answer, input];
        self.0.update(numbers.map(u32::to_le_bytes).as_flattened());
        texts.into_iter().for_each(|text| self.0.update(text));
    }

    fn finish(self, digest: &str) -> [u8; 32] {
        let tests = self.0.finalize();
        Sha256::digest([&FORMAT.to_le_bytes(), &tests[..], digest.as_bytes()].concat()).into()
    }
}
