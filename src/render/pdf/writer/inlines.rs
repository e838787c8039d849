//! What stands within a paragraph.

use super::markup::Writer;
use crate::book::tree::{Attributes, Equation, Inline, Style, Target};
use crate::diagnostic::{Result, Span};
use crate::render::attributes::css_color;
use crate::render::math::typst::{self as math, string};
use crate::render::pdf::spec::PDF;

/// Typst refuses longer addresses.
const LONGEST_URL: usize = 8000;

/// Typst allows only so many levels, and styles within this many are seldom told apart.
const DEEPEST_STYLE: usize = 8;

/// The text in pieces, each with whether it is a word that could be too wide for its line.
fn long_words(text: &str) -> Vec<(&str, bool)> {
    const LONGEST_WORD: usize = 24;
    let (mut pieces, mut done, mut start) = (Vec::new(), 0, 0);
    for word in text.split(' ') {
        // Typst breaks an address between its parts, and scripts that use no spaces between their characters.
        let is_address = word.contains("://");
        let is_break = |c: char| is_address && !c.is_alphanumeric() || ('\u{2e80}'..='\u{d7af}').contains(&c);
        if word.len() > LONGEST_WORD && word.split(is_break).any(|part| part.chars().count() > LONGEST_WORD) {
            pieces.extend([(&text[done..start], false), (word, true)]);
            done = start + word.len();
        }
        start += word.len() + 1;
    }
    pieces.push((&text[done..], false));
    pieces.retain(|(piece, _)| !piece.is_empty());
    pieces
}

pub fn classes(attributes: &Attributes) -> String {
    format!("({})", attributes.classes.iter().map(|class| string(class) + ", ").collect::<String>())
}

impl Writer<'_> {
    pub(super) fn inlines(&mut self, inlines: &[Inline]) {
        let is_display = |at: Option<usize>| matches!(at.and_then(|at| inlines.get(at)), Some(Inline::Equation(_)));
        for (index, inline) in inlines.iter().enumerate() {
            let Inline::Text(text) = inline else {
                self.inline(inline);
                continue;
            };
            // Beside a display a space would make a line of its own.
            let text = if is_display(index.checked_sub(1)) { text.trim_start() } else { text };
            self.text(if is_display(Some(index + 1)) { text.trim_end() } else { text });
        }
    }

    pub(super) fn text(&mut self, text: &str) {
        for (piece, is_long) in long_words(text) {
            let (open, close) = if is_long { ("#long-word(", ")") } else { ("#", "") };
            self.written.text.extend([open, &string(piece), close]);
        }
    }

    fn code(&mut self, code: &str) {
        for (piece, is_long) in long_words(code) {
            let (open, close) = if is_long { ("#long-word(style: code, ", ")") } else { ("#code(", ")") };
            self.written.text.extend([open, &string(piece), close]);
        }
    }

    fn styled(&mut self, style: Style, inner: &[Inline]) {
        self.styles += 1;
        if self.styles > DEEPEST_STYLE {
            self.inlines(inner);
        } else {
            self.call(function_for(style), inner);
        }
        self.styles -= 1;
    }

    fn call(&mut self, function: &str, inner: &[Inline]) {
        self.written.text.extend(["#", function]);
        self.content(inner);
    }

    fn inline(&mut self, inline: &Inline) {
        match inline {
            Inline::Text(text) => self.text(text),
            Inline::Styled(style, inner) => self.styled(*style, inner),
            Inline::Code(code) => self.code(code),
            Inline::Math(formula) => self.formula(math::inline(&formula.value), formula.span),
            Inline::Equation(equation) if self.is_echo => {
                self.formula(math::inline(&equation.formula.value), self.span)
            }
            Inline::Equation(equation) => self.equation(equation),
            Inline::Link(_, inner) if self.is_echo => self.inlines(inner),
            Inline::Link(target, inner) => self.link(target, inner),
            Inline::Image(_) | Inline::Footnote { .. } if self.is_echo => {}
            Inline::Image(image) => self.image("box", image),
            Inline::Footnote { number, .. } if self.is_on_slide => self.push(&format!("#super(\"{number}\")")),
            Inline::Footnote { number, body } => {
                self.push(&format!("#note(\"{number}\")"));
                self.body(body);
            }
            Inline::Span(attributes, inner) => {
                let anchor = self.anchor(attributes.id.as_deref());
                let fill =
                    css_color(attributes).map(|[r, g, b]| format!("fill: rgb({r}, {g}, {b})")).unwrap_or_default();
                self.push(&format!("#{anchor};#text({fill})["));
                self.call(&format!("span({})", classes(attributes)), inner);
                self.push("]");
            }
            Inline::Only(formats, inner) if formats.contains(PDF) => self.inlines(inner),
            Inline::Raw(formats, markup) if formats.contains(PDF) => self.raw(markup),
            Inline::Only(..) | Inline::Raw(..) => {}
            Inline::LineBreak if self.is_echo => self.text(" "),
            Inline::LineBreak => self.push("#linebreak()"),
        }
    }

    /// The author's own Typst.
    pub(super) fn raw(&mut self, markup: &str) {
        // Ends the expression before it, which a bracket or a dot would continue.
        self.push("#none;");
        self.marked(self.span, true, |writer| writer.push(markup));
    }

    fn link(&mut self, target: &Target, inner: &[Inline]) {
        let destination = match target {
            Target::Url(url) => (1..=LONGEST_URL).contains(&url.len()).then(|| string(url)),
            Target::File(asset) => Some(string(&asset.path)),
            _ => self.labels.find(target).map(|label| format!("label({})", string(&label))),
        };
        match destination {
            Some(destination) => self.call(&format!("link-to({destination})"), inner),
            None => self.inlines(inner),
        }
    }

    fn equation(&mut self, equation: &Equation) {
        let marks = equation.rows.iter().map(|row| {
            let number = row.number.as_deref().map(|number| format!("number: {}, ", string(number)));
            format!("{}anchor: {}", number.unwrap_or_default(), self.anchor(row.id.as_deref()))
        });
        let marks: Vec<String> = marks.collect();
        self.formula(math::display(&equation.formula.value, &marks), equation.formula.span);
    }

    fn formula(&mut self, markup: Result<String>, span: Span) {
        let span = if span == Span::NOWHERE { self.span } else { span };
        match markup {
            Ok(markup) => self.marked(span, false, |writer| writer.push(&markup)),
            Err(error) => self.written.diagnostics.push(error.at(span)),
        }
    }
}

fn function_for(style: Style) -> &'static str {
    match style {
        Style::Emphasis => "emph",
        Style::Strong => "strong",
        Style::Strike => "strike",
        Style::Underline => "underline",
        Style::SmallCaps => "smallcaps",
        Style::Superscript => "super",
        Style::Subscript => "sub",
    }
}
