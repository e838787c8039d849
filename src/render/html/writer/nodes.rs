//! Headings, paragraphs, lists and the blocks that are set apart.

use super::state::{OutlineEntry, Writer};
use crate::book::tree::{CalloutKind, Inline, Inlines, Node, NodeKind, Numbering, Reference, Theorem};
use crate::document::conditional::NOTES;
use crate::render::html::escape::{self, attribute, escaped, fragment_url};
use crate::render::html::fragments::FragmentKey;
use crate::render::html::spec::HTML;
use crate::render::plain;
use crate::words::book;

impl<'a> Writer<'a> {
    pub fn nodes(&mut self, nodes: &'a [Node]) {
        nodes.iter().for_each(|node| self.node(node));
    }

    pub(super) fn node(&mut self, node: &'a Node) {
        match &node.kind {
            NodeKind::Heading { level, id, number, listed, text, .. } => {
                self.heading(*level, id, number.as_deref(), text);
                if *listed {
                    let html = self.label(text);
                    self.outline.push(OutlineEntry { level: *level, id: id.clone(), number: number.clone(), html });
                }
            }
            NodeKind::Paragraph(text) => self.text_block("p", "", text),
            NodeKind::Plain(text) => {
                self.inlines(text);
                self.index.separate();
            }
            NodeKind::List { start, numbering, items } => self.list(*start, *numbering, items),
            NodeKind::Definitions(entries) => self.definitions(entries),
            NodeKind::Quote(body) => self.block("blockquote", "", body),
            NodeKind::Listing { language, code } => {
                self.markup(&format!("<div class=\"listing\"{}>", attribute("data-language", language.as_deref())));
                self.markup("<pre><code>");
                self.fragment(&FragmentKey::Listing(language.clone(), code.clone()), node.span);
                self.markup("</code></pre>");
                self.end_block("div");
            }
            NodeKind::Rule => self.markup("<hr>\n"),
            NodeKind::PageBreak => self.markup("<div class=\"page-break\"></div>\n"),
            NodeKind::Slide(head) => self.text_block("p", "", &head.title),
            NodeKind::Float(float) => self.float(float, node.span),
            NodeKind::Theorem(theorem) => self.theorem(theorem),
            NodeKind::Callout { kind, id, title, collapsed, body } => {
                self.callout(*kind, id.as_deref(), title, *collapsed, body);
            }
            NodeKind::Interpretation(paragraphs) => {
                let label = attribute("aria-label", Some(self.words.get(book::INTERPRETATION)));
                self.markup(&format!("<div class=\"interpretation\" role=\"note\"{label}>\n"));
                paragraphs.iter().for_each(|text| self.text_block("p", "", text));
                self.end_block("div");
            }
            NodeKind::Note(text) => self.text_block("p", " class=\"small-print\"", text),
            NodeKind::Bibliography(references) => self.references(references),
            NodeKind::Div { attributes, body } if attributes.has(NOTES) => self.speaker_notes(body),
            NodeKind::Div { attributes, body } => self.block("div", &escape::attributes(attributes), body),
            NodeKind::Only(formats, body) if formats.contains(HTML) => self.nodes(body),
            NodeKind::Raw(formats, html) if formats.contains(HTML) => self.markup(html),
            NodeKind::Only(..) | NodeKind::Raw(..) => {}
        }
    }

    pub(super) fn block(&mut self, tag: &str, attributes: &str, body: &'a [Node]) {
        self.html.extend(["<", tag, attributes, ">"]);
        self.nodes(body);
        self.end_block(tag);
    }

    pub(super) fn text_block(&mut self, tag: &str, attributes: &str, text: &'a [Inline]) {
        self.html.extend(["<", tag, attributes, ">"]);
        self.inlines(text);
        self.end_block(tag);
    }

    /// With their own footnotes, which the slide must not show.
    fn speaker_notes(&mut self, body: &'a [Node]) {
        let of_slide = std::mem::take(&mut self.pending_footnotes);
        self.markup(&format!("<div class=\"{NOTES}\">"));
        self.nodes(body);
        self.listed_footnotes();
        self.end_block("div");
        self.pending_footnotes = of_slide;
    }

    fn heading(&mut self, level: u8, id: &str, number: Option<&str>, text: &'a [Inline]) {
        let tag = format!("h{}", level.clamp(1, 5) + 1);
        self.markup(&format!("<{tag} id=\"{}\">", escaped(id)));
        self.unsearched(|writer| {
            if let Some(number) = number {
                writer.tag("section-number", number);
            }
            writer.inlines(text);
        });
        let name = number.map(|number| format!("{} {number}", self.words.get(book::SECTION)));
        self.index.start_section(id, name, plain::numbered(HTML, number, text));
        // Hidden from screen readers, which would read it with every heading. The outline has the same link.
        let url = fragment_url(id);
        self.markup(&format!("<a class=\"anchor\" href=\"{url}\" aria-hidden=\"true\" tabindex=\"-1\"></a>"));
        self.end_block(&tag);
    }

