//! Text that keeps an author's Markdown apart from text that must stay literal.

use crate::diagnostic::Spanned;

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

    pub fn markdown(source: Spanned<String>) -> Rich {
        Rich(vec![Run::Markdown(source)])
    }

    pub fn then(mut self, run: Run) -> Rich {
        self.0.push(run);
        self
    }
}
