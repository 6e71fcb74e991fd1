//! A test set: each test's answer, the groups and their points, and the digest.

use std::collections::HashMap;

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::case::Solved;
use super::error::{CaseError, check_id};
use super::ignored::IgnoredKeys;
use crate::limits::{MAX_POINTS, MAX_TEST_SET_BYTES, MAX_TESTS};
use crate::problems::{Answer, Kind};
use crate::words::quoted;

/// A solved test. Its input is not kept.
#[derive(Debug, Clone)]
pub struct Test {
    /// Its id.
    pub id: String,
    /// Its problem.
    pub kind: Kind,
    pub(super) answer: Answer,
    fingerprint: [u8; 32],
    /// Empty for a test in no group.
    group_name: String,
    stated_points: Option<u32>,
    ignored_keys: IgnoredKeys,
}

impl Test {
    pub(crate) fn new(Solved { case, input, answer }: Solved<'_, '_>) -> Result<Self, CaseError> {
        let scoring = &case.scoring;
        if case.id.is_empty() {
            return Err(CaseError::invalid("the test has no id"));
        }
        scoring.error.clone().map_or(Ok(()), Err)?;
        check_id("the group", &scoring.group)?;
        let in_range = |points: i64| {
            let fits = u32::try_from(points).ok().filter(|&points| points <= MAX_POINTS);
            fits.ok_or_else(|| {
                CaseError::invalid(format!("points is {points}, expected 0 to {MAX_POINTS}"))
            })
        };
        let stated_points = scoring.points.map(in_range).transpose()?;
        Ok(Self {
            id: case.id.to_string(),
            kind: input.kind(),
            answer: answer.clone(),
            fingerprint: input.values().parameters.fingerprint(),
            group_name: scoring.group.to_string(),
            stated_points,
            ignored_keys: case.ignored_keys.clone(),
        })
    }

    /// About how much memory it takes in a set, which also indexes it by its names.
    fn size(&self) -> usize {
        2 * size_of::<Self>() + 3 * (self.id.len() + self.group_name.len()) + self.answer.size()
    }
}

/// Tests that earn their points together or not at all.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Group {
    /// Its name, or the id of a test that is in no group.
    pub name: String,
    /// What it is worth.
    pub points: u32,
    /// Its tests' positions in the set.
    pub tests: Vec<usize>,
}

/// Collects the tests of a set, and refuses any that would make scores doubtful.
#[derive(Debug, Default)]
pub struct TestSetBuilder {
    tests: Vec<Test>,
    positions: HashMap<String, usize>,
    /// For each named group that has points, the first test that stated them.
    stated_by: HashMap<String, usize>,
    /// Each group's name, by the form that it shares with the names that look like it.
    spellings: HashMap<String, String>,
    answer_bytes: usize,
    size: usize,
    ignored_keys: IgnoredKeys,
}

impl TestSetBuilder {
    /// The number of tests so far.
    pub fn count(&self) -> usize {
        self.tests.len()
    }

    /// About how much memory the tests so far take.
    pub(crate) fn size(&self) -> usize {
        self.size
    }

    /// Adds the next test. One that is refused leaves no trace.
    pub fn add(&mut self, test: Test) -> Result<(), CaseError> {
        let look = look(&test.group_name);
        self.check_room(&test)?;
        if self.positions.contains_key(&test.id) {
            return Err(CaseError::invalid("an earlier test has the same id"));
        }
        self.check_group(&test, &look)?;

        let position = self.tests.len();
        self.answer_bytes += test.answer.size();
        self.size += test.size();
        self.positions.insert(test.id.clone(), position);
        self.spellings.entry(look).or_insert_with(|| test.group_name.clone());
        if test.stated_points.is_some() && !test.group_name.is_empty() {
            self.stated_by.entry(test.group_name.clone()).or_insert(position);
        }
        test.ignored_keys.iter().for_each(|key| self.ignored_keys.add(key));
        self.tests.push(Test { ignored_keys: IgnoredKeys::default(), ..test });
        Ok(())
    }

    fn check_room(&self, test: &Test) -> Result<(), CaseError> {
        if self.tests.len() == MAX_TESTS {
            return Err(CaseError::limit(format!("the set has more than {MAX_TESTS} tests")));
        }
        if self.answer_bytes + test.answer.size() > MAX_TEST_SET_BYTES {
            return Err(CaseError::limit(format!(
                "the set's answers take more than {MAX_TEST_SET_BYTES} bytes"
            )));
        }
        Ok(())
    }

