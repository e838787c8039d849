//! Intervals that hold for several parameters at once: the sup-t band of Montiel Olea and Plagborg-Møller (2019).

use super::fitted::Model;
use crate::estimate::dot;
use crate::expr::Random;

const DRAWS: usize = 20_000;

impl Model {
    /// How many standard errors the intervals must reach, if all of those that these parameters have are to hold at
    /// the model's level. It is simulated, with a fixed seed.
    pub fn simultaneous_reach(&self, parameters: &[usize]) -> Option<f64> {
        let covariance = self.covariance().ok()?;
        let with_error = |&index: &usize| Some((index, self.standard_error_of(&self.unit(index)).ok()?));
        let errors: Vec<(usize, f64)> = parameters.iter().filter_map(with_error).filter(|(_, se)| *se > 0.0).collect();
        // The rows of the correlations' Cholesky factor.
        let mut root: Vec<Vec<f64>> = Vec::new();
        for &(index, se) in &errors {
            let mut row: Vec<f64> = Vec::new();
            for (earlier, &(other, other_se)) in root.iter().zip(&errors) {
                let rest = covariance.at(index, other) / (se * other_se) - dot(earlier, &row);
                row.push(if earlier[row.len()] > 1e-6 { rest / earlier[row.len()] } else { 0.0 });
            }
            row.push((1.0 - dot(&row, &row)).max(0.0).sqrt());
            root.push(row);
        }
        let random = Random::new(0, 0, 0);
        let draw = |_| {
            let normals = random.normals(root.len(), 0.0, 1.0);
            root.iter().map(|row| dot(row, &normals).abs()).fold(0.0, f64::max)
        };
        let mut largest: Vec<f64> = (0..DRAWS).map(draw).collect();
        if let Some(df) = self.df() {
            let squares = random.chi_squares(DRAWS, df);
            largest.iter_mut().zip(squares).for_each(|(largest, square)| *largest /= (square / df).sqrt());
        }
        let rank = (self.spec.level * DRAWS as f64) as usize;
        let simulated = *largest.select_nth_unstable_by(rank.min(DRAWS - 1), f64::total_cmp).1;
        let pointwise = covariance.reference.critical_value(self.spec.level);
        Some(if root.len() > 1 { simulated.max(pointwise) } else { pointwise })
    }
}
