//! The likelihood as a function of the linear predictor, and of θ.

use crate::estimate::failure::{Failure, Result};
use crate::estimate::family::{Contribution, Family, looked_up, tabulated, times_log};
use crate::estimate::parallel::{TASK_ROWS, map_parts};
use crate::estimate::problem::Problem;

/// Whole outcomes below this take their gamma functions from a table.
const TABULATED: usize = 256;

/// With a known θ, it is a generalised linear model.
pub struct KnownTheta(pub f64);

impl Family for KnownTheta {
    fn saturated(&self, outcome: f64) -> f64 {
        gamma_terms(outcome, self.0) + mean_terms(outcome, outcome, self.0)
    }

    fn contribution(&self, outcome: f64, predictor: f64) -> Contribution {
        let (theta, mean) = (self.0, mean_at(predictor));
        let (share, gap) = (theta / (theta + mean), outcome - mean);
        // For a mean far above the outcome, the ratio's distance from 1 would lose all its digits.
        let ratio = (theta + outcome) / (theta + mean);
        let log_ratio = if ratio < 0.5 { libm::log(ratio) } else { libm::log1p(gap / (theta + mean)) };
        Contribution {
            deviance: 2.0 * (times_log(outcome, outcome / mean) - (outcome + theta) * log_ratio),
            score: share * gap,
            curvature: share * mean * (theta + outcome) / (theta + mean),
            information: share * mean,
        }
    }

    fn is_canonical(&self) -> bool {
        false
    }
}

/// Any lower, and the information would underflow.
pub fn mean_at(predictor: f64) -> f64 {
    libm::exp(predictor.max(-300.0))
}

fn gamma_terms(outcome: f64, theta: f64) -> f64 {
    libm::lgamma(outcome + theta) - libm::lgamma(theta) - libm::lgamma(outcome + 1.0)
}

fn mean_terms(outcome: f64, mean: f64, theta: f64) -> f64 {
    times_log(outcome, mean / (theta + mean)) - theta * libm::log1p(mean / theta)
}

/// The weighted sums of two values of each row.
fn sums(problem: &Problem, values: impl Fn(usize) -> [f64; 2] + Sync) -> [f64; 2] {
    let parts = map_parts(problem.outcome.chunks(TASK_ROWS).collect(), |first, part: &[f64]| {
        (first..first + part.len()).fold([0.0; 2], |sums, row| {
            let (own, weight) = (values(row), problem.weight(row));
            [sums[0] + weight * own[0], sums[1] + weight * own[1]]
        })
    });
    [0, 1].map(|index| parts.iter().map(|part| part[index]).sum())
}

/// The same without singletons. They are fitted exactly whatever the dispersion, and would only make θ too large.
fn counted_sums(problem: &Problem, values: impl Fn(usize) -> [f64; 2] + Sync) -> [f64; 2] {
    sums(problem, |row| if problem.singletons.contains(row) { [0.0; 2] } else { values(row) })
}

pub fn log_likelihood(problem: &Problem, means: &[f64], theta: f64) -> f64 {
    let gammas = tabulated(problem.rows(), |outcome| gamma_terms(outcome, theta));
    let terms = |row: usize| {
        let outcome = problem.outcome[row];
        [gammas(outcome), mean_terms(outcome, means[row], theta)]
    };
    sums(problem, terms).iter().sum::<f64>() / problem.mean_weight()
}

/// The derivatives of a row's log-likelihood by θ.
pub struct ThetaSlopes {
    theta: f64,
    /// For each whole outcome y, ψ(y + θ) − ψ(θ) and its derivative. As sums, they keep their digits when θ is large.
    table: Vec<[f64; 2]>,
    at_theta: [f64; 2],
}

impl ThetaSlopes {
    pub fn at(theta: f64) -> ThetaSlopes {
        let mut table = vec![[0.0; 2]; TABULATED];
        for count in 1..TABULATED {
            let ([first, second], term) = (table[count - 1], (theta + (count - 1) as f64).recip());
            table[count] = [first + term, second - term * term];
        }
        ThetaSlopes { theta, table, at_theta: polygamma(theta) }
    }

    /// The score, and minus the second derivative.
    pub fn of(&self, outcome: f64, mean: f64) -> [f64; 2] {
        let [first, second] = looked_up(&self.table, outcome).unwrap_or_else(|| {
            let own = polygamma(outcome + self.theta);
            [own[0] - self.at_theta[0], own[1] - self.at_theta[1]]
        });
        let (ratio, inverse) = (mean / self.theta, (self.theta + mean).recip());
        let surplus = (mean - outcome) * inverse;
        [first - libm::log1p(ratio) + surplus, (surplus - ratio) * inverse - second]
    }
}

/// The digamma and trigamma functions: their recurrences up to 16, and Stirling's series from there.
fn polygamma(mut x: f64) -> [f64; 2] {
    const BERNOULLI: [f64; 5] = [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0];
    let (mut digamma, mut trigamma) = (0.0, 0.0);
    while x < 16.0 {
        (digamma, trigamma, x) = (digamma - 1.0 / x, trigamma + 1.0 / (x * x), x + 1.0);
    }
    let (square, mut power) = ((x * x).recip(), 1.0);
    for (index, number) in BERNOULLI.iter().enumerate() {
        power *= square;
        digamma -= number * power / (2 * index + 2) as f64;
        trigamma += number * power / x;
    }
    [digamma + libm::log(x) - 0.5 / x, trigamma + 1.0 / x + 0.5 * square]
}

/// The method of moments. `None` unless the likelihood rises as the variance leaves the mean.
pub fn first_theta(problem: &Problem, means: &[f64]) -> Option<f64> {
    let terms = |row: usize| [(problem.outcome[row] - means[row]).powi(2) - problem.outcome[row], means[row].powi(2)];
    let [excess, squares] = counted_sums(problem, terms);
    (excess > 1e-9 * squares).then(|| squares / excess)
}

/// The best θ at these means, to within `accuracy` of its standard error, by Newton's method on its log.
pub fn best_theta(problem: &Problem, means: &[f64], mut theta: f64, accuracy: f64) -> Result<f64> {
    let (mut low, mut high, mean_weight) = (0.0, f64::INFINITY, problem.mean_weight());
    for _ in 0..200 {
        let slopes = ThetaSlopes::at(theta);
        let [score, information] = counted_sums(problem, |row| slopes.of(problem.outcome[row], means[row]));
        *(if score > 0.0 { &mut low } else { &mut high }) = theta;
        let curvature = theta * information - score;
        let step = if curvature > 0.0 { (score / curvature).clamp(-2.0, 2.0) } else { score.signum() };
        let next = theta * libm::exp(step);
        if step * step * theta * curvature.abs() <= accuracy * accuracy * mean_weight && step.abs() < 1e-2 {
            return Ok(next);
        }
        theta = if low < next && next < high { next } else { (low * high).sqrt() };
    }
    Err(Failure::LikelihoodDiverged)
}
