//! What every problem provides.

use std::fmt::Display;
use std::ops::Range;

use super::bounds::{Bounds, InputError, Strictness};
use super::draft::Draft;
use super::parameters::Parameters;
use super::rng::Rng;
use super::table::Table;

/// One problem.
pub trait Problem {
    /// The problem's names, bounds and test families.
    const SPEC: Spec;

    /// An input as a caller sent it.
    type Unchecked<'a>;
    /// An input that passed validation.
    type Input<'a>;
    /// The right answer.
    type Answer;
    /// What a contestant's output is read as.
    type Claim;
    /// Some of the steps that lead to the answer.
    type Trace;
    /// An input that proposes smaller ones.
    type Draft: Draft;

    /// Views the statement's parameters, which are all there, as an input.
    fn view(parameters: &Parameters) -> Result<Self::Unchecked<'_>, InputError>;

    /// Checks the whole input, even if its answer is settled early.
    fn validate<'a>(
        unchecked: &Self::Unchecked<'a>,
        strictness: Strictness,
    ) -> Result<Self::Input<'a>, InputError>;

    /// The inverse of [`view`](Self::view): the same however the input was sent.
    fn parameters(input: &Self::Input<'_>) -> Parameters;

    /// Computes the answer.
    fn solve(input: &Self::Input<'_>) -> Self::Answer;

    /// Gives the answer as the statement's `solution` returns it.
    fn write_answer(answer: &Self::Answer, out: &mut impl AnswerWriter);

    /// The bytes that an answer takes while a test set keeps it.
    fn answer_bytes(answer: &Self::Answer) -> usize {
        size_of_val(answer)
    }

    /// Whether a program that prints this answer may print nothing at all.
    fn may_be_blank(_answer: &Self::Answer) -> bool {
        false
    }

    /// Reads an output that is neither blank nor padded, or says why it is malformed.
    fn read_output(text: &str) -> Result<Self::Claim, String>;

    /// The answer that matches a claim, if an answer can be like that. It restores stored answers.
    fn to_answer(claim: &Self::Claim) -> Option<Self::Answer>;

    /// Whether an output is the answer.
    fn matches(answer: &Self::Answer, claim: &Self::Claim) -> bool;

    /// Says how an output that does not match differs from the answer.
    fn difference(answer: &Self::Answer, claim: &Self::Claim) -> impl Display;

    /// Records those of `steps` that exist.
    fn trace(input: &Self::Input<'_>, steps: Range<usize>) -> Page<Self::Trace>;

    /// Copies an input for the shrinker to edit.
    fn draft(input: &Self::Input<'_>) -> Self::Draft;
}

/// Puts an answer into some form, such as JSON or plain text.
pub trait AnswerWriter {
    /// An answer that is one integer.
    fn integer(&mut self, value: u64);

    /// An answer that is rows of integers.
    fn rows<T: Copy + Into<u32>>(&mut self, rows: impl Iterator<Item = impl AsRef<[T]>>);
}

/// The facts about a problem that do not depend on its types. Its JSON and text forms follow from
/// its parameters.
#[derive(Debug)]
pub struct Spec {
    /// Its name in JSON and on the command line.
    pub name: &'static str,
    /// Its number on Programmers.
    pub number: u32,
    /// The names of its integer parameters.
    pub numbers: &'static [&'static str],
    /// Its table parameters.
    pub tables: &'static [TableSpec],
    /// The bounds on its inputs.
    pub bounds: &'static [Bounds],
    /// Its families of generated tests.
    pub families: &'static [Family],
    /// About how many steps a plain solution takes on a valid input. Generated sets are sorted by it.
    pub work: fn(&Parameters) -> u128,
}

/// A parameter that is rows of integers.
#[derive(Debug)]
pub struct TableSpec {
    /// Its name.
    pub name: &'static str,
    /// The length of each row, unless every input chooses its own.
    pub width: Option<usize>,
}

impl Spec {
    /// The names of its families, as a list in words.
    pub(crate) fn family_names(&self) -> String {
        self.families.iter().map(|family| family.name).collect::<Vec<_>>().join(", ")
    }

    /// The names of all its parameters.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.numbers.iter().copied().chain(self.tables.iter().map(|table| table.name))
    }

    /// The name of its last parameter, which is the first sign that a case is of this problem.
    pub(crate) fn last_key(&self) -> &'static str {
        let table = self.tables.last().map(|table| table.name);
        table.or(self.numbers.last().copied()).unwrap_or_default()
    }
}

/// One kind of generated test.
#[derive(Debug)]
pub struct Family {
    /// Its name, which is part of its cases' ids and group.
    pub name: &'static str,
    /// How many cases of a default set it makes.
    pub share: usize,
    /// Makes the family's case number `variant`, which is valid under [`Strictness::Strict`].
    pub(super) make: fn(rng: &mut Rng, variant: usize) -> Parameters,
}

/// An input as plain values, not yet validated. Each problem's `values` function makes one.
#[derive(Debug, Clone)]
pub struct Values {
    pub(super) spec: &'static Spec,
    pub(crate) parameters: Parameters,
}

impl Values {
    /// The number of their steps, which are the rows of the last table.
    pub fn steps(&self) -> usize {
        self.parameters.tables.last().map_or(0, Table::height)
    }
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        self.spec.name == other.spec.name && self.parameters == other.parameters
    }
}

impl Eq for Values {}

/// Some consecutive steps of a case.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page<T> {
    /// The number of steps in the whole case.
    pub total_steps: usize,
    /// The steps asked for, and the state before them.
    pub trace: T,
}
