//! `--ignore-test`: the tests that no longer count.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};
use unicode_normalization::UnicodeNormalization;

use crate::grading::Case;
use crate::problems::Strictness;
use crate::wire::json::read_case;
use crate::wire::pb::{self, test_case::Input};
use crate::words::quoted;

/// Each id, composed as those from file names are, and whether it has been met. One that is met
/// nowhere is mistyped, and the faulty test would still count.
pub(super) struct Withdrawn(Vec<(String, AtomicBool)>);

impl Withdrawn {
    pub fn new(ids: &[String]) -> Self {
        Self(ids.iter().map(|id| (id.nfc().collect(), AtomicBool::new(false))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the test with this id, which has now been met, is withdrawn.
    pub fn meet(&self, id: &str) -> bool {
        let same = self.0.iter().filter(|(own, _)| id.nfc().eq(own.chars()));
        same.map(|(_, met)| met.store(true, Ordering::Relaxed)).count() > 0
    }

    pub fn check_all_met(&self) -> Result<()> {
        match self.0.iter().find(|(_, met)| !met.load(Ordering::Relaxed)) {
            Some((id, _)) => {
                bail!("--ignore-test: no test and no output has the id {}", quoted(id))
            }
            None => Ok(()),
        }
    }

    /// Takes the withdrawn tests out. A group keeps its points even if only they stated them.
    pub fn drop_tests<T>(&self, tests: &mut Vec<(T, pb::TestCase)>) {
        if self.is_empty() {
            return;
        }
        let (mut left_behind, mut still_stated, mut groups) =
            (HashMap::new(), Vec::new(), Vec::new());
        tests.retain(|(_, test)| {
            let mut case = Case::default();
            if let Some(Input::Json(text)) = &test.input {
                _ = read_case(text, Strictness::Wide, &mut case);
            }
            let id = if test.id.is_empty() { &*case.id } else { &test.id };
            let (group, points) = (case.scoring.group.to_string(), case.scoring.points);
            if self.meet(id) {
                left_behind
                    .extend(points.and_then(|points| Some((group, points.try_into().ok()?))));
                return false;
            }
            still_stated.extend(points.map(|_| group.clone()));
            groups.push(group);
            true
        });
        left_behind.retain(|group, _| !group.is_empty() && !still_stated.contains(group));
        for ((_, test), group) in tests.iter_mut().zip(groups) {
            test.points = left_behind.remove(&group);
        }
    }
}
