//! The point nearest the origin among the mixes of some points, whose weights are positive and sum to 1.
//!
//! With a 1 added to each point, that is least squares with no negative coefficient, up to scale.

use crate::estimate::basis::Basis;
use crate::estimate::dense::{Matrix, add_scaled, dot, norm, unit};

/// A column whose cosine with the residual is below this cannot improve the fit.
const FLAT: f64 = 1e-11;

/// A weight for each column. Of several mixes that are equally near, it is the most even.
pub fn nearest_mix(points: &Matrix) -> Vec<f64> {
    let norms = (0..points.columns).map(|index| norm(points.column(index)));
    let scale = norms.filter(|norm| *norm > 0.0).reduce(f64::min).unwrap_or(1.0);
    let mut columns = Matrix::zeros(points.rows + 1, 0);
    for index in 0..points.columns {
        columns.push_column([1.0].into_iter().chain(points.column(index).iter().map(|value| value / scale)));
    }
    let target = unit(columns.rows, 0);
    let mut weights = non_negative_fit(&columns, &target);
    let cosines = cosines(&columns, &residual(&columns, &weights, &target));
    let tied =
        Vec::from_iter((0..weights.len()).filter(|&index| weights[index] > 0.0 || cosines[index] > -100.0 * FLAT));
    if tied.iter().any(|&index| weights[index] == 0.0)
        && let Some(even) =
            most_even(&chosen(&columns, &tied), &Vec::from_iter(tied.iter().map(|&index| weights[index])))
    {
        tied.iter().zip(even).for_each(|(&index, weight)| weights[index] = weight);
    }
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// The active set method of Lawson and Hanson.
fn non_negative_fit(columns: &Matrix, target: &[f64]) -> Vec<f64> {
    let (mut weights, mut active) = (vec![0.0; columns.columns], Vec::new());
    let mut is_spent = vec![false; columns.columns];
    for _ in 0..20 * (columns.columns + columns.rows) {
        let cosines = cosines(columns, &residual(columns, &weights, target));
        let open =
            (0..weights.len()).filter(|&index| weights[index] == 0.0 && !is_spent[index] && cosines[index] > FLAT);
        let Some(next) = open.max_by(|&a, &b| cosines[a].total_cmp(&cosines[b])) else { break };
        active.push(next);
        loop {
            // Move toward the unconstrained fit, as far as the first weight that reaches zero.
            let fit = least_squares(&chosen(columns, &active), target);
            let blocked = active.iter().zip(&fit).filter(|(_, fit)| **fit <= 0.0);
            let steps =
                blocked.map(|(&index, fit)| (weights[index] / (weights[index] - fit).max(f64::MIN_POSITIVE), index));
            let first = steps.min_by(|a, b| a.0.total_cmp(&b.0));
            let step = first.map_or(1.0, |first| first.0);
            active.iter().zip(&fit).for_each(|(&index, fit)| weights[index] += step * (fit - weights[index]));
            let Some((_, left)) = first else { break };
            weights[left] = 0.0;
            active.retain(|&index| index != left);
        }
        // Rounding can make a column look useful that then gets no weight.
        match weights[next] > 0.0 {
            true => is_spent.fill(false),
            false => is_spent[next] = true,
        }
    }
    weights
}

/// The weights with the least sum of squares among those that give the same point, by Newton's method on the dual.
fn most_even(columns: &Matrix, weights: &[f64]) -> Option<Vec<f64>> {
    let turn = Basis::of_gram(columns.outer(), &vec![0.0; columns.rows]).orthonormal();
    let columns = Matrix::product(turn.transposed(), columns.view());
    let target = columns.to_transposed().dots(weights);
    let weights_at = |dual: &[f64]| Vec::from_iter(columns.dots(dual).into_iter().map(|value| value.max(0.0)));
    let mut dual = target.clone();
    for _ in 0..200 {
        let weights = weights_at(&dual);
        let residual = residual(&columns, &weights, &target);
        if norm(&residual) < 1e-11 * norm(&target) {
            return Some(weights);
        }
        let mut curvature =
            chosen(&columns, &Vec::from_iter((0..weights.len()).filter(|&it| weights[it] > 0.0))).outer();
        curvature.add(1e-9, &Matrix::identity(columns.rows));
        let direction = curvature.inverse()?.dots(&residual);
        // The dual is convex, so its slope along the direction changes sign once.
        let moved = |step: f64| Vec::from_iter(dual.iter().zip(&direction).map(|(from, by)| from + step * by));
        let descends =
            |step: f64| dot(&self::residual(&columns, &weights_at(&moved(step)), &target), &direction) >= 0.0;
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..if descends(1.0) { 0 } else { 50 } {
            let middle = f64::midpoint(low, high);
            *(if descends(middle) { &mut low } else { &mut high }) = middle;
        }
        dual = moved(high);
    }
    None
}

/// Through the cross-products, and then again on the residual to win back the digits that they lose.
fn least_squares(columns: &Matrix, target: &[f64]) -> Vec<f64> {
    let gram = Matrix::product(columns.transposed(), columns.view());
    let inverse = Basis::of_gram(gram, &vec![0.0; columns.columns]).orthonormal().outer();
    let mut fit = vec![0.0; columns.columns];
    for _ in 0..3 {
        let step = inverse.dots(&columns.dots(&residual(columns, &fit, target)));
        add_scaled(&mut fit, 1.0, &step);
    }
    fit
}

fn residual(columns: &Matrix, weights: &[f64], target: &[f64]) -> Vec<f64> {
    let mut residual = target.to_vec();
    let used = weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0);
    used.for_each(|(index, weight)| add_scaled(&mut residual, -weight, columns.column(index)));
    residual
}

/// Each column's product with the residual, over the column's length.
fn cosines(columns: &Matrix, residual: &[f64]) -> Vec<f64> {
    (0..columns.columns).map(|index| dot(columns.column(index), residual) / norm(columns.column(index))).collect()
}

fn chosen(columns: &Matrix, indices: &[usize]) -> Matrix {
    let values = indices.iter().flat_map(|&index| columns.column(index)).copied().collect();
    Matrix { rows: columns.rows, columns: indices.len(), values }
}
