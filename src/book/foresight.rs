//! Prepares the prose's formulas while the blocks run.
//!
//! It guesses, since results may still change a formula or hide it. A wrong guess is never looked up.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::macros::StartingMacros;
use crate::document::Document;
use crate::document::ast::{Block, BlockKind, Inline};
use crate::math::{self, Formula, Macros};

/// Shows each formula to `visit`, in order, until that says to stop.
pub fn prepare_formulas(
    documents: &[Arc<Document>],
    macros: &StartingMacros,
    visit: &mut dyn FnMut(&Formula) -> ControlFlow<()>,
) -> math::Cache {
    let mut cache = math::Cache::default();
    _ = documents.iter().zip(&macros.by_document).try_for_each(|(document, macros)| {
        Reader { cache: &mut cache, macros: macros.clone(), visit }.blocks(&document.blocks)
    });
    cache
}

struct Reader<'a> {
    cache: &'a mut math::Cache,
    macros: Macros,
    visit: &'a mut dyn FnMut(&Formula) -> ControlFlow<()>,
}

impl Reader<'_> {
    fn blocks(&mut self, blocks: &[Block]) -> ControlFlow<()> {
        blocks.iter().try_for_each(|block| match &block.kind {
            BlockKind::Paragraph(text) | BlockKind::Plain(text) => {
                text.iter().try_for_each(|inline| self.inline(inline))
            }
            BlockKind::Div(_, body) | BlockKind::Quote(body) => self.blocks(body),
            BlockKind::List { items, .. } => items.iter().try_for_each(|item| self.blocks(item)),
            _ => ControlFlow::Continue(()),
        })
    }

    /// Faults are reported when the chapter is resolved.
    fn inline(&mut self, inline: &Inline) -> ControlFlow<()> {
        match inline {
            Inline::Macro(definition) => _ = self.macros.define(&definition.value, definition.span),
            Inline::Math(math) => {
                let prepared = self.cache.prepare(&math.tex.value, math.tex.span, math.display, &mut self.macros);
                if let Some(formula) = prepared.ok().and_then(|prepared| prepared.formula) {
                    return (self.visit)(&formula);
                }
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}
