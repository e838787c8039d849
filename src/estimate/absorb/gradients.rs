//! Preconditioned conjugate gradients, for a column in each lane.

use super::elimination::Preconditioner;
use super::lanes::{LANES, Lanes, ZERO, accumulate, inner, lanes};
use super::system::System;
use crate::control::Control;
use crate::estimate::failure::{Result, proceed};

const MOST_STEPS: i32 = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    /// Stop once the residual falls behind a halving at each step.
    WhileFast,
    Full,
}

#[derive(Clone)]
pub struct Descent {
    pub solution: Vec<Lanes>,
    residual: Vec<Lanes>,
    /// A lane is done when its residual's square, in the preconditioner's norm, is no more than this.
    goal: Lanes,
}

impl Descent {
    pub fn new(right: Vec<Lanes>, goal: Lanes) -> Descent {
        Descent { solution: vec![ZERO; right.len()], residual: right, goal }
    }

    /// Whether every lane reached its goal. A later call goes on from where this one stopped.
    pub fn run(&mut self, system: &System, by: &Preconditioner, patience: Patience, control: &Control) -> Result<bool> {
        let mut direction = self.residual.clone();
        by.apply(&mut direction);
        let first = inner(&self.residual, &direction);
        let mut energy = first;
        for step in 0..MOST_STEPS {
            let is_done: [bool; LANES] = std::array::from_fn(|lane| energy[lane] <= self.goal[lane]);
            if is_done == [true; LANES] {
                return Ok(true);
            }
            let lags = |lane: usize| !is_done[lane] && energy[lane] > 4.0 * first[lane] * 0.25_f64.powi(step);
            if energy.iter().any(|e| e.is_nan()) || (patience == Patience::WhileFast && (0..LANES).any(lags)) {
                break;
            }
            proceed(control)?;
            let mut scratch = system.multiply(&direction);
            let curvature = inner(&direction, &scratch);
            let length = lanes(|lane| if is_done[lane] { 0.0 } else { energy[lane] / curvature[lane] });
            for index in 0..direction.len() {
                accumulate(&mut self.solution[index], 1.0, lanes(|lane| length[lane] * direction[index][lane]));
                accumulate(&mut self.residual[index], -1.0, lanes(|lane| length[lane] * scratch[index][lane]));
            }
            scratch.copy_from_slice(&self.residual);
            by.apply(&mut scratch);
            let next = inner(&self.residual, &scratch);
            let carried = lanes(|lane| if is_done[lane] { 0.0 } else { next[lane] / energy[lane] });
            for (direction, fresh) in direction.iter_mut().zip(&scratch) {
                *direction = lanes(|lane| fresh[lane] + carried[lane] * direction[lane]);
            }
            energy = next;
        }
        Ok(false)
    }
}
