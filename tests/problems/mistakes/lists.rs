//! Ways to shorten a list of steps that solutions of any problem try.

use std::collections::HashSet;
use std::hash::Hash;

/// Drops each pair of neighbours in which the second `undoes` the first, until none is left.
pub fn cancel_neighbours<T: Copy>(steps: &[T], undoes: impl Fn(T, T) -> bool) -> Vec<T> {
    let mut kept = Vec::new();
    for &step in steps {
        if kept.pop_if(|before| undoes(*before, step)).is_none() {
            kept.push(step);
        }
    }
    kept
}

/// Replaces each run of steps that have the same `key`.
pub fn each_run<T, K: Eq>(
    steps: &[T],
    key: impl Fn(&T) -> K,
    replace: impl Fn(&[T]) -> Vec<T>,
) -> Vec<T> {
    steps.chunk_by(|a, b| key(a) == key(b)).flat_map(replace).collect()
}

pub fn first_of_each<T: Copy, K: Eq + Hash>(steps: &[T], key: impl Fn(&T) -> K) -> Vec<T> {
    let mut seen = HashSet::new();
    steps.iter().copied().filter(|step| seen.insert(key(step))).collect()
}

pub fn last<T: Copy>(steps: &[T], count: usize) -> Vec<T> {
    steps[steps.len().saturating_sub(count)..].into()
}
