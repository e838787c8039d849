//! The keys of `{data}`, besides those that say how to read a file.

use super::observation;
use super::steps::STEP_KEYS;
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Field, Key, Keys, Map, Takes, takes};
use crate::frame::Observation;
use crate::syntax::Expr;

type Text = Spanned<String>;

pub const KEYS: Keys = &[&FILE, &CSV, &FROM, &N, &MODELS, &RECORD, &SEED, &STEPS, &OBSERVATION, &VARIABLES, &SOURCE];

pub const FILE: Key<Text> = Key::new(
    "file",
    Takes::Value("a path", Field::text),
    "a `.dta` (formats 102 to 119), `.rds`, `.rda`, `.RData`, `.sav`, `.zsav`, `.xlsx`, `.xls`, `.ods` or `.parquet` file; any other is delimited text. Each may be inside a `.gz` or `.zip`. A body that is only a path stands for this key",
);
pub const CSV: Key<Text> =
    Key::new("csv", Takes::Value("lines of text", typed_table), "the table itself, on indented lines after a bar");
pub const FROM: Key<Text> =
    Key::new("from", takes::NAME, "another data set, with its codebook and source. `data` means the same here");
pub const N: Key<usize> = Key::new("n", takes::COUNT, "that many empty rows, to be filled by `derive`");
pub const MODELS: Key<Vec<Text>> =
    Key::new("models", takes::NAMES, "a row for each coefficient of these models (@sec-once-results)");
pub const RECORD: Key<Map> = Key::new(
    "record",
    takes::map("`name: expression`"),
    "with `models`, a row for each model instead, with these values of `model`",
);
pub const SEED: Key<Field> =
    Key::new("seed", takes::field("a whole number, or a parameter"), "the seed of the steps' random draws")
        .otherwise("one made from the block's name");
pub const STEPS: Key<Vec<Field>> =
    Key::new("steps", takes::list("a list of steps"), "run in order. A `subset` is applied after them")
        .inner(STEP_KEYS);
pub const OBSERVATION: Key<Observation> = Key::new(
    "observation",
    Takes::Value("a noun", observation::parse),
    "what a row is: `course`, or `[person, people]` to spell the plural",
);
pub const VARIABLES: Key<Map> =
    Key::new("variables", takes::map("an entry for each column"), "the codebook of the columns that result")
        .inner(VARIABLE_KEYS);
pub const SOURCE: Key<Field> = Key::new(
    "source",
    takes::field("a citation, or its keys"),
    "where the data come from, for the provenance appendix",
)
.inner(SOURCE_KEYS);

const VARIABLE_KEYS: Keys = &[&LABEL, &UNITS, &LEVELS, &GROUPS, &REFERENCE, &STEP, &IS, &MISSING, &VALID];

pub const LABEL: Key<Text> =
    Key::new("label", takes::TEXT, "what tables and prose call the variable. `wage: hourly wage` is short for it");
pub const UNITS: Key<Text> = Key::new("units", takes::TEXT, "such as `dollars`");
const PHRASES: Takes<Vec<(Text, String)>> = Takes::Value("`value: text`", phrases);
pub const LEVELS: Key<Vec<(Text, String)>> =
    Key::new("levels", PHRASES, "names for coded values: `{ 0: male, 1: female }`");
pub const GROUPS: Key<Vec<(Text, String)>> =
    Key::new("groups", PHRASES, "the phrase that prose uses for each: `{ 0: men, 1: women }`");
pub const REFERENCE: Key<Text> =
    Key::new("reference", Takes::Value("a value or its name", Field::text), "a factor's baseline")
        .otherwise("the first level");
pub const STEP: Key<Spanned<f64>> =
    Key::new("step", Takes::Value("a number above 0", step), "the difference that interpretations compare");
pub const IS: Key<Expr> =
    Key::new("is", takes::EXPRESSION, "how a column of the file was made from others: `log(wage)`");
pub const MISSING: Key<Vec<Text>> = Key::new(
    "missing",
    Takes::Value("words or codes", Field::texts),
    "cells that mean missing in this column alone: `[-99, refused]`",
);
pub const VALID: Key<Vec<Text>> =
    Key::new("valid", Takes::Value("numbers", Field::texts), "real values, though they look like codes for missing");

const SOURCE_KEYS: Keys = &[&CITE, &URL, &LICENCE, &NOTE];

pub const CITE: Key<Text> = Key::new("cite", takes::MARKDOWN, "in `source`, whom to cite, such as `@card1995`");
pub const URL: Key<Text> = Key::new("url", takes::TEXT, "in `source`, where to get the data");
pub const LICENCE: Key<Text> = Key::new("licence", takes::TEXT, "in `source`, the terms of use").also(&["license"]);
pub const NOTE: Key<Text> = Key::new("note", takes::MARKDOWN, "in `source`, anything else");

fn typed_table(field: &Field) -> Result<Text> {
    let text = field.text()?.value;
    if text.trim().contains('\n') {
        return Ok(Spanned::new(text, field.span));
    }
    let error = Code::InvalidValue.error("`csv` holds the table itself, a line for each row").at(field.span);
    Err(error.hint("write `csv: |` and indent the lines below it, or name a file with `file`"))
}

fn phrases(field: &Field) -> Result<Vec<(Text, String)>> {
    let map = field.map().map_err(|error| error.hint("give each value, as in `{ 0: men, 1: women }`"))?;
    map.entries.into_iter().map(|(value, phrase)| Ok((value, phrase.text()?.value))).collect()
}

fn step(field: &Field) -> Result<Spanned<f64>> {
    match field.number()? {
        step if step > 0.0 => Ok(Spanned::new(step, field.span)),
        _ => Err(Code::InvalidValue.error("`step` must be greater than 0").at(field.span)),
    }
}