    fn list(&mut self, start: Option<u64>, numbering: Numbering, items: &'a [Vec<Node>]) {
        let kind = match numbering {
            Numbering::Decimal => "",
            Numbering::LowerAlpha => " type=\"a\"",
            Numbering::UpperAlpha => " type=\"A\"",
            Numbering::LowerRoman => " type=\"i\"",
            Numbering::UpperRoman => " type=\"I\"",
        };
        match start {
            None => self.markup("<ul>\n"),
            Some(1) => self.markup(&format!("<ol{kind}>\n")),
            Some(start) => self.markup(&format!("<ol{kind} start=\"{start}\">\n")),
        }
        items.iter().for_each(|item| self.block("li", "", item));
        self.end_block(if start.is_some() { "ol" } else { "ul" });
    }

    fn definitions(&mut self, entries: &'a [(Inlines, Vec<Node>)]) {
        self.markup("<dl>\n");
        for (term, body) in entries {
            self.text_block("dt", "", term);
            self.block("dd", "", body);
        }
        self.end_block("dl");
    }

    fn theorem(&mut self, theorem: &'a Theorem) {
        let id = attribute("id", theorem.id.as_deref());
        let (outer, head, state) = folding(theorem.collapsed).unwrap_or(("div", "p", ""));
        self.markup(&format!("<{outer} class=\"theorem-like {}\"{id}{state}>\n<{head}>", theorem.kind));
        self.unsearched(|writer| writer.theorem_head(theorem));
        let heading = match plain::text(HTML, &theorem.title) {
            title if title.is_empty() => theorem.name.clone(),
            title => format!("{} ({title})", theorem.name),
        };
        self.passage(theorem.id.as_deref(), heading, |writer| writer.theorem_body(head, &theorem.body));
        self.end_block(outer);
    }

    fn theorem_head(&mut self, theorem: &'a Theorem) {
        self.markup("<span class=\"theorem-head\"><span class=\"theorem-name\">");
        self.text(&theorem.name);
        self.markup("</span>");
        if !theorem.title.is_empty() {
            self.wrapped(" (", &theorem.title, ")");
        }
        self.markup(".</span> ");
    }

    /// The head's paragraph runs on into the body's first, if the body starts with one.
    fn theorem_body(&mut self, head: &str, body: &'a [Node]) {
        let rest = match body.split_first() {
            Some((Node { kind: NodeKind::Paragraph(first), .. }, rest)) if head == "p" => {
                self.inlines(first);
                rest
            }
            _ => body,
        };
        self.end_block(head);
        self.nodes(rest);
    }

    fn callout(
        &mut self,
        kind: CalloutKind,
        id: Option<&str>,
        title: &'a [Inline],
        collapsed: Option<bool>,
        body: &'a [Node],
    ) {
        let (outer, head, state) = folding(collapsed).unwrap_or(("div", "p", " role=\"note\""));
        let (class, id) = (format!("{kind:?}").to_lowercase(), attribute("id", id));
        self.markup(&format!("<{outer} class=\"callout callout-{class}\"{id}{state}><{head} class=\"callout-title\">"));
        self.inlines(title);
        self.end_block(head);
        self.nodes(body);
        self.end_block(outer);
    }

    /// Leaves out the works that the page has listed already.
    pub fn references(&mut self, references: &'a [Reference]) {
        let unlisted: Vec<_> = references.iter().filter(|work| self.listed_references.insert(&work.id)).collect();
        if unlisted.is_empty() {
            return;
        }
        self.markup("<ul class=\"reference-list\">\n");
        for reference in unlisted {
            self.markup(&format!("<li id=\"{}\">", escaped(&reference.id)));
            if !reference.marker.is_empty() {
                self.wrapped("<span class=\"reference-marker\">", &reference.marker, "</span>");
                self.text(" ");
            }
            self.inlines(&reference.text);
            self.end_block("li");
        }
        self.end_block("ul");
    }
}

/// The element, its head and its state, for what readers can fold.
fn folding(collapsed: Option<bool>) -> Option<(&'static str, &'static str, &'static str)> {
    collapsed.map(|is_collapsed| ("details", "summary", if is_collapsed { "" } else { " open" }))
}
