//! Weighted least squares in one or two stages, after absorbing fixed effects.

use super::absorb::{Effects, absorb};
use super::basis::Basis;
use super::dense::Matrix;
use super::design::{Design, MOST_PARTS};
use super::failure::{Failure, Result};
use super::refine::refine;
use super::{Family, Problem};
use crate::control::Control;

/// Below this, a tolerance would keep columns that are nothing but rounding.
pub const FINEST_TOLERANCE: f64 = 1e-13;

#[derive(Clone, Debug)]
pub struct Solution {
    /// Of the regressors, exogenous ones first, and then the response.
    pub basis: Basis,
    /// Each regressor's place in the basis.
    pub places: Vec<usize>,
    /// With instruments: the combinations of the design's columns that stand in for those of the basis.
    pub projections: Option<Matrix>,
    pub effects: Effects,
    /// The weighted sum of squares of each of the design's columns, before and after absorbing.
    pub raw_squares: Vec<f64>,
    pub within_squares: Vec<f64>,
    pub residual_squares: f64,
}

/// `tolerance` gives the collinearity threshold of each regressor and instrument.
pub fn solve(problem: &Problem, tolerance: &dyn Fn(usize) -> f64, control: &Control) -> Result<Solution> {
    let columns = Design::columns_of(problem);
    let (effects, raw_squares) = absorb(problem, &columns, control)?;
    let design = Design { problem, columns, effects: &effects, control };
    let (gram, response) = (design.gram(None)?, design.width() - 1);
    let within_squares = gram.diagonal();
    let raw_squares = if problem.absorbed.is_empty() { within_squares.clone() } else { raw_squares };
    check_range(&design, &raw_squares)?;
    let floor = |column: usize| match tolerance(column).max(FINEST_TOLERANCE) {
        f64::INFINITY => f64::INFINITY,
        tolerance => tolerance * tolerance * raw_squares[column],
    };
    let floors: Vec<f64> = (0..response).map(floor).chain([f64::INFINITY]).collect();
    let (basis, places, projections) = if problem.endogenous.is_empty() && problem.instruments.is_empty() {
        (one_stage(&design, gram, &raw_squares, &floors)?, (0..response).collect(), None)
    } else {
        two_stages(&design, &gram, &floors)?
    };
    let residual_squares = basis.squares[places.len()];
    let mut solution = Solution { basis, places, projections, effects, raw_squares, within_squares, residual_squares };
    if solution.projections.is_some() {
        let mut residual = Matrix::zeros(response + 1, 0);
        residual.push_column(solution.residual_combination());
        solution.residual_squares = solution.design(problem, control).gram(Some(&residual))?[(0, 0)];
    }
    Ok(solution)
}

/// Refuses columns whose squares overflow, or underflow and would pass for zeros.
fn check_range(design: &Design, squares: &[f64]) -> Result<()> {
    if !squares.iter().all(|square| *square < 1e270) {
        return Err(Failure::OutOfRange);
    }
    let faint: Vec<usize> = (0..squares.len()).filter(|&column| squares[column] < 1e-270).collect();
    let look = |found: &mut bool, _, chunk: &Matrix| {
        *found |= faint.iter().any(|&column| chunk.column(column).iter().any(|value| *value != 0.0));
    };
    if !faint.is_empty() && design.fold(MOST_PARTS, || false, look, |found, part| *found |= part)? {
        return Err(Failure::OutOfRange);
    }
    Ok(())
}

fn one_stage(design: &Design, gram: Matrix, squares: &[f64], floors: &[f64]) -> Result<Basis> {
    let mut basis = Basis::of(design, None, gram, floors)?;
    let is_cheap = design.problem.rows() * design.width() < 100_000;
    // Absorbing has rounded the data already, and a likelihood's iterations correct themselves.
    let is_exact = design.problem.absorbed.is_empty() && design.problem.family == Family::Gaussian;
    if is_exact && basis.growth.is_some_and(|growth| is_cheap || growth > 1e8) {
        refine(design, squares, &mut basis)?;
    }
    Ok(basis)
}

/// Projects the endogenous regressors on all exogenous columns, then regresses the response on the projections.
fn two_stages(design: &Design, gram: &Matrix, floors: &[f64]) -> Result<(Basis, Vec<usize>, Option<Matrix>)> {
    let (width, regressors) = (design.width(), design.problem.regressors.len());
    let endogenous = design.problem.endogenous.clone();
    let selection = |order: &[usize]| {
        let mut selection = Matrix::zeros(width, order.len());
        order.iter().enumerate().for_each(|(place, &column)| selection[(column, place)] = 1.0);
        selection
    };
    let stage = |start: &Matrix, floors: &[f64]| Basis::of(design, Some(start), design.gram(Some(start))?, floors);
    let exogenous = |end: usize| (0..end).filter(|column| !endogenous.contains(column));

    let order: Vec<usize> = exogenous(width - 1).chain(endogenous.clone()).collect();
    let first_floors: Vec<f64> =
        order.iter().map(|column| if endogenous.contains(column) { f64::INFINITY } else { floors[*column] }).collect();
    let start = selection(&order);
    let first = Basis::of(design, Some(&start), gram.between(start.transposed()), &first_floors)?;
    let first_remainders = Matrix::product(start.view(), first.remainders.view());

    let order: Vec<usize> = exogenous(regressors).chain(endogenous.clone()).chain([width - 1]).collect();
    let mut projections = selection(&order);
    for back in 1..=endogenous.len() {
        let remainder = first_remainders.column(width - 1 - back);
        projections.column_mut(regressors - back).iter_mut().zip(remainder).for_each(|(value, r)| *value -= r);
    }
    let basis = stage(&projections, &order.iter().map(|&column| floors[column]).collect::<Vec<_>>())?;
    let mut places = vec![0; regressors];
    order[..regressors].iter().enumerate().for_each(|(place, &column)| places[column] = place);
    match endogenous.clone().find(|&column| !basis.kept[places[column]]) {
        Some(column) => Err(Failure::Underidentified { column }),
        None => Ok((basis, places, Some(projections))),
    }
}

impl Solution {
    pub fn design<'a>(&'a self, problem: &'a Problem<'a>, control: &'a Control) -> Design<'a> {
        Design { problem, columns: Design::columns_of(problem), effects: &self.effects, control }
    }

    pub fn is_kept(&self, regressor: usize) -> bool {
        self.basis.kept[self.places[regressor]]
    }

    /// The multipliers of the kept regressors that best give the column at this place in the basis.
    pub fn multipliers(&self, place: usize) -> Vec<f64> {
        let remainder = self.basis.remainders.column(place);
        self.places.iter().map(|&other| if other == place { 0.0 } else { 0.0 - remainder[other] }).collect()
    }

    pub fn coefficients(&self) -> Vec<f64> {
        self.multipliers(self.places.len())
    }

    /// The combination of the design's columns that gives the residuals.
    pub fn residual_combination(&self) -> Vec<f64> {
        let mut combination: Vec<f64> = self.coefficients().iter().map(|coefficient| -coefficient).collect();
        combination.resize(self.raw_squares.len() - 1, 0.0);
        combination.push(1.0);
        combination
    }

    /// Each absorbed factor's estimated effects, by level.
    pub fn fixed_effects(&self) -> Vec<Vec<f64>> {
        self.effects.combined(&self.residual_combination())
    }
}
