//! The closing summary: what the groups are worth, how the scores are spread, and which tests were failed most.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt::Write;

use crate::cli::batch::{Totals, ignored_keys};
use crate::grading::Verdict;
use crate::wire::pb;
use crate::words::counted;

const BANDS: u32 = 10;
const BAR_WIDTH: u64 = 40;
const TESTS_NAMED: usize = 5;
/// More tests than this that are in no group share one line.
const LONE_TESTS_NAMED: usize = 10;

pub(super) struct Summary {
    max_points: u32,
    /// The width of a band of scores. Full marks have a band of their own, the last.
    step: u32,
    bands: Vec<u64>,
    total_points: u64,
    failures: Vec<u64>,
}

impl Summary {
    pub fn new(set: &pb::TestSet) -> Self {
        let (max_points, step) = (set.max_points, set.max_points.div_ceil(BANDS).max(1));
        let bands = vec![0; max_points.div_ceil(step) as usize + 1];
        Self { max_points, step, bands, total_points: 0, failures: vec![0; set.test_ids.len()] }
    }

    pub fn add(&mut self, points: u32, verdicts: &[Verdict]) {
        let band = if points >= self.max_points {
            self.bands.len() - 1
        } else {
            (points / self.step) as usize
        };
        self.bands[band] += 1;
        self.total_points += u64::from(points);
        for (failures, &verdict) in self.failures.iter_mut().zip(verdicts) {
            *failures += u64::from(verdict != Verdict::Accepted);
        }
    }

    pub fn render(&self, set: &pb::TestSet, totals: &Totals) -> String {
        let scored = totals.records - totals.errors;
        let (submissions, errors) =
            (counted(totals.records, "submission"), counted(totals.errors, "error"));
        let mut text = format!("{submissions}: {scored} scored, {errors}");
        text += &ignored_keys(set.ignored_keys.iter());
        text += &groups(set);
        if scored == 0 {
            return text;
        }
        let mean = self.total_points as f64 / scored as f64;
        _ = write!(text, "\nPoints (mean {mean:.1} of {}):", self.max_points);
        let tallest = self.bands.iter().copied().max().unwrap_or(1);
        let (label_width, count_width) =
            (2 * self.max_points.to_string().len() + 1, tallest.to_string().len());
        for (band, &count) in self.bands.iter().enumerate().rev() {
            let bar = "#".repeat((count * BAR_WIDTH).div_ceil(tallest) as usize);
            text += format!("\n  {:>label_width$}  {count:count_width$} {bar}", self.label(band))
                .trim_end();
        }
        let mut failed: Vec<_> =
            set.test_ids.iter().zip(&self.failures).filter(|(_, count)| **count > 0).collect();
        failed.sort_by_key(|&(_, count)| Reverse(count));
        if !failed.is_empty() {
            text += "\nMost failed tests:";
        }
        for (id, count) in failed.into_iter().take(TESTS_NAMED) {
            _ = write!(text, "\n  {}: {count} of {scored}", id.escape_debug());
        }
        text
    }

    fn label(&self, band: usize) -> String {
        if band + 1 == self.bands.len() {
            return self.max_points.to_string();
        }
        let low = band as u32 * self.step;
        let high = (low + self.step).min(self.max_points) - 1;
        if low == high { low.to_string() } else { format!("{low}-{high}") }
    }
}

/// A line per group. A mistyped name shows as one group too many.
fn groups(set: &pb::TestSet) -> String {
    let line = |name: &str, tests: u32, points: u32| {
        format!(
            "\n  {name}: {}, {}",
            counted(tests.into(), "test"),
            counted(points.into(), "point")
        )
    };
    let ids: HashSet<_> = set.test_ids.iter().collect();
    let is_lone =
        |&(group, &size): &(&pb::GroupScore, &u32)| size == 1 && ids.contains(&group.name);
    let all = || set.groups.iter().zip(&set.group_sizes);
    let lone_tests = all().filter(is_lone).count();
    let folded = |group: &_| lone_tests > LONE_TESTS_NAMED && is_lone(group);
    let mut text = format!("\nGroups ({} in all):", counted(set.max_points.into(), "point"));
    for (group, &size) in all().filter(|group| !folded(group)) {
        text += &line(&group.name.escape_debug().to_string(), size, group.max_points);
    }
    if lone_tests > LONE_TESTS_NAMED {
        let points = all().filter(is_lone).map(|(group, _)| group.max_points).sum();
        text += &line("in no group", lone_tests as u32, points);
    }
    text
}
