//! Smaller ball inputs.
//!
//! Undo the queries from the target as if there were no walls: that is the *path*. On each axis,
//! an end of the interval of starts either rests at a wall or follows the path. So what happens
//! depends on the order of the path's points and the walls, and the gaps between them can close.

use std::iter::once;
use std::ops::Range;

use super::input::{BILLION, Input};
use super::starts::{Direction, Query};
use crate::problems::draft::{self, Pass};
use crate::problems::parameters::Parameters;

/// The rows and the columns, as indices.
const AXES: [usize; 2] = [0, 1];

/// A ball input to edit.
#[derive(Debug, Clone)]
pub struct Draft {
    /// The last row and the last column.
    last: [i64; 2],
    target: [i64; 2],
    moves: Vec<Move>,
}

/// A query as a signed distance along an axis.
#[derive(Debug, Clone, Copy)]
struct Move {
    axis: usize,
    shift: i64,
}

impl Move {
    fn new(query: Query) -> Self {
        let axis = usize::from(!query.direction.is_vertical());
        Self { axis, shift: query.direction.sign() * i64::from(query.distance) }
    }

    fn row(self) -> [i64; 2] {
        let back = [Direction::Up, Direction::Left][self.axis];
        [if self.shift < 0 { back } else { back.opposite() } as i64, self.shift.abs()]
    }
}

impl draft::Draft for Draft {
    const PASSES: &[Pass<Self>] = &[
        Pass::Lower {
            get: Self::steps,
            ways: &[
                |draft, kept| draft.skip(0..draft.steps() - kept),
                |draft, kept| draft.undo(kept..draft.steps()),
                |draft, kept| draft.merge(kept / 2..draft.steps() - kept.div_ceil(2)),
            ],
        },
        Pass::Each { count: |_| AXES.len(), edit: Self::flatten },
        Pass::Cut { count: Self::steps, ways: &[Self::skip, Self::merge, Self::undo] },
        Pass::LowerEach { count: |_| AXES.len(), get: Self::widest_gap, set: Self::cap_gaps },
        Pass::LowerEach { count: |_| AXES.len(), get: Self::longest, set: Self::scale },
        Pass::Each { count: Self::steps, edit: Self::merge_with_next },
        Pass::LowerEach { count: Self::gaps::<0>, get: Self::gap::<0>, set: Self::set_gap::<0> },
        Pass::LowerEach { count: Self::gaps::<1>, get: Self::gap::<1>, set: Self::set_gap::<1> },
        Pass::LowerEach {
            count: |_| AXES.len(),
            get: |draft, axis| draft.last[axis] as usize,
            set: |draft, axis, last| draft.set_last(axis, last as i64),
        },
        Pass::LowerEach {
            count: |_| AXES.len(),
            get: |draft, axis| draft.target[axis] as usize,
            set: |draft, axis, place| draft.target[axis] = place as i64,
        },
        Pass::LowerEach {
            count: Self::steps,
            get: |draft, index| draft.moves[index].shift.unsigned_abs() as usize,
            set: |draft, index, distance| {
                let shift = &mut draft.moves[index].shift;
                *shift = shift.signum() * distance as i64;
            },
        },
    ];

    fn parameters(&self) -> Parameters {
        let numbers = self.last.map(|last| last + 1).into_iter().chain(self.target);
        Parameters::new(numbers, [self.moves.iter().map(|step| step.row()).collect()])
    }
}

impl Draft {
    pub(super) fn new(input: &Input<'_>) -> Self {
        Self {
            last: <[u32; 2]>::from(input.grid()).map(|side| i64::from(side) - 1),
            target: <[u32; 2]>::from(input.target()).map(i64::from),
            moves: input.queries().map(Move::new).filter(|step| step.shift != 0).collect(),
        }
    }

    fn steps(&self) -> usize {
        self.moves.len()
    }

    fn skip(&mut self, moves: Range<usize>) {
        self.moves.drain(moves);
    }

    /// Drops moves, and takes the target along so that the path before them stays where it is.
    fn undo(&mut self, moves: Range<usize>) {
        self.moves.drain(moves).for_each(|step| self.target[step.axis] -= step.shift);
        self.target = AXES.map(|axis| self.target[axis].clamp(0, self.last[axis]));
    }

