//! How a problem proposes smaller inputs.

use std::ops::Range;

use super::parameters::Parameters;

/// An input in a form that is easy to edit. An edit may make it invalid, or no simpler: the
/// shrinker checks both.
pub trait Draft: Clone + 'static {
    /// The kinds of edit, with those that cut most first. One must be a [`Pass::Cut`] that only
    /// drops steps.
    const PASSES: &[Pass<Self>];

    /// The input in the statement's shape.
    fn parameters(&self) -> Parameters;
}

/// One kind of edit to a draft `D`. The shrinker chooses where, and how much.
pub enum Pass<D: 'static> {
    /// Takes out a range of `count` things, in any of several `ways`.
    Cut { count: fn(&D) -> usize, ways: &'static [fn(&mut D, Range<usize>)] },
    /// Lowers a number, in any of several `ways`. Each takes a value below what `get` gives.
    Lower { get: fn(&D) -> usize, ways: &'static [fn(&mut D, usize)] },
    /// Lowers each of `count` numbers, which `get` and `set` know by index.
    LowerEach { count: fn(&D) -> usize, get: fn(&D, usize) -> usize, set: fn(&mut D, usize, usize) },
    /// Makes each of `count` edits, which `edit` knows by index.
    Each { count: fn(&D) -> usize, edit: fn(&mut D, usize) },
}

/// Where `place` is once the places in `cut` are taken out and those after them have moved up.
pub(super) fn after_cut(place: usize, cut: &Range<usize>) -> usize {
    place - (place.clamp(cut.start, cut.end) - cut.start)
}
