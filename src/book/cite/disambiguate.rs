//! Tells apart works that a style would cite alike: by more names, by given names, and then by "2005a" and "2005b".
//!
//! It is settled for each work before any citation is rendered, so that citations do not depend on one another.

use std::hash::Hash;

use hayagriva::citationberg::{DisambiguationRule as Rule, IndependentStyle};
use hayagriva::types::Person;
use hayagriva::{CitationItem, Elem, ElemChild, ElemChildren, ElemMeta, Entry, standalone_citation};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::adapt::Extra;
use super::style::{Disambiguation, Style};
use crate::book::naming::letters;

/// By key, in the bibliography's order.
pub type Works = IndexMap<String, DisambiguatedWork>;

#[derive(PartialEq)]
pub struct DisambiguatedWork {
    /// With its year suffix.
    pub entry: Entry,
    /// What its citations say in place of the usual names.
    pub names: Option<Elem>,
}

/// A work as it is cited, and what has been added to that so far.
#[derive(Default)]
struct Cite {
    text: String,
    people: Vec<Person>,
    /// How many of them the style shows.
    shown: usize,
    more_shown: Option<usize>,
    /// By index in `people`: "A. Ames" or "Ann Ames".
    fuller: Vec<(usize, String)>,
    suffix: Option<String>,
}

/// `entries` are in the bibliography's order, which is that of the letters.
pub fn disambiguate(entries: &[&Entry], style: &Style) -> Works {
    let methods = &style.disambiguation;
    let applies = methods.adds_names || methods.adds_given_names.is_some() || methods.adds_year_suffix;
    let mut cites: Vec<Cite> =
        entries.par_iter().map(|entry| if applies { Cite::of(entry, style) } else { Cite::default() }).collect();
    let everywhere = match methods.adds_given_names {
        Some(Rule::PrimaryName | Rule::PrimaryNameWithInitials) => 1,
        Some(Rule::AllNames | Rule::AllNamesWithInitials) => usize::MAX,
        Some(Rule::ByCite) | None => 0,
    };
    let names =
        cites.iter().enumerate().flat_map(|(cite, own)| (0..own.shown.min(everywhere)).map(move |name| (cite, name)));
    add_given_names(names.collect(), &mut cites, methods);
    let alike = groups(0..cites.len(), |cite| (&cites[*cite].text, &cites[*cite].fuller));
    for group in alike.into_iter().filter(|_| applies) {
        tell_apart(group, &mut cites, methods);
    }
    let mut longer_styles = FxHashMap::default();
    let works = entries.iter().zip(cites).map(|(entry, cite)| {
        let csl = match cite.more_shown {
            Some(count) => longer_styles.entry(count).or_insert_with(|| showing(count, &style.csl)),
            None => &style.csl,
        };
        (entry.key().to_owned(), cite.work(entry, csl, style))
    });
    works.collect()
}

/// The sets of two or more items that have the same key.
fn groups<T, K: Hash + Eq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut groups = IndexMap::<K, Vec<T>>::new();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups.into_values().filter(|group| group.len() > 1).collect()
}

/// Goes through the names of cites that read alike, until each is alone or no name is left.
fn tell_apart(group: Vec<usize>, cites: &mut [Cite], methods: &Disambiguation) {
    let by_cite = methods.adds_given_names == Some(Rule::ByCite);
    let mut pending = vec![(group, 0)];
    while let Some((group, index)) = pending.pop() {
        let may_show = |cite: &Cite| index < if methods.adds_names { cite.people.len() } else { cite.shown };
        if !group.iter().any(|cite| may_show(&cites[*cite])) {
            for (cite, count) in group.into_iter().zip(1..).filter(|_| methods.adds_year_suffix) {
                cites[cite].suffix = Some(letters(count));
            }
            continue;
        }
        let name = |cite: &usize| {
            cites[*cite].people.get(index).map(|person| (&person.name, given_letters(person).filter(|_| by_cite)))
        };
        let parts = groups(group.iter().copied(), name);
        if parts.first() != Some(&group) {
            for cite in &group {
                let cite = &mut cites[*cite];
                cite.more_shown = Some(index + 1).filter(|count| *count > cite.shown);
            }
            let named = group.iter().filter(|cite| by_cite && index < cites[**cite].people.len());
            add_given_names(named.map(|cite| (*cite, index)).collect(), cites, methods);
        }
        pending.extend(parts.into_iter().map(|part| (part, index + 1)));
    }
}

