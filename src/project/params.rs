//! Parameters: named values that the settings declare, and that a profile, the command or a roster's row changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::stamp::fingerprint;
use super::yaml::boolean;
use crate::diagnostic::{Code, Diagnostic, Result};

/// What stands before a parameter's name.
const PREFIX: &str = "params$";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ParamValue {
    /// As typed, which parses as a finite number.
    Number(String),
    Flag(bool),
    Text(String),
    List(Vec<ParamValue>),
}

/// Who gave a value. A later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    Declared,
    Profile,
    Command,
    Roster,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub value: ParamValue,
    pub origin: Origin,
}

/// The parameters in force, each with all the values that it was given, the winner last.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Params(BTreeMap<String, Vec<Param>>);

/// An edition's parameters and profiles. A chapter's front matter may add to the project's.
#[derive(Debug, Default)]
pub struct Parameters {
    pub project: Arc<Params>,
    pub chapters: Vec<Arc<Params>>,
    /// The names of the declared ones.
    pub profiles: Vec<String>,
}

/// What repgen.toml or a front matter says of parameters and profiles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declared {
    pub params: Assignments,
    pub profiles: Vec<(String, Assignments)>,
}

pub type Assignments = Vec<(String, ParamValue)>;

impl ParamValue {
    /// For text whose type nothing states. `007` is a code, and so is a number with more digits than a float keeps.
    pub fn guess(typed: &str) -> ParamValue {
        let digits = typed.trim_start_matches(['-', '+']).as_bytes();
        let is_code =
            matches!(digits, [b'0', b'0'..=b'9', ..]) || digits.len() > 15 && digits.iter().all(u8::is_ascii_digit);
        let number = ParamValue::number(typed).filter(|_| !is_code);
        number.or(boolean(typed).map(ParamValue::Flag)).unwrap_or_else(|| ParamValue::Text(typed.into()))
    }

    fn number(typed: &str) -> Option<ParamValue> {
        typed.parse().is_ok_and(f64::is_finite).then(|| ParamValue::Number(typed.into()))
    }

    /// `typed` as a value of this one's type, for the parameter `name`.
    pub fn retyped(&self, name: &str, typed: &str) -> Result<ParamValue> {
        let (value, wanted) = match self {
            ParamValue::Text(_) => return Ok(ParamValue::Text(typed.into())),
            ParamValue::Number(_) => (ParamValue::number(typed.trim()), "a number"),
            ParamValue::Flag(_) => {
                let digit = ["0", "1"].iter().position(|digit| *digit == typed.trim()).map(|digit| digit == 1);
                (boolean(typed.trim()).or(digit).map(ParamValue::Flag), "`true` or `false`")
            }
            ParamValue::List(items) => {
                let typed = typed.trim().trim_start_matches('[').trim_end_matches(']').split(',').map(str::trim);
                let item = |typed| items.first().map_or(Ok(ParamValue::guess(typed)), |it| it.retyped(name, typed));
                return typed.map(item).collect::<Result<_>>().map(ParamValue::List);
            }
        };
        value.ok_or_else(|| {
            let found = if typed.is_empty() { "nothing".into() } else { format!("`{typed}`") };
            Code::InvalidValue
                .error(format!("the parameter `{name}` takes {wanted}, but is given {found}"))
                .hint("a parameter keeps the type of its default; put the default in quotes to make it text")
        })
    }

    pub fn text(&self) -> String {
        match self {
            ParamValue::Number(text) | ParamValue::Text(text) => text.clone(),
            ParamValue::Flag(flag) => flag.to_string(),
            ParamValue::List(items) => Vec::from_iter(items.iter().map(ParamValue::text)).join(", "),
        }
    }

    /// As prose shows it: unrounded, and with no separators in a year or an id.
    pub fn printed(&self) -> String {
        match self {
            ParamValue::Number(text) => text.replace('-', "−"),
            _ => self.text(),
        }
    }
}

impl Params {
    pub fn set(&mut self, assignments: &Assignments, origin: Origin) {
        for (name, value) in assignments {
            self.0.entry(name.clone()).or_default().push(Param { value: value.clone(), origin });
        }
    }

    pub fn get(&self, name: &str) -> Option<&Param> {
        self.history(name).last()
    }

