//! Paragraphs, and the blocks that hold them.

use super::state::{Frame, Last, Writer};
use crate::book::tree::{Attributes, CLAIMS, CalloutKind, Inline, Node, NodeKind, Numbering, Reference, Theorem};
use crate::render::attributes::column_width;
use crate::render::docx::markup::{Cell, Grid, Paragraph, Run, Twips};
use crate::render::docx::numbering::{LEVELS, STEP};
use crate::render::docx::spec::DOCX;
use crate::render::docx::survey::{Bookmark, has_heading};
use crate::render::highlight;
use crate::words::book::INTERPRETATION;

/// Pandoc's name for the style of a class of token.
fn token_style(class: Option<&str>) -> &'static str {
    match class {
        Some("comment" | "fence") => "CommentTok",
        Some("constant") => "ConstantTok",
        Some("function") => "FunctionTok",
        Some("key") => "AttributeTok",
        Some("keyword") => "KeywordTok",
        Some("string") => "StringTok",
        _ => "VerbatimChar",
    }
}

impl<'a> Writer<'a> {
    pub(super) fn nodes(&mut self, nodes: &[Node]) {
        let outer = self.span;
        for node in nodes {
            self.span = node.span;
            self.node(&node.kind);
        }
        self.span = outer;
    }

    fn node(&mut self, kind: &NodeKind) {
        match kind {
            NodeKind::Heading { level, id, number, listed, text, .. } => {
                let level = usize::from(*level) + usize::from(has_heading(self.context.book, self.chapter));
                let bookmark = self.bookmark(Some(id));
                // Word would count a heading in a box among the sections.
                match self.flow.frame.is_boxed && !listed {
                    true => self.paragraph(Paragraph::new("CalloutTitle"), |w| w.marked(bookmark, |w| w.inlines(text))),
                    false => self.heading(level, bookmark, number.as_deref(), text),
                }
            }
            NodeKind::Paragraph(text) if let [Inline::Image(image)] = text.as_slice() => {
                self.paragraph(Paragraph::new("Figure"), |writer| writer.image(image));
            }
            NodeKind::Paragraph(text) => self.prose(false, |writer| writer.inlines(text)),
            NodeKind::Plain(text) => self.prose(true, |writer| writer.inlines(text)),
            NodeKind::List { start, numbering, items } => self.list(*start, *numbering, items),
            NodeKind::Definitions(entries) => {
                for (term, body) in entries {
                    self.styled_text("DefinitionTerm", term);
                    self.indented("Definition", body);
                }
            }
            NodeKind::Quote(body) => self.indented("BlockText", body),
            NodeKind::Listing { language, code } => self.listing(language.as_deref(), code),
            NodeKind::Rule => self.empty_paragraph("HorizontalRule"),
            NodeKind::PageBreak if self.flow.frame.is_boxed => {}
            NodeKind::PageBreak => self.paragraph(Paragraph::new("TableSpacer"), |w| w.sign("<w:br w:type=\"page\"/>")),
            NodeKind::Slide(head) => self.prose(false, |writer| writer.inlines(&head.title)),
            NodeKind::Float(float) => self.float(float),
            NodeKind::Theorem(theorem) => self.theorem(theorem),
            NodeKind::Callout { kind, id, title, body, .. } => {
                self.anchor(self.bookmark(id.as_deref()));
                self.callout(*kind, title, body);
            }
            NodeKind::Interpretation(paragraphs) => {
                let title = self.context.book.words.get(INTERPRETATION);
                self.paragraph(Paragraph::new("InterpretationTitle"), |writer| writer.text(title));
                paragraphs.iter().for_each(|text| self.styled_text("Interpretation", text));
            }
            NodeKind::Note(text) => self.styled_text("SmallPrint", text),
            NodeKind::Bibliography(references) => references.iter().for_each(|reference| self.work(reference)),
            NodeKind::Div { attributes, body } => self.div(attributes, body),
            NodeKind::Only(formats, body) if formats.contains(DOCX) => self.nodes(body),
            NodeKind::Raw(formats, markup) if formats.contains(DOCX) => self.raw(markup),
            NodeKind::Only(..) | NodeKind::Raw(..) => {}
        }
    }

