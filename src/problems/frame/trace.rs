//! Watches the wall to tell what came of each operation.

use std::ops::Range;

use super::input::Input;
use super::piece::{Operation, Piece};
use super::wall::Effect;
use crate::problems::problem::Page;

/// Some consecutive operations.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trace {
    /// The pieces before the first of them, sorted.
    pub before: Vec<Piece>,
    /// What came of each.
    pub steps: Vec<Step>,
}

/// What came of one operation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// The operation's position in the list.
    pub index: usize,
    /// The operation.
    pub operation: Operation,
    /// What came of it.
    pub effect: Effect,
}

pub(super) fn page(input: &Input, wanted: Range<usize>) -> Page<Trace> {
    let operations = input.operations();
    let mut wall = input.wall_after(wanted.start);
    let before = wall.pieces(operations.len());
    let steps = (operations.iter().enumerate().skip(wanted.start).take(wanted.len()))
        .map(|(index, &operation)| Step { index, operation, effect: wall.watch(operation) })
        .collect();
    Page { total_steps: operations.len(), trace: Trace { before, steps } }
}
