//! A report as a line of JSON.

use anyhow::Result;

use crate::grading::{Detail, Verdict};
use crate::wire::pb;

/// One submission's score, checked against its test set.
pub(super) struct Marks<'a> {
    pub score: &'a pb::Score,
    /// In the order of the score's.
    pub verdicts: Vec<Verdict>,
}

/// The parts that all lines of one test set share. They are most of each line, so they are spelled
/// only once.
pub(super) struct Lines {
    /// Each test's id as a key.
    tests: Vec<String>,
    groups: Vec<String>,
    digest: String,
    detail: Detail,
}

impl Lines {
    pub fn new(set: &pb::TestSet, detail: Detail) -> Self {
        let string = |text: &String| serde_json::Value::from(&**text).to_string();
        Self {
            tests: set.test_ids.iter().map(|id| string(id) + ":").collect(),
            groups: set.groups.iter().map(|group| string(&group.name) + ":").collect(),
            digest: string(&set.digest),
            detail,
        }
    }

    pub fn write(&self, out: &mut Vec<u8>, id: &str, marks: &Marks<'_>) -> Result<()> {
        let Marks { score, verdicts } = marks;
        out.extend_from_slice(br#"{"id":"#);
        value(out, id)?;
        out.extend_from_slice(br#","points":"#);
        value(out, score.points)?;
        out.extend_from_slice(br#","max_points":"#);
        value(out, score.max_points)?;
        object(out, br#","verdicts":"#, self.tests.iter().zip(verdicts), |out, verdict| {
            out.push(b'"');
            out.extend_from_slice(verdict.name().as_bytes());
            out.push(b'"');
            Ok(())
        })?;
        let points = score.groups.iter().map(|group| group.points);
        object(out, br#","groups":"#, self.groups.iter().zip(points), value)?;
        if self.detail == Detail::Full {
            let details = self.tests.iter().zip(score.verdicts.iter().map(|test| &test.detail));
            object(out, br#","details":"#, details.filter(|(_, text)| !text.is_empty()), value)?;
        }
        out.extend_from_slice(br#","digest":"#);
        out.extend_from_slice(self.digest.as_bytes());
        out.extend_from_slice(b"}\n");
        Ok(())
    }
}

fn value(out: &mut Vec<u8>, value: impl serde::Serialize) -> Result<()> {
    Ok(serde_json::to_writer(out, &value)?)
}

/// Writes `before`, and then an object of `members`, whose keys are already spelled.
fn object<'a, V>(
    out: &mut Vec<u8>,
    before: &[u8],
    members: impl Iterator<Item = (&'a String, V)>,
    write: impl Fn(&mut Vec<u8>, V) -> Result<()>,
) -> Result<()> {
    out.extend_from_slice(before);
    out.push(b'{');
    for (key, value) in members {
        out.extend_from_slice(key.as_bytes());
        write(out, value)?;
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(b'}');
    Ok(())
}
