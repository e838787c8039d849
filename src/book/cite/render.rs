//! One run of hayagriva, and what it gives as inlines.

use std::sync::Arc;

use hayagriva::citationberg::VerticalAlign;
use hayagriva::{
    BibliographyDriver, BibliographyItem, BibliographyRequest, CitationItem, CitationRequest, ElemChild, ElemMeta,
    Entry, LocatorPayload, SpecificLocator,
};

use super::library::Library;
use super::style::Style;
use super::{Cluster, Piece, Rendered, repair, text};
use crate::book::tree::{Inline, Inlines, Reference, Target};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Job {
    /// Keys of works that count as cited before the clusters, though nothing shows.
    pub before: Vec<String>,
    pub clusters: Vec<Cluster>,
    /// The same, after them.
    pub after: Vec<String>,
    pub lists_works: bool,
}

pub struct Output {
    pub clusters: Vec<Arc<Rendered>>,
    /// With their keys, in the style's order.
    pub works: Vec<(String, Reference)>,
}

impl Job {
    pub fn run(&self, library: &Library, style: &Style) -> Output {
        let locale = || Some(style.locale.clone());
        // A work on its own has no namesake to be told from, so its citation need not be worked out.
        let is_alone = self.clusters.is_empty() && self.before.len() + self.after.len() == 1;
        let unseen = |key: &String| {
            let item = CitationItem::new(library.entry(key)?, None, None, true, None);
            Some(CitationRequest::new(
                vec![item],
                if is_alone { &style.blank } else { &style.csl },
                locale(),
                &style.locales,
                None,
            ))
        };
        let cited = self.clusters.iter().filter_map(|cluster| citation(cluster, library, style));
        let requests = self.before.iter().filter_map(unseen).chain(cited).chain(self.after.iter().filter_map(unseen));
        let mut driver = BibliographyDriver::new();
        requests.for_each(|request| driver.citation(request));
        let listing = if self.lists_works { &style.csl } else { &style.blank };
        let finished = driver.finish(BibliographyRequest::new(listing, locale(), &style.locales));

        let rendered = self.clusters.iter().zip(finished.citations.into_iter().skip(self.before.len()));
        let clusters =
            rendered.map(|(cluster, rendered)| Arc::new(arrange(cluster, rendered.citation.0, library, style)));
        let items = finished.bibliography.into_iter().flat_map(|bibliography| bibliography.items);
        Output {
            clusters: clusters.collect(),
            works: items.map(|item| (item.key.clone(), reference(&item, library))).collect(),
        }
    }
}

impl Style {
    fn request<'a>(
        &'a self,
        items: Vec<CitationItem<'a, Entry>>,
        keeps_order: bool,
        note: Option<usize>,
    ) -> CitationRequest<'a, Entry> {
        let csl = if keeps_order && items.len() > 1 { self.unsorted() } else { &self.csl };
        CitationRequest::new(items, csl, Some(self.locale.clone()), &self.locales, note)
    }
}

fn citation<'a>(cluster: &'a Cluster, library: &'a Library, style: &'a Style) -> Option<CitationRequest<'a, Entry>> {
    let items = cluster.items.iter().map(|item| {
        let locator =
            item.locator.as_ref().map(|locator| SpecificLocator(locator.term, LocatorPayload::Str(&locator.value)));
        Some(CitationItem::with_locator(library.entry(&item.key)?, locator))
    });
    Some(style.request(items.collect::<Option<_>>()?, keeps_order(cluster), Some(cluster.note)))
}

fn keeps_order(cluster: &Cluster) -> bool {
    cluster.narrative || cluster.items.iter().any(|item| item.has_affix || item.hides_author)
}

fn reference_id(key: &str) -> String {
    format!("ref-{key}")
}

fn reference(item: &BibliographyItem, library: &Library) -> Reference {
    let text = words(&item.content.0, &item.key, library);
    Reference { id: reference_id(&item.key), marker: text::inlines(item.first_field.as_slice()), text }
}

/// What the style says of one work.
fn words(children: &[ElemChild], key: &str, library: &Library) -> Inlines {
    let mut words = text::inlines(children);
    repair::restore(&mut words, library.year_in_words(key));
    words
}

