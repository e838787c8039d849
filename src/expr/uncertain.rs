//! Numbers that carry their uncertainty. Standard errors are the delta method's. A curved function of one estimate
//! takes its interval and its test from that estimate, so that an odds ratio's interval stays above zero.

use std::ops::{Add, Sub};
use std::sync::Arc;

use super::fitted::Fitted;
use super::test::Inference;
use super::transform::{Tangent, Transform};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::estimate::unit;

/// Values that reuse each other could double a transform's cost at every step. Past this the delta method serves.
const COSTLIEST_TRANSFORM: usize = 1000;

/// A function of one model's coefficients, with its gradient. `&a + &b` and `&a - &b` keep it.
#[derive(Clone, Debug)]
pub struct Estimate {
    pub value: f64,
    model: Arc<dyn Fitted>,
    basis: Basis,
    origin: Option<Arc<Origin>>,
}

/// The one estimate that another is a curved function of.
#[derive(Debug)]
struct Origin {
    /// It has no origin of its own.
    inner: Estimate,
    transform: Transform,
}

#[derive(Clone, Debug)]
enum Basis {
    Gradient(Arc<[f64]>),
    /// The name of a second model whose coefficients take part.
    Mixed(Arc<str>),
}

impl Estimate {
    /// `gradient` has one entry for each of [`Fitted::estimates`].
    pub fn new(model: Arc<dyn Fitted>, value: f64, gradient: Vec<f64>) -> Estimate {
        Estimate { value, model, basis: Basis::Gradient(gradient.into()), origin: None }
    }

    pub fn coefficient(model: Arc<dyn Fitted>, index: usize) -> Estimate {
        let (value, gradient) = (model.estimates()[index], unit(model.estimates().len(), index));
        Estimate::new(model, value, gradient)
    }

    /// f(self) by the delta method alone, given the value of f and its slope there.
    pub fn chain(&self, value: f64, slope: f64) -> Estimate {
        let basis = match &self.basis {
            Basis::Gradient(gradient) => Basis::Gradient(gradient.iter().map(|entry| slope * entry).collect()),
            mixed => mixed.clone(),
        };
        Estimate { value, model: self.model.clone(), basis, origin: None }
    }

    /// f(self), where `f` gives its value and its slope at any point.
    pub fn apply(&self, f: impl Fn(f64) -> Tangent + Send + Sync + 'static) -> Estimate {
        let (value, slope) = f(self.value);
        let (inner, before) = self.as_transform();
        let transform = Transform::new(before.cost + 1, move |x| {
            let (value, inner_slope) = before.at(x);
            let (value, slope) = f(value);
            (value, slope * inner_slope)
        });
        self.chain(value, slope).with_origin(inner.clone(), transform)
    }

    /// Like [`Estimate::apply`], for an `f` that is a straight line.
    pub(super) fn apply_linear(&self, f: impl Fn(f64) -> Tangent + Send + Sync + 'static) -> Estimate {
        if self.origin.is_some() {
            return self.apply(f);
        }
        let (value, slope) = f(self.value);
        self.chain(value, slope)
    }

    pub fn scaled(&self, factor: f64) -> Estimate {
        self.apply_linear(move |x| (factor * x, factor))
    }

    fn with_origin(self, inner: Estimate, transform: Transform) -> Estimate {
        let origin = (transform.cost <= COSTLIEST_TRANSFORM).then(|| Arc::new(Origin { inner, transform }));
        Estimate { origin, ..self }
    }

    fn as_transform(&self) -> (&Estimate, Transform) {
        match &self.origin {
            Some(origin) => (&origin.inner, origin.transform.clone()),
            None => (self, Transform::new(0, |x| (x, 1.0))),
        }
    }

    /// Whether its interval and its test are those of another estimate, transformed.
    pub fn is_transformed(&self) -> bool {
        self.origin.is_some()
    }

    /// The same estimate as its model's inverse link of another, where its value lies in the range of that function.
    pub(super) fn on_response_scale(self) -> Estimate {
        let Some(inverse) = self.model.inverse_link() else { return self };
        let transform = Transform::new(1, inverse);
        let Some(link) = transform.solve(self.value, 0.0, 1.0) else { return self };
        let inner = self.chain(link, inverse(link).1.recip());
        self.with_origin(inner, transform)
    }

