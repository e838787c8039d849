//! The pairs bootstrap: the spread of the estimates from clusters, or rows, drawn with replacement.

use std::fmt;
use std::sync::Arc;

use super::arguments::{Draws, Signature};
use super::refitting::{Changes, Units};
use crate::diagnostic::Result;
use crate::estimate::{Reference, Replicate, Unsupported};
use crate::expr::{Random, Scope};
use crate::model::covariance_kind::{Computed, CovarianceKind, CovarianceLabels, CovarianceSyntax, Estimation, RFit};
use crate::model::formula::Grouping;
use crate::model::uncertainty::Counted;
use crate::syntax::Argument;
use crate::words::{Words, resampling};

pub const SYNTAX: CovarianceSyntax = CovarianceSyntax { names: &["bootstrap"], read };

const SIGNATURE: Signature<3> = Signature {
    names: ["cluster", "reps", "seed"],
    unnamed: 1,
    takes: "at most one way of clustering, and then `reps` and `seed` by name",
    example: "`bootstrap(state, reps = 999)`, or `bootstrap` to resample rows",
};

#[derive(Debug)]
struct Bootstrap {
    cluster: Option<Grouping>,
    draws: Draws,
}

fn read(name: &str, arguments: &[Argument], scope: &dyn Scope) -> Result<Arc<dyn CovarianceKind>> {
    let [cluster, reps, seed] = SIGNATURE.bind(name, arguments)?;
    let draws = Draws::read(reps, seed, 999, scope)?;
    Ok(Arc::new(Bootstrap { cluster: cluster.map(Grouping::one).transpose()?, draws }))
}

impl fmt::Display for Bootstrap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cluster {
            Some(cluster) => write!(f, "bootstrap({cluster}, {})", self.draws),
            None => write!(f, "bootstrap({})", self.draws),
        }
    }
}

impl CovarianceKind for Bootstrap {
    fn compute(&self, estimation: &Estimation) -> Computed {
        let (units, Draws { reps, seed }) = (Units::of(estimation)?, self.draws);
        let count = units.counted.len();
        let resample = |replication: usize| -> Changes {
            let mut changes: Changes = (0..units.count).map(|unit| (unit, -1.0)).collect();
            // A size of 0 keeps these streams apart from those that draw data.
            let drawn = Random::new(seed, 0, replication).rows(count, count);
            drawn.into_iter().for_each(|index| changes[units.counted[index as usize]].1 += 1.0);
            changes
        };
        let (start, mut replicates) = units.replicates((reps, units.count), &resample)?;
        Replicate::centre(&mut replicates);
        let mut covariance = start.of_replicates(&replicates, 1.0 / (reps - 1) as f64, &|_| Unsupported::Resamples);
        if self.cluster.is_some() && covariance.reference != Reference::Normal {
            covariance.reference = Reference::Student((count - 1) as f64);
        }
        Ok(Box::new(Counted(covariance, reps)))
    }

    fn describe(&self, words: &Words, labels: &CovarianceLabels) -> String {
        match labels.clusters.first() {
            Some(clusters) => {
                words.fill(resampling::BOOTSTRAP_OF_CLUSTERS, &[("clusters", clusters), ("count", &labels.count)])
            }
            None => words.fill(resampling::BOOTSTRAP_OF_ROWS, &[("count", &labels.count)]),
        }
    }

    fn in_r(&self, fit: &RFit) -> Option<String> {
        let (units, draws) = (fit.units(self.cluster.is_some()), self.draws);
        Some(format!("pairs_bootstrap(model, rows, {units}, {draws})"))
    }

    fn clusters(&self) -> &[Grouping] {
        self.cluster.as_slice()
    }
}