/// Links each work, and moves or hides its authors as the cluster asks.
fn arrange(cluster: &Cluster, children: Vec<ElemChild>, library: &Library, style: &Style) -> Rendered {
    let is_note = style.uses_notes();
    let is_raised = style.csl.citation.layout.vertical_align == Some(VerticalAlign::Sup);
    let mut rendered = Rendered { author: Vec::new(), pieces: Vec::new(), is_note, is_raised };
    let mut may_join = false;
    for child in children {
        let (index, children) = match child {
            ElemChild::Elem(hayagriva::Elem { meta: Some(ElemMeta::Entry(index)), children, .. }) => (index, children),
            between => {
                rendered.pieces.push(Piece::Between(text::inlines(&[between])));
                continue;
            }
        };
        let (item, has_names, mut children) = (&cluster.items[index], children.find_names().is_some(), children.0);

        // Years of the same authors are joined by a comma, CSL's default, which hayagriva lacks: "2005a, 2005b".
        if let (true, Some(Piece::Between(separator))) =
            (may_join && !has_names && !keeps_order(cluster), rendered.pieces.last_mut())
        {
            *separator = vec![Inline::Text(style.csl.citation.cite_group_delimiter.clone().unwrap_or(", ".into()))];
        }
        may_join = (has_names || may_join) && item.locator.is_none() && style.csl.citation.collapse.is_some();
        let is_narrative = cluster.narrative && index == 0;
        let names = (item.hides_author || is_narrative && !is_note).then(|| take_names(&mut children)).flatten();
        if is_narrative {
            let own = || library.entry(&item.key).map(|entry| author_of(entry, style)).unwrap_or_default();
            rendered.author = names.map_or_else(own, |names| words(&[names], &item.key, library));
        }
        let mut text = words(&children, &item.key, library);
        if !is_note && style.csl.bibliography.is_some() && !text.is_empty() {
            text = vec![Inline::Link(Target::Citation(reference_id(&item.key)), text)];
        }
        rendered.pieces.push(Piece::Item(index, text));
    }
    // In a style that cites by author alone, "Ames" needs no "()".
    let says_more = |piece: &Piece| matches!(piece, Piece::Item(index, text) if !text.is_empty() || cluster.items[*index].has_affix);
    if !rendered.pieces.iter().any(says_more) {
        rendered.pieces.clear();
    }

    rendered
}

/// For styles whose citations name nobody. hayagriva would give the bibliography's "Ames, A. & Bell, B.".
fn author_of(entry: &Entry, style: &Style) -> Inlines {
    let people = entry.authors().or(entry.editors()).unwrap_or_default();
    let names: Vec<String> = people
        .iter()
        .map(|person| person.prefix.iter().chain([&person.name]).cloned().collect::<Vec<_>>().join(" "))
        .collect();
    let and = if style.locale.0.starts_with("en") { "and" } else { "&" };
    let mut author = vec![Inline::Text(match &names[..] {
        [] => entry.title().map(ToString::to_string).unwrap_or_default(),
        [only] => only.clone(),
        [first, second] => format!("{first} {and} {second}"),
        [first, ..] => format!("{first} et al."),
    })];
    repair::restore(&mut author, None);
    author
}

/// Removes the first names, and the separator after them.
fn take_names(children: &mut Vec<ElemChild>) -> Option<ElemChild> {
    let names = remove_names(children)?;
    trim_separator(children);
    Some(names)
}

fn remove_names(children: &mut Vec<ElemChild>) -> Option<ElemChild> {
    (0..children.len()).find_map(|index| match &mut children[index] {
        ElemChild::Elem(element) if matches!(element.meta, Some(ElemMeta::Names(_))) => Some(children.remove(index)),
        ElemChild::Elem(element) => remove_names(&mut element.children.0),
        _ => None,
    })
}

/// Says whether any text is left.
fn trim_separator(children: &mut [ElemChild]) -> bool {
    children.iter_mut().any(|child| match child {
        ElemChild::Text(formatted) => {
            formatted.text = formatted.text.trim_start_matches([',', ':', '.', ' ', '\u{a0}']).into();
            !formatted.text.is_empty()
        }
        ElemChild::Elem(element) => trim_separator(&mut element.children.0),
        _ => true,
    })
}
