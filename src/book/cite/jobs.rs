//! Splits a book's citations into jobs for hayagriva, which takes about half a millisecond a work.
//!
//! In general one citation depends on all the others: "[7]", "ibid.". In an author–date style whose order we know, it
//! depends only on its works' namesakes, which may make "2020" into "2020a". Then each citation and each set of
//! namesakes is a job of its own, so jobs run in parallel and an edit redoes few of them.

use std::sync::Arc;

use hayagriva::Entry;
use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::library::Library;
use super::render::{Job, Output};
use super::style::Style;
use super::{ChapterCitations, Citations, Cluster, Rendered, Request};
use crate::book::tree::Reference;

/// The jobs of the last request.
#[derive(Default)]
pub struct Jobs(FxHashMap<Job, Arc<Output>>);

/// A work's place in a bibliography by author, year and title.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    /// Family and given names, or the title of a work that has no author.
    names: Vec<(String, String)>,
    year: Option<i32>,
    title: String,
    key: &'a str,
}

impl<'a> Rank<'a> {
    fn of(entry: &'a Entry, style: &Style) -> Rank<'a> {
        let folded = |text: &str| {
            text.nfd().filter(|c| c.is_alphanumeric() || *c == ' ').flat_map(char::to_lowercase).collect::<String>()
        };
        let title = folded(&entry.title().map(ToString::to_string).unwrap_or_default());
        let people = entry.authors().or(entry.editors()).unwrap_or_default().iter().map(|person| {
            let particle = person.prefix.as_deref().filter(|_| style.sorts_by_particles()).unwrap_or("");
            (folded(&[particle, &person.name].concat()), folded(person.given_name.as_deref().unwrap_or("")))
        });
        let mut names: Vec<_> = people.collect();
        if names.is_empty() {
            names.push((title.clone(), String::new()));
        }
        Rank { names, year: entry.date_any().map(|date| date.year), title, key: entry.key() }
    }

    /// Works that share this may be cited in the same words.
    fn likeness(&self) -> (&str, Option<i32>) {
        (&self.names[0].0, self.year)
    }
}

/// The book's works in order, and for each the keys of those like it, its own among them.
struct Works<'a> {
    keys: Vec<&'a str>,
    namesakes: FxHashMap<&'a str, Arc<[String]>>,
}

impl<'a> Works<'a> {
    fn new(entries: impl Iterator<Item = &'a Entry>, style: &Style) -> Works<'a> {
        let mut ranks: Vec<Rank> = entries.map(|entry| Rank::of(entry, style)).collect();
        ranks.sort();
        let mut alike: Vec<&Rank> = ranks.iter().collect();
        alike.sort_by_key(|rank| rank.likeness());
        let namesakes = alike.chunk_by(|a, b| a.likeness() == b.likeness()).flat_map(|group| {
            let keys: Arc<[String]> = group.iter().map(|rank| rank.key.into()).collect();
            group.iter().map(move |rank| (rank.key, keys.clone()))
        });
        Works { namesakes: namesakes.collect(), keys: ranks.iter().map(|rank| rank.key).collect() }
    }

    /// hayagriva hands out "a" and "b" in the order that it meets works, so it must meet these first.
    fn ambiguous<'k>(&self, keys: impl Iterator<Item = &'k str>) -> Vec<String> {
        let groups = keys.map(|key| &self.namesakes[key]).filter(|group| group.len() > 1);
        groups.flat_map(|group| group.iter().cloned()).collect::<IndexSet<_>>().into_iter().collect()
    }
}

fn keys_of(cluster: &Cluster) -> impl Iterator<Item = &str> {
    cluster.items.iter().map(|item| item.key.as_str())
}

impl Jobs {
    pub fn render(&mut self, request: &Request, library: &Library, style: &Style) -> Citations {
        let is_known = |cluster: &&Cluster| keys_of(cluster).all(|key| library.entry(key).is_some());
        let clusters: Vec<&Cluster> =
            request.chapters.iter().flat_map(|(_, clusters)| clusters).filter(is_known).collect();
        let keys =
            clusters.iter().flat_map(|cluster| keys_of(cluster)).chain(request.uncited.iter().map(String::as_str));
        let works = Works::new(keys.collect::<IndexSet<_>>().into_iter().filter_map(|key| library.entry(key)), style);
        let outputs = self.run(plan(&clusters, &works, &request.uncited, style), library, style);

        let mut listed: Vec<&(String, Reference)> = outputs.iter().flat_map(|output| &output.works).collect();
        if style.is_separable() {
            let positions: FxHashMap<&str, usize> = works.keys.iter().copied().zip(0..).collect();
            listed.sort_by_cached_key(|(key, _)| positions.get(key.as_str()));
        }
        let mut rendered = outputs.iter().flat_map(|output| &output.clusters).cloned();
        let chapters = request.chapters.iter().map(|(stem, clusters)| {
            let cited: FxHashSet<&str> = clusters.iter().flat_map(keys_of).collect();
            let works = listed.iter().filter(|(key, _)| cited.contains(key.as_str())).map(|(_, work)| work.clone());
            let clusters: Vec<Option<Arc<Rendered>>> =
                clusters.iter().map(|cluster| is_known(&cluster).then(|| rendered.next())?).collect();
            (stem.clone(), Arc::new(ChapterCitations { clusters, works: works.collect() }))
        });
        Citations { chapters: chapters.collect(), works: listed.iter().map(|(_, work)| work.clone()).collect() }
    }

    fn run(&mut self, jobs: Vec<Job>, library: &Library, style: &Style) -> Vec<Arc<Output>> {
        let new: IndexSet<&Job> = jobs.iter().filter(|job| !self.0.contains_key(*job)).collect();
        let done: Vec<_> =
            Vec::from_iter(new).into_par_iter().map(|job| (job.clone(), Arc::new(job.run(library, style)))).collect();
        self.0.extend(done);
        let outputs: Vec<_> = jobs.iter().map(|job| self.0[job].clone()).collect();
        self.0 = jobs.into_iter().zip(outputs.iter().cloned()).collect();
        outputs
    }
}

/// Jobs whose clusters, taken in order, are `clusters`, and which list each work once.
fn plan(clusters: &[&Cluster], works: &Works, uncited: &[String], style: &Style) -> Vec<Job> {
    if !style.is_separable() {
        let adds_letters = style.csl.citation.disambiguate_add_year_suffix && !style.uses_notes();
        let before = works.ambiguous(works.keys.iter().copied().filter(|_| adds_letters));
        let clusters = clusters.iter().map(|cluster| (*cluster).clone()).collect();
        return vec![Job { before, clusters, after: uncited.to_vec(), lists_works: true }];
    }
    let citations = clusters.iter().map(|cluster| Job {
        before: works.ambiguous(keys_of(cluster)),
        clusters: vec![(*cluster).clone()],
        ..Job::default()
    });
    let groups = works.keys.iter().filter_map(|key| Some(&works.namesakes[key]).filter(|group| group[0] == *key));
    citations.chain(groups.map(|group| Job { before: group.to_vec(), lists_works: true, ..Job::default() })).collect()
}
