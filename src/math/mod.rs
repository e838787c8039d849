//! TeX formulas made ready for both formats: macros, environments, labels and tags.

use crate::diagnostic::{Result, Span};

/// The macros in force. Cheap to clone and to compare.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Macros {}

impl Macros {
    /// Reads the definitions in a `macros` file, or in raw TeX among the prose.
    pub fn define(&mut self, _tex: &str, _span: Span) -> Result<()> {
        todo!()
    }
}

/// A formula with the macros it needs and no position, so that it can key a cache. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Formula {}

/// What the author said about one row of a display.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowMarks {
    pub label: Option<String>,
    pub tag: Option<String>,
    /// Whether its environment asks for a number, as `align` does and `align*` does not.
    pub numbered: bool,
}

#[derive(Clone, Debug)]
pub struct Prepared {
    /// `None` when the text held only definitions.
    pub formula: Option<Formula>,
    /// One for each row that can bear a number: a single one for `aligned` or a plain display, none inline.
    pub rows: Vec<RowMarks>,
}

/// Takes definitions out of `tex` into `macros`, and lifts `\label`, `\tag` and `\nonumber`. It is quick: parsing,
/// and so most errors, wait for a renderer.
pub fn prepare(_tex: &str, _span: Span, _display: bool, _macros: &mut Macros) -> Result<Prepared> {
    todo!()
}

/// TeX that shows `text` literally, in math mode.
pub fn literal(_text: &str) -> String {
    todo!()
}

/// TeX for what an inline value printed: a number as a number, anything else as literal text.
pub fn inline_value(_printed: &str) -> String {
    todo!()
}
