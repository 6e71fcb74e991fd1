//! Writes what `Grade` sends back.

use super::result::write_error;
use super::writer::Writer;
use crate::grading::{CaseError, Detail, Group, Score, TestSet};
use crate::limits::{MAX_ID_BYTES, MAX_TEXT_BYTES};
use crate::wire::pb;
use crate::wire::tags::{self, GradeResponse, GroupScore, Report, TestVerdict};
use crate::words::clip;

/// Writes the acknowledgement of a test set.
pub fn write_test_set(out: &mut Writer, set: &TestSet) {
    out.message(GradeResponse::TEST_SET, |out| {
        out.bytes(tags::TestSet::VERSION, crate::VERSION);
        out.uint(tags::TestSet::MAX_POINTS, set.max_points().into());
        out.bytes(tags::TestSet::DIGEST, set.digest());
        set.tests().iter().for_each(|test| out.bytes(tags::TestSet::TEST_IDS, &test.id));
        for group in set.groups() {
            write_group(out, tags::TestSet::GROUPS, group, group.points);
            out.uint(tags::TestSet::GROUP_SIZES, group.tests.len() as u64);
        }
        set.ignored_keys().for_each(|key| out.bytes(tags::TestSet::IGNORED_KEYS, key));
    });
}

/// Writes the fields of the `Report` on one submission.
pub fn write_report(
    out: &mut Writer,
    set: &TestSet,
    id: &str,
    index: u64,
    score: &Result<Score, CaseError>,
) {
    out.bytes(Report::ID, clip(id, MAX_ID_BYTES).as_bytes());
    out.bytes(Report::DIGEST, set.digest());
    out.uint(Report::INDEX, index);
    match score {
        Ok(score) => out.message(Report::SCORE, |out| write_score(out, set, score)),
        Err(error) => write_error(out, Report::ERROR, error),
    }
}

/// The most bytes that one report on this set can take.
pub fn largest_report(set: &TestSet, detail: Detail) -> usize {
    const FRAMING: usize = 24;
    let detail = if detail == Detail::Full { MAX_TEXT_BYTES } else { 0 };
    let tests: usize = set.tests().iter().map(|test| test.id.len() + detail + FRAMING).sum();
    let groups: usize = set.groups().iter().map(|group| group.name.len() + FRAMING).sum();
    MAX_ID_BYTES + set.digest().len() + MAX_TEXT_BYTES + 2 * FRAMING + tests + groups
}

fn write_score(out: &mut Writer, set: &TestSet, score: &Score) {
    out.uint(tags::Score::POINTS, score.points(set).into());
    out.uint(tags::Score::MAX_POINTS, set.max_points().into());
    for group in set.groups() {
        write_group(out, tags::Score::GROUPS, group, score.earned(group));
    }
    for (test, judgement) in set.tests().iter().zip(&score.judgements) {
        out.message(tags::Score::VERDICTS, |out| {
            out.bytes(TestVerdict::TEST_ID, &test.id);
            out.uint(TestVerdict::VERDICT, pb::Verdict::from(judgement.verdict) as u64);
            if !judgement.detail.is_empty() {
                out.bytes(TestVerdict::DETAIL, &judgement.detail);
            }
        });
    }
}

fn write_group(out: &mut Writer, tag: u32, group: &Group, earned: u32) {
    out.message(tag, |out| {
        out.bytes(GroupScore::NAME, &group.name);
        out.uint(GroupScore::POINTS, earned.into());
        out.uint(GroupScore::MAX_POINTS, group.points.into());
    });
}
