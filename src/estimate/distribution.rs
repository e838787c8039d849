//! The normal, t, F and χ² distributions, with small tails computed directly so that they keep their digits.

use std::f64::consts::{FRAC_1_SQRT_2, PI, TAU};

/// What an estimate over its standard error is compared with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reference {
    Normal,
    /// With these degrees of freedom.
    Student(f64),
}

impl Reference {
    /// `None` for the normal.
    pub fn df(self) -> Option<f64> {
        if let Reference::Student(df) = self { Some(df) } else { None }
    }

    /// The two-sided p-value.
    pub fn p_value(self, statistic: f64) -> f64 {
        match self {
            Reference::Normal => libm::erfc(statistic.abs() * FRAC_1_SQRT_2),
            Reference::Student(df) => f_tail(statistic * statistic, 1.0, df),
        }
    }

    /// How many standard errors an interval of this level reaches on each side.
    pub fn critical_value(self, level: f64) -> f64 {
        -self.quantile((1.0 - level) / 2.0)
    }

    pub fn cdf(self, x: f64) -> f64 {
        let tail = self.p_value(x) / 2.0;
        if x < 0.0 { tail } else { 1.0 - tail }
    }

    pub fn quantile(self, p: f64) -> f64 {
        match self {
            Reference::Student(df) if df.is_nan() || df <= 0.0 => f64::NAN,
            Reference::Student(df) if df.is_finite() && p > 0.0 && p < 1.0 && p != 0.5 => {
                student_upper_quantile(p.min(1.0 - p), df).copysign(p - 0.5)
            }
            _ => normal_quantile(p),
        }
    }
}

pub fn normal_density(x: f64) -> f64 {
    libm::exp(-0.5 * x * x) / TAU.sqrt()
}

pub fn normal_cdf(x: f64) -> f64 {
    0.5 * libm::erfc(-x * FRAC_1_SQRT_2)
}

pub fn normal_quantile(p: f64) -> f64 {
    if !(0.0..=1.0).contains(&p) {
        return f64::NAN;
    }
    let tail = p.min(1.0 - p);
    if tail == 0.0 || tail == 0.5 {
        return if tail == 0.5 { 0.0 } else { f64::INFINITY.copysign(p - 0.5) };
    }
    // Newton's method on the logarithm of the tail, which is concave, so that it closes in from above.
    let mut z = (-2.0 * libm::log(2.0 * tail)).sqrt();
    for _ in 0..50 {
        let reached = normal_cdf(-z);
        // Near the centre, erf keeps digits that the tail itself has lost.
        let excess = if tail > 0.25 { 0.5 - tail - 0.5 * libm::erf(z * FRAC_1_SQRT_2) } else { reached - tail };
        let step = libm::log1p(excess / tail) * (reached / normal_density(z));
        if !step.is_finite() {
            break;
        }
        z += step;
        if step.abs() <= 1e-9 * z {
            break;
        }
    }
    z.copysign(p - 0.5)
}

/// Newton's method on log tail against log t. That curve is concave and nearly straight, so few steps are needed.
fn student_upper_quantile(tail: f64, df: f64) -> f64 {
    if df == 1.0 {
        return 1.0 / libm::tan(PI * tail);
    }
    let mut t = -normal_quantile(tail);
    for _ in 0..200 {
        let reached = Reference::Student(df).cdf(-t);
        let density_times_t = beta_kernel(df / 2.0, 0.5, df / (t * t));
        let step = (libm::log(reached / tail) * reached / density_times_t).clamp(-20.0, 20.0);
        if step.is_nan() {
            break;
        }
        t *= libm::exp(step);
        if step.abs() < 1e-11 {
            break;
        }
    }
    t
}

/// The probability that F exceeds `statistic`.
pub fn f_tail(statistic: f64, numerator_df: f64, denominator_df: f64) -> f64 {
    f_tails(statistic, numerator_df, denominator_df)[1]
}

/// The probability that χ² exceeds `statistic`.
pub fn chi_squared_tail(statistic: f64, df: f64) -> f64 {
    chi_squared_tails(statistic, df)[1]
}

/// The probabilities that F is below `statistic` and above it.
pub fn f_tails(statistic: f64, numerator_df: f64, denominator_df: f64) -> [f64; 2] {
    if denominator_df == f64::INFINITY {
        return chi_squared_tails(statistic * numerator_df, numerator_df);
    }
    if statistic.is_nan() || !(numerator_df > 0.0 && denominator_df > 0.0) {
        return [f64::NAN; 2];
    }
    let (a, b, odds) = (denominator_df / 2.0, numerator_df / 2.0, denominator_df / numerator_df / statistic);
    if statistic <= 0.0 || odds == f64::INFINITY {
        from_lower(0.0)
    } else if odds == 0.0 {
        from_upper(0.0)
    } else if odds < (a + 1.0) / (b + 1.0) {
        from_upper(lower_beta(a, b, odds))
    } else {
        from_lower(lower_beta(b, a, 1.0 / odds))
    }
}

