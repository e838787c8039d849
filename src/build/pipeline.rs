//! From source files to the bytes of each format.

use std::sync::Arc;

use super::allowed::Allowed;
use super::output::{Edition, Rendered};
use super::parameters::Choice;
use super::renderers::Renderers;
use crate::book::{BuildFormats, Manuscript, StartingMacros};
use crate::control::guard::{self, Job, Running};
use crate::control::{Control, DEFAULT_MEMORY_BUDGET};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::engine::{self, Results, Work};
use crate::model::{Convention, parse_convention};
use crate::project::{Config, InputPath, Inputs, Templates, fingerprint, unlisted};
use crate::render::{FORMATS, Format, RenderContext, journal, pdf, results, tex};
use crate::{book, document, provenance};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub formats: Vec<&'static Format>,
    /// Overrides the project's memory budget.
    pub memory: Option<u64>,
    pub choice: Choice,
}

impl Options {
    /// The formats that a watcher leaves to the background.
    pub fn slow_formats(&self) -> Vec<&'static Format> {
        self.formats.iter().copied().filter(|format| format.is_slow).collect()
    }
}

/// Builds one project, again and again, redoing only what changed.
pub struct Builder {
    pub inputs: Arc<Inputs>,
    memory: Option<u64>,
    formats: BuildFormats,
    pub(super) choice: Choice,
    /// Whether decks are typeset only to find their crowded slides, as no PDF is asked for.
    measures_slides: bool,
    control: Control,
    documents: document::Cache,
    engine: engine::Cache,
    book: book::Cache,
    described: results::Cache,
    renderers: Renderers,
}

/// A project with its blocks run.
pub struct Analysis<'a, 'r> {
    pub results: &'a Results<'r>,
    pub inputs: &'a Inputs,
    pub choice: &'a Choice,
    /// Every result, hidden or not.
    pub tree: &'a results::Tree,
}

#[derive(Default)]
pub struct Built {
    pub rendered: Vec<Rendered>,
    pub edition: Edition,
    pub diagnostics: Vec<Diagnostic>,
    /// Already taken out of `diagnostics`; kept for a caller that renders later.
    pub allowed: Allowed,
    pub work: Work,
    /// Sources in a book's folder that are no part of it.
    pub unlisted: Vec<InputPath>,
    /// For a caller that renders the slow formats later.
    pub context: Option<RenderContext>,
}

impl Builder {
    pub fn new(inputs: impl Into<Arc<Inputs>>, options: Options, control: Control) -> Builder {
        let inputs: Arc<Inputs> = inputs.into();
        let known = FORMATS.iter().map(|format| &format.spec).collect();
        let formats = BuildFormats::new(known, &options.formats.iter().map(|format| &format.spec).collect());
        let mut rendered_now = options.formats.clone();
        rendered_now.retain(|format| !(format.is_slow && inputs.is_watching()));
        if options.formats.iter().any(|format| format.spec.has_text()) {
            rendered_now.push(&journal::FORMAT);
        }
        let measures_slides = !inputs.is_watching() && !formats.published.contains(pdf::FORMAT.spec.name);
        Builder {
            inputs,
            choice: options.choice,
            measures_slides,
            memory: options.memory,
            formats,
            control,
            documents: document::Cache::default(),
            engine: engine::Cache::default(),
            book: book::Cache::default(),
            described: results::Cache::default(),
            renderers: Renderers::new(rendered_now),
        }
    }

    /// Builds every format asked for, but a watcher's slow ones. `inspect` sees the results while they exist.
    /// Call `Inputs::begin_build` between builds.
    pub fn build(&mut self, inspect: impl FnOnce(&Analysis, &mut Vec<Diagnostic>)) -> Built {
        let mut built = Built::default();
        let whole = Job::at(0, "this project", Span::NOWHERE).start();
        match self.assemble(&mut built, &whole, inspect) {
            Ok(context) => {
                built.rendered = self.renderers.render(&context, &mut built.diagnostics);
                if self.measures_slides {
                    built.diagnostics.extend(pdf::crowded_slides(&context));
                }
                built.unlisted = unlisted(&self.inputs);
                built.context = Some(context);
            }
            Err(error) => built.diagnostics.push(error),
        }
        built.allowed.remove_from(&mut built.diagnostics);
        if built.context.is_some() && !self.control.is_cancelled() {
            let is_clean = !built.diagnostics.iter().any(Diagnostic::is_failure);
            let files: Vec<_> = self.inputs.data_files().into_iter().map(|file| file.path).collect();
            built.work = self.engine.finish(is_clean.then_some(&files));
        }
        built
    }

    fn assemble(
        &mut self,
        built: &mut Built,
        whole: &Running,
        inspect: impl FnOnce(&Analysis, &mut Vec<Diagnostic>),
    ) -> Result<RenderContext> {
        let (inputs, diagnostics) = (&*self.inputs, &mut built.diagnostics);
        let config = Config::load(inputs, self.choice.profile.as_deref(), diagnostics)?;
        self.control.memory_budget = guard::begin_build(self.memory.or(config.memory).unwrap_or(DEFAULT_MEMORY_BUDGET));

        let documents = self.documents.load(&config, inputs);
        diagnostics.extend(documents.iter().flat_map(|document| document.diagnostics.clone()));
        built.allowed = Allowed::new(&config, &documents);
        let templates = Templates::load(inputs, &book::language(&config, &documents), diagnostics)?;

        whole.proceed()?;
        let conventions = conventions(&config, &documents, diagnostics);
        let parameters = self.choice.parameters(&config, &documents, diagnostics)?;
        let macros = StartingMacros::read(&config, &documents, inputs, diagnostics);
        let (results, formulas) = self.renderers.foresee_during(&documents, &macros, || {
            Results::run(&documents, inputs, &templates, &parameters, conventions, &self.control, &mut self.engine)
        });
        diagnostics.extend(results.diagnostics());
        self.control.proceed()?;

        let write = |listed: &[book::Listed]| provenance::appendix(&results, inputs, listed, &self.choice.flags());
        let has_appendix = config.provenance
            || !config.is_book && documents.iter().any(|document| document.front.provenance && !document.is_deck);
        let appendix = has_appendix.then_some(&write as book::AppendixWriter);
        let manuscript = Manuscript {
            config: &config,
            documents: &documents,
            macros: &macros,
            results: &results,
            inputs,
            formats: &self.formats,
            profile: self.choice.profile.as_deref(),
            is_of_roster: self.choice.student.is_some(),
        };
        let book = self.book.assemble(&manuscript, formulas, appendix, diagnostics);
        built.edition = Edition {
            fingerprint: fingerprint((inputs.fingerprint(), &self.choice)),
            stems: results.stems().map(String::from).collect(),
        };
        let tree = results::tree(&results, &mut self.described);
        inspect(&Analysis { results: &results, inputs, choice: &self.choice, tree: &tree }, diagnostics);
        let values =
            if book.formats.contains(tex::FORMAT.spec.name) { tex::printed_values(&results) } else { Vec::new() };
        let results = tree.published(&results);
        Ok(RenderContext { book, templates, results, values })
    }
}

/// Each chapter's own `like`, or else the project's.
fn conventions(
    config: &Config,
    documents: &[Arc<document::Document>],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Option<&'static Convention>> {
    let mut read = |typed| parse_convention(typed).map_err(|error| diagnostics.push(error)).ok().flatten();
    let of_project = config.like.as_ref().and_then(&mut read);
    documents.iter().map(|document| document.front.like.as_ref().map_or(of_project, &mut read)).collect()
}
