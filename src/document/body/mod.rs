//! Block bodies: written like YAML, without its traps. A value is text until its key asks for a type.
//!
//! Every span here is relative to the body ([`crate::diagnostic::FileId::BLOCK`]).

mod advice;
mod binding;
mod field;
mod flow;
mod indented;
mod key;
mod map;
mod params;
mod shapes;
#[cfg(test)]
mod tests;
mod typed;

pub use advice::suggest_word;
pub use binding::{mentions, replace_words, substitute};
pub use field::{Binding, Bindings, Field};
pub use key::{Absent, AnyKey, Declaration, Key, Keys, Takes, spellings, takes};
pub use map::Map;
pub use params::{literal, param_name, with_params};

use crate::diagnostic::Result;

/// Lines before the first key stand for the value of `bare_key`.
pub fn parse(body: &str, bare_key: Option<&str>) -> Result<Map> {
    indented::body(&Field::whole(body), bare_key)
}
