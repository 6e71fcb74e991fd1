//! The inputs of the tests, which a grader does not keep.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use prost::Message;

use crate::grading::Case;
use crate::problems::{Kind, Strictness, Values};
use crate::wire::{pb, protobuf};
use crate::words::quoted;

/// A test's id and input.
pub(super) type Test = (String, Values);

/// All that is wrong with a test is the grader's to say, and a withdrawn one may be wrong in any way.
pub(super) fn input_of(test: &pb::TestCase) -> Option<Test> {
    let message = test.encode_to_vec();
    let input = Case::default().solve(
        Strictness::Wide,
        |case| {
            _ = protobuf::case::read(&message, Strictness::Wide, case);
            case.expected = None;
            Ok(())
        },
        |solved| Ok((solved.case.id.to_string(), solved.input.values())),
    );
    input.ok()
}

pub(super) struct Tests {
    /// Those that count, in the set's order.
    counted: HashMap<Kind, Vec<Test>>,
    /// Those of all inputs. A withdrawn test is still a secret.
    fingerprints: HashSet<[u8; 32]>,
}

impl Tests {
    /// Of `all` the tests, those with these `ids` count.
    pub fn new(all: Vec<Test>, ids: &[String]) -> Result<Self> {
        let fingerprints = all.iter().map(|(_, input)| input.parameters().fingerprint()).collect();
        let (mut all, mut counted) = (HashMap::<_, _>::from_iter(all), HashMap::<_, Vec<_>>::new());
        for id in ids {
            let test = all.remove_entry(id);
            let test = test.with_context(|| format!("cannot read test {}", quoted(id)))?;
            counted.entry(test.1.kind()).or_default().push(test);
        }
        Ok(Self { counted, fingerprints })
    }

    pub fn problems(&self) -> Vec<Kind> {
        Kind::ALL.into_iter().filter(|kind| self.counted.contains_key(kind)).collect()
    }

    pub fn of(&self, kind: Kind) -> &[Test] {
        self.counted.get(&kind).map_or(&[], Vec::as_slice)
    }

    pub fn has_input(&self, values: &Values) -> bool {
        self.fingerprints.contains(&values.parameters().fingerprint())
    }
}
