//! What stands within a paragraph.

use super::Writer;
use crate::book::tree::{Attributes, Equation, Format, Inline, Style, Target};
use crate::diagnostic::{Result, Span};
use crate::math::rgb;
use crate::render::math::typst::{self as math, string};

/// Typst refuses longer addresses.
const LONGEST_URL: usize = 8000;

/// Text as a string, with a chance to break in each word longer than `longest`, which would run off the page.
pub fn breakable(text: &str, longest: usize) -> String {
    const STEP: usize = 8;
    if text.len() <= longest || text.split(char::is_whitespace).all(|word| word.len() <= longest) {
        return string(text);
    }
    let mut broken = String::new();
    for word in text.split_inclusive(char::is_whitespace) {
        // Typst breaks an address between its parts.
        let longest_part = word.split(|c: char| !c.is_alphanumeric()).map(str::len).max().unwrap_or(0);
        let unbroken = if word.contains("://") { longest_part } else { word.trim_end().len() };
        let is_long = unbroken > longest && word.is_ascii();
        for (index, character) in word.chars().enumerate() {
            broken.extend(
                (is_long && index > 0 && index % STEP == 0).then_some('\u{200b}').into_iter().chain([character]),
            );
        }
    }
    string(&broken)
}

pub fn classes(attributes: &Attributes) -> String {
    format!("({})", attributes.classes.iter().map(|class| string(class) + ", ").collect::<String>())
}

/// The value of `color` in a `style` attribute.
fn css_color(attributes: &Attributes) -> Option<[u8; 3]> {
    let (_, style) = attributes.pairs.iter().find(|(key, _)| key == "style")?;
    let (_, value) = style.split(';').filter_map(|rule| rule.split_once(':')).find(|(key, _)| key.trim() == "color")?;
    rgb(value.trim()).ok()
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

    fn text(&mut self, text: &str) {
        const LONGEST_WORD: usize = 60;
        if !text.is_empty() {
            self.written.text.extend(["#", &breakable(text, LONGEST_WORD)]);
        }
    }

    fn call(&mut self, function: &str, inner: &[Inline]) {
        self.written.text.extend(["#", function]);
        self.content(inner);
    }

    fn inline(&mut self, inline: &Inline) {
        const LONGEST_CODE: usize = 40;
        match inline {
            Inline::Text(text) => self.text(text),
            Inline::Styled(style, inner) => self.call(function_for(*style), inner),
            Inline::Code(code) => self.push(&format!("#code({})", breakable(code, LONGEST_CODE))),
            Inline::Math(formula) => self.formula(math::inline(&formula.value), formula.span),
            Inline::Equation(equation) if self.is_echo => {
                self.formula(math::inline(&equation.formula.value), self.span)
            }
            Inline::Equation(equation) => self.equation(equation),
            Inline::Link(_, inner) if self.is_echo => self.inlines(inner),
            Inline::Link(target, inner) => self.link(target, inner),
            Inline::Image(_) | Inline::Footnote { .. } if self.is_echo => {}
            Inline::Image(image) => self.image("box", image),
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
            Inline::Only(Format::Pdf, inner) => self.inlines(inner),
            Inline::Raw(Format::Pdf, markup) => self.raw(markup),
            Inline::Only(Format::Html, _) | Inline::Raw(Format::Html, _) => {}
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
