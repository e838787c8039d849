//! Rows that their own fixed effects fit perfectly, and which therefore say nothing about the coefficients.

use super::family::Family;
use super::groups::{Factor, Members};
use super::parallel::map_tasks;

/// Rows to leave out, each list in rising order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pruned {
    /// Alone in a group.
    pub singletons: Vec<usize>,
    /// In a group whose outcomes are all 0, or all 1 in a binary model.
    pub separated: Vec<usize>,
}

/// A group's remaining rows, and how many of their outcomes are at each bound.
#[derive(Clone, Copy, Default)]
struct Tally {
    rows: i32,
    lowest: i32,
    highest: i32,
}

impl Tally {
    fn add(&mut self, bound: f64, count: i32) {
        self.rows += count;
        self.lowest += count * i32::from(bound < 0.0);
        self.highest += count * i32::from(bound > 0.0);
    }

    fn is_uninformative(self, keeps_singletons: bool) -> bool {
        (self.rows == 1 && !keeps_singletons) || (self.rows > 0 && self.rows == self.lowest.max(self.highest))
    }
}

/// Removing a row can leave another alone, so this goes on until no group changes. It takes linear time.
pub fn prune(absorbed: &[Factor], outcome: &[f64], family: Option<&dyn Family>) -> Pruned {
    prune_groups(absorbed, outcome, family, false)
}

/// Like [`prune`], but a row that is alone in its group stays, unless its outcome is at a bound.
pub fn prune_separated(absorbed: &[Factor], outcome: &[f64], family: Option<&dyn Family>) -> Pruned {
    prune_groups(absorbed, outcome, family, true)
}

fn prune_groups(absorbed: &[Factor], outcome: &[f64], family: Option<&dyn Family>, keeps_singletons: bool) -> Pruned {
    let bound = |outcome: f64| family.map_or(0.0, |family| family.bound(outcome));
    let mut tallies = map_tasks(absorbed.len(), absorbed.len() * outcome.len(), &|index| {
        let mut groups = vec![Tally::default(); absorbed[index].levels];
        absorbed[index].codes.iter().zip(outcome).for_each(|(&code, &y)| groups[code as usize].add(bound(y), 1));
        groups
    });
    let mut pending = Vec::new();
    for (index, groups) in tallies.iter().enumerate() {
        let uninformative = (0..groups.len()).filter(|&group| groups[group].is_uninformative(keeps_singletons));
        pending.extend(uninformative.map(|group| (index, group)));
    }
    if pending.is_empty() {
        return Pruned::default();
    }
    let members: Vec<Members> = absorbed.iter().map(|factor| Members::of(*factor)).collect();
    let (mut pruned, mut gone) = (Pruned::default(), vec![false; outcome.len()]);
    while !pending.is_empty() {
        // A round's reasons are settled before any of its rows go, so the order of rows cannot change them.
        let mut round: Vec<_> = pending.drain(..).map(|(f, group)| (tallies[f][group].rows > 1, f, group)).collect();
        round.sort_unstable();
        for (several, index, group) in round {
            for row in members[index].get(group).iter().map(|&row| row as usize) {
                if std::mem::replace(&mut gone[row], true) {
                    continue;
                }
                (if several || keeps_singletons { &mut pruned.separated } else { &mut pruned.singletons }).push(row);
                for (other, factor) in absorbed.iter().enumerate() {
                    let tally = &mut tallies[other][factor.codes[row] as usize];
                    let known = tally.is_uninformative(keeps_singletons);
                    tally.add(bound(outcome[row]), -1);
                    if !known && tally.is_uninformative(keeps_singletons) {
                        pending.push((other, factor.codes[row] as usize));
                    }
                }
            }
        }
    }
    pruned.singletons.sort_unstable();
    pruned.separated.sort_unstable();
    pruned
}
