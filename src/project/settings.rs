//! Reads `repgen.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use toml_edit::{DocumentMut, ImDocument, Item, Table};

use super::config::{Config, ContentsEntry};
use super::credits::Credits;
use super::inputs::{Inputs, Source};
use super::layout::LayoutSettings;
use super::location::CONFIG_FILE;
use super::params::Declared;
use super::path::InputPath;
use super::profiles::inserted;
use super::yaml::Yaml;
use crate::diagnostic::{At, Code, Diagnostic, FileId, Result, Span, Spanned};

type Text = toml::Spanned<String>;
type Texts = toml::Spanned<TextOr<Vec<Text>>>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    title: Option<Text>,
    subtitle: Option<Text>,
    r#type: Option<Text>,
    r#abstract: Option<Text>,
    date: Option<toml::Value>,
    lang: Option<String>,
    paper: Option<Text>,
    chapters: Vec<toml::Spanned<TextOr<Part>>>,
    parts: Vec<Part>,
    appendices: Vec<Text>,
    slides: Option<Texts>,
    bibliography: Option<Texts>,
    csl: Option<Text>,
    macros: Option<Text>,
    fonts: Option<Texts>,
    reference_doc: Option<Text>,
    number_sections: Option<bool>,
    provenance: bool,
    like: Option<Text>,
    memory: Option<Text>,
    allow: Option<Texts>,
    shared_counter: Option<Texts>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    #[serde(alias = "title")]
    part: Text,
    chapters: Vec<Text>,
}

/// A string, or the longer form `T`. An untagged enum would lose the spans inside.
enum TextOr<T> {
    Text(String),
    Other(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(TextOrVisitor(PhantomData))
    }
}

struct TextOrVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for TextOrVisitor<T> {
    type Value = TextOr<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text in quotes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Self::Value, E> {
        Ok(TextOr::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> std::result::Result<Self::Value, A::Error> {
        T::deserialize(SeqAccessDeserializer::new(items)).map(TextOr::Other)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> std::result::Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(entries)).map(TextOr::Other)
    }
}

impl Config {
    pub const KEYS: &[&str] = &[
        "title",
        "subtitle",
        "type",
        "authors",
        "affiliations",
        "thanks",
        "abstract",
        "keywords",
        "jel",
        "anonymous",
        "fontsize",
        "linestretch",
        "margin",
        "line_numbers",
        "floats",
        "date",
        "lang",
        "paper",
        "chapters",
        "parts",
        "appendices",
        "slides",
        "bibliography",
        "csl",
        "macros",
        "fonts",
        "reference_doc",
        "number_sections",
        "provenance",
        "like",
        "memory",
        "allow",
        "shared_counter",
        "params",
        "profiles",
    ];

    pub(super) fn of_toml(
        name: String,
        inputs: &Inputs,
        profile: Option<&str>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Config> {
        let reader = Reader { source: inputs.source(&inputs.resolve(FileId::NOWHERE, CONFIG_FILE)?)?, inputs };
        let mut table = reader.table()?;
        let mut ordinary = table.clone();
        let declared = Declared::take(&mut table, profile, Config::KEYS, reader.source.id)?;
        let keys: BTreeMap<Text, IgnoredAny> = reader.parse(&table)?;
        diagnostics.extend(keys.into_keys().filter(|key| !Config::KEYS.contains(&key.get_ref().as_str())).map(|key| {
            Code::UnknownKey
                .error(format!("unknown key `{}`", key.get_ref()))
                .at(Span::new(reader.source.id, key.span()))
                .suggest(key.get_ref(), Config::KEYS)
        }));
        let mut config = Config { declared, ..reader.config(name, table, diagnostics)? };
        if profile.is_some() {
            Declared::take(&mut ordinary, None, Config::KEYS, reader.source.id)?;
            let ordinary = reader.config(String::new(), ordinary, &mut Vec::new())?;
            config.inserted = inserted(&ordinary.contents, &config.contents)?;
        }
        if config.sources().is_empty() {
            let error = Code::MissingKey.error("the book has no chapters").at(Span::new(reader.source.id, 0..0));
            return Err(error.hint("add `chapters = [\"index.md\"]`"));
        }
        Ok(config)
    }
}

struct Reader<'a> {
    source: Source,
    inputs: &'a Inputs,
}

impl Reader<'_> {
    /// Its items keep their spans.
    fn table(&self) -> Result<Table> {
        let document = ImDocument::parse(&*self.source.text);
        Ok(document.map_err(|error| self.fault(error.message(), error.span()))?.as_table().clone())
    }

    fn parse<T: de::DeserializeOwned>(&self, table: &Table) -> Result<T> {
        toml_edit::de::from_document(DocumentMut::from(table.clone()))
            .map_err(|error| self.fault(error.message(), error.span()))
    }

    fn fault(&self, message: &str, range: Option<Range<usize>>) -> Diagnostic {
        Code::Syntax
            .error(message.trim().replace('\n', ": "))
            .at(Span::new(self.source.id, range.unwrap_or(0..0)))
            .hint("a setting looks like `title = \"…\"` or `chapters = [\"one.md\", \"two.md\"]`")
    }

