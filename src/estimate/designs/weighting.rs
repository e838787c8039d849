//! A difference between treated and other rows that are weighted to be alike, by their chance of treatment.

use super::nearest::Matches;
use crate::estimate::dense::{Matrix, add_scaled, dot};
use crate::estimate::groups::Factor;
use crate::estimate::normal_equations::NormalEquations;
use crate::estimate::parallel::CHUNK_ROWS;
use crate::estimate::problem::{Problem, Source};

/// Whose controls both groups are made to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Estimand {
    Treated,
    All,
}

pub struct Weighting<'a> {
    /// Its regressors are the controls, with a constant.
    problem: &'a Problem<'a>,
    treated: &'a [f64],
    /// From a logit on those controls.
    scores: &'a [f64],
    estimand: Estimand,
    /// The controls, less their first values so that a large mean costs no digits.
    columns: Vec<Vec<f64>>,
}

/// An estimate, and each row's part in its error.
pub struct Difference {
    pub estimate: f64,
    pub influences: Vec<f64>,
}

/// The treated rows' mean of a control less the others', in the standard deviations of the estimand's rows.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    pub before: f64,
    pub after: f64,
}

impl Difference {
    /// With the factor G / (G − 1), for G parts or clusters of them.
    pub fn variance(&self, clusters: Option<Factor>) -> f64 {
        let sums = clusters.map(|clusters| clusters.sums(&self.influences));
        let parts = sums.as_ref().unwrap_or(&self.influences);
        dot(parts, parts) * parts.len() as f64 / (parts.len().max(2) - 1) as f64
    }
}

