//! `{regress}`, through the binary.

mod block;
mod clusters;
mod conventions;
mod each;
mod estimates;
mod factors;
mod formulas;
mod identities;
mod lists;
mod nist;
mod outcomes;
mod plugged;
mod predictions;
mod reference;
mod resampling;
mod resampling_refusals;
mod resampling_size;
mod sample;
mod spellings;
mod uncertainty;

use serde_json::Value;

use crate::harness::Project;

pub fn fence(opening: &str, body: &str) -> String {
    format!("```{{{opening}}}\n{body}\n```\n\n")
}

/// One model `m`, shown as nothing unless `keys` say otherwise.
pub fn regress(keys: &str) -> String {
    let show = if keys.contains("show:") { "" } else { "\nshow: none" };
    fence(if keys.contains("models:") { "regress" } else { "regress m" }, &format!("{keys}{show}"))
}

/// A chapter on a file of `tests/data`, as the data set `d`.
pub fn on_file(file: &str, blocks: &str) -> Project {
    Project::chapter(&(fence("data d", &format!("file: {file}")) + blocks)).data(file)
}

/// A chapter on a small table, whose rows are parted by spaces.
fn on_rows(rows: &str, blocks: &str) -> Project {
    Project::chapter(&(fence("data d", "file: d.csv") + blocks)).file("d.csv", rows.replace(' ', "\n") + "\n")
}

pub fn compute(values: &[(&str, &str)]) -> String {
    let lines: String = values.iter().map(|(name, expression)| format!("\n  {name}: {expression}")).collect();
    fence("compute", &format!("values:{lines}"))
}

#[track_caller]
pub fn term<'a>(model: &'a Value, name: &str) -> &'a Value {
    let found = model["terms"].as_array().unwrap().iter().find(|term| term["name"] == name);
    found.unwrap_or_else(|| panic!("no `{name}` among {:?}", names(model)))
}

fn names(model: &Value) -> Vec<&str> {
    model["terms"].as_array().unwrap().iter().map(|term| term["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn estimate(model: &Value, name: &str) -> f64 {
    term(model, name)["estimate"].as_f64().unwrap()
}

/// A block's keys, from an object of a file of answers.
pub fn keys_in(object: &Value) -> String {
    let lines = object.as_object().unwrap().iter().map(|(key, value)| format!("{key}: {}", value.as_str().unwrap()));
    lines.collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_one_error(project: Project, message: &str) {
    let run = project.errors().says(message);
    assert_eq!(run.stderr.lines().filter(|line| line.starts_with("error")).count(), 1, "{}", run.stderr);
}
