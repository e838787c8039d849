//! Inlines as LaTeX that needs nothing from the rest of the document.

use super::escape::{self, push_escaped};
use super::math;
use crate::book::tree::{Inline, Node, NodeKind, Style};

/// With references and citations as plain words and macros expanded, so that it stands in any document.
pub fn inlines(format: &str, text: &[Inline]) -> String {
    let mut tex = String::new();
    text.iter().for_each(|inline| push_inline(format, &mut tex, inline));
    tex
}

fn push_inline(format: &str, tex: &mut String, inline: &Inline) {
    match inline {
        Inline::Text(text) => push_escaped(tex, text),
        Inline::Styled(style, inner) => *tex += &styled(*style, &inlines(format, inner)),
        Inline::Code(code) => *tex += &escape::code(code),
        Inline::Math(formula) => *tex += &math::inline(formula.value.tex()),
        Inline::Equation(equation) => *tex += &math::inline(equation.formula.value.tex()),
        Inline::Link(_, inner) | Inline::Span(_, inner) => *tex += &inlines(format, inner),
        Inline::Only(formats, inner) if formats.contains(format) => *tex += &inlines(format, inner),
        Inline::Image(image) => push_escaped(tex, &image.alt),
        // LaTeX loses a footnote inside a table.
        Inline::Footnote { body, .. } => tex.extend([" (", &paragraphs(format, body), ")"]),
        Inline::LineBreak => tex.push(' '),
        Inline::Raw(formats, raw) if !formats.taking("latex").is_empty() => super::pieces::push(tex, raw),
        Inline::Only(..) | Inline::Raw(..) => {}
    }
}

fn paragraphs(format: &str, body: &[Node]) -> String {
    let paragraph = |node: &Node| match &node.kind {
        NodeKind::Paragraph(text) | NodeKind::Plain(text) => Some(inlines(format, text)),
        _ => None,
    };
    body.iter().filter_map(paragraph).collect::<Vec<_>>().join(" ")
}

pub fn styled(style: Style, tex: &str) -> String {
    let command = match style {
        Style::Emphasis => "emph",
        Style::Strong => "textbf",
        Style::Strike => "sout",
        Style::Underline => "underline",
        Style::SmallCaps => "textsc",
        Style::Superscript => "textsuperscript",
        Style::Subscript => "textsubscript",
    };
    // A line cannot break inside these two.
    let is_by_word = matches!(style, Style::Strike | Style::Underline) && !tex.contains(['{', '$']);
    let parts = tex.split(|c| c == ' ' && is_by_word).map(|part| format!("\\{command}{{{part}}}"));
    parts.collect::<Vec<_>>().join(" ")
}
