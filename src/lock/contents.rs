//! What the lock records: a part of each result, hidden or not, and the checksums.

use rayon::prelude::*;
use serde_json::{Value as Json, json};

use crate::diagnostic::Result;
use crate::engine::Results;
use crate::project::{DataFile, Inputs, Origin, Param, ParamValue};

/// What the lock has of one edition.
pub(super) const PARTS: [&str; 3] = ["files", "params", "chapters"];

/// Unless `with_profile`, the parameters are those that the edition would have without its profile.
pub(super) fn of(results: &Results, tree: &Json, inputs: &Inputs, with_profile: bool) -> Result<Json> {
    let checksum = |file: &DataFile| Ok((file.path.to_string(), json!({ "sha256": file.sha256()? })));
    let files: Vec<(String, Json)> = inputs.data_files().par_iter().map(checksum).collect::<Result<_>>()?;
    let chapters = map_values(&tree["chapters"], |chapter| {
        json!({
            "data": map_values(&chapter["data"], |data| pick(data, &["rows", "means"])),
            "values": map_values(&chapter["values"], |value| pick(value, &["value", "se", "p"])),
            "models": map_values(&chapter["models"], model),
        })
    });
    let mut lock = json!({ "chapters": chapters });
    let holder = match &inputs.location().lone_file {
        Some(file) => &mut lock["chapters"][file.stem()],
        None => &mut lock,
    };
    holder["files"] = files.into_iter().collect();
    holder["params"] = params(results, None, with_profile, &Json::Null);
    let shared = holder["params"].clone();
    for (chapter, stem) in results.stems().enumerate().filter(|_| inputs.location().lone_file.is_none()) {
        lock["chapters"][stem]["params"] = params(results, Some(chapter), with_profile, &shared);
    }
    Ok(lock)
}

/// Those that differ from the `shared` ones. Of a roster's columns, which may be names and grades, only those that
/// the blocks use.
fn params(results: &Results, chapter: Option<usize>, with_profile: bool, shared: &Json) -> Json {
    let params = results.parameters.of(chapter);
    let is_kept = |(name, param): &(&str, &Param)| param.origin != Origin::Roster || results.computes_with(name);
    let entries = params.iter().filter(is_kept).filter_map(|(name, _)| {
        let param = params.history(name).iter().rfind(|param| with_profile || param.origin != Origin::Profile)?;
        Some((name.to_owned(), json!({ "value": param_value(&param.value) })))
    });
    entries.filter(|(name, entry)| shared[name] != *entry).collect()
}

fn param_value(value: &ParamValue) -> Json {
    match value {
        ParamValue::Number(typed) => typed.parse::<i64>().map_or(json!(typed.parse::<f64>().ok()), Json::from),
        ParamValue::Flag(flag) => json!(flag),
        ParamValue::Text(text) => json!(text),
        ParamValue::List(items) => items.iter().map(param_value).collect(),
    }
}

fn model(model: &Json) -> Json {
    let terms = model["terms"].as_array().into_iter().flatten().map(|term| {
        (term["name"].as_str().unwrap_or_default().to_owned(), pick(term, &["estimate", "se", "low", "high"]))
    });
    let mut locked = pick(model, &["nobs", "r2", "adj_r2", "pseudo_r2", "dropped"]);
    locked["terms"] = terms.collect();
    locked
}

fn map_values(object: &Json, convert: impl Fn(&Json) -> Json) -> Json {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), convert(value))).collect()
}

fn pick(object: &Json, keys: &[&str]) -> Json {
    let present = keys.iter().filter(|key| !object[key].is_null());
    present.map(|key| (*key, rounded(&object[key]))).collect()
}

/// To twelve digits, past which processors disagree. TOML has no null.
fn rounded(value: &Json) -> Json {
    match value {
        Json::Null => json!("NA"),
        Json::Number(number) if number.is_f64() => {
            json!(number.as_f64().and_then(|number| format!("{number:.11e}").parse::<f64>().ok()))
        }
        Json::Array(items) => items.iter().map(rounded).collect(),
        Json::Object(_) => map_values(value, rounded),
        _ => value.clone(),
    }
}
