//! What the appendix's sections share: the published results, and plain phrases and tables.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::book::AppendixPart;
use crate::diagnostic::{Span, Spanned};
use crate::engine::{Defined, Results};
use crate::exhibit::table::{Align, Cell, Row, Section};
use crate::exhibit::{Rich, Table, number};
use crate::model::Model;
use crate::project::{DataFile, Inputs, Param, Sources};
use crate::words::{Phrase, Words};

pub struct Writer<'a> {
    pub inputs: &'a Inputs,
    pub words: &'a Words,
    pub defined: Vec<Defined<'a>>,
    /// Those that something published uses.
    pub params: IndexSet<(&'a str, &'a Param)>,
    pub gaps: Vec<Gap>,
    sources: Sources,
}

/// Something that the author has yet to supply.
#[derive(PartialEq)]
pub struct Gap {
    pub subject: Rich,
    pub missing: Rich,
}

impl<'a> Writer<'a> {
    pub fn new(results: &'a Results, inputs: &'a Inputs) -> Writer<'a> {
        let defined = (0..results.stems().count()).flat_map(|chapter| results.defined(chapter)).collect();
        let params = results.parameters.chapters.iter().enumerate().flat_map(|(chapter, params)| {
            params.iter().filter(move |(name, _)| results.publishes_param(chapter, name))
        });
        Writer {
            inputs,
            words: results.words(),
            defined,
            params: params.collect(),
            gaps: Vec::new(),
            sources: inputs.sources(),
        }
    }

    pub fn models(&self) -> impl Iterator<Item = (&Defined<'a>, Arc<Model>)> {
        self.defined.iter().filter_map(|defined| Some((defined, Model::from_value(defined.value)?)))
    }

    /// `file:line`.
    pub fn line(&self, span: Span) -> Rich {
        self.sources.position(span).map(|at| Rich::code(format!("{}:{}", at.path, at.line))).unwrap_or_default()
    }

    pub fn data_file(&self, path: &str) -> Option<DataFile> {
        self.inputs.data_files().into_iter().find(|file| file.path.as_str() == path)
    }

    pub fn phrase(&self, phrase: &Phrase, slots: &[(&str, Rich)]) -> Rich {
        Rich::fill(self.words.get(phrase), slots)
    }

    /// Such as "1,250 rows".
    pub fn counted(&self, phrase: &Phrase, count: usize) -> Rich {
        Rich::text(self.words.fill_for_count(phrase, count, &[("count", &number::fixed(count as f64, 0))]))
    }

    pub fn note_gap(&mut self, subject: Rich, missing: Rich) {
        let gap = Gap { subject, missing };
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    /// Nothing, when there are no rows.
    pub fn table(&self, headings: &[&Phrase], rows: Vec<Vec<Cell<Rich>>>, notes: Vec<Rich>) -> Vec<AppendixPart> {
        if rows.is_empty() {
            return Vec::new();
        }
        vec![AppendixPart::Table(Table {
            columns: vec![Align::Left; headings.len()],
            head: vec![Row::new(headings.iter().map(|heading| Cell::text(self.words.get(heading))).collect())],
            sections: vec![Section::new(rows.into_iter().map(Row::new).collect())],
            notes,
        })]
    }
}

pub fn markdown(source: String, span: Span) -> Rich {
    Rich::markdown(Spanned::new(source, span))
}
