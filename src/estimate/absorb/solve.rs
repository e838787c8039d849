//! Finding the effects: group means for the largest factor, and conjugate gradients for the rest.

use super::effects::{Absorbed, Effects, for_each_chunk};
use super::elimination::Preconditioner;
use super::gradients::{Descent, Patience};
use super::lanes::{LANES, Lanes, ZERO, accumulate, lanes};
use super::slopes::absorb_with_slopes;
use super::system::System;
use crate::control::Control;
use crate::estimate::failure::{Failure, Result};
use crate::estimate::parallel::map_tasks;
use crate::estimate::problem::{Problem, Source};

/// As accurately as the problem's test of collinearity needs.
pub fn absorb(problem: &Problem, columns: &[Source], control: &Control) -> Result<Absorbed> {
    absorb_to(problem, columns, (problem.tolerance * 1e-3).clamp(1e-14, 1e-11), control)
}

/// Until the system's residual is this share of each column's norm within the largest factor's groups.
pub fn absorb_to(problem: &Problem, columns: &[Source], accuracy: f64, control: &Control) -> Result<Absorbed> {
    if problem.absorbed.is_empty() || columns.is_empty() {
        return Ok(Default::default());
    }
    if !problem.slopes.is_empty() {
        return absorb_with_slopes(problem, columns, accuracy, control);
    }
    let system = System::new(problem);
    let (count, values) = (columns.len().div_ceil(LANES), problem.rows() * columns.len());
    let diagonal = Preconditioner::diagonal(&system);
    let run = |descent: &mut Descent, by: &Preconditioner, patience: Patience| {
        descent.run(|vector| system.multiply(vector), |vector| by.apply(vector), patience, control)
    };
    let started = map_tasks(count, values, &|index| {
        let sources = &columns[index * LANES..columns.len().min((index + 1) * LANES)];
        let (panel, mut descent) = Panel::start(&system, sources, accuracy, control)?;
        let converged = run(&mut descent, &diagonal, Patience::WhileFast)?;
        Ok((panel, descent, converged))
    });
    let started: Vec<(Panel, Descent, bool)> = started.into_iter().collect::<Result<_>>()?;
    let is_hard = started.iter().any(|(_, _, converged)| !converged);
    let factorised = if is_hard { Preconditioner::factorised(&system, control)? } else { None };
    let finished = map_tasks(count, values, &|index| {
        let (panel, descent, converged) = &started[index];
        let mut descent = descent.clone();
        if !converged && !run(&mut descent, factorised.as_ref().unwrap_or(&diagonal), Patience::Full)? {
            return Err(Failure::AbsorptionDiverged);
        }
        Ok(system.all_effects(&panel.means, &descent.solution))
    });
    let squares = started.iter().flat_map(|(panel, ..)| panel.squares).take(columns.len()).collect();
    // The error exceeds the residual by as much as the system is ill-conditioned.
    let error = if system.size == 0 { 0.0 } else { 300.0 * accuracy };
    let within = started.iter().flat_map(|(panel, ..)| panel.within).take(columns.len());
    let error_squares = within.map(|within| error * error * within).collect();
    Ok(Absorbed { effects: Effects(finished.into_iter().collect::<Result<_>>()?), squares, error_squares })
}

/// A few columns, after the largest factor has been taken out of them.
struct Panel {
    means: Vec<Lanes>,
    squares: Lanes,
    /// The sums of squares about those means.
    within: Lanes,
}

impl Panel {
    fn start(system: &System, sources: &[Source], accuracy: f64, control: &Control) -> Result<(Panel, Descent)> {
        let (problem, groups) = (system.problem, system.largest.codes);
        let (mut means, mut squares) = (vec![ZERO; system.largest.levels], ZERO);
        for_each_chunk(
            problem,
            sources,
            control,
            #[inline(always)]
            |start, values| {
                let mut sum = squares;
                for ((value, &group), weight) in values.iter().zip(&groups[start..]).zip(problem.weights_from(start)) {
                    accumulate(&mut means[group as usize], *weight, *value);
                    accumulate(&mut sum, *weight, lanes(|lane| value[lane] * value[lane]));
                }
                squares = sum;
            },
        )?;
        system.divide_by_group_weights(&mut means);
        if !squares.iter().all(|square| square.is_finite()) {
            return Err(Failure::OutOfRange);
        }

        let (mut right, mut left_over, mut within) = (vec![ZERO; system.size], vec![ZERO; means.len()], ZERO);
        for_each_chunk(
            problem,
            sources,
            control,
            #[inline(always)]
            |start, values| {
                let mut sum = within;
                for ((value, &group), weight) in
                    values.iter_mut().zip(&groups[start..]).zip(problem.weights_from(start))
                {
                    let deviation = lanes(|lane| value[lane] - means[group as usize][lane]);
                    *value = lanes(|lane| weight * deviation[lane]);
                    accumulate(&mut left_over[group as usize], 1.0, *value);
                    accumulate(&mut sum, 1.0, lanes(|lane| value[lane] * deviation[lane]));
                }
                within = sum;
                for (factor, first) in &system.others {
                    for (value, &code) in values.iter().zip(&factor.codes[start..]) {
                        accumulate(&mut right[first + code as usize], 1.0, *value);
                    }
                }
            },
        )?;
        // The means were rounded. Uncorrected, that would leave the singular system without a solution.
        system.divide_by_group_weights(&mut left_over);
        system.subtract_groups(&left_over, &mut right);
        means.iter_mut().zip(left_over).for_each(|(mean, correction)| accumulate(mean, 1.0, correction));
        let goal = lanes(|lane| accuracy * accuracy * within[lane] + 1e-34 * squares[lane]);
        Ok((Panel { means, squares, within }, Descent::new(right, goal)))
    }
}
