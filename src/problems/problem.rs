//! What every problem provides.

use std::fmt::Display;
use std::ops::Range;

use sha2::{Digest, Sha256};

use super::bounds::{Bounds, InputError, Limits};
use super::rng::Rng;
use super::table::Table;

/// One problem.
pub trait Problem {
    /// The problem's names, bounds and test families.
    const SPEC: Spec;

    /// An input as a caller sent it.
    type Raw<'a>;
    /// An input that passed validation.
    type Input<'a>;
    /// The right answer.
    type Answer;
    /// What a contestant's output is read as.
    type Printed;
    /// Some of the steps that lead to the answer.
    type Trace;

    /// Views the statement's parameters as an input.
    fn read(parameters: &Parameters) -> Result<Self::Raw<'_>, InputError>;

    /// Checks the whole input, even if its answer is settled early.
    fn validate<'a>(raw: &Self::Raw<'a>, limits: Limits) -> Result<Self::Input<'a>, InputError>;

    /// The inverse of [`read`](Self::read): the same however the input was sent.
    fn parameters(input: &Self::Input<'_>) -> Parameters;

    /// Computes the answer.
    fn solve(input: &Self::Input<'_>) -> Self::Answer;

    /// Whether an output is the answer.
    fn matches(answer: &Self::Answer, printed: &Self::Printed) -> bool;

    /// Says how an output that does not match differs from the answer.
    fn difference(answer: &Self::Answer, printed: &Self::Printed) -> impl Display;

    /// Records those of `steps` that exist.
    fn trace(input: &Self::Input<'_>, steps: Range<usize>) -> Page<Self::Trace>;
}

/// The facts about a problem that do not depend on its types.
#[derive(Debug)]
pub struct Spec {
    /// Its name in JSON and on the command line.
    pub name: &'static str,
    /// Its number on Programmers.
    pub number: u32,
    /// The names of its integer parameters.
    pub numbers: &'static [&'static str],
    /// The names of its table parameters. The last is the list that tells the problem.
    pub tables: &'static [&'static str],
    /// The bounds on its inputs.
    pub bounds: &'static [Bounds],
    /// Its families of generated tests.
    pub families: &'static [Family],
    /// About how many steps a plain solution takes on a valid input. Generated sets are sorted by it.
    pub work: fn(&Parameters) -> u128,
}

impl Spec {
    /// The names of its families, as a list in words.
    pub fn family_names(&self) -> String {
        self.families.iter().map(|family| family.name).collect::<Vec<_>>().join(", ")
    }

    /// The name of the list of commands, queries or operations.
    pub fn list(&self) -> &'static str {
        self.tables[self.tables.len() - 1]
    }
}

/// An input in the statement's own shape, in the order of its [`Spec`]'s names. Places that the
/// problem does not name stay at their defaults.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Parameters {
    /// The integer parameters.
    pub numbers: [i64; 4],
    /// The table parameters.
    pub tables: [Table; 2],
}

impl Parameters {
    /// A hash that only equal inputs of one problem share. Stored test set digests are built
    /// from it, so it must never change.
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hash = Sha256::new();
        let mut add = |values: &[i64]| values.iter().for_each(|v| hash.update(v.to_le_bytes()));
        add(&self.numbers);
        for table in &self.tables {
            add(&[table.height() as i64, table.width() as i64]);
            add(table.cells());
        }
        hash.finalize().into()
    }
}

/// One kind of generated test.
#[derive(Debug)]
pub struct Family {
    /// Its name, which is part of its cases' ids and group.
    pub name: &'static str,
    /// How many cases of a default set it makes.
    pub share: usize,
    /// Makes the family's case number `variant`, which is valid under [`Limits::Statement`].
    pub make: fn(rng: &mut Rng, variant: usize) -> Parameters,
}

/// Some consecutive steps of a case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page<T> {
    /// The number of steps in the whole case.
    pub total_steps: usize,
    /// The steps asked for, and the state before them.
    pub trace: T,
}

impl<T> Page<T> {
    pub(super) fn map<U>(self, wrap: impl FnOnce(T) -> U) -> Page<U> {
        Page { total_steps: self.total_steps, trace: wrap(self.trace) }
    }
}
