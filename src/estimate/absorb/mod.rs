//! Absorbing fixed effects: the least-squares fit of every column on the factors' dummies.
//!
//! The largest factor is eliminated exactly, by group means. What is left is a small system in the other factors'
//! levels, which conjugate gradients solve in a few steps when the factors are well mixed. When they are not, the steps
//! stall, and a sparse factorisation of that system takes over as the preconditioner. Only the effects are kept:
//! demeaned values are formed again whenever a chunk of rows is read.

mod cells;
mod crossing;
mod effects;
mod elimination;
mod gradients;
mod lanes;
mod leverage;
mod panel;
mod rank;
mod shared;
mod slopes;
mod solve;
mod system;

pub use cells::Cells;
pub use crossing::Crossing;
pub use effects::{Absorbed, Effects};
pub use leverage::{all_leverages, leverages_of};
pub use rank::{absorbed_rank, rank};
pub use shared::absorb_shared;
pub use solve::{absorb, absorb_to, accuracy_for};
