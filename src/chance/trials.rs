//! The trials of `simulate`. Each has a seed of its own, so it does not matter which thread runs it.

use super::dice::Random;

pub struct Trials {
    pub seed: u64,
    pub total: u64,
    /// The trial that runs next, from 0.
    pub current: u64,
    pub dice: Random,
}

impl Trials {
    pub fn new(seed: u64, total: u64) -> Trials {
        Trials { seed, total, current: 0, dice: Random::new(seed) }
    }

    #[inline]
    pub fn start(&mut self) {
        self.dice = Random::new(self.seed.wrapping_add(self.current));
    }

    #[inline]
    pub fn advance(&mut self) -> bool {
        self.current += 1;
        self.current < self.total
    }
}
