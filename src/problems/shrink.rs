//! Makes a failing input smaller. It knows no problem.
//!
//! Each problem lists its kinds of edit, as [`Pass`]es. The search makes them in turn, keeps every
//! edit after which the input still fails, and ends when a whole round keeps none. It must end,
//! because it keeps only what is lower in [`Size`].

use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::bounds::Strictness;
use super::draft::{Draft, Pass};
use super::problem::{Problem, Values};
use super::registry::for_any;

/// A number is lowered to within one part in this many. More would cost many runs, and two large
/// numbers that must stay close could take turns to fall by 1.
const PRECISION: usize = 8;

/// The search gives up after copying this many integers without finding a candidate to run. The
/// caller can stop it only at a run, and thousands of equal steps give the same few again and again.
const MOST_WASTED: usize = 30_000_000;

/// The simplest input found that fails as `values` does. They may come back unchanged if they are
/// not valid under [`Strictness::Strict`].
///
/// `fails` tells whether a candidate fails in the same way, or gives `None` to stop the search.
/// Each candidate is valid under [`Strictness::Strict`], is offered once, and is simpler than the
/// last that failed: it has fewer steps, or else fewer integers, or else a lower sum of them.
/// Nothing is random. No single step can be dropped from the result, unless the search was stopped
/// or the failure needs thousands of steps.
///
/// ```
/// use gridjudge::problems::{Values, ball, shrink};
///
/// let large = ball::values(900, 700, 40, 50, &[[0, 30], [3, 500], [1, 8]]);
/// let moves_down =
///     |case: &Values| Some(case.parameters().tables()[0].rows().any(|query| query[0] == 3));
/// assert_eq!(shrink(large, moves_down), ball::values(1, 1, 0, 0, &[[3, 1]]));
/// ```
pub fn shrink(values: Values, mut fails: impl FnMut(&Values) -> Option<bool>) -> Values {
    let Ok(input) = values.validate(Strictness::Wide) else { return values };
    for_any!(input as Input<P>(input) => Search::run(P::draft(&input), values, &mut fails))
}

/// The order of "simpler". The fields are compared first to last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    steps: usize,
    integers: usize,
    sum: u64,
}

impl Size {
    fn of(values: &Values) -> Self {
        let (numbers, tables) = (values.parameters.numbers(), values.parameters.tables());
        let cells = tables.iter().flat_map(|table| table.cells()).map(|&cell| i64::from(cell));
        let all = numbers.iter().copied().chain(cells);
        let (integers, sum) = (all.clone().count(), all.map(i64::unsigned_abs).sum());
        Self { steps: values.steps(), integers, sum }
    }
}

/// Breaks when the search must stop.
type Flow<T = ()> = ControlFlow<(), T>;

struct Search<'f, D> {
    /// The simplest input that is known to fail.
    best: Values,
    size: Size,
    /// The same input, to edit.
    draft: D,
    /// The fingerprint of every candidate offered.
    offered: HashSet<[u8; 32]>,
    /// The integers that were copied for edits since the last one that was worth a run.
    wasted: usize,
    fails: &'f mut dyn FnMut(&Values) -> Option<bool>,
}

impl<'f, D: Draft> Search<'f, D> {
    fn run(draft: D, best: Values, fails: &'f mut dyn FnMut(&Values) -> Option<bool>) -> Values {
        let mut search =
            Self { size: Size::of(&best), best, draft, offered: HashSet::new(), wasted: 0, fails };
        while search.round() == Continue(true) {}
        search.best
    }

    /// Makes every pass, and then again those that helped, until none does. Tells whether any did.
    fn round(&mut self) -> Flow<bool> {
        let (start, mut waiting) = (self.size, VecDeque::from_iter(D::PASSES));
        while let Some(pass) = waiting.pop_front() {
            let before = self.size;
            self.make(pass)?;
            if self.size < before {
                waiting.push_back(pass);
            }
        }
        Continue(self.size < start)
    }

    fn make(&mut self, pass: &Pass<D>) -> Flow {
        match *pass {
            Pass::Cut { count, ways } => self.cut(count, ways),
            Pass::Lower { get, ways } => self.lower(get, ways),
            Pass::LowerEach { count, get, set } => self.each(count, |search, index| {
                // An edit may leave fewer numbers.
                let get = |draft: &D| if index < count(draft) { get(draft, index) } else { 0 };
                search.lower(get, &[|draft: &mut D, value| set(draft, index, value)])
            }),
            Pass::Each { count, edit } => self.each(count, |search, index| {
                search.offer(|draft| edit(draft, index)).map_continue(drop)
            }),
        }
    }

    fn each(&mut self, count: fn(&D) -> usize, visit: impl Fn(&mut Self, usize) -> Flow) -> Flow {
        let mut index = 0;
        while index < count(&self.draft) {
            visit(self, index)?;
            index += 1;
        }
        Continue(())
    }

    /// Tries to take out halves, then quarters, and so on down to single things.
    fn cut(&mut self, count: fn(&D) -> usize, ways: &[fn(&mut D, Range<usize>)]) -> Flow {
        let mut length = count(&self.draft);
        while length > 1 {
            length = length.min(count(&self.draft)).div_ceil(2).max(1);
            // Neighbours often undo each other, so every pair is tried.
            let stride = if length == 2 { 1 } else { length };
            let mut start = 0;
            while start < count(&self.draft) {
                let range = start..count(&self.draft).min(start + length);
                if !self.offer_any(ways, range)? {
                    start += stride;
                }
            }
        }
        Continue(())
    }

    /// Tries the lowest values, which are the best and the quickest to run. Then it bisects the
    /// number of digits, and then the value.
    fn lower(&mut self, get: impl Fn(&D) -> usize, ways: &[impl Fn(&mut D, usize)]) -> Flow {
        let (mut low, mut high) = (0, get(&self.draft));
        while low + high / PRECISION < high {
            let value = match low {
                0..=3 => low,
                _ if high / low > 4 => low * (high / low).isqrt(),
                _ => low.midpoint(high),
            };
            if self.offer_any(ways, value)? {
                high = value.min(get(&self.draft));
            } else {
                low = value + 1;
            }
        }
        Continue(())
    }

    /// Offers each way to make an edit, until one is kept.
    fn offer_any<T: Clone>(&mut self, ways: &[impl Fn(&mut D, T)], argument: T) -> Flow<bool> {
        for way in ways {
            if self.offer(|draft| way(draft, argument.clone()))? {
                return Continue(true);
            }
        }
        Continue(false)
    }

    /// Keeps an edit if the input is then simpler, valid, and still fails. Tells whether it did.
    fn offer(&mut self, edit: impl FnOnce(&mut D)) -> Flow<bool> {
        let mut draft = self.draft.clone();
        edit(&mut draft);
        let candidate = Values { spec: self.best.spec, parameters: draft.parameters() };
        let size = Size::of(&candidate);
        let worth_a_run = size < self.size
            && candidate.validate(Strictness::Strict).is_ok()
            && self.offered.insert(candidate.parameters.fingerprint());
        if !worth_a_run {
            self.wasted += self.size.integers;
            return if self.wasted > MOST_WASTED { Break(()) } else { Continue(false) };
        }
        self.wasted = 0;
        let failed = (self.fails)(&candidate).map_or(Break(()), Continue)?;
        if failed {
            (self.best, self.size, self.draft) = (candidate, size, draft);
        }
        Continue(failed)
    }
}
