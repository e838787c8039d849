//! A project's results, in the shape of `results.json`.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::blocks::{Role, Tally};
use crate::engine::Results;
use crate::expr::{Estimate, Measure, Value};
use crate::frame::{Cell, Column};
use crate::interpret::Statement;
use crate::model::Model;

/// A computed column longer than this is given by its length and mean.
const LONGEST_VECTOR: usize = 1000;

const TEXT_KEYS: &str = "every key is text";

#[derive(Serialize)]
pub struct Tree {
    format: u32,
    chapters: IndexMap<String, Chapter>,
}

#[derive(Default, Serialize)]
struct Chapter {
    data: IndexMap<String, Entry>,
    values: IndexMap<String, Entry>,
    models: IndexMap<String, Entry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checks: Option<Tally>,
}

#[derive(Serialize)]
struct Entry {
    /// A model's is shared with later builds.
    #[serde(flatten)]
    described: Arc<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    statements: Option<Json>,
}

impl Tree {
    pub fn to_json(&self) -> Json {
        serde_json::to_value(self).expect(TEXT_KEYS)
    }

    /// Each computed value, with its chapter's stem and its name.
    pub fn values(&self) -> impl Iterator<Item = (&String, &String, &Json)> {
        self.chapters.iter().flat_map(|(stem, chapter)| {
            chapter.values.iter().map(move |(name, entry)| (stem, name, &entry.described["value"]))
        })
    }

    pub fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect(TEXT_KEYS) + "\n"
    }

    /// Without the hidden results.
    pub fn published(mut self, results: &Results) -> Tree {
        for (chapter, stem) in results.stems().enumerate() {
            let hidden = results.defined_with_hidden(chapter).filter(|defined| !defined.is_published);
            let hidden: FxHashSet<&str> = hidden.map(|defined| defined.name).collect();
            let Chapter { data, values, models, .. } = &mut self.chapters[stem];
            for section in [data, values, models] {
                section.retain(|name, _| !hidden.contains(name.as_str()));
            }
        }
        self
    }
}

/// The models of the last tree, as described. Each is held, so that no other takes its address.
#[derive(Default)]
pub struct Cache(FxHashMap<usize, (Arc<Model>, Arc<Json>)>);

/// Every result, hidden or not, with the statements and checks that the pages show.
pub fn tree(results: &Results, cache: &mut Cache) -> Tree {
    let mut earlier = std::mem::take(&mut cache.0);
    let blocks = (0..results.stems().count()).flat_map(|chapter| results.shown(chapter));
    let mut statements: FxHashMap<*const Model, Vec<&Statement>> = Default::default();
    for (model, shown) in blocks.flat_map(|shown| &shown.statements) {
        let known = statements.entry(Arc::as_ptr(model)).or_default();
        let fresh: Vec<&Statement> = shown.iter().filter(|statement| !known.contains(statement)).collect();
        known.extend(fresh);
    }
    let chapters = results.stems().enumerate().map(|(chapter, stem)| {
        let mut own = Chapter::default();
        for defined in results.defined_with_hidden(chapter) {
            let (described, statements) = match (defined.role, Model::from_value(defined.value)) {
                (Role::Model, Some(fitted)) => {
                    let address = Arc::as_ptr(&fitted).addr();
                    let known = earlier.remove(&address).unwrap_or_else(|| (fitted.clone(), model(&fitted).into()));
                    let described = known.1.clone();
                    cache.0.insert(address, known);
                    (described, Some(json!(statements.remove(&Arc::as_ptr(&fitted)).unwrap_or_default())))
                }
                (Role::Simulation, _) => (simulation(defined.value).into(), None),
                _ => (value(defined.value).into(), None),
            };
            let section = match defined.role {
                Role::Data | Role::Simulation => &mut own.data,
                Role::Model => &mut own.models,
                Role::Value | Role::Terms | Role::Group => &mut own.values,
            };
            section.insert(defined.name.to_owned(), Entry { described, statements });
        }
        let mut tally = Tally::default();
        results.shown(chapter).for_each(|shown| tally += &shown.tally);
        own.checks = (tally != Tally::default()).then_some(tally);
        (stem.to_owned(), own)
    });
    Tree { format: 1, chapters: chapters.collect() }
}

fn value(value: &Value) -> Json {
    match value {
        Value::Column(column) => json!({ "value": cells(column), "se": null }),
        Value::Estimate(estimate) => with_inference(json!({ "value": estimate.value }), estimate),
        Value::Frame(frame) => {
            let columns: Vec<&str> = frame.variables().iter().map(|variable| &*variable.name).collect();
            json!({ "rows": frame.row_count(), "columns": columns })
        }
        Value::Test(test) => {
            let mut described = json!({ "value": test.statistic, "se": null, "p": test.p, "restrictions": test.restrictions, "df": test.df });
            if let Some(set) = test.confidence_set(None) {
                let [low, high] = set.ends().unwrap_or([f64::NAN; 2]);
                (described["low"], described["high"]) = (json!(low), json!(high));
                described["intervals"] = json!(set.intervals);
            }
            described
        }
        _ => json!({ "value": null, "se": null }),
    }
}

fn simulation(replications: &Value) -> Json {
    let mut described = value(replications);
    if let Value::Frame(frame) = replications {
        let means = frame.variables().iter().map(|variable| {
            (variable.name.to_string(), json!(variable.column().ok().and_then(|column| mean(&column))))
        });
        described["means"] = means.collect();
    }
    described
}

fn mean(column: &Column) -> Option<f64> {
    let present = column.numbers()?.iter().filter(|number| !number.is_nan());
    Some(present.clone().sum::<f64>() / present.count() as f64)
}

fn cells(column: &Column) -> Json {
    let cell = |row: usize| match column.cell(row) {
        Cell::Missing => Json::Null,
        Cell::Number(number) => json!(number),
        Cell::Logical(truth) => json!(truth),
        other => json!(other.to_string()),
    };
    match column.len() {
        1 => cell(0),
        length if length <= LONGEST_VECTOR => (0..length).map(cell).collect(),
        length => json!({ "length": length, "mean": mean(column) }),
    }
}

fn with_inference(mut object: Json, estimate: &Estimate) -> Json {
    let inference = estimate.inference().ok();
    object["se"] = json!(inference.map(|inference| inference.se));
    object["p"] = json!(inference.map(|inference| inference.p).or_else(|| estimate.placebo_p()));
    object["low"] = json!(inference.map(|inference| inference.low));
    object["high"] = json!(inference.map(|inference| inference.high));
    object
}

fn model(model: &Arc<Model>) -> Json {
    let (mut terms, mut dropped) = (Vec::new(), Vec::new());
    for index in 0..model.parameter_count() {
        let name = model.parameter_name(index);
        match model.estimate(index) {
            Some(estimate) => {
                terms.push(with_inference(json!({ "name": name, "estimate": estimate.value }), &estimate));
            }
            None => dropped.push(name),
        }
    }
    let mut described = json!({
        "data": model.file().is_none().then_some(&model.frame.name),
        "nobs": model.measure(Measure::Nobs).map(|count| count as usize),
        "r2": model.measure(Measure::R2),
        "adj_r2": model.measure(Measure::AdjR2),
        "within_r2": model.measure(Measure::WithinR2),
        "pseudo_r2": model.measure(Measure::PseudoR2),
        "sigma": model.measure(Measure::Sigma),
        "df": model.df(),
        "clusters": model.cluster_counts(),
        "dropped": dropped,
        "terms": terms,
    });
    if let Some(file) = model.file() {
        described["file"] = json!(file);
    }
    described
}