    /// As in pandoc, a paragraph that follows anything but prose has a style of its own, which is not indented.
    pub(super) fn prose(&mut self, is_tight: bool, content: impl FnOnce(&mut Self)) {
        let frame = &self.flow.frame;
        let style = match frame.style.as_deref() {
            Some(style) => style,
            None if is_tight => "Compact",
            None if frame.lists > 0 => "ListParagraph",
            None if self.flow.last == Last::Prose && frame.align.is_none() => "BodyText",
            None => "FirstParagraph",
        };
        self.flow.paragraph = Paragraph { align: frame.align, ..Paragraph::new(style) };
        content(self);
        if self.flow.is_open {
            self.close();
            self.flow.last = Last::Prose;
        }
    }

    /// The next paragraph is a first one.
    pub(super) fn end_prose(&mut self) {
        if self.flow.last == Last::Prose {
            self.flow.last = Last::OtherParagraph;
        }
    }

    pub(super) fn heading(
        &mut self,
        level: usize,
        bookmark: Option<&'a Bookmark>,
        number: Option<&str>,
        text: &[Inline],
    ) {
        let outline = bookmark.and_then(|bookmark| bookmark.outline);
        let list = outline.map(|outline| (self.lists.of_headings(outline), level - 1));
        let numbering = list.or(self.context.survey.numbers_headings.then_some((0, 0)));
        self.paragraph(Paragraph { numbering, ..Paragraph::new(&format!("Heading{level}")) }, |writer| {
            writer.marked(bookmark, |writer| {
                if let Some(number) = number.filter(|_| outline.is_none()) {
                    writer.in_run(Run::default().in_style("SectionNumber"), |writer| writer.text(number));
                    writer.sign("<w:tab/>");
                }
                writer.unbroken(|writer| writer.inlines(text));
            });
        });
    }

    /// In a style that has an indent of its own, which lists and inner blocks add to.
    fn indented(&mut self, style: &str, body: &[Node]) {
        let outer = self.flow.frame.clone();
        for node in body {
            let is_own = outer.indent == 0 && matches!(node.kind, NodeKind::Paragraph(_) | NodeKind::Plain(_));
            let indent = (outer.indent + if is_own { 0 } else { STEP }).min(outer.room[0] * 2 / 3);
            let frame = Frame { style: Some(style.into()), indent, ..outer.clone() };
            self.in_frame(frame, |writer| writer.nodes(std::slice::from_ref(node)));
        }
        self.end_prose();
    }

    fn list(&mut self, start: Option<u64>, numbering: Numbering, items: &[Vec<Node>]) {
        // An item that starts with a list shows its own number first.
        if self.flow.item.is_some() {
            self.empty_paragraph("Compact");
        }
        let outer = &self.flow.frame;
        let depth = outer.lists.min(LEVELS - 1);
        let indent = (outer.indent + STEP).min(outer.room[0] * 2 / 3);
        let frame = Frame { indent, lists: outer.lists + 1, ..outer.clone() };
        let list = self.lists.add(start, numbering, depth, indent);
        self.in_frame(frame, |writer| {
            for item in items {
                writer.flow.item = Some((list, depth));
                writer.nodes(item);
                if writer.flow.item.is_some() {
                    writer.empty_paragraph("Compact");
                }
            }
        });
        self.end_prose();
    }

    fn listing(&mut self, language: Option<&str>, code: &str) {
        self.paragraph(Paragraph::new("SourceCode"), |writer| {
            for (class, text) in highlight::runs(language, &highlight::for_print(code)) {
                writer.in_run(Run::default().in_style(token_style(class)), |writer| {
                    for (index, line) in text.split('\n').enumerate() {
                        if index > 0 {
                            writer.sign("<w:br/>");
                        }
                        writer.text(line);
                    }
                });
            }
        });
    }