impl<'a> Weighting<'a> {
    pub fn new(problem: &'a Problem<'a>, treated: &'a [f64], scores: &'a [f64], estimand: Estimand) -> Weighting<'a> {
        let shifted = |source: &Source| {
            let values = source.to_vec(problem.rows());
            let first = if matches!(source, Source::Ones) { 0.0 } else { values[0] };
            values.into_iter().map(|value| value - first).collect()
        };
        Weighting { problem, treated, scores, estimand, columns: problem.regressors.iter().map(shifted).collect() }
    }

    /// Each row's weight within its own group.
    pub fn weights(&self) -> Vec<f64> {
        self.by_row(|row| self.problem.weight(row) * self.tilt(row).0)
    }

    /// The difference of the groups' weighted means.
    pub fn normalised(&self) -> Difference {
        let (mut difference, _) = self.of_means(&self.weights());
        let slopes = self.by_row(|row| difference.influences[row] * self.tilt(row).1);
        self.add_score_errors(&mut difference.influences, &slopes);
        difference
    }

    /// The same among matched rows, with each row's weight.
    ///
    /// Matching balances whatever the score predicts. So that part of a partner's outcome is no error of its own, but
    /// belongs to the row that chose it; and only the rest moves with the estimated score (Abadie and Imbens 2016).
    pub fn matched(&self, matches: &Matches) -> (Difference, Vec<f64>) {
        let Matches { partners, uses } = matches;
        let weights = self.by_row(|row| self.problem.weight(row) * (f64::from(partners[row].is_some()) + uses[row]));
        let outcome = self.problem.outcome;
        let ((mut difference, [totals, means]), curve) = (self.of_means(&weights), self.curve(&weights));
        let share = |row: usize| self.sign(row) / totals[self.group(row)];
        let predicted =
            self.by_row(|row| share(row) * self.problem.weight(row) * (curve[row] - means[self.group(row)]));
        for (row, influence) in difference.influences.iter_mut().enumerate() {
            *influence += partners[row].map_or(0.0, |partner| predicted[partner]) - uses[row] * predicted[row];
        }
        let slopes = self.by_row(|row| share(row) * weights[row] * (outcome[row] - curve[row]) * self.tilt(row).1);
        self.add_score_errors(&mut difference.influences, &slopes);
        (difference, weights)
    }

    /// As if the weights were known. Also each group's total weight and mean.
    fn of_means(&self, weights: &[f64]) -> (Difference, [[f64; 2]; 2]) {
        let outcome = self.problem.outcome;
        let [totals, means] = group_means(outcome, self.treated, weights);
        let influences = self.by_row(|row| {
            let group = self.group(row);
            self.sign(row) * weights[row] * (outcome[row] - means[group]) / totals[group]
        });
        (Difference { estimate: means[1] - means[0], influences }, [totals, means])
    }

    /// What the score predicts for the rows that have weight, in their own group: a cubic in the log odds. Those are
    /// squeezed, since the rows at the ends are matched most often, and must not be fitted exactly.
    fn curve(&self, weights: &[f64]) -> Vec<f64> {
        const ROWS_PER_DEGREE: usize = 10;
        let odds = self.by_row(|row| libm::log(self.scores[row] / (1.0 - self.scores[row])).clamp(-40.0, 40.0));
        let mut curve = vec![0.0; weights.len()];
        for group in 0..2 {
            let members = self.by_row(|row| f64::from(self.group(row) == group && weights[row] > 0.0));
            let count: f64 = members.iter().sum();
            let middle = dot(&members, &odds) / count;
            let deviation = (dot(&members, &self.by_row(|row| (odds[row] - middle).powi(2))) / count).sqrt();
            let degree = if deviation > 1e-8 { (count as usize / ROWS_PER_DEGREE).min(3) } else { 0 };
            let squeezed = self.by_row(|row| libm::tanh((odds[row] - middle) / deviation));
            let power = |power: usize| self.by_row(|row| members[row] * squeezed[row].powi(power as i32));
            let powers = Weighting { columns: (0..=degree).map(power).collect(), ..*self };
            let equations = powers.equations(|row| self.problem.weight(row));
            let fitted = powers.project(&equations, |row| self.problem.weight(row) * self.problem.outcome[row]);
            add_scaled(&mut curve, 1.0, &fitted);
        }
        curve
    }

    /// The mean difference of two regressions' predictions, corrected by their weighted residuals (Robins, Rotnitzky
    /// and Zhao 1994).
    pub fn augmented(&self) -> Difference {
        let (weights, outcome) = (self.weights(), self.problem.outcome);
        let is_target = |row: usize| self.estimand == Estimand::All || self.group(row) == 1;
        let targets = self.by_row(|row| self.problem.weight(row) * f64::from(is_target(row)));
        let total: f64 = targets.iter().sum();
        let (mut parts, mut through_fits, mut slopes) = [0; 3].map(|_| vec![0.0; outcome.len()]).into();
        for (group, sign) in [-1.0, 1.0].into_iter().enumerate() {
            let member = |row: usize| f64::from(self.group(row) == group);
            let equations = self.equations(|row| member(row) * self.problem.weight(row));
            let fitted = self.project(&equations, |row| member(row) * self.problem.weight(row) * outcome[row]);
            let levers = self.project(&equations, |row| targets[row] - member(row) * weights[row]);
            for row in 0..outcome.len() {
                let residual = sign * member(row) * (outcome[row] - fitted[row]) / total;
                parts[row] += sign * targets[row] * fitted[row] / total + weights[row] * residual;
                through_fits[row] += self.problem.weight(row) * residual * levers[row];
                slopes[row] += weights[row] * residual * self.tilt(row).1;
            }
        }
        let estimate: f64 = parts.iter().sum();
        let mut influences = self.by_row(|row| parts[row] - estimate * targets[row] / total + through_fits[row]);
        self.add_score_errors(&mut influences, &slopes);
        Difference { estimate, influences }
    }

    /// Under the rows' own weights, and under these. `None` for a constant.
    pub fn balance(&self, control: &Source, weights: &[f64]) -> Option<Balance> {
        let (values, own) = (control.to_vec(weights.len()), self.by_row(|row| self.problem.weight(row)));
        let [[_, means], [_, after]] = [&own[..], weights].map(|weights| group_means(&values, self.treated, weights));
        let squares = self.by_row(|row| (values[row] - means[self.group(row)]).powi(2));
        let [_, [others, treated]] = group_means(&squares, self.treated, &own);
        let is_rounding = |variance: f64| variance <= 1e-24 * means[1] * means[1];
        let is_pooled = self.estimand == Estimand::All || is_rounding(treated);
        let deviation =
            Some(if is_pooled { others.midpoint(treated) } else { treated }).filter(|it| !is_rounding(*it))?.sqrt();
        Some(Balance { before: (means[1] - means[0]) / deviation, after: (after[1] - after[0]) / deviation })
    }

    /// A row's weight, and the slope of its log in the log odds of treatment.
    fn tilt(&self, row: usize) -> (f64, f64) {
        let score = self.scores[row];
        match (self.estimand, self.group(row)) {
            (Estimand::Treated, 0) => (score / (1.0 - score), 1.0),
            (Estimand::Treated, _) => (1.0, 0.0),
            (Estimand::All, 0) => (1.0 / (1.0 - score), score),
            (Estimand::All, _) => (1.0 / score, score - 1.0),
        }
    }

    /// `slopes` say how the estimate moves with each row's log odds.
    fn add_score_errors(&self, influences: &mut [f64], slopes: &[f64]) {
        let information = self.equations(|row| self.problem.weight(row) * self.scores[row] * (1.0 - self.scores[row]));
        for (row, lever) in self.project(&information, |row| slopes[row]).into_iter().enumerate() {
            influences[row] += self.problem.weight(row) * (self.treated[row] - self.scores[row]) * lever;
        }
    }

    fn equations(&self, weight: impl Fn(usize) -> f64) -> NormalEquations {
        let (mut gram, mut chunk) = (Matrix::zeros(self.columns.len(), self.columns.len()), Matrix::default());
        for start in (0..self.treated.len()).step_by(CHUNK_ROWS) {
            let rows = start..self.treated.len().min(start + CHUNK_ROWS);
            let roots = Vec::from_iter(rows.map(|row| weight(row).sqrt()));
            chunk.reshape(roots.len(), 0);
            for column in &self.columns {
                chunk.push_column(column[start..].iter().zip(&roots).map(|(value, root)| value * root));
            }
            gram.add_outer(chunk.transposed());
        }
        NormalEquations::of(gram.mirrored())
    }

    /// X (X′WX)⁻¹ X′ times the values.
    fn project(&self, equations: &NormalEquations, value: impl Fn(usize) -> f64) -> Vec<f64> {
        let values = self.by_row(value);
        let products = Vec::from_iter(self.columns.iter().map(|column| dot(column, &values)));
        let mut projected = vec![0.0; values.len()];
        for (column, coefficient) in self.columns.iter().zip(equations.solve(&products)) {
            add_scaled(&mut projected, coefficient, column);
        }
        projected
    }

    fn by_row(&self, value: impl Fn(usize) -> f64) -> Vec<f64> {
        (0..self.treated.len()).map(value).collect()
    }

    fn group(&self, row: usize) -> usize {
        usize::from(self.treated[row] == 1.0)
    }

    fn sign(&self, row: usize) -> f64 {
        2.0 * self.treated[row] - 1.0
    }
}

/// The total weights and the weighted means of the other rows, and of the treated.
fn group_means(values: &[f64], treated: &[f64], weights: &[f64]) -> [[f64; 2]; 2] {
    let (mut totals, mut sums) = ([0.0; 2], [0.0; 2]);
    for ((value, treated), weight) in values.iter().zip(treated).zip(weights) {
        let group = usize::from(*treated == 1.0);
        totals[group] += weight;
        sums[group] += weight * (value - values[0]);
    }
    [totals, [0, 1].map(|group| values[0] + sums[group] / totals[group])]
}
