//! The mean prediction over the sample, with some of its values changed.

use std::sync::Arc;

use super::fitted::Model;
use super::matrix::factor_of;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::estimate::unit;
use crate::expr::Estimate;
use crate::frame::Frame;
use crate::syntax::Expr;

impl Model {
    /// The weighted mean of the predictions for the rows that `counts`. `rows` has one for each row of the sample, which
    /// keeps that row's fixed effects. The expressions are as for [`Model::predict_link_through`].
    ///
    /// The gradient lets the fixed effects follow the coefficients, as they do in the fit. Where the link is curved,
    /// their own noise does not cancel in a difference of two such means, so it ends with its slope in each row's effects.
    pub fn average_through(
        self: &Arc<Self>,
        regressors: &[Expr],
        offsets: &[Expr],
        rows: &Frame,
        counts: &dyn Fn(usize) -> bool,
    ) -> Result<Estimate> {
        let design = self.design();
        let (inverse, problem) = (self.link()?.inverse, design.problem(&self.spec));
        let profiles = self.profiles_through(regressors, offsets, rows)?;
        let mut links = self.links(&profiles);
        if !problem.absorbed.is_empty() {
            links.iter_mut().enumerate().for_each(|(row, link)| *link += problem.effect_at(self.fit.effects(), row));
        }
        let weights = self.sample_weights();
        let (mut total, mut sum, mut slopes) = (0.0, 0.0, vec![0.0; links.len()]);
        for row in (0..links.len()).filter(|row| counts(*row)) {
            let (weight, (mean, slope)) = (weights.as_ref().map_or(1.0, |weights| weights[row]), inverse(links[row]));
            (total, sum, slopes[row]) = (total + weight, sum + weight * mean, weight * slope);
        }
        let mean_of =
            |values: &[f64]| slopes.iter().zip(values).map(|(slope, value)| slope * value).sum::<f64>() / total;

        let absorbs = !problem.absorbed.is_empty();
        let mut gradient = vec![0.0; self.parameter_count() + usize::from(absorbs)];
        let linearised = match absorbs && self.fit.regression().is_none() {
            true => self.fit.linearised(&problem, &Control::default()).map_err(|failure| self.explain(&failure))?,
            false => None,
        };
        let within = |column: usize| match &linearised {
            Some(linearised) => Some(linearised.within(&unit(self.coefficients().len(), column))),
            None => self.within_column(column),
        };
        let mut values = vec![0.0; links.len()];
        for (column, source) in profiles.matrix.sources(self.coefficients()).iter().enumerate() {
            source.fill(0, &mut values);
            gradient[column] = mean_of(&values);
            if absorbs && let Some(within) = within(column) {
                problem.regressors[column].fill(0, &mut values);
                gradient[column] -= mean_of(&values) - mean_of(&within);
            }
        }
        if let Some(cut) = self.last_cut() {
            gradient[cut] = -slopes.iter().sum::<f64>() / total;
        }
        if absorbs && problem.family.is_some() {
            gradient.extend(slopes.iter().map(|slope| slope / total));
        }
        Ok(Estimate::new(self.clone(), sum / total, gradient))
    }

    /// How many times larger the noise in absorbed effects makes the variance of such means. Errors that resample, or
    /// that sum over time or space, take the ratio of their clusters or rows.
    pub(super) fn effect_noise_ratio(&self, gradient: &[f64]) -> Result<f64> {
        let slopes = gradient.get(self.parameter_count() + 1..).unwrap_or_default();
        if self.plan.absorbed.is_empty() || slopes.is_empty() {
            return Ok(1.0);
        }
        let (design, control) = (self.design(), Control::default());
        let problem = design.problem(&self.spec);
        let clusters: Vec<_> = design.clusters.iter().map(factor_of).collect();
        let clusters = Some(&clusters[..]).filter(|_| !self.has_classical_errors());
        let ratio = self.fit.linearised(&problem, &control).and_then(|linearised| {
            linearised.map_or(Ok(1.0), |it| {
                it.variance_ratio(&gradient[..self.coefficients().len()], slopes, clusters, &control)
            })
        });
        let ratio = ratio.map_err(|failure| self.explain(&failure))?;
        Ok(if ratio.is_finite() && ratio > 0.0 { ratio } else { 1.0 })
    }
}
