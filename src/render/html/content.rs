//! What a chapter puts on its page, whatever the templates and the rest of the book.

use std::sync::Arc;

use bytes::Bytes;
use minijinja::{Value, context};

use super::escape::{escaped, fragment_url, page_url};
use super::fragments::{Fragment, Fragments};
use super::search::SearchIndex;
use super::writer::{OutlineEntry, Writer};
use crate::book::tree::{Author, Chapter};
use crate::diagnostic::Diagnostic;
use crate::render::html::spec::HTML;
use crate::render::plain;
use crate::words::{Words, book};

/// The deepest level of heading in a page's outline.
const OUTLINE_DEPTH: u8 = 2;

/// A chapter's line in the contents. Its strings are HTML.
#[derive(Clone, PartialEq)]
pub struct ContentsEntry {
    pub stem: String,
    pub part: Option<String>,
    pub number: Option<String>,
    pub title: String,
}

pub struct PageContent {
    pub chapter: Arc<Chapter>,
    pub entry: ContentsEntry,
    /// What templates see as `page`, or as `book`.
    pub variables: Value,
    pub search_script: Bytes,
    pub diagnostics: Vec<Diagnostic>,
    /// [`Fragments`] drops a fragment once no page holds it.
    _shown: Vec<Arc<Fragment>>,
}

impl PageContent {
    /// The book's front matter comes as a chapter with an empty stem and no body.
    pub fn of(chapter: &Arc<Chapter>, fragments: &Fragments, words: &Words) -> PageContent {
        let (stem, front) = (chapter.stem.as_str(), &chapter.front);
        let noun = words.get(if chapter.is_appendix { book::APPENDIX } else { book::CHAPTER });
        let index = SearchIndex::new(chapter.number.as_ref().map(|number| format!("{noun} {number}")));
        let (contacts, subjects): (Vec<_>, _) =
            (front.authors.iter().map(Author::contacts).collect(), front.subjects(words));
        let mut writer = Writer::new(Some(stem).filter(|stem| !stem.is_empty()), fragments, words, index);
        let entry = ContentsEntry {
            stem: stem.into(),
            part: chapter.opens_part.as_ref().map(|part| writer.label(part)),
            number: chapter.number.as_deref().map(escaped),
            title: writer.label(&front.title),
        };
        let title = writer.capture(|writer| writer.unsearched(|writer| writer.inlines(&front.title)));
        let subtitle = writer.capture(|writer| writer.inlines(&front.subtitle));
        let thanks = writer.capture(|writer| writer.inlines(&front.thanks));
        let has_details = front.authors.iter().any(|author| !author.footnote().is_empty());
        let credits = front.authors.iter().zip(&contacts).filter(|_| has_details).map(|(author, contacts)| {
            let mut aside = |text| html(writer.capture(|writer| writer.inlines(text)));
            context! {
                name => text(&author.name),
                affiliations => author.affiliations.iter().map(|name| text(name)).collect::<Vec<_>>(),
                contacts => contacts.chunks(1).map(&mut aside).collect::<Vec<_>>(),
                note => aside(&author.note),
            }
        });
        let credits: Vec<Value> = credits.collect();
        let summary = writer.capture(|writer| writer.nodes(&front.summary));
        let mut footnotes = String::new();
        let body = writer.capture(|writer| {
            if chapter.is_deck { footnotes = writer.slides(chapter) } else { writer.nodes(&chapter.body) }
        });
        footnotes += &writer.capture(Writer::footnotes);
        let references = writer.capture(|writer| writer.unsearched(|writer| writer.references(&chapter.cited)));
        let variables = context! {
            stem => text(stem),
            number => chapter.number.as_deref().map(text),
            is_appendix => chapter.is_appendix,
            has_title_slide => front.has_title_block(),
            title => html(title),
            label => html(entry.title.clone()),
            plain_title => text(&plain::text(HTML, &front.title)),
            subtitle => html(subtitle),
            authors => front.names().into_iter().map(text).collect::<Vec<_>>(),
            credits,
            thanks => html(thanks),
            subjects => subjects.iter().map(|(label, terms)| context! { label => text(label), terms => text(terms) }).collect::<Vec<_>>(),
            date => front.date.as_deref().map(text),
            summary => html(summary),
            body => html(body),
            footnotes => html(footnotes),
            references => html(references),
            outline => outline(writer.outline),
        };
        let name = plain::numbered(HTML, chapter.number.as_deref(), &front.title);
        PageContent {
            chapter: chapter.clone(),
            entry,
            variables,
            search_script: writer.index.script(&page_url(stem), &name).into(),
            diagnostics: writer.diagnostics,
            _shown: writer.shown,
        }
    }
}

fn outline(sections: Vec<OutlineEntry>) -> Vec<Value> {
    let top = sections.iter().map(|section| section.level).min().unwrap_or(1);
    let line = |section: OutlineEntry| {
        context! {
            level => section.level - top + 1,
            url => html(fragment_url(&section.id)),
            number => section.number.as_deref().map(text),
            title => html(section.html),
        }
    };
    sections.into_iter().filter(|section| section.level - top < OUTLINE_DEPTH).map(line).collect()
}

pub fn html(html: String) -> Value {
    Value::from_safe_string(html)
}

/// Escaped here, as minijinja would also turn every slash into an entity.
pub fn text(text: &str) -> Value {
    html(escaped(text))
}
