//! The one folder that knows KaTeX.

mod array;
mod convert;
mod engine;
mod grid;

pub use convert::parse;
pub use engine::{Markup, NUMBER_SLOT, character, commands, environments, knows, markup};
