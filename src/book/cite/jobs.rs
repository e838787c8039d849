//! Splits a book's citations into jobs for hayagriva, which takes about half a millisecond a work.
//!
//! In an author–date style each citation and each entry of the bibliography is a job of its own, so jobs run in
//! parallel and an edit redoes few of them. In a style with "[7]" or "ibid." the whole book is one job.

use std::sync::Arc;

use hayagriva::{BibliographyDriver, CitationItem, Entry};
use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cluster::{ChapterCitations, Citations, Cluster, Request};
use super::disambiguate::{Works, disambiguate, people_of};
use super::library::Library;
use super::render::{Job, Output};
use super::style::Style;
use crate::book::tree::Reference;

/// What the last request led to.
#[derive(Default)]
pub struct Jobs {
    /// In the order of their first citation.
    keys: Vec<String>,
    pub works: Works,
    outputs: FxHashMap<Job, Arc<Output>>,
}

impl Jobs {
    pub fn render(&mut self, request: &Request, library: &Library, style: &Style) -> Citations {
        let is_known = |cluster: &Cluster| cluster.keys().all(|key| library.entry(key).is_some());
        let clusters = request.chapters.iter().flat_map(|(_, clusters)| clusters);
        let clusters: Vec<Cluster> = clusters.filter(|cluster| is_known(cluster)).cloned().collect();
        let uncited: Vec<String> = request.uncited.iter().filter(|key| library.entry(key).is_some()).cloned().collect();
        let keys: IndexSet<&str> =
            clusters.iter().flat_map(Cluster::keys).chain(uncited.iter().map(String::as_str)).collect();
        self.set_works(keys.into_iter().map(String::from).collect(), library, style);

        let jobs = if style.is_separable {
            let citing = clusters.into_iter().map(|cluster| Job { clusters: vec![cluster], ..Job::default() });
            let listing =
                self.works.keys().map(|key| Job { uncited: vec![key.clone()], lists_works: true, ..Job::default() });
            citing.chain(listing).collect()
        } else {
            vec![Job { clusters, uncited, lists_works: true }]
        };
        let outputs = self.run(jobs, style);

        let mut listed: Vec<&(String, Reference)> = outputs.iter().flat_map(|output| &output.works).collect();
        if !style.numbers_works {
            listed.sort_by_cached_key(|(key, _)| self.works.get_index_of(key));
        }
        let mut rendered = outputs.iter().flat_map(|output| &output.clusters).cloned();
        let chapters = request.chapters.iter().map(|(stem, clusters)| {
            let cited: FxHashSet<&str> = clusters.iter().flat_map(Cluster::keys).collect();
            let works = listed.iter().filter(|(key, _)| cited.contains(key.as_str())).map(|(_, work)| work.clone());
            let clusters = clusters.iter().map(|cluster| if is_known(cluster) { rendered.next() } else { None });
            (stem.clone(), Arc::new(ChapterCitations { clusters: clusters.collect(), works: works.collect() }))
        });
        Citations { chapters: chapters.collect(), works: listed.iter().map(|(_, work)| work.clone()).collect() }
    }

    fn set_works(&mut self, keys: Vec<String>, library: &Library, style: &Style) {
        if keys == self.keys {
            return;
        }
        let entries: Vec<&Entry> = keys.iter().filter_map(|key| library.entry(key)).collect();
        let works = disambiguate(&in_bibliography_order(entries, style), style);
        // A new work can turn another's "2005" into "2005a".
        if self.works.iter().any(|(key, old)| works.get(key).is_some_and(|new| new != old)) {
            self.outputs.clear();
        }
        (self.keys, self.works) = (keys, works);
    }

    fn run(&mut self, jobs: Vec<Job>, style: &Style) -> Vec<Arc<Output>> {
        let new: IndexSet<&Job> = jobs.iter().filter(|job| !self.outputs.contains_key(*job)).collect();
        let run = |job: &Job| (job.clone(), Arc::new(job.run(&self.works, style)));
        let done: Vec<_> = Vec::from_iter(new).into_par_iter().map(run).collect();
        self.outputs.extend(done);
        let outputs: Vec<_> = jobs.iter().map(|job| self.outputs[job].clone()).collect();
        self.outputs = jobs.into_iter().zip(outputs.iter().cloned()).collect();
        outputs
    }
}

/// Sorts the works as the style's bibliography does.
///
/// hayagriva renders both works for each comparison. So they are first put nearly in order, and each then needs only
/// a comparison or two to find its position.
fn in_bibliography_order<'e>(mut entries: Vec<&'e Entry>, style: &Style) -> Vec<&'e Entry> {
    if style.csl.bibliography.as_ref().is_none_or(|bibliography| bibliography.sort.is_none()) {
        return entries;
    }
    let authors_and_year = |entry: &'e Entry| (people_of(entry), entry.date().map(|date| date.year));
    if !style.numbers_works {
        entries.sort_by_cached_key(|entry| authors_and_year(entry));
    }
    // Works that the style cannot tell apart stay in this order, whatever their titles.
    let mut ranked: Vec<(usize, &Entry)> = entries.into_iter().enumerate().collect();
    if !style.numbers_works {
        ranked.sort_by_cached_key(|(_, entry)| (authors_and_year(entry), entry.title().map(ToString::to_string)));
    }
    let mut sorted: Vec<(usize, &Entry)> = Vec::with_capacity(ranked.len());
    for next in ranked {
        let precedes_next = |other: &(usize, &Entry)| match other.0 < next.0 {
            true => stay_in_order([other.1, next.1], style),
            false => !stay_in_order([next.1, other.1], style),
        };
        // Steps back from the end, twice as far each time.
        let (mut start, mut end, mut step) = (sorted.len(), sorted.len(), 1);
        while start > 0 && !precedes_next(&sorted[start - 1]) {
            (start, end, step) = (start.saturating_sub(step), start - 1, 2 * step);
        }
        sorted.insert(start + sorted[start..end].partition_point(precedes_next), next);
    }
    sorted.into_iter().map(|(_, entry)| entry).collect()
}

fn stay_in_order(pair: [&Entry; 2], style: &Style) -> bool {
    let mut driver = BibliographyDriver::new();
    driver.citation(style.request(pair.map(CitationItem::with_entry).into(), &style.blank, None));
    let bibliography = driver.finish(style.listing(&style.sorting)).bibliography;
    bibliography.is_none_or(|sorted| sorted.items[0].key == pair[0].key())
}
