//! Predictions at rows other than the sample's.

use std::sync::Arc;

use indexmap::IndexSet;

use super::estimator::{Link, Scale};
use super::fitted::Model;
use super::layout::{Coding, Regressor};
use super::matrix::DesignMatrix;
use crate::control::Control;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::estimate::Source;
use crate::expr::{Env, Estimate, Fitted};
use crate::frame::{Cell, Column, Factor, Frame, MISSING, MISSING_CODE};
use crate::syntax::Expr;

/// The design and the offset at some profiles.
pub(super) struct Profiles {
    pub matrix: DesignMatrix,
    /// [`MISSING`] for a profile that lacks a value.
    offsets: Vec<f64>,
}

impl Model {
    /// An error if the model makes no predictions.
    pub fn link(&self) -> Result<Link> {
        let estimator = &self.spec.estimator;
        let error = || Code::Prediction.error(format!("`{}` makes no predictions, being `{estimator}`", self.name));
        estimator.link().ok_or_else(error)
    }

    /// What x′b measures. `None` if the model makes no predictions.
    pub fn scale(&self) -> Option<Scale> {
        Some(self.spec.estimator.link()?.scale)
    }

    /// The sample's rows of the data. Each part of the formula that is not a function of its own row (a lag, a group
    /// mean, a residual) is one more column here, named as it is spelled.
    pub fn sample_frame(&self) -> &Frame {
        &self.sample_frame
    }

    /// The regressand, a regressor's `expr`, an offset or an instrument as a row-wise function of the columns of
    /// [`Model::sample_frame`], with its constants frozen. It evaluates with an empty scope. Any other expression is
    /// returned as it is.
    pub fn frozen(&self, variable: &Expr) -> Expr {
        let index = self.plan.variables.get_index_of(variable.to_string().as_str());
        index.map_or_else(|| variable.clone(), |index| self.frozen_at(index))
    }

    /// All that a row must have to be in the sample.
    pub fn variables(&self) -> impl Iterator<Item = &Expr> {
        self.plan.variables.values()
    }

    pub(super) fn frozen_at(&self, index: usize) -> Expr {
        self.frozen[index].as_ref().unwrap_or(self.plan.variable(index).1).clone()
    }

    /// The frozen regressors and offsets.
    fn right_side(&self) -> (Vec<Expr>, Vec<Expr>) {
        let regressors = (0..self.plan.regressor_count).map(|index| self.frozen_at(index));
        (regressors.collect(), self.plan.offsets.iter().map(|&index| self.frozen_at(index)).collect())
    }

