//! What a forecast is asked for, and what it gives.

use std::sync::Arc;

use super::uncertain::Estimate;
use crate::frame::Column;
use crate::syntax::Expr;

/// The arguments `time` and `step`, as `lag` takes them.
#[derive(Clone, Copy, Default)]
pub struct Timing<'a> {
    pub time: Option<&'a Expr>,
    pub step: Option<&'a Expr>,
}

pub struct ForecastRequest<'a> {
    pub horizon: usize,
    pub timing: Timing<'a>,
    /// The future values of other variables: one for each period, or one for all.
    pub given: Vec<(Arc<str>, Column)>,
}

pub const LONGEST_HORIZON: usize = 1000;

pub struct Forecast {
    /// One for each period ahead. Their uncertainty includes the future noise.
    pub steps: Vec<Estimate>,
    /// The regressand in the sample, from earliest to latest.
    pub history: Vec<f64>,
    /// The time, with its values in the history and then in the future, if those follow.
    pub times: Option<(Expr, Column)>,
}