    /// f(self, other), where `f` gives its value and its slope in each at any point. It is a transform where both are
    /// functions of one estimate, as in `b / (1 + b)`; else `None`.
    pub(super) fn apply_to_both(
        &self,
        other: &Estimate,
        f: impl Fn(f64, f64) -> (f64, [f64; 2]) + Send + Sync + 'static,
    ) -> Option<Estimate> {
        let ((inner, left), (other_inner, right)) = (self.as_transform(), other.as_transform());
        let ratio = inner.ratio_to(other_inner)?;
        let (centre, other_centre) = (inner.value, other_inner.value);
        let (value, slopes) = f(self.value, other.value);
        let transform = Transform::new(left.cost + right.cost + 1, move |x| {
            let (a, b) = (left.at(x), right.at(other_centre - ratio * centre + ratio * x));
            let (value, slopes) = f(a.0, b.0);
            (value, slopes[0] * a.1 + slopes[1] * b.1 * ratio)
        });
        Some(self.combine(other, value, slopes).with_origin(inner.clone(), transform))
    }

    /// How far `other` moves when this moves by 1, if it can move in no other way.
    fn ratio_to(&self, other: &Estimate) -> Option<f64> {
        let (own, others) = (self.gradient().ok()?, other.gradient().ok()?);
        let pairs = || padded(own, others);
        let ratio = pairs().find(|(own, _)| *own != 0.0).map(|(own, other)| other / own)?;
        let is_parallel = pairs().all(|(own, other)| (ratio * own - other).abs() <= 1e-12 * other.abs());
        (self.shares_model_with(other) && is_parallel).then_some(ratio)
    }

    /// self × other^`power` on the scale of logarithms, as befits a ratio of odds, rates or risks. `None` unless both
    /// are positive whatever the coefficients.
    pub(super) fn positive_product(&self, other: &Estimate, power: f64) -> Option<Estimate> {
        let ((left, left_null), (right, right_null)) = (self.log_relative_to_null()?, other.log_relative_to_null()?);
        let null = left_null * right_null.powf(power);
        let sum = left.combine(&right, left.value + power * right.value, [1.0, power]);
        Some(sum.apply(move |x| (null * x.exp(), null * x.exp())))
    }

    /// log(self / null), and that null value, for an estimate that cannot reach zero.
    fn log_relative_to_null(&self) -> Option<(Estimate, f64)> {
        let transform = &self.origin.as_ref()?.transform;
        let (null, [below, above]) = (transform.at(0.0).0, [-500.0, 500.0].map(|x| transform.at(x).0));
        let tends_to_zero = below >= 0.0 && above >= 0.0 && below.min(above) < 1e-100 * null;
        (tends_to_zero && null.is_finite() && self.value > 0.0)
            .then(|| (self.chain((self.value / null).ln(), self.value.recip()), null))
    }

    /// f(self, other) by the delta method alone, given the value of f and its slope in each.
    pub fn combine(&self, other: &Estimate, value: f64, slopes: [f64; 2]) -> Estimate {
        let basis = match (&self.basis, &other.basis) {
            _ if !self.shares_model_with(other) => Basis::Mixed(other.model.name().into()),
            (Basis::Gradient(left), Basis::Gradient(right)) => {
                Basis::Gradient(padded(left, right).map(|(a, b)| slopes[0] * a + slopes[1] * b).collect())
            }
            (mixed @ Basis::Mixed(_), _) | (_, mixed) => mixed.clone(),
        };
        Estimate { value, model: self.model.clone(), basis, origin: None }
    }

    pub fn model(&self) -> &Arc<dyn Fitted> {
        &self.model
    }

    pub(super) fn shares_model_with(&self, other: &Estimate) -> bool {
        let (own, other) = (&self.model, &other.model);
        // Each call of `first_stage` fits its model again.
        let is_refit = || Arc::ptr_eq(own.data(), other.data()) && own.estimates() == other.estimates();
        Arc::ptr_eq(own, other) || (own.name() == other.name() && own.name().ends_with(')') && is_refit())
    }

    /// Fails for a mixture of two models.
    pub fn gradient(&self) -> Result<&[f64]> {
        match &self.basis {
            Basis::Gradient(gradient) => Ok(gradient),
            Basis::Mixed(other) => Err(mixed_models(self.model.name(), other)),
        }
    }

    /// Whether it would be the same whichever of the collinear terms had been dropped.
    pub fn is_estimable(&self) -> bool {
        self.gradient().map_or(true, |gradient| self.model.is_estimable(gradient))
    }

    /// Fails with the reason when there is none.
    pub fn se(&self) -> Result<f64> {
        let gradient = self.gradient()?;
        if !self.value.is_finite() || gradient.iter().any(|entry| !entry.is_finite()) {
            return Err(Code::NoStandardError
                .error("this has no standard error, since it has no finite slope at the estimates"));
        }
        self.model.standard_error(gradient)
    }

