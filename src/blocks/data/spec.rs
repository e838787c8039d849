//! A data block's keys as typed values.

use xxhash_rust::xxh3::xxh3_64;

use super::keys::{
    CITE, CSV, FILE, FROM, GROUPS, IS, LABEL, LEVELS, LICENCE, MISSING, MODELS, N, NOTE, OBSERVATION, RECORD,
    REFERENCE, SEED, SOURCE, STEP, STEPS, UNITS, URL, VALID, VARIABLES,
};
use super::steps::Step;
use crate::blocks::keys::DATA;
use crate::blocks::{Block, Context};
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::{Field, Key, Map};
use crate::frame::{Observation, Provenance, composed};
use crate::read::{ColumnCodes, Options, READ_KEYS, ReadKey};
use crate::syntax::Expr;

/// The block's `subset` is applied after the steps, and the codebook describes the columns that result.
#[derive(Clone, Debug)]
pub struct Spec {
    pub start: Start,
    pub options: Options,
    /// Without a `seed`, it follows from the block's name.
    pub seed: u64,
    pub steps: Vec<Spanned<Step>>,
    pub observation: Option<Observation>,
    pub variables: Vec<VariableSpec>,
    pub source: Option<Provenance>,
}

#[derive(Clone, Debug)]
pub enum Start {
    File(Spanned<String>),
    Csv(Spanned<String>),
    From(Spanned<String>),
    Rows(Spanned<usize>),
    /// With what to record of each.
    Models(Spanned<Vec<Spanned<String>>>, Option<Map>),
}

/// What `variables` says of one column. Values are as typed: the column's type gives them their meaning.
#[derive(Clone, Debug)]
pub struct VariableSpec {
    pub name: Spanned<String>,
    pub label: Option<String>,
    pub units: Option<String>,
    pub levels: Vec<(Spanned<String>, String)>,
    pub groups: Vec<(Spanned<String>, String)>,
    pub reference: Option<Spanned<String>>,
    pub step: Option<Spanned<f64>>,
    pub is: Option<Expr>,
    /// `missing` and `valid`, under the column's name before any `rename`.
    pub codes: Option<ColumnCodes>,
}

impl Spec {
    /// Reports every error that it finds.
    pub fn parse(block: &Block, name: &str, context: &Context) -> Result<Spec> {
        let body = &block.body;
        let start = context.noting(start(body));
        let has_no_file = matches!(start, Ok(Start::From(_) | Start::Rows(_) | Start::Models(..)));
        let mut options = Options::default();
        let are_set = context.all(READ_KEYS.iter().map(|key| set_option(key, body, has_no_file, &mut options)));
        let seed = context.noting(SEED.field(body).map(|field| context.seed(field)).transpose());
        let steps =
            context.noting(STEPS.get(body)).and_then(|steps| context.all(steps.iter().flatten().map(Step::parse)));
        let observation = context.noting(OBSERVATION.get(body));
        let variables = context.noting(VARIABLES.entries(body));
        let variables =
            variables.and_then(|all| context.all(all.into_iter().map(|(name, field)| variable(name, &field))));
        let source = context.noting(SOURCE.field(body).map(|field| provenance(field, name)).transpose());

        are_set?;
        let (steps, mut variables) = (steps?.concat(), variables?);
        for codes in variables.iter_mut().filter_map(|variable| variable.codes.as_mut()) {
            codes.column = name_before(&steps, &codes.column).into();
            options.column_codes.push(codes.clone());
        }
        let seed = seed?.unwrap_or(xxh3_64(name.as_bytes()));
        Ok(Spec { start: start?, options, seed, steps, observation: observation?, variables, source: source? })
    }
}

fn name_before<'a>(steps: &'a [Spanned<Step>], mut name: &'a str) -> &'a str {
    for step in steps.iter().rev() {
        if let Step::Rename(names) = &step.value {
            name = names.iter().find(|(_, new)| new.value == name).map_or(name, |(old, _)| &old.value);
        }
    }
    name
}

