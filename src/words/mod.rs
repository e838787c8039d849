//! The catalogue of every word that repgen prints in a document, in each language. Diagnostics are not in it, and
//! interpretations have their own templates.

pub mod book;
pub mod citations;
pub mod common;
pub mod comparisons;
pub mod data;
pub mod designs;
pub mod models;
mod phrase;
pub mod plots;
pub mod provenance;
pub mod resampling;
pub mod series;
pub mod simulations;
pub mod site;
pub mod steps;
pub mod tables;
pub mod values;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

pub use phrase::{LANGUAGES, Phrase, Piece, pieces, slots};

use crate::diagnostic::{Code, Result};

const AREAS: &[&[&Phrase]] = &[
    common::ALL,
    book::ALL,
    citations::ALL,
    site::ALL,
    data::ALL,
    steps::ALL,
    models::ALL,
    resampling::ALL,
    series::ALL,
    designs::ALL,
    comparisons::ALL,
    tables::ALL,
    plots::ALL,
    simulations::ALL,
    values::ALL,
    provenance::ALL,
];

fn phrases() -> impl Iterator<Item = &'static Phrase> {
    AREAS.iter().flat_map(|area| area.iter().copied())
}

/// The catalogue in one language, with a project's own wording in front of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Words {
    /// An index into [`LANGUAGES`].
    language: usize,
    overrides: Arc<BTreeMap<(&'static str, &'static str), String>>,
}

impl Words {
    /// For a tag such as `de` or `pt-BR`. A language that the catalogue lacks gets English.
    pub fn new(lang: &str) -> Words {
        let primary = lang.split(['-', '_']).next().unwrap_or(lang);
        let language = LANGUAGES.iter().position(|known| known.eq_ignore_ascii_case(primary)).unwrap_or(0);
        Words { language, overrides: Arc::default() }
    }

    /// Rewords the phrase `area.key`.
    pub fn set(&mut self, area: &str, key: &str, text: &str) -> Result<()> {
        let Some(phrase) = phrases().find(|phrase| phrase.area == area && phrase.key() == key) else {
            let known = phrases().map(|phrase| format!("{}.{}", phrase.area, phrase.key()));
            let error = Code::UnknownKey.error(format!("there is no phrase `{area}.{key}`"));
            return Err(error.suggest(&format!("{area}.{key}"), known).hint("`repgen words` prints them all"));
        };
        let known = slots(phrase.texts[0]);
        if let Some(slot) = slots(text).difference(&known).next() {
            return Err(Code::InvalidValue.error(format!("`{key}` has no slot `{slot}`")).suggest(slot, &known));
        }
        Arc::make_mut(&mut self.overrides).insert((phrase.area, phrase.name), text.to_owned());
        Ok(())
    }

    pub fn get(&self, phrase: &Phrase) -> &str {
        self.overrides.get(&(phrase.area, phrase.name)).map_or(phrase.texts[self.language], String::as_str)
    }

    /// The book's word for a class such as `figure` or `proof`.
    pub fn noun(&self, class: &str) -> String {
        let phrase = book::ALL.iter().find(|phrase| phrase.name.eq_ignore_ascii_case(class));
        phrase.map_or(class, |phrase| self.get(phrase)).to_owned()
    }

    /// The singular or the plural of a phrase that has both.
    pub fn for_count(&self, phrase: &Phrase, count: usize) -> &str {
        let text = self.get(phrase);
        text.split_once('|').map_or(text, |(singular, plural)| if count == 1 { singular } else { plural })
    }

    /// The phrase with its slots filled.
    pub fn fill(&self, phrase: &Phrase, values: &[(&str, &dyn Display)]) -> String {
        fill(self.get(phrase), values)
    }

    /// Like [`Words::fill`], in the singular or the plural.
    pub fn fill_for_count(&self, phrase: &Phrase, count: usize, values: &[(&str, &dyn Display)]) -> String {
        fill(self.for_count(phrase, count), values)
    }

    /// `a`, `a and b`, or `a, b and c`.
    pub fn list(&self, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let items = Vec::from_iter(items);
        let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
        match items.split_last() {
            Some((last, first @ [_, ..])) => self.fill(common::AND, &[("first", &first.join(", ")), ("last", last)]),
            _ => items.concat(),
        }
    }

    /// Every phrase, by area and key.
    pub fn by_area(&self) -> BTreeMap<&'static str, BTreeMap<String, &str>> {
        let mut areas: BTreeMap<&str, BTreeMap<String, &str>> = BTreeMap::new();
        for phrase in phrases() {
            areas.entry(phrase.area).or_default().insert(phrase.key(), self.get(phrase));
        }
        areas
    }
}

fn fill(text: &str, values: &[(&str, &dyn Display)]) -> String {
    let written = pieces(text).into_iter().map(|piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Slot(slot) => {
            let value = values.iter().find(|(name, _)| *name == slot);
            debug_assert!(value.is_some(), "nothing fills `{slot}` in `{text}`");
            value.map(|(_, value)| value.to_string()).unwrap_or_default()
        }
    });
    written.collect()
}
