//! The lock as sorted TOML, with a line for each file, term and value.

use serde_json::Value as Json;

use crate::diagnostic::{Code, Result, Span};
use crate::project::Source;

pub const FILE_NAME: &str = "repgen.lock";

/// Every earlier format must still open: add a migration to [`parse`], and a fixture, when this changes.
const FORMAT: u64 = 1;
pub(super) const PROFILES: &str = "profiles";
pub(super) const STUDENTS: &str = "students";
const HEADER: &str = "# Written by `repgen lock`, and checked by `repgen build --locked`.";

pub(super) fn is_ours(text: &str) -> bool {
    text.trim().is_empty() || text.lines().any(|line| line.starts_with(HEADER) || line.starts_with("[chapters."))
}

pub(super) fn parse(source: &Source) -> Result<Json> {
    let damaged = |why: &str, span: Span| {
        Code::Lock.error(format!("`{FILE_NAME}` is damaged: {why}")).at(span).hint("delete it and run `repgen lock`")
    };
    let lock: Json = toml::from_str(&source.text).map_err(|error| {
        damaged(error.message().lines().next().unwrap_or_default(), Span::new(source.id, error.span().unwrap_or(0..0)))
    })?;
    if !lock["format"].is_u64() || !(lock["chapters"].is_null() || lock["chapters"].is_object()) {
        return Err(damaged("it has no `format` and `chapters`", Span::new(source.id, 0..0)));
    }
    Ok(lock)
}

pub(super) fn check_format(lock: &Json, source: &Source) -> Result<()> {
    if lock["format"] == FORMAT {
        return Ok(());
    }
    Err(Code::Lock
        .error(format!("`{FILE_NAME}` has format {}, and this repgen knows only format {FORMAT}", lock["format"]))
        .at(find(source, "format"))
        .hint("a newer repgen wrote it: upgrade yours"))
}

/// Where a key first stands, or else the file's start.
pub(super) fn find(source: &Source, name: &str) -> Span {
    let key = key(name);
    let start = source.text.find(&format!("\n{key} =")).or_else(|| source.text.find(&format!(".{key}]")));
    Span::new(source.id, start.map_or(0..0, |start| start + 1..start + 1 + key.len()))
}

pub(super) fn write(lock: &Json) -> String {
    let mut text = format!("{HEADER}\nformat = {FORMAT}\n");
    edition(&mut text, "", lock);
    text
}

/// `above` starts the names of its tables.
fn edition(text: &mut String, above: &str, lock: &Json) {
    for part in ["files", "params"] {
        section(text, &format!("{above}{part}"), &lock[part]);
    }
    for (stem, chapter) in sorted(&lock["chapters"]) {
        let path = format!("{above}chapters.{}", key(stem));
        for part in ["files", "params", "data", "values"] {
            section(text, &format!("{path}.{part}"), &chapter[part]);
        }
        for (name, model) in sorted(&chapter["models"]) {
            let path = format!("{path}.models.{}", key(name));
            let facts = sorted(model).filter(|(key, _)| *key != "terms").map(|(key, value)| (key, value.clone()));
            section(text, &path, &facts.collect());
            section(text, &format!("{path}.terms"), &model["terms"]);
        }
    }
    for table in [STUDENTS, PROFILES] {
        sorted(&lock[table]).for_each(|(name, own)| edition(text, &format!("{above}{table}.{}.", key(name)), own));
    }
}

fn sorted(object: &Json) -> impl Iterator<Item = (&String, &Json)> {
    object.as_object().into_iter().flatten().collect::<std::collections::BTreeMap<_, _>>().into_iter()
}

fn section(text: &mut String, path: &str, entries: &Json) {
    let lines: String = sorted(entries).map(|(name, value)| format!("{} = {}\n", key(name), inline(value))).collect();
    if !lines.is_empty() {
        *text += &format!("\n[{path}]\n{lines}");
    }
}

/// JSON's strings, numbers and booleans are TOML's too, but for one control character.
fn inline(value: &Json) -> String {
    match value {
        Json::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Json::Object(entries) => {
            let pairs: Vec<String> =
                entries.iter().map(|(name, value)| format!(" {} = {}", key(name), inline(value))).collect();
            format!("{{{} }}", pairs.join(","))
        }
        _ => value.to_string().replace('\u{7f}', "\\u007f"),
    }
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare { name.to_owned() } else { inline(&name.into()) }
}
