//! A visit to every node and inline of a chapter, in reading order.

use crate::book::tree::{Chapter, FloatContent, FrontMatter, Inline, Inlines, Node, NodeKind, Reference};
use crate::exhibit::table::{Content, Row, Table};

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Node(&'a Node),
    Inline(&'a Inline),
}

pub struct Walk<F> {
    /// Content that this format does not show is passed over.
    pub format: &'static str,
    pub visit: F,
}

impl<'a, F: FnMut(Item<'a>)> Walk<F> {
    pub fn chapter(&mut self, chapter: &'a Chapter) {
        self.inlines(chapter.opens_part.as_deref().unwrap_or_default());
        self.front(&chapter.front);
        self.nodes(&chapter.body);
        self.references(&chapter.cited);
    }

    pub fn front(&mut self, front: &'a FrontMatter) {
        self.inlines(&front.title);
        self.inlines(&front.subtitle);
        self.inlines(&front.thanks);
        front.authors.iter().for_each(|author| self.inlines(&author.note));
        self.nodes(&front.summary);
    }

    pub fn nodes(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            (self.visit)(Item::Node(node));
            self.inside(&node.kind);
        }
    }

    fn inside(&mut self, kind: &'a NodeKind) {
        match kind {
            NodeKind::Heading { text, .. }
            | NodeKind::Paragraph(text)
            | NodeKind::Plain(text)
            | NodeKind::Note(text) => self.inlines(text),
            NodeKind::Slide(head) => self.inlines(&head.title),
            NodeKind::List { items, .. } => items.iter().for_each(|item| self.nodes(item)),
            NodeKind::Definitions(entries) => entries.iter().for_each(|(term, body)| self.titled(term, body)),
            NodeKind::Only(formats, _) if !formats.contains(self.format) => {}
            NodeKind::Quote(body) | NodeKind::Div { body, .. } | NodeKind::Only(_, body) => self.nodes(body),
            NodeKind::Float(float) => {
                self.inlines(&float.caption);
                match &float.content {
                    FloatContent::Table(table) => self.table(table),
                    FloatContent::Nodes { body, .. } => self.nodes(body),
                    FloatContent::Figure(_) | FloatContent::Image(_) => {}
                }
                self.inlines(&float.notes);
            }
            NodeKind::Theorem(theorem) => self.titled(&theorem.title, &theorem.body),
            NodeKind::Callout { title, body, .. } => self.titled(title, body),
            NodeKind::Interpretation(paragraphs) => paragraphs.iter().for_each(|text| self.inlines(text)),
            NodeKind::Bibliography(references) => self.references(references),
            NodeKind::Listing { .. } | NodeKind::Rule | NodeKind::PageBreak | NodeKind::Raw(..) => {}
        }
    }

    pub fn table(&mut self, table: &'a Table<Inlines>) {
        self.rows(&table.head);
        for section in &table.sections {
            self.inlines(section.heading.as_deref().unwrap_or_default());
            self.rows(&section.rows);
        }
    }

    fn rows(&mut self, rows: &'a [Row<Inlines>]) {
        for cell in rows.iter().flat_map(|row| &row.cells) {
            if let Content::Text(text) = &cell.content {
                self.inlines(text);
            }
        }
    }

    fn titled(&mut self, title: &'a [Inline], body: &'a [Node]) {
        self.inlines(title);
        self.nodes(body);
    }

    fn references(&mut self, references: &'a [Reference]) {
        references.iter().for_each(|reference| self.inlines(&reference.text));
    }

    pub fn inlines(&mut self, inlines: &'a [Inline]) {
        for inline in inlines {
            (self.visit)(Item::Inline(inline));
            match inline {
                Inline::Only(formats, _) if !formats.contains(self.format) => {}
                Inline::Styled(_, inner) | Inline::Link(_, inner) | Inline::Span(_, inner) | Inline::Only(_, inner) => {
                    self.inlines(inner);
                }
                Inline::Footnote { body, .. } => self.nodes(body),
                _ => {}
            }
        }
    }
}
