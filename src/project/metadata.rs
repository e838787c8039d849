//! Settings as Quarto spells them, in a front matter or in a project's YAML files.

use super::credits::name_of;
use super::inputs::{Inputs, Source};
use super::path::InputPath;
use super::yaml::Yaml;
use crate::diagnostic::{FileId, Result, Span, Spanned};

pub const VARIABLES_FILE: &str = "_variables.yml";
/// The formats below which the settings of the printed page are read.
pub const PRINTED: &str = "pdf typst docx latex";

/// What a project's YAML files hold for its chapters.
#[derive(Debug, Default, PartialEq)]
pub struct Metadata {
    pub variables: Yaml,
    /// From `_quarto.yml`.
    pub shared: Yaml,
    /// From each `_metadata.yml`, by the start of the paths that it serves. Outer folders come first.
    pub of_folders: Vec<(String, Yaml)>,
    /// What is left unread of the settings that only a project can have.
    pub ignored: Vec<Span>,
}

impl Metadata {
    /// What a chapter's front matter has unless it says otherwise.
    pub fn inherited_by(&self, chapter: &InputPath) -> Yaml {
        let above = self.of_folders.iter().filter(|(folder, _)| chapter.as_str().starts_with(folder));
        above.fold(self.shared.clone(), |outer, (_, inner)| inner.clone().over(&outer))
    }
}

pub(super) fn parse_file(source: &Source) -> Result<Yaml> {
    Yaml::read("this file is not YAML", &source.text, Span::new(source.id, 0..source.text.len()))
}

/// A YAML file that a project need not have. `name` is a path from the project's folder.
pub(super) fn optional_file(name: &str, inputs: &Inputs) -> Result<Yaml> {
    let source = inputs.optional_source(&inputs.resolve(FileId::NOWHERE, name)?)?;
    source.map_or(Ok(Yaml::Nothing), |source| parse_file(&source))
}

/// Text that Quarto would put into the head of a page or of a LaTeX document, and that may define macros.
#[derive(Clone, Debug, PartialEq)]
pub enum Header {
    File(Spanned<String>),
    Text(Spanned<String>),
}

impl Yaml {
    /// Quarto also takes a setting below `format: html:` and the like, and R Markdown below `output:`, with `_` for `-`.
    pub fn setting(&self, key: &str) -> &Yaml {
        let formats = ["revealjs", "slides", "pdf", "typst", "html", "docx"]
            .map(|format| self.get("format").get(format).get(key));
        let outputs = self.get("output").entries().map(|(_, options)| options.get(&key.replace('-', "_")));
        let mut found = [self.get(key)].into_iter().chain(formats).chain(outputs);
        found.find(|value| !value.items().is_empty()).unwrap_or(&Yaml::Nothing)
    }

    /// A setting of the printed page. One below a printed format comes before the general one, as in Quarto.
    pub fn print_setting(&self, key: &str) -> &Yaml {
        let formats = PRINTED.split(' ').map(|format| self.get("format").get(format).get(key));
        formats.chain([self.get(key)]).find(|value| !value.items().is_empty()).unwrap_or(&Yaml::Nothing)
    }

    /// The Markdown that a shortcode gives for `a.b`.
    pub fn quoted(&self, path: &str) -> Option<String> {
        let value = path.split('.').fold(self, Yaml::get);
        let names: Vec<String> = value.items().iter().filter_map(name_of).map(|name| name.value).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }

    /// Those of every format. The web's come last and so win, as LaTeX's macros may need more of TeX than a formula has.
    pub fn headers(&self) -> Vec<Header> {
        let is_web = |name: &str| name.ends_with("html") || name.ends_with("revealjs");
        let (web, others): (Vec<_>, Vec<_>) = self.get("format").entries().partition(|(name, _)| is_web(&name.value));
        let [others, web] = [others, web].map(|formats| formats.into_iter().map(|(_, options)| options));
        let mut headers = Vec::new();
        for options in others.chain(self.get("output").entries().map(|(_, options)| options)).chain([self]).chain(web) {
            // R Markdown's spelling, which books keep when they move.
            let includes = options.get("includes").entries().filter(|(key, _)| key.value.ends_with("header"));
            headers.extend(includes.flat_map(|(_, files)| files.texts()).map(Header::File));
            headers.extend(options.get("header-includes").texts().into_iter().map(Header::Text));
            for item in ["include-in-header", "include-before-body"].iter().flat_map(|key| options.get(key).items()) {
                headers.extend(item.texts().into_iter().chain(item.get("file").texts()).map(Header::File));
                headers.extend(item.get("text").texts().into_iter().map(Header::Text));
            }
        }
        headers
    }
}

/// Whether Quarto would print the day on which it runs.
pub fn is_changing_date(date: &str) -> bool {
    matches!(date, "today" | "now" | "last-modified" | "\\today") || date.contains('`')
}
