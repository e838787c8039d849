//! The keys of `{interpret}`.

use crate::blocks::keys::showings;
use crate::diagnostic::Spanned;
use crate::document::body::{Field, Key, Keys, Map, Takes, takes};

pub const KEYS: Keys = &[&MODELS, &VARIABLES, &AT, &COMPARE, &SHOW];

pub const MODELS: Key<Vec<Spanned<String>>> =
    Key::new("model", takes::NAMES, "the model, or several to compare; a body that is only names stands for this key")
        .also(&["models"]);
pub const VARIABLES: Key<Vec<Spanned<String>>> =
    Key::new("variables", Takes::Value("names, or `all`", Field::texts), "the variables to speak of, in order")
        .otherwise("the model's subject");
const VALUES: Takes<Map> = takes::map("`variable: value`");
pub const AT: Key<Map> =
    Key::new("at", VALUES, "values in place of the typical ones. Lists give each combination, up to 24");
pub const COMPARE: Key<Field> =
    Key::new("compare", takes::field("`from` and `to`"), "one difference, between two groups").inner(&[&FROM, &TO]);
pub const FROM: Key<Map> = Key::new("from", VALUES, "in `compare`, the first group");
pub const TO: Key<Map> = Key::new("to", VALUES, "in `compare`, the second group");
pub const SHOW: Key<Vec<Showing>> = Key::new(
    "show",
    Takes::Value("`interpretation`, `equation`, both, or `none`", |field| showings(field, &SHOWINGS)),
    "what to show, in order. An equation shows up to 24 terms",
)
.default("interpretation");

#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    Interpretation,
    Equation,
}

const SHOWINGS: [(&str, Showing); 2] = [("interpretation", Showing::Interpretation), ("equation", Showing::Equation)];
