//! How an estimate is set: its digits, its stars, and what stands beneath it.

use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexMap;

use super::beneath::{self, AdjustedTests, Below, Brackets};
use super::scale::Scale;
use crate::diagnostic::{Code, Result};
use crate::document::body::{Field, Key, Map, Takes};
use crate::exhibit::table::{Cell, Content, Row};
use crate::exhibit::{Rich, Run, number};
use crate::expr::{Estimate, Inference};
use crate::model::Model;
use crate::words::{Words, tables as phrase};

pub const DIGITS: Key<usize> =
    Key::new("digits", Takes::Value("a whole number, at most 20", read_digits), "the number of decimals")
        .otherwise("what suits each number");
pub const STARS: Key<Vec<f64>> = Key::new(
    "stars",
    Takes::Value("`true`, `false` or p-values", read_stars),
    "the p-values that earn a star; `true` is 0.1, 0.05 and 0.01",
)
.default("false");

#[derive(Clone, Default)]
pub struct Style {
    /// Decimals for every number; without it each gets what suits it.
    pub digits: Option<usize>,
    pub(super) below: Vec<(Below, Brackets)>,
    pub(super) scale: Scale,
    pub(super) adjusted: Option<Arc<AdjustedTests>>,
    /// The p-values that earn a star, largest first.
    pub(super) stars: Vec<f64>,
    /// The fewest decimals that suit any estimate in the same column.
    coarsest: Option<usize>,
}

/// A table's entry, and what is set beneath it.
pub type Stack = Vec<Cell<Rich>>;

pub fn dropped(words: &Words) -> Stack {
    vec![Cell::rich(Rich(vec![Run::Emphasis(words.get(phrase::DROPPED).into())]))]
}

/// One row, and as many beneath it as any entry needs.
pub fn stacked(label: Rich, stacks: Vec<Stack>) -> Vec<Row<Rich>> {
    let line = |depth: usize| stacks.iter().map(move |stack| stack.get(depth).cloned().unwrap_or_else(Cell::empty));
    let depths =
        (1..stacks.iter().map(Vec::len).max().unwrap_or(0)).filter(|&depth| line(depth).any(|cell| !cell.is_empty()));
    [Row::labelled(Cell::rich(label), line(0))]
        .into_iter()
        .chain(depths.map(|depth| Row::beneath(line(depth))))
        .collect()
}

/// The key of the first of `lines` with this label that `is_free`, since two terms of a model may have one label.
pub fn free_line<K: Eq + Hash, V>(
    lines: &IndexMap<(K, usize), V>,
    label: K,
    is_free: impl Fn(&V) -> bool,
) -> (K, usize) {
    let mut key = (label, 0);
    while lines.get(&key).is_some_and(|line| !is_free(line)) {
        key.1 += 1;
    }
    key
}

pub fn stars_for(p: f64, limits: &[f64]) -> String {
    "*".repeat(limits.iter().filter(|limit| p < **limit).count())
}

impl Style {
    pub fn read(body: &Map, models: &[&Arc<Model>]) -> Result<Style> {
        Ok(Style {
            digits: DIGITS.get(body)?,
            below: beneath::lines(body)?,
            scale: Scale::read(body, models)?,
            stars: STARS.value(body)?,
            ..Style::default()
        })
    }

    pub(super) fn shows(&self, line: Below) -> bool {
        self.below.iter().any(|(shown, _)| *shown == line)
    }

    /// For a column of estimates, so that 1139.3 and not 1139.343 stands above 583.1.
    pub(super) fn among(&self, estimates: impl Iterator<Item = Estimate>) -> Style {
        let suited = |estimate: Estimate| number::table_decimals(estimate.without_noise(), estimate.se().ok());
        Style { coarsest: estimates.map(suited).min(), ..self.clone() }
    }

    /// An estimate gives up decimals to match its column only while its standard error keeps two digits.
    fn decimals(&self, value: f64, se: Option<f64>) -> usize {
        let suited = number::table_decimals(value, se);
        match self.coarsest.zip(se.filter(|se| *se > 0.0)) {
            Some((coarsest, se)) => suited.min(coarsest.max(number::decimals_for(se, 2))),
            None => suited,
        }
    }

    pub(super) fn estimate(&self, estimate: &Estimate, words: &Words) -> Stack {
        let (value, inference) = (estimate.without_noise(), estimate.inference().ok());
        let decimals = self.digits.unwrap_or_else(|| self.decimals(value, inference.map(|found| found.se)));
        let mut numeral = number::numeral(&number::tabular(value, decimals));
        let placebo = estimate.placebo_p();
        let p = inference
            .and_then(|found| self.adjusted.as_ref().map_or(Some(found.p), |tests| tests.of(found.p)))
            .or(placebo);
        numeral.marks = p.map(|p| stars_for(p, &self.stars)).unwrap_or_default();
        let beneath = self.below.iter().enumerate().map(|(depth, &(line, brackets))| {
            match inference.and_then(|found| line_of(line, brackets, found, p, decimals)) {
                Some(cell) => cell.spoken_as(line.name(words)),
                None if depth == 0
                    && let Some(p) = placebo =>
                {
                    Cell::number(&format!("[{}]", number::p_value(p))).spoken_as(Below::P.name(words))
                }
                None if depth == 0 => Cell::text(format!("({})", words.get(phrase::NOT_AVAILABLE))),
                None => Cell::empty(),
            }
        });
        [Cell::new(Content::Number(numeral))].into_iter().chain(beneath).collect()
    }
}

fn line_of(
    line: Below,
    brackets: Brackets,
    found: Inference,
    adjusted: Option<f64>,
    decimals: usize,
) -> Option<Cell<Rich>> {
    let write = |value| number::tabular(value, decimals);
    let text = match line {
        Below::Se => write(found.se),
        Below::T if found.statistic.is_finite() => number::fixed(found.statistic, 2),
        Below::Interval => return Some(Cell::interval(&write(found.low), &write(found.high))),
        Below::P if found.p.is_finite() => number::p_value(found.p),
        Below::AdjustedP => number::p_value(adjusted?),
        Below::T | Below::P => return None,
    };
    Some(Cell::number(&brackets.around(&text)))
}

fn read_digits(field: &Field) -> Result<usize> {
    match field.count()? {
        digits @ ..=number::MOST_DECIMALS => Ok(digits),
        _ => Err(Code::Limit.error(format!("`digits` can be at most {}", number::MOST_DECIMALS)).at(field.span)),
    }
}

fn read_stars(field: &Field) -> Result<Vec<f64>> {
    match field.flag() {
        Ok(true) => return Ok(vec![0.1, 0.05, 0.01]),
        Ok(false) => return Ok(Vec::new()),
        Err(_) if field.source() == "none" => return Ok(Vec::new()),
        Err(_) => {}
    }
    let limit = |item: &Field| {
        item.number().ok().filter(|p| *p > 0.0 && *p < 1.0).ok_or_else(|| {
            Code::InvalidValue
                .error("`stars` is `true`, `false`, or a list of p-values such as `[0.05, 0.01]`")
                .at(item.span)
        })
    };
    let mut limits = field.list()?.iter().map(limit).collect::<Result<Vec<f64>>>()?;
    limits.sort_by(|a, b| b.total_cmp(a));
    limits.dedup();
    Ok(limits)
}