    pub fn value(&self, name: &str) -> Result<ParamValue> {
        self.get(name).map(|param| param.value.clone()).ok_or_else(|| self.unknown(name))
    }

    /// Every value that it was given, the winner last.
    pub fn history(&self, name: &str) -> &[Param] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Param)> {
        self.0.iter().filter_map(|(name, history)| Some((name.as_str(), history.last()?)))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn unknown(&self, name: &str) -> Diagnostic {
        let error = Code::UnknownName.error(format!("there is no parameter `{name}`")).suggest(name, self.names());
        error.hint("give it a default under `params`, in the front matter or in repgen.toml")
    }

    /// The parameter of a value that is only `params$name` or the name.
    pub fn standing_for(&self, text: &str) -> Result<Option<&Param>> {
        match text.strip_prefix(PREFIX).filter(|name| name.chars().all(is_in_name)) {
            Some(name) => self.get(name).map(Some).ok_or_else(|| self.unknown(name)),
            None => Ok(self.get(text)),
        }
    }

    /// The parameters that a block's text may ask for without looking a name up: after `params$`, or as a whole value.
    pub fn mentioned_in(&self, text: &str) -> Vec<&str> {
        let quotes: &[char] = &['`', '"', '\'', ' ', '\n'];
        let members = text.split("params").skip(1).filter_map(|rest| rest.trim_start().strip_prefix('$'));
        let members = members.map(|rest| rest.trim_start_matches(quotes));
        let values = text.split(['\n', ',', '[', ']', '{', '}']).filter_map(|piece| piece.rsplit(':').next());
        let values = values.map(|value| value.trim().trim_start_matches("- ").trim_matches(quotes));
        let is_mentioned = |name: &&str| {
            members.clone().any(|rest| rest.strip_prefix(*name).is_some_and(|rest| !rest.starts_with(is_in_name)))
                || values.clone().any(|value| value == *name)
        };
        self.names().filter(|name| text.contains(name)).filter(is_mentioned).collect()
    }

    /// Changes when `text` would be read otherwise.
    pub fn fingerprint_in(&self, text: &str) -> u64 {
        let values = Vec::from_iter(self.mentioned_in(text).into_iter().map(|name| (name, self.get(name))));
        // A message about a misspelt one suggests from all.
        fingerprint((values, text.contains("params").then(|| Vec::from_iter(self.names()))))
    }

    /// A file's name with its parameters filled in, and their names. One stands as the whole name, or in it as
    /// `{name}`, `{params$name}` or `params$name`.
    pub fn in_path(&self, written: &str) -> Result<(String, Vec<String>)> {
        if let Some(param) = self.get(written) {
            return Ok((param.in_path(written)?, vec![written.into()]));
        }
        let (mut path, mut names, mut rest) = (String::new(), Vec::new(), written);
        while let Some(first) = rest.chars().next() {
            let braced = rest.strip_prefix('{').and_then(|inner| inner.split_once('}'));
            let found = match (braced, rest.strip_prefix(PREFIX)) {
                (Some((inner, after)), _) if inner.starts_with(PREFIX) || self.get(inner).is_some() => {
                    Some((inner.strip_prefix(PREFIX).unwrap_or(inner), after))
                }
                (_, Some(named)) => Some(named.split_at(named.find(|c| !is_in_name(c)).unwrap_or(named.len()))),
                _ => None,
            };
            let Some((name, after)) = found else {
                path.push(first);
                rest = &rest[first.len_utf8()..];
                continue;
            };
            path += &self.get(name).ok_or_else(|| self.unknown(name))?.in_path(name)?;
            names.push(name.into());
            rest = after;
        }
        Ok((path, names))
    }
}

impl Parameters {
    pub fn of(&self, chapter: Option<usize>) -> &Arc<Params> {
        chapter.and_then(|chapter| self.chapters.get(chapter)).unwrap_or(&self.project)
    }
}

impl Param {
    fn in_path(&self, name: &str) -> Result<String> {
        let text = self.value.text();
        let leaves = text.trim().starts_with(['/', '\\']) || text.split(['/', '\\']).any(|part| part.trim() == "..");
        if self.origin == Origin::Roster && leaves {
            let error = Code::File.error(format!("the roster's `{name}` is `{text}`, which leads out of its folder"));
            return Err(error.hint("put the folder in the document, as in `../data/{name}.csv`"));
        }
        Ok(text)
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
