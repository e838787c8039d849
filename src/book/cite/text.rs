//! hayagriva's formatted text as inlines.

use hayagriva::citationberg::{Display, FontStyle, FontVariant, FontWeight, TextDecoration, VerticalAlign};
use hayagriva::{ElemChild, Formatted};

use crate::book::draft::{append, push_text};
use crate::book::tree::{Inline, Inlines, Style, Target};
use crate::diagnostic::{Span, Spanned};
use crate::math::{self, Macros};

pub fn inlines(children: &[ElemChild]) -> Inlines {
    let mut out = Vec::new();
    for child in children {
        match child {
            ElemChild::Text(text) => append(&mut out, formatted(text)),
            ElemChild::Elem(element) => {
                let is_apart = matches!(element.display, Some(Display::Block | Display::Indent | Display::RightInline));
                if is_apart && !out.is_empty() {
                    push_text(&mut out, " ");
                }
                append(&mut out, inlines(&element.children.0));
            }
            ElemChild::Markup(tex) => out.push(formula(tex)),
            ElemChild::Link { text, url } => out.push(Inline::Link(Target::Url(url.clone()), formatted(text))),
            ElemChild::Transparent { .. } => {}
        }
    }
    out
}

/// Math in a title. What is not TeX that we know is shown as typed.
fn formula(tex: &str) -> Inline {
    match math::prepare(tex, Span::NOWHERE, false, &mut Macros::default()).ok().and_then(|prepared| prepared.formula) {
        Some(formula) => Inline::Math(Spanned::new(formula, Span::NOWHERE)),
        None => Inline::Text(format!("${tex}$")),
    }
}

fn formatted(Formatted { text, formatting }: &Formatted) -> Inlines {
    let styles = [
        (formatting.font_style == FontStyle::Italic, Style::Emphasis),
        (formatting.font_weight == FontWeight::Bold, Style::Strong),
        (formatting.font_variant == FontVariant::SmallCaps, Style::SmallCaps),
        (formatting.text_decoration == TextDecoration::Underline, Style::Underline),
        (formatting.vertical_align == VerticalAlign::Sup, Style::Superscript),
        (formatting.vertical_align == VerticalAlign::Sub, Style::Subscript),
    ];
    let styles = styles.into_iter().filter(|(applies, _)| *applies);
    styles.fold(vec![Inline::Text(text.clone())], |inner, (_, style)| vec![Inline::Styled(style, inner)])
}
