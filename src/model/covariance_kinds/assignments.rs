//! The ways in which a treatment could have been assigned: shuffled among units, within blocks.

use crate::estimate::{Factor, Members};
use crate::expr::Random;

pub struct Assignments {
    /// Each unit's arm, as it was assigned.
    observed: Vec<u32>,
    blocks: Members,
}

impl Assignments {
    /// `blocks` has each unit's block.
    pub fn new(observed: Vec<u32>, blocks: Factor) -> Assignments {
        Assignments { observed, blocks: Members::of(blocks) }
    }

    /// The arms that a block has, each with its number of units.
    fn tally(&self, units: &[u32]) -> Vec<(u32, u64)> {
        let mut arms: Vec<u32> = units.iter().map(|&unit| self.observed[unit as usize]).collect();
        arms.sort_unstable();
        arms.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u64)).collect()
    }

    /// Exact up to 2⁵³, and perhaps infinite.
    pub fn count(&self) -> f64 {
        self.blocks.iter().map(|units| arrangements(&self.tally(units))).product()
    }

    /// Whether swapping two arms gives another assignment, whose estimate is then as large.
    pub fn is_balanced(&self) -> bool {
        self.blocks.iter().all(|units| match self.tally(units)[..] {
            [(_, first), (_, second)] => first == second,
            ref arms => arms.len() < 2,
        })
    }

    /// Each unit's arm in the assignment of this number, which is below [`Self::count`].
    pub fn nth(&self, mut number: u64) -> Vec<u32> {
        let mut arms = self.observed.clone();
        for units in self.blocks.iter() {
            let mut tally = self.tally(units);
            let mut ways = arrangements(&tally) as u64;
            let mut rank = number % ways;
            number /= ways;
            for (placed, &unit) in units.iter().enumerate() {
                for (arm, left) in &mut tally {
                    let starting_so = ways * *left / (units.len() - placed) as u64;
                    if rank < starting_so {
                        (arms[unit as usize], ways, *left) = (*arm, starting_so, *left - 1);
                        break;
                    }
                    rank -= starting_so;
                }
            }
        }
        arms
    }

    /// The observed assignment for replication 0, and a Fisher–Yates shuffle for any other.
    pub fn drawn(&self, seed: u64, replication: usize) -> Vec<u32> {
        let mut arms = self.observed.clone();
        // A size of 0 keeps these streams apart from those that draw data.
        let words = Random::new(seed, 0, replication).rows(arms.len(), 1 << 32);
        for units in self.blocks.iter().filter(|_| replication > 0) {
            for (index, &unit) in units.iter().enumerate() {
                let other = (u64::from(words[unit as usize]) * (index as u64 + 1)) >> 32;
                arms.swap(unit as usize, units[other as usize] as usize);
            }
        }
        arms
    }
}

/// The multinomial coefficient.
fn arrangements(tally: &[(u32, u64)]) -> f64 {
    let (mut ways, mut placed) = (1.0_f64, 0.0);
    for own in tally.iter().flat_map(|(_, count)| 1..=*count) {
        placed += 1.0;
        ways = (ways * placed / own as f64).round();
    }
    ways
}
