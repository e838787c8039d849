//! A chapter as its author wrote it: nothing is numbered, looked up or computed yet.

use super::attributes::{Attributes, HtmlTag, html_tag};
use crate::diagnostic::{Span, Spanned};

pub type Inlines = Vec<Inline>;

#[derive(Clone, Debug)]
pub struct Block {
    pub span: Span,
    pub kind: BlockKind,
}

#[derive(Clone, Debug)]
pub enum BlockKind {
    Heading(Heading),
    Paragraph(Inlines),
    /// The text of a tight list's item.
    Plain(Inlines),
    List {
        start: Option<u64>,
        numbering: Numbering,
        items: Vec<Vec<Block>>,
    },
    Definitions(Vec<(Inlines, Vec<Block>)>),
    Quote(Vec<Block>),
    Listing(Listing),
    /// An index into `Document::fences`.
    Fence(usize),
    Table(Table),
    /// Its span is its opening line.
    Div(Attributes, Vec<Block>),
    Raw {
        format: String,
        text: String,
    },
    Rule,
}

#[derive(Clone, Debug)]
pub struct Heading {
    /// The number of `#`.
    pub level: u8,
    pub attributes: Attributes,
    pub text: Inlines,
}

/// How a numbered list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    Decimal,
    LowerAlpha,
    UpperAlpha,
    LowerRoman,
    UpperRoman,
}

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub language: Option<String>,
    pub code: String,
    pub caption: Caption,
    /// How many parts a chunk's figure or table would have. They are referred to as `fig-x-1` and so on.
    pub parts: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Caption {
    pub id: Option<Spanned<String>>,
    pub text: Inlines,
    /// Those among its attributes that say where its table is shown.
    pub conditions: Attributes,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub columns: Vec<pulldown_cmark::Alignment>,
    pub head: Vec<Inlines>,
    pub rows: Vec<Vec<Inlines>>,
    pub caption: Option<Caption>,
}

#[derive(Clone, Debug)]
pub enum Inline {
    Text(String),
    Styled(Style, Inlines),
    Code(String),
    /// The expression of `` `= expression` ``.
    Value(Spanned<String>),
    Math(Box<Math>),
    /// `\newcommand` or its kin.
    Macro(Spanned<String>),
    /// `\ref{label}` or its kin.
    TexReference(Spanned<String>, ReferenceForm),
    /// LaTeX that is not math. In prose it is shown as typed.
    Latex {
        source: Spanned<String>,
        in_prose: bool,
    },
    /// Of works, or of figures, tables and the like.
    Citation(Box<Citation>),
    Link(Spanned<String>, Inlines),
    Image(Box<Image>),
    Note(Spanned<Vec<Block>>),
    /// `[^name]`.
    NoteCall(Spanned<String>),
    Span(Box<Spanned<Attributes>>, Inlines),
    /// A tag that cannot stand inside a paragraph.
    HtmlBlock(Spanned<String>),
    Raw {
        format: String,
        text: Spanned<String>,
    },
    /// `{{< meta key >}}`.
    Meta(Spanned<String>),
    /// `{{< var key >}}`.
    Variable(Spanned<String>),
    PageBreak,
    LineBreak,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Emphasis,
    Strong,
    Strike,
    Underline,
    SmallCaps,
    Superscript,
    Subscript,
}

#[derive(Clone, Debug)]
pub struct Math {
    pub tex: Spanned<String>,
    pub display: bool,
    /// From `{#eq-x}`.
    pub id: Option<Spanned<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReferenceForm {
    /// "2.1"
    Number,
    /// "(2.1)"
    Parenthesised,
    /// "Equation 2.1"
    Named,
}

#[derive(Clone, Debug)]
pub struct Citation {
    /// Whether it stands outside brackets, as a part of the sentence.
    pub narrative: bool,
    pub items: Vec<CitationItem>,
}

#[derive(Clone, Debug)]
pub struct CitationItem {
    /// Without the `@`, which its span includes.
    pub key: Spanned<String>,
    pub prefix: Inlines,
    pub suffix: Inlines,
    /// `-@key`: no author, or no "Figure".
    pub bare: bool,
}

#[derive(Clone, Debug)]
pub struct Image {
    pub source: Spanned<String>,
    pub caption: Inlines,
    pub attributes: Attributes,
}

impl Inline {
    /// The tag that raw HTML starts with, and where it stands.
    pub fn html_tag(&self) -> Option<(HtmlTag, Span)> {
        let html = match self {
            Inline::HtmlBlock(html) => html,
            Inline::Raw { format, text } if format == "html" => text,
            _ => return None,
        };
        Some((html_tag(&html.value)?, html.span))
    }

    pub fn is_space(&self) -> bool {
        matches!(self, Inline::Text(text) if text.trim_ascii().is_empty())
    }
}

/// Drops white space at both ends.
pub fn trim(inlines: &mut Inlines) {
    inlines.truncate(inlines.iter().rposition(|inline| !inline.is_space()).map_or(0, |last| last + 1));
    inlines.drain(..inlines.iter().take_while(|inline| inline.is_space()).count());
    if let Some(Inline::Text(text)) = inlines.last_mut() {
        text.truncate(text.trim_ascii_end().len());
    }
    if let Some(Inline::Text(text)) = inlines.first_mut() {
        text.drain(..text.len() - text.trim_ascii_start().len());
    }
}

/// The words alone, as for an id or an image's description. Conditional ones are left out, as they may be secret.
pub fn plain_text(inlines: &[Inline]) -> String {
    let piece = |inline: &Inline| match inline {
        Inline::Span(attributes, _) if attributes.value.is_conditional() => String::new(),
        Inline::Image(image) if image.attributes.is_conditional() => String::new(),
        Inline::Text(text) | Inline::Code(text) => text.clone(),
        Inline::Styled(_, inner) | Inline::Link(_, inner) | Inline::Span(_, inner) => plain_text(inner),
        Inline::Math(math) => math.tex.value.clone(),
        Inline::Image(image) => plain_text(&image.caption),
        Inline::Citation(citation) => citation.items.iter().map(|item| format!("@{}", item.key.value)).collect(),
        Inline::LineBreak => " ".into(),
        _ => String::new(),
    };
    // How many elements are open, from a conditional one inwards.
    let mut depth = 0;
    let unconditional = inlines.iter().filter(|inline| {
        if let Some((tag, _)) = inline.html_tag().filter(|(tag, _)| depth > 0 || tag.attributes.is_conditional()) {
            depth += tag.nesting;
        }
        depth <= 0
    });
    unconditional.map(piece).collect()
}
