//! Clustered errors, with tests and intervals from the restricted wild cluster bootstrap.

use std::fmt;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::arguments::{Draws, Signature};
use super::cluster::Cluster;
use crate::control::locked;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::estimate::{Covariance, Signs, Wald, WildBootstrap, rejects};
use crate::expr::{Inference, Random, Scope};
use crate::model::covariance_kind::{Computed, CovarianceKind, CovarianceLabels, CovarianceSyntax, Estimation, RFit};
use crate::model::formula::Grouping;
use crate::model::uncertainty::{Extent, Uncertainty, by_inversion, too_few_for};
use crate::syntax::Argument;
use crate::words::{Words, resampling};

pub const SYNTAX: CovarianceSyntax = CovarianceSyntax { names: &["wild"], read };

const SIGNATURE: Signature<3> = Signature {
    names: ["cluster", "reps", "seed"],
    unnamed: 1,
    takes: "one way of clustering, and then `reps` and `seed` by name",
    example: "`wild(state)` or `wild(state, reps = 9999)`",
};

/// Every estimate takes a pass over all the signs.
const MOST_SIGNS: usize = 200_000_000;

#[derive(Debug)]
struct Wild {
    cluster: Grouping,
    draws: Draws,
}

fn read(name: &str, arguments: &[Argument], scope: &dyn Scope) -> Result<Arc<dyn CovarianceKind>> {
    let [Some(cluster), reps, seed] = SIGNATURE.bind(name, arguments)? else { return Err(SIGNATURE.misuse(name)) };
    Ok(Arc::new(Wild { cluster: Grouping::one(cluster)?, draws: Draws::read(reps, seed, 9999, scope)? }))
}

impl fmt::Display for Wild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wild({}, {})", self.cluster, self.draws)
    }
}

impl CovarianceKind for Wild {
    fn compute(&self, estimation: &Estimation) -> Computed {
        let (Estimation { problem, control, .. }, cluster) = (estimation, &self.cluster);
        let span = cluster.variables[0].span;
        let Some(fit) = estimation.least_squares() else {
            let error = Code::ConflictingKeys
                .error("the wild bootstrap is for least squares without instruments")
                .at(span)
                .hint(format!("`se: jackknife({cluster})` works with any estimator, and also suits few clusters"));
            let reduced =
                "to test for no effect, bootstrap the reduced form: the outcome on the instruments and controls";
            return Err((!problem.endogenous.is_empty())
                .then_some(reduced)
                .into_iter()
                .fold(error, Diagnostic::hint)
                .into());
        };
        let (clusters, Draws { reps, seed }) = (estimation.clusters[0], self.draws);
        let count = problem.singletons.counted_levels(clusters).len();
        let is_exhaustive = (count as f64).exp2() <= reps as f64;
        let signs = if is_exhaustive {
            Signs::All
        } else {
            if clusters.levels * reps.max(1000) > MOST_SIGNS {
                return Err(Code::Limit
                    .error(format!("{reps} draws for {} clusters are too many", clusters.levels))
                    .at(span)
                    .hint(format!("use fewer `reps`; with thousands of clusters, `cluster({cluster})` is reliable"))
                    .into());
            }
            let words = count * reps.div_ceil(32);
            // A size of 0 keeps this stream apart from those that draw data.
            Signs::Drawn { count: reps, words: Random::new(seed, 0, 0).rows(words, 1 << 32) }
        };
        let (bootstrap, covariance) = WildBootstrap::new(fit, problem, clusters, signs, control)?;
        let extent = Extent { count: if is_exhaustive { 1 << count } else { reps }, is_exhaustive };
        let (cluster, clusters) = (cluster.clone(), count);
        Ok(Box::new(Bootstrapped { covariance, bootstrap, extent, cluster, clusters, known: Mutex::default() }))
    }

    fn describe(&self, words: &Words, labels: &CovarianceLabels) -> String {
        let phrase = if labels.extent.is_exhaustive { resampling::WILD_ALL } else { resampling::WILD_DRAWN };
        words.fill(phrase, &[("clusters", &labels.clusters[0]), ("count", &labels.count)])
    }

    fn in_r(&self, fit: &RFit) -> Option<String> {
        let clustered = Cluster(vec![self.cluster.clone()]).in_r(fit)?;
        Some(format!("wild_bootstrap(model,\n    {clustered},\n    {}, {})", fit.units(true), self.draws))
    }

    fn clusters(&self) -> &[Grouping] {
        std::slice::from_ref(&self.cluster)
    }

    fn suits_few_clusters(&self) -> bool {
        true
    }
}

#[derive(Debug)]
struct Bootstrapped {
    covariance: Covariance,
    bootstrap: WildBootstrap,
    extent: Extent,
    cluster: Grouping,
    clusters: usize,
    /// By the bits of the gradient, value and level. A table, its prose and the lock all ask for the same ones.
    known: Mutex<FxHashMap<Vec<u64>, Inference>>,
}

impl Uncertainty for Bootstrapped {
    fn covariance(&self) -> &Covariance {
        &self.covariance
    }

    fn infer(&self, value: f64, gradient: &[f64], se: f64, level: f64) -> Inference {
        if se == 0.0 {
            return self.covariance.infer(value, gradient, se, level);
        }
        let key: Vec<u64> = gradient.iter().chain(&[value, level]).map(|number| number.to_bits()).collect();
        let known = || locked(&self.known);
        if let Some(inference) = known().get(&key) {
            return *inference;
        }
        let inference = by_inversion(&self.bootstrap.distribution(&self.covariance, gradient, se), value, se, level);
        known().insert(key, inference);
        inference
    }

    fn joint_test(&self, values: &[f64], gradients: &[Vec<f64>]) -> Option<Wald> {
        self.bootstrap.wald(&self.covariance, values, gradients)
    }

    fn require_level(&self, level: f64) -> Result<()> {
        let Bootstrapped { cluster, clusters, .. } = self;
        let by_patterns = (1.0 - *clusters as f64).exp2();
        let by_draws = 1.0 / self.bootstrap.draw_count() as f64;
        let error = if !rejects(by_patterns, level) {
            let subject = format!("the {} sign patterns of {clusters} clusters", 1_u64 << clusters);
            too_few_for(&subject, by_patterns, level).hint(format!("use `se: jackknife({cluster})`, or a lower level"))
        } else if !rejects(by_draws, level) {
            too_few_for(&format!("{} draws", self.extent.count), by_draws, level).hint("raise `reps`")
        } else {
            return Ok(());
        };
        Err(error.at(cluster.variables[0].span))
    }

    fn extent(&self) -> Extent {
        self.extent
    }
}