    /// At the model's confidence level. Fails with the reason when there is no standard error.
    pub fn inference(&self) -> Result<Inference> {
        self.inference_at(None)
    }

    /// An end of the interval is infinite where the estimate is unbounded, as `1 / b` is when `b` may be zero.
    pub fn inference_at(&self, level: Option<f64>) -> Result<Inference> {
        let se = self.se()?;
        let Some(Origin { inner, transform }) = self.origin.as_deref() else {
            return self.model.infer(self.value, self.gradient()?, se, level);
        };
        let ends = inner.inference_at(level)?;
        let [low, high] = transform.image(ends.low, inner.value, ends.high);
        let test = self.inner_restriction().as_ref().unwrap_or(inner).inference_at(level)?;
        Ok(Inference { se, statistic: test.statistic.copysign(self.value - self.null_value()), low, high, ..test })
    }

    /// `None` unless its model has placebos in place of standard errors. They can test only a weighted sum of terms.
    pub fn placebo_p(&self) -> Option<f64> {
        if let Some(inner) = self.inner_restriction() {
            return inner.placebo_p();
        }
        let gradient = self.gradient().ok()?;
        let sum: f64 = gradient.iter().zip(self.model.estimates()).map(|(slope, value)| slope * value).sum();
        self.model.placebo_p(gradient).filter(|_| (sum - self.value).abs() <= 1e-9 * self.value.abs())
    }

    /// By its standard error, or else by placebos.
    pub fn p_value(&self) -> Result<f64> {
        self.inference().map(|inference| inference.p).or_else(|error| self.placebo_p().ok_or(error))
    }

    /// What the p-value tests against: zero if it can be zero, and else its value when the inner estimate is zero,
    /// such as 1 for an odds ratio.
    pub fn null_value(&self) -> f64 {
        match &self.origin {
            Some(origin) if self.inner_restriction().is_none() => {
                Some(origin.transform.at(0.0).0).filter(|null| null.is_finite()).unwrap_or(0.0)
            }
            _ => 0.0,
        }
    }

    /// The hypothesis that this is zero, on the scale where the estimate is most nearly normal.
    pub(super) fn restriction(self) -> Estimate {
        self.inner_restriction().unwrap_or(self)
    }

    /// The inner estimate, less the value at which it makes this one zero.
    fn inner_restriction(&self) -> Option<Estimate> {
        let Origin { inner, transform } = self.origin.as_deref()?;
        let root = if transform.at(0.0).0 == 0.0 {
            0.0
        } else {
            transform.solve(0.0, inner.value, inner.se().ok()?.max(1e-9 * inner.value.abs()))?
        };
        Some(inner.chain(inner.value - root, 1.0))
    }

    /// The value, or 0 when it is only rounding error, as the intercept of centred variables is.
    pub fn without_noise(&self) -> f64 {
        const NOISE: f64 = 1e-10;
        let size = self.value.abs();
        // A ratio or an exponential can be tiny in earnest, but then its standard error shrinks with it.
        let is_noise = match self.se() {
            Ok(se) => size < NOISE * se,
            Err(_) => self.gradient().is_ok_and(|it| size.is_finite() && size < self.model.rounding_error(it)),
        };
        if is_noise { 0.0 } else { self.value }
    }
}

/// The entries of two gradients. A model may add its own after the parameters', and the shorter then has zeros.
fn padded<'a>(left: &'a [f64], right: &'a [f64]) -> impl Iterator<Item = (f64, f64)> + 'a {
    let entry = |gradient: &[f64], index: usize| gradient.get(index).copied().unwrap_or(0.0);
    (0..left.len().max(right.len())).map(move |index| (entry(left, index), entry(right, index)))
}

pub(super) fn mixed_models(first: &str, second: &str) -> Diagnostic {
    Code::NoStandardError
        .error(format!("this mixes coefficients of `{first}` and `{second}`, so it has no standard error"))
        .hint("their covariance is unknown; estimate both in one model, with an interaction")
}

impl Add for &Estimate {
    type Output = Estimate;

    fn add(self, other: &Estimate) -> Estimate {
        self.combine(other, self.value + other.value, [1.0, 1.0])
    }
}

impl Sub for &Estimate {
    type Output = Estimate;

    fn sub(self, other: &Estimate) -> Estimate {
        self.combine(other, self.value - other.value, [1.0, -1.0])
    }
}
