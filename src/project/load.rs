//! Finds a project's settings: in `repgen.toml`, in `_quarto.yml`, or nowhere for a lone file.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::config::{Config, ContentsEntry};
use super::inputs::Inputs;
use super::location::CONFIG_FILE;
use super::metadata::{Metadata, VARIABLES_FILE, optional_file};
use super::quarto;
use crate::diagnostic::{Code, Diagnostic, FileId, Result, Span, Spanned};

impl Config {
    /// Fails when no book can be made of the settings; lesser errors go to `diagnostics`.
    pub fn load(inputs: &Inputs, profile: Option<&str>, diagnostics: &mut Vec<Diagnostic>) -> Result<Config> {
        let location = inputs.location();
        let name = location.folder.file_name().map_or("book".into(), |name| name.to_string_lossy().into_owned());
        let mut bare = Config { name, ..Config::default() };
        if let Some(file) = &location.lone_file {
            let contents = vec![ContentsEntry::Chapter(Spanned::new(file.clone(), Span::NOWHERE))];
            bare = Config { name: file.stem().to_owned(), contents, is_lone: true, ..bare };
        }
        let config = if let Some(file) = location.quarto_file() {
            // Asking for it lets a watcher see it take over.
            _ = inputs.source(&inputs.resolve(FileId::NOWHERE, CONFIG_FILE)?);
            quarto::read(&file, bare, profile, inputs, diagnostics)?
        } else {
            let config = if bare.is_lone { bare } else { Config::of_toml(bare.name, inputs, profile, diagnostics)? };
            let metadata = Metadata { variables: optional_file(VARIABLES_FILE, inputs)?, ..Metadata::default() };
            Config { metadata: Arc::new(metadata), ..config }
        };
        check_sources(&config).map(|()| config)
    }
}

fn check_sources(config: &Config) -> Result<()> {
    let mut stems: BTreeMap<String, Span> = BTreeMap::new();
    for Spanned { value: path, span } in &config.sources() {
        if !path.is_markdown() && path.extension() != "rmd" {
            return Err(Code::InvalidValue
                .error(format!("`{path}` is not a source file"))
                .at(*span)
                .hint("sources end in `.md`, `.qmd` or `.Rmd`"));
        }
        // Some file systems ignore letter case.
        if let Some(first) = stems.insert(config.stem_of(path).to_lowercase(), *span) {
            return Err(Code::Duplicate
                .error(format!("two sources would both become `{}.html`", config.stem_of(path)))
                .at(*span)
                .related(first, "the other one")
                .hint("rename one of them"));
        }
    }
    Ok(())
}
