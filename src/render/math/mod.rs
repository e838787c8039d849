//! Formulas as HTML with MathML, and as Typst.

mod breaking;
mod html;
#[cfg(test)]
mod tests;
pub(super) mod typst;

pub use html::{html, web_fonts};
