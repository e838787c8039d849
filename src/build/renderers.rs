//! Runs several formats' renderers side by side.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::output::Rendered;
use crate::book::{StartingMacros, prepare_formulas};
use crate::diagnostic::{Diagnostic, FileId};
use crate::document::Document;
use crate::math;
use crate::render::{Format, RenderContext, Renderer};

pub struct Renderers(Vec<(&'static str, Box<dyn Renderer>)>);

impl Renderers {
    pub fn new(formats: impl IntoIterator<Item = &'static Format>) -> Renderers {
        Renderers(formats.into_iter().map(|format| (format.spec.name, (format.renderer)())).collect())
    }

    /// Gets ahead with the documents' formulas on another core, for as long as `work` takes.
    pub fn foresee_during<T>(
        &mut self,
        documents: &[Arc<Document>],
        macros: &StartingMacros,
        work: impl FnOnce() -> T,
    ) -> (T, math::Cache) {
        let (is_done, mut formulas) = (AtomicBool::new(false), math::Cache::default());
        let outcome = rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                formulas = prepare_formulas(documents, macros, &mut |formula| {
                    // A display must wait for its numbers.
                    if !formula.is_display() {
                        self.0.iter_mut().for_each(|(_, renderer)| renderer.foresee(formula));
                    }
                    if is_done.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
            });
            let outcome = work();
            is_done.store(true, Ordering::Relaxed);
            outcome
        });
        (outcome, formulas)
    }

    /// `diagnostics` has those of the earlier stages.
    pub fn render(&mut self, context: &RenderContext, diagnostics: &mut Vec<Diagnostic>) -> Vec<Rendered> {
        let outcomes = self.0.par_iter_mut().with_max_len(1).map(|(format, renderer)| {
            let mut found = Vec::new();
            (Rendered { format, files: renderer.render(context, &mut found) }, found)
        });
        let (rendered, found): (Vec<Rendered>, Vec<Vec<Diagnostic>>) = outcomes.unzip();
        // In a book with errors, a complaint with no place in the sources only repeats one of them.
        let has_errors = diagnostics.iter().any(Diagnostic::is_failure);
        diagnostics
            .extend(found.into_iter().flatten().filter(|found| !has_errors || found.span.file != FileId::NOWHERE));
        rendered
    }
}
