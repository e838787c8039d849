//! YAML with spans, in which every scalar stays the text that was typed.

use granit_parser::{Event, Parser, ScalarStyle};

use crate::diagnostic::{Code, Diagnostic, FileId, Result, Span, Spanned};

const DEEPEST: usize = 32;

/// YAML's words for true and false, in any letter case.
pub fn boolean(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Yaml {
    #[default]
    Nothing,
    Text(Spanned<String>),
    List(Vec<Yaml>),
    Map(Vec<(Spanned<String>, Yaml)>),
}

impl Yaml {
    pub fn parse(text: &str, span: Span) -> Result<Yaml> {
        Yaml::read("the front matter is not YAML", text, span)
    }

    /// `complaint` starts the message for a slip in the syntax.
    pub fn read(complaint: &str, text: &str, span: Span) -> Result<Yaml> {
        let mut open: Vec<Vec<Yaml>> = vec![Vec::new()];
        for event in Parser::new_from_str(text) {
            let (event, typed) = event.map_err(|error| {
                let at = error.marker().byte_offset().unwrap_or(0);
                Code::Syntax
                    .error(format!("{complaint}: {}", error.info()))
                    .at(span.slice(at..at))
                    .hint("put quotes around a value that holds `: ` or starts with a sign such as `@`, `*` or `[`")
            })?;
            let value_span = span.slice(typed.byte_range().unwrap_or_default());
            let value = match event {
                Event::SequenceStart { .. } | Event::MappingStart { .. } if open.len() > DEEPEST => {
                    return Err(Code::Limit.error("this is nested too deeply").at(value_span));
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

    /// The same tree from TOML, so that a setting has one reader wherever it is written.
    pub fn from_toml(item: &toml_edit::Item, file: FileId) -> Yaml {
        let span = |range: Option<std::ops::Range<usize>>| Span::new(file, range.unwrap_or_default());
        let table = |table: &dyn toml_edit::TableLike| {
            let entries = table.iter().map(|(name, item)| {
                let key = Spanned::new(name.to_owned(), span(table.key(name).and_then(toml_edit::Key::span)));
                (key, Yaml::from_toml(item, file))
            });
            Yaml::Map(entries.collect())
        };
        if let Some(map) = item.as_table_like() {
            return table(map);
        }
        if let Some(tables) = item.as_array_of_tables() {
            return Yaml::List(tables.iter().map(|map| table(map)).collect());
        }
        if let Some(values) = item.as_array() {
            let items = values.iter().map(|value| Yaml::from_toml(&toml_edit::Item::Value(value.clone()), file));
            return Yaml::List(items.collect());
        }
        let text = item.as_str().map(String::from).or(item.as_bool().map(|flag| flag.to_string()));
        let number = item.as_float().or(item.as_integer().map(|whole| whole as f64));
        let text = text.or(number.map(|number| number.to_string()));
        text.map_or(Yaml::Nothing, |text| Yaml::Text(Spanned::new(text, span(item.span()))))
    }

    fn map(keys_and_values: Vec<Yaml>) -> Yaml {
        let mut rest = keys_and_values.into_iter();
        let pairs = std::iter::from_fn(|| rest.next().zip(rest.next()));
        Yaml::Map(pairs.filter_map(|(key, value)| Some((key.text()?.clone(), value))).collect())
    }

    /// With what it lacks taken from `base`, at every depth. As in Quarto, two lists are joined.
    pub fn over(self, base: &Yaml) -> Yaml {
        match (self, base) {
            (Yaml::Nothing, _) => base.clone(),
            (Yaml::Map(own), Yaml::Map(others)) => {
                let is_lacking =
                    |(key, _): &&(Spanned<String>, Yaml)| own.iter().all(|(own, _)| own.value != key.value);
                let lacking: Vec<_> = others.iter().filter(is_lacking).cloned().collect();
                let merged = own.into_iter().map(|(key, value)| (value.over(base.get(&key.value)), key));
                Yaml::Map(merged.map(|(value, key)| (key, value)).chain(lacking).collect())
            }
            (Yaml::List(mut own), Yaml::List(first)) => {
                let texts = Vec::from_iter(first.iter().filter_map(|item| Some(&item.text()?.value)));
                own.retain(|item| item.text().is_none_or(|text| !texts.contains(&&text.value)));
                Yaml::List([first.clone(), own].concat())
            }
            (own, _) => own,
        }
    }

    /// The items that are text.
    pub fn texts(&self) -> Vec<Spanned<String>> {
        self.items().iter().filter_map(Yaml::text).cloned().collect()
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

    /// Where it starts.
    pub fn span(&self) -> Option<Span> {
        match self {
            Yaml::Nothing => None,
            Yaml::Text(text) => Some(text.span),
            Yaml::List(items) => items.iter().find_map(Yaml::span),
            Yaml::Map(entries) => entries.first().map(|(key, _)| key.span),
        }
    }

    /// Like [`Yaml::text`], but a list or a map is an error.
    pub fn scalar(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<&Spanned<String>> {
        if let (None, Some(span)) = (self.text(), self.span()) {
            let error = Code::InvalidValue.error("expected text, but this is a list or a map").at(span);
            diagnostics.push(error.hint("put quotes around the whole value"));
        }
        self.text()
    }

    pub fn flag(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<bool> {
        let span = self.span()?;
        let flag = self.text().and_then(|text| boolean(&text.value));
        if flag.is_none() {
            let error = Code::InvalidValue.error("expected `true` or `false`").at(span);
            diagnostics.push(error.hint("write one of them, or leave the setting out"));
        }
        flag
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
