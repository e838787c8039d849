//! What stands within a paragraph.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{Nesting, Writer};
use crate::book::tree::{Equation, Inline, Node, NodeKind, Target};
use crate::render::attributes::css_color;
use crate::render::numbers::in_parentheses;
use crate::render::plain;
use crate::render::tex::escape::{code, escaped};
use crate::render::tex::labels::Label;
use crate::render::tex::math::{self, Row};
use crate::render::tex::needs;
use crate::render::tex::spec::TEX;
use crate::render::tex::text;

/// What cannot stand in an address that is a command's argument.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'\\').add(b'{').add(b'}').add(b'^').add(b'"').add(b'$');

impl Writer<'_> {
    /// The text of a caption or a title.
    pub fn phrase(&mut self, text: &[Inline]) -> String {
        self.captured(Nesting { is_argument: true, is_phrase: true, ..self.nesting }, |writer| writer.inlines(text))
    }

    fn argument(&mut self, text: &[Inline]) -> String {
        self.captured(Nesting { is_argument: true, ..self.nesting }, |writer| writer.inlines(text))
    }

    pub(super) fn inlines(&mut self, inlines: &[Inline]) {
        let (mut rest, mut skips_bracket) = (inlines, false);
        while let [inline, ..] = rest {
            let cited = self.citations.write(&mut self.tex, rest);
            match inline {
                _ if cited.is_some() => {}
                Inline::Text(text) => self.text(&text[usize::from(skips_bracket)..]),
                Inline::Span(own, _) if own.id.as_ref().is_some_and(|id| is_labelled_raw(inlines, id)) => {}
                _ => self.inline(inline),
            }
            let (taken, took_bracket) = cited.unwrap_or((1, false));
            (rest, skips_bracket) = (&rest[taken..], took_bracket);
        }
    }

    fn text(&mut self, text: &str) {
        let text = if self.tex.ends_with('\n') { text.trim_start_matches(' ') } else { text };
        // `\item`, `\\` or an environment would take these for its own.
        if text.starts_with(['[', '*']) && (self.tex.ends_with('\n') || self.tex.ends_with("\\item ")) {
            self.push("{}");
        }
        self.push(&escaped(text));
    }

    fn inline(&mut self, inline: &Inline) {
        let tex = match inline {
            Inline::Text(text) => escaped(text),
            Inline::Styled(style, inner) => text::styled(*style, &self.argument(inner)),
            Inline::Code(source) => code(source),
            Inline::Math(formula) => math::inline(&self.macros.spell(&formula.value)),
            Inline::Equation(equation) if self.nesting.is_phrase => {
                let labels: String = equation.rows.iter().map(|row| self.label(row.id.as_deref())).collect();
                math::inline(&self.macros.spell(&equation.formula.value)) + &labels
            }
            Inline::Equation(equation) => return self.equation(equation),
            Inline::Link(target, inner) => self.link(target, inner),
            Inline::Image(image) => self.image(image, None),
            Inline::Footnote { .. } if self.nesting.is_phrase || self.nesting.is_in_float => {
                text::inlines(TEX, std::slice::from_ref(inline))
            }
            Inline::Footnote { number, body } => self.footnote(*number, body),
            Inline::Span(attributes, inner) => {
                self.push(&self.label(attributes.id.as_deref()));
                let Some([red, green, blue]) = css_color(attributes) else { return self.inlines(inner) };
                format!("\\textcolor[RGB]{{{red},{green},{blue}}}{{{}}}", self.argument(inner))
            }
            Inline::Only(formats, inner) if formats.contains(TEX) => return self.inlines(inner),
            Inline::Raw(formats, raw) if formats.contains(TEX) => return self.raw(raw),
            Inline::Only(..) | Inline::Raw(..) => return,
            Inline::LineBreak if self.nesting.is_phrase => " ".into(),
            Inline::LineBreak if self.tex.is_empty() || self.tex.ends_with(['\n', ' ']) => "\\mbox{}\\\\\n".into(),
            Inline::LineBreak => "\\\\\n".into(),
        };
        self.push(&tex);
    }

    /// The author's own LaTeX.
    pub(super) fn raw(&mut self, raw: &str) {
        const COUNTING: [&str; 5] = ["caption", "section", "footnote", "counter", "input"];
        self.push(raw);
        // What follows must not become part of a comment or of a command's name.
        let last = raw.lines().next_back().unwrap_or_default();
        if last.replace("\\%", "").contains('%') && !raw.ends_with('\n') {
            self.push("\n");
        } else if raw.trim_end_matches(|c: char| c.is_ascii_alphabetic()).ends_with('\\') {
            self.push("{}");
        }
        if raw.contains("\\begin") || needs::names(raw).any(|name| COUNTING.iter().any(|word| name.contains(word))) {
            self.counters.lose_track();
        }
    }

    fn footnote(&mut self, number: usize, body: &[Node]) -> String {
        let reach = self.counters.reach("footnote", &number.to_string()).replace("%\n", "");
        let nesting = Nesting { is_argument: true, ..Nesting::default() };
        let text = self.captured(nesting, |writer| writer.nodes(body));
        let end = if matches!(body.last(), Some(Node { kind: NodeKind::Paragraph(_), .. })) { "" } else { "\n" };
        format!("{reach}\\footnote{{{}{end}}}", text.trim())
    }

    fn link(&mut self, target: &Target, inner: &[Inline]) -> String {
        let text = self.argument(inner);
        match target {
            Target::Url(url) => {
                let address = utf8_percent_encode(url, UNSAFE).to_string();
                let is_shown = plain::text(TEX, inner) == address;
                let address = address.replace('%', "\\%").replace('#', "\\#").replace('~', "\\string~");
                if is_shown { format!("\\url{{{address}}}") } else { format!("\\href{{{address}}}{{{text}}}") }
            }
            Target::Anchor { stem, id } => match self.labels.find(stem, id.as_deref()) {
                Some(label) => reference(label, &text),
                None => text,
            },
            Target::Citation(id) => self.citations.link(id, &text),
            // The file is beside the web page, which this folder leaves.
            Target::File(_) => text,
        }
    }

    fn equation(&mut self, equation: &Equation) {
        let formula = &equation.formula.value;
        let is_tag =
            |number: &str| formula.written().is_some_and(|typed| typed.tex.contains(&format!("\\tag{{{number}}}")));
        let mut rows: Vec<Row> = Vec::new();
        for row in &equation.rows {
            let (label, mut is_counted, mut tag) = (self.label(row.id.as_deref()), false, String::new());
            // The counter can be set only before the display.
            let is_first = !rows.iter().any(|row| row.is_counted);
            match row.number.as_deref().map(|number| in_parentheses(number).ok_or(number)) {
                Some(Ok(number)) if !is_tag(number) && self.counters.can_give("equation", number, is_first) => {
                    let reach = self.counters.reach("equation", number);
                    self.line(&reach);
                    is_counted = true;
                }
                Some(Ok(number)) => tag = format!("\\tag{{{}}}", escaped(number)),
                Some(Err(bare)) => tag = format!("\\tag*{{{}}}", escaped(bare)),
                None => {}
            }
            rows.push(Row { is_counted, marks: tag + &label });
        }
        let tex = math::display(&self.macros.spell(formula), &rows).or_else(|| math::display(formula.tex(), &rows));
        self.line(&tex.unwrap_or_else(|| math::inline(formula.tex())));
    }
}

/// Whether the author's own LaTeX among `inlines` sets this label.
fn is_labelled_raw(inlines: &[Inline], id: &str) -> bool {
    inlines.iter().any(|inline| matches!(inline, Inline::Raw(_, raw) if raw.contains(&format!("\\label{{{id}}}"))))
}

/// `\ref` takes the place of the number that ends the text.
fn reference(label: &Label, text: &str) -> String {
    let name = &label.name;
    let before =
        |end: String| text.strip_suffix(&end).filter(|before| before.is_empty() || before.ends_with(['~', ' ']));
    match label.number.as_deref().map(escaped) {
        Some(number) if let Some(before) = before(number.clone()) => format!("{before}\\ref{{{name}}}"),
        Some(number) if let Some(before) = before(format!("({number})")).filter(|_| label.is_equation) => {
            format!("{before}\\eqref{{{name}}}")
        }
        _ => format!("\\hyperref[{name}]{{{text}}}"),
    }
}
