//! Paragraphs, and the blocks that hold them.

use super::inlines::classes;
use super::labels;
use super::markup::{Footing, Writer, bookmark, optional};
use super::nesting::{DEEPEST, numbering_pattern};
use crate::book::tree::{Attributes, Inline, Inlines, Node, NodeKind, Numbering, Reference, Theorem};
use crate::render::attributes::column_width;
use crate::render::highlight;
use crate::render::math::typst::string;
use crate::render::pdf::spec::PDF;

/// A listing with a longer line may have to wrap, and a longer word in it may not fit on a line.
const LONGEST_UNWRAPPED_LINE: usize = 90;
const LONGEST_CODE_WORD: usize = 60;

/// With a chance to break after every few characters.
fn with_breaks(code: &str) -> String {
    let characters: Vec<char> = code.chars().collect();
    characters.chunks(8).flat_map(|chunk| chunk.iter().copied().chain(['\u{200b}'])).collect()
}

/// Whether a paragraph ends in a colon that points at a box, which should then start on the same page.
fn introduces(node: &NodeKind, next: &NodeKind) -> bool {
    matches!(next, NodeKind::Interpretation(_) | NodeKind::Listing { .. })
        && matches!(node, NodeKind::Paragraph(text) if matches!(text.last(), Some(Inline::Text(end)) if end.ends_with(':')))
}

