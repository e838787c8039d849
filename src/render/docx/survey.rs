//! What must be known of the whole book before a line is written: where links lead, and its formulas and pictures.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::numbering::{HeadingCounts, Outline};
use super::spec::DOCX;
use crate::book::tree::{Book, Chapter, FloatContent, Image, Inline, NodeKind, Target};
use crate::exhibit::Figure;
use crate::math::Formula;
use crate::render::numbers::{in_parentheses, noun_and_number};
use crate::render::walk::{Item, Walk};

/// Something that links can lead to.
#[derive(Clone)]
pub struct Bookmark {
    pub name: String,
    /// Its number, and the field that fetches it.
    pub number: Option<(String, String)>,
    /// For a heading that Word numbers.
    pub outline: Option<Outline>,
}

/// A line of the table of contents.
pub struct ContentsEntry<'a> {
    /// From 1.
    pub level: usize,
    pub number: Option<&'a str>,
    pub title: &'a [Inline],
    pub bookmark: String,
}

/// The id of the part that a chapter opens. No author's id has a `#`.
pub const PART: &str = "#part";

#[derive(Default)]
pub struct Survey<'a> {
    /// By chapter and id. A chapter's own has no id, and a cited work's no chapter.
    bookmarks: FxHashMap<&'a str, FxHashMap<&'a str, Bookmark>>,
    count: usize,
    headings: HeadingCounts,
    /// The number of the last float that has one, which its parts' references start with.
    float: Option<(String, String)>,
    pub numbers_headings: bool,
    pub contents: Vec<ContentsEntry<'a>>,
    pub formulas: IndexSet<&'a Formula, FxBuildHasher>,
    /// By [`address`].
    pub figures: IndexMap<usize, &'a Figure>,
    /// By path.
    pub images: IndexMap<&'a str, &'a Image>,
}

pub fn address(figure: &Arc<Figure>) -> usize {
    Arc::as_ptr(figure).addr()
}

/// Whether a chapter's title is a heading, and so its sections are a level down. An article's own is not.
pub fn has_heading(book: &Book, index: usize) -> bool {
    !book.is_article || index > 0
}

impl<'a> Survey<'a> {
    pub fn of(book: &'a Book) -> Survey<'a> {
        let mut survey = Survey::default();
        if !book.is_article {
            Walk { format: DOCX, visit: |item| survey.visit(item, "", 0) }.front(&book.front);
        }
        for (index, chapter) in book.chapters.iter().enumerate() {
            let depth = usize::from(has_heading(book, index));
            survey.open(chapter, depth > 0);
            Walk { format: DOCX, visit: |item| survey.visit(item, &chapter.stem, depth) }.chapter(chapter);
        }
        survey
    }

    pub fn bookmark(&self, stem: &str, id: &str) -> Option<&Bookmark> {
        self.bookmarks.get(stem)?.get(id)
    }

    pub fn target(&self, target: &Target) -> Option<&Bookmark> {
        match target {
            Target::Anchor { stem, id } => self.bookmark(stem, id.as_deref().unwrap_or_default()),
            Target::Citation(id) => self.bookmark("", id),
            Target::Url(_) | Target::File(_) => None,
        }
    }

    /// It is named as Word names those of its own cross-references, which it keeps out of sight.
    fn add(&mut self, stem: &'a str, id: &'a str, number: Option<&str>) -> &mut Bookmark {
        self.count += 1;
        let name = format!("_Ref{}", 100_000_000 + self.count);
        let number = number.map(|number| (number.into(), format!("REF {name} \\h \\* MERGEFORMAT")));
        self.bookmarks.entry(stem).or_default().entry(id).or_insert(Bookmark { name, number, outline: None })
    }

    fn open(&mut self, chapter: &'a Chapter, has_heading: bool) {
        if let Some(title) = &chapter.opens_part {
            self.heading(&chapter.stem, PART, 1, None, Some(title));
        }
        let number = chapter.number.as_deref().filter(|_| has_heading);
        self.heading(
            &chapter.stem,
            "",
            1,
            number,
            (has_heading && !chapter.is_part_page()).then_some(&chapter.front.title[..]),
        );
    }

    fn heading(
        &mut self,
        stem: &'a str,
        id: &'a str,
        level: usize,
        number: Option<&'a str>,
        listed: Option<&'a [Inline]>,
    ) {
        let outline = number.and_then(|number| self.headings.next(level - 1, number));
        self.numbers_headings |= number.is_some();
        let bookmark = self.add(stem, id, None);
        bookmark.number =
            number.zip(outline).map(|(number, _)| (number.into(), format!("REF {} \\r \\h", bookmark.name)));
        bookmark.outline = outline;
        let bookmark = bookmark.name.clone();
        self.contents.extend(listed.map(|title| ContentsEntry { level, number, title, bookmark }));
    }

    fn visit(&mut self, item: Item<'a>, stem: &'a str, depth: usize) {
        let number_in = |name: &'a str| noun_and_number(name).map(|(_, number)| number);
        let (id, number) = match item {
            Item::Node(node) => match &node.kind {
                NodeKind::Heading { level, id, number, listed, text, .. } => {
                    let level = usize::from(*level) + depth;
                    return self.heading(stem, id, level, number.as_deref(), listed.then_some(&text[..]));
                }
                NodeKind::Bibliography(references) => {
                    return references.iter().for_each(|reference| _ = self.add("", &reference.id, None));
                }
                NodeKind::Float(float) => {
                    match &float.content {
                        FloatContent::Figure(figure) => _ = self.figures.insert(address(figure), figure),
                        FloatContent::Image(image) => _ = self.images.entry(&image.asset.path).or_insert(image),
                        FloatContent::Table(_) | FloatContent::Nodes { .. } => {}
                    }
                    let Some((id, name)) = float.id.as_ref().zip(float.name.as_ref()) else {
                        return float.id.iter().for_each(|id| _ = self.add(stem, id, None));
                    };
                    let whole = self.float.take();
                    let bookmark = self.add(stem, id, number_in(name));
                    bookmark.number = bookmark.number.take().or(whole);
                    self.float = bookmark.number.clone();
                    return;
                }
                NodeKind::Theorem(theorem) => (theorem.id.as_deref(), number_in(&theorem.name)),
                other => (other.id(), None),
            },
            Item::Inline(Inline::Span(attributes, _)) => (attributes.id.as_deref(), None),
            Item::Inline(Inline::Math(formula)) => {
                self.formulas.insert(&formula.value);
                return;
            }
            Item::Inline(Inline::Image(image)) => {
                self.images.entry(&image.asset.path).or_insert(image);
                return;
            }
            Item::Inline(Inline::Equation(equation)) => {
                self.formulas.insert(&equation.formula.value);
                for row in &equation.rows {
                    let number = row.number.as_deref().map(|number| in_parentheses(number).unwrap_or(number));
                    row.id.iter().for_each(|id| _ = self.add(stem, id, number));
                }
                return;
            }
            Item::Inline(_) => return,
        };
        id.into_iter().for_each(|id| _ = self.add(stem, id, number));
    }
}
