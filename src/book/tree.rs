//! The finished book. Every number, reference and citation is settled, so renderers only spell it.

use std::sync::Arc;

use bytes::Bytes;

pub use super::formats::Formats;
pub use super::front::{Author, FrontMatter};
use crate::diagnostic::{Result, Span, Spanned};
pub use crate::document::Attributes;
pub use crate::document::ast::{Numbering, Style};
use crate::exhibit::{Figure, Table};
use crate::math::Formula;
pub use crate::project::{Margins, Placement};
use crate::words::Words;

pub type Inlines = Vec<Inline>;

/// The kinds of [`Theorem`] that state a result, and are set in italics.
pub const CLAIMS: [&str; 5] = ["theorem", "lemma", "corollary", "proposition", "conjecture"];

#[derive(Clone, Debug, PartialEq)]
pub struct Book {
    /// The project's, which files such as the PDF take.
    pub name: String,
    /// An article has no title page, sidebar or chapter numbers. All of its text is its first chapter, and any other
    /// is an appendix that repgen wrote.
    pub is_article: bool,
    /// An article's is its chapter's.
    pub front: FrontMatter,
    pub lang: String,
    pub words: Words,
    /// By Typst's name for it, such as `a4` or `us-letter`.
    pub paper: Option<Spanned<String>>,
    pub layout: Layout,
    /// The formats with text that this build publishes.
    pub formats: Formats,
    pub chapters: Vec<Arc<Chapter>>,
    /// Each is a page and a PDF of its own. A lone file that is a deck leaves the book with no chapters.
    pub decks: Vec<Arc<Chapter>>,
    /// What a [`NodeKind::Bibliography`] is made from. Empty unless LaTeX is written.
    pub works: Vec<Work>,
    /// The project's own font files.
    pub fonts: Vec<Spanned<Bytes>>,
    /// The file that gives Word's styles. That it cannot be read matters only to a build for Word.
    pub reference_doc: Option<Spanned<Result<Bytes>>>,
}

/// The printed page. Lengths are in points, and what is not set has the format's default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout {
    /// The width and height of [`Book::paper`], or of A4.
    pub page_size: (f64, f64),
    pub font_size: Option<f64>,
    /// 1 is single spacing, and 2 double.
    pub line_stretch: Option<f64>,
    pub margins: Margins,
    pub line_numbers: bool,
    /// The tree already shows it: see [`Float::may_float`].
    pub floats: Placement,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chapter {
    /// Its page is `STEM.html`.
    pub stem: String,
    /// The part that starts with this chapter; "Appendices" before the first appendix.
    pub opens_part: Option<Inlines>,
    /// "3" or "A".
    pub number: Option<String>,
    pub is_appendix: bool,
    pub is_deck: bool,
    /// Whether the author asked for a table of contents in an article's PDF.
    pub shows_contents: bool,
    pub front: FrontMatter,
    pub body: Vec<Node>,
    /// The works that this chapter cites, for the foot of its page. The PDF has only [`NodeKind::Bibliography`].
    pub cited: Vec<Reference>,
    /// The images it shows and the files it links to.
    pub assets: Vec<Arc<Asset>>,
}

#[derive(Debug, PartialEq)]
pub struct Asset {
    /// Where it goes in the output folder.
    pub path: String,
    pub bytes: Bytes,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub span: Span,
    pub kind: NodeKind,
}

