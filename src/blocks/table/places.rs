//! How a note says which of a table's columns a statement is true of.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Panel;
use crate::exhibit::label::listed;
use crate::model::Model;

/// A table's models, and where each stands.
pub struct Places<'a>(Vec<Place<'a>>);

struct Place<'a> {
    model: &'a Arc<Model>,
    panel: usize,
    column: usize,
}

impl<'a> Places<'a> {
    pub fn of(panels: &'a [Panel]) -> Places<'a> {
        let in_panel = |(panel, Panel { columns, .. }): (usize, &'a Panel)| {
            columns
                .iter()
                .enumerate()
                .filter_map(move |(column, model)| Some(Place { model: model.as_ref()?, panel, column }))
        };
        Places(panels.iter().enumerate().flat_map(in_panel).collect())
    }

    pub fn models(&self) -> impl Iterator<Item = &'a Arc<Model>> {
        self.0.iter().map(|place| place.model)
    }

    /// Each fact once, with the columns that it is true of unless that is all of them.
    pub fn grouped<T: Hash + Eq, I: IntoIterator<Item = T>>(
        &self,
        facts: impl Fn(&Arc<Model>) -> I,
    ) -> IndexMap<T, Option<String>> {
        let mut found: IndexMap<T, Vec<&Place>> = IndexMap::new();
        for place in &self.0 {
            facts(place.model).into_iter().for_each(|fact| found.entry(fact).or_default().push(place));
        }
        found
            .into_iter()
            .map(|(fact, of)| (fact, (of.len() < self.0.len()).then(|| whereabouts(&of, &self.0))))
            .collect()
    }

    /// A sentence for each clause. A clause begins with a word of ours, and never with a label.
    pub fn sentences<I: IntoIterator<Item = String>>(&self, clauses: impl Fn(&Arc<Model>) -> I) -> Vec<String> {
        let sentence = |(clause, columns): (String, Option<String>)| match columns {
            Some(columns) => format!("In {columns}, {clause}."),
            None => format!("{}{}.", clause[..1].to_uppercase(), &clause[1..]),
        };
        self.grouped(clauses).into_iter().map(sentence).collect()
    }

    /// One sentence, whose ending may differ between columns.
    pub fn sentence(&self, opening: &str, ending: impl Fn(&Arc<Model>) -> Option<String>) -> Option<String> {
        joined(opening, self.grouped(ending))
    }
}

/// A sentence with these endings, each followed by its columns if it has any.
pub fn joined(opening: &str, endings: impl IntoIterator<Item = (String, Option<String>)>) -> Option<String> {
    let placed = |(ending, columns): (String, Option<String>)| match columns {
        Some(columns) => format!("{ending} in {columns}"),
        None => ending,
    };
    let endings: Vec<String> = endings.into_iter().map(placed).collect();
    (!endings.is_empty()).then(|| format!("{opening} {}.", endings.join("; ")))
}

/// "(1) and (3)", "(2)–(5)", or "(2) of the second panel".
fn whereabouts(of: &[&Place], all: &[Place]) -> String {
    const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
    let columns: IndexSet<usize> = of.iter().map(|place| place.column).collect();
    if all.iter().filter(|place| columns.contains(&place.column)).count() == of.len() {
        return numbers(columns.into_iter().collect());
    }
    let in_panel = |run: &[&Place]| {
        let panel = run[0].panel;
        let name = ORDINALS.get(panel).map_or_else(|| format!("panel {}", panel + 1), |nth| format!("the {nth} panel"));
        match all.iter().filter(|place| place.panel == panel).count() == run.len() {
            true => name,
            false => format!("{} of {name}", numbers(run.iter().map(|place| place.column).collect())),
        }
    };
    listed(&of.chunk_by(|a, b| a.panel == b.panel).map(in_panel).collect::<Vec<_>>())
}

fn numbers(mut columns: Vec<usize>) -> String {
    columns.sort_unstable();
    let spell = |run: &[usize]| match run {
        [first, _, .., last] => vec![format!("({})–({})", first + 1, last + 1)],
        _ => run.iter().map(|column| format!("({})", column + 1)).collect(),
    };
    listed(&columns.chunk_by(|a, b| a + 1 == *b).flat_map(spell).collect::<Vec<_>>())
}
