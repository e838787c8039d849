//! The one folder that knows KaTeX.

mod array;
mod convert;
mod engine;
mod grid;
mod html;

pub use convert::parse;
pub use engine::{character, commands, environments, knows};
pub use html::{Markup, NUMBER_SLOT, markup};
