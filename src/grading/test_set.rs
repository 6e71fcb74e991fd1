//! A test set: each test's answer, the groups and their points, and the digest.

use std::collections::HashMap;

use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::case::Solved;
use super::error::{CaseError, check_id};
use super::ignored::IgnoredKeys;
use crate::limits::{MAX_POINTS, MAX_TEST_SET_BYTES, MAX_TESTS};
use crate::problems::{Answer, Kind};
use crate::words::{hex, quoted};

/// A solved test. Its input is not kept.
#[derive(Debug, Clone)]
pub struct Test {
    /// Its id.
    pub id: String,
    /// Its problem.
    pub kind: Kind,
    pub(crate) answer: Answer,
    pub(crate) fingerprint: [u8; 32],
    /// Empty for a test in no group.
    pub(crate) group_name: String,
    stated_points: Option<u32>,
    ignored_keys: IgnoredKeys,
}

impl Test {
    pub(crate) fn new(Solved { case, input, answer }: Solved<'_, '_>) -> Result<Self, CaseError> {
        let (scoring, fingerprint) = (&case.scoring, input.values().parameters.fingerprint());
        scoring.error.clone().filter(|_| !case.id.is_empty()).map_or(Ok(()), Err)?;
        let test = Self::from_parts(
            (&case.id, &scoring.group),
            scoring.points,
            answer.clone(),
            fingerprint,
        )?;
        Ok(Self { ignored_keys: case.ignored_keys.clone(), ..test })
    }

    /// A test whose input is known only by its `fingerprint`.
    pub(crate) fn from_parts(
        (id, group): (&str, &str),
        points: Option<i64>,
        answer: Answer,
        fingerprint: [u8; 32],
    ) -> Result<Self, CaseError> {
        if id.is_empty() {
            return Err(CaseError::invalid("the test has no id"));
        }
        check_id("the id", id)?;
        check_id("the group", group)?;
        let in_range = |points: i64| {
            let fits = u32::try_from(points).ok().filter(|&points| points <= MAX_POINTS);
            fits.ok_or_else(|| {
                CaseError::invalid(format!("points is {points}, expected 0 to {MAX_POINTS}"))
            })
        };
        Ok(Self {
            id: id.into(),
            kind: answer.kind(),
            answer,
            fingerprint,
            group_name: group.into(),
            stated_points: points.map(in_range).transpose()?,
            ignored_keys: IgnoredKeys::default(),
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
    /// In the order of their first tests. That of a lone test has no name yet.
    groups: Vec<Group>,
    named: HashMap<String, Named>,
    /// Each group's name, by the form that it shares with the names that look like it.
    spellings: HashMap<String, String>,
    answer_bytes: usize,
    size: usize,
    ignored_keys: IgnoredKeys,
}

/// What is known of a group that has a name.
#[derive(Debug)]
struct Named {
    index: usize,
    /// The first test that stated its points.
    stated_by: Option<usize>,
}

impl TestSetBuilder {
    pub(crate) fn with_capacity(tests: usize) -> Self {
        let positions = HashMap::with_capacity(tests);
        Self { tests: Vec::with_capacity(tests), positions, ..Self::default() }
    }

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
        self.check_room(&test)?;
        if self.positions.contains_key(&test.id) {
            return Err(CaseError::invalid("an earlier test has the same id"));
        }
        let position = self.tests.len();
        self.join_group(&test, position)?;

        self.answer_bytes += test.answer.size();
        self.size += test.size();
        self.positions.insert(test.id.clone(), position);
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

    fn join_group(&mut self, test: &Test, position: usize) -> Result<(), CaseError> {
        let Some(named) = self.named.get_mut(&test.group_name) else {
            return self.open_group(test, position);
        };
        let group = &mut self.groups[named.index];
        match (test.stated_points, named.stated_by) {
            (Some(points), Some(first)) if points != group.points => {
                return Err(CaseError::invalid(format!(
                    "points is {points}, but test {} gives group {} {}",
                    quoted(&self.tests[first].id),
                    quoted(&group.name),
                    group.points
                )));
            }
            (Some(points), None) => (group.points, named.stated_by) = (points, Some(position)),
            _ => {}
        }
        group.tests.push(position);
        Ok(())
    }

    fn open_group(&mut self, test: &Test, position: usize) -> Result<(), CaseError> {
        let name = &test.group_name;
        // A slip in a group's name would split the group, and count its points twice.
        let first = self.spellings.entry(look(name)).or_insert_with(|| name.clone());
        if first != name {
            return Err(CaseError::invalid(format!(
                "the group {} differs from {} only in case, spacing or Unicode form",
                quoted(name),
                quoted(first)
            )));
        }
        if !name.is_empty() {
            let stated_by = test.stated_points.map(|_| position);
            self.named.insert(name.clone(), Named { index: self.groups.len(), stated_by });
        }
        let points = test.stated_points.unwrap_or(1);
        self.groups.push(Group { name: name.clone(), points, tests: vec![position] });
        Ok(())
    }

    /// Closes the set.
    pub fn finish(self) -> Result<TestSet, CaseError> {
        let Self { tests, positions, mut groups, mut named, ignored_keys, .. } = self;
        if tests.is_empty() {
            return Err(CaseError::invalid("the test set is empty"));
        }
        // A lone test's group takes its id. Reports list groups by name, so that must be free.
        for (index, group) in groups.iter_mut().enumerate().filter(|(_, g)| g.name.is_empty()) {
            let id = &tests[group.tests[0]].id;
            let mut names =
                std::iter::once(id.clone()).chain((2..).map(|copy| format!("{id} ({copy})")));
            group.name = names.find(|name| !named.contains_key(name)).unwrap_or_default();
            named.insert(group.name.clone(), Named { index, stated_by: None });
        }
        let digest = digest(&tests, &groups);
        Ok(TestSet { tests, positions, groups, digest, ignored_keys })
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
    hex(&hash.finalize())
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

    /// The points of each test's group, in the order of the tests.
    pub(crate) fn points_by_test(&self) -> Vec<u32> {
        let mut points = vec![0; self.tests.len()];
        for group in &self.groups {
            group.tests.iter().for_each(|&test| points[test] = group.points);
        }
        points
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
