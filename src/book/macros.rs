//! The macros that a chapter has before its text defines any.

use std::sync::Arc;

use crate::diagnostic::{At, Diagnostic, Result, Span, Spanned};
use crate::document::Document;
use crate::math::Macros;
use crate::project::{Config, Header, InputPath, Inputs};

pub struct StartingMacros {
    pub(super) of_project: Macros,
    /// The files of an article all have the same.
    pub(super) by_document: Vec<Macros>,
}

impl StartingMacros {
    pub fn read(
        config: &Config,
        documents: &[Arc<Document>],
        inputs: &Inputs,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> StartingMacros {
        let mut of_project = Macros::default();
        diagnostics
            .extend(config.headers.iter().filter_map(|header| read_header(header, inputs, &mut of_project).err()));
        if let Some(path) = &config.macros {
            diagnostics.extend(read_file(&path.value, inputs, &mut of_project).at(path.span).err());
        }
        let (article, others) = documents.split_at(article_files(config, documents));
        let mut by_document = Vec::new();
        for files in [article].into_iter().chain(others.chunks(1)) {
            let mut macros = of_project.clone();
            files.iter().for_each(|document| read_front_matter(document, inputs, &mut macros, diagnostics));
            by_document.extend(std::iter::repeat_n(macros, files.len()));
        }
        StartingMacros { of_project, by_document }
    }
}

/// How many of the first documents are the text of an article.
pub fn article_files(config: &Config, documents: &[Arc<Document>]) -> usize {
    if config.is_book { 0 } else { documents.iter().filter(|document| !document.is_deck).count() }
}

fn read_front_matter(document: &Document, inputs: &Inputs, macros: &mut Macros, diagnostics: &mut Vec<Diagnostic>) {
    // The setting has a warning already.
    document.front.headers.iter().for_each(|header| _ = read_header(header, inputs, macros));
    for written in &document.front.macros {
        let defined = if written.value.trim_start().starts_with('\\') {
            macros.define(&written.value, written.span)
        } else {
            inputs.resolve_link(written).and_then(|path| read_file(&path, inputs, macros))
        };
        diagnostics.extend(defined.at(written.span).err());
    }
}

fn read_file(path: &InputPath, inputs: &Inputs, macros: &mut Macros) -> Result<()> {
    let source = inputs.source(path)?;
    macros.define(&source.text, Span::new(source.id, 0..source.text.len()))
}

/// What Quarto would put into the head of a page or of a LaTeX document.
/// Only a file that is named and cannot be read is an error: the rest is code for LaTeX or for a browser.
fn read_header(header: &Header, inputs: &Inputs, macros: &mut Macros) -> Result<()> {
    let text = match header {
        Header::Text(text) => text.value.as_str().into(),
        Header::File(written) => {
            inputs.resolve_link(written).and_then(|path| inputs.source(&path)).at(written.span)?.text
        }
    };
    let (Header::Text(Spanned { span, .. }) | Header::File(Spanned { span, .. })) = header;
    // LaTeX runs in the folder of the file that has the setting, and most packages are not there.
    macros
        .define_from_header(&text, &mut |name| Some(inputs.source(&inputs.resolve(span.file, name).ok()?).ok()?.text));
    Ok(())
}
