//! Assembles a test set from a problem's families.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::bounds::Strictness;
use super::parameters::Parameters;
use super::problem::Values;
use super::registry::{Answer, Kind};
use super::rng::Rng;
use crate::words::hex;

/// The most cases in one generated set.
pub const MAX_GENERATED: usize = 100_000;

/// The size of a set in which each family has exactly its share.
pub const DEFAULT_GENERATED: usize = 100;

/// The seed of a set for which none is given.
pub const DEFAULT_SEED: u64 = 1;

/// What the groups of any set are worth together.
const TOTAL_POINTS: usize = 100;

/// The family of each problem's largest cases, of which a few show as much as many.
const MAXIMUM: &str = "maximum";

/// How often a case is drawn again before its family counts as used up.
const ATTEMPTS: u16 = 1_000;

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

impl GeneratedCase {
    /// Its answer.
    pub fn solve(&self) -> Answer {
        self.values.validate(Strictness::Strict).expect("the families make valid cases").solve()
    }
}

/// The recipe for one case. Sets are sorted as recipes and made again as they are written, so
/// only one input is ever in memory.
#[derive(Clone, Copy)]
struct Recipe {
    family: u16,
    attempt: u16,
    /// The cases of its family before it.
    variant: u32,
    /// The integers in its tables.
    integers: u32,
    work: u128,
}

impl Recipe {
    fn make(self, kind: Kind, seed: u64) -> Parameters {
        let keys = [seed, self.family.into(), self.variant.into(), self.attempt.into()];
        // Some variants have few different cases, so a run of repeats moves on to the next.
        let variant = self.variant as usize + usize::from(self.attempt) / 4;
        (kind.spec().families[usize::from(self.family)].make)(&mut Rng::new(keys), variant)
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
    let mut planner = Planner::new(kind, named, count, seed)?;
    while planner.step()? {}
    let plan = planner.finish();
    Ok((0..count).map(move |index| plan.case(index)))
}

/// Chooses the cases of a set, one at a time.
pub(crate) struct Planner {
    kind: Kind,
    seed: u64,
    /// The family of each case that is still to be chosen.
    families: Box<dyn Iterator<Item = usize> + Send>,
    /// The cases so far, by family.
    dealt: Vec<usize>,
    /// The start of each one's fingerprint.
    seen: HashSet<[u8; 16]>,
    recipes: Vec<Recipe>,
    /// Of all that decides the set's cases.
    hash: Sha256,
}

impl Planner {
    pub fn new(kind: Kind, named: &[&str], count: usize, seed: u64) -> Result<Self, GenerateError> {
        if !(1..=MAX_GENERATED).contains(&count) {
            return Err(GenerateError::Count(count));
        }
        Ok(Self {
            kind,
            seed,
            families: Box::new(deal(kind, named)?.take(count)),
            dealt: vec![0; kind.spec().families.len()],
            seen: HashSet::with_capacity(count),
            recipes: Vec::with_capacity(count),
            hash: Sha256::new(),
        })
    }

    /// Chooses one more case. False if the set was already complete.
    pub fn step(&mut self) -> Result<bool, GenerateError> {
        let Some(family) = self.families.next() else { return Ok(false) };
        let (spec, variant) = (self.kind.spec(), self.dealt[family] as u32);
        self.dealt[family] += 1;
        for attempt in 0..ATTEMPTS {
            let recipe = Recipe { family: family as u16, attempt, variant, integers: 0, work: 0 };
            let parameters = recipe.make(self.kind, self.seed);
            let fingerprint = parameters.fingerprint();
            if self.seen.insert(fingerprint.as_chunks().0[0]) {
                let integers =
                    parameters.tables.iter().map(|table| table.cells().len() as u32).sum();
                let work = (spec.work)(&parameters);
                self.hash.update(
                    [&fingerprint, &work.to_le_bytes()[..], spec.families[family].name.as_bytes()]
                        .concat(),
                );
                self.recipes.push(Recipe { integers, work, ..recipe });
                return Ok(true);
            }
        }
        Err(GenerateError::UsedUp(spec.families[family].name))
    }

    pub fn finish(self) -> Plan {
        let Self { kind, seed, dealt, mut recipes, hash, .. } = self;
        recipes.sort_by_key(|recipe| recipe.work);
        Plan {
            kind,
            seed,
            recipes,
            points: share_points(&dealt),
            fingerprint: hex(&hash.finalize()),
        }
    }
}

/// A set whose cases can be made in any order.
pub(crate) struct Plan {
    kind: Kind,
    seed: u64,
    recipes: Vec<Recipe>,
    /// By family.
    points: Vec<u32>,
    fingerprint: String,
}

impl Plan {
    pub fn count(&self) -> usize {
        self.recipes.len()
    }

    /// The bytes that it takes.
    pub fn size(&self) -> usize {
        size_of_val(self.recipes.as_slice())
    }

    /// Only plans of the same set share it.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// The integers in a case's tables.
    pub fn integers(&self, index: usize) -> usize {
        self.recipes[index].integers as usize
    }

    pub fn case(&self, index: usize) -> GeneratedCase {
        let (kind, recipe) = (self.kind, self.recipes[index]);
        let (family, digits) = (usize::from(recipe.family), self.count().to_string().len());
        let name = kind.spec().families[family].name;
        GeneratedCase {
            id: format!("{kind}-{:0digits$}-{name}", index + 1),
            group: format!("{kind}-{name}"),
            points: self.points[family],
            values: Values { spec: kind.spec(), parameters: recipe.make(kind, self.seed) },
        }
    }
}

/// The index of each case's family, without end. They are dealt like cards, so that a small count
/// still draws on every family. [`MAXIMUM`] gets its share only once, unless it is alone.
fn deal(kind: Kind, named: &[&str]) -> Result<impl Iterator<Item = usize> + use<>, GenerateError> {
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
