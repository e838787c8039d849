//! A model's design with other values in one column of its data.

use std::sync::Arc;

use super::covariance_kind::Redesign;
use super::fitted::Model;
use super::layout::Coefficient;
use super::matrix::DesignMatrix;
use crate::control::Control;
use crate::diagnostic::{Code, Result};
use crate::estimate::Source;
use crate::expr::Env;
use crate::frame::{Column, Frame, Variable};
use crate::syntax::Expr;

impl Redesign for Model {
    fn columns_reading(&self, name: &Arc<str>) -> Result<Vec<usize>> {
        let plan = &self.plan;
        let error = |message: String, hint: &str| Err(Code::Estimation.error(message).hint(hint));
        if self.spec.has_instruments() {
            let hint = "permute the instrument in the reduced form: a regression of the outcome on it";
            return error(format!("`{}` has instruments, so `{name}` cannot be permuted", self.name), hint);
        }
        let reads = |variable: &usize| plan.variable(*variable).1.names().contains(name);
        let others = plan.absorbed.iter().flatten().chain(&plan.slopes).chain(&plan.offsets).chain(&plan.weights);
        if let Some(other) = others.chain([&plan.regressand]).copied().find(reads) {
            let message = format!("`{name}` cannot be permuted, since `{}` reads it", plan.variable(other).0);
            return error(message, "only regressors may read it: not the outcome, weights, offsets or fixed effects");
        }
        let reading: Vec<usize> = (0..plan.regressor_count).filter(reads).collect();
        // A lag or a group's mean has become a column of the sample, which would keep its old values.
        let is_stored = |part: &Expr| {
            part.as_name().is_none()
                && part.names().contains(name)
                && self.sample_frame.get(&part.to_string()).is_some()
        };
        if let Some(&stale) = reading.iter().find(|&&variable| plan.variable(variable).1.parts().any(is_stored)) {
            let message =
                format!("`{name}` cannot be permuted, since `{}` reads other rows of it", plan.variable(stale).0);
            return error(message, "a term may read only its own row's treatment");
        }
        let is_moved = |column: &Coefficient| column.parts.iter().any(|part| reading.contains(&part.regressor));
        let moved: Vec<usize> =
            (0..self.coefficients().len()).filter(|&it| is_moved(&self.coefficients()[it])).collect();
        if moved.is_empty() {
            let message = format!("`{name}` is in no term of `{}`, so permuting it would change nothing", self.name);
            return error(message, "name the column of the treatment that the formula uses");
        }
        Ok(moved)
    }

    fn columns_under(&self, name: &Arc<str>, values: Column, columns: &[usize]) -> Result<Vec<Vec<f64>>> {
        let (rows, control) = (values.len(), Control::default());
        let columns: Vec<Coefficient> = columns.iter().map(|&column| self.coefficients()[column].clone()).collect();
        let (mut frame, mut variables) = (Frame::new("", rows), vec![Vec::new(); self.plan.regressor_count]);
        frame.put(Variable::new(name.clone(), values));
        for index in columns.iter().flat_map(|column| &column.parts).map(|part| part.regressor) {
            if !variables[index].is_empty() {
                continue;
            }
            let frozen = self.frozen_at(index);
            for other in frozen.names().iter().filter(|read| *read != name).filter_map(|it| self.sample_frame.get(it)) {
                frame.put(Variable::new(other.name.clone(), other.column()?));
            }
            variables[index] =
                self.recode(&self.regressors()[index], Env::new(&control, Some(&frame)).columns(&frozen)?)?;
        }
        let filled = |source: &Source| source.to_vec(rows);
        Ok(DesignMatrix::new(&columns, variables, |_| None).sources(&columns).iter().map(filled).collect())
    }
}