impl Writer<'_> {
    pub(super) fn nodes(&mut self, nodes: &[Node]) {
        let outer = self.span;
        self.depth += 1;
        for (index, node) in nodes.iter().enumerate() {
            // A list within a tight list's item stays close under its text.
            let is_close = index > 0 && matches!(nodes[index - 1].kind, NodeKind::Plain(_));
            if index > 0 && !(is_close && matches!(node.kind, NodeKind::List { .. })) {
                self.push("\n\n");
            }
            self.span = node.span;
            // A first paragraph may run in after a theorem's name, so it cannot be a block.
            let is_sticky = index > 0 && nodes.get(index + 1).is_some_and(|next| introduces(&node.kind, &next.kind));
            self.keep_order(node);
            if matches!(node.kind, NodeKind::Float(_)) {
                self.footing = Footing::of(&nodes[..index], &nodes[index + 1..]);
            }
            if is_sticky {
                let follows_paragraph = matches!(nodes[index - 1].kind, NodeKind::Paragraph(_));
                self.push(&format!("#lead-in(follows-paragraph: {follows_paragraph})["));
            }
            self.marked(node.span, false, |writer| {
                if writer.depth > DEEPEST { writer.flattened(&node.kind) } else { writer.node(&node.kind) }
            });
            self.push(if is_sticky { "\n\n]" } else { "" });
        }
        self.depth -= 1;
        self.span = outer;
    }

    pub(super) fn node(&mut self, kind: &NodeKind) {
        match kind {
            NodeKind::Heading { level, id, number, listed, text, .. } => {
                self.heading(*level, id, number.as_deref(), *listed, text)
            }
            NodeKind::Paragraph(text) if let [Inline::Image(image)] = text.as_slice() => {
                self.push("#align(center)[");
                self.image("picture", image);
                self.push("]");
            }
            NodeKind::Paragraph(text) | NodeKind::Plain(text) => self.inlines(text),
            NodeKind::List { start, numbering, items } => self.list(*start, *numbering, items),
            NodeKind::Definitions(entries) => self.definitions(entries),
            NodeKind::Quote(body) => self.container("quote(block: true)", body),
            NodeKind::Listing { language, code } => self.listing(language.as_deref(), code),
            NodeKind::Rule => self.push("#divider"),
            // Unlike a page break, this works inside a box too.
            NodeKind::PageBreak => self.push("#colbreak(weak: true)"),
            NodeKind::Slide(head) => self.inlines(&head.title),
            NodeKind::Float(float) => self.float(float),
            NodeKind::Theorem(theorem) => self.theorem(theorem),
            NodeKind::Callout { kind, id, title, body, .. } => {
                let (kind, anchor) = (format!("{kind:?}").to_lowercase(), self.anchor(id.as_deref()));
                self.push(&format!("#callout(kind: \"{kind}\", anchor: {anchor}, "));
                self.argument("title", title);
                self.push(")");
                self.body(body);
            }
            NodeKind::Interpretation(paragraphs) => {
                self.push("#interpretation[");
                for paragraph in paragraphs {
                    self.inlines(paragraph);
                    self.push("\n\n");
                }
                self.push("]");
            }
            NodeKind::Note(text) => {
                self.push("#block(small-print");
                self.content(text);
                self.push(")");
            }
            NodeKind::Bibliography(references) => self.references(references),
            NodeKind::Div { attributes, body } => self.div(attributes, body),
            NodeKind::Only(formats, body) if formats.contains(PDF) => self.nodes(body),
            NodeKind::Raw(formats, markup) if formats.contains(PDF) => self.raw(&format!("\n{markup}\n")),
            NodeKind::Only(..) | NodeKind::Raw(..) => {}
        }
    }

    fn container(&mut self, function: &str, body: &[Node]) {
        self.push(&format!("#{function}["));
        self.nodes(body);
        self.push("\n\n]");
    }

    pub(super) fn heading(&mut self, depth: u8, id: &str, number: Option<&str>, is_listed: bool, text: &[Inline]) {
        let (anchor, depth) = (self.anchor(Some(id)), (depth + self.demotion).clamp(1, 6));
        if is_listed && anchor != "none" {
            self.list_in_contents(id, depth as i8, number, text);
        }
        let running = match depth {
            1 if self.file > 0 => format!("#running(running-title, {})", self.running_head(number, text)),
            _ => String::new(),
        };
        let (level, bookmark, number) = (self.level + depth, bookmark(number, text), optional(number));
        self.push(&format!("#section({depth}, {level}, {bookmark}, number: {number}, listed: {is_listed})"));
        self.push(&format!("[#{anchor}{running}"));
        self.inlines(text);
        self.push("]");
    }

    fn list(&mut self, start: Option<u64>, numbering: Numbering, items: &[Vec<Node>]) {
        let is_tight = !items.iter().flatten().any(|node| matches!(node.kind, NodeKind::Paragraph(_)));
        let pattern = numbering_pattern(numbering);
        self.push(&match start {
            Some(start) => format!("#enum(start: {start}, numbering: \"{pattern}\", tight: {is_tight}"),
            None => format!("#list(tight: {is_tight}"),
        });
        for item in items {
            self.push(", ");
            self.body(item);
        }
        self.push(")");
    }

    fn definitions(&mut self, entries: &[(Inlines, Vec<Node>)]) {
        self.push("#terms(tight: false");
        for (term, body) in entries {
            self.push(", terms.item");
            self.content(term);
            self.body(body);
        }
        self.push(")");
    }

    fn listing(&mut self, language: Option<&str>, code: &str) {
        let code = highlight::for_print(code);
        let longest = code.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let mut has_long_word =
            code.split('\n').map(|line| line.split(' ').any(|word| word.chars().count() > LONGEST_CODE_WORD));
        let mut breaks_anywhere = has_long_word.next() == Some(true);
        self.push(&format!("#listing(longest-line: {longest}, ("));
        for (class, text) in highlight::runs(language, &code) {
            for (index, part) in text.split('\n').enumerate() {
                if index > 0 {
                    self.push("),\n(");
                    breaks_anywhere = has_long_word.next() == Some(true);
                }
                if !part.is_empty() {
                    let part =
                        if breaks_anywhere && longest > LONGEST_UNWRAPPED_LINE { &with_breaks(part) } else { part };
                    self.push(&format!("({}, {}), ", optional(class), string(part)));
                }
            }
        }
        self.push("))");
    }

    fn theorem(&mut self, theorem: &Theorem) {
        let first = theorem.body.first().map(|first| &first.kind);
        let runs_in =
            matches!(first, Some(NodeKind::Paragraph(text)) if !matches!(text.first(), Some(Inline::Equation(_))));
        let (kind, name, anchor) = (theorem.kind, string(&theorem.name), self.anchor(theorem.id.as_deref()));
        self.push(&format!("#theorem(kind: \"{kind}\", name: {name}, runs-in: {runs_in}, anchor: {anchor}, "));
        self.argument("title", &theorem.title);
        self.push(")");
        self.body(&theorem.body);
    }

    fn references(&mut self, references: &[Reference]) {
        self.push("#references(");
        for reference in references {
            let anchor = self.anchor_named(Some(labels::name("", &reference.id)));
            self.push(&format!("\n({anchor}, "));
            if reference.marker.is_empty() {
                self.push("none")
            } else {
                self.content(&reference.marker)
            }
            self.push(", ");
            self.content(&reference.text);
            self.push("),");
        }
        self.push(")");
    }

    fn div(&mut self, attributes: &Attributes, body: &[Node]) {
        let anchor = self.anchor(attributes.id.as_deref());
        self.push(&format!("#{anchor}"));
        if attributes.has("landscape") && self.depth == 1 {
            self.container("page(flipped: true)", body);
        } else if attributes.has("columns") && !body.is_empty() {
            self.side_by_side(&body.iter().map(column_width).collect::<Vec<_>>(), body);
        } else {
            self.container(&format!("div({})", classes(attributes)), body);
        }
    }

    /// Nodes in a grid whose columns share the width as `shares` do.
    pub(super) fn side_by_side(&mut self, shares: &[u32], nodes: &[Node]) {
        self.push(&format!(
            "#side-by-side(({})",
            shares.iter().map(|share| format!("{share}fr, ")).collect::<String>()
        ));
        for node in nodes {
            self.push(", ");
            self.body(std::slice::from_ref(node));
        }
        self.push(")");
    }
}
