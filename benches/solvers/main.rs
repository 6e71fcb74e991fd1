//! The library alone, on one thread: `cargo bench --bench solvers`.

#[path = "../../tests/support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::Criterion;
use gridjudge::problems::{Input, Kind, Strictness, generate};
use support::arbitrary::{apps, samples};
use support::case::Case;
use support::workloads::{family, pendulum, towers};

/// Times `work` on one case after another, so that no one case's branches are learnt.
fn time<T>(criterion: &mut Criterion, name: &str, cases: &[Case], work: impl Fn(&Input<'_>) -> T) {
    let parameters: Vec<_> = cases.iter().map(Case::values).collect();
    let valid = parameters.iter().map(|values| values.validate(Strictness::Wide));
    let inputs: Vec<_> = valid.map(Result::unwrap).collect();
    let mut inputs = inputs.iter().cycle();
    criterion.bench_function(name, |bencher| bencher.iter(|| inputs.next().map(&work)));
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
    let criterion = &mut Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();

    for kind in Kind::ALL {
        let many = if kind == Kind::Ball { 3 } else { 100 };
        for (size, count) in [("tiny", 2_000), ("maximum", many)] {
            let cases = family(kind, size, count);
            time(criterion, &format!("solve/{kind}/{size}"), &cases, |input| input.solve());
        }
        criterion.bench_function(&format!("generate/{kind}"), |bencher| {
            bencher.iter(|| generate(kind, &[], 40, black_box(1)).unwrap().count());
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
        time(criterion, &format!("worst/{name}"), &[case], |input| input.solve());
    }
}
