//! The targets that links can lead to. Typst refuses a link to a label that is missing or is there twice.

use rustc_hash::FxHashSet;

use crate::book::tree::{Book, Inline, NodeKind, Target};
use crate::render::pdf::spec::PDF;
use crate::render::walk::{Item, Walk};

pub struct Labels(FxHashSet<String>);

/// A chapter's own label has no id, and a reference's has no chapter.
pub fn name(stem: &str, id: &str) -> String {
    format!("{stem}#{id}")
}

impl Labels {
    pub fn of(book: &Book) -> Labels {
        let mut labels = FxHashSet::default();
        for chapter in &book.chapters {
            let stem = chapter.stem.as_str();
            labels.insert(name(stem, ""));
            let visit = |item| match item {
                Item::Node(node) if let NodeKind::Bibliography(references) = &node.kind => {
                    labels.extend(references.iter().map(|reference| name("", &reference.id)));
                }
                Item::Node(node) => labels.extend(node.kind.id().map(|id| name(stem, id))),
                Item::Inline(Inline::Span(attributes, _)) => {
                    labels.extend(attributes.id.iter().map(|id| name(stem, id)))
                }
                Item::Inline(Inline::Equation(equation)) => {
                    labels.extend(equation.rows.iter().flat_map(|row| &row.id).map(|id| name(stem, id)));
                }
                Item::Inline(_) => {}
            };
            Walk { format: PDF, visit }.chapter(chapter);
        }
        Labels(labels)
    }

    /// The label that `target` names, if the PDF has it.
    pub fn find(&self, target: &Target) -> Option<String> {
        let label = match target {
            Target::Anchor { stem, id } => name(stem, id.as_deref().unwrap_or_default()),
            Target::Citation(id) => name("", id),
            Target::Url(_) | Target::File(_) => return None,
        };
        self.0.contains(&label).then_some(label)
    }
}
