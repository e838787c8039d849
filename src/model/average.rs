//! The mean prediction over the sample, with some of its values changed.

use std::sync::Arc;

use super::fitted::Model;
use crate::diagnostic::Result;
use crate::expr::Estimate;
use crate::frame::Frame;
use crate::syntax::Expr;

impl Model {
    /// The weighted mean of the predictions for the rows that `counts`. `rows` has one for each row of the sample, which
    /// keeps that row's fixed effects. The expressions are as for [`Model::predict_link_through`].
    ///
    /// The gradient lets the fixed effects follow the coefficients, as they do in the fit. Their own noise is left out,
    /// and all but cancels in a difference of two such means.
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
        let mut values = vec![0.0; links.len()];
        for (column, source) in profiles.matrix.sources(self.coefficients()).iter().enumerate() {
            source.fill(0, &mut values);
            gradient[column] = mean_of(&values);
            if absorbs && let Some(within) = self.within_column(column) {
                problem.regressors[column].fill(0, &mut values);
                gradient[column] -= mean_of(&values) - mean_of(&within);
            }
        }
        if let Some(cut) = self.last_cut() {
            gradient[cut] = -slopes.iter().sum::<f64>() / total;
        }
        Ok(Estimate::new(self.clone(), sum / total, gradient))
    }
}
