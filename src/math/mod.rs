//! TeX formulas made ready for every format: macros, environments, labels and tags, and then a tree.

mod color;
mod commands;
mod expand;
mod grid;
mod header;
mod leniency;
mod literal;
mod macros;
mod packages;
mod parser;
mod pieces;
pub(crate) mod plain;
mod rows;
#[cfg(test)]
mod tests;
mod token;
pub mod tree;
mod vocabulary;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use color::{hex, rgb};
pub use literal::{inline_value, literal};
pub use macros::Macros;
pub(crate) use packages::package_command;
pub(crate) use parser::{Markup, NUMBER_SLOT};
pub use pieces::{Baseline, Piece};
pub use rows::RowMarks;
pub(crate) use rows::unnumbered as inner_environment;

use crate::diagnostic::{Code, Result, Span};

/// A formula with its macros expanded and no position, so that it can key a cache. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Formula {
    tex: Arc<str>,
    is_display: bool,
    written: Option<Arc<Written>>,
}

/// A formula as it was typed.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Written {
    pub tex: String,
    /// Each macro that it leads to, with its definition as TeX.
    pub macros: Vec<(String, Arc<str>)>,
}

impl Formula {
    /// As TeX that needs none of the project's macros.
    pub fn tex(&self) -> &str {
        &self.tex
    }

    /// `None` if it depends on more than its macros' definitions, as it does on a colour or on a `\let`.
    pub(crate) fn written(&self) -> Option<&Written> {
        self.written.as_deref()
    }

    pub(crate) fn is_display(&self) -> bool {
        self.is_display
    }

    /// With several [`Prepared::rows`], the tree ends in an array of as many rows.
    pub(crate) fn parse(&self) -> Result<tree::List> {
        parser::parse(&self.tex, self.is_display)
    }

    /// `rows` is the number of [`Prepared::rows`].
    pub(crate) fn markup(&self, rows: usize) -> Result<Markup> {
        parser::markup(&self.tex, self.is_display, rows)
    }
}

#[derive(Clone, Debug)]
pub struct Prepared {
    /// `None` when the text held only definitions.
    pub formula: Option<Formula>,
    /// One for each row that can bear a number: a single one for `aligned` or a plain display, none inline.
    pub rows: Vec<RowMarks>,
}

/// Takes definitions out of `tex` into `macros`, expands them, and extracts `\label`, `\tag` and `\nonumber`. It is
/// quick: it finds unknown commands and unbalanced groups, and other errors wait for a renderer. They point into the
/// formula when `span` is as long as `tex`.
pub fn prepare(tex: &str, span: Span, display: bool, macros: &mut Macros) -> Result<Prepared> {
    check_percent_signs(tex).map_err(|error| error.at(span))?;
    let (tokens, used) = expand::expand(token::tokenize(tex, span), macros)?;
    let written = used.map(|macros| Arc::new(Written { tex: tex.into(), macros }));
    let extracted = rows::extract_marks(tokens)?;
    let is_marked = extracted.rows.iter().any(|row| row.label.is_some() || row.tag.is_some());
    if is_marked && !display {
        return Err(Code::Math
            .error("an inline formula cannot have a `\\label` or a `\\tag`")
            .at(span)
            .hint("display it, between `$$` and `$$`"));
    }
    let tex = extracted.tex.as_str();
    let formula = (is_marked || !tex.is_empty()).then(|| Formula { tex: tex.into(), is_display: display, written });
    let rows = if display && formula.is_some() { extracted.rows } else { Vec::new() };
    Ok(Prepared { formula, rows })
}

/// Spares [`prepare`] the formulas that it has met under the same macros.
#[derive(Default)]
pub struct Cache(FxHashMap<(String, bool), (Macros, Prepared)>);

impl Cache {
    pub fn prepare(&mut self, tex: &str, span: Span, display: bool, macros: &mut Macros) -> Result<Prepared> {
        let key = (tex.to_owned(), display);
        if let Some((_, prepared)) = self.0.get(&key).filter(|(known, _)| known.is_clone_of(macros)) {
            return Ok(prepared.clone());
        }
        let before = macros.clone();
        let prepared = prepare(tex, span, display, macros)?;
        if before.is_clone_of(macros) {
            self.0.insert(key, (before, prepared.clone()));
        }
        Ok(prepared)
    }
}

/// The formula in plain characters, for titles, search, bookmarks and CSV.
pub fn plain_text(formula: &Formula) -> String {
    formula.parse().map_or_else(|_| formula.tex().to_owned(), |tree| plain::text(&tree))
}

/// Like [`plain_text`], for TeX that uses no macro. Other TeX stays as typed.
pub fn plain_tex(tex: &str) -> String {
    parser::parse(tex, false).map_or_else(|_| tex.to_owned(), |tree| plain::text(&tree))
}

/// Like [`plain_tex`], but with the italics and scripts that a figure's text can have.
pub fn pieces(tex: &str) -> Vec<Piece> {
    parser::parse(tex, false).map_or_else(|_| vec![Piece::upright(tex, Baseline::Normal)], |tree| pieces::of(&tree))
}

/// A `%` that was meant to be seen would hide the rest of its line.
fn check_percent_signs(tex: &str) -> Result<()> {
    for line in tex.lines().filter(|line| line.contains('%') && !line.contains("\\verb")) {
        let is_escaped = |at: usize| (at - line[..at].trim_end_matches('\\').len()) % 2 == 1;
        let Some((at, _)) = line.match_indices('%').find(|(at, _)| !is_escaped(*at)) else { continue };
        if !tex.contains('\n') || line[..at].ends_with(|last: char| last.is_ascii_digit()) {
            return Err(Code::Math
                .error("`%` would hide the rest of this formula's line")
                .hint("write `\\%` for a percent sign; a comment needs a space before it and a line end after it"));
        }
    }
    Ok(())
}
