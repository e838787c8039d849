//! Weighted least squares in one or two stages, after absorbing fixed effects.

use super::absorb::{Absorbed, Effects, absorb, absorb_shared};
use super::basis::Basis;
use super::collinearity::{Collinearity, ColumnSize, Rule, STORAGE_ERROR, error_squares, tolerance_for};
use super::dense::Matrix;
use super::design::Design;
use super::failure::{Failure, Result};
use super::parallel::MOST_PARTS;
use super::problem::Problem;
use super::refine::refine;
use crate::control::Control;

#[derive(Clone, Debug)]
pub struct Solution {
    /// Of the regressors, exogenous ones first, and then the response.
    pub basis: Basis,
    /// Each regressor's position in the basis.
    pub positions: Vec<usize>,
    /// With instruments: the combinations of the design's columns that stand in for those of the basis.
    pub projections: Option<Matrix>,
    pub effects: Effects,
    pub sizes: Vec<ColumnSize>,
    /// The weighted sum of squares of each of the design's columns, after absorbing.
    pub within_squares: Vec<f64>,
    pub residual_squares: f64,
    /// The largest share of a kept column's remainder that may be rounding error.
    pub column_error: f64,
}

/// `kept` says which regressors an earlier fit has kept. Without it, collinearity is judged by the problem's tolerance.
pub fn solve(problem: &Problem, kept: Option<&[bool]>, control: &Control) -> Result<Solution> {
    /// The tolerance at which absorbing is as accurate as it can be.
    const FINE: f64 = 1e-11;
    // A likelihood's weights never come again.
    let absorb_first = if problem.family.is_none() { absorb_shared } else { absorb };
    let solution = solve_after(problem, kept, absorb_first(problem, &Design::columns_of(problem), control)?, control);
    let is_rough = match &solution {
        Ok(solution) => solution.column_error > 1e-3,
        Err(failure) => matches!(failure, Failure::BeyondPrecision { .. }),
    };
    if is_rough && kept.is_none() && problem.absorbed.len() > 1 && problem.tolerance > FINE {
        let finer = Problem { tolerance: FINE, ..problem.clone() };
        return solve_after(problem, kept, absorb(&finer, &Design::columns_of(problem), control)?, control);
    }
    solution
}

