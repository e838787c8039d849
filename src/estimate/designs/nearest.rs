//! Gives rows a partner in the other group: the one whose score is nearest.

use std::collections::BTreeSet;

/// Scores that differ by less are equal but for rounding.
const TIE: f64 = 1e-10;

pub struct Matches {
    /// For each row that has one, the row that stands in for it in the other group; or one of several that tie.
    pub(super) partners: Vec<Option<usize>>,
    /// How many rows each stands in for.
    pub(super) uses: Vec<f64>,
}

impl Matches {
    /// Treated rows choose from the highest score down, as those are the hardest to match, and use each other row once.
    /// With all rows in the order of score and then of the data, a tie goes to the nearer rank, and then to the earlier.
    pub fn in_pairs(treated: &[f64], scores: &[f64]) -> Matches {
        let (mut matches, mut order) = (Matches::none(scores.len()), Vec::from_iter(0..scores.len()));
        order.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        let (mut choosers, free): (Vec<usize>, Vec<usize>) =
            (0..order.len()).partition(|&rank| treated[order[rank]] == 1.0);
        let (mut free, score) = (BTreeSet::from_iter(free), |rank: usize| scores[order[rank]]);
        choosers.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
        for own in choosers {
            let neighbours = free.range(..own).next_back().into_iter().chain(free.range(own..).next());
            // The bits of positive numbers sort as the numbers do.
            let gap = |other: &&usize| ((score(**other) - score(own)).abs().to_bits(), other.abs_diff(own));
            let Some(&nearest) = neighbours.min_by_key(gap) else { break };
            free.remove(&nearest);
            (matches.partners[order[own]], matches.uses[order[nearest]]) = (Some(order[nearest]), 1.0);
        }
        matches
    }

    /// Every row chooses, and may be chosen any number of times. Rows with one score share that equally.
    pub fn with_replacement(treated: &[f64], scores: &[f64]) -> Matches {
        let mut matches = Matches::none(scores.len());
        for group in [0.0, 1.0] {
            let mut offered = Vec::from_iter(members(treated, group));
            offered.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
            let ties = Vec::from_iter(offered.chunk_by(|&a, &b| scores[b] - scores[a] < TIE));
            let borders = Vec::from_iter(ties.windows(2).map(|pair| scores[pair[0][0]].midpoint(scores[pair[1][0]])));
            let mut counts = vec![0.0; ties.len()];
            for row in members(treated, 1.0 - group) {
                let nearest = borders.partition_point(|border| border + TIE < scores[row]);
                matches.partners[row] = Some(ties[nearest][0]);
                counts[nearest] += 1.0;
            }
            for (tied, count) in ties.iter().zip(counts) {
                tied.iter().for_each(|&row| matches.uses[row] = count / tied.len() as f64);
            }
        }
        matches
    }

    fn none(rows: usize) -> Matches {
        Matches { partners: vec![None; rows], uses: vec![0.0; rows] }
    }

    /// Of the rows that have a partner.
    pub fn count(&self) -> usize {
        self.partners.iter().flatten().count()
    }
}

fn members(treated: &[f64], group: f64) -> impl Iterator<Item = usize> {
    (0..treated.len()).filter(move |&row| treated[row] == group)
}