/// The probabilities that χ² is below `statistic` and above it.
pub fn chi_squared_tails(statistic: f64, df: f64) -> [f64; 2] {
    let (a, x) = (df / 2.0, statistic / 2.0);
    if x.is_nan() || !(a > 0.0 && a.is_finite()) {
        return [f64::NAN; 2];
    }
    if x <= 0.0 || x == f64::INFINITY {
        return from_upper(f64::from(x <= 0.0));
    }
    let kernel = (a / TAU).sqrt() * libm::exp(-stirling_error(a) - divergence(a, x));
    if x > a + 1.0 {
        return from_upper(kernel / continued_fraction(x + 1.0 - a, |m| (m * (a - m), x + 2.0 * m + 1.0 - a)));
    }
    let terms = (1..MOST_TERMS).scan(1.0, |term, m| {
        *term *= x / (a + f64::from(m));
        Some(*term)
    });
    from_lower(kernel / a * (1.0 + terms.take_while(|term| *term > 1e-18).sum::<f64>()))
}

fn from_lower(tail: f64) -> [f64; 2] {
    [tail, 1.0 - tail]
}

fn from_upper(tail: f64) -> [f64; 2] {
    [1.0 - tail, tail]
}

const MOST_TERMS: u32 = 1_000_000;

/// The regularised incomplete beta function at x = odds / (1 + odds), below the mean. The fraction is the even part
/// of the usual one (DiDonato and Morris's form), which takes x and 1 − x separately and so suits a huge `a`.
fn lower_beta(a: f64, b: f64, odds: f64) -> f64 {
    let (x, y) = (odds / (1.0 + odds), 1.0 / (1.0 + odds));
    let gap = a * y - b * x + 1.0;
    let fraction = continued_fraction(a * gap / (a + 1.0), |m| {
        let middle = a + 2.0 * m - 1.0;
        let shared = m * (b - m) * x / middle;
        let numerator = (a + m - 1.0) * (a + b + m - 1.0) * x / middle * shared;
        (numerator, m + shared + (a + m) * (gap + m * (1.0 + y)) / (middle + 2.0))
    });
    beta_kernel(a, b, odds) / fraction
}

/// xᵃ (1 − x)ᵇ / B(a, b), arranged so that no large logarithms cancel.
fn beta_kernel(a: f64, b: f64, odds: f64) -> f64 {
    (a / (a + b) * b / TAU).sqrt() * libm::exp(beta_exponent(a, b, odds))
}

pub(super) fn beta_exponent(a: f64, b: f64, odds: f64) -> f64 {
    let n = a + b;
    let corrections = stirling_error(n) - stirling_error(a) - stirling_error(b);
    let distance = divergence(a, n * (odds / (1.0 + odds))) + divergence(b, n / (1.0 + odds));
    corrections - distance
}

/// log Γ(x) less Stirling's approximation.
pub(super) fn stirling_error(x: f64) -> f64 {
    if x < 20.0 {
        return libm::lgamma(x) - (x - 0.5) * libm::log(x) + x - 0.5 * libm::log(TAU);
    }
    let series = [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    series.iter().fold(0.0, |sum, term| sum / (x * x) + term) / x
}

/// a log(a / b) + b − a, by a series where those terms would cancel.
pub(super) fn divergence(a: f64, b: f64) -> f64 {
    let v = (a - b) / (a + b);
    if v.abs() > 0.1 {
        return a * libm::log(a / b) + b - a;
    }
    let series = (1..10).rev().fold(0.0, |sum, j| (sum + 1.0 / f64::from(2 * j + 1)) * v * v);
    (a - b) * v + 2.0 * a * v * series
}

/// b₀ + a₁ / (b₁ + a₂ / (b₂ + …)) by Lentz's method, where `term(m)` is (aₘ, bₘ).
fn continued_fraction(first: f64, term: impl Fn(f64) -> (f64, f64)) -> f64 {
    let (mut value, mut upper, mut lower) = (first, first, 0.0);
    for m in 1..MOST_TERMS {
        let (a, b) = term(f64::from(m));
        lower = 1.0 / (b + a * lower);
        upper = b + a / upper;
        value *= upper * lower;
        if (upper * lower - 1.0).abs() <= f64::EPSILON {
            break;
        }
    }
    value
}
