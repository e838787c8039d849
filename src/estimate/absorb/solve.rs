//! Finding the effects: group means for the largest factor, and conjugate gradients for the rest.

use super::cells::Cells;
use super::effects::{Absorbed, Effects};
use super::elimination::Preconditioner;
use super::gradients::{Descent, Patience, error_squares};
use super::lanes::{LANES, Lanes, lanes};
use super::panel::Panel;
use super::slopes::absorb_with_slopes;
use super::system::System;
use crate::control::Control;
use crate::estimate::failure::{Failure, Result};
use crate::estimate::parallel::map_tasks;
use crate::estimate::problem::{Problem, Source};

/// What the problem's test of collinearity needs.
pub fn accuracy_for(problem: &Problem) -> f64 {
    (problem.tolerance * 1e-3).clamp(1e-14, 1e-11)
}

pub fn absorb(problem: &Problem, columns: &[Source], control: &Control) -> Result<Absorbed> {
    absorb_to(problem, &Cells::of(problem), columns, accuracy_for(problem), control)
}

/// Until the system's residual is this share of each column's norm within the largest factor's groups.
pub fn absorb_to(
    problem: &Problem,
    cells: &Cells,
    columns: &[Source],
    accuracy: f64,
    control: &Control,
) -> Result<Absorbed> {
    if problem.absorbed.is_empty() || columns.is_empty() {
        return Ok(Default::default());
    }
    if !problem.slopes.is_empty() {
        return absorb_with_slopes(problem, columns, accuracy, control);
    }
    let system = System::new(problem, cells);
    let (sources, values): (Vec<&[Source]>, _) = (columns.chunks(LANES).collect(), problem.rows() * columns.len());
    let panels = map_tasks(sources.len(), values, &|index| Panel::new(&system, sources[index], control));
    let panels: Vec<Panel> = panels.into_iter().collect::<Result<_>>()?;
    // Panels that are solved together share each pass over the cells.
    let (solutions, shortfalls) = match panels.len() {
        1 => solve::<LANES>(&system, &panels, accuracy, control),
        2 | 4 => solve::<{ 2 * LANES }>(&system, &panels, accuracy, control),
        _ => solve::<{ 3 * LANES }>(&system, &panels, accuracy, control),
    }?;
    let effects = map_tasks(panels.len(), values, &|index| system.all_effects(&panels[index].means, &solutions[index]));
    let squares = panels.iter().flat_map(|panel| panel.squares).take(columns.len()).collect();
    let within = panels.iter().flat_map(|panel| panel.within).take(columns.len());
    let error = |(within, shortfall)| if system.size == 0 { 0.0 } else { error_squares(accuracy, within, shortfall) };
    let error_squares = within.zip(shortfalls).map(error).collect();
    Ok(Absorbed { effects: Effects(effects), squares, error_squares })
}

/// The system's solution for each panel, found for `N` columns at a time, and each column's shortfall.
fn solve<const N: usize>(
    system: &System,
    panels: &[Panel],
    accuracy: f64,
    control: &Control,
) -> Result<(Vec<Vec<Lanes>>, Vec<f64>)> {
    let (batches, values): (Vec<&[Panel]>, _) = (panels.chunks(N / LANES).collect(), system.problem.rows() * N);
    let diagonal = Preconditioner::diagonal(system);
    let run = |descent: &mut Descent<N>, by: &Preconditioner, patience: Patience| {
        descent.run(|vector| system.multiply(vector), |vector| by.apply(vector), patience, control)
    };
    let started = map_tasks(batches.len(), values, &|index| {
        let joined = |value: &dyn Fn(&Panel, usize) -> f64| {
            lanes(|lane| batches[index].get(lane / LANES).map_or(0.0, |panel| value(panel, lane % LANES)))
        };
        let right = (0..system.size).map(|unknown| joined(&|panel, lane| panel.right[unknown][lane])).collect();
        let goal = joined(&|panel, lane| accuracy * accuracy * panel.within[lane] + 1e-34 * panel.squares[lane]);
        let mut descent = Descent::new(right, goal);
        run(&mut descent, &diagonal, Patience::WhileFast).map(|converged| (descent, converged))
    });
    let started: Vec<(Descent<N>, bool)> = started.into_iter().collect::<Result<_>>()?;
    let is_hard = started.iter().any(|(_, converged)| !converged);
    let factorised = if is_hard { Preconditioner::factorised(system, control)? } else { None };
    let finished = map_tasks(batches.len(), values, &|index| {
        let (mut descent, converged) = started[index].clone();
        if !converged && !run(&mut descent, factorised.as_ref().unwrap_or(&diagonal), Patience::Full)? {
            return Err(Failure::AbsorptionDiverged);
        }
        Ok(descent)
    });
    let finished: Vec<Descent<N>> = finished.into_iter().collect::<Result<_>>()?;
    let of_panel =
        |first: usize| finished[first / N].solution.iter().map(|all| lanes(|lane| all[first % N + lane])).collect();
    let solutions = (0..panels.len()).map(|panel| of_panel(panel * LANES)).collect();
    Ok((solutions, finished.iter().flat_map(|descent| descent.shortfall).collect()))
}
