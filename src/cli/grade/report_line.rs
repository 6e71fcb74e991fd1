//! A report as a line of JSON.

use serde::{Serialize, Serializer};

use crate::grading::{Detail, Verdict};
use crate::wire::pb;

/// One submission's score, checked against its test set.
pub(super) struct Marks<'a> {
    pub score: &'a pb::Score,
    /// In the order of the score's.
    pub verdicts: Vec<Verdict>,
}

#[derive(Serialize)]
struct Line<'a, V, G, D> {
    id: &'a str,
    points: u32,
    max_points: u32,
    verdicts: V,
    groups: G,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<D>,
    digest: &'a str,
}

/// An object with the keys and values of an iterator, in its order.
struct Object<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Object<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

pub(super) fn line<'a>(
    id: &'a str,
    Marks { score, verdicts }: &'a Marks<'a>,
    digest: &'a str,
    detail: Detail,
) -> impl Serialize {
    let tests = score.verdicts.iter();
    let explained = tests.clone().filter(|test| !test.detail.is_empty());
    Line {
        id,
        points: score.points,
        max_points: score.max_points,
        verdicts: Object(
            tests.zip(verdicts).map(|(test, verdict)| (&test.test_id, verdict.name())),
        ),
        groups: Object(score.groups.iter().map(|group| (&group.name, group.points))),
        details: (detail == Detail::Full)
            .then(|| Object(explained.map(|test| (&test.test_id, &test.detail)))),
        digest,
    }
}
