//! Formulas as LaTeX takes them, as near to the author's spelling as it allows.

mod display;
mod macros;
mod translate;

pub use display::{Row, display};
pub use macros::Macros;

pub fn inline(tex: &str) -> String {
    let tex = translate::formula(tex).replace('\n', " ");
    // The braces keep an array's `&` and `\\` from a table around it, and two dollar signs apart.
    if tex.is_empty() || tex.contains('&') || tex.contains("\\\\") {
        format!("${{{tex}}}$")
    } else {
        format!("${tex}$")
    }
}
