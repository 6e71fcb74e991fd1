//! Draws part of a wall in line characters.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::drawing::canvas::{Canvas, Ink, JOINTS};
use crate::problems::frame::{Piece, PieceKind};

/// The most points drawn across and up.
const MOST_ACROSS: u16 = 13;
const MOST_UP: u16 = 8;
/// Characters from one point to the next, and before the first for the labels.
const PITCH: usize = 4;
const LABELS: usize = 5;

/// The points that are drawn.
pub(super) struct View {
    xs: RangeInclusive<u16>,
    ys: RangeInclusive<u16>,
    cropped: bool,
}

/// The least and greatest `x`, and the greatest `y`, that some pieces reach.
#[derive(Clone, Copy)]
pub(super) struct Extent(u16, u16, u16);

impl Extent {
    pub fn of<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Self {
        let reach = |piece: &Piece| {
            let beam = piece.kind as u16;
            Self(piece.x, piece.x + beam, piece.y + 1 - beam)
        };
        let join = |a: Self, b: Self| Self(a.0.min(b.0), a.1.max(b.1), a.2.max(b.2));
        pieces.map(reach).reduce(join).unwrap_or(Self(0, 1, 0))
    }

    /// All of it if that fits, otherwise the part around `focus`.
    pub fn view(self, focus: Option<Piece>) -> View {
        let Self(left, right, top) = self;
        let around = |low: u16, high: u16, most: u16, focus: u16| {
            let start =
                focus.saturating_sub(most / 2).min((high + 1).saturating_sub(most)).max(low);
            start..=high.min(start + most - 1)
        };
        let (x, y) = focus.map_or((left, 0), |piece| (piece.x, piece.y));
        let cropped = right - left >= MOST_ACROSS || top >= MOST_UP;
        View { xs: around(left, right, MOST_ACROSS, x), ys: around(0, top, MOST_UP, y), cropped }
    }
}

impl View {
    /// Draws `pieces`, and then puts each mark's sign on its piece, whether that is there or not.
    pub fn draw(&self, pieces: &BTreeSet<Piece>, marks: &[(Piece, &str, Ink)]) -> Canvas {
        let mut canvas = Canvas::default();
        let has = |x: Option<u16>, y: Option<u16>, kind| {
            x.zip(y).is_some_and(|(x, y)| pieces.contains(&Piece { x, y, kind }))
        };
        for y in self.ys.clone() {
            canvas.write(self.row(y), 0, &format!("{y:>4}"), Ink::Faint);
            for x in self.xs.clone() {
                let reaches = [
                    has(x.checked_sub(1), Some(y), PieceKind::Beam),
                    has(Some(x), Some(y), PieceKind::Beam),
                    has(Some(x), Some(y), PieceKind::Pillar),
                    has(Some(x), y.checked_sub(1), PieceKind::Pillar),
                ];
                let arms =
                    reaches.iter().rev().fold(0, |arms, &reaches| arms << 1 | usize::from(reaches));
                let ink = if arms == 0 { Ink::Faint } else { Ink::Plain };
                canvas.write(self.row(y), self.column(x), &JOINTS[arms].to_string(), ink);
                for (kind, _) in [(PieceKind::Beam, reaches[1]), (PieceKind::Pillar, reaches[2])]
                    .into_iter()
                    .filter(|(_, there)| *there)
                {
                    self.span(&mut canvas, Piece { x, y, kind }, true, None, Ink::Plain);
                }
            }
        }
        for &(piece, sign, ink) in marks {
            self.span(&mut canvas, piece, pieces.contains(&piece), Some(sign), ink);
        }
        let axis = canvas.lines.len();
        for x in self.xs.clone() {
            canvas.write(axis, self.column(x), &x.to_string(), Ink::Faint);
        }
        if self.cropped {
            canvas.line("     (part of the wall)", Ink::Faint);
        }
        canvas
    }

    /// Draws what lies between a piece's two points, if both are in view.
    fn span(&self, canvas: &mut Canvas, piece: Piece, there: bool, sign: Option<&str>, ink: Ink) {
        let Piece { x, y, kind } = piece;
        let (far_x, far_y) = (x + kind as u16, y + 1 - kind as u16);
        if ![x, far_x].iter().all(|x| self.xs.contains(x))
            || ![y, far_y].iter().all(|y| self.ys.contains(y))
        {
            return;
        }
        match kind {
            PieceKind::Pillar => {
                canvas.write(self.row(y) - 1, self.column(x), sign.unwrap_or("│"), ink)
            }
            PieceKind::Beam => {
                let side = if there { "─" } else { " " };
                canvas.write(
                    self.row(y),
                    self.column(x) + 1,
                    &[side, sign.unwrap_or(side), side].concat(),
                    ink,
                );
            }
        }
    }

    fn row(&self, y: u16) -> usize {
        2 * usize::from(self.ys.end() - y)
    }

    fn column(&self, x: u16) -> usize {
        LABELS + 1 + PITCH * usize::from(x - self.xs.start())
    }
}
