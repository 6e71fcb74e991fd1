//! Small cases without end, to try a solution on.

use super::problem::Values;
use super::registry::Kind;
use super::rng::Rng;

const MOST_STEPS: usize = 30;
/// Keeps these cases apart from those of a generated set with the same seed.
const STREAM: u64 = u64::MAX;

/// Valid cases of a few steps, from every family that has some. The same seed gives the same ones.
pub(crate) fn small_cases(kind: Kind, seed: u64) -> impl Iterator<Item = Values> {
    let spec = kind.spec();
    // The family that has cost least goes next, so one that makes large cases seldom gets a turn.
    let mut families: Vec<_> = (0..spec.families.len()).map(|index| (0, index, 0)).collect();
    let draw = move || {
        let (cost, index, variant) = families.iter_mut().min()?;
        let mut rng = Rng::new([seed, *index as u64, *variant as u64, STREAM]);
        let values = Values { spec, parameters: (spec.families[*index].make)(&mut rng, *variant) };
        (*cost, *variant) = (*cost + values.steps().max(MOST_STEPS).pow(2) as u64, *variant + 1);
        Some(values)
    };
    std::iter::from_fn(draw).filter(|values| values.steps() <= MOST_STEPS)
}
