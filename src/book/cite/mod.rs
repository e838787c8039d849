//! Citations and the bibliography, through hayagriva. Nothing is read until something is cited.

mod adapt;
mod bibtex;
mod cluster;
mod csl_json;
mod disambiguate;
mod entry;
mod fields;
mod jobs;
mod library;
mod locator;
mod markup;
mod names;
mod render;
mod style;
mod tex;
mod text;
mod typography;
mod works;

use std::sync::Arc;

pub use cluster::{ChapterCitations, Citations, Cluster, Item, Piece, Rendered};
pub use fields::Language;
use indexmap::IndexSet;
pub use locator::take_locator;

use crate::book::tree::Work;
use crate::diagnostic::{At, Code, Diagnostic, Severity, Spanned};
use crate::document::Document;
use crate::project::{Config, InputPath, Inputs};
use cluster::Request;
use jobs::Jobs;
use library::{File, Library};
use style::Style;

#[derive(Default)]
pub struct Cache {
    library: Library,
    /// Whether a bibliography file could not be read, so that no key can be called wrong.
    is_incomplete: bool,
    style: Option<Style>,
    rendered: Option<(Request, Arc<Citations>)>,
    jobs: Jobs,
}

impl Cache {
    /// `chapters` are each chapter's stem and citations.
    pub fn settle(
        &mut self,
        config: &Config,
        documents: &[Arc<Document>],
        chapters: &[(&str, &[Cluster])],
        language: &Language,
        inputs: &Inputs,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Arc<Citations> {
        let citing: Vec<_> = chapters.iter().filter(|(_, clusters)| !clusters.is_empty()).collect();
        let uncited: Vec<&Spanned<String>> = documents.iter().flat_map(|document| &document.front.nocite).collect();
        if citing.is_empty() && uncited.is_empty() {
            return Arc::default();
        }
        let files = self.read_files(config, documents, inputs, diagnostics);
        if !self.library.is_of(&files, language) {
            (self.library, self.rendered, self.jobs) = (Library::new(files, language), None, Jobs::default());
        }
        diagnostics.extend(self.library.unreadable.iter().cloned());
        self.is_incomplete |= !self.library.unreadable.is_empty();
        let uncited = self.uncited_keys(&uncited, diagnostics);
        let cited = citing.iter().flat_map(|(_, clusters)| *clusters).flat_map(Cluster::keys);
        self.library.load(&cited.chain(uncited.iter().map(String::as_str)).collect(), diagnostics);
        if self.library.keys().next().is_none() {
            return Arc::default();
        }

        let name = config.csl.as_ref().or_else(|| documents.iter().find_map(|document| document.front.csl.as_ref()));
        let choice = style::choose(name, &language.tag, inputs, diagnostics);
        if self.style.take_if(|style| style.choice != choice).is_some() {
            (self.rendered, self.jobs) = (None, Jobs::default());
        }
        let style = self.style.get_or_insert_with(|| Style::load(choice));
        diagnostics.extend(style.problem.clone().zip(name).map(|(problem, name)| problem.at(name.span)));

        // Footnotes come and go with every edit, and most styles do not care.
        let cluster =
            |cluster: &Cluster| Cluster { note: if style.uses_notes() { cluster.note } else { 0 }, ..cluster.clone() };
        let chapters = citing.iter().map(|(stem, clusters)| (stem.to_string(), clusters.iter().map(cluster).collect()));
        let request = Request { chapters: chapters.collect(), uncited };
        self.rendered.take_if(|(known, _)| *known != request);
        let (_, citations) = self.rendered.get_or_insert_with(|| {
            let citations = Arc::new(self.jobs.render(&request, &self.library, style));
            (request, citations)
        });
        citations.clone()
    }

    fn read_files(
        &mut self,
        config: &Config,
        documents: &[Arc<Document>],
        inputs: &Inputs,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<File> {
        let written = documents.iter().flat_map(|document| &document.front.bibliography);
        let paths = config.bibliography.iter().map(|path| (Ok(path.value.clone()), path.span));
        let mut seen = IndexSet::<InputPath>::new();
        let mut files = Vec::new();
        self.is_incomplete = false;
        for (path, span) in paths.chain(written.map(|written| (inputs.resolve_link(written), written.span))) {
            if path.as_ref().is_ok_and(|path| !seen.insert(path.clone())) {
                continue;
            }
            let source = path.and_then(|path| match path.extension().as_str() {
                "ris" | "xml" => Err(Code::Bibliography
                    .error("a bibliography must be BibTeX, BibLaTeX, CSL-JSON or CSL-YAML")
                    .hint("export it from your reference manager as a .bib file")),
                extension => Ok(File { source: inputs.source(&path)?, is_csl: csl_json::is_csl(extension) }),
            });
            self.is_incomplete |= source.is_err();
            files.extend(source.at(span).map_err(|error| diagnostics.push(error)));
        }
        files
    }

    fn uncited_keys(&self, written: &[&Spanned<String>], diagnostics: &mut Vec<Diagnostic>) -> Vec<String> {
        let unknown = written.iter().filter(|key| key.value != "*" && self.lacks(&key.value));
        diagnostics.extend(unknown.map(|key| self.unknown(&key.value, true, usize::MAX).at(key.span)));
        match written.iter().any(|key| key.value == "*") {
            true => self.library.keys().map(String::from).collect(),
            false => written.iter().map(|key| key.value.clone()).collect(),
        }
    }

    /// Those that were last settled.
    pub fn works(&self) -> Vec<Work> {
        self.style.as_ref().map(|style| works::works(&self.jobs.works, &self.library, style)).unwrap_or_default()
    }

    pub fn lacks(&self, key: &str) -> bool {
        !self.is_incomplete && !self.library.has(key)
    }

    /// A suggestion is sought among the first `searched` keys.
    pub fn unknown(&self, key: &str, in_brackets: bool, searched: usize) -> Diagnostic {
        const ESCAPE: &str = "write `\\@` for an at sign that cites nothing";
        if self.library.has_files() {
            let error = Code::Bibliography.error(format!("the bibliography has no `{key}`"));
            let error = error.suggest(key, self.library.keys().take(searched));
            return if in_brackets { error } else { error.hint(ESCAPE) };
        }
        // With no bibliography, a bare @name may well be someone's handle.
        let severity = if in_brackets { Severity::Error } else { Severity::Warning };
        Diagnostic::new(severity, Code::NoBibliography, format!("`@{key}` is a citation, but there is no bibliography"))
            .hint("name a .bib file with `bibliography`, in the front matter or in repgen.toml")
            .hint(ESCAPE)
    }
}
