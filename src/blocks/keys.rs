//! The keys that several blocks take.

use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Field, Key, Keys, Map, Takes, takes};
use crate::syntax::Expr;

pub const DATA: Key<Spanned<String>> = Key::new("data", takes::NAME, "the data set")
    .otherwise("that of the block's models, or else the chapter's only `{data}` block");
pub const SUBSET: Key<Expr> =
    Key::new("subset", takes::EXPRESSION, "a condition that picks rows").otherwise("all rows");

pub const LABEL: Key<Spanned<String>> = Key::new(
    "label",
    takes::NAME,
    "`tbl-…` or `fig-…`, which gives the block's table or figure a number. `{plot fig-x}` does the same",
);
pub const CAPTION: Key<Spanned<String>> =
    Key::new("caption", takes::MARKDOWN, "the caption, with math, citations and inline values");
pub const NOTES: Key<Spanned<String>> =
    Key::new("notes", Takes::Value("Markdown, or a list of it", notes), "text under the table or figure");
pub const ECHO: Key<bool> = Key::new("echo", takes::FLAG, "shows the block's source as well").default("false");

/// The keys that choose a block's rows, and so bear on what it defines.
pub const ROW_KEYS: Keys = &[&DATA, &SUBSET];

/// The keys that the book sets around the block's first table or figure.
pub const FRAME_KEYS: Keys = &[&LABEL, &CAPTION, &NOTES, &ECHO];

pub const MODELS: Key<Map> = Key::new(
    "models",
    Takes::Value("`name: formula`, or `name:` with keys", |field| {
        field.map().map_err(|error| error.hint("each model needs a name, as in `short: y ~ x`"))
    }),
    "several models, in place of the block's name",
);
pub const EXTENDS: Key<Spanned<String>> =
    Key::new("extends", takes::NAME, "a model whose keys and data this one starts from");

pub const TITLE: Key<Spanned<String>> =
    Key::new("title", takes::MARKDOWN, "the column's heading; equal neighbours merge into one");

const TERMS: Takes<Vec<Spanned<String>>> = Takes::Value("terms", Field::texts);
pub const KEEP: Key<Vec<Spanned<String>>> = Key::new("keep", TERMS, "the coefficients to show, in order");
pub const DROP: Key<Vec<Spanned<String>>> = Key::new("drop", TERMS, "the coefficients to leave out");
pub const RENAME: Key<Map> = Key::new("rename", takes::map("`term: Markdown`"), "names for coefficients");

/// The keys that choose and name the coefficients of a table or a figure.
pub const SELECTION_KEYS: Keys = &[&KEEP, &DROP, &RENAME];

pub const CONFIDENCE_LEVEL: Takes<f64> =
    Takes::Value("a number between 0 and 1", |field| fraction(field, "write a 95 percent level as `0.95`"));

pub fn fraction(field: &Field, hint: &str) -> Result<f64> {
    match field.number()? {
        value if 0.0 < value && value < 1.0 => Ok(value),
        _ => Err(Code::InvalidValue.error("this must lie between 0 and 1").at(field.span).hint(hint)),
    }
}

/// A list of notes makes one paragraph.
fn notes(field: &Field) -> Result<Spanned<String>> {
    if !field.source().starts_with("- ") || !field.is_list() {
        return field.text();
    }
    let sentences: Vec<String> = field.texts()?.into_iter().map(|note| note.value).collect();
    Ok(Spanned::new(sentences.join(" "), field.span))
}

/// The value of a model's `show`: some of `choices`, in the order asked for and each once; or `none`.
pub fn showings<T: Copy + PartialEq>(field: &Field, choices: &[(&str, T)]) -> Result<Vec<T>> {
    if field.flag() == Ok(false) {
        return Ok(Vec::new());
    }
    let choices = Vec::from_iter(choices.iter().map(|&(name, showing)| (name, Some(showing))).chain([("none", None)]));
    let mut showings = Vec::new();
    for item in field.list()? {
        let showing = item.choice(&choices)?;
        if !showings.contains(&showing) {
            showings.push(showing);
        }
    }
    if showings.len() > 1 && showings.contains(&None) {
        return Err(Code::ConflictingKeys.error("`none` cannot be shown along with something else").at(field.span));
    }
    Ok(showings.into_iter().flatten().collect())
}
