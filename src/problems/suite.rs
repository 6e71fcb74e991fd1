//! Assembles a test set from a problem's families.

use std::collections::HashSet;

use super::parameters::Parameters;
use super::problem::{Family, Values};
use super::registry::Kind;
use super::rng::Rng;

/// The most cases in one generated set.
pub const MAX_GENERATED: usize = 100_000;

/// The size of a set in which each family has exactly its share.
pub const DEFAULT_GENERATED: usize = 100;

/// What the groups of any set are worth together.
const TOTAL_POINTS: usize = 100;

/// The family of each problem's largest cases, of which a few show as much as many.
const MAXIMUM: &str = "maximum";

/// How often a case is drawn again before its family counts as used up.
const ATTEMPTS: u64 = 1_000;

/// One generated test.
#[derive(Debug, Clone)]
pub struct GeneratedCase {
    /// Its problem, its position in the set and its family.
    pub id: String,
    /// Its problem and its family, so that sets for several problems can be joined.
    pub group: String,
    /// What its whole group is worth.
    pub points: u32,
    /// Its input, which is valid under the statement's limits.
    pub values: Values,
}

/// Why a test set cannot be generated.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum GenerateError {
    /// The problem has no such family.
    #[error("{kind} has no family {name:?}; its families are {}", kind.spec().family_names())]
    UnknownFamily {
        /// The problem.
        kind: Kind,
        /// The name asked for.
        name: String,
    },
    /// The count is 0 or over [`MAX_GENERATED`].
    #[error("the count is {0}, expected 1 to {MAX_GENERATED}")]
    Count(usize),
    /// The family keeps repeating itself.
    #[error("the family {0} has too few different cases for this count")]
    UsedUp(&'static str),
}

/// The recipe for one case. Sets are sorted as recipes and made again as they are written, so
/// only one input is ever in memory.
struct Recipe {
    family: &'static Family,
    variant: usize,
    keys: [u64; 4],
}

impl Recipe {
    fn make(&self) -> Parameters {
        (self.family.make)(&mut Rng::new(self.keys), self.variant)
    }
}

/// Generates `count` different cases, in order of the work that a plain solution does. They come
/// from the `named` families by their shares, or from all if none is named. The groups are worth
/// 100 points together.
pub fn generate(
    kind: Kind,
    named: &[&str],
    count: usize,
    seed: u64,
) -> Result<impl Iterator<Item = GeneratedCase> + use<>, GenerateError> {
    if !(1..=MAX_GENERATED).contains(&count) {
        return Err(GenerateError::Count(count));
    }
    let spec = kind.spec();
    let mut dealt = vec![0; spec.families.len()];
    let mut seen = HashSet::new();
    let mut recipes = Vec::with_capacity(count);
    for index in deal(kind, named)?.take(count) {
        let (family, variant) = (&spec.families[index], dealt[index]);
        dealt[index] += 1;
        let fresh = (0..ATTEMPTS).find_map(|attempt| {
            let keys = [seed, index as u64, variant as u64, attempt];
            // Some variants have few different cases, so a run of repeats moves on to the next.
            let recipe = Recipe { family, variant: variant + attempt as usize / 4, keys };
            let parameters = recipe.make();
            seen.insert(parameters.fingerprint()).then(|| ((spec.work)(&parameters), index, recipe))
        });
        recipes.push(fresh.ok_or(GenerateError::UsedUp(family.name))?);
    }
    recipes.sort_by_key(|&(work, ..)| work);

    let (points, digits) = (share_points(&dealt), count.to_string().len());
    Ok(recipes.into_iter().zip(1..).map(move |((_, index, recipe), number)| GeneratedCase {
        id: format!("{kind}-{number:0digits$}-{}", recipe.family.name),
        group: format!("{kind}-{}", recipe.family.name),
        points: points[index],
        values: Values { spec, parameters: recipe.make() },
    }))
}

/// The index of each case's family, without end. They are dealt like cards, so that a small count
/// still draws on every family. [`MAXIMUM`] gets its share only once, unless it is alone.
fn deal(kind: Kind, named: &[&str]) -> Result<impl Iterator<Item = usize>, GenerateError> {
    let families = kind.spec().families;
    if let Some(&name) = named.iter().find(|&&name| families.iter().all(|f| f.name != name)) {
        return Err(GenerateError::UnknownFamily { kind, name: name.into() });
    }
    let rounds = families.iter().map(|family| family.share).max().unwrap_or(0);
    let first: Vec<usize> = (0..rounds)
        .flat_map(|round| (0..families.len()).filter(move |&index| round < families[index].share))
        .filter(|&index| named.is_empty() || named.contains(&families[index].name))
        .collect();
    let mut later = first.clone();
    if later.iter().any(|&index| families[index].name != MAXIMUM) {
        later.retain(|&index| families[index].name != MAXIMUM);
    }
    Ok(first.into_iter().chain(later.into_iter().cycle()))
}

/// Each family's points, given its number of cases. Those that have any get equal parts, and what
/// is left over goes to the last, which are the hardest.
fn share_points(cases: &[usize]) -> Vec<u32> {
    let groups = cases.iter().filter(|&&count| count > 0).count();
    let mut parts = (0..groups).map(|group| ((TOTAL_POINTS + group) / groups) as u32);
    cases.iter().map(|&count| if count > 0 { parts.next().unwrap_or(0) } else { 0 }).collect()
}
