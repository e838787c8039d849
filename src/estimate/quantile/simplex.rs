//! Simplex steps from any point to an optimal vertex. Each step passes as many rows as still lowers the loss.

use super::programme::{Programme, check_slope, mean_size, weighted_quantile};
use crate::control::Control;
use crate::estimate::dense::{Matrix, add_scaled, dot, norm, pseudo_random};
use crate::estimate::failure::{Result, proceed};

/// `None` if the rows do not determine every coefficient, or the steps run out.
pub fn vertex(programme: &Programme, tau: f64, start: &[f64], control: &Control) -> Result<Option<Vec<f64>>> {
    let (columns, width) = (&programme.columns, start.len());
    let (mut coefficients, mut residuals) = (start.to_vec(), programme.residuals(start));
    // A residual of exactly zero gets a random one far below rounding. That orders the ties, so steps cannot cycle.
    let nudge = 1e-60 * mean_size(&residuals).max(1e-140);
    let rounding = 1e-13 * programme.norms.iter().sum::<f64>();
    // The rows that the fit passes through. Each edge moves the fit by 1 at its own row, and not at the others.
    let (mut basis, mut edges) = (vec![None; width], Matrix::identity(width));
    let (mut slopes, mut crossings) = (vec![0.0; programme.rows()], Vec::new());
    for step in 0..1000 + 200 * width {
        proceed(control)?;
        for (row, (slope, residual)) in slopes.iter_mut().zip(&mut residuals).enumerate() {
            if *residual == 0.0 {
                *residual = nudge * pseudo_random(step, row);
            }
            *slope = check_slope(tau, *residual);
        }
        for &row in basis.iter().flatten() {
            (residuals[row], slopes[row]) = (0.0, 0.0);
        }
        let gains = edges.dots(&columns.weighted_sums(&slopes));
        let length = |edge: usize| norm(edges.column(edge));
        // How fast the loss falls along an edge, in its better direction.
        let descent = |edge: usize| match basis[edge] {
            Some(_) => (gains[edge] - (1.0 - tau)).max(-gains[edge] - tau),
            None => gains[edge].abs(),
        };
        let rates = (0..width).map(|edge| (edge, descent(edge) / length(edge))).filter(|(_, rate)| *rate > rounding);
        let steepest = rates.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(edge, _)| edge);
        let Some(edge) = basis.iter().position(Option::is_none).or(steepest) else {
            let miss = |row: &usize| programme.outcome[*row] - dot(&row_of(columns, *row), &coefficients);
            let misses: Vec<f64> = basis.iter().flatten().map(miss).collect();
            add_scaled(&mut coefficients, 1.0, &edges.combined(&misses));
            return Ok(Some(coefficients));
        };
        let direction: Vec<f64> = edges.column(edge).iter().map(|value| gains[edge].signum() * value).collect();
        let (mut moves, least) = (columns.combined(&direction), 1e-11 * length(edge));
        crossings.clear();
        for (row, change) in moves.iter_mut().enumerate() {
            if change.abs() <= least * programme.norms[row] {
                *change = 0.0;
            } else if residuals[row] != 0.0 && (residuals[row] > 0.0) == (*change > 0.0) {
                crossings.push(Crossing { distance: residuals[row] / *change, size: change.abs(), row });
            }
        }
        let nearer = |a: &Crossing, b: &Crossing| a.distance.total_cmp(&b.distance).then(a.row.cmp(&b.row));
        let stop = weighted_quantile(&mut crossings, descent(edge), nearer, |crossing| crossing.size);
        let Some(Crossing { distance, row, .. }) = stop else { break };
        add_scaled(&mut coefficients, distance, &direction);
        add_scaled(&mut residuals, -distance, &moves);
        exchange(&mut edges, edge, &row_of(columns, row));
        basis[edge] = Some(row);
    }
    Ok(None)
}

fn row_of(columns: &Matrix, row: usize) -> Vec<f64> {
    (0..columns.columns).map(|column| columns[(row, column)]).collect()
}

/// Where a row's residual changes sign, and how much the loss's slope rises there.
#[derive(Clone, Copy)]
struct Crossing {
    distance: f64,
    size: f64,
    row: usize,
}

/// Makes `edge` that of the row with these `values`.
fn exchange(edges: &mut Matrix, edge: usize, values: &[f64]) {
    let moves = edges.dots(values);
    let own: Vec<f64> = edges.column(edge).iter().map(|value| value / moves[edge]).collect();
    (0..edges.columns).for_each(|other| add_scaled(edges.column_mut(other), -moves[other], &own));
    edges.column_mut(edge).copy_from_slice(&own);
}