    fn check_group(&self, test: &Test, look: &str) -> Result<(), CaseError> {
        let group = &test.group_name;
        // A slip in a group's name would split the group, and count its points twice.
        if let Some(first) = self.spellings.get(look).filter(|first| *first != group) {
            return Err(CaseError::invalid(format!(
                "the group {} differs from {} only in case, spacing or Unicode form",
                quoted(group),
                quoted(first)
            )));
        }
        if let Some(first) = self.stated_by.get(group).map(|&position| &self.tests[position])
            && let (Some(points), Some(agreed)) = (test.stated_points, first.stated_points)
            && points != agreed
        {
            return Err(CaseError::invalid(format!(
                "points is {points}, but test {} gives group {} {agreed}",
                quoted(&first.id),
                quoted(group)
            )));
        }
        Ok(())
    }

    /// Closes the set.
    pub fn finish(self) -> Result<TestSet, CaseError> {
        if self.tests.is_empty() {
            return Err(CaseError::invalid("the test set is empty"));
        }
        let groups = self.groups();
        let digest = digest(&self.tests, &groups);
        let Self { tests, positions, ignored_keys, .. } = self;
        Ok(TestSet { tests, positions, groups, digest, ignored_keys })
    }

    fn groups(&self) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let mut by_name = HashMap::new();
        for (position, test) in self.tests.iter().enumerate() {
            let mut index = groups.len();
            if !test.group_name.is_empty() {
                index = *by_name.entry(test.group_name.clone()).or_insert(index);
            }
            if index == groups.len() {
                groups.push(Group { name: test.group_name.clone(), points: 1, tests: Vec::new() });
            }
            groups[index].points = test.stated_points.unwrap_or(groups[index].points);
            groups[index].tests.push(position);
        }
        // A lone test's group takes its id. Reports list groups by name, so that must be free.
        for (index, group) in groups.iter_mut().enumerate().filter(|(_, g)| g.name.is_empty()) {
            let id = &self.tests[group.tests[0]].id;
            let names =
                std::iter::once(id.clone()).chain((2..).map(|copy| format!("{id} ({copy})")));
            group.name =
                names.into_iter().find(|name| !by_name.contains_key(name)).unwrap_or_default();
            by_name.insert(group.name.clone(), index);
        }
        groups
    }
}

/// The form that a name shares with the names that look like it.
fn look(name: &str) -> String {
    name.nfkc().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect()
}

/// SHA-256 over each test's id, group, group's points and input, by ascending id. Users store it
/// with their reports, so it must never change.
fn digest(tests: &[Test], groups: &[Group]) -> String {
    let mut entries: Vec<(&Test, u32)> = groups
        .iter()
        .flat_map(|group| group.tests.iter().map(|&position| (&tests[position], group.points)))
        .collect();
    entries.sort_unstable_by_key(|(test, _)| &test.id);
    let mut hash = Sha256::new();
    for (test, points) in entries {
        for text in [&test.id, &test.group_name] {
            hash.update((text.len() as u32).to_le_bytes());
            hash.update(text);
        }
        hash.update(points.to_le_bytes());
        hash.update(test.kind.spec().number.to_le_bytes());
        hash.update(test.fingerprint);
    }
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A sound test set, ready to grade with.
#[derive(Debug)]
pub struct TestSet {
    tests: Vec<Test>,
    positions: HashMap<String, usize>,
    groups: Vec<Group>,
    digest: String,
    ignored_keys: IgnoredKeys,
}

impl TestSet {
    /// The tests, in the order added.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// The groups, in the order of their first tests.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The points of a perfect submission.
    pub fn max_points(&self) -> u32 {
        self.groups.iter().map(|group| group.points).sum()
    }

    /// Identifies the tests' ids, groups, points and inputs, in any order and form.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// The tests' JSON keys that mean nothing.
    pub fn ignored_keys(&self) -> impl Iterator<Item = &str> {
        self.ignored_keys.iter()
    }

    /// About how much memory it takes.
    pub(crate) fn size(&self) -> usize {
        self.tests.iter().map(Test::size).sum()
    }

    /// Finds a test. Outputs mostly come in the tests' order, so `guess` is tried first.
    pub(super) fn position(&self, id: &str, guess: usize) -> Option<usize> {
        if self.tests.get(guess).is_some_and(|test| test.id == id) {
            return Some(guess);
        }
        self.positions.get(id).copied()
    }
}
