//! A formula as KaTeX's spans for the eye, beside MathML for screen readers.

use std::borrow::Cow;

use bytes::Bytes;
use minijinja::HtmlEscape;

use crate::book::tree::EquationRow;
use crate::diagnostic::Result;
use crate::math::{Formula, Markup, NUMBER_SLOT};
use crate::render::OutputFile;

/// Phrasing content with each row's number and id in place, and the formula's plain text. `rows` is empty for inline
/// math. An error has no span.
pub fn html(formula: &Formula, rows: &[EquationRow]) -> Result<(String, String)> {
    let Markup { mathml, spans, number_column, plain_text } = formula.markup(rows.len())?;
    if !formula.is_display() {
        return Ok((format!("<span class=\"katex\">{mathml}{spans}</span>"), plain_text));
    }
    // The numbers stand outside the box that scrolls.
    let numbers = match number_column {
        _ if rows.iter().all(|row| *row == EquationRow::default()) => String::new(),
        Some(column) => {
            let numbers = rows.iter().map(number).chain([String::new()]);
            column.split(NUMBER_SLOT).zip(numbers).map(|(before, number)| format!("{before}{number}")).collect()
        }
        None => format!("<span class=\"katex-tag\">{}</span>", rows.iter().map(number).collect::<String>()),
    };
    Ok((format!("<span class=\"katex katex-display\">{mathml}{spans}{numbers}</span>"), plain_text))
}

fn number(row: &EquationRow) -> String {
    let id = row.id.as_deref().map(|id| format!(" id=\"{}\"", HtmlEscape(id))).unwrap_or_default();
    format!("<span class=\"eqn-num\"{id}>{}</span>", HtmlEscape(row.number.as_deref().unwrap_or_default()))
}

/// The fonts that `templates/html/math.css` names, below `assets/fonts/`. The stylesheet is served from `assets/`.
pub fn web_fonts() -> Vec<OutputFile> {
    const FACES: &str = "AMS-Regular Caligraphic-Regular Fraktur-Bold Fraktur-Regular Main-Bold Main-BoldItalic \
        Main-Italic Main-Regular Math-BoldItalic Math-Italic SansSerif-Bold SansSerif-Italic SansSerif-Regular \
        Script-Regular Size1-Regular Size2-Regular Size3-Regular Size4-Regular Typewriter-Regular";
    let file = |face: &str| {
        let name = format!("KaTeX_{face}.ttf");
        let bytes = match ratex_katex_fonts::ttf_bytes(&name)? {
            Cow::Borrowed(bytes) => Bytes::from_static(bytes),
            Cow::Owned(bytes) => bytes.into(),
        };
        Some(OutputFile::new(format!("assets/fonts/{name}"), bytes))
    };
    let notice = OutputFile::new("assets/fonts/KaTeX-LICENSE.txt", include_str!("../../../licences/katex-fonts.txt"));
    FACES.split_whitespace().filter_map(file).chain([notice]).collect()
}
