//! Paragraphs, and the blocks that hold them.

use super::{Nesting, Writer};
use crate::book::tree::{Attributes, Inline, Node, NodeKind, Theorem};
use crate::render::highlight;
use crate::render::numbers::noun_and_number;
use crate::render::tex::escape::{code, escaped};
use crate::render::tex::spec::TEX;

/// LaTeX allows six lists and quotations within one another. One is left for a table or a listing.
pub const DEEPEST: usize = 5;

/// Whether the second paragraph only goes on with the first, across a displayed formula.
fn continues(before: &NodeKind, next: &NodeKind) -> bool {
    let (NodeKind::Paragraph(before), NodeKind::Paragraph(next)) = (before, next) else { return false };
    match (before.last(), next.first()) {
        (_, Some(Inline::Equation(_))) => true,
        (Some(Inline::Equation(_)), Some(Inline::Text(text))) => text.starts_with(char::is_lowercase),
        _ => false,
    }
}

impl Writer<'_> {
    pub(super) fn nodes(&mut self, nodes: &[Node]) {
        for (index, node) in nodes.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| &nodes[before].kind);
            let is_sublist = matches!((before, &node.kind), (Some(NodeKind::Plain(_)), NodeKind::List { .. }));
            if before.is_some_and(|before| !continues(before, &node.kind)) && !is_sublist {
                self.end_paragraph();
            }
            self.span = node.span;
            self.node(&node.kind);
        }
    }

    fn node(&mut self, kind: &NodeKind) {
        match kind {
            NodeKind::Heading { level, id, number, listed, text, .. } => {
                self.heading(self.level + usize::from(*level), id, number.as_deref(), *listed, text)
            }
            NodeKind::Paragraph(text) if matches!(text[..], [Inline::Image(_)]) => {
                self.centred(|writer| writer.inlines(text))
            }
            NodeKind::Paragraph(text) | NodeKind::Plain(text) => self.inlines(text),
            NodeKind::List { start, numbering, items } => self.list(*start, *numbering, items),
            NodeKind::Definitions(entries) => self.definitions(entries),
            NodeKind::Quote(body) => self.indented("quote", "", |writer| writer.nodes(body)),
            NodeKind::Listing { code, .. } => self.listing(code),
            NodeKind::Rule => self.line("\\medskip\\centerline{\\rule{0.3\\linewidth}{0.4pt}}\\medskip"),
            NodeKind::PageBreak if self.nesting.is_argument || self.nesting.is_in_float => {}
            NodeKind::PageBreak => self.line("\\clearpage"),
            NodeKind::Slide(head) => self.inlines(&head.title),
            NodeKind::Float(float) => self.float(float),
            NodeKind::Theorem(theorem) => self.theorem(theorem),
            NodeKind::Callout { id, title, body, .. } => {
                let title = format!("{{{}{}}}", self.label(id.as_deref()), self.phrase(title));
                self.indented("callout", &title, |writer| writer.nodes(body));
            }
            NodeKind::Interpretation(paragraphs) => {
                let title = format!("{{{}}}", escaped(&self.book.words.noun("Interpretation")));
                self.indented("callout", &title, |writer| {
                    for paragraph in paragraphs {
                        writer.inlines(paragraph);
                        writer.end_paragraph();
                    }
                });
            }
            NodeKind::Note(text) => {
                self.push("{\\footnotesize\\noindent ");
                self.inlines(text);
                self.push("\\par}");
            }
            NodeKind::Bibliography(_) if std::mem::replace(&mut self.has_bibliography, true) => {}
            NodeKind::Bibliography(_) => self.line("\\bibliographystyle{references}\n\\bibliography{references}"),
            NodeKind::Div { attributes, body } => self.div(attributes, body),
            NodeKind::Only(formats, body) if formats.contains(TEX) => self.nodes(body),
            NodeKind::Raw(formats, raw) if formats.contains(TEX) => self.raw(raw),
            NodeKind::Only(..) | NodeKind::Raw(..) => {}
        }
    }

    /// An environment that LaTeX sets as a list. Past its limit the content is written without one.
    pub(super) fn indented(&mut self, name: &str, arguments: &str, write: impl FnOnce(&mut Self)) {
        if self.nesting.lists >= DEEPEST {
            self.line(arguments);
            return write(self);
        }
        let nesting = Nesting { lists: self.nesting.lists + 1, ..self.nesting };
        self.environment(name, arguments, |writer| writer.within(nesting, write));
    }

    pub(super) fn centred(&mut self, write: impl FnOnce(&mut Self)) {
        if self.nesting.is_in_float { write(self) } else { self.environment("center", "", write) }
    }

    fn listing(&mut self, listing: &str) {
        const LONGEST_LINE: usize = 88;
        let listing = highlight::for_print(listing);
        let is_plain = |c: char| c == '\n' || c == ' ' || c.is_ascii_graphic() || c.is_alphabetic();
        let fits = listing.lines().all(|line| line.chars().count() <= LONGEST_LINE);
        if fits && !self.nesting.is_argument && !listing.contains("\\end{verbatim}") && listing.chars().all(is_plain) {
            return self.line(&format!(
                "\\begin{{footnotesize}}\\begin{{verbatim}}\n{listing}\n\\end{{verbatim}}\\end{{footnotesize}}"
            ));
        }
        // These lines can wrap.
        let lines = listing.lines().map(|line| format!("\\mbox{{}}{}", code(line).replace("  ", "~~")));
        let lines = lines.collect::<Vec<_>>().join("\\par\n");
        self.line(&format!("\\begin{{flushleft}}\\footnotesize\n{lines}\n\\end{{flushleft}}"));
    }

    fn theorem(&mut self, theorem: &Theorem) {
        let (name, noun) = match noun_and_number(&theorem.name) {
            Some((noun, number)) => {
                let reach = self.counters.reach(theorem.kind, number);
                self.line(&reach);
                (theorem.kind.to_owned(), noun)
            }
            None if theorem.kind == "proof" => (theorem.kind.to_owned(), &*theorem.name),
            None => (format!("{}*", theorem.kind), &*theorem.name),
        };
        self.nouns.entry(name.clone()).or_insert_with(|| escaped(noun));
        let title = match self.phrase(&theorem.title) {
            none if none.is_empty() => none,
            title if theorem.kind == "proof" => format!("[{{{} ({title})}}]", escaped(noun)),
            title if title.contains(']') || title.contains("\\cite") => format!("[{{{title}}}]"),
            title => format!("[{title}]"),
        };
        let arguments = title + &self.label(theorem.id.as_deref());
        self.environment(&name, &arguments, |writer| {
            // A list or a listing would start on the line of the name.
            if !matches!(theorem.body.first(), Some(Node { kind: NodeKind::Paragraph(_), .. })) {
                writer.line("\\leavevmode");
            }
            writer.nodes(&theorem.body);
        });
    }

    fn div(&mut self, attributes: &Attributes, body: &[Node]) {
        self.line(&self.label(attributes.id.as_deref()));
        let is_free = !self.nesting.is_argument && !self.nesting.is_in_float && self.nesting.lists == 0;
        if attributes.has("landscape") && is_free {
            self.environment("landscape", "", |writer| writer.nodes(body));
        } else if attributes.has("center") {
            self.centred(|writer| writer.nodes(body));
        } else {
            self.nodes(body);
        }
    }
}
