//! Finds the terms whose clustered errors rest on too few clusters to be trusted.

use super::fitted::Model;
use super::formula::Grouping;
use super::matrix::factor_of;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::estimate::{self, Factor, Failure, Meat, Problem, Source, rejects};

/// A term whose estimate rests on a few clusters, though the sample may have many.
#[derive(Clone, Debug, PartialEq)]
pub struct FewClusters {
    /// Its index among [`super::Formula::regressor_terms`].
    pub term: usize,
    pub effective: f64,
}

impl Model {
    /// The values of `se` that would serve this model better with `count` clusters of one way.
    pub fn cures_for_few_clusters(&self, way: &Grouping, count: usize) -> Vec<String> {
        let has_enough_signs = rejects((1.0 - count as f64).exp2(), self.spec.level);
        let kinds =
            if self.spec.is_least_squares() && has_enough_signs { &["wild", "jackknife"][..] } else { &["jackknife"] };
        kinds.iter().map(|kind| format!("{kind}({way})")).collect()
    }

    /// The terms that rest on a few of the clusters of one way. They are treatments that few clusters have, or few
    /// lack: a continuous regressor with a long tail is ordinary, unless one cluster has nearly all of it.
    pub fn few_clusters(&self, way: usize, control: &Control) -> Result<Vec<FewClusters>> {
        const FEW: f64 = 5.5;
        const NEARLY_ONE: f64 = 1.2;
        let Ok(covariance) = self.covariance() else { return Ok(Vec::new()) };
        let design = self.design();
        let (problem, clusters) = (design.problem(&self.spec), factor_of(&design.clusters[way]));
        let numbers = match self.fit.regression() {
            Some(regression) => regression.effective_clusters(&problem, covariance, way, clusters, control),
            None if self.coefficients().is_empty() || self.scale().is_none() || self.fit.file().is_some() => Ok(None),
            None => in_least_squares(&problem, clusters, control),
        };
        let Some(numbers) = numbers.map_err(|failure| self.explain(&failure))? else { return Ok(Vec::new()) };
        let is_treatment = |index: usize| {
            let instruments = problem.instruments.iter().filter(|_| problem.endogenous.contains(&index));
            instruments.chain([&problem.regressors[index]]).any(|column| is_mostly_one_value(column, self.nobs()))
        };
        let has_error = |index: &usize| !self.lacks(*index) && covariance.variance(&self.unit(*index)).is_ok();
        let indices: Vec<usize> = (0..self.coefficients().len()).filter(has_error).collect();
        let mut few = Vec::new();
        for run in indices.chunk_by(|&a, &b| self.coefficients()[a].term == self.coefficients()[b].term) {
            // The median, so that one rare level does not speak for a whole factor.
            let mut run = run.to_vec();
            run.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
            let median = run[run.len() / 2];
            let effective = numbers[median];
            let is_few = effective < FEW.min(self.cluster_counts()[way] as f64 / 2.0);
            if let Some(term) = self.coefficients()[median].term
                && is_few
                && (effective < NEARLY_ONE || is_treatment(median))
            {
                few.push(FewClusters { term, effective });
            }
        }
        Ok(few)
    }
}

/// The effective numbers depend mostly on the design, so least squares speaks for a fit that is no regression.
fn in_least_squares(
    problem: &Problem,
    clusters: Factor,
    control: &Control,
) -> std::result::Result<Option<Vec<f64>>, Failure> {
    let mut linear = Problem { family: None, ..problem.clone() };
    if !problem.categories.is_empty() {
        linear.regressors.push(Source::Ones);
    }
    let fit = estimate::fit(&linear, control)?;
    let covariance = fit.covariance(&linear, &|scores| Meat::clustered(scores, &[clusters]), control)?;
    fit.effective_clusters(&linear, &covariance, 0, clusters, control)
}

/// Whether one value fills at least half of a column, as in any dummy.
fn is_mostly_one_value(column: &Source, rows: usize) -> bool {
    let mut values = column.to_vec(rows);
    let middle = *values.select_nth_unstable_by(rows / 2, f64::total_cmp).1;
    2 * values.iter().filter(|value| **value == middle).count() >= rows
}
