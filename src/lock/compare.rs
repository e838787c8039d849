//! What differs between two locks, beyond the rounding noise between processors.

use indexmap::IndexSet;
use serde_json::Value as Json;

use crate::diagnostic::{Code, Diagnostic};

/// Relative to the number or, where that is larger, to its standard error.
const NOISE: f64 = 1e-8;
/// Relative to a model's largest coefficient: the size of the rounding error in a perfect fit.
const ROUNDING: f64 = 1e-11;
const MOST_DETAILS: usize = 12;
/// The sections of a chapter that hold its results.
const RESULTS: [&str; 3] = ["data", "models", "values"];

/// One file, parameter, data set, value or model that differs.
pub(super) struct Change {
    pub chapter: Option<String>,
    pub name: String,
    pub is_result: bool,
    headline: String,
    details: Vec<String>,
}

impl Change {
    pub fn into_diagnostic(mut self) -> Diagnostic {
        if self.details.len() > MOST_DETAILS {
            let more = self.details.drain(MOST_DETAILS..).count();
            self.details.push(format!("and {more} more"));
        }
        let lines: Vec<String> = [self.headline].into_iter().chain(self.details).collect();
        Code::Lock.error(lines.join("\n"))
    }
}

/// Each key of either object, with both sides' values, which may be null.
fn paired<'a>(old: &'a Json, new: &'a Json) -> impl Iterator<Item = (&'a String, &'a Json, &'a Json)> {
    let keys: IndexSet<&String> =
        [new, old].into_iter().filter_map(Json::as_object).flat_map(|side| side.keys()).collect();
    keys.into_iter().map(move |key| (key, &old[key], &new[key]))
}

pub(super) fn changes(old: &Json, new: &Json) -> Vec<Change> {
    let mut changes = Vec::from(["files", "params"].map(|section| section_changes(None, section, old, new)));
    for (stem, old, new) in paired(&old["chapters"], &new["chapters"]) {
        let sections = ["params", "files"].into_iter().chain(RESULTS);
        changes.extend(sections.map(|section| section_changes(Some(stem), section, old, new)));
    }
    changes.into_iter().flatten().collect()
}

/// `old` and `new` are the whole editions, or one chapter of each.
fn section_changes(chapter: Option<&String>, section: &str, old: &Json, new: &Json) -> Vec<Change> {
    let (old, new, is_result) = (&old[section], &new[section], RESULTS.contains(&section));
    let noun = match section {
        // A book has its files at the top: these were locked by one of its chapters built alone.
        "files" if chapter.is_some() && new.is_null() => return Vec::new(),
        "files" => "data file",
        // A lock may be older than parameters, and then its results speak for them.
        "params" if !old.is_object() || !new.is_object() => return Vec::new(),
        "params" => "parameter",
        "data" => "data set",
        "models" => "model",
        _ => "value",
    };
    let within = chapter.filter(|_| section != "files").map(|stem| format!(" in `{stem}`")).unwrap_or_default();
    let changes = paired(old, new).filter_map(|(name, old, new)| {
        let mut details = Vec::new();
        describe("", old, new, 0.0, &mut details);
        let verdict = match (old, new) {
            (Json::Null, _) => "was added since repgen.lock was written",
            (_, Json::Null) => "was removed since repgen.lock was written",
            _ if details.is_empty() => return None,
            _ => "has changed since repgen.lock was written",
        };
        let headline = format!("the {noun} `{name}`{within} {verdict}");
        Some(Change { chapter: chapter.cloned(), name: name.clone(), is_result, headline, details })
    });
    changes.collect()
}

fn describe(label: &str, old: &Json, new: &Json, allowed: f64, details: &mut Vec<String>) {
    if old.is_object() || new.is_object() {
        let allowed = tolerance(old, new, allowed);
        for (key, old, new) in paired(old, new) {
            let label = if key == "terms" && label.is_empty() { String::new() } else { format!("{label} {key}") };
            describe(&label, old, new, allowed_for(key, allowed), details);
        }
    } else if !agree(old, new, allowed) {
        let spell = |value: &Json| if value.is_null() { "none".to_owned() } else { value.to_string() };
        details.push(format!("{}: was {}, now {}", label.trim_start(), spell(old), spell(new)));
    }
}

/// The absolute difference that is noise among an object's numbers.
fn tolerance(old: &Json, new: &Json, outer: f64) -> f64 {
    let size = |number: &Json| number.as_f64().unwrap_or(0.0).abs();
    let is_perfect = |model: &Json| size(&model["r2"]) > 1.0 - ROUNDING;
    let terms = new["terms"].as_object().filter(|_| is_perfect(old) && is_perfect(new)).into_iter().flatten();
    let largest = terms.map(|(_, term)| size(&term["estimate"])).fold(0.0, f64::max);
    outer.max(ROUNDING * largest).max(NOISE * size(&old["se"]).min(size(&new["se"])))
}

/// R² and p-values lie between 0 and 1, so their tolerance is absolute.
fn allowed_for(key: &str, allowed: f64) -> f64 {
    if ["r2", "adj_r2", "pseudo_r2", "p"].contains(&key) { NOISE / 10.0 } else { allowed }
}

fn agree(old: &Json, new: &Json, allowed: f64) -> bool {
    match (old, new) {
        (Json::Array(old), Json::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| agree(old, new, allowed))
        }
        _ => match (old.as_f64(), new.as_f64()) {
            // Counts are exact.
            (Some(old), Some(new)) if old.fract() == 0.0 && new.fract() == 0.0 && old.abs() < 1e11 => old == new,
            (Some(old), Some(new)) => (old - new).abs() <= allowed.max(NOISE * old.abs().max(new.abs())),
            _ => old == new,
        },
    }
}

/// Where a result agrees with the old one, `new` takes the old digits.
pub(super) fn keep_old_digits(old: &Json, new: &mut Json) {
    let Some(chapters) = new["chapters"].as_object_mut() else { return };
    for (stem, chapter) in chapters {
        for section in RESULTS {
            for (name, result) in chapter[section].as_object_mut().into_iter().flatten() {
                let (before, mut details) = (&old["chapters"][stem][section][name], Vec::new());
                describe("", before, result, 0.0, &mut details);
                if details.is_empty() && before.is_object() {
                    *result = before.clone();
                }
            }
        }
    }
}
