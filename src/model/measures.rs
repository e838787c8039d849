//! What a fitted model says of itself as a whole, and of each row of its sample.

use std::sync::Arc;

use super::fitted::Model;
use crate::control::locked;
use crate::expr::Measure;
use crate::frame::{Column, MISSING};

impl Model {
    pub fn nobs(&self) -> usize {
        self.sample.count()
    }

    /// `None` when this kind of model has no such measure, or it is undefined.
    pub fn measure(&self, measure: Measure) -> Option<f64> {
        let value = self.measure_of_fit(measure).or_else(|| match measure {
            _ if self.file().is_some() => None,
            Measure::Nobs => Some(self.nobs() as f64),
            Measure::Aic => self.information_criterion(2.0),
            Measure::Bic => self.information_criterion(libm::log(self.nobs() as f64)),
            Measure::DfResidual => Some(self.residual_df()),
            Measure::Clusters => self.cluster_counts().into_iter().min().map(|count| count as f64),
            _ => self.findings()?.measure(measure),
        });
        value.filter(|value| value.is_finite())
    }

    fn measure_of_fit(&self, measure: Measure) -> Option<f64> {
        let answers = || locked(&self.measures);
        let known = answers().iter().find(|(asked, _)| *asked == measure).map(|(_, value)| *value);
        known.unwrap_or_else(|| {
            let value = self.fit.measure(measure, &self.design().problem(&self.spec));
            answers().push((measure, value));
            value
        })
    }

    /// As in R, least squares counts its variance among the parameters.
    fn information_criterion(&self, penalty: f64) -> Option<f64> {
        let counted = if self.spec.formula.absorbed.is_empty() {
            self.parameter_count() - self.fit.dropped().len()
        } else {
            self.nobs() - self.fit.residual_df() + self.fit.named_parameters().len()
        };
        let count = counted + usize::from(self.spec.estimator.is_projection());
        Some(penalty * count as f64 - 2.0 * self.measure(Measure::LogLikelihood)?)
    }

    /// Rows less parameters, absorbed ones included.
    pub fn residual_df(&self) -> f64 {
        self.fit.residual_df() as f64
    }

    /// For each way of clustering.
    pub fn cluster_counts(&self) -> Vec<usize> {
        self.cluster_counts.clone()
    }

    /// For each row of the sample: x′b, with offsets and fixed effects.
    fn sample_links(&self) -> Vec<f64> {
        let mut links = self
            .design()
            .problem(&self.spec)
            .predictors(&self.fit.estimates()[..self.coefficients().len()], self.fit.effects());
        if self.last_cut().is_some() {
            links.iter_mut().for_each(|link| *link -= self.threshold());
        }
        links
    }

    /// For each row of the sample, on the scale of the regressand. Missing if the model makes no predictions.
    pub fn sample_fitted(&self) -> Arc<Vec<f64>> {
        self.fitted.get().unwrap_or_else(|| {
            let (mut values, link) = (self.sample_links(), self.spec.estimator.link());
            values.iter_mut().for_each(|value| *value = link.map_or(MISSING, |link| (link.inverse)(*value).0));
            self.fitted.keep(values, 8 * self.nobs())
        })
    }

    /// For each row of the sample: the regressand less the fitted value.
    pub fn sample_residuals(&self) -> Arc<Vec<f64>> {
        Arc::new(
            self.sample_regressand().iter().zip(self.sample_fitted().iter()).map(|(y, fitted)| y - fitted).collect(),
        )
    }

    /// For each row of the sample. An ordered outcome is 1 in its highest category, which is what is predicted.
    pub fn sample_regressand(&self) -> Arc<Vec<f64>> {
        match self.categories().len() {
            0 => self.design().regressand.clone(),
            count => Arc::new(self.design().regressand.iter().map(|&y| f64::from(y as usize == count - 1)).collect()),
        }
    }

    /// For each row of the sample.
    pub fn sample_weights(&self) -> Option<Arc<Vec<f64>>> {
        self.plan.weights.and_then(|_| self.design().weights.clone())
    }

    /// A coefficient's column of the design, for each row of the sample.
    pub fn design_column(&self, coefficient: usize) -> Column {
        Column::from_numbers(self.design().problem(&self.spec).regressors[coefficient].to_vec(self.nobs()))
    }

    /// The same column less what the fixed effects explain of it, under a generalised model's final weights.
    pub fn within_column(&self, coefficient: usize) -> Option<Vec<f64>> {
        self.fit.within(&self.design().problem(&self.spec), coefficient)
    }
}
