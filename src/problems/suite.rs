//! Assembles a test set from a problem's families.

use std::collections::HashSet;

use super::problem::{Family, Parameters};
use super::registry::Kind;
use super::rng::Rng;

/// The most cases in one generated set.
pub const MAX_GENERATED: usize = 100_000;

/// How often a case is drawn again before its family counts as used up.
const ATTEMPTS: u64 = 1_000;

/// One generated test.
#[derive(Debug, Clone)]
pub struct GeneratedCase {
    /// The name of its family.
    pub family: &'static str,
    /// Its input, which is valid under the statement's limits.
    pub parameters: Parameters,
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

/// Generates `count` different cases, smallest first, from one family or from all by their shares.
pub fn generate(
    kind: Kind,
    family: Option<&str>,
    count: usize,
    seed: u64,
) -> Result<impl Iterator<Item = GeneratedCase> + use<>, GenerateError> {
    if !(1..=MAX_GENERATED).contains(&count) {
        return Err(GenerateError::Count(count));
    }
    let families = kind.spec().families;
    let wanted = |index: &usize| family.is_none_or(|name| name == families[*index].name);
    // Dealt like cards, so that a small count still draws on every family.
    let rounds = families.iter().map(|family| family.share).max().unwrap_or(0);
    let deck: Vec<usize> = (0..rounds)
        .flat_map(|round| (0..families.len()).filter(move |&index| round < families[index].share))
        .filter(wanted)
        .collect();
    if deck.is_empty() {
        return Err(GenerateError::UnknownFamily { kind, name: family.unwrap_or("").into() });
    }

    let mut dealt = vec![0; families.len()];
    let mut seen = HashSet::new();
    let mut recipes = Vec::with_capacity(count);
    for index in deck.into_iter().cycle().take(count) {
        let (family, variant) = (&families[index], dealt[index]);
        dealt[index] += 1;
        let fresh = (0..ATTEMPTS).find_map(|attempt| {
            let keys = [seed, index as u64, variant as u64, attempt];
            // Some variants have few different cases, so a run of repeats moves on to the next.
            let recipe = Recipe { family, variant: variant + attempt as usize / 4, keys };
            let parameters = recipe.make();
            seen.insert(parameters.fingerprint()).then(|| (size(&parameters), recipe))
        });
        recipes.push(fresh.ok_or(GenerateError::UsedUp(family.name))?);
    }
    recipes.sort_by_key(|&(size, _)| size);
    Ok(recipes
        .into_iter()
        .map(|(_, recipe)| GeneratedCase { family: recipe.family.name, parameters: recipe.make() }))
}

/// How many integers the input holds, and then how large its grid is.
fn size(parameters: &Parameters) -> (usize, [i64; 4]) {
    (parameters.tables.iter().map(|table| table.cells().len()).sum(), parameters.numbers)
}
