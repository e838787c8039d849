//! The PDF, through Typst.
//!
//! Each chapter is written as a Typst file of calls to the functions in `templates/typst/`, with all text in strings.

mod ahead;
mod authored;
mod decks;
mod files;
mod floats;
mod fonts;
mod glyphs;
mod origin;
mod overflow;
mod sources;
mod spec;
mod world;
mod writer;

use typst::diag::SourceResult;
use typst::foundations::Smart;
use typst_layout::PagedDocument;
use typst_pdf::PdfOptions;

use self::fonts::Fonts;
use self::world::World;
use super::format::{Format, OutputFile, RenderContext, Renderer};
use super::math;
use crate::book::tree::Book;
use crate::diagnostic::{Code, Diagnostic};
use crate::math::Formula;
use crate::project::Templates;

pub const FORMAT: Format = Format { spec: spec::SPEC, renderer, is_slow: true };

/// The fonts and Typst's library are made ready while the blocks run.
fn renderer() -> Box<dyn Renderer> {
    rayon::spawn(|| {
        fonts::prepare_embedded();
        world::prepare_library();
    });
    Box::new(Cache::default())
}

/// Keeps fonts and Typst's work between builds.
#[derive(Default)]
pub struct Cache {
    fonts: Option<Fonts>,
    parsed: world::Parsed,
    has_run: bool,
}

impl Renderer for Cache {
    fn foresee(&mut self, formula: &Formula) {
        _ = math::typst::inline(formula);
    }

    fn render(&mut self, context: &RenderContext, diagnostics: &mut Vec<Diagnostic>) -> Vec<OutputFile> {
        let RenderContext { book, templates, .. } = context;
        let mut found = Vec::new();
        let options = PdfOptions { creator: Smart::Custom(Some("repgen".into())), ..PdfOptions::default() };
        let decks: Vec<Book> = book.decks.iter().map(|deck| decks::alone(deck, book)).collect();
        let mut files = Vec::new();
        for book in [book].into_iter().chain(&decks).filter(|book| !book.chapters.is_empty()) {
            let bytes = self.typeset(book, templates, &mut found, |document| typst_pdf::pdf(document, &options));
            files.extend(
                spec::SPEC.main_file_of(&book.name).zip(bytes).map(|(path, bytes)| OutputFile::new(path, bytes)),
            );
        }
        // Forgets whatever the last two builds did not use.
        if std::mem::replace(&mut self.has_run, true) {
            comemo::evict(2);
        }
        let has_failed = found.iter().any(Diagnostic::is_failure);
        diagnostics.append(&mut found);
        if has_failed { Vec::new() } else { files }
    }
}

/// For a build with no PDF, since only typesetting tells what a slide can hold.
pub fn crowded_slides(RenderContext { book, templates, .. }: &RenderContext) -> Vec<Diagnostic> {
    let (mut cache, mut found) = (Cache::default(), Vec::new());
    for deck in &book.decks {
        cache.typeset(&decks::alone(deck, book), templates, &mut found, |_| Ok(()));
    }
    found.retain(|diagnostic| diagnostic.code == Code::CrowdedSlide);
    found
}

impl Cache {
    /// Lays the book out, and hands its pages to `export`. `None` after an error.
    pub fn typeset<T>(
        &mut self,
        book: &Book,
        templates: &Templates,
        diagnostics: &mut Vec<Diagnostic>,
        export: impl FnOnce(&PagedDocument) -> SourceResult<T>,
    ) -> Option<T> {
        let known = self.fonts.take().filter(|fonts| fonts.are_for(&book.fonts));
        let (fonts, ()) = rayon::join(|| known.unwrap_or_else(|| Fonts::load(&book.fonts)), world::prepare_library);
        let fonts = self.fonts.insert(fonts);
        diagnostics.extend(fonts.errors(&book.fonts));

        let files = sources::write(book, templates, fonts, diagnostics)?;
        let job = authored::job(&files).start();
        job.proceed().map_err(|error| diagnostics.push(error)).ok()?;
        let deck = book.chapters.first().filter(|chapter| chapter.is_deck);
        // Chapters and slides are laid out side by side as it is, and a rebuild has little to do.
        let is_one_long_run = book.is_article && deck.is_none() && self.parsed.is_empty();
        let world = World::new(&files, fonts, &mut self.parsed);
        let compiled = if is_one_long_run { ahead::compile(&world) } else { typst::compile(&world) };
        let exported = compiled.output.and_then(|document| {
            let document = if book.chapters.iter().any(floats::has_any) { floats::lift(&document) } else { document };
            let check = || match deck.map(|deck| decks::crowded_slides(deck, &document)) {
                // Their small type needs no second warning.
                Some(crowded) if !crowded.is_empty() => crowded,
                _ => overflow::warnings(&document, &world),
            };
            let mut warnings = Vec::new();
            let exported = rayon::in_place_scope(|scope| {
                scope.spawn(|_| warnings = [glyphs::missing(&document, &files, fonts), check()].concat());
                export(&document)
            });
            diagnostics.extend(warnings);
            exported
        });
        let problems = compiled.warnings.iter().chain(exported.as_ref().err().into_iter().flatten());
        diagnostics.extend(problems.filter_map(|problem| origin::translate(problem, &world)));
        exported.ok()
    }
}
