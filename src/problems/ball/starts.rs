//! The rule of the game, run backwards: where the ball can be and still end on the target.

/// The way the ball moves. The numbers are the statement's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Towards column 0.
    Left = 0,
    /// Towards higher columns.
    Right = 1,
    /// Towards row 0.
    Up = 2,
    /// Towards higher rows.
    Down = 3,
}

impl Direction {
    /// All four, in the order of their codes.
    pub const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Up, Self::Down];

    /// The direction with a code that is known to be 0 to 3.
    #[inline]
    pub(super) fn from_code(code: u8) -> Self {
        Self::ALL[usize::from(code & 3)]
    }

    /// The other direction on its axis.
    pub(super) fn opposite(self) -> Self {
        Self::from_code(self as u8 ^ 1)
    }

    /// Whether it changes the row.
    #[inline]
    pub(super) fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    /// 1 if it raises the row or column, otherwise -1.
    #[inline]
    pub(super) fn sign(self) -> i64 {
        (self as i64 & 1) * 2 - 1
    }
}

/// One move of the ball, which stops at a wall.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Query {
    /// The way it moves.
    pub direction: Direction,
    /// How far it moves.
    pub distance: u32,
}

/// A block of cells, bounds included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rectangle {
    /// The first row.
    pub top: u32,
    /// The last row.
    pub bottom: u32,
    /// The first column.
    pub left: u32,
    /// The last column.
    pub right: u32,
}

impl Rectangle {
    /// The number of cells.
    pub fn area(self) -> u64 {
        u64::from(self.bottom - self.top + 1) * u64::from(self.right - self.left + 1)
    }
}

/// The possible positions along one axis, `low..=high` of `0..=last`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Interval {
    pub low: i64,
    pub high: i64,
    pub last: i64,
}

impl Interval {
    /// The positions that a move by `shift` takes into this interval. An end at its wall stays
    /// there, because the wall stops whatever would have passed it.
    #[inline]
    pub fn undo(self, shift: i64) -> Self {
        let low = (self.low - (shift & -i64::from(self.low != 0))).max(0);
        let high = (self.high - (shift & -i64::from(self.high != self.last))).min(self.last);
        Self { low, high, ..self }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_whole(self) -> bool {
        self.low == 0 && self.high == self.last
    }

    /// Whether every shift from `least` to `most` can be undone without an end that is off the
    /// walls reaching one.
    #[inline]
    pub fn clears_walls(self, least: i64, most: i64) -> bool {
        let clear = |end: i64| end - most > 0 && end - least < self.last;
        (self.low == 0 || clear(self.low)) && (self.high == self.last || clear(self.high))
    }
}

/// The positions from which the queries undone so far lead to the target. Never empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Starts {
    pub rows: Interval,
    pub columns: Interval,
}

impl Starts {
    pub fn at_target((n, m): (u32, u32), (x, y): (u32, u32)) -> Self {
        let point =
            |at: u32, of: u32| Interval { low: at.into(), high: at.into(), last: (of - 1).into() };
        Self { rows: point(x, n), columns: point(y, m) }
    }

    /// The positions before `query`, if there are any. The other axis moves by 0, not by a branch.
    #[inline]
    pub fn undo(self, query: Query) -> Option<Self> {
        let shift = query.direction.sign() * i64::from(query.distance);
        let vertical = shift & -i64::from(query.direction.is_vertical());
        let (rows, columns) = (self.rows.undo(vertical), self.columns.undo(shift - vertical));
        (!rows.is_empty() && !columns.is_empty()).then_some(Self { rows, columns })
    }

    pub fn rectangle(self) -> Rectangle {
        let (rows, columns) = (self.rows, self.columns);
        Rectangle {
            top: rows.low as u32,
            bottom: rows.high as u32,
            left: columns.low as u32,
            right: columns.high as u32,
        }
    }
}
