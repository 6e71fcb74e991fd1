//! Random choices that depend on the seed alone, not on the platform or a library's version.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

/// A seeded source of choices.
#[derive(Debug)]
pub struct Rng(ChaCha8Rng);

impl Rng {
    /// A source of its own for each combination of `keys`.
    pub fn new(keys: [u64; 4]) -> Self {
        let mut seed = [0; 32];
        seed.copy_from_slice(keys.map(u64::to_le_bytes).as_flattened());
        Self(ChaCha8Rng::from_seed(seed))
    }

    /// A number from `min` to `max`, both included.
    pub fn between(&mut self, min: u32, max: u32) -> u32 {
        let choices = u128::from(max - min) + 1;
        min + ((u128::from(self.0.next_u64()) * choices) >> 64) as u32
    }

    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: u32) -> bool {
        self.between(1, 100) <= percent
    }

    /// One of `choices`, which is not empty.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0, choices.len() as u32 - 1) as usize]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.between(0, last as u32) as usize);
        }
    }
}
