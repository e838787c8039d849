//! Inlines without their markup, for window titles and spreadsheets.

use crate::book::tree::Inline;
use crate::math;

/// The words that `format` shows.
pub fn text(format: &str, inlines: &[Inline]) -> String {
    let piece = |inline: &Inline| match inline {
        Inline::Text(text) | Inline::Code(text) => text.clone(),
        Inline::Styled(_, inner) | Inline::Link(_, inner) | Inline::Span(_, inner) => text(format, inner),
        Inline::Only(formats, inner) if formats.contains(format) => text(format, inner),
        Inline::Math(formula) => math::plain_text(&formula.value),
        Inline::Equation(equation) => math::plain_text(&equation.formula.value),
        Inline::Image(image) => image.alt.clone(),
        Inline::LineBreak => " ".into(),
        Inline::Footnote { .. } | Inline::Only(..) | Inline::Raw(..) => String::new(),
    };
    inlines.iter().map(piece).collect()
}

/// A heading after its number, if it has one.
pub fn numbered(format: &str, number: Option<&str>, title: &[Inline]) -> String {
    number.map(|number| format!("{number} ")).unwrap_or_default() + &text(format, title)
}

/// The mark of a note to the title or an author, which takes no number from the text's. Each format has its own
/// `asterisk` for the first.
pub fn note_mark(index: usize, asterisk: &str) -> String {
    let marks = [asterisk, "†", "‡", "§", "¶", "‖"];
    marks[index % marks.len()].repeat(1 + index / marks.len())
}
