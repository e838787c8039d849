//! Preconditioned conjugate gradients, for a column in each lane. A lane stops by itself, so no other changes its bits.

use super::lanes::{Lanes, accumulate, inner, lanes};
use crate::control::Control;
use crate::estimate::failure::{Result, proceed};

const MOST_STEPS: usize = 10_000;
/// What a step may leave of the residual's square. A hundred such steps cost about as much as a factorisation.
const PACE: f64 = 0.6;
/// How far a few steps in a row may fall behind that pace.
const SLACK: f64 = 4.0;

/// Under extreme weights, rounding stops the residual short of its goal and then drives it up again. A lane that has come
/// within this factor of the goal settles for its best solution, once so many steps have not improved on it.
const NEAR: f64 = 1e6;
const IDLE_STEPS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    /// Stop once the residual falls behind the pace.
    WhileFast,
    Full,
}

/// A bound on the sum of squares of the errors in a column, given its sum of squares `within` the largest factor's groups.
/// The error exceeds the residual by as much as the system is ill-conditioned.
pub fn error_squares(accuracy: f64, within: f64, shortfall: f64) -> f64 {
    300.0 * 300.0 * (accuracy * accuracy * within).max(shortfall)
}

#[derive(Clone)]
pub struct Descent<const N: usize> {
    pub solution: Vec<Lanes<N>>,
    residual: Vec<Lanes<N>>,
    /// A lane is done when its residual's square, in the preconditioner's norm, is no more than this.
    goal: Lanes<N>,
    /// That square for a lane that settled short of its goal, and 0 for the rest.
    pub shortfall: Lanes<N>,
    is_done: [bool; N],
}

impl<const N: usize> Descent<N> {
    pub fn new(right: Vec<Lanes<N>>, goal: Lanes<N>) -> Self {
        Descent {
            solution: vec![[0.0; N]; right.len()],
            residual: right,
            goal,
            shortfall: [0.0; N],
            is_done: [false; N],
        }
    }

    /// Whether every lane reached its goal. A later call goes on from where this one stopped.
    pub fn run(
        &mut self,
        mut multiply: impl FnMut(&[Lanes<N>]) -> Vec<Lanes<N>>,
        precondition: impl Fn(&mut [Lanes<N>]),
        patience: Patience,
        control: &Control,
    ) -> Result<bool> {
        let mut direction = self.residual.clone();
        precondition(&mut direction);
        let (mut energy, mut rests, mut bar) = (inner(&self.residual, &direction), self.is_done, [f64::INFINITY; N]);
        let mut best: [Option<Best>; N] = [const { None }; N];
        for step in 0..MOST_STEPS {
            for lane in 0..N {
                let lags = patience == Patience::WhileFast && energy[lane] > bar[lane];
                bar[lane] = PACE * bar[lane].min(SLACK * energy[lane]);
                self.is_done[lane] |= energy[lane] <= self.goal[lane];
                let to_beat = best[lane].as_ref().map_or(NEAR * self.goal[lane], |best| best.energy);
                if patience == Patience::Full && !self.is_done[lane] && energy[lane] < to_beat {
                    let solution = self.solution.iter().map(|all| all[lane]).collect();
                    best[lane] = Some(Best { step, energy: energy[lane], solution });
                }
                let is_idle = best[lane].as_ref().is_some_and(|best| step > best.step + IDLE_STEPS);
                rests[lane] |= self.is_done[lane] || lags || is_idle || energy[lane].is_nan();
            }
            if rests == [true; N] {
                break;
            }
            proceed(control)?;
            let mut scratch = multiply(&direction);
            let curvature = inner(&direction, &scratch);
            let length: Lanes<N> = lanes(|lane| if rests[lane] { 0.0 } else { energy[lane] / curvature[lane] });
            for index in 0..direction.len() {
                accumulate(&mut self.solution[index], 1.0, lanes(|lane| length[lane] * direction[index][lane]));
                accumulate(&mut self.residual[index], -1.0, lanes(|lane| length[lane] * scratch[index][lane]));
            }
            scratch.copy_from_slice(&self.residual);
            precondition(&mut scratch);
            let next = inner(&self.residual, &scratch);
            let carried: Lanes<N> = lanes(|lane| if rests[lane] { 0.0 } else { next[lane] / energy[lane] });
            for (direction, fresh) in direction.iter_mut().zip(&scratch) {
                *direction = lanes(|lane| fresh[lane] + carried[lane] * direction[lane]);
            }
            energy = next;
        }
        for (lane, best) in best.into_iter().enumerate() {
            if let Some(best) = best.filter(|_| !self.is_done[lane]) {
                self.solution.iter_mut().zip(best.solution).for_each(|(all, best)| all[lane] = best);
                (self.shortfall[lane], self.is_done[lane]) = (best.energy, true);
            }
        }
        Ok(self.is_done == [true; N])
    }
}

struct Best {
    step: usize,
    energy: f64,
    solution: Vec<f64>,
}
