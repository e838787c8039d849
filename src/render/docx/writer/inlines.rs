//! What stands within a paragraph.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::state::{Flow, Frame, Writer};
use crate::book::tree::{Attributes, Inline, Node, Style, Target};
use crate::render::attributes::css_color;
use crate::render::docx::markup::{Run, put};
use crate::render::docx::spec::DOCX;
use crate::render::xml::Escaped;

/// Word takes a file with a malformed address for a damaged one.
const NOT_IN_ADDRESS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');
const NOT_IN_PATH: &AsciiSet = &NOT_IN_ADDRESS.add(b'%').add(b'#').add(b'?');

fn with_style(mut run: Run, style: Style) -> Run {
    match style {
        Style::Emphasis => run.is_italic ^= true,
        Style::Strong => run.is_bold = true,
        Style::Strike => run.is_struck = true,
        Style::Underline => run.is_underlined = true,
        Style::SmallCaps => run.is_small_caps = true,
        Style::Superscript => run.baseline = Some("superscript"),
        Style::Subscript => run.baseline = Some("subscript"),
    }
    run
}

impl Writer<'_> {
    pub(super) fn inlines(&mut self, inlines: &[Inline]) {
        for (index, inline) in inlines.iter().enumerate() {
            let Inline::Text(text) = inline else {
                self.inline(inline);
                continue;
            };
            // Beside a display a space would make a line of its own.
            let text = if self.flow.is_open { text } else { text.trim_start_matches(' ') };
            let meets_display = matches!(inlines.get(index + 1), Some(Inline::Equation(_))) && !self.flow.is_unbroken;
            self.text(if meets_display { text.trim_end() } else { text });
        }
    }

    /// With any display set within the line.
    pub(super) fn unbroken(&mut self, content: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.flow.is_unbroken, true);
        content(self);
        self.flow.is_unbroken = outer;
    }

    fn inline(&mut self, inline: &Inline) {
        match inline {
            Inline::Text(text) => self.text(text),
            Inline::Styled(style, inner) => {
                self.in_run(with_style(self.flow.run.clone(), *style), |writer| writer.inlines(inner));
            }
            Inline::Code(code) => self.in_run(self.flow.run.in_style("VerbatimChar"), |writer| writer.text(code)),
            Inline::Math(formula) => self.formula(formula),
            Inline::Equation(equation) => self.equation(equation),
            Inline::Link(_, inner) if self.is_echo => self.inlines(inner),
            Inline::Link(target, inner) => self.link(target, inner),
            Inline::Image(_) | Inline::Footnote { .. } if self.is_echo => {}
            Inline::Image(image) => self.image(image),
            Inline::Footnote { number, body } => self.numbered_note(*number, body),
            Inline::Span(attributes, inner) => self.span(attributes, inner),
            Inline::Only(formats, inner) if formats.contains(DOCX) => self.inlines(inner),
            Inline::Raw(formats, markup) if formats.contains(DOCX) && !self.is_echo => {
                self.line();
                self.raw(markup);
            }
            Inline::Only(..) | Inline::Raw(..) => {}
            Inline::LineBreak if self.is_echo => self.text(" "),
            Inline::LineBreak => self.sign("<w:br/>"),
        }
    }

    /// The author's own XML.
    pub(super) fn raw(&mut self, markup: &str) {
        self.out.push_str(markup.trim());
        self.raw.push((self.span, markup.into()));
    }

    fn span(&mut self, attributes: &Attributes, inner: &[Inline]) {
        self.anchor(self.bookmark(attributes.id.as_deref()));
        let mut run = self.flow.run.clone();
        run.style = self.custom_style("character", attributes).or(run.style);
        run.color = css_color(attributes).or(run.color);
        run.is_marked |= attributes.has("mark");
        self.in_run(run, |writer| writer.inlines(inner));
    }

    fn link(&mut self, target: &Target, inner: &[Inline]) {
        let address = match target {
            Target::Url(url) if url.starts_with("//") => format!("https:{}", utf8_percent_encode(url, NOT_IN_ADDRESS)),
            Target::Url(url) => utf8_percent_encode(url, NOT_IN_ADDRESS).to_string(),
            Target::File(asset) => utf8_percent_encode(&asset.path, NOT_IN_PATH).to_string(),
            Target::Anchor { .. } | Target::Citation(_) => {
                let Some(bookmark) = self.context.survey.target(target) else { return self.inlines(inner) };
                return self.hyperlink(&format!("w:anchor=\"{}\"", bookmark.name), |writer| match inner {
                    [before @ .., Inline::Text(text)] => {
                        writer.inlines(before);
                        writer.reference(text, bookmark);
                    }
                    _ => writer.inlines(inner),
                });
            }
        };
        let (id, run) = (self.relate("hyperlink", &address), self.flow.run.in_style("Hyperlink"));
        self.hyperlink(&format!("r:id=\"{id}\""), |writer| writer.in_run(run, |writer| writer.inlines(inner)));
    }

    pub(super) fn hyperlink(&mut self, attribute: &str, content: impl FnOnce(&mut Self)) {
        self.line().extend(["<w:hyperlink ", attribute, ">"]);
        self.unbroken(content);
        self.out.push_str("</w:hyperlink>");
    }

    /// Word numbers it, unless the book's number is not the one that Word would give.
    fn numbered_note(&mut self, number: usize, body: &[Node]) {
        let is_next = number == self.notes.numbered + 1;
        self.notes.numbered += usize::from(is_next);
        self.footnote((!is_next).then(|| number.to_string()).as_deref(), |writer| writer.nodes(body));
    }

    pub(super) fn footnote(&mut self, mark: Option<&str>, body: impl FnOnce(&mut Self)) {
        self.notes.count += 1;
        let (id, raised) = (self.notes.count, Run::default().in_style("FootnoteReference"));
        let (call, own) = match mark.map(|mark| format!("<w:t>{}</w:t>", Escaped(mark))) {
            Some(mark) => (format!("<w:footnoteReference w:customMarkFollows=\"1\" w:id=\"{id}\"/>{mark}"), mark),
            None => (format!("<w:footnoteReference w:id=\"{id}\"/>"), "<w:footnoteRef/>".into()),
        };
        raised.around(call, self.line());

        let frame = Frame {
            style: Some("FootnoteText".into()),
            room: self.context.page.room(),
            is_boxed: true,
            ..Frame::default()
        };
        let mut flow = Flow { frame, is_note: true, ..Flow::default() };
        raised.around(own, &mut flow.lead);
        Run::default().text(" ", &mut flow.lead);
        let outer = (std::mem::replace(&mut self.flow, flow), std::mem::take(&mut self.out));
        body(self);
        self.end_with_paragraph();
        put!(self.notes.xml, "<w:footnote w:id=\"{id}\">{}</w:footnote>", self.out);
        (self.flow, self.out) = outer;
    }
}
