//! How a note says which of a table's columns a fact is true of.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::panel::Panel;
use crate::exhibit::label;
use crate::model::Model;
use crate::words::{Words, tables as phrase};

/// Longer lists end in a count of the others.
pub const MOST_NAMED: usize = 8;

pub fn some_of(names: impl IntoIterator<Item = String>, words: &Words) -> String {
    let mut names: Vec<String> = names.into_iter().collect();
    if names.len() > MOST_NAMED + 1 {
        let count = names.drain(MOST_NAMED..).count();
        names.push(words.fill(phrase::OTHERS, &[("count", &count)]));
    }
    words.list(&names)
}

/// A table's models, and where each stands.
pub struct ModelColumns<'a> {
    positions: Vec<Position<'a>>,
    panels: &'a [Panel],
    pub words: &'a Words,
}

struct Position<'a> {
    model: &'a Arc<Model>,
    panel: usize,
    column: usize,
}

impl<'a> ModelColumns<'a> {
    pub fn of(panels: &'a [Panel], words: &'a Words) -> ModelColumns<'a> {
        let mut positions = Vec::new();
        for (panel, Panel { columns, .. }) in panels.iter().enumerate() {
            for (column, model) in columns.iter().enumerate() {
                positions.extend(model.as_ref().map(|model| Position { model, panel, column }));
            }
        }
        ModelColumns { positions, panels, words }
    }

    pub fn models(&self) -> Vec<&'a Arc<Model>> {
        self.positions.iter().map(|position| position.model).collect()
    }

    /// Each fact once, with the columns that it is true of unless that is all of them.
    pub fn facts<T: Hash + Eq, I: IntoIterator<Item = T>>(
        &self,
        of_model: impl Fn(&Arc<Model>) -> I,
    ) -> IndexMap<T, Option<String>> {
        let mut found: IndexMap<T, Vec<&Position>> = IndexMap::new();
        for position in &self.positions {
            of_model(position.model).into_iter().for_each(|fact| found.entry(fact).or_default().push(position));
        }
        found.into_iter().map(|(fact, positions)| (fact, self.name(&positions))).collect()
    }

    /// A sentence for each clause. A clause begins with a word of ours, and never with a label.
    pub fn sentences<I: IntoIterator<Item = String>>(&self, clauses: impl Fn(&Arc<Model>) -> I) -> Vec<String> {
        let sentence = |(clause, columns): (String, Option<String>)| match columns {
            Some(columns) => self.words.fill(phrase::CLAUSE_IN_COLUMNS, &[("columns", &columns), ("clause", &clause)]),
            None => label::capitalized(&clause) + ".",
        };
        self.facts(clauses).into_iter().map(sentence).collect()
    }

    /// "a in (1); b in (2) and (3)", or `None` if there is no fact.
    pub fn list(&self, facts: impl IntoIterator<Item = (String, Option<String>)>) -> Option<String> {
        let with_columns = |(fact, columns): (String, Option<String>)| match columns {
            Some(columns) => self.words.fill(phrase::FACT_IN_COLUMNS, &[("fact", &fact), ("columns", &columns)]),
            None => fact,
        };
        let facts: Vec<String> = facts.into_iter().map(with_columns).collect();
        if facts.is_empty() { None } else { Some(facts.join("; ")) }
    }

    /// "(1) and (3)", "(2)–(5)", or "(2) of the second panel". `None` for the whole table.
    fn name(&self, some: &[&Position]) -> Option<String> {
        if some.len() >= self.positions.len() {
            return None;
        }
        let columns: IndexSet<usize> = some.iter().map(|position| position.column).collect();
        if self.positions.iter().filter(|position| columns.contains(&position.column)).count() == some.len() {
            return Some(self.numbers(columns.into_iter().collect()));
        }
        let by_panel = some.chunk_by(|a, b| a.panel == b.panel).map(|run| self.name_in_panel(run));
        Some(some_of(by_panel, self.words))
    }

    fn name_in_panel(&self, some: &[&Position]) -> String {
        use phrase::{FIFTH_PANEL, FIRST_PANEL, FOURTH_PANEL, SECOND_PANEL, SIXTH_PANEL, THIRD_PANEL};
        let index = some[0].panel;
        let ordinals = [FIRST_PANEL, SECOND_PANEL, THIRD_PANEL, FOURTH_PANEL, FIFTH_PANEL, SIXTH_PANEL];
        let panel = match &self.panels[index] {
            Panel { heading: Some(heading), is_row: true, .. } => heading.plain(),
            _ => self.words.fill(ordinals.get(index).unwrap_or(&phrase::PANEL), &[("number", &(index + 1))]),
        };
        if self.positions.iter().filter(|position| position.panel == index).count() == some.len() {
            return panel;
        }
        let columns = self.numbers(some.iter().map(|position| position.column).collect());
        self.words.fill(phrase::COLUMNS_OF_PANEL, &[("columns", &columns), ("panel", &panel)])
    }

    fn numbers(&self, mut columns: Vec<usize>) -> String {
        columns.sort_unstable();
        let mut numbers = Vec::new();
        for run in columns.chunk_by(|a, b| a + 1 == *b) {
            match run {
                [first, _, .., last] => numbers.push(format!("({})–({})", first + 1, last + 1)),
                _ => numbers.extend(run.iter().map(|column| format!("({})", column + 1))),
            }
        }
        self.words.list(&numbers)
    }
}
