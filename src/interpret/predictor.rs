//! Predictions at typical values of the original variables, for plots.

use std::sync::Arc;

use super::request::{locate, setting_for};
use super::variables::{Break, Level, ModelVariables, Named, Setting, Shape, changed, merged};
use crate::diagnostic::{At, Diagnostic, Result, Spanned};
use crate::expr::Estimate;
use crate::frame::Cell;
use crate::model::Model;

/// A model as a function of its original variables: `age`, where the formula has `age + agesq`.
pub struct Predictor {
    variables: ModelVariables,
}

impl Predictor {
    /// `varied` names the columns that the caller will set. A derived one among them is then not seen through, unless
    /// its source is in the model too.
    pub fn new(model: &Arc<Model>, varied: &[Arc<str>]) -> Result<Predictor> {
        let named = Named { columns: varied.into(), valued: varied.into() };
        Ok(Predictor { variables: ModelVariables::new(model, model.sample_frame(), &named)? })
    }

    /// Every original variable in the formula's order, with its typical value.
    pub fn typical(&self) -> Vec<(Arc<str>, Cell)> {
        let cells = self.variables.cells(&self.variables.typical, |_| true).into_iter();
        cells.filter(|(name, _)| self.variables.find(name).is_some()).collect()
    }

    /// Whether the variable has levels, and so no values between them.
    pub fn is_discrete(&self, name: &Spanned<String>) -> Result<bool> {
        Ok(self.variables[locate(&self.variables, name)?.1].levels().is_some())
    }

    /// The variable's levels, or a round low and high value.
    pub fn contrasting(&self, name: &Spanned<String>) -> Result<Vec<Cell>> {
        let (original, index) = locate(&self.variables, name)?;
        let cells = |values: Vec<f64>| values.into_iter().map(|value| self.variables.original(original).cell_of(value));
        let cell = |level: &Level| match level {
            Level::Value(cell) | Level::Bin(_, cell) => Some(cell.clone()),
            Level::Members(_) => None,
        };
        Ok(match &self.variables[index].shape {
            Shape::Number(spread) => cells(spread.low_and_high().into()).collect(),
            Shape::Levels(levels) => {
                let own: Option<Vec<Cell>> = levels.all[..levels.observed].iter().map(cell).collect();
                own.unwrap_or_else(|| cells(vec![0.0, 1.0]).collect())
            }
        })
    }

    /// Pairs of values between which the predictions jump, from left to right.
    pub fn breaks(&self, name: &Spanned<String>) -> Result<Vec<[f64; 2]>> {
        Ok(self.variables[locate(&self.variables, name)?.1].breaks.iter().map(Break::sides).collect())
    }

    /// x′b for each of `values` of one variable, with `others` as given and the rest typical. What follows from the
    /// variable moves with it. There is none where `others` put the variable on the far side of a cutoff.
    pub fn along(
        &mut self,
        name: &Spanned<String>,
        values: &[Cell],
        others: &[(Spanned<String>, Cell)],
    ) -> Result<Vec<Option<Estimate>>> {
        let fixed = others.iter().map(|(name, cell)| self.setting(name, cell)).collect::<Result<Vec<_>>>()?;
        let settings = values.iter().map(|cell| self.setting(name, cell)).collect::<Result<Vec<_>>>()?;
        let (variables, index, fixed) = (&self.variables, locate(&self.variables, name)?.1, merged(&fixed, &[]));
        let base = variables.nearest_supported(&variables.typical, &fixed);
        let mut followers = variables.followers(index);
        followers.retain(|follower| fixed.iter().all(|(other, _)| other != follower));
        let at =
            |&(_, setting): &(usize, Setting)| changed(&base, &variables.with_followers(index, setting, &followers));
        let profiles: Vec<_> = settings.iter().map(at).collect();
        let links = variables.predict(&profiles).map_err(Diagnostic::detached)?;
        let [low, high] = variables.range_with(index, &base);
        let exists = |setting: Setting| setting.number().is_none_or(|value| low <= value && value <= high);
        Ok(links.into_iter().zip(settings).map(|(link, (_, setting))| exists(setting).then_some(link)).collect())
    }

    fn setting(&mut self, name: &Spanned<String>, cell: &Cell) -> Result<(usize, Setting)> {
        let (original, index) = locate(&self.variables, name)?;
        let setting = match (self.variables[index].spread(), cell.number()) {
            (Some(_), Some(value)) => Setting::Number(value),
            _ => setting_for(&mut self.variables, original, index, cell, None).at(name.span)?,
        };
        Ok((index, setting))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::Control;
    use crate::diagnostic::Span;
    use crate::frame::{Column, Frame, Variable};
    use crate::model::{Formula, Spec};
    use crate::syntax::Expr;

    #[test]
    fn a_curve_moves_a_files_own_square_with_its_source() {
        let mut frame = Frame::new("d", 9);
        let column = |of: fn(f64) -> f64| Column::from_numbers((0..9).map(|x| of(x.into())).collect());
        frame.insert(Variable::new("x", column(|x| x)));
        frame.insert(Variable::new("xsq", column(|x| x * x)));
        frame.insert(Variable::new("y", column(|x| 1.0 + 2.0 * x - 0.5 * x * x)));
        let formula = Formula::additive(Expr::name("y"), [Expr::name("x"), Expr::name("xsq")]);
        let model = Model::fit("m", Spec::new(formula), Arc::new(frame), &Control::default()).unwrap();

        let (mut predictor, x) = (Predictor::new(&model, &[]).unwrap(), Spanned::new("x".into(), Span::NOWHERE));
        assert_eq!(predictor.typical(), [("x".into(), Cell::Number(4.0))]);
        let curve = predictor.along(&x, &[0.0, 4.0, 8.0].map(Cell::Number), &[]).unwrap();
        for (prediction, expected) in curve.into_iter().zip([1.0, 1.0, -15.0]) {
            assert!((prediction.unwrap().value - expected).abs() < 1e-9);
        }
    }
}
