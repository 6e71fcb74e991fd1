//! The backward walk, one query at a time.

use std::ops::Range;

use super::input::Input;
use super::starts::{Query, Rectangle, Starts};
use crate::problems::problem::Page;

/// Some consecutive steps of the walk. Step 0 undoes the last query.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trace {
    /// The possible positions before the first of them.
    pub before: Option<Rectangle>,
    /// The steps. The walk ends where no position is left.
    pub steps: Vec<Step>,
    /// The query that leaves no position, among these steps or not.
    pub emptied_by: Option<usize>,
}

/// One query, undone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// The query's position in the list.
    pub index: usize,
    /// The query.
    pub query: Query,
    /// Where the ball can be before it and still end on the target.
    pub starts: Option<Rectangle>,
}

pub(super) fn page(input: &Input<'_>, wanted: Range<usize>) -> Page<Trace> {
    let mut starts = Starts::at_target(input.grid(), input.target());
    let mut trace = Trace { before: Some(starts.rectangle()), steps: Vec::new(), emptied_by: None };
    let mut total_steps = 0;
    for (index, query) in input.queries().enumerate().rev() {
        let undone = starts.undo(query);
        if total_steps < wanted.start {
            trace.before = undone.map(Starts::rectangle);
        } else if total_steps < wanted.end {
            trace.steps.push(Step { index, query, starts: undone.map(Starts::rectangle) });
        }
        total_steps += 1;
        let Some(undone) = undone else {
            trace.emptied_by = Some(index);
            break;
        };
        starts = undone;
    }
    Page { total_steps, trace }
}
