//! Clocks. Cost is CPU time, so that the caller's own work on a shared machine does not count.

use std::fs;
use std::io::Write;
use std::process::Stdio;
use std::time::Instant;

use bytes::Bytes;

use crate::support::calls::raw;
use crate::support::command::Folder;
use crate::support::worker::{Worker, peak_mib};

pub const ROUNDS: usize = 5;

pub fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() as f64 * share) as usize]
}

/// The median of each column.
pub fn medians<const N: usize>(rounds: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|at| quantile(rounds.iter().map(|round| round[at]).collect(), 0.5))
}

/// The CPU seconds of `passes` runs of `work`. They share two threads, as the worker's jobs do,
/// because two busy cores may each be slower than one.
pub fn baseline(passes: usize, work: impl Fn() + Sync) -> f64 {
    let half = || {
        let started = Instant::now();
        (0..passes / 2).for_each(|_| work());
        started.elapsed().as_secs_f64()
    };
    std::thread::scope(|scope| {
        let other = scope.spawn(half);
        half() + other.join().unwrap()
    })
}

/// The CPU seconds of those of a worker's threads whose names start with `name`.
pub fn cpu(worker: &Worker, name: &str) -> f64 {
    let threads = fs::read_dir(format!("/proc/{}/task", worker.id())).unwrap();
    let nanoseconds = threads.map(|thread| {
        let read = |file| fs::read_to_string(thread.as_ref().unwrap().path().join(file)).unwrap();
        let used: f64 = read("schedstat").split(' ').next().unwrap().parse().unwrap();
        if read("comm").starts_with(name) { used } else { 0.0 }
    });
    nanoseconds.sum::<f64>() / 1e9
}

/// The worker's CPU seconds for one call, which must end with OK.
pub async fn call(worker: &Worker, method: &str, requests: Vec<Bytes>) -> f64 {
    let before = cpu(worker, "");
    let mut responses = raw::<()>(worker, method, requests).await.unwrap();
    while responses.message().await.unwrap().is_some() {}
    cpu(worker, "") - before
}

/// The CPU seconds and peak MiB of a command that reads `block`, `repeats` times over.
pub fn command(folder: &Folder, arguments: &str, block: &str, repeats: usize) -> (f64, u64) {
    let children = || {
        let stat = fs::read_to_string("/proc/self/stat").unwrap();
        let ticks = stat.rsplit(") ").next().unwrap().split(' ').skip(13).take(2);
        ticks.map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum::<f64>()
    };
    let (before, mut command) = (children(), folder.command(arguments));
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    (0..repeats).for_each(|_| child.stdin.as_ref().unwrap().write_all(block.as_bytes()).unwrap());
    let peak = peak_mib(child.id()).unwrap();
    assert!(child.wait().unwrap().success());
    (children() - before, peak)
}

/// Joins encoded requests into ones of about 256 KiB.
pub fn chunked(requests: impl IntoIterator<Item = impl prost::Message>) -> Vec<Bytes> {
    let mut chunks = vec![Vec::new()];
    for request in requests {
        if chunks[chunks.len() - 1].len() >= 256 << 10 {
            chunks.push(Vec::new());
        }
        request.encode(chunks.last_mut().unwrap()).unwrap();
    }
    chunks.into_iter().map(Bytes::from).collect()
}

pub fn repeated(requests: &[Bytes], repeats: usize) -> Vec<Bytes> {
    requests.iter().cycle().take(requests.len() * repeats).cloned().collect()
}
