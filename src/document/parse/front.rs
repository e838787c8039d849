//! Reads a chapter's front matter.

use super::state::ChapterState;
use crate::diagnostic::{Code, Span, Spanned};
use crate::document::ast::{Heading, Inlines};
use crate::document::attributes::Attributes;
use crate::document::front::{Front, asks_for_slides, locate};
use crate::document::source_map::SourceMap;
use crate::document::unsupported;
use crate::project::{Credits, LayoutSettings, Source, Yaml};

/// Reads the front matter, if any, and says where the text after it starts.
/// `makes_deck` is told whether it asks for slides.
pub fn read(source: &Source, makes_deck: impl Fn(bool) -> bool, chapter: &mut ChapterState) -> (Front, usize) {
    let Some((range, end)) = locate(&source.text) else { return (Front::default(), 0) };
    let span = Span::new(source.id, range.clone());
    let values = match end > range.end {
        true => Yaml::parse(&source.text[range], span),
        false => Err(Code::Unclosed
            .error("the front matter is never closed")
            .at(span.slice(0..0))
            .hint("end it with a line of `---`")),
    };
    match values {
        Ok(values @ (Yaml::Map(_) | Yaml::Nothing)) => {
            chapter.is_deck = makes_deck(asks_for_slides(&values));
            (Reader { source, chapter }.front(values), end)
        }
        Ok(_) => (Front::default(), 0),
        Err(error) => {
            chapter.diagnostics.push(error);
            (Front::default(), end)
        }
    }
}

/// Quarto also takes a setting below `format: html:` and the like, and R Markdown below `output:`, with `_` for `-`.
fn setting<'a>(values: &'a Yaml, key: &str) -> &'a Yaml {
    let formats =
        ["revealjs", "slides", "pdf", "typst", "html", "docx"].map(|format| values.get("format").get(format).get(key));
    let outputs = values.get("output").entries().map(|(_, options)| options.get(&key.replace('-', "_")));
    let mut found = [values.get(key)].into_iter().chain(formats).chain(outputs);
    found.find(|value| !value.items().is_empty()).unwrap_or(&Yaml::Nothing)
}

/// A setting of the printed page. One below a printed format comes before the general one, as in Quarto.
fn print_setting<'a>(values: &'a Yaml, key: &str) -> &'a Yaml {
    let formats = unsupported::PRINTED.split(' ').map(|format| values.get("format").get(format).get(key));
    formats.chain([values.get(key)]).find(|value| !value.items().is_empty()).unwrap_or(&Yaml::Nothing)
}

fn texts(value: &Yaml) -> Vec<Spanned<String>> {
    value.items().iter().filter_map(Yaml::text).cloned().collect()
}

struct Reader<'a, 'g> {
    source: &'a Source,
    chapter: &'a mut ChapterState<'g>,
}

impl Reader<'_, '_> {
    fn front(&mut self, values: Yaml) -> Front {
        self.chapter.diagnostics.extend(unsupported::in_front_matter(&values, self.chapter.is_deck));
        let get = |key| setting(&values, key);
        let layout = match self.chapter.is_deck {
            true => LayoutSettings::default(),
            false => LayoutSettings::read(|key| print_setting(&values, key), &mut self.chapter.diagnostics),
        };
        Front {
            title: self.title(get("title")),
            subtitle: self.phrase(get("subtitle")),
            credits: Credits::read(|key| setting(&values, key), &mut self.chapter.diagnostics),
            layout,
            date: self.date(get("date")),
            summary: match self.text(get("abstract")) {
                Some(text) => self.chapter.blocks(&text.value, &self.source_map(text)),
                None => Vec::new(),
            },
            lang: self.text(get("lang")).map(|lang| lang.value.clone()),
            paper: get("papersize").text().cloned(),
            bibliography: texts(get("bibliography")),
            csl: self.text(get("csl")).cloned(),
            macros: texts(get("macros")),
            shared_counter: texts(get("shared-counter")),
            // R Markdown has a name of its own for it.
            reference_doc: self
                .text(get("reference-doc"))
                .or(self.text(get("reference-docx")))
                .filter(|path| path.value != "default")
                .cloned(),
            toc: self.flag(get("toc")).unwrap_or(false),
            provenance: self.flag(get("provenance")).unwrap_or(false),
            incremental: self.flag(get("incremental")).unwrap_or(false),
            smaller: self.flag(get("smaller")).unwrap_or(false),
            number_sections: self.flag(get("number-sections")),
            nocite: texts(get("nocite")).iter().flat_map(|text| self.cited_keys(text)).collect(),
            like: self.text(get("like")).cloned(),
            allow: texts(get("allow")).iter().filter_map(|name| self.warning_code(name)).collect(),
            values,
        }
    }

    fn source_map(&self, text: &Spanned<String>) -> SourceMap {
        SourceMap::aligned(&text.value, self.source.text.get(text.span.range()).unwrap_or(""), text.span)
    }

    fn text<'y>(&mut self, value: &'y Yaml) -> Option<&'y Spanned<String>> {
        value.scalar(&mut self.chapter.diagnostics)
    }

    fn phrase(&mut self, value: &Yaml) -> Inlines {
        self.text(value).map(|text| self.chapter.phrase(&text.value, self.source_map(text))).unwrap_or_default()
    }

    fn title(&mut self, value: &Yaml) -> Option<Spanned<Heading>> {
        let typed = self.text(value).filter(|typed| !typed.value.trim().is_empty())?;
        let (text, attributes) = Attributes::split_from_end(&typed.value);
        self.chapter.note_attributes(&attributes, typed.span);
        let text = self.chapter.phrase(text, self.source_map(typed));
        Some(Spanned::new(Heading { level: 1, attributes, text }, typed.span))
    }

    fn flag(&mut self, value: &Yaml) -> Option<bool> {
        value.flag(&mut self.chapter.diagnostics)
    }

    fn warning_code(&mut self, name: &Spanned<String>) -> Option<Code> {
        Code::of_warning(&name.value).map_err(|error| self.chapter.diagnostics.push(error.at(name.span))).ok()
    }

    fn date(&mut self, value: &Yaml) -> Option<String> {
        let date = self.text(value)?;
        if matches!(date.value.as_str(), "today" | "now" | "last-modified" | "\\today") || date.value.starts_with('`') {
            let warning =
                Code::ChangingDate.warning("this date is left out, since the same input must give the same output");
            self.chapter.diagnostics.push(warning.at(date.span).hint("write the date itself"));
            return None;
        }
        Some(date.value.trim().into())
    }

    fn cited_keys(&self, text: &Spanned<String>) -> Vec<Spanned<String>> {
        let map = self.source_map(text);
        let keys = text.value.match_indices('@').map(|(at, _)| {
            let key = text.value[at + 1..].split([' ', '\n', ',', ';', ']', '@']).next().unwrap_or("");
            Spanned::new(key.to_owned(), map.span(at..at + 1 + key.len()))
        });
        keys.collect()
    }
}
