//! Families of apps tests.

use super::board::{Arrow, Board};
use super::input::parameters;
use super::layout::Layout;
use super::solver::push_all;
use super::trace::{Move, watch};
use crate::problems::parameters::Parameters;
use crate::problems::problem::Family;
use crate::problems::rng::Rng;

pub(super) const FAMILIES: &[Family] = &[
    Family { name: "tiny", share: 6, make: tiny },
    Family { name: "one-1x1", share: 3, make: |rng, _| lone_app(rng, 1) },
    Family { name: "one-2x2", share: 3, make: |rng, _| lone_app(rng, 2) },
    Family { name: "only-1x1", share: 4, make: only_small_apps },
    Family { name: "no-wrap", share: 5, make: no_wrap },
    Family { name: "any", share: 6, make: any },
    Family { name: "repeat", share: 16, make: repeat },
    Family { name: "idle", share: 4, make: idle },
    Family { name: "boundary", share: 14, make: boundary },
    Family { name: "large-app", share: 8, make: large_app },
    Family { name: "cascade", share: 12, make: cascade },
    Family { name: "long-cascade", share: 8, make: long_cascade },
    Family { name: "staircase", share: 7, make: staircase },
    Family { name: "maximum", share: 4, make: maximum },
];

/// A plain solution looks at every cell for each command.
pub(super) fn work(parameters: &Parameters) -> u128 {
    let (board, commands) = (&parameters.tables[0], &parameters.tables[1]);
    (board.cells().len() * commands.height()) as u128
}

fn tiny(rng: &mut Rng, variant: usize) -> Parameters {
    let board = Layout::random(rng, 2, 4).fill(rng, &[2, 1], 70).number(rng);
    random_pushes(rng, &board, 1 + variant as u32 % 6)
}

fn lone_app(rng: &mut Rng, size: usize) -> Parameters {
    let mut layout = Layout::random(rng, 3, 10);
    layout.drop_anywhere(rng, size);
    let (board, count) = (layout.number(rng), rng.between(50, 200));
    random_pushes(rng, &board, count)
}

fn only_small_apps(rng: &mut Rng, variant: usize) -> Parameters {
    let board = Layout::random(rng, 3, 10).fill(rng, &[1], [85, 50][variant % 2]).number(rng);
    random_pushes(rng, &board, 150)
}

fn no_wrap(rng: &mut Rng, _: usize) -> Parameters {
    loop {
        let board = Layout::random(rng, 5, 10).fill(rng, &[3, 2, 1], 45).number(rng);
        let pushes = choose_pushes(rng, &board, 100, 20, |moves| {
            moves.iter().all(|step| !step.wrapped).then_some(moves.len().min(3))
        });
        if !pushes.is_empty() {
            return parameters(&board, pushes.into_iter());
        }
    }
}

fn any(rng: &mut Rng, _: usize) -> Parameters {
    let (percent, count) = (rng.between(40, 95), rng.between(20, 500));
    let sizes = rng.pick(&[&[5, 3, 2, 1][..], &[4, 3, 2, 1], &[3, 2, 1], &[3, 2]]);
    let board = Layout::random(rng, 4, 10).fill(rng, sizes, percent).number(rng);
    random_pushes(rng, &board, count)
}

/// Pushes of one app that could be simplified if it were alone: there and back, twice, round a
/// square, and for more than a lap. Drawn again until each simpler list has another answer.
fn repeat(rng: &mut Rng, variant: usize) -> Parameters {
    let [ahead, aside, back, home] = [0, 1, 2, 3].map(|turn| Arrow::ALL[(variant + turn) % 4]);
    loop {
        let board = Layout::random(rng, 3, 6).fill(rng, &[2, 1], 60).number(rng);
        let app = rng.pick(&board.apps());
        let lap = if variant.is_multiple_of(2) { board.columns() } else { board.rows() };
        let (arrows, simplified) = match variant / 4 % 4 {
            0 => (vec![ahead, back], vec![vec![]]),
            1 => (vec![ahead, ahead], vec![vec![ahead]]),
            2 => (vec![ahead, aside, back, home], vec![vec![]]),
            _ => {
                let count = lap + rng.between(1, 9) as usize;
                let fewer = [lap, count % lap, count % (lap - app.size + 1)];
                (vec![ahead; count], fewer.map(|count| vec![ahead; count]).into())
            }
        };
        let push = |&arrow: &Arrow| (app.id, arrow);
        let after = |arrows: &[Arrow]| push_all(&board, arrows.iter().map(push), |_| {});
        if simplified.iter().all(|simpler| after(simpler) != after(&arrows)) {
            return parameters(&board, arrows.iter().map(push));
        }
    }
}

/// A push that changes nothing, another, and the first again, which now does.
fn idle(rng: &mut Rng, _: usize) -> Parameters {
    loop {
        let board = Layout::random(rng, 4, 7).fill(rng, &[3, 2, 1], 85).number(rng);
        let apps = board.apps().len();
        let after = |pushes: &[(u8, Arrow)]| push_all(&board, pushes.iter().copied(), |_| {});
        for _ in 0..100 {
            let (first, other) = (random_push(rng, apps), random_push(rng, apps));
            if after(&[first]) == board && after(&[other, first]) != after(&[other]) {
                return parameters(&board, [first, other, first].into_iter());
            }
        }
    }
}

