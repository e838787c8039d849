//! Running text and its footnotes.

use super::state::Writer;
use crate::book::tree::{Equation, Image, Inline, Length, Node, Style, Target};
use crate::render::html::escape::{self, attribute, escaped, file_url, fragment_url, is_safe_url, page_url};
use crate::render::html::fragments::FragmentKey;
use crate::render::html::spec::HTML;
use crate::words::{book, site};

impl<'a> Writer<'a> {
    pub fn inlines(&mut self, inlines: &'a [Inline]) {
        inlines.iter().for_each(|inline| self.inline(inline));
    }

    /// A title as the contents and the outline show it.
    pub fn label(&mut self, text: &'a [Inline]) -> String {
        self.is_label = true;
        let html = self.capture(|writer| writer.unsearched(|writer| writer.inlines(text)));
        self.is_label = false;
        html
    }

    fn inline(&mut self, inline: &'a Inline) {
        match inline {
            Inline::Text(text) => self.text(text),
            Inline::Styled(style, inner) => {
                let (open, close) = tags(*style);
                self.wrapped(open, inner, close);
            }
            Inline::Code(code) => {
                self.markup("<code>");
                self.text(code);
                self.markup("</code>");
            }
            Inline::Math(formula) => self.fragment(&FragmentKey::Math(formula.value.clone(), Vec::new()), formula.span),
            Inline::Link(_, inner) | Inline::Span(_, inner) if self.is_label => self.inlines(inner),
            Inline::Footnote { .. } | Inline::Equation(_) | Inline::Raw(..) if self.is_label => {}
            Inline::LineBreak if self.is_label => self.text(" "),
            Inline::Equation(equation) => self.equation(equation),
            Inline::Link(target, inner) => self.link(target, "", inner),
            Inline::Image(image) => self.image(image),
            Inline::Footnote { number, body } => self.footnote_mark(*number, body),
            Inline::Span(attributes, inner)
                if let [Inline::Link(target, text)] = &inner[..]
                    && attributes.id.is_none() =>
            {
                self.link(target, &escape::link_attributes(attributes), text);
            }
            Inline::Span(attributes, inner) => {
                self.wrapped(&format!("<span{}>", escape::attributes(attributes)), inner, "</span>");
            }
            Inline::Only(formats, inner) if formats.contains(HTML) => self.inlines(inner),
            Inline::Raw(formats, html) if formats.contains(HTML) => self.markup(html),
            Inline::Only(..) | Inline::Raw(..) => {}
            Inline::LineBreak => {
                self.markup("<br>");
                self.index.separate();
            }
        }
    }

    /// Each numbered row is found by its name, and the first by the formula too.
    fn equation(&mut self, equation: &Equation) {
        let noun = self.words.get(book::EQUATION);
        let mut numbered = equation.rows.iter().filter_map(|row| {
            let number = row.number.as_deref()?.trim_matches(['(', ')']);
            Some((row.id.as_deref(), format!("{noun} {number}")))
        });
        let key = FragmentKey::Math(equation.formula.value.clone(), equation.rows.clone());
        let (id, name) = numbered.next().unwrap_or_default();
        self.index.separate();
        self.passage(id, name, |writer| writer.fragment(&key, equation.formula.span));
        self.index.separate();
        for (id, name) in numbered {
            self.passage(id, name, |_| {});
        }
    }

    pub(super) fn wrapped(&mut self, open: &str, inner: &'a [Inline], close: &str) {
        self.markup(open);
        self.inlines(inner);
        self.markup(close);
    }

    fn link(&mut self, target: &Target, attributes: &str, inner: &'a [Inline]) {
        let (url, role) = match target {
            _ if self.is_in_link => return self.inlines(inner),
            Target::Url(url) if !is_safe_url(url) => return self.inlines(inner),
            Target::Url(url) => (escaped(url), ""),
            Target::Anchor { stem, id: Some(id) } if self.stem == Some(stem) => (fragment_url(id), ""),
            Target::Anchor { stem, id } => (page_url(stem) + &id.as_deref().map(fragment_url).unwrap_or_default(), ""),
            Target::Citation(id) => (fragment_url(id), " role=\"doc-biblioref\""),
            Target::File(asset) => (file_url(&asset.path), ""),
        };
        self.is_in_link = true;
        self.wrapped(&format!("<a href=\"{url}\"{role}{attributes}>"), inner, "</a>");
        self.is_in_link = false;
    }

    pub(super) fn image(&mut self, image: &Image) {
        let sizes = [("width", image.width), ("height", image.height)].map(|(side, length)| match length {
            Some(Length::Percent(percent)) => format!("{side}:{percent}%;"),
            Some(Length::Points(points)) => format!("{side}:{points}pt;"),
            None => String::new(),
        });
        let style = attribute("style", Some(&sizes.concat()));
        let (url, alt) = (file_url(&image.asset.path), escaped(&image.alt));
        self.markup(&match image.asset.bytes.starts_with(b"%PDF") {
            // Only Safari takes one for an image.
            true => format!("<embed class=\"pdf\" type=\"application/pdf\" src=\"{url}\" title=\"{alt}\"{style}>"),
            false => format!("<img src=\"{url}\" alt=\"{alt}\"{style}>"),
        });
    }

    /// The colon keeps it apart from the ids of headings, which have none.
    fn footnote_id(&self, kind: &str, number: usize) -> String {
        format!("{}{kind}:{number}", if self.stem.is_some() { "" } else { "book:" })
    }

    fn footnote_mark(&mut self, number: usize, body: &'a [Node]) {
        let is_first = self.seen_footnotes.insert(number);
        if is_first {
            self.pending_footnotes.insert(number, body);
        }
        let id = attribute("id", is_first.then(|| self.footnote_id("fnref", number)).as_deref());
        let note = self.footnote_id("fn", number);
        self.markup(&format!(
            "<sup class=\"footnote-mark\"><a{id} href=\"#{note}\" role=\"doc-noteref\">{number}</a></sup>"
        ));
    }

    pub(super) fn listed_footnotes(&mut self) {
        if !self.pending_footnotes.is_empty() {
            self.markup("<ol class=\"footnotes\">\n");
            self.footnotes();
            self.end_block("ol");
        }
    }

    /// The list items of the footnotes met so far.
    pub fn footnotes(&mut self) {
        while let Some((number, body)) = self.pending_footnotes.pop_first() {
            let (id, mark) = (self.footnote_id("fn", number), self.footnote_id("fnref", number));
            self.index.start_section(&id, None, self.words.fill(site::FOOTNOTE, &[("number", &number)]));
            self.markup(&format!("<li id=\"{id}\" value=\"{number}\">"));
            self.nodes(body);
            let label = attribute("aria-label", Some(self.words.get(site::BACK_TO_TEXT)));
            let back = format!(" <a href=\"#{mark}\" role=\"doc-backlink\"{label}></a>");
            self.html.insert_str(self.html.strip_suffix("</p>\n").unwrap_or(&self.html).len(), &back);
            self.end_block("li");
        }
    }
}

fn tags(style: Style) -> (&'static str, &'static str) {
    match style {
        Style::Emphasis => ("<em>", "</em>"),
        Style::Strong => ("<strong>", "</strong>"),
        Style::Strike => ("<del>", "</del>"),
        Style::Underline => ("<u>", "</u>"),
        Style::SmallCaps => ("<span class=\"smallcaps\">", "</span>"),
        Style::Superscript => ("<sup>", "</sup>"),
        Style::Subscript => ("<sub>", "</sub>"),
    }
}
