//! `params` and `profiles`, as repgen.toml and a front matter have them.

use toml_edit::{Item, Table, TableLike, Value};

use super::config::ContentsEntry;
use super::params::{Assignments, Declared, ParamValue};
use super::path::InputPath;
use super::yaml::Yaml;
use crate::diagnostic::{Code, Diagnostic, FileId, Result, Span, Spanned};

/// The profile of a problem set's key, which also gets a roster's answers.
pub const KEY: &str = "key";
/// The profile that publishes a deck's notes.
pub const SPEAKER: &str = "speaker";

const PARAMS: &str = "params";
const PROFILES: &str = "profiles";

impl Declared {
    /// Takes `params` and `profiles` out of the settings, and puts the other settings of `profile` in place of the
    /// ordinary ones. A profile may have any of `keys`.
    pub(super) fn take(settings: &mut Table, profile: Option<&str>, keys: &[&str], file: FileId) -> Result<Declared> {
        let params = assignments(settings.remove(PARAMS).as_ref(), file)?;
        let mut declared = Declared { params, profiles: Vec::new() };
        let Some(profiles) = settings.remove(PROFILES) else { return Ok(declared) };
        let example = "[profiles.key]";
        for (name, own) in table(&profiles, example, file)?.iter() {
            let own = table(own, example, file)?;
            declared.profiles.push((name.into(), assignments(own.get(PARAMS), file)?));
            for (key, item) in own.iter().filter(|(key, _)| *key != PARAMS) {
                let spanned = own.key(key).expect("it is one of the table's keys");
                if !keys.contains(&key) || key == PROFILES {
                    let error = Code::UnknownKey.error(format!("a profile has no setting `{key}`"));
                    return Err(error
                        .at(Span::new(file, spanned.span().unwrap_or(0..0)))
                        .suggest(key, keys.iter().filter(|key| **key != PROFILES))
                        .hint(format!("a parameter is set as `params = {{ {key} = … }}`")));
                }
                if profile == Some(name) {
                    settings.insert_formatted(spanned, item.clone());
                }
            }
        }
        Ok(declared)
    }

    /// From a front matter, whose profiles have only parameters.
    pub fn of_front_matter(front: &Yaml, diagnostics: &mut Vec<Diagnostic>) -> Declared {
        let of = |owner: &Yaml| -> Assignments {
            owner.get(PARAMS).entries().filter_map(|(name, it)| Some((name.value.clone(), of_yaml(it)?))).collect()
        };
        let profiles = || front.get(PROFILES).entries();
        for (key, _) in profiles().flat_map(|(_, own)| own.entries()).filter(|(key, _)| key.value != PARAMS) {
            let warning = Code::Unsupported.warning(format!("`{}` has no effect in a profile here", key.value));
            diagnostics.push(warning.at(key.span).hint("in front matter a profile has only `params`"));
        }
        Declared { params: of(front), profiles: profiles().map(|(name, own)| (name.value.clone(), of(own))).collect() }
    }
}

/// The chapters and appendices that a profile lists before an ordinary one. It is an error if an ordinary one would
/// have another number.
pub(super) fn inserted(ordinary: &[ContentsEntry], listed: &[ContentsEntry]) -> Result<Vec<InputPath>> {
    let mut inserted = Vec::new();
    for is_appendix in [false, true] {
        let paths = |contents: &[ContentsEntry]| -> Vec<Spanned<InputPath>> {
            let paths = contents.iter().filter_map(|entry| match (entry, is_appendix) {
                (ContentsEntry::Chapter(path), false) | (ContentsEntry::Appendix(path), true) => Some(path.clone()),
                _ => None,
            });
            paths.collect()
        };
        let (ordinary, mut next, mut own) = (paths(ordinary), 0, Vec::new());
        for path in paths(listed) {
            match ordinary.iter().position(|other| other.value == path.value) {
                None => own.push(path.value),
                Some(position) if position > next => {
                    let (moved, before) = (&path.value, &ordinary[next].value);
                    let error =
                        Code::InvalidValue.error(format!("`{moved}` would have another number without `{before}`"));
                    return Err(error
                        .at(path.span)
                        .hint(format!("list `{before}` before it; a condition can hide its text")));
                }
                Some(_) => {
                    next += 1;
                    inserted.append(&mut own);
                }
            }
        }
    }
    Ok(inserted)
}

fn table<'a>(item: &'a Item, example: &str, file: FileId) -> Result<&'a dyn TableLike> {
    item.as_table_like().ok_or_else(|| {
        let error = Code::InvalidValue.error("expected a table").at(Span::new(file, item.span().unwrap_or(0..0)));
        error.hint(format!("write `{example}` on a line of its own, and `name = value` below it"))
    })
}

fn assignments(params: Option<&Item>, file: FileId) -> Result<Assignments> {
    let Some(params) = params else { return Ok(Vec::new()) };
    let assignment = |(name, item): (&str, &Item)| {
        let value = item.as_value().and_then(of_toml).ok_or_else(|| {
            Code::InvalidValue
                .error(format!("the parameter `{name}` must be a number, text, `true`, `false` or a list of them"))
                .at(Span::new(file, item.span().unwrap_or(0..0)))
                .hint("every line below `[params]` is a parameter: put the other settings above it")
        })?;
        Ok((name.to_owned(), value))
    };
    table(params, "[params]", file)?.iter().map(assignment).collect()
}

fn of_toml(value: &Value) -> Option<ParamValue> {
    Some(match value {
        Value::String(text) => ParamValue::Text(text.value().clone()),
        Value::Integer(number) => ParamValue::guess(&number.value().to_string()),
        Value::Float(number) if number.value().is_finite() => ParamValue::Number(number.value().to_string()),
        Value::Boolean(flag) => ParamValue::Flag(*flag.value()),
        Value::Datetime(date) => ParamValue::Text(date.value().to_string()),
        Value::Array(items) => ParamValue::List(items.iter().map(of_toml).collect::<Option<_>>()?),
        Value::Float(_) | Value::InlineTable(_) => return None,
    })
}

fn of_yaml(value: &Yaml) -> Option<ParamValue> {
    match value {
        Yaml::Nothing => Some(ParamValue::Text(String::new())),
        // Its span takes in its quotes.
        Yaml::Text(text) if text.span.range().len() > text.value.len() => Some(ParamValue::Text(text.value.clone())),
        Yaml::Text(text) => Some(ParamValue::guess(&text.value)),
        Yaml::List(items) => items.iter().map(of_yaml).collect::<Option<_>>().map(ParamValue::List),
        // R Markdown's long form, with a label for its dialog.
        Yaml::Map(_) => value.keys().contains(&"value").then(|| of_yaml(value.get("value")))?,
    }
}
