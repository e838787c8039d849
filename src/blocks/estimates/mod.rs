//! `{estimates}`: a model that another program fitted, read from a file.

mod covariance;
mod statistics;
mod tidy;

use std::sync::Arc;

use super::keys::{CONFIDENCE_LEVEL, DATA, SUBSET, TITLE};
use super::{Block, Context, Definer, Kind, Role, Shown, table};
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::{Field, Key, Takes, takes};
use crate::expr::Value;
use crate::frame::Frame;
use crate::model::{Model, Reported};
use crate::read::{self, Options, Request};
use crate::syntax::Expr;

type Text = Spanned<String>;

const NAME: &str = "estimates";

pub const KIND: Kind = Kind {
    name: NAME,
    bare_key: Some(FILE.name()),
    definer: Some(Definer {
        role: Role::Model,
        keys: &[&[&FILE, &COVARIANCE, &STATS, &OUTCOME, &METHOD, &SE, &LEVEL]],
        names: |block| Ok(vec![block.required_name(NAME)?]),
        define,
    }),
    show_keys: &[&[&SHOW, &TITLE], table::KEYS],
    show,
};

const PATH: Takes<Text> = Takes::Value("a path", Field::text);
const FILE: Key<Text> =
    Key::new("file", PATH, "a table with a row for each coefficient. A body that is only a path stands for this key");
const COVARIANCE: Key<Text> =
    Key::new("covariance", PATH, "the estimates' covariance matrix, with a column named for each term");
const STATS: Key<Field> = Key::new(
    "stats",
    takes::field("a path, or `name: number`"),
    "the model's statistics: a table of one row, or `{ nobs: 428, r2: 0.31 }`",
);
const OUTCOME: Key<Expr> = Key::new("y", takes::EXPRESSION, "the outcome, for headings").also(&["outcome"]);
const METHOD: Key<Text> = Key::new("method", takes::TEXT, "what tables call the estimator");
const SE: Key<Text> = Key::new("se", takes::TEXT, "what can follow “standard errors are” in a table's note");
const LEVEL: Key<f64> =
    Key::new("level", CONFIDENCE_LEVEL, "the confidence level of the file's intervals").default("0.95");
const SHOW: Key<bool> =
    Key::new("show", takes::choice(&[("table", true), ("none", false)]), "whether to show its table").default("table");

fn define(block: &Block, name: &str, context: &Context) -> Result<Value> {
    let body = &block.body;
    if let Some(field) = SUBSET.field(body) {
        return Err(Code::ConflictingKeys.error("`subset` cannot change estimates that are read").at(field.span));
    }
    let path = FILE.value(body)?;
    let table = read_table(&path, context)?;
    let mut terms = tidy::terms(&table).at(path.span)?;
    let correlations = match COVARIANCE.get(body)? {
        Some(path) => Some(covariance::correlations(&*read_table(&path, context)?, &mut terms).at(path.span)?),
        None => None,
    };
    let measures = match STATS.field(body) {
        Some(field) if field.is_map() => statistics::typed(&field.map()?)?,
        Some(field) => statistics::of_table(&*read_table(&field.text()?, context)?).at(field.span)?,
        None => Vec::new(),
    };
    let reported = Reported {
        file: table.name.to_string(),
        reference: statistics::reference(&measures, &terms),
        terms,
        correlations,
        measures,
        level: LEVEL.value(body)?,
        outcome: OUTCOME.get(body)?,
        method: METHOD.get(body)?.map(|text| text.value),
        errors: SE.get(body)?.map(|text| text.value),
    };
    // The chapter's only data set may hold these very results.
    let data = match context.implied_data(block, &[]) {
        Err(error) if error.code == Code::Cycle && !DATA.is_in(body) => None,
        data => data?,
    };
    let data = data.unwrap_or_else(|| Arc::new(Frame::new(name, 0)));
    Ok(Value::Model(Model::import(name, reported, data, context.scope())?))
}

/// The table takes its file's path as its name, which messages then show.
fn read_table(path: &Text, context: &Context) -> Result<Arc<Frame>> {
    let (file, mut options) = (context.data_file(path)?, Options::default());
    // A term may be named `total`, and its estimate may be the sum of the others.
    options.keeps_all_lines = true;
    let request = Request { options: &options, is_wanted: &|_| true, control: context.scope().control() };
    let mut table = Frame::clone(&*context.read_once(&file, &options, || read::file(&file, request)).at(path.span)?);
    table.name = file.path.as_str().into();
    Ok(Arc::new(table))
}

fn show(block: &Block, context: &Context) -> Result<Shown> {
    if !SHOW.value(&block.body)? {
        return Ok(Shown::default());
    }
    // Here `stats` has given the statistics, so the table shows the usual ones.
    let mut keys = block.clone();
    keys.body.entries.retain(|(key, _)| key.value != STATS.name());
    let table = table::of_models(&[context.model(&block.required_name(NAME)?)?], &keys, context)?;
    Ok(Shown::of([table]))
}