/// Ids are unique in their chapter.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeKind {
    /// Level 1 is the first level below the chapter's title.
    Heading {
        level: u8,
        id: String,
        number: Option<String>,
        listed: bool,
        /// Whether it opens an appendix of an article.
        is_appendix: bool,
        text: Inlines,
    },
    Paragraph(Inlines),
    /// The text of a tight list's item.
    Plain(Inlines),
    /// Numbered when it has a start.
    List {
        start: Option<u64>,
        numbering: Numbering,
        items: Vec<Vec<Node>>,
    },
    Definitions(Vec<(Inlines, Vec<Node>)>),
    Quote(Vec<Node>),
    Listing {
        language: Option<String>,
        code: String,
    },
    Rule,
    PageBreak,
    /// Starts a slide, which runs to the next. It stands at the top of a deck, or in an [`NodeKind::Only`] there.
    Slide(SlideHead),
    Float(Box<Float>),
    Theorem(Box<Theorem>),
    Callout {
        kind: CalloutKind,
        id: Option<String>,
        title: Inlines,
        collapsed: Option<bool>,
        body: Vec<Node>,
    },
    Interpretation(Vec<Inlines>),
    /// Small print.
    Note(Inlines),
    Bibliography(Vec<Reference>),
    Div {
        attributes: Attributes,
        body: Vec<Node>,
    },
    /// Content for some formats alone. It takes its numbers in all.
    Only(Formats, Vec<Node>),
    Raw(Formats, String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SlideHead {
    pub id: Option<String>,
    pub title: Inlines,
    /// The author's, and `section-slide` for a `#` heading.
    pub classes: Vec<String>,
}

/// A table or figure, with what is set around it.
#[derive(Clone, Debug, PartialEq)]
pub struct Float {
    pub id: Option<String>,
    /// "Table 2.1".
    pub name: Option<String>,
    pub caption: Inlines,
    /// Whether the caption goes above, as for tables and listings.
    pub caption_first: bool,
    /// One paragraph of small print: the author's notes, then the exhibit's, which are moved here.
    pub notes: Inlines,
    pub content: FloatContent,
    /// Whether print may set it later than it is written, so that no page ends short.
    pub may_float: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FloatContent {
    Table(Table<Inlines>),
    Figure(Arc<Figure>),
    Image(Image),
    /// A `#fig-` or `#tbl-` div, or a labelled listing.
    Nodes {
        columns: usize,
        body: Vec<Node>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Theorem {
    /// In lower case: `lemma`, `proof`.
    pub kind: &'static str,
    pub id: Option<String>,
    /// "Lemma 1.2" or "Proof".
    pub name: String,
    pub title: Inlines,
    /// On the web: whether it starts folded, if it can be folded.
    pub collapsed: Option<bool>,
    pub body: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CalloutKind {
    Note,
    Tip,
    Important,
    Warning,
    Caution,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    /// `ref-KEY`.
    pub id: String,
    /// "[1]" in a numeric style.
    pub marker: Inlines,
    pub text: Inlines,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    /// Its [`Reference`]'s.
    pub id: String,
    pub key: String,
    /// One of BibTeX's, such as `article`.
    pub kind: &'static str,
    /// BibTeX's. A [`Inline::Span`] is what braces protect, and an address is [`Inline::Code`].
    pub fields: Vec<(&'static str, Inlines)>,
    /// As citations give them: "Ames et al." and "2005a".
    pub authors: Inlines,
    pub year: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Inline {
    /// Literal. A soft line break is a space.
    Text(String),
    Styled(Style, Inlines),
    Code(String),
    Math(Spanned<Formula>),
    /// A displayed formula, which may stand in the middle of a paragraph.
    Equation(Box<Equation>),
    Link(Target, Inlines),
    Image(Box<Image>),
    Footnote {
        number: usize,
        body: Vec<Node>,
    },
    Span(Box<Attributes>, Inlines),
    Only(Formats, Inlines),
    Raw(Formats, String),
    LineBreak,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Equation {
    pub formula: Spanned<Formula>,
    /// One for each of `math::Prepared::rows`.
    pub rows: Vec<EquationRow>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct EquationRow {
    pub id: Option<String>,
    /// "(2.1)".
    pub number: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Url(String),
    /// An id in a chapter, or with none the chapter itself.
    Anchor {
        stem: String,
        id: Option<String>,
    },
    /// A [`Reference`]'s id: in this page on the web, and in the bibliography of the PDF.
    Citation(String),
    File(Arc<Asset>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub asset: Arc<Asset>,
    pub span: Span,
    pub alt: String,
    pub width: Option<Length>,
    pub height: Option<Length>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Percent(f64),
    Points(f64),
}

impl Chapter {
    /// Whether it is the text of the part that it opens, and so needs no title of its own.
    pub fn is_part_page(&self) -> bool {
        self.number.is_none() && self.opens_part.as_ref() == Some(&self.front.title)
    }
}

/// That of a column which asks for no other, in percent.
pub const HALF_WIDTH: f64 = 50.0;

/// The `width` of a div with the class `column`.
pub fn column_percent(attributes: &Attributes) -> f64 {
    let percent = attributes.get("width").and_then(|width| width.strip_suffix('%')?.parse().ok());
    percent.filter(|percent| (1.0..=100.0).contains(percent)).unwrap_or(HALF_WIDTH)
}

impl Layout {
    /// Each side's name, with its margin.
    pub fn sides(&self) -> [(&'static str, Option<f64>); 4] {
        let Margins { top, right, bottom, left } = self.margins;
        [("top", top), ("right", right), ("bottom", bottom), ("left", left)]
    }
}

impl NodeKind {
    pub fn id(&self) -> Option<&str> {
        match self {
            NodeKind::Heading { id, .. } => Some(id),
            NodeKind::Slide(head) => head.id.as_deref(),
            NodeKind::Float(float) => float.id.as_deref(),
            NodeKind::Theorem(theorem) => theorem.id.as_deref(),
            NodeKind::Callout { id, .. } => id.as_deref(),
            NodeKind::Div { attributes, .. } => attributes.id.as_deref(),
            _ => None,
        }
    }

    pub(super) fn div_of_class(class: &str, body: Vec<Node>) -> NodeKind {
        NodeKind::Div { attributes: Attributes { classes: vec![class.into()], ..Attributes::default() }, body }
    }
}

impl Inline {
    /// Text that links can lead to.
    pub(super) fn with_id(id: &str, text: Inlines) -> Inline {
        Inline::Span(Box::new(Attributes { id: Some(id.into()), ..Attributes::default() }), text)
    }
}

impl Float {
    /// What parts its name from its caption. A part's "(a)" needs nothing.
    pub fn stop(&self) -> &'static str {
        if self.caption.is_empty() || self.name.as_ref().is_none_or(|name| name.ends_with(')')) { "" } else { "." }
    }
}

impl FloatContent {
    /// Whether it is a figure or an image, or one row of them.
    pub fn is_row_of_pictures(&self) -> bool {
        let is_picture = |content: &FloatContent| matches!(content, FloatContent::Figure(_) | FloatContent::Image(_));
        let FloatContent::Nodes { columns, body } = self else { return is_picture(self) };
        body.len() <= *columns
            && body.iter().all(|node| matches!(&node.kind, NodeKind::Float(part) if is_picture(&part.content)))
    }
}
