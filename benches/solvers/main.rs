//! The library alone, on one thread: `cargo bench --bench solvers [-- PART_OF_A_NAME...]`.

#[path = "../../tests/support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::{Duration, Instant};

use gridjudge::problems::{Input, Kind, Strictness, generate};
use support::arbitrary::{apps, samples};
use support::case::Case;
use support::workloads::{family, pendulum, towers};

/// Prints the median time of one call of `work` in 11 rounds, if the arguments ask for `name`.
fn measure<T>(name: &str, mut work: impl FnMut() -> T) {
    const ROUND: Duration = Duration::from_millis(50);
    let parts: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if !parts.is_empty() && !parts.iter().any(|part| name.contains(part)) {
        return;
    }
    let mut round = |calls: u32| {
        let started = Instant::now();
        (0..calls).for_each(|_| drop(black_box(work())));
        started.elapsed()
    };
    // Finding the length of a round also warms up.
    let mut calls = 1;
    while round(calls) < ROUND {
        calls *= 2;
    }
    let mut micros = [(); 11].map(|()| round(calls).as_secs_f64() * 1e6 / f64::from(calls));
    micros.sort_by(f64::total_cmp);
    let [least, _, _, _, _, median, .., most] = micros;
    println!("{name:24}{median:12.3} µs  ({least:.3} to {most:.3})");
}

/// Times `work` on one case after another, so that no one case's branches are learnt.
fn time<T>(name: &str, cases: &[Case], work: impl Fn(&Input<'_>) -> T) {
    let parameters: Vec<_> = cases.iter().map(Case::values).collect();
    let valid = parameters.iter().map(|values| values.validate(Strictness::Wide));
    let inputs: Vec<_> = valid.map(Result::unwrap).collect();
    let mut inputs = inputs.iter().cycle();
    measure(name, || black_box(inputs.next()).map(&work));
}

/// The slowest of many random boards, with `thousands` of commands. It is a full one on which
/// 2x2 apps tie the lanes into long, winding chains.
fn slowest_board(side: i64, thousands: usize) -> Case {
    let cost = |case: &Case| {
        let time = |_| {
            let started = Instant::now();
            black_box(case.solve(Strictness::Wide)).unwrap();
            started.elapsed()
        };
        (0..3).map(time).min()
    };
    let slowest = samples(apps(side..=side, 1_000..=1_000), 2_000).into_iter().max_by_key(cost);
    let Some(Case::Apps { board, commands }) = slowest else { unreachable!() };
    Case::Apps { board, commands: commands.repeat(thousands) }
}

fn main() {
    for kind in Kind::ALL {
        let many = if kind == Kind::Ball { 3 } else { 100 };
        for (size, count) in [("tiny", 2_000), ("maximum", many)] {
            let cases = family(kind, size, count);
            time(&format!("solve/{kind}/{size}"), &cases, |input| input.solve());
        }
        measure(&format!("generate/{kind}"), || {
            generate(kind, &[], 40, black_box(1)).unwrap().count()
        });
    }
    for (name, case) in [
        ("apps/statement", slowest_board(10, 1)),
        ("apps/tenth", slowest_board(16, 1)),
        ("apps/limit", slowest_board(16, 10)),
        ("ball/statement", pendulum(200_000)),
        ("ball/limit", pendulum(2_000_000)),
        ("frame/statement", towers(100, 1_000)),
        ("frame/tenth", towers(1_000, 10_000)),
        ("frame/limit", towers(1_000, 100_000)),
    ] {
        time(&format!("worst/{name}"), &[case], |input| input.solve());
    }
}
