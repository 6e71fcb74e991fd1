//! Wrong solvers. Each is a solution that a contestant might write, with one mistake in it.

mod apps;
mod apps_shortcuts;
mod ball;
mod ball_shortcuts;
mod frame;
mod frame_shortcuts;
mod lists;

use gridjudge::problems::Kind;

use crate::support::case::{Answer, Case};

/// A solution's answer, or `None` if it would crash or never end.
pub type Solution = Box<dyn Fn(&Case) -> Option<Answer>>;

/// The solutions without their mistakes, and then each wrong one with its name.
pub fn solutions(kind: Kind) -> (Vec<Solution>, Vec<(String, Solution)>) {
    match kind {
        Kind::Apps => both(&apps::RIGHT, &apps::wrong(), apps::solve),
        Kind::Ball => both(&[ball::Mistake::None], &ball::wrong(), ball::solve),
        Kind::Frame => {
            both(&[(frame::Mistake::None, frame::Zone::Everywhere)], &frame::wrong(), frame::solve)
        }
    }
}

fn both<M: Copy + std::fmt::Debug + 'static>(
    right: &[M],
    wrong: &[M],
    solve: fn(M, &Case) -> Option<Answer>,
) -> (Vec<Solution>, Vec<(String, Solution)>) {
    let with = |&mistake: &M| -> Solution { Box::new(move |case| solve(mistake, case)) };
    (right.iter().map(with).collect(), wrong.iter().map(|m| (format!("{m:?}"), with(m))).collect())
}
