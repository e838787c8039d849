//! Reads a chapter's front matter.

use super::state::ChapterState;
use crate::diagnostic::{Code, Span, Spanned};
use crate::document::ast::{Heading, Inlines};
use crate::document::attributes::Attributes;
use crate::document::front::{Front, asks_for_slides, locate};
use crate::document::source_map::SourceMap;
use crate::document::unsupported;
use crate::project::{Config, Credits, InputPath, LayoutSettings, Source, Yaml, is_changing_date};

/// Reads the front matter, if any, and says where the text after it starts.
pub fn read(source: &Source, path: &InputPath, config: &Config, chapter: &mut ChapterState) -> (Front, usize) {
    let (own, end) = own_values(source, chapter);
    let values = own.clone().over(&config.metadata.inherited_by(path));
    chapter.is_deck = config.makes_deck(path, asks_for_slides(&values));
    (Reader { source, chapter }.front(&own, values, config.is_lone), end)
}

fn own_values(source: &Source, chapter: &mut ChapterState) -> (Yaml, usize) {
    let Some((range, end)) = locate(&source.text) else { return (Yaml::Nothing, 0) };
    let span = Span::new(source.id, range.clone());
    let values = match end > range.end {
        true => Yaml::parse(&source.text[range], span),
        false => Err(Code::Unclosed
            .error("the front matter is never closed")
            .at(span.slice(0..0))
            .hint("end it with a line of `---`")),
    };
    match values {
        Ok(values @ (Yaml::Map(_) | Yaml::Nothing)) => (values, end),
        Ok(_) => (Yaml::Nothing, 0),
        Err(error) => {
            chapter.diagnostics.push(error);
            (Yaml::Nothing, end)
        }
    }
}

struct Reader<'a, 'c> {
    source: &'a Source,
    chapter: &'a mut ChapterState<'c>,
}

impl Reader<'_, '_> {
    /// `values` are its `own` over the project's. A book reads those for itself, and its title is not a chapter's.
    fn front(&mut self, own: &Yaml, values: Yaml, is_lone: bool) -> Front {
        self.chapter.diagnostics.extend(unsupported::in_front_matter(own, self.chapter.is_deck));
        let settings = if is_lone { &values } else { own };
        let get = |key| settings.setting(key);
        let layout = match self.chapter.is_deck {
            true => LayoutSettings::default(),
            false => LayoutSettings::read(|key| settings.print_setting(key), &mut self.chapter.diagnostics),
        };
        Front {
            title: self.title(get("title")),
            subtitle: self.phrase(get("subtitle")),
            credits: Credits::read(|key| settings.setting(key), &mut self.chapter.diagnostics),
            layout,
            date: self.date(get("date")),
            summary: match self.text(get("abstract")) {
                Some(text) => self.chapter.blocks(&text.value, &self.source_map(text)),
                None => Vec::new(),
            },
            lang: self.text(get("lang")).map(|lang| lang.value.clone()),
            paper: get("papersize").text().cloned(),
            bibliography: values.setting("bibliography").texts(),
            csl: self.text(get("csl")).cloned(),
            macros: get("macros").texts(),
            headers: own.headers(),
            shared_counter: get("shared-counter").texts(),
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
            nocite: values.setting("nocite").texts().iter().flat_map(|text| self.cited_keys(text)).collect(),
            like: self.text(get("like")).cloned(),
            allow: get("allow").texts().iter().filter_map(|name| self.warning_code(name)).collect(),
            values,
        }
    }

    fn source_map(&self, text: &Spanned<String>) -> SourceMap {
        let typed = self.source.text.get(text.span.range()).filter(|_| text.span.file == self.source.id);
        SourceMap::aligned(&text.value, typed.unwrap_or(""), text.span)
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
        self.chapter.record_attributes(&attributes, typed.span);
        let text = self.chapter.phrase(text, self.source_map(typed));
        Some(Spanned::new(Heading { level: 1, attributes, text }, typed.span))
    }

    fn flag(&mut self, value: &Yaml) -> Option<bool> {
        value.flag(&mut self.chapter.diagnostics)
    }

    fn warning_code(&mut self, name: &Spanned<String>) -> Option<Code> {
        Code::of_warning(name).map_err(|error| self.chapter.diagnostics.push(error)).ok()
    }

    fn date(&mut self, value: &Yaml) -> Option<String> {
        let date = self.text(value)?;
        if is_changing_date(&date.value) {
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