/// The thinnest boards, and apps as long as the board or one cell shorter.
fn boundary(rng: &mut Rng, variant: usize) -> Parameters {
    let shapes =
        [(2, 10, 2), (10, 2, 2), (10, 10, 9), (2, 2, 1), (10, 10, 10), (6, 10, 6), (10, 4, 4)];
    let (rows, columns, size) = shapes[variant % shapes.len()];
    let mut layout = Layout::new(rows, columns);
    layout.drop_anywhere(rng, size);
    let board = layout.fill(rng, &[3, 2, 1], 75).number(rng);
    let count = if size == 10 { 1 + variant as u32 / 7 % 1_000 } else { rng.between(20, 60) };
    random_pushes(rng, &board, count)
}

/// One large app, pushed again and again into a few small ones, which meet it in any lane.
fn large_app(rng: &mut Rng, variant: usize) -> Parameters {
    let (mut layout, size) = (Layout::new(10, 10), [9, 7, 8, 6][variant % 4]);
    for size in [size, 1, 1, 1, 1, 1, 1] {
        layout.drop_anywhere(rng, size);
    }
    let board = layout.number(rng);
    let apps = board.apps();
    let large = apps.iter().find(|app| app.size == size).map(|app| app.id);
    let push = |_| {
        let (id, arrow) = random_push(rng, apps.len());
        (large.filter(|_| rng.chance(50)).unwrap_or(id), arrow)
    };
    parameters(&board, (0..300).map(push))
}

/// Crowded boards, and pushes that send the most large apps round the edge.
fn cascade(rng: &mut Rng, variant: usize) -> Parameters {
    let sizes = [&[3, 2, 1][..], &[4, 3, 2, 1], &[3, 2], &[2, 1]][variant % 4];
    let percent = rng.pick(&[75, 85, 92, 100]);
    let board = Layout::random(rng, 6, 10).fill(rng, sizes, percent).number(rng);
    let pushes = choose_pushes(rng, &board, [300, 300, 20][variant % 3], 6, |moves| {
        // An app that ends where it began hides a mistake as well as it shows one.
        Some(moves.iter().filter(|m| m.wrapped && m.from.size > 1 && m.from != m.to).count())
    });
    parameters(&board, pushes.into_iter())
}

/// Of many crowded boards and pushes, the one that takes the most steps to settle. It catches
/// solutions that give up after some number of rounds.
fn long_cascade(rng: &mut Rng, variant: usize) -> Parameters {
    let sizes = [&[3, 2, 1][..], &[2, 1]][variant % 2];
    let (mut longest, mut most_steps) = (Parameters::default(), 0);
    for _ in 0..40 {
        let percent = rng.between(88, 99);
        let mut board = Layout::new(10, 10).fill(rng, sizes, percent).number(rng);
        let apps = board.apps().len();
        for _ in 0..200 {
            let (push, mut steps) = ([random_push(rng, apps)], 0);
            let after = push_all(&board, push.into_iter(), |_| steps += 1);
            if steps > most_steps && after != board {
                (longest, most_steps) = (parameters(&board, push.into_iter()), steps);
            }
            board = after;
        }
    }
    longest
}

/// A diagonal of 2x2 apps ties all lanes together, so that pushes go round whole laps.
fn staircase(rng: &mut Rng, variant: usize) -> Parameters {
    let mut layout = Layout::random(rng, 7, 10);
    for step in 0..10 {
        let (slow, fast) = (step, 2 * step % 8);
        let (row, column) = if variant.is_multiple_of(2) { (slow, fast) } else { (fast, slow) };
        layout.drop_at(row, column, 2);
    }
    let board = layout.fill(rng, &[1], [100, 96, 90][variant % 3]).number(rng);
    random_pushes(rng, &board, 200)
}

fn maximum(rng: &mut Rng, variant: usize) -> Parameters {
    let (sizes, percent) =
        [(&[1][..], 100), (&[3, 2, 1], 100), (&[4, 3, 2, 1], 85), (&[2, 1], 90)][variant % 4];
    let board = Layout::new(10, 10).fill(rng, sizes, percent).number(rng);
    random_pushes(rng, &board, 1_000)
}

fn random_push(rng: &mut Rng, apps: usize) -> (u8, Arrow) {
    (rng.between(1, apps as u32) as u8, rng.pick(&Arrow::ALL))
}

fn random_pushes(rng: &mut Rng, board: &Board, count: u32) -> Parameters {
    let apps = board.apps().len();
    parameters(board, (0..count).map(|_| random_push(rng, apps)))
}

/// Up to `count` pushes, each the best of `tries` random ones. A score of `None` rules one out.
fn choose_pushes(
    rng: &mut Rng,
    board: &Board,
    count: usize,
    tries: usize,
    score: impl Fn(&[Move]) -> Option<usize>,
) -> Vec<(u8, Arrow)> {
    let (mut board, apps) = (board.clone(), board.apps().len());
    let choose = |_| {
        let tried = (0..tries).filter_map(|_| {
            let ((id, arrow), mut after) = (random_push(rng, apps), board.clone());
            Some((score(&watch(&mut after, id, arrow))?, (id, arrow), after))
        });
        let (_, push, after) = tried.max_by_key(|&(score, ..)| score)?;
        board = after;
        Some(push)
    };
    (0..count).filter_map(choose).collect()
}
