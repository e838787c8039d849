//! An ordered model's outcome: its categories, and the chance of each.

use std::sync::Arc;

use super::fitted::Model;
use crate::diagnostic::{Code, Result};
use crate::expr::Estimate;
use crate::frame::{Cell, Frame};
use crate::syntax::{BinaryOp, Expr, ExprKind};

impl Model {
    /// From lowest to highest. Empty unless the model is ordered.
    pub fn categories(&self) -> &[Cell] {
        &self.categories
    }

    /// The index of the cut point below the highest category. A prediction's link is x′b less that.
    pub fn last_cut(&self) -> Option<usize> {
        (!self.categories().is_empty()).then(|| self.parameter_count() - 1)
    }

    pub(super) fn threshold(&self) -> f64 {
        self.last_cut().map_or(0.0, |cut| self.fit.estimates()[cut])
    }

    /// What a prediction is of: the regressand, or the test that an ordered one is in its highest category.
    pub fn predicted(&self, regressand: &Expr) -> Expr {
        let highest = match self.categories().last() {
            None => return regressand.clone(),
            Some(Cell::Number(value)) => ExprKind::Number(*value),
            Some(Cell::Logical(value)) => ExprKind::Logical(*value),
            Some(other) => ExprKind::Text(other.to_string().into()),
        };
        let names_labels = |part: &Expr| {
            matches!(&part.kind, ExprKind::Call(_, arguments)
                if arguments.len() > 2 || arguments.iter().any(|it| it.name.as_deref() == Some("labels")))
        };
        let outcome = if names_labels(regressand) { regressand } else { regressand.unfactored() };
        Expr::binary(BinaryOp::Equal, outcome.clone(), Expr::detached(highest))
    }

    /// The chance of one category, for each row of `at`.
    pub(super) fn chances_of(self: &Arc<Self>, category: &str, at: &Frame) -> Result<Vec<Estimate>> {
        let names: Vec<String> = self.categories().iter().map(Cell::to_string).collect();
        let Some(index) = names.iter().position(|name| name == category) else {
            let error = Code::UnknownName.error(format!("the outcome of `{}` has no category `{category}`", self.name));
            return Err(error.suggest(category, names));
        };
        let cut = |index: usize| Estimate::coefficient(self.clone(), self.coefficients().len() + index);
        let last = cut(names.len() - 2);
        let chance = |link: &Estimate| {
            let above = |index: usize| &(link + &last) - &cut(index);
            match index {
                0 => self.response(&(&cut(0) - &(link + &last))),
                _ if index == names.len() - 1 => self.response(link),
                _ => &self.response(&above(index - 1)) - &self.response(&above(index)),
            }
        };
        Ok(self.predict_link(at)?.iter().map(chance).collect())
    }
}
