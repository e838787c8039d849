//! YAML with spans, in which every scalar stays the text that was typed.

use granit_parser::{Event, Parser, ScalarStyle};

use crate::diagnostic::{Code, Result, Span, Spanned};

const DEEPEST: usize = 32;

/// YAML's words for true and false, in any letter case.
pub fn boolean(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

#[derive(Debug, Default)]
pub enum Yaml {
    #[default]
    Nothing,
    Text(Spanned<String>),
    List(Vec<Yaml>),
    Map(Vec<(Spanned<String>, Yaml)>),
}

impl Yaml {
    pub fn parse(text: &str, span: Span) -> Result<Yaml> {
        let mut open: Vec<Vec<Yaml>> = vec![Vec::new()];
        for event in Parser::new_from_str(text) {
            let (event, typed) = event.map_err(|error| {
                let at = error.marker().byte_offset().unwrap_or(0);
                Code::Syntax
                    .error(format!("the front matter is not YAML: {}", error.info()))
                    .at(span.slice(at..at))
                    .hint("put quotes around a value that holds `: ` or starts with a sign such as `@`, `*` or `[`")
            })?;
            let value_span = span.slice(typed.byte_range().unwrap_or_default());
            let value = match event {
                Event::SequenceStart { .. } | Event::MappingStart { .. } if open.len() > DEEPEST => {
                    return Err(Code::Limit.error("the front matter is nested too deeply").at(value_span));
                }
                Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                    open.push(Vec::new());
                    continue;
                }
                Event::SequenceEnd { .. } => Yaml::List(open.pop().unwrap_or_default()),
                Event::MappingEnd { .. } => Yaml::map(open.pop().unwrap_or_default()),
                Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. }
                    if matches!(&*value, "" | "~" | "null") =>
                {
                    Yaml::Nothing
                }
                Event::Scalar { value, .. } => Yaml::Text(Spanned::new(value.into_owned(), value_span)),
                Event::Alias { .. } => Yaml::Nothing,
                _ => continue,
            };
            if let Some(values) = open.last_mut() {
                values.push(value);
            }
        }
        Ok(open.into_iter().flatten().next().unwrap_or_default())
    }

    fn map(keys_and_values: Vec<Yaml>) -> Yaml {
        let mut rest = keys_and_values.into_iter();
        let pairs = std::iter::from_fn(|| rest.next().zip(rest.next()));
        Yaml::Map(pairs.filter_map(|(key, value)| Some((key.text()?.clone(), value))).collect())
    }

    /// The value of a key, or of an index from 1.
    pub fn get(&self, key: &str) -> &Yaml {
        let found = match self {
            Yaml::Map(entries) => entries.iter().rfind(|(own, _)| own.value == key).map(|(_, value)| value),
            Yaml::List(items) => key.parse::<usize>().ok().and_then(|index| items.get(index.checked_sub(1)?)),
            _ => None,
        };
        found.unwrap_or(&Yaml::Nothing)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Spanned<String>, &Yaml)> {
        let entries = if let Yaml::Map(entries) = self { &entries[..] } else { &[] };
        entries.iter().map(|(key, value)| (key, value))
    }

    pub fn keys(&self) -> Vec<&str> {
        self.entries().map(|(key, _)| key.value.as_str()).collect()
    }

    pub fn text(&self) -> Option<&Spanned<String>> {
        match self {
            Yaml::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Anything but a list is a list of one.
    pub fn items(&self) -> &[Yaml] {
        match self {
            Yaml::Nothing => &[],
            Yaml::List(items) => items,
            single => std::slice::from_ref(single),
        }
    }
}
