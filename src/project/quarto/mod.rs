//! Reads `_quarto.yml`, where there is no `repgen.toml`.

mod contents;
mod files;

use std::sync::Arc;

use super::config::Config;
use super::credits::Credits;
use super::inputs::Inputs;
use super::layout::LayoutSettings;
use super::metadata::{Metadata, VARIABLES_FILE, is_changing_date, optional_file};
use super::path::InputPath;
use super::yaml::{Yaml, boolean};
use crate::diagnostic::{At, Code, Diagnostic, Result, Span, Spanned};

/// The keys below `book` that are read.
const BOOK_KEYS: &str = "title subtitle author authors affiliations abstract thanks keywords date chapters appendices \
                         references";
/// Those that only turn on what every book has here.
const ALWAYS_ON: [&str; 2] = ["search", "page-navigation"];

/// Fills in `config`, which has its name, and a lone file if it is one. `file` is the path of `_quarto.yml`.
pub fn read(
    file: &InputPath,
    mut config: Config,
    profile: Option<&str>,
    inputs: &Inputs,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Config> {
    let files::Settings { values, start, profiles, default_profiles } = files::read(file, profile, inputs)?;
    let mut ignored = unread_keys(&values, config.is_lone);
    if !config.is_lone {
        contents::read(values.get("book"), start, &mut config, inputs, diagnostics)?;
        read_book(&values, &mut config, &mut ignored, inputs, diagnostics)?;
    }
    config.headers = values.headers();
    config.declared.profiles = profiles.into_iter().map(|name| (name, Vec::new())).collect();
    config.default_profiles = default_profiles;
    let variables = optional_file(&format!("{}{VARIABLES_FILE}", file.folder()), inputs)?;
    let of_folders = files::of_folders(file, &config.sources(), inputs)?;
    config.metadata = Arc::new(Metadata { variables, shared: values, of_folders, ignored });
    Ok(config)
}

/// A lone file needs none of this, as its front matter inherits every setting.
fn read_book(
    values: &Yaml,
    config: &mut Config,
    ignored: &mut Vec<Span>,
    inputs: &Inputs,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<()> {
    let get = |key: &str| match values.get("book").get(key) {
        Yaml::Nothing => values.setting(key),
        own => own,
    };
    let mut text = |key: &str| get(key).scalar(diagnostics).cloned();
    let path =
        |written: Spanned<String>| Ok(Spanned::new(inputs.resolve_link(&written).at(written.span)?, written.span));
    config.is_book = true;
    (config.title, config.subtitle, config.summary) = (text("title"), text("subtitle"), text("abstract"));
    (config.csl, config.like, config.paper) = (text("csl"), text("like"), text("papersize"));
    config.lang = text("lang").map(|lang| lang.value);
    config.reference_doc = text("reference-doc");
    config.macros = text("macros").map(path).transpose()?;
    match text("date") {
        Some(date) if is_changing_date(&date.value) => ignored.push(date.span),
        date => config.date = date.map(|date| date.value),
    }
    config.bibliography = get("bibliography").texts().into_iter().map(path).collect::<Result<_>>()?;
    config.fonts = get("fonts").texts().into_iter().map(path).collect::<Result<_>>()?;
    config.shared_counter = get("shared-counter").texts();
    config.number_sections = get("number-sections").flag(diagnostics);
    config.provenance = get("provenance").flag(diagnostics).unwrap_or(false);
    config.allow = get("allow").texts().iter().map(Code::of_warning).collect::<Result<_>>()?;

    // LaTeX and CSS have many sizes that the PDF here has not, so none of them is a mistake.
    let (mut of_layout, mut of_credits) = (Vec::new(), Vec::new());
    config.layout = LayoutSettings::read(|key| values.print_setting(key), &mut of_layout);
    config.credits = Credits::read(get, &mut of_credits);
    diagnostics.extend(of_credits.extract_if(.., |found| found.is_failure()));
    ignored.extend(of_layout.iter().chain(&of_credits).map(|found| found.span));
    Ok(())
}

/// The keys that a front matter cannot have, and that are not read.
fn unread_keys(values: &Yaml, is_lone: bool) -> Vec<Span> {
    let is_read = |(key, value): &(&Spanned<String>, &Yaml)| {
        let is_on = value.text().and_then(|text| boolean(&text.value)) == Some(true);
        is_lone || BOOK_KEYS.split(' ').any(|known| known == key.value) || is_on && ALWAYS_ON.contains(&&*key.value)
    };
    let of_project = values.get("project").entries().filter(|(key, _)| key.value != "type");
    let of_book = values.get("book").entries().filter(|entry| !is_read(entry));
    let of_site = values.entries().filter(|(key, _)| key.value == "website");
    of_project.chain(of_book).chain(of_site).map(|(key, _)| key.span).collect()
}
