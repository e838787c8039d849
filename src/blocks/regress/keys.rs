//! The keys of `{regress}`. Those that say how a model is estimated serve `{simulate}` too.

use crate::blocks::keys::{CONFIDENCE_LEVEL, fraction, showings};
use crate::document::body::{AnyKey, Field, Key, Keys, Takes, takes};
use crate::model::estimators::METHODS;
use crate::model::{Convention, Method, parse_convention};
use crate::syntax::Expr;

pub const FORMULA: Key<Expr> = Key::new("formula", takes::FORMULA, "the model, in R's notation");
pub const WEIGHTS: Key<Expr> = Key::new("weights", takes::EXPRESSION, "analytic weights");
pub const METHOD: Key<&Method> =
    Key::new("method", takes::choice(&METHOD_NAMES), "the estimator").default(METHODS[0].name);
pub const SE: Key<Expr> =
    Key::new("se", Takes::Value("a kind of standard errors", Field::expr), "how uncertainty is measured (@sec-errors)")
        .default("hc1");
pub const LIKE: Key<Option<&Convention>> = Key::new(
    "like",
    Takes::Value("a command, or `none`", |field| parse_convention(&field.text()?)),
    "the command whose small-sample conventions to follow (@sec-statistics-like)",
)
.otherwise("the chapter's or the project's");
pub const LEVEL: Key<f64> = Key::new("level", CONFIDENCE_LEVEL, "the confidence level").default("0.95");
pub const TOLERANCE: Key<f64> = Key::new(
    "tolerance",
    Takes::Value("a number between 0 and 1", |field| fraction(field, "the default is `1e-7`")),
    "a column is dropped as collinear when less than this share of it remains (@sec-numerics-least-squares)",
)
.default("1e-7");

pub const SHOW: Key<Vec<Showing>> = Key::new(
    "show",
    Takes::Value("any of `table`, `equation`, `interpretation` and `sample`; or `none`", |field| {
        showings(field, &SHOWINGS)
    }),
    "what to show, in order",
)
.otherwise("the table, and for one model its interpretation");

const METHOD_NAMES: [(&str, &Method); METHODS.len()] = {
    let mut names = [("", &METHODS[0]); METHODS.len()];
    let mut index = 0;
    while index < METHODS.len() {
        names[index] = (METHODS[index].name, &METHODS[index]);
        index += 1;
    }
    names
};

/// A block's `own` keys, those of any model, and each method's own.
pub const fn with_model_keys(own: Keys) -> [Keys; 2 + METHODS.len()] {
    const SHARED: Keys = &[&FORMULA, &WEIGHTS, &METHOD, &SE, &LIKE, &LEVEL, &TOLERANCE];
    let mut keys = [own; 2 + METHODS.len()];
    keys[1] = SHARED;
    let mut index = 0;
    while index < METHODS.len() {
        keys[2 + index] = METHODS[index].keys;
        index += 1;
    }
    keys
}

/// The keys that say how a model is estimated.
pub fn model_keys() -> Vec<&'static dyn AnyKey> {
    with_model_keys(&[]).concat()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    Table,
    Equation,
    Interpretation,
    Sample,
}

const SHOWINGS: [(&str, Showing); 4] = [
    ("table", Showing::Table),
    ("equation", Showing::Equation),
    ("interpretation", Showing::Interpretation),
    ("sample", Showing::Sample),
];
