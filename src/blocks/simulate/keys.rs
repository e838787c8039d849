//! The keys of `{simulate}`.

use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Field, Key, Map, Takes, takes};

pub const N: Key<Vec<usize>> = Key::new("n", Takes::Value("whole numbers", sizes), "the sample size, or several")
    .otherwise("the rows of `sample` or `data`");
pub const REPS: Key<usize> =
    Key::new("reps", Takes::Value("a whole number", at_least_one), "replications at each size").default("1000");
pub const SEED: Key<Field> =
    Key::new("seed", takes::field("a whole number, or a parameter"), "fixes the draws").default("1");
pub const SAMPLE: Key<Spanned<String>> =
    Key::new("sample", takes::NAME, "a data set whose rows are drawn with replacement");
pub const DRAW: Key<Map> = Key::new(
    "draw",
    takes::map("`name: expression`"),
    "columns, made in order from draws and earlier columns. The name `x1..x50` makes fifty",
);
pub const MODELS: Key<Map> =
    Key::new("models", takes::map("`name: formula` or `name: keys`"), "models that only this block sees");
pub const RECORD: Key<Map> =
    Key::new("record", takes::map("`name: expression`"), "numbers or logical values to keep from each replication");
pub const SHOW: Key<bool> = Key::new(
    "show",
    takes::choice(&[("summary", true), ("table", true), ("none", false)]),
    "whether to show the summary of the records",
)
.default("summary");
pub const DIGITS: Key<usize> =
    Key::new("digits", takes::COUNT, "decimals in the summary").otherwise("what the simulation error supports");

fn sizes(field: &Field) -> Result<Vec<usize>> {
    let sizes = field.list()?.iter().map(at_least_one).collect::<Result<Vec<usize>>>()?;
    if sizes.is_empty() || sizes.iter().collect::<indexmap::IndexSet<_>>().len() < sizes.len() {
        return Err(Code::InvalidValue.error("`n` takes one or more different sizes").at(field.span));
    }
    Ok(sizes)
}

fn at_least_one(field: &Field) -> Result<usize> {
    match field.count()? {
        0 => Err(Code::InvalidValue.error("this must be 1 or more").at(field.span)),
        count => Ok(count),
    }
}
