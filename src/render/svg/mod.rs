//! Figures as SVG.

use crate::exhibit::Figure;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// Set inline in a page, where `templates/html/figure.css` gives it a dark theme and plays its frames.
    Web,
    /// The same drawing, with frames side by side.
    Print,
}

/// An `<svg>` element as wide as the text, with its own words in Libertinus Serif.
pub fn draw(_figure: &Figure, _medium: Medium) -> String {
    todo!()
}
