//! One run of hayagriva, and its citations as the text needs them.

use std::sync::Arc;

use hayagriva::citationberg::VerticalAlign;
use hayagriva::citationberg::taxonomy::OtherTerm;
use hayagriva::{BibliographyDriver, CitationItem, Elem, ElemChild, ElemMeta, Entry, LocatorPayload, SpecificLocator};

use super::cluster::{Cluster, Piece, Rendered};
use super::disambiguate::{Works, count_names, people_of};
use super::style::Style;
use super::text::inlines;
use crate::book::tree::{Inline, Inlines, Reference, Target};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Job {
    pub clusters: Vec<Cluster>,
    /// Keys of works that count as cited after the clusters, though nothing shows.
    pub uncited: Vec<String>,
    pub lists_works: bool,
}

pub struct Output {
    pub clusters: Vec<Arc<Rendered>>,
    /// With their keys, in the style's order.
    pub works: Vec<(String, Reference)>,
}

impl Job {
    pub fn run(&self, works: &Works, style: &Style) -> Output {
        let mut driver = BibliographyDriver::new();
        for cluster in &self.clusters {
            let items = cluster.items.iter().map(|item| {
                let locator = item.locator.as_ref().map(|at| SpecificLocator(at.term, LocatorPayload::Str(&at.value)));
                CitationItem::with_locator(&works[&item.key].entry, locator)
            });
            let csl = if cluster.keeps_order() && cluster.items.len() > 1 { style.unsorted() } else { &style.csl };
            driver.citation(style.request(items.collect(), csl, Some(cluster.note)));
        }
        for key in &self.uncited {
            let item = CitationItem::new(&works[key].entry, None, None, true, None);
            driver.citation(style.request(
                vec![item],
                if style.is_separable { &style.blank } else { &style.csl },
                None,
            ));
        }
        let finished = driver.finish(style.listing(if self.lists_works { &style.csl } else { &style.blank }));

        let rendered = self.clusters.iter().zip(finished.citations);
        let clusters =
            rendered.map(|(cluster, rendered)| Arc::new(arrange(cluster, rendered.citation.0, works, style)));
        let listed = finished.bibliography.into_iter().flat_map(|bibliography| bibliography.items).map(|item| {
            let (marker, text) = (inlines(item.first_field.as_slice(), style), inlines(&item.content.0, style));
            (item.key.clone(), Reference { id: reference_id(&item.key), marker, text })
        });
        Output { clusters: clusters.collect(), works: listed.filter(|(_, work)| !work.text.is_empty()).collect() }
    }
}

pub fn reference_id(key: &str) -> String {
    format!("ref-{key}")
}

/// Links each work, and moves or hides its authors as the cluster asks.
fn arrange(cluster: &Cluster, children: Vec<ElemChild>, works: &Works, style: &Style) -> Rendered {
    let (citation, is_note) = (&style.csl.citation, style.uses_notes());
    let is_raised = citation.layout.vertical_align == Some(VerticalAlign::Sup);
    let mut rendered = Rendered { author: Vec::new(), pieces: Vec::new(), is_note, is_raised };
    // The last work's names, and whether its year is the last that is said of it.
    let mut previous: Option<(Elem, bool)> = None;
    for child in children {
        let ElemChild::Elem(Elem { meta: Some(ElemMeta::Entry(index)), mut children, .. }) = child else {
            rendered.pieces.push(Piece::Between(inlines(&[child], style)));
            continue;
        };
        let item = &cluster.items[index];
        let work = &works[&item.key];
        let own_names = children.find_names().cloned();
        if let (Some(names), Some(fuller)) = (children.find_names_mut(), &work.names)
            && count_names(fuller) >= count_names(names)
        {
            *names = fuller.clone();
        }
        let mut children = children.0;
        let repeats = previous.take().filter(|(names, _)| Some(names) == own_names.as_ref() && !item.has_prefix);
        if let Some(((_, is_bare), delimiter)) = repeats.zip(style.year_delimiter.as_ref()) {
            take_names(&mut children);
            if is_bare && let Some(Piece::Between(separator)) = rendered.pieces.last_mut() {
                *separator = vec![Inline::Text(delimiter.clone())];
            }
        }
        previous = own_names.map(|names| (names, item.locator.is_none() && !item.has_suffix));
        let is_narrative = cluster.narrative && index == 0;
        let names = if item.hides_author || is_narrative && !is_note { take_names(&mut children) } else { None };
        if is_narrative {
            rendered.author = names.map_or_else(|| author_of(&work.entry, style), |names| inlines(&[names], style));
        }
        let mut text = inlines(&children, style);
        if !is_note && style.csl.bibliography.is_some() && !text.is_empty() {
            text = vec![Inline::Link(Target::Citation(reference_id(&item.key)), text)];
        }
        rendered.pieces.push(Piece::Item(index, text));
    }
    // In a style that cites by author alone, "Ames" needs no "()".
    let says_more = |piece: &Piece| matches!(piece, Piece::Item(index, text) if !text.is_empty() || cluster.items[*index].has_affix());
    if !rendered.pieces.iter().any(says_more) {
        rendered.pieces.clear();
    }
    rendered
}

/// For styles whose citations name nobody. hayagriva would give the bibliography's "Ames, A. & Bell, B.".
fn author_of(entry: &Entry, style: &Style) -> Inlines {
    let names: Vec<&str> = people_of(entry).iter().map(|person| person.name.as_str()).collect();
    let text = match names[..] {
        [] => entry.title().map(ToString::to_string).unwrap_or_default(),
        [only] => only.into(),
        [first, second] if second != super::names::OTHERS => format!("{first} {} {second}", style.term(OtherTerm::And)),
        [first, ..] => format!("{first} {}", style.term(OtherTerm::EtAl)),
    };
    inlines(&[ElemChild::Text(hayagriva::Formatted { text, formatting: Default::default() })], style)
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