pub(super) fn solve_after(
    problem: &Problem,
    kept: Option<&[bool]>,
    absorbed: Absorbed,
    control: &Control,
) -> Result<Solution> {
    let design = Design { problem, columns: Design::columns_of(problem), effects: &absorbed.effects, control };
    let (gram, response) = (design.gram(None)?, design.width() - 1);
    let within_squares = gram.diagonal();
    let raw_squares = if problem.absorbed.is_empty() { &within_squares } else { &absorbed.squares };
    check_range(&design, raw_squares)?;
    let size = |(column, &squares): (usize, &f64)| ColumnSize {
        squares,
        error_squares: STORAGE_ERROR * STORAGE_ERROR * squares + absorbed.error_squares.get(column).unwrap_or(&0.0),
    };
    let rule = |column: usize| match kept {
        Some(kept) if kept[column] => Rule::Keep,
        Some(_) => Rule::Drop,
        None => Rule::Tolerance(tolerance_for(&design.columns[column], problem.rows(), problem.tolerance)),
    };
    let test = Collinearity {
        sizes: raw_squares.iter().enumerate().map(size).collect(),
        rules: (0..response).map(rule).chain([Rule::Drop]).collect(),
    };
    let (basis, order, projections) = if problem.endogenous.is_empty() && problem.instruments.is_empty() {
        (one_stage(&design, gram, raw_squares, &test)?, (0..=response).collect(), None)
    } else {
        two_stages(&design, &gram, &test)?
    };
    let ordered = test.select(&order);
    if let Some(index) = ordered.undecidable(&basis) {
        return Err(Failure::BeyondPrecision { column: order[index] });
    }
    let mut positions = vec![0; order.len() - 1];
    order[..order.len() - 1].iter().enumerate().for_each(|(position, &column)| positions[column] = position);
    if let Some(column) = problem.endogenous.clone().find(|&column| !basis.kept[positions[column]]) {
        return Err(Failure::Underidentified { column });
    }
    let errors = (0..positions.len())
        .filter(|&index| basis.kept[index])
        .map(|index| error_squares(&ordered.sizes, basis.remainders.column(index)) / basis.squares[index]);
    let mut solution = Solution {
        column_error: errors.fold(0.0, f64::max).sqrt(),
        residual_squares: basis.squares[positions.len()],
        basis,
        positions,
        projections,
        effects: absorbed.effects,
        sizes: test.sizes,
        within_squares,
    };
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

fn one_stage(design: &Design, gram: Matrix, squares: &[f64], test: &Collinearity) -> Result<Basis> {
    let mut basis = Basis::of(&|of| design.gram(of), None, gram, &|basis| test.floors(basis))?;
    let is_cheap = design.problem.rows() * design.width() < 100_000;
    // Absorbing has rounded the data already, and a likelihood's iterations correct themselves.
    let is_exact = design.problem.absorbed.is_empty() && design.problem.family.is_none();
    if is_exact && basis.growth.is_some_and(|growth| is_cheap || growth > 1e8) {
        refine(design, squares, &mut basis)?;
    }
    Ok(basis)
}

/// Projects the endogenous regressors on all exogenous columns, then regresses the response on the projections.
/// Also gives the design's column behind each of the basis.
fn two_stages(design: &Design, gram: &Matrix, test: &Collinearity) -> Result<(Basis, Vec<usize>, Option<Matrix>)> {
    let (width, regressors) = (design.width(), design.problem.regressors.len());
    let endogenous = design.problem.endogenous.clone();
    let selection = |order: &[usize]| {
        let mut selection = Matrix::zeros(width, order.len());
        order.iter().enumerate().for_each(|(position, &column)| selection[(column, position)] = 1.0);
        selection
    };
    let exogenous = |end: usize| (0..end).filter(|column| !endogenous.contains(column));

    let order: Vec<usize> = exogenous(width - 1).chain(endogenous.clone()).collect();
    let mut first_test = test.select(&order);
    first_test.rules[order.len() - endogenous.len()..].fill(Rule::Drop);
    let start = selection(&order);
    let first = Basis::of(&|of| design.gram(of), Some(&start), gram.between(start.transposed()), &|basis| {
        first_test.floors(basis)
    })?;
    if let Some(index) = first_test.undecidable(&first) {
        return Err(Failure::BeyondPrecision { column: order[index] });
    }
    let first_remainders = Matrix::product(start.view(), first.remainders.view());

    let order: Vec<usize> = exogenous(regressors).chain(endogenous.clone()).chain([width - 1]).collect();
    let mut projections = selection(&order);
    for back in 1..=endogenous.len() {
        let remainder = first_remainders.column(width - 1 - back);
        projections.column_mut(regressors - back).iter_mut().zip(remainder).for_each(|(value, r)| *value -= r);
    }
    let (test, gram) = (test.select(&order), design.gram(Some(&projections))?);
    let basis = Basis::of(&|of| design.gram(of), Some(&projections), gram, &|basis| test.floors(basis))?;
    Ok((basis, order, Some(projections)))
}

impl Solution {
    pub fn design<'a>(&'a self, problem: &'a Problem<'a>, control: &'a Control) -> Design<'a> {
        Design { problem, columns: Design::columns_of(problem), effects: &self.effects, control }
    }

    pub fn is_kept(&self, regressor: usize) -> bool {
        self.basis.kept[self.positions[regressor]]
    }

    /// The multipliers of the kept regressors that best give the column at this position in the basis.
    pub fn multipliers(&self, position: usize) -> Vec<f64> {
        let remainder = self.basis.remainders.column(position);
        self.positions.iter().map(|&other| if other == position { 0.0 } else { 0.0 - remainder[other] }).collect()
    }

    pub fn coefficients(&self) -> Vec<f64> {
        self.multipliers(self.positions.len())
    }

    /// The combination of the design's columns that gives the residuals.
    pub fn residual_combination(&self) -> Vec<f64> {
        let mut combination: Vec<f64> = self.coefficients().iter().map(|coefficient| -coefficient).collect();
        combination.resize(self.sizes.len() - 1, 0.0);
        combination.push(1.0);
        combination
    }

    /// A bound on the sum of squares of the residuals' rounding errors.
    pub fn residual_error_squares(&self) -> f64 {
        // Two stages do not minimise these residuals, so the coefficients' own errors enter them.
        let margin = if self.projections.is_some() { 1e4 } else { 1.0 };
        margin * error_squares(&self.sizes, &self.residual_combination())
    }

    /// A combination of the regressors, less what the fixed effects explain of it.
    pub fn within(&self, problem: &Problem, combination: &[f64]) -> Vec<f64> {
        let negated: Vec<f64> = combination.iter().map(|value| -value).collect();
        problem.combine(combination, &self.effects.combined(&negated))
    }

    /// Each absorbed factor's estimated effects, by level.
    pub fn fixed_effects(&self) -> Vec<Vec<f64>> {
        self.effects.combined(&self.residual_combination())
    }
}
