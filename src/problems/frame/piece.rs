//! Pieces, and the operations on them.

use std::fmt;

/// What a piece is. The numbers are the statement's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PieceKind {
    /// Runs from its point upwards.
    Pillar = 0,
    /// Runs from its point rightwards.
    Beam = 1,
}

impl PieceKind {
    /// The kind whose code is the lowest bit of `bits`.
    #[inline]
    pub(super) fn from_bit(bits: u32) -> Self {
        if bits & 1 == 0 { Self::Pillar } else { Self::Beam }
    }
}

/// What an operation does. The numbers are the statement's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// Takes the piece away.
    Remove = 0,
    /// Puts the piece in.
    Install = 1,
}

/// A pillar or a beam. Pieces sort as the answer lists them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    /// Its point, counted rightwards.
    pub x: u16,
    /// Its point, counted upwards.
    pub y: u16,
    /// What it is.
    pub kind: PieceKind,
}

impl Piece {
    /// The piece as the answer lists it: `[x, y, a]`.
    #[inline]
    pub fn row(self) -> [u16; 3] {
        [self.x, self.y, self.kind as u16]
    }

    /// The inverse of [`row`](Self::row).
    pub(super) fn from_row(&[x, y, kind]: &[i32; 3]) -> Option<Self> {
        let kind = matches!(kind, 0 | 1).then(|| PieceKind::from_bit(kind as u32))?;
        Some(Self { x: x.try_into().ok()?, y: y.try_into().ok()?, kind })
    }

    /// Whether it lies within a wall of side `n`, and is not a beam on the floor.
    #[inline]
    pub(super) fn fits(self, n: u16) -> bool {
        let ([x, y, beam], n) = (self.row().map(i32::from), i32::from(n));
        (x + beam <= n) & (y + 1 - beam <= n) & (y >= beam)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            PieceKind::Pillar => "pillar",
            PieceKind::Beam => "beam",
        };
        write!(f, "{kind} ({}, {})", self.x, self.y)
    }
}

/// An action on a piece, packed into one word so that lists are built and checked in vector code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Operation(u32);

impl Operation {
    /// Where `x`, `y`, the kind and the action start in the word.
    const FIELDS: [u32; 4] = [16, 2, 1, 0];

    pub(super) fn new(piece: Piece, action: Action) -> Self {
        Self::from_row([piece.x, piece.y, piece.kind as u16, action as u16].map(u32::from))
    }

    /// The statement's `[x, y, a, b]`, each of which is known to be in range.
    #[inline(always)]
    pub(super) fn from_row(row: [u32; 4]) -> Self {
        Self((0..4).fold(0, |word, field| word | row[field] << Self::FIELDS[field]))
    }

    /// The piece that it names.
    #[inline]
    pub fn piece(self) -> Piece {
        let [x, y, kind, _] = Self::FIELDS;
        Piece {
            x: (self.0 >> x) as u16,
            y: self.0 as u16 >> y,
            kind: PieceKind::from_bit(self.0 >> kind),
        }
    }

    /// The kind's code times two, plus the action's.
    #[inline]
    pub(super) fn variant(self) -> usize {
        self.0 as usize & 3
    }

    /// What it does with the piece.
    #[inline]
    pub fn action(self) -> Action {
        if self.0 & 1 == 0 { Action::Remove } else { Action::Install }
    }
}