    fn config(&self, name: String, table: Table, diagnostics: &mut Vec<Diagnostic>) -> Result<Config> {
        let settings: Settings = self.parse(&table)?;
        let text = |written| self.text(written);
        let paths = |texts| self.texts(texts).into_iter().map(|path| self.path(path)).collect::<Result<Vec<_>>>();
        let mut contents = Vec::new();
        for item in settings.chapters {
            let span = item.span();
            match item.into_inner() {
                TextOr::Text(path) => contents.push(ContentsEntry::Chapter(self.path(text(Text::new(span, path)))?)),
                TextOr::Other(part) => self.add_part(part, &mut contents)?,
            }
        }
        for part in settings.parts {
            self.add_part(part, &mut contents)?;
        }
        for path in settings.appendices {
            contents.push(ContentsEntry::Appendix(self.path(self.text(path))?));
        }
        contents.extend(paths(settings.slides)?.into_iter().map(ContentsEntry::Deck));
        let memory = |size: Spanned<String>| {
            parse_memory(&size.value).map_err(|fault| Code::InvalidValue.error(fault).at(size.span))
        };

        let values = Yaml::from_toml(&Item::Table(table), self.source.id);
        let get = |key: &str| values.get(&key.replace('-', "_"));
        Ok(Config {
            name,
            allow: self.texts(settings.allow).iter().map(Code::of_warning).collect::<Result<_>>()?,
            is_book: is_book(settings.r#type.map(text), &contents)?,

            title: settings.title.map(text),
            subtitle: settings.subtitle.map(text),
            credits: Credits::read(get, diagnostics),
            summary: settings.r#abstract.map(text),
            layout: LayoutSettings::read(get, diagnostics),
            date: settings.date.map(|date| date.as_str().map_or_else(|| date.to_string(), str::to_owned)),
            lang: settings.lang,
            paper: settings.paper.map(text),
            contents,
            bibliography: paths(settings.bibliography)?,
            csl: settings.csl.map(text),
            macros: settings.macros.map(|path| self.path(text(path))).transpose()?,
            fonts: paths(settings.fonts)?,
            reference_doc: settings.reference_doc.map(text),
            number_sections: settings.number_sections,
            provenance: settings.provenance,
            like: settings.like.map(text),
            memory: settings.memory.map(text).map(memory).transpose()?,
            shared_counter: self.texts(settings.shared_counter),
            ..Config::default()
        })
    }

    fn add_part(&self, part: Part, contents: &mut Vec<ContentsEntry>) -> Result<()> {
        contents.push(ContentsEntry::Part(self.text(part.part)));
        for path in part.chapters {
            contents.push(ContentsEntry::Chapter(self.path(self.text(path))?));
        }
        Ok(())
    }

    /// With the span of what is between the quotes.
    fn text(&self, text: Text) -> Spanned<String> {
        let span = Span::new(self.source.id, text.span().start + 1..text.span().end - 1);
        Spanned::new(text.into_inner(), span)
    }

    fn texts(&self, texts: Option<Texts>) -> Vec<Spanned<String>> {
        let texts = match texts.map(|texts| (texts.span(), texts.into_inner())) {
            Some((span, TextOr::Text(one))) => vec![Text::new(span, one)],
            Some((_, TextOr::Other(many))) => many,
            None => Vec::new(),
        };
        texts.into_iter().map(|text| self.text(text)).collect()
    }

    fn path(&self, text: Spanned<String>) -> Result<Spanned<InputPath>> {
        Ok(Spanned::new(self.inputs.resolve(self.source.id, &text.value).at(text.span)?, text.span))
    }
}

/// What `type` says.
fn is_book(written: Option<Spanned<String>>, contents: &[ContentsEntry]) -> Result<bool> {
    let Some(written) = written.filter(|written| written.value != "book") else { return Ok(true) };
    if written.value != "article" {
        let error = Code::InvalidValue.error(format!("there is no type `{}`", written.value)).at(written.span);
        return Err(error.hint("write `book` or `article`"));
    }
    match contents.iter().find_map(|entry| if let ContentsEntry::Part(title) = entry { Some(title) } else { None }) {
        Some(part) => Err(Code::InvalidValue
            .error("an article has no parts")
            .at(part.span)
            .hint("list its files under `chapters`, and part the text with headings")),
        None => Ok(false),
    }
}

/// The bytes in a size such as `16GB` or `500 MB`.
pub fn parse_memory(text: &str) -> std::result::Result<u64, String> {
    let text = text.trim().to_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let scale = match unit.trim_end_matches('B') {
        "K" => 1e3,
        "M" => 1e6,
        "G" => 1e9,
        "T" => 1e12,
        _ => f64::NAN,
    };
    let bytes = number.trim().parse::<f64>().map(|number| number * scale).ok().filter(|bytes| *bytes > 0.0);
    bytes.map(|bytes| bytes as u64).ok_or_else(|| "expected a size such as `16GB` or `500MB`".to_owned())
}
