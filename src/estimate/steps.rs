//! The regressions of one climb to a likelihood's maximum. Those that later steps correct spend less on fixed effects.

use super::absorb::{Absorbed, Cells, absorb_to, accuracy_for};
use super::design::Design;
use super::failure::Result;
use super::linear::{Solution, solve, solve_after};
use super::problem::{Problem, Source};
use crate::control::Control;

/// How accurately a rough step finds the effects.
const ROUGH: f64 = 1e-5;

/// Its problems have the same rows, regressors and effects, and differ in their outcomes and weights.
pub struct Steps<'a> {
    cells: Cells,
    pub control: &'a Control,
}

impl<'a> Steps<'a> {
    pub fn new(problem: &Problem, control: &'a Control) -> Steps<'a> {
        Steps { cells: Cells::of(problem), control }
    }

    fn to(&self, accuracy: f64, problem: &Problem, kept: Option<&[bool]>) -> Result<Solution> {
        let absorbed = absorb_to(problem, &self.cells, &Design::columns_of(problem), accuracy, self.control)?;
        solve_after(problem, kept, absorbed, self.control)
    }

    pub fn exact(&self, problem: &Problem, kept: &[bool]) -> Result<Solution> {
        self.to(accuracy_for(problem), problem, Some(kept))
    }

    /// Exact after all, where roughness would leave a doubt about some column.
    pub fn rough(&self, problem: &Problem, kept: Option<&[bool]>) -> Result<Solution> {
        let is_kept = |column: usize| kept.is_none_or(|kept| kept[column]);
        if problem.absorbed.len() > 1
            && let Ok(solution) = self.to(ROUGH, problem, kept)
            && solution.column_error < 0.1
            && (0..problem.regressors.len()).all(|column| solution.is_kept(column) == is_kept(column))
        {
            return Ok(solution);
        }
        solve(problem, kept, self.control)
    }

    /// Absorbs only the response, finely enough for a step well below this `size`. The regressors keep their effects
    /// from `earlier` weights. Such a step still climbs, and is still zero only at the maximum.
    pub fn light(&self, problem: &Problem, kept: &[bool], earlier: Solution, size: f64) -> Result<Solution> {
        let accuracy = (ROUGH * size).max(accuracy_for(problem));
        let fresh = absorb_to(problem, &self.cells, &[Source::Computed(problem)], accuracy, self.control)?;
        let (mut effects, sizes) = (earlier.effects, &earlier.sizes[..kept.len()]);
        effects.replace(kept.len(), &fresh.effects);
        let squares = sizes.iter().map(|size| size.squares).chain(fresh.squares).collect();
        let error_squares = sizes.iter().map(|size| size.error_squares).chain(fresh.error_squares).collect();
        solve_after(problem, Some(kept), Absorbed { effects, squares, error_squares }, self.control)
    }
}
