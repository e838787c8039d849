//! A model's original variables, and what the sample holds of them.

mod bins;
mod classify;
mod design;
mod dummies;
mod exprs;
mod identities;
mod levels;
mod model_variables;
mod original;
mod outcome;
mod profile;
mod resolve;
mod spread;
mod support;
mod thresholds;
mod uses;
mod variable;

pub use bins::Break;
pub use design::{Design, Effect};
pub use dummies::event_period;
pub use exprs::{LOGS, argument_of, bare, evaluate};
pub use levels::{Bound, Class, Level, Levels};
pub use model_variables::ModelVariables;
pub use original::Original;
pub use outcome::{Measure, Subject, is_zero_or_one};
pub use profile::{Change, Profile, Setting, changed, distinct, merged, with_number};
pub use resolve::Named;
pub use spread::{Spread, YEARS, round_to, tidy};
pub use variable::{Shape, Variable};
