//! Preconditioned conjugate gradients, for a column in each lane. A lane stops by itself, so no other changes its bits.

use super::lanes::{Lanes, accumulate, inner, lanes};
use crate::control::Control;
use crate::estimate::failure::{Result, proceed};

const MOST_STEPS: usize = 10_000;
/// What a step may leave of the residual's square. A hundred such steps cost about as much as a factorisation.
const PACE: f64 = 0.6;
/// How far a few steps in a row may fall behind that pace.
const SLACK: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    /// Stop once the residual falls behind the pace.
    WhileFast,
    Full,
}

#[derive(Clone)]
pub struct Descent<const N: usize> {
    pub solution: Vec<Lanes<N>>,
    residual: Vec<Lanes<N>>,
    /// A lane is done when its residual's square, in the preconditioner's norm, is no more than this.
    goal: Lanes<N>,
    is_done: [bool; N],
}

impl<const N: usize> Descent<N> {
    pub fn new(right: Vec<Lanes<N>>, goal: Lanes<N>) -> Self {
        Descent { solution: vec![[0.0; N]; right.len()], residual: right, goal, is_done: [false; N] }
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
        for _ in 0..MOST_STEPS {
            for lane in 0..N {
                let lags = patience == Patience::WhileFast && energy[lane] > bar[lane];
                bar[lane] = PACE * bar[lane].min(SLACK * energy[lane]);
                self.is_done[lane] |= energy[lane] <= self.goal[lane];
                rests[lane] |= self.is_done[lane] || lags || energy[lane].is_nan();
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
        Ok(self.is_done == [true; N])
    }
}
