//! Formulas as HTML with MathML, and as Typst, from one parse.

use super::OutputFile;
use crate::book::tree::EquationRow;
use crate::diagnostic::Result;
use crate::math::Formula;

/// Phrasing content, with each row's number and id in place; `rows` is empty for inline math.
/// An error has no place. Safe to call from many threads.
pub fn html(_formula: &Formula, _rows: &[EquationRow]) -> Result<String> {
    todo!()
}

/// The formula in plain characters, for titles, search, bookmarks and CSV.
pub fn plain_text(_formula: &Formula) -> String {
    todo!()
}

/// The formula as TeX that needs none of the project's macros.
pub fn tex(_formula: &Formula) -> String {
    todo!()
}

/// The fonts that `templates/html/math.css` names, below `assets/fonts/`. The stylesheet is served from `assets/`.
pub fn web_fonts() -> Vec<OutputFile> {
    Vec::new()
}