    /// Replaces moves by their sum on each axis, or by the longest move allowed if that is less.
    fn merge(&mut self, moves: Range<usize>) {
        let mut sums = AXES.map(|axis| Move { axis, shift: 0 });
        self.moves[moves.clone()].iter().for_each(|step| sums[step.axis].shift += step.shift);
        let most = i64::from(BILLION);
        sums.iter_mut().for_each(|sum| sum.shift = sum.shift.clamp(-most, most));
        self.moves.splice(moves, sums.into_iter().filter(|sum| sum.shift != 0));
    }

    /// Adds a move to the next one on its axis, however far away that is.
    fn merge_with_next(&mut self, index: usize) {
        let Move { axis, shift } = self.moves.remove(index);
        if let Some(next) = self.moves[index..].iter_mut().find(|next| next.axis == axis) {
            next.shift += shift;
        }
        self.moves.retain(|step| step.shift != 0);
    }

    /// Leaves an axis one cell long, with no moves.
    fn flatten(&mut self, axis: usize) {
        self.set_last(axis, 0);
        self.moves.retain(|step| step.axis != axis);
    }

    fn set_last(&mut self, axis: usize, last: i64) {
        (self.last[axis], self.target[axis]) = (last, self.target[axis].min(last));
    }

    /// The greatest of an axis's last place and its distances.
    fn longest(&self, axis: usize) -> usize {
        let distances = self.shifts(axis).map(i64::abs);
        distances.fold(self.last[axis], i64::max) as usize
    }

    /// Lowers all the numbers of an axis in proportion. Equal ones stay equal.
    fn scale(&mut self, axis: usize, longest: usize) {
        let (new, old) = (longest as i64, self.longest(axis) as i64);
        let scaled = |length: i64| length.signum() * ((length.abs() * new + old / 2) / old).max(1);
        (self.last[axis], self.target[axis]) = (scaled(self.last[axis]), scaled(self.target[axis]));
        for step in self.moves.iter_mut().filter(|step| step.axis == axis) {
            step.shift = scaled(step.shift);
        }
    }

    /// The moves along an axis, last first.
    fn shifts(&self, axis: usize) -> impl Iterator<Item = i64> {
        self.moves.iter().rev().filter(move |step| step.axis == axis).map(|step| step.shift)
    }

    /// The walls and the path's points on an axis, in order.
    fn marks(&self, axis: usize) -> Vec<i64> {
        let path = self.shifts(axis).scan(self.target[axis], |place, shift| {
            *place -= shift;
            Some(*place)
        });
        let mut marks: Vec<_> = path.chain([0, self.target[axis], self.last[axis]]).collect();
        marks.sort_unstable();
        marks.dedup();
        marks
    }

    /// Moves the walls and the path's points on an axis. `to` must keep their order.
    fn move_marks(&mut self, axis: usize, to: impl Fn(i64) -> i64) {
        let mut place = self.target[axis];
        (self.last[axis], self.target[axis]) = (to(self.last[axis]) - to(0), to(place) - to(0));
        for step in self.moves.iter_mut().rev().filter(|step| step.axis == axis) {
            let before = place - step.shift;
            (step.shift, place) = (to(place) - to(before), before);
        }
        self.moves.retain(|step| step.shift != 0);
    }

    fn widest_gap(&self, axis: usize) -> usize {
        self.marks(axis).windows(2).map(|pair| (pair[1] - pair[0]) as usize).max().unwrap_or(0)
    }

    fn cap_gaps(&mut self, axis: usize, widest: usize) {
        let marks = self.marks(axis);
        let closed = marks.windows(2).scan(0, |place, pair| {
            *place += (pair[1] - pair[0]).min(widest as i64);
            Some(*place)
        });
        let places: Vec<_> = once(0).chain(closed).collect();
        self.move_marks(axis, |mark| places[marks.partition_point(|&other| other < mark)]);
    }

    fn gaps<const AXIS: usize>(&self) -> usize {
        self.marks(AXIS).len() - 1
    }

    fn gap<const AXIS: usize>(&self, index: usize) -> usize {
        let marks = self.marks(AXIS);
        (marks[index + 1] - marks[index]) as usize
    }

    fn set_gap<const AXIS: usize>(&mut self, index: usize, width: usize) {
        let (start, less) = (self.marks(AXIS)[index], (self.gap::<AXIS>(index) - width) as i64);
        self.move_marks(AXIS, |mark| if mark > start { mark - less } else { mark });
    }
}
