//! The cluster jackknife: the spread of the estimates that leave out one cluster each.

use std::fmt;
use std::sync::Arc;

use super::arguments::Signature;
use super::refitting::Units;
use crate::diagnostic::Result;
use crate::estimate::{Reference, Unsupported};
use crate::expr::Scope;
use crate::model::covariance_kind::{Computed, CovarianceKind, CovarianceLabels, CovarianceSyntax, Estimation, RFit};
use crate::model::formula::Grouping;
use crate::syntax::Argument;
use crate::words::{Words, resampling};

pub const SYNTAX: CovarianceSyntax = CovarianceSyntax { names: &["jackknife"], read };

const SIGNATURE: Signature<1> = Signature {
    names: ["cluster"],
    unnamed: 1,
    takes: "one way of clustering",
    example: "`jackknife(state)`, or `jackknife(row())` to leave out a row at a time",
};

#[derive(Debug)]
struct Jackknife(Grouping);

fn read(name: &str, arguments: &[Argument], _: &dyn Scope) -> Result<Arc<dyn CovarianceKind>> {
    let [Some(cluster)] = SIGNATURE.bind(name, arguments)? else { return Err(SIGNATURE.misuse(name)) };
    Ok(Arc::new(Jackknife(Grouping::one(cluster)?)))
}

impl fmt::Display for Jackknife {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "jackknife({})", self.0)
    }
}

impl CovarianceKind for Jackknife {
    fn compute(&self, estimation: &Estimation) -> Computed {
        let clusters = Units::of(estimation)?;
        let count = clusters.counted.len() as f64;
        let (start, replicates) = clusters.replicates((clusters.count, 1), &|cluster| vec![(cluster, -1.0)])?;
        let blame = |cluster| Unsupported::Cluster { way: 0, row: clusters.first_row(cluster) };
        let mut covariance = start.of_replicates(&replicates, (count - 1.0) / count, &blame);
        covariance.reference = Reference::Student(count - 1.0);
        Ok(Box::new(covariance))
    }

    fn describe(&self, words: &Words, labels: &CovarianceLabels) -> String {
        words.fill(resampling::JACKKNIFE, &[("clusters", &labels.clusters[0])])
    }

    fn in_r(&self, fit: &RFit) -> Option<String> {
        Some(format!("jackknife(model, rows, {})", fit.units(true)))
    }

    fn clusters(&self) -> &[Grouping] {
        std::slice::from_ref(&self.0)
    }

    fn suits_few_clusters(&self) -> bool {
        true
    }
}
