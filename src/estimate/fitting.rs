//! The one way in: least squares or maximum likelihood, as the problem says.

use super::absorb::absorbed_rank;
use super::failure::{Failure, Result};
use super::fitted::Fit;
use super::likelihood::maximise;
use super::linear::solve;
use super::null_space::LinearDependency;
use super::parallel::both;
use super::problem::Problem;
use crate::control::Control;

/// Remove the rows that [`prune`](super::prune()) names first.
pub fn fit(problem: &Problem, control: &Control) -> Result<Fit> {
    if problem.rows() == 0 {
        return Err(Failure::NoRows);
    }
    if let Some(family) = problem.family {
        return maximise(problem, family, control);
    }
    let values = problem.rows() * problem.absorbed.len();
    let (solution, rank) = both(values, || solve(problem, None, control), || absorbed_rank(problem, control));
    let solution = solution?;
    let dropped = LinearDependency::all(problem, &solution);
    Ok(Fit::new(problem, solution, dropped, rank?))
}
