//! A model of a time series: breaks, forecasts and multipliers.

mod breaks;
mod forecast;
mod histories;
mod multipliers;
mod patterns;
mod time;

use std::sync::Arc;

pub use forecast::{Feedback, Outlook};
pub use multipliers::{lag_of, lagged_columns};

use super::fitted::Model;
use crate::diagnostic::Result;
use crate::expr::{Estimate, Forecast, ForecastRequest, Scope, Serial, Test, Timing};
use crate::syntax::Expr;

impl Serial for Model {
    fn break_test(&self, at: Option<&Expr>, trim: f64, timing: Timing, scope: &dyn Scope) -> Result<Test> {
        breaks::test(self, at, trim, timing, scope)
    }

    fn forecast(self: Arc<Self>, request: &ForecastRequest, scope: &dyn Scope) -> Result<Forecast> {
        forecast::forecast(&self, request, scope)
    }

    fn cumulative(self: Arc<Self>, x: &Expr, periods: Option<i32>) -> Result<Estimate> {
        multipliers::cumulative(&self, x, periods)
    }
}