    /// The columns of [`Model::sample_frame`] that a prediction needs: those that regressors and offsets read.
    pub fn inputs(&self) -> Vec<Arc<str>> {
        let (regressors, offsets) = self.right_side();
        regressors.iter().chain(&offsets).flat_map(Expr::names).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// x′b + offset for each row of `profiles`, which holds the [`Model::inputs`]. Fixed effects are left out, so with
    /// them only differences are estimable. A level that the sample lacks is an error.
    pub fn predict_link(self: &Arc<Self>, profiles: &Frame) -> Result<Vec<Estimate>> {
        let (regressors, offsets) = self.right_side();
        self.predict_link_through(&regressors, &offsets, profiles)
    }

    /// Like [`Model::predict_link`], with other expressions in place of the frozen regressors and offsets.
    pub fn predict_link_through(
        self: &Arc<Self>,
        regressors: &[Expr],
        offsets: &[Expr],
        profiles: &Frame,
    ) -> Result<Vec<Estimate>> {
        let profiles = self.profiles_through(regressors, offsets, profiles)?;
        let sources = profiles.matrix.sources(self.coefficients());
        let links = self.links(&profiles).into_iter().enumerate();
        Ok(links.map(|(row, link)| Estimate::new(self.clone(), link, self.design_row(&sources, row))).collect())
    }

    /// What to add to [`Model::predict_link`] for a least-squares model's fixed effects to take their mean over these
    /// indices in the sample. The sum's uncertainty is that of its distance from the mean prediction there.
    pub fn mean_effect(self: &Arc<Self>, indices: &[u32]) -> Estimate {
        let weights = self.sample_weights();
        let weight = |index: &u32| weights.as_ref().map_or(1.0, |weights| weights[*index as usize]);
        let total: f64 = indices.iter().map(weight).sum();
        let mean =
            |values: &[f64]| indices.iter().map(|index| weight(index) * values[*index as usize]).sum::<f64>() / total;
        let column_mean = |index| self.design_column(index).numbers().map_or(MISSING, |values| mean(values));
        let mut means: Vec<f64> = (0..self.coefficients().len()).map(column_mean).collect();
        means.resize(self.parameter_count(), 0.0);
        let explained: f64 = means.iter().zip(self.fit.estimates()).map(|(mean, slope)| mean * slope).sum();
        let gradient = means.iter().chain(&[1.0]).map(|mean| -mean).collect();
        Estimate::new(self.clone(), mean(&self.sample_fitted()) - explained, gradient)
    }

    /// The inverse link.
    pub fn response(&self, link: &Estimate) -> Estimate {
        self.inverse_link().map_or_else(|| link.clone(), |inverse| link.apply(inverse))
    }

    /// A prediction for each row of `at`; missing where a value is.
    pub(super) fn predictions(&self, at: &Frame) -> Result<Vec<f64>> {
        let inverse = self.link()?.inverse;
        let profiles = self.profiles(at)?;
        let mut links = self.links(&profiles);
        let group_effects = if self.plan.absorbed.is_empty() { Vec::new() } else { self.group_effects(at)? };
        if let [None] = group_effects[..] {
            return Err(Code::Prediction
                .error(format!("`{}` has no estimate of the fixed effects here", self.name))
                .hint("its sample must hold each of these groups, and link them to each other"));
        }
        for (link, groups) in links.iter_mut().zip(&group_effects).filter(|(link, _)| !link.is_nan()) {
            *link = groups.as_ref().map_or(MISSING, |groups| *link + groups.effect);
        }
        let design = (!self.fit.dropped().is_empty()).then(|| self.design());
        let of_sample = design.as_ref().map_or(Vec::new(), |design| design.problem(&self.spec).regressors);
        let sources = profiles.matrix.sources(self.coefficients());
        let is_arbitrary = |row: usize| {
            let mut own = self.design_row(&sources, row);
            // The effects have taken in whatever is constant within their groups.
            if let Some(sample_row) = group_effects.get(row).and_then(|groups| groups.as_ref()?.sample_row) {
                own.iter_mut().zip(self.design_row(&of_sample, sample_row)).for_each(|(own, other)| *own -= other);
            }
            !links[row].is_nan() && !self.fit.is_estimable(self.parameter_part(&own))
        };
        if !self.fit.dropped().is_empty() && (0..links.len()).any(is_arbitrary) {
            return Err(Code::Prediction
                .error(format!("`{}` cannot predict at these values", self.name))
                .hint("the answer would depend on which of its collinear terms was dropped"));
        }
        Ok(links.into_iter().map(|link| if link.is_nan() { link } else { inverse(link).0 }).collect())
    }

    /// Of the weighted sum of the predictions for the rows of `at`.
    pub(super) fn gradient_over(&self, at: &Frame, weights: &[f64]) -> Result<Vec<f64>> {
        let (profiles, inverse) = (self.profiles(at)?, self.link()?.inverse);
        let links = self.links(&profiles);
        let counted = weights.iter().zip(&links).enumerate().filter(|(_, (weight, _))| **weight != 0.0);
        let slopes: Vec<(usize, f64)> = counted.map(|(row, (weight, link))| (row, weight * inverse(*link).1)).collect();
        let mut values = vec![0.0; links.len()];
        let sum = |source: &Source| {
            source.fill(0, &mut values);
            slopes.iter().map(|&(row, slope)| slope * values[row]).sum()
        };
        let mut gradient: Vec<f64> = profiles.matrix.sources(self.coefficients()).iter().map(sum).collect();
        gradient.resize(self.parameter_count(), 0.0);
        if let Some(cut) = self.last_cut() {
            gradient[cut] = -slopes.iter().map(|(_, slope)| slope).sum::<f64>();
        }
        Ok(gradient)
    }

    fn profiles(&self, at: &Frame) -> Result<Profiles> {
        let (regressors, offsets) = self.right_side();
        self.profiles_through(&regressors, &offsets, at)
    }

    pub(super) fn profiles_through(&self, regressors: &[Expr], offsets: &[Expr], at: &Frame) -> Result<Profiles> {
        self.link()?;
        let control = Control::default();
        let env = Env::new(&control, Some(at));
        let mut sums = vec![0.0; at.row_count()];
        let mut gaps = vec![false; at.row_count()];
        let mut evaluate = |expr: &Expr| -> Result<Vec<Column>> {
            let columns = env.columns(expr).map_err(Diagnostic::detached)?;
            gaps.iter_mut().enumerate().for_each(|(row, gap)| *gap |= columns[0].is_missing(row));
            Ok(columns)
        };
        let coded =
            self.regressors().iter().zip(regressors).map(|(regressor, expr)| self.recode(regressor, evaluate(expr)?));
        let matrix = DesignMatrix::new(self.coefficients(), coded.collect::<Result<_>>()?, |_| None);
        for offset in offsets {
            let columns = evaluate(offset)?;
            let values = columns[0].numbers().ok_or_else(|| Code::Prediction.error("an offset must be numeric"))?;
            sums.iter_mut().zip(values.iter()).for_each(|(sum, value)| *sum += value);
        }
        let offsets = sums.into_iter().zip(gaps).map(|(sum, gap)| if gap { MISSING } else { sum }).collect();
        Ok(Profiles { matrix, offsets })
    }

    /// Gives a factor the sample's levels.
    pub(super) fn recode(&self, regressor: &Regressor, columns: Vec<Column>) -> Result<Vec<Column>> {
        let (model, name) = (&self.name, &regressor.name);
        let Coding::Factor { levels } = &regressor.coding else {
            if columns.len() != regressor.coding.width() || columns[0].numbers().is_none() {
                return Err(Code::Prediction.error(format!("`{name}` is numeric in `{model}`, but not here")));
            }
            return Ok(columns);
        };
        let given = columns[0].to_factor();
        let indices = given.levels.iter().map(|level| {
            let is_same =
                |known: &Cell| known == level || known.number().is_some_and(|known| Some(known) == level.number());
            levels.iter().position(is_same).ok_or_else(|| {
                Code::UnknownName
                    .error(format!("`{name}` is never `{level}` in the sample of `{model}`"))
                    .suggest(&level.to_string(), levels.iter().map(Cell::to_string))
            })
        });
        let indices = indices.collect::<Result<Vec<_>>>()?;
        let codes =
            given.codes.iter().map(|&code| indices.get(code as usize).map_or(MISSING_CODE, |&index| index as u32));
        Ok(vec![Column::Factor(Factor { codes: Arc::new(codes.collect()), levels: levels.clone() })])
    }

    pub(super) fn links(&self, profiles: &Profiles) -> Vec<f64> {
        let mut sums = vec![0.0 - self.threshold(); profiles.offsets.len()];
        let mut values = sums.clone();
        for (source, coefficient) in profiles.matrix.sources(self.coefficients()).iter().zip(self.fit.estimates()) {
            source.fill(0, &mut values);
            sums.iter_mut().zip(&values).for_each(|(sum, value)| *sum += coefficient * value);
        }
        sums.iter()
            .zip(&profiles.offsets)
            .map(|(sum, &offset)| if offset.is_nan() { offset } else { sum + offset })
            .collect()
    }

    /// With absorbed effects it ends in one more 1, for the intercept that they hide. A gradient can then tell a level,
    /// which depends on that, from a difference, which does not.
    fn design_row(&self, sources: &[Source], row: usize) -> Vec<f64> {
        let mut values = vec![0.0; self.parameter_count()];
        self.last_cut().into_iter().for_each(|cut| values[cut] = -1.0);
        values.extend((!self.plan.absorbed.is_empty()).then_some(1.0));
        sources.iter().zip(values.chunks_mut(1)).for_each(|(source, value)| source.fill(row, value));
        values
    }
}