pub fn start(body: &Map) -> Result<Start> {
    let names = [FILE.name(), CSV.name(), FROM.name(), DATA.name(), N.name(), MODELS.name()];
    if let Some(record) = RECORD.field(body).filter(|_| !MODELS.is_in(body)) {
        return Err(Code::MissingKey.error("`record` needs `models`, to say what it describes").at(record.span));
    }
    let given: Vec<_> = body.entries.iter().filter(|(key, _)| names.contains(&key.value.as_str())).collect();
    match given[..] {
        [] => Err(Code::MissingKey
            .error("a data block needs `file`, `csv`, `from`, `n` or `models`")
            .hint("`repgen inspect FILE` prints a block to start from")),
        [(_, field)] if FILE.is_in(body) => FILE.read(field).map(Start::File),
        [(_, field)] if CSV.is_in(body) => CSV.read(field).map(Start::Csv),
        [(_, field)] if N.is_in(body) => Ok(Start::Rows(Spanned::new(N.read(field)?, field.span))),
        [(_, field)] if MODELS.is_in(body) => match MODELS.read(field)? {
            names if names.is_empty() => Err(Code::InvalidValue.error("this lists no model").at(field.span)),
            names => Ok(Start::Models(Spanned::new(names, field.span), RECORD.get(body)?)),
        },
        [(_, field)] => FROM.read(field).map(Start::From),
        [(first, _), (second, _), ..] => {
            let error =
                Code::ConflictingKeys.error(format!("`{}` and `{}` each give the rows", first.value, second.value));
            Err(error.at(second.span).hint("keep one; the steps `append` and `join` bring in other data sets"))
        }
    }
}

fn set_option(key: &ReadKey, body: &Map, has_no_file: bool, options: &mut Options) -> Result<()> {
    let Some(field) = key.key.field(body) else { return Ok(()) };
    if has_no_file {
        let error = Code::ConflictingKeys.error(format!("`{}` applies only to `file` and `csv`", key.key.name()));
        return Err(error.at(field.span));
    }
    key.key.read(field)?.iter().try_for_each(|value| key.set(options, &value.value).at(value.span))
}

fn text(key: &Key<Spanned<String>>, map: &Map) -> Result<Option<String>> {
    Ok(key.get(map)?.map(|text| text.value))
}

/// A text alone is the label.
fn variable(name: Spanned<String>, field: &Field) -> Result<VariableSpec> {
    let map = if field.is_map() { VARIABLES.inner_map(field)? } else { Map::empty(field.span) };
    let label = if field.is_map() { text(&LABEL, &map)? } else { Some(LABEL.read(field)?.value) };
    let words = |key: &Key<Vec<Spanned<String>>>| -> Result<Vec<String>> {
        Ok(key.get(&map)?.iter().flatten().map(|word| composed(word.value.trim()).into()).collect())
    };
    let codes = ColumnCodes { column: composed(&name.value).into(), missing: words(&MISSING)?, valid: words(&VALID)? };
    Ok(VariableSpec {
        name,
        label: label.filter(|label| !label.is_empty()),
        units: text(&UNITS, &map)?.filter(|units| !units.is_empty()),
        levels: LEVELS.get(&map)?.unwrap_or_default(),
        groups: GROUPS.get(&map)?.unwrap_or_default(),
        reference: REFERENCE.get(&map)?,
        step: STEP.get(&map)?,
        is: IS.get(&map)?,
        codes: Some(codes).filter(|codes| !codes.missing.is_empty() || !codes.valid.is_empty()),
    })
}

/// A text alone is the citation.
fn provenance(field: &Field, name: &str) -> Result<Provenance> {
    if !field.is_map() {
        return Ok(Provenance { block: name.into(), cite: Some(CITE.read(field)?), ..Provenance::default() });
    }
    let map = SOURCE.inner_map(field)?;
    Ok(Provenance {
        block: name.into(),
        cite: CITE.get(&map)?,
        url: text(&URL, &map)?,
        licence: text(&LICENCE, &map)?,
        note: NOTE.get(&map)?,
    })
}
