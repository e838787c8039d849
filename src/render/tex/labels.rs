//! The names by which LaTeX knows labels, works and files.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::counters::counter_of;
use super::spec::TEX;
use crate::book::free_name;
use crate::book::tree::{Book, Inline, NodeKind, Target};
use crate::render::numbers::{in_parentheses, noun_and_number};
use crate::render::walk::{Item, Walk};

/// Hands out names in ASCII that differ by more than their case, which BibTeX and some disks ignore.
#[derive(Default)]
pub struct Names(FxHashSet<String>);

impl Names {
    /// `signs` are those that it may have besides letters and digits.
    pub fn claim(&mut self, wanted: &str, signs: &str) -> String {
        const LONGEST: usize = 48;
        let unmarked = wanted.nfd().filter(|c| !unicode_normalization::char::is_combining_mark(*c));
        let spelled = |c: char| match c {
            _ if c.is_ascii_alphanumeric() || signs.contains(c) => c.to_string(),
            _ if c.is_alphanumeric() => format!("u{:x}", c as u32),
            _ => "-".into(),
        };
        let plain: String = unmarked.take(LONGEST).map(spelled).collect();
        let name = free_name(&plain, &mut 0, |name| name.is_empty() || self.0.contains(&name.to_lowercase()));
        self.0.insert(name.to_lowercase());
        name
    }
}

pub struct Label {
    pub name: String,
    /// What `\ref` prints.
    pub number: Option<String>,
    pub is_equation: bool,
    /// Whether a link leads to it.
    pub is_used: bool,
}

/// By stem and id. A chapter's own id is empty.
pub struct Labels(FxHashMap<(String, String), Label>);

impl Labels {
    pub fn of(book: &Book) -> Labels {
        let (mut labels, mut names, mut used) = (FxHashMap::default(), Names::default(), Vec::new());
        for chapter in &book.chapters {
            let mut define = |id: &str, number: Option<&str>, is_equation| {
                let name =
                    names.claim(&if id.is_empty() { format!("chap-{}", chapter.stem) } else { id.into() }, "_:.");
                let label = Label { name, number: number.map(String::from), is_equation, is_used: false };
                labels.insert((chapter.stem.clone(), id.to_owned()), label);
            };
            define("", chapter.number.as_deref(), false);
            let visit = |item| match item {
                Item::Node(node) => {
                    node.kind.id().into_iter().for_each(|id| define(id, counted_number(&node.kind), false))
                }
                Item::Inline(Inline::Span(attributes, _)) => {
                    attributes.id.iter().for_each(|id| define(id, None, false))
                }
                Item::Inline(Inline::Equation(equation)) => {
                    for row in &equation.rows {
                        let number = row.number.as_deref().map(|number| in_parentheses(number).unwrap_or(number));
                        row.id.iter().for_each(|id| define(id, number, true));
                    }
                }
                Item::Inline(Inline::Link(Target::Anchor { stem, id }, _)) => {
                    used.push((stem.clone(), id.clone().unwrap_or_default()));
                }
                Item::Inline(_) => {}
            };
            Walk { format: TEX, visit }.chapter(chapter);
        }
        for key in used {
            labels.entry(key).and_modify(|label: &mut Label| label.is_used = true);
        }
        Labels(labels)
    }

    pub fn find(&self, stem: &str, id: Option<&str>) -> Option<&Label> {
        self.0.get(&(stem.to_owned(), id.unwrap_or_default().to_owned()))
    }
}

/// A node's number, if LaTeX counts it.
fn counted_number(kind: &NodeKind) -> Option<&str> {
    match kind {
        NodeKind::Heading { number, .. } => number.as_deref(),
        NodeKind::Float(float) => counter_of(float).map(|(_, _, number)| number),
        NodeKind::Theorem(theorem) => noun_and_number(&theorem.name).map(|(_, number)| number),
        _ => None,
    }
}
