//! The strength of instruments.

use super::auxiliary::{CovarianceOf, test_last};
use super::failure::Result;
use super::fitting::fit;
use super::problem::Problem;
use crate::control::Control;

/// The F statistic of the excluded instruments in the first stage of the endogenous regressor `column`. With several
/// such regressors it is Sanderson and Windmeijer's conditional F, for what the others' first stages leave of this
/// one's. `None` where there is no test.
pub fn first_stage_f(
    problem: &Problem,
    column: usize,
    covariance: &CovarianceOf,
    control: &Control,
) -> Result<Option<f64>> {
    let mut outcome = problem.values_of(&problem.regressors[column]);
    let others = problem.endogenous.len() - 1;
    if others > 0 {
        let endogenous = problem.endogenous.start..problem.endogenous.end - 1;
        let mut partial = Problem { outcome: &outcome, offset: None, endogenous, ..problem.clone() };
        partial.regressors.remove(column);
        outcome = partial.residuals(&fit(&partial, control)?);
    }
    let exogenous = problem.regressors.len() - problem.endogenous.len();
    let wald = test_last(&problem.on_instruments(&outcome), exogenous, covariance, control)?;
    let wald = wald.filter(|wald| wald.restrictions > others);
    Ok(wald.map(|wald| wald.statistic * (wald.restrictions as f64 / (wald.restrictions - others) as f64)))
}
