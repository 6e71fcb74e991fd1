//! Short ball tests for solutions that simplify the queries before they walk them. Each is drawn
//! again until the simpler list has another answer.

use super::input::{BILLION, parameters};
use super::starts::{Direction, Query, Starts};
use crate::problems::parameters::Parameters;
use crate::problems::rng::Rng;

/// Moves along one axis, and what a solution might make of them. Negative ones go the other way.
struct Shortcut {
    /// The grid's length along the moves.
    side: u32,
    moves: Vec<i64>,
    simplified: Vec<i64>,
}

/// A move and then one the other way, which do not add up where a wall stops the first.
pub(super) fn reversal(rng: &mut Rng, variant: usize) -> Parameters {
    expose(rng, variant, |rng| {
        let side = rng.between(8, 40);
        let [short, more] = [(); 2].map(|()| i64::from(rng.between(1, side / 3)));
        let long = short + more;
        let (moves, simplified) = match variant / 4 % 4 {
            0 => (vec![long, -long], vec![]),
            1 => (vec![long, -short], vec![more]),
            2 => (vec![short, -long], vec![-more]),
            _ => (vec![short, -long, short, -long], vec![short, -long]),
        };
        Shortcut { side, moves, simplified }
    })
}

/// Moves in one direction, which count by their whole sum and by nothing else.
pub(super) fn run(rng: &mut Rng, variant: usize) -> Parameters {
    expose(rng, variant, |rng| {
        let (side, step) = (rng.between(50, 99), i64::from(rng.between(2, 12)));
        let (length, billion) = (i64::from(side), i64::from(BILLION));
        let (side, moves, simplified) = match variant / 4 % 6 {
            0 => (side, vec![step, step], vec![step]),
            1 => (side, vec![step, step + 9, step + 4], vec![step + 9]),
            // A long run that stops short of the wall.
            2 => (side, vec![1; 36 + step as usize], vec![1; 32]),
            // Runs that only just cross the grid, and that go further.
            3 => (side, vec![step, length - 1 - step], vec![length - 2]),
            4 => (side, vec![length - step, step, step], vec![step]),
            // The sum is past 32 bits, with or without a sign.
            _ => (BILLION - side, vec![billion; 5], vec![5 * billion % (1 << 32)]),
        };
        Shortcut { side, moves, simplified }
    })
}

/// A case on which a shortcut from `draw` changes the answer, and the right answer is not 0.
fn expose(rng: &mut Rng, variant: usize, draw: impl Fn(&mut Rng) -> Shortcut) -> Parameters {
    let (way, across) = (Direction::ALL[variant % 4], Direction::ALL[(variant + 2) % 4]);
    let query = |shift: i64| Query {
        direction: if shift > 0 { way } else { way.opposite() },
        distance: shift.unsigned_abs() as u32,
    };
    let turned = |along, other| if way.is_vertical() { (along, other) } else { (other, along) };
    loop {
        let (Shortcut { side, moves, simplified }, width) = (draw(rng), rng.between(4, 7));
        let anywhere = rng.between(0, side - 1);
        let place = rng.pick(&[0, side - 1, anywhere]);
        let grid = turned(side, width);
        let target = turned(place, if across.sign() > 0 { width - 1 } else { 0 });
        let count = |moves: &[i64]| {
            let undo = |starts: Starts, &shift: &i64| starts.undo(query(shift));
            let starts = moves.iter().try_rfold(Starts::at_target(grid, target), undo);
            starts.map(|starts| starts.rectangle().area())
        };
        if count(&moves).is_some() && count(&moves) != count(&simplified) {
            // Whatever the moves do to their own axis, this one still counts.
            let first = Query { direction: across, distance: rng.between(1, width - 2) };
            return parameters(
                grid,
                target,
                [first].into_iter().chain(moves.into_iter().map(query)),
            );
        }
    }
}
