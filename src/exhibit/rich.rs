//! Text that keeps an author's Markdown apart from text that must stay literal.

use crate::diagnostic::Spanned;
use crate::document::{ast, parse_phrase};
use crate::math;
use crate::words::{Piece, pieces};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rich(pub Vec<Run>);

#[derive(Clone, Debug, PartialEq)]
pub enum Run {
    /// Never parsed again: anything from data goes here.
    Text(String),
    Emphasis(String),
    Strong(String),
    Code(String),
    /// TeX that repgen wrote.
    Math(String),
    /// What the author typed, with math, citations and inline values.
    Markdown(Spanned<String>),
}

impl Rich {
    pub fn text(text: impl Into<String>) -> Rich {
        Rich(vec![Run::Text(text.into())])
    }

    pub fn code(text: impl ToString) -> Rich {
        Rich(vec![Run::Code(text.to_string())])
    }

    pub fn markdown(source: Spanned<String>) -> Rich {
        Rich(vec![Run::Markdown(source)])
    }

    /// A phrase of the catalogue, with each of its slots filled by name.
    pub fn fill(phrase: &str, slots: &[(&str, Rich)]) -> Rich {
        let runs = pieces(phrase).into_iter().flat_map(|piece| match piece {
            Piece::Text(text) => vec![Run::Text(text.into())],
            Piece::Slot(slot) => {
                slots.iter().filter(|(name, _)| *name == slot).flat_map(|(_, rich)| rich.0.clone()).collect()
            }
        });
        Rich(runs.collect())
    }

    pub fn then(mut self, run: Run) -> Rich {
        self.0.push(run);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The words without their markup, and formulas as near as plain characters come.
    pub fn plain(&self) -> String {
        let words = |run: &Run| match run {
            Run::Text(text) | Run::Emphasis(text) | Run::Strong(text) | Run::Code(text) => text.clone(),
            Run::Math(tex) => math::plain_tex(tex),
            Run::Markdown(source) => {
                let [before, after] = outer_spaces(&source.value);
                format!("{before}{}{after}", plain_inlines(&parse_phrase(&source.value, source.span).0))
            }
        };
        self.0.iter().map(words).collect()
    }
}

/// The space at each end of some Markdown. Parsing drops it, but it parts the run from its neighbours.
pub fn outer_spaces(markdown: &str) -> [&'static str; 2] {
    [markdown.starts_with(' '), markdown.trim_start().ends_with(' ')].map(|has_space| if has_space { " " } else { "" })
}

fn plain_inlines(inlines: &[ast::Inline]) -> String {
    let words = |inline: &ast::Inline| match inline {
        ast::Inline::Math(formula) => math::plain_tex(&formula.tex.value),
        ast::Inline::Styled(_, inner) => plain_inlines(inner),
        other => ast::plain_text(std::slice::from_ref(other)),
    };
    inlines.iter().map(words).collect()
}
