//! The augmented Dickey–Fuller test.

use super::covariance::Meat;
use super::dense::{polynomial, unit};
use super::distribution::normal_cdf;
use super::failure::Result;
use super::fitting::fit;
use super::problem::{Problem, Source};
use crate::control::Control;

/// What the series returns to, if it has no unit root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deterministic {
    Zero,
    Constant,
    Trend,
}

/// The classical t statistic of the last level, in a regression of the change on it and on `lags` earlier changes.
/// `None` if the series has no noise. It must be longer than `lags + 1`.
pub fn dickey_fuller(series: &[f64], lags: usize, terms: Deterministic, control: &Control) -> Result<Option<f64>> {
    let changes: Vec<f64> = series.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let rows = changes.len() - lags;
    let trend: Vec<f64> = (0..rows).map(|row| row as f64).collect();
    let mut regressors = match terms {
        Deterministic::Zero => Vec::new(),
        Deterministic::Constant => vec![Source::Ones],
        Deterministic::Trend => vec![Source::Ones, Source::Values(&trend)],
    };
    regressors.extend((0..lags).map(|start| Source::Values(&changes[start..start + rows])));
    let level = regressors.len();
    regressors.push(Source::Values(&series[lags..lags + rows]));
    let problem = Problem::new(&changes[lags..], regressors);
    let fit = fit(&problem, control)?;
    let variance = fit.covariance(&problem, &Meat::classical, control)?.variance(&unit(level + 1, level));
    Ok(variance.ok().filter(|variance| *variance > 0.0).map(|variance| fit.coefficients[level] / variance.sqrt()))
}

impl Deterministic {
    /// By the polynomials of MacKinnon (1994), "Approximate asymptotic distribution functions for unit-root and
    /// cointegration tests": one for the lower tail and one for the rest. They hold between their turning points.
    pub fn p_value(self, statistic: f64) -> f64 {
        let ([least, switch, most], lower, upper) = match self {
            Deterministic::Zero => {
                ([-19.04, -1.04, f64::INFINITY], [0.6344, 1.2378, 0.032496], [0.4797, 0.93557, -0.06999, 0.033066])
            }
            Deterministic::Constant => {
                ([-18.83, -1.61, 2.74], [2.1659, 1.4412, 0.038269], [1.7339, 0.93202, -0.12745, -0.010368])
            }
            Deterministic::Trend => {
                ([-16.18, -2.89, 0.7], [3.2512, 1.6047, 0.049588], [2.5261, 0.61654, -0.37956, -0.060285])
            }
        };
        if statistic > most {
            return 1.0;
        }
        normal_cdf(polynomial(if statistic <= switch { &lower[..] } else { &upper }, statistic.max(least)))
    }
}
