//! The headings that have a special meaning: a chapter's title, and that of the bibliography.

use crate::diagnostic::Span;
use crate::document::Document;
use crate::document::ast::{self, BlockKind, Heading, plain_text};

pub struct Title<'a> {
    pub heading: &'a Heading,
    pub span: Span,
    /// Its index, if it is among the blocks.
    pub block: Option<usize>,
}

/// The title in the front matter, or else a first `#` heading. Several of those in an article are its sections.
pub fn title(document: &Document, is_book: bool) -> Option<Title<'_>> {
    let mut headings = document.blocks.iter().enumerate().filter_map(|(index, block)| match &block.kind {
        BlockKind::Heading(heading) => Some(Title { heading, span: block.span, block: Some(index) }),
        _ => None,
    });
    let first = headings.next().filter(|first| first.heading.level == 1 && !document.is_deck);
    let first = first.filter(|first| {
        is_book || !first.heading.attributes.has("appendix") && !headings.any(|title| is_section(title.heading))
    });
    let Some(stated) = &document.front.title else { return first };
    let repeats = |first: &Title| plain_text(&first.heading.text) == plain_text(&stated.value.text);
    first.filter(repeats).or(Some(Title { heading: &stated.value, span: stated.span, block: None }))
}

/// Whether it shows that an article uses `#` for its sections, and not for its title.
pub fn is_section(heading: &Heading) -> bool {
    heading.level == 1 && !heads_references(&heading.text) && !heading.attributes.has("appendix")
}

/// The last heading such as "References" that has no text of its own, so that the bibliography belongs under it.
pub fn references_heading(document: &Document) -> Option<Span> {
    if let (Some(title), []) = (&document.front.title, &document.blocks[..]) {
        return heads_references(&title.value.text).then_some(title.span);
    }
    let is_break = |inline: &ast::Inline| inline.is_space() || matches!(inline, ast::Inline::PageBreak);
    document.blocks.iter().enumerate().rev().find_map(|(index, block)| {
        let BlockKind::Heading(heading) = &block.kind else { return None };
        let mut following = document.blocks[index + 1..].iter().map(|block| &block.kind);
        let is_empty =
            match following.find(|kind| !matches!(kind, BlockKind::Paragraph(text) if text.iter().all(is_break))) {
                Some(BlockKind::Heading(next)) => next.level <= heading.level || next.attributes.has("appendix"),
                Some(BlockKind::Div(attributes, _)) => attributes.id.as_deref() == Some("refs"),
                next => next.is_none(),
            };
        (is_empty && heads_references(&heading.text)).then_some(block.span)
    })
}

pub fn heads_references(text: &[ast::Inline]) -> bool {
    const TITLES: &[&str] = &[
        "references",
        "bibliography",
        "works cited",
        "literature",
        "literatur",
        "literaturverzeichnis",
        "références",
        "bibliographie",
        "referencias",
        "bibliografía",
        "bibliografia",
        "referências",
        "literatuur",
    ];
    TITLES.contains(&plain_text(text).to_lowercase().as_str())
}