    fn theorem(&mut self, theorem: &Theorem) {
        let (style, name) = match theorem.kind {
            kind if CLAIMS.contains(&kind) => ("Theorem", "Strong"),
            "proof" | "solution" | "remark" => ("Proof", "Emphasis"),
            _ => ("Statement", "Strong"),
        };
        let (opening, rest) = match &theorem.body[..] {
            [Node { kind: NodeKind::Paragraph(text), .. }, rest @ ..] => (&text[..], rest),
            body => (&[][..], body),
        };
        self.in_frame(Frame { style: Some(style.into()), ..self.flow.frame.clone() }, |writer| {
            writer.prose(false, |writer| {
                writer.flow.paragraph.keeps_with_next = opening.is_empty();
                let head = Run { is_upright: style == "Theorem", ..Run::default() };
                writer.in_run(head.in_style(name), |writer| {
                    writer.name(&theorem.name, theorem.id.as_deref());
                    writer.text(if theorem.title.is_empty() { "." } else { "" });
                });
                if !theorem.title.is_empty() {
                    writer.in_run(head, |writer| {
                        writer.text(" (");
                        writer.inlines(&theorem.title);
                        writer.text(").");
                    });
                }
                writer.text(" ");
                writer.inlines(opening);
            });
            writer.nodes(rest);
            if theorem.kind == "proof" {
                if writer.flow.last == Last::Prose {
                    writer.reopen();
                }
                writer.paragraph(Paragraph { align: Some("right"), ..Paragraph::new(style) }, |w| w.text("\u{a0}□"));
            }
        });
        self.end_prose();
    }

    /// A table of one cell, since only that can frame lists, equations and other tables.
    fn callout(&mut self, kind: CalloutKind, title: &[Inline], body: &[Node]) {
        const PADDING: Twips = 160;
        let (style, width) = (format!("Callout{kind:?}"), self.width());
        if self.flow.item.is_none() {
            self.paragraph(Paragraph { space_before: Some(100), ..Paragraph::new("TableSpacer") }, |w| _ = w.line());
        }
        self.grid(&Grid { style: &style, widths: &[width], padding: PADDING, has_head: false }, false, |writer| {
            writer.row("", |writer| {
                writer.cell(Cell { width, ..Cell::default() }, PADDING, |writer| {
                    writer.styled_text("CalloutTitle", title);
                    writer.nodes(body);
                });
            });
        });
    }

    fn work(&mut self, reference: &Reference) {
        self.anchor(self.context.survey.bookmark("", &reference.id));
        self.paragraph(Paragraph::new("Bibliography"), |writer| {
            if !reference.marker.is_empty() {
                writer.inlines(&reference.marker);
                writer.sign("<w:tab/>");
            }
            writer.inlines(&reference.text);
        });
    }

    fn div(&mut self, attributes: &Attributes, body: &[Node]) {
        self.anchor(self.bookmark(attributes.id.as_deref()));
        if attributes.has("columns") && !body.is_empty() {
            return self.side_by_side(&body.iter().map(column_width).collect::<Vec<_>>(), body);
        }
        let mut frame = self.flow.frame.clone();
        let has = |names: &[&str]| names.iter().any(|name| attributes.has(name));
        let small = has(&["aside", "column-margin", "small"]).then(|| "SmallPrint".into());
        frame.style = self.custom_style("paragraph", attributes).or(small).or(frame.style);
        frame.align = has(&["center", "text-center"]).then_some("center").or(frame.align);
        let page = &self.context.page;
        if !attributes.has("landscape") || frame.is_boxed || frame.room != page.room() {
            return self.in_frame(frame, |writer| writer.nodes(body));
        }
        let turned = page.landscape();
        self.end_section(page);
        self.in_frame(Frame { room: turned.room(), ..frame }, |writer| writer.nodes(body));
        self.end_section(&turned);
    }

    /// Nodes in a grid whose columns share the width as `shares` do.
    pub(super) fn side_by_side(&mut self, shares: &[u32], nodes: &[Node]) {
        const PADDING: Twips = 100;
        const MOST_COLUMNS: usize = 12;
        let shares = &shares[..shares.len().min(MOST_COLUMNS)];
        let unit = f64::from(self.width()) / shares.iter().copied().map(f64::from).sum::<f64>();
        let widths: Vec<Twips> = shares.iter().map(|share| (unit * f64::from(*share)) as Twips).collect();
        self.grid(&Grid { style: "Layout", widths: &widths, padding: PADDING, has_head: false }, false, |writer| {
            for row in nodes.chunks(widths.len()) {
                writer.row("", |writer| {
                    for (at, width) in widths.iter().enumerate() {
                        let content = row.get(at..=at).unwrap_or_default();
                        writer.cell(Cell { width: *width, ..Cell::default() }, PADDING, |writer| writer.nodes(content));
                    }
                });
            }
        });
    }
}
