//! What an estimator provides. Each is a file in `estimators/`, and nothing else asks which one a model has.

use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::fit::Fit;
use super::research_design::ResearchDesign;
use crate::control::Control;
use crate::diagnostic::{Code, Result};
use crate::document::body::{Keys, Map};
use crate::estimate::{self, Failure, Family, Problem};
use crate::words::{Phrase, Words};

/// A value of the `method` key.
pub struct Method {
    pub name: &'static str,
    /// The keys that only this method takes.
    pub keys: Keys,
    /// Makes the estimator from a model's keys.
    pub read: fn(&Map) -> Result<Arc<dyn Estimator>>,
}

/// `Display` spells it as `method` does, followed by any settings of its own.
pub trait Estimator: Debug + Display + Send + Sync {
    /// For the "Estimator" row of a table, such as "Logit".
    fn label(&self, words: &Words, has_instruments: bool) -> String;

    /// What a table's note calls its numbers, unless they go without saying.
    fn note(&self, words: &Words, has_instruments: bool) -> Option<String>;

    /// `None` if any finite outcome will do.
    fn outcome_range(&self) -> Option<OutcomeRange>;

    /// How x′b becomes a prediction. `None` if it makes no predictions.
    fn link(&self) -> Option<Link> {
        None
    }

    /// `None` unless `lm`, `glm` or fixest can fit it.
    fn in_r(&self) -> Option<RCall> {
        None
    }

    /// The export's own function for it, where `lm`, `glm` and fixest will not do.
    fn r_function(&self) -> Option<RFunction> {
        None
    }

    /// The kind of standard errors that it has when `se` is left out, if that is not the key's own default.
    fn default_errors(&self) -> Option<&'static str> {
        None
    }

    /// The quantile of the outcome that it predicts, in place of the mean.
    fn quantile(&self) -> Option<f64> {
        None
    }

    /// Whether its outcome is ordered categories. Cut points then stand in for the intercept.
    fn is_ordered(&self) -> bool {
        false
    }

    fn takes_fixed_effects(&self) -> bool {
        true
    }

    /// Whether it projects the outcome on the regressors. It can then take instruments, and has partial plots.
    fn is_projection(&self) -> bool {
        false
    }

    /// The likelihood of a generalised linear model. It also says which rows fixed effects predict perfectly.
    fn family(&self) -> Option<&dyn Family> {
        None
    }

    /// A research design is fitted through this, and not by [`Estimator::fit`].
    fn design(&self) -> Option<&dyn ResearchDesign> {
        None
    }

    /// By default least squares, or maximum likelihood if there is a family.
    fn fit(&self, problem: &Problem, control: &Control) -> std::result::Result<Box<dyn Fit>, Failure> {
        Ok(Box::new(estimate::fit(problem, control)?))
    }
}

impl<D: ResearchDesign> Estimator for D {
    fn label(&self, words: &Words, _: bool) -> String {
        self.name(words)
    }

    fn note(&self, words: &Words, _: bool) -> Option<String> {
        Some(self.summary(words))
    }

    fn outcome_range(&self) -> Option<OutcomeRange> {
        None
    }

    fn design(&self) -> Option<&dyn ResearchDesign> {
        Some(self)
    }

    fn fit(&self, _: &Problem, _: &Control) -> std::result::Result<Box<dyn Fit>, Failure> {
        Err(Code::Estimation.error("a research design cannot be refitted to resampled rows").into())
    }
}

pub struct OutcomeRange {
    pub values: RangeInclusive<f64>,
    /// What an error says of an outcome outside them, such as "is negative".
    pub fault: &'static str,
    /// What follows "needs an outcome" in its hint.
    pub wanted: &'static str,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub scale: Scale,
    /// The prediction at a value of x′b, and its derivative.
    pub inverse: fn(f64) -> (f64, f64),
    /// The link in TeX, and its width in characters. Empty for the identity.
    pub tex: (&'static str, usize),
    /// What interpretations call x′b when they cannot speak of the prediction, such as "log odds".
    pub index: &'static str,
    /// What a table's note calls exponentiated coefficients. `None` if they are no ratios.
    pub ratios: Option<&'static Phrase>,
}

/// What x′b measures, which decides how differences are worded and drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The outcome, in its own units.
    Outcome,
    /// The log of the prediction.
    Log,
    /// An index that rises with a probability.
    Probability,
}

/// How the R export fits it, with `lm`, `glm` or fixest.
#[derive(Clone, Copy, Debug)]
pub struct RCall {
    /// Such as `binomial("logit")`; `None` for least squares.
    pub family: Option<&'static str>,
    /// The outcomes that a separated row can have, as an R vector.
    pub edges: &'static str,
    /// The export's function that gives `glm`'s covariance the observed information, where the expected one differs.
    pub observed_information: Option<&'static str>,
}

/// A function of `templates/r/outcomes.R`, which takes a formula, the rows and their weights.
pub struct RFunction {
    pub name: &'static str,
    /// One more argument, such as `tau = 0.5`.
    pub setting: Option<String>,
}