/// Of `names`, each a cite and an index in its people, gives namesakes their initials or else their given names.
fn add_given_names(names: Vec<(usize, usize)>, cites: &mut [Cite], methods: &Disambiguation) {
    let only_initials =
        matches!(methods.adds_given_names, Some(Rule::AllNamesWithInitials | Rule::PrimaryNameWithInitials));
    for namesakes in groups(names, |(cite, index)| &cites[*cite].people[*index].name) {
        let mut by_initials = IndexMap::<String, IndexSet<Option<String>>>::new();
        for person in namesakes.iter().map(|(cite, index)| &cites[*cite].people[*index]) {
            by_initials.entry(person.given_first(true)).or_default().insert(given_letters(person));
        }
        for (cite, index) in namesakes {
            let person = &cites[cite].people[index];
            let needs_whole_name = !only_initials && by_initials[&person.given_first(true)].len() > 1;
            if needs_whole_name || by_initials.len() > 1 {
                let fuller = person.given_first(!needs_whole_name);
                cites[cite].fuller.push((index, fuller));
            }
        }
    }
}

/// "Ann E." and "Ann E" are one person.
fn given_letters(person: &Person) -> Option<String> {
    Some(person.given_name.as_ref()?.replace(|c: char| !c.is_alphanumeric(), ""))
}

fn showing(count: usize, csl: &IndependentStyle) -> IndependentStyle {
    let mut csl = csl.clone();
    let options = &mut csl.citation.name_options;
    options.et_al_use_first = u32::try_from(count).ok();
    options.et_al_subsequent_use_first = options.et_al_subsequent_use_first.and(options.et_al_use_first);
    csl
}

fn cite_alone(entry: &Entry, csl: &IndependentStyle, style: &Style) -> ElemChildren {
    standalone_citation(style.request(vec![CitationItem::with_entry(entry)], csl, None))
}

/// Its authors, or else its editors.
pub fn people_of(entry: &Entry) -> &[Person] {
    entry.authors().or(entry.editors()).unwrap_or_default()
}

pub fn count_names(element: &Elem) -> usize {
    let inner =
        element.children.0.iter().map(|child| if let ElemChild::Elem(inner) = child { count_names(inner) } else { 0 });
    usize::from(matches!(element.meta, Some(ElemMeta::Name(..)))) + inner.sum::<usize>()
}

impl Cite {
    fn of(entry: &Entry, style: &Style) -> Cite {
        let rendered = cite_alone(entry, &style.csl, style);
        let people = people_of(entry);
        let shown = rendered.find_names().map_or(0, count_names).min(people.len());
        Cite {
            text: format!("{rendered:#}"),
            people: if shown > 0 { people.to_vec() } else { Vec::new() },
            shown,
            ..Cite::default()
        }
    }

    fn work(mut self, entry: &Entry, csl: &IndependentStyle, style: &Style) -> DisambiguatedWork {
        let mut entry = entry.clone();
        if let Some(suffix) = self.suffix {
            Extra::YearSuffix.set(&mut entry, suffix.into());
        }
        if self.more_shown.is_none() && self.fuller.is_empty() {
            return DisambiguatedWork { entry, names: None };
        }
        for (index, name) in self.fuller {
            self.people[index] =
                Person { name, given_name: None, prefix: None, suffix: None, comma_suffix: false, alias: None };
        }
        let mut named = entry.clone();
        if entry.authors().is_some() {
            named.set_authors(self.people)
        } else {
            named.set_editors(self.people)
        }
        DisambiguatedWork { entry, names: cite_alone(&named, csl, style).find_names().cloned() }
    }
}
