//! Draws what each operation did to the wall.

mod wall;

use std::collections::BTreeSet;

use wall::Extent;

use super::Draw;
use super::canvas::{Canvas, Ink};
use crate::problems::frame::{Action, Effect, Frame, Input, Piece, PieceKind, Step, Trace};
use crate::problems::{Problem, Table};

/// Rows listed around the first that is out of order.
const ROWS_LISTED: usize = 12;

impl Draw for Frame {
    fn steps(input: &Input<'_>, trace: &Trace, _: usize) -> Canvas {
        steps(input.n(), trace)
    }

    fn ending(answer: &Vec<Piece>, claim: Option<&Table>) -> (Canvas, Option<Canvas>) {
        ending(answer, claim)
    }

    /// The last operation on a piece settles whether it is there, so this is the earliest of those
    /// for the pieces that differ.
    fn first_suspect(input: &Input<'_>, claim: &Table) -> usize {
        let Some(given) = pieces(claim) else { return 0 };
        let mut differing = &BTreeSet::from_iter(Self::solve(input)) ^ &BTreeSet::from_iter(given);
        let backwards = input.operations().iter().enumerate().rev();
        let settling = backwards.filter(|(_, operation)| differing.remove(&operation.piece()));
        settling.map(|(index, _)| index).min().unwrap_or(0)
    }
}

fn steps(n: u16, trace: &Trace) -> Canvas {
    let named: Vec<Piece> = trace.steps.iter().map(|step| step.operation.piece()).collect();
    let extent = Extent::of(trace.before.iter().chain(&named));
    let mut pieces: BTreeSet<Piece> = trace.before.iter().copied().collect();
    let mut canvas = Canvas::text(
        &format!("A {n} x {n} wall. + installed, - removed, ? left as it was, x would not stand."),
        Ink::Plain,
    );
    if !pieces.is_empty() {
        canvas.below(Canvas::titled(
            "Before",
            extent.view(named.first().copied()).draw(&pieces, &[]),
        ));
    }
    for Step { index, operation, effect } in &trace.steps {
        let (piece, install) = (operation.piece(), operation.action() == Action::Install);
        let mut marks = vec![(piece, "?", Ink::Heading)];
        let mut notes = Canvas::default();
        match effect {
            Effect::Applied => {
                _ = if install { pieces.insert(piece) } else { pieces.remove(&piece) };
                marks = vec![(piece, if install { "+" } else { "-" }, Ink::Good)];
                notes.line("applied", Ink::Good);
            }
            Effect::Ignored(unsupported) => {
                notes.line("ignored", Ink::Bad);
                for &piece in unsupported {
                    marks.push((piece, "x", Ink::Bad));
                    notes.line(&format!("{piece} would not stand"), Ink::Plain);
                }
            }
            Effect::Redundant if install => {
                notes.line("no change: it is already there", Ink::Plain)
            }
            Effect::Redundant => notes.line("no change: it is not there", Ink::Plain),
        }
        let mut body = extent.view(Some(piece)).draw(&pieces, &marks);
        body.beside(notes);
        let verb = if install { "install" } else { "remove" };
        canvas.below(Canvas::titled(&format!("Step {index}: {verb} {piece}"), body));
    }
    canvas
}

/// The answer, and the output if it is a list of pieces; `!` marks what the other lacks.
fn ending(answer: &[Piece], printed: Option<&Table>) -> (Canvas, Option<Canvas>) {
    let given = printed.and_then(pieces);
    let right: BTreeSet<Piece> = answer.iter().copied().collect();
    let shown: Option<BTreeSet<Piece>> =
        given.as_ref().map(|given| given.iter().copied().collect());
    if let Some(given) = given.filter(|given| given != answer && shown.as_ref() == Some(&right)) {
        // The walls would look the same, so show the lists.
        return (listing(answer, &given), Some(listing(&given, answer)));
    }
    let other = shown.as_ref().unwrap_or(&right);
    let view = Extent::of(right.iter().chain(other))
        .view(right.symmetric_difference(other).next().copied());
    let draw = |own: &BTreeSet<Piece>, other: &BTreeSet<Piece>| {
        let marks: Vec<_> = own.difference(other).map(|&piece| (piece, "!", Ink::Bad)).collect();
        if own.is_empty() { Canvas::text("no pieces", Ink::Plain) } else { view.draw(own, &marks) }
    };
    (draw(&right, other), shown.as_ref().map(|shown| draw(shown, &right)))
}

/// An output as a list of pieces, if it is one.
fn pieces(printed: &Table) -> Option<Vec<Piece>> {
    printed.first_row_not(3).is_none().then(|| printed.rows().map(piece).collect())?
}

/// A printed row as a piece, if it could be on some wall.
fn piece(row: &[i32]) -> Option<Piece> {
    let point = |value: i32| u16::try_from(value).ok().filter(|&value| value < 9_999);
    let kind =
        [PieceKind::Pillar, PieceKind::Beam].into_iter().find(|&kind| kind as i32 == row[2])?;
    Some(Piece { x: point(row[0])?, y: point(row[1])?, kind })
}

fn listing(own: &[Piece], other: &[Piece]) -> Canvas {
    let first = own.iter().zip(other).take_while(|(a, b)| a == b).count();
    let mut canvas = Canvas::default();
    for (index, piece) in own.iter().enumerate().skip(first.saturating_sub(2)).take(ROWS_LISTED) {
        let (mark, ink) =
            if other.get(index) == Some(piece) { ("", Ink::Plain) } else { (" !", Ink::Bad) };
        canvas.line(&format!("row {index}: {:?}{mark}", piece.row()), ink);
    }
    canvas
}
