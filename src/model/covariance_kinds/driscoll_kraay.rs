//! Driscoll and Kraay's errors, for a panel whose units share shocks that last.

use std::fmt;
use std::sync::Arc;

use super::arguments::TimeAndLag;
use crate::diagnostic::{Code, Result};
use crate::estimate::{Factor, Meat};
use crate::expr::Scope;
use crate::frame::Column;
use crate::model::covariance_kind::{Computed, CovarianceKind, CovarianceLabels, CovarianceSyntax, Estimation, RFit};
use crate::model::uncertainty::Counted;
use crate::syntax::{Argument, Expr};
use crate::words::{Words, resampling};

pub const SYNTAX: CovarianceSyntax = CovarianceSyntax { names: &["driscoll_kraay"], read };

#[derive(Debug)]
struct DriscollKraay(TimeAndLag);

fn read(name: &str, arguments: &[Argument], scope: &dyn Scope) -> Result<Arc<dyn CovarianceKind>> {
    let example = "`driscoll_kraay(year)` or `driscoll_kraay(year, lag = 2)`";
    Ok(Arc::new(DriscollKraay(TimeAndLag::read(name, example, arguments, scope)?)))
}

impl DriscollKraay {
    fn lag_for(&self, periods: usize) -> usize {
        self.0.lag.unwrap_or(periods.isqrt().isqrt())
    }
}

impl fmt::Display for DriscollKraay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "driscoll_kraay({}{})", self.0.time, self.0.lag_argument())
    }
}

impl CovarianceKind for DriscollKraay {
    fn compute(&self, estimation: &Estimation) -> Computed {
        let (time, Estimation { fit, problem, control, .. }) = (&self.0.time, estimation);
        let times = Column::Number(estimation.numbers(0, time, "the time")?.clone()).to_factor();
        let (numbers, count) =
            problem.singletons.renumbered(Factor { codes: &times.codes, levels: times.levels.len() });
        let codes: Vec<u32> = times.codes.iter().map(|&code| numbers[code as usize]).collect();
        let (periods, lag) = (Factor { codes: &codes, levels: count }, self.lag_for(count));
        if count < 3 || lag >= count {
            let message = match self.0.lag {
                Some(lag) if count >= 3 => format!("a lag of {lag} is too long for {count} periods of `{time}`"),
                _ => format!("Driscoll–Kraay errors need at least 3 periods, but `{time}` has {count}"),
            };
            let hint = "they are reliable only with dozens of periods; for a short panel, use `cluster(…)` by unit";
            return Err(Code::Estimation.error(message).at(time.span).hint(hint).into());
        }
        let covariance = fit.covariance(problem, &|scores| Meat::driscoll_kraay(scores, periods, lag), control)?;
        Ok(Box::new(Counted(covariance, count)))
    }

    fn describe(&self, words: &Words, labels: &CovarianceLabels) -> String {
        let (lag, time) = (self.lag_for(labels.extent.count), &labels.variables[0]);
        words.fill_for_count(
            resampling::DRISCOLL_KRAAY,
            lag,
            &[("lag", &lag), ("time", time), ("count", &labels.count)],
        )
    }

    fn in_r(&self, fit: &RFit) -> Option<String> {
        Some(format!("driscoll_kraay(model, rows${}{})", fit.variables.first()?, self.0.lag_argument()))
    }

    fn variables(&self) -> &[Expr] {
        std::slice::from_ref(&self.0.time)
    }
}
