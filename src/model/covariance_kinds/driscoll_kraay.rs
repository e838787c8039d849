//! Driscoll and Kraay's errors, for a panel whose units share shocks that last.

use std::fmt;
use std::sync::Arc;

use super::arguments::{Signature, read_lag};
use crate::diagnostic::{Code, Result};
use crate::estimate::{Factor, Meat};
use crate::expr::Scope;
use crate::frame::Column;
use crate::model::covariance_kind::{Computed, CovarianceKind, CovarianceLabels, CovarianceSyntax, Estimation, RFit};
use crate::model::uncertainty::Counted;
use crate::syntax::{Argument, Expr};
use crate::words::{Words, resampling};

pub const SYNTAX: CovarianceSyntax = CovarianceSyntax { names: &["driscoll_kraay"], read };

const SIGNATURE: Signature<2> = Signature {
    names: ["time", "lag"],
    unnamed: 2,
    takes: "a time column, and perhaps a lag",
    example: "`driscoll_kraay(year)` or `driscoll_kraay(year, lag = 2)`",
};

#[derive(Debug)]
struct DriscollKraay {
    time: Expr,
    lag: Option<usize>,
}

fn read(name: &str, arguments: &[Argument], scope: &dyn Scope) -> Result<Arc<dyn CovarianceKind>> {
    let [Some(time), lag] = SIGNATURE.bind(name, arguments)? else { return Err(SIGNATURE.misuse(name)) };
    Ok(Arc::new(DriscollKraay { time: time.clone(), lag: read_lag(lag, scope)? }))
}

impl DriscollKraay {
    fn lag_for(&self, periods: usize) -> usize {
        self.lag.unwrap_or(periods.isqrt().isqrt())
    }
}

impl fmt::Display for DriscollKraay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lag = self.lag.map(|lag| format!(", lag = {lag}"));
        write!(f, "driscoll_kraay({}{})", self.time, lag.unwrap_or_default())
    }
}

impl CovarianceKind for DriscollKraay {
    fn compute(&self, estimation: &Estimation) -> Computed {
        let (time, Estimation { fit, problem, control, .. }) = (&self.time, estimation);
        let times = Column::Number(estimation.numbers(0, time, "the time")?.clone()).to_factor();
        let (numbers, levels) =
            problem.singletons.renumbered(Factor { codes: &times.codes, levels: times.levels.len() });
        let codes: Vec<u32> = times.codes.iter().map(|&code| numbers[code as usize]).collect();
        let periods = Factor { codes: &codes, levels };
        let (count, lag) = (periods.levels, self.lag_for(periods.levels));
        if count < 3 || lag >= count {
            let message = match self.lag {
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
        let lag = self.lag.map(|lag| format!(", lag = {lag}"));
        Some(format!("driscoll_kraay(model, rows${}{})", fit.variables.first()?, lag.unwrap_or_default()))
    }

    fn variables(&self) -> &[Expr] {
        std::slice::from_ref(&self.time)
    }
}
