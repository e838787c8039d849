//! The keys of a `{check}`.

use crate::blocks::table::COLUMNS;
use crate::diagnostic::Spanned;
use crate::document::body::{Field, Key, Keys, Map, Takes, takes};

#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    Table,
    Tally,
    Nothing,
}

pub const ALL: Keys = &[&SOURCE, &MODELS, &PUBLISHED, &WITHIN, &DIFFERS, &CLAIMS, &COLUMNS, &RENAME, &TALLY, &SHOW];

pub const SOURCE: Key<Spanned<String>> = Key::new("source", takes::MARKDOWN, "where the values were published");
pub const MODELS: Key<Field> =
    Key::new("models", takes::field("names"), "the columns' models; each row's expression calls its column's `model`");
pub const PUBLISHED: Key<Map> = Key::new(
    "published",
    takes::map("`expression: [values]`"),
    "a row, with a value for each model. Without `models`, a row has one value",
);
pub const WITHIN: Key<usize> =
    Key::new("within", takes::COUNT, "how many units of the last digit still count as close").default("0");
pub const DIFFERS: Key<Field> = Key::new(
    "differs",
    takes::field("`expression: excuse`, or one reason for all rows"),
    "why a row has a mismatch (@sec-checks-differs)",
)
.inner(EXCUSE);
pub const CLAIMS: Key<Vec<Field>> = Key::new(
    "claims",
    takes::list("conditions, each alone or as `wording: condition`"),
    "what must hold. One that names `model` must hold for every model",
);
pub const RENAME: Key<Map> = Key::new("rename", takes::map("`expression: Markdown`"), "labels for rows");
pub const TALLY: Key<bool> = Key::new("tally", takes::FLAG, "whether the report's tally counts this block")
    .otherwise("it does, unless the block explains a difference");
pub const SHOW: Key<Showing> = Key::new(
    "show",
    takes::choice(&[("table", Showing::Table), ("tally", Showing::Tally), ("none", Showing::Nothing)]),
    "the block's own comparison, the whole report's tally, or nothing",
)
.default("table");

/// One of the two numbers in a cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Estimate,
    Se,
}

const EXCUSE: Keys = &[&REASON, &COLUMN, &OF, &OURS];

pub const REASON: Key<Spanned<String>> = Key::new("reason", takes::MARKDOWN, "why the values differ");
pub const COLUMN: Key<Vec<Spanned<String>>> =
    Key::new("column", Takes::Value("models' names, or numbers", Field::texts), "the columns that it covers")
        .also(&["columns"])
        .otherwise("all");
pub const OF: Key<Part> =
    Key::new("of", takes::choice(&[("estimate", Part::Estimate), ("se", Part::Se)]), "the number that it covers")
        .otherwise("both");
pub const OURS: Key<Field> = Key::new(
    "ours",
    takes::field("a value for each of those columns"),
    "our own result, typed as a published value is; `none` if there is no result",
);
