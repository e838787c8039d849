//! Evaluates expressions over frames. Names and models come through [`Scope`] and [`ModelValue`].
//!
//! A number is finite, missing, or *invalid*: what `log(0)`, `log(-1)` and `1/0` give. Invalid values pass through
//! arithmetic and comparisons, so that `ifelse` and `&` can guard them, and are an error wherever they would be used.

mod arithmetic;
mod calendar;
mod call;
mod compare;
mod constants;
pub mod digits;
mod env;
mod evaluate;
mod events;
mod fitted;
mod forecast;
mod freeze;
mod functions;
mod groups;
mod parameters;
mod periods;
mod picker;
mod random;
mod seed;
pub mod statistics;
mod test;
mod trace;
mod transform;
mod uncertain;
mod value;
mod vector;

pub use calendar::{Calendar, TimeUnit, period_numbers};
pub use call::{Arguments, Kind as FunctionKind};
pub use compare::is_typed_day;
pub use constants::literal;
pub use env::Env;
use env::Purpose;
pub use events::{OVERALL, event_name, event_time, pretrend};
pub use fitted::{Fitted, Measure};
pub use forecast::{Forecast, ForecastRequest, LONGEST_HORIZON, Timing};
pub use functions::{arguments_of, as_other_tail, columns_in_row, follows_rows, function_names, takes_model};
pub use groups::Groups;
pub use parameters::{has_term, parameters_of, parameters_of_several};
pub use periods::{Periods, first_days_of};
pub use picker::{Picker, numbered_names, picked_columns, run_of_columns};
pub use random::Random;
pub use test::{ConfidenceSet, Inference, Test, TestKind};
pub use uncertain::Estimate;
pub use value::{Instrumented, ModelGroup, ModelValue, Scope, Serial, SlopeFinder, TermList, Value};
