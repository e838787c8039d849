//! Newey and West's errors, which allow for autocorrelation in a series with one row a period.

use std::fmt;
use std::sync::Arc;

use super::arguments::TimeAndLag;
use crate::diagnostic::{At, Code, Result};
use crate::estimate::Meat;
use crate::expr::Scope;
use crate::model::covariance_kind::{
    Computed, Correction, CovarianceKind, CovarianceLabels, CovarianceSyntax, Estimation, RFit,
};
use crate::syntax::{Argument, Expr};
use crate::words::{Words, models, resampling};

pub const SYNTAX: CovarianceSyntax = CovarianceSyntax { names: &["newey_west"], read };

#[derive(Debug)]
struct NeweyWest(TimeAndLag);

fn read(name: &str, arguments: &[Argument], scope: &dyn Scope) -> Result<Arc<dyn CovarianceKind>> {
    let example = "`newey_west(year)` or `newey_west(year, lag = 4)`";
    Ok(Arc::new(NeweyWest(TimeAndLag::read(name, example, arguments, scope)?)))
}

impl NeweyWest {
    /// Stock and Watson's truncation parameter is 0.75 T^(1/3), rounded up. It is the first lag that has no weight.
    fn lag_for(&self, rows: usize) -> usize {
        self.0.lag.unwrap_or_else(|| (1..).take_while(|lag: &usize| 64 * lag.pow(3) < 27 * rows).count())
    }

    /// The sample's rows from earliest to latest.
    fn time_order(&self, estimation: &Estimation, lag: usize) -> Result<Vec<u32>> {
        let (time, column, rows) = (&self.0.time, &estimation.columns[0], estimation.rows);
        let times = estimation.numbers(0, time, "the time")?;
        let singletons = estimation.problem.singletons;
        let mut order: Vec<u32> = (0..times.len() as u32).filter(|&row| !singletons.contains(row as usize)).collect();
        if lag >= order.len() {
            return Err(Code::Estimation
                .error(format!("a lag of {lag} is too long for a sample of {} rows", order.len()))
                .hint("a common choice is near the fourth root of the number of rows"));
        }
        order.sort_by(|&first, &second| times[first as usize].total_cmp(&times[second as usize]));
        let mut neighbours = order.windows(2).map(|pair| (pair[0] as usize, pair[1] as usize));
        let Some((first, second)) = neighbours.find(|&(first, second)| times[first] == times[second]) else {
            return Ok(order);
        };
        let (value, first, second) = (column.cell(first), rows.describe(first), rows.describe(second));
        Err(Code::Estimation
            .error(format!("the time `{time}` is repeated: it is {value} in {first} and in {second}"))
            .hint("Newey–West errors need one row a period; for a panel, use `cluster(…)` or `driscoll_kraay(…)`"))
    }
}

impl fmt::Display for NeweyWest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "newey_west({}{})", self.0.time, self.0.lag_argument())
    }
}

impl CovarianceKind for NeweyWest {
    fn compute(&self, estimation: &Estimation) -> Computed {
        let lag = self.lag_for(estimation.problem.counted_rows());
        let order = self.time_order(estimation, lag).at(self.0.time.span)?;
        estimation.sandwich(&|scores| Meat::newey_west(scores, &order, lag))
    }

    fn correction(&self) -> Option<Correction> {
        Some(Correction::Serial)
    }

    fn describe(&self, words: &Words, labels: &CovarianceLabels) -> String {
        let lag = self.lag_for(labels.rows);
        let errors = words.fill_for_count(models::NEWEY_WEST, lag, &[("lag", &lag), ("time", &labels.variables[0])]);
        if self.0.lag.is_some() { errors } else { words.fill(resampling::NEWEY_WEST_BY_RULE, &[("errors", &errors)]) }
    }

    fn in_r(&self, fit: &RFit) -> Option<String> {
        let (rows, mut time) = (fit.counted_rows(), format!("rows${}", fit.variables.first()?));
        let lag = self.0.lag.map_or(format!("ceiling(0.75 * {rows}^(1/3)) - 1"), |lag| lag.to_string());
        if fit.has_singletons {
            time = format!("ifelse(is_counted(model), {time}, Inf)");
        }
        Some(format!(
            "sandwich::NeweyWest(model, lag = {lag}, order.by = {time}, prewhite = FALSE) * {rows} / residual_df(model)"
        ))
    }

    fn variables(&self) -> &[Expr] {
        std::slice::from_ref(&self.0.time)
    }
}
