//! `{summary}`: first rows, descriptive statistics, group means, cross-tabulations and correlations.

mod balance;
mod correlation;
mod crossed;
mod describe;
mod differences;
mod grouped;
mod grouping;
mod head;
mod layout;
mod request;
mod series;
mod statistic;
mod weights;

use std::cell::OnceCell;
use std::sync::Arc;

use self::grouping::Grouping;
use self::request::Summary;
use self::series::Series;
use self::statistic::Statistic;
use self::weights::Weights;
use super::table::{ADJUST, AUTOMATIC_NOTE, STARS};
use super::{Block, Context, Kind, Shown};
use crate::diagnostic::{At, Code, Result, Span};
use crate::document::body::{Field, Key, Map, Takes, takes};
use crate::exhibit::table::name_continuations;
use crate::exhibit::{Exhibit, Rich, Table, label, number};
use crate::expr::Scope;
use crate::model::{CovarianceKind, parse_covariance_kind};
use crate::syntax::Expr;
use crate::words::tables as phrase;

pub const KIND: Kind = Kind {
    name: "summary",
    bare_key: Some(OF.name()),
    definer: None,
    show_keys: &[
        &[&OF, &BY, &STATS, &WEIGHTS, &DIFFERENCES, &BALANCE, &SE, &HEAD, &CORRELATION, &DIGITS],
        &[&STARS, &ADJUST, &AUTOMATIC_NOTE],
    ],
    show,
};

const SERIES: Takes<Field> = takes::field("columns or expressions");
const OF: Key<Field> =
    Key::new("of", SERIES, "what to describe; a body with no keys stands for this key").otherwise("every column");
const BY: Key<Field> =
    Key::new("by", SERIES, "what makes groups. Two make a two-way table; without `of`, the table counts rows");
const STATS: Key<Vec<Statistic>> = Key::new("stats", Takes::Value("statistics", Statistic::list), "what to compute")
    .otherwise("the usual seven, or `[mean, count]` for groups");
const DIFFERENCES: Key<bool> = Key::new(
    "differences",
    takes::FLAG,
    "adds each group's mean less the first group's, and with two variables in `by` the difference of differences",
)
.default("false");
const WEIGHTS: Key<Expr> = Key::new("weights", takes::EXPRESSION, "each row's weight (@sec-summaries-weights)");
const BALANCE: Key<bool> = Key::new(
    "balance",
    takes::FLAG,
    "a row for each variable, with the groups' means, their differences and a joint test",
)
.default("false");
const SE: Key<Field> =
    Key::new("se", takes::field("as in `{regress}`"), "the standard errors of those differences").default("hc1");
const HEAD: Key<usize> = Key::new(
    "head",
    Takes::Value("a whole number, or `true` for 6", head::row_count),
    "shows that many first rows, as the data set holds them",
)
.default("0");
const CORRELATION: Key<Field> = Key::new(
    "correlation",
    takes::field("`true`, `pearson`, `spearman` or variables"),
    "shows correlations. Each pair uses the rows that have both",
);
const DIGITS: Key<usize> =
    Key::new("digits", takes::COUNT, "the number of decimals").otherwise("what suits each variable");

fn show(block: &Block, context: &Context) -> Result<Shown> {
    let body = &block.body;
    refuse_conflicts(body)?;
    let frame = context.subset(block, context.data(block, &[])?)?;
    let (weights, weighted) =
        WEIGHTS.get(body)?.map(|expr| Weights::read(&expr, &frame, context.scope())).transpose()?.unzip();
    let summary = Summary {
        frame: weighted.unwrap_or(frame),
        weights,
        scope: context.scope(),
        words: context.words(),
        stats: STATS.get(body)?,
        differences: differences(body, context.scope())?,
        digits: DIGITS.get(body)?.map(|digits| digits.min(number::MOST_DECIMALS)),
        errors_used: OnceCell::new(),
    };
    if summary.frame.row_count() == 0 {
        let error = Code::NoRows.error(format!("no rows of `{}` are left to summarise", summary.frame.name));
        return Err(error.hint("check the block's `subset` and the data set's filters"));
    }
    let listed = |field: &Field| Series::list(field, &summary.frame, context);
    let [of, by] = [OF, BY].map(|key| key.field(body).map(listed).transpose());
    let (of, by) = (of?, by?.unwrap_or_default());

    let with_math = |table: Table<Rich>| table.map(|text| label::with_math(text, [&*summary.frame]));
    let mut tables = Vec::new();
    if let count @ 1.. = HEAD.value(body)? {
        tables.push(head::table(&summary, of.as_deref(), count)?);
    }
    let correlations = match CORRELATION.field(body) {
        Some(field) => correlation::table(&summary, field, of.as_deref(), &listed)?,
        None => None,
    };
    let is_asked = !by.is_empty() || summary.stats.is_some() || summary.differences.is_some();
    if is_asked || (tables.is_empty() && correlations.is_none()) {
        let span = BY.field(body).or(DIFFERENCES.field(body)).map_or(Span::NOWHERE, |field| field.span);
        tables.push(with_math(statistics(&summary, of, by, body).at(span)?));
    }
    tables.extend(correlations.map(with_math));
    if !AUTOMATIC_NOTE.value(body)? {
        tables.iter_mut().for_each(|table| table.notes.clear());
    }
    Ok(Shown::of(tables.into_iter().map(Exhibit::Table)))
}

fn refuse_conflicts(body: &Map) -> Result<()> {
    if let Some(field) = WEIGHTS.field(body).filter(|_| HEAD.is_in(body)) {
        return Err(Code::ConflictingKeys
            .error("`head` shows rows as they are, so it takes no `weights`")
            .at(field.span));
    }
    match STARS.field(body).or(ADJUST.field(body)) {
        Some(field) if !BALANCE.value(body)? => {
            Err(Code::ConflictingKeys.error("this applies only with `balance: true`").at(field.span))
        }
        _ => Ok(()),
    }
}

fn differences(body: &Map, scope: &dyn Scope) -> Result<Option<Arc<dyn CovarianceKind>>> {
    let field = SE.value(body)?;
    let errors = parse_covariance_kind(&field.expr()?, scope).at(field.span)?;
    if DIFFERENCES.value(body)? || BALANCE.value(body)? {
        Ok(Some(errors))
    } else if SE.is_in(body) {
        Err(Code::ConflictingKeys.error("`se` applies only with `differences: true` or `balance: true`").at(field.span))
    } else {
        Ok(None)
    }
}

fn statistics(summary: &Summary, of: Option<Vec<Series>>, mut by: Vec<Series>, body: &Map) -> Result<Table<Rich>> {
    if BALANCE.value(body)?
        && let Some(errors) = &summary.differences
    {
        let (Some(of), [_]) = (of, &by[..]) else {
            return Err(Code::MissingKey
                .error("`balance` needs `of`, and one variable in `by`")
                .hint("for example, `of: [age, income]` and `by: treated`"));
        };
        let grouping = Grouping::new(&by)?;
        let mut table = balance::table(summary, &grouping, &balance::variables(of)?, errors, body)?;
        let rest = summary.notes_on_weights(phrase::WEIGHTED_SUMMARY).into_iter().chain(grouping.missing_note(summary));
        table.notes.splice(1..1, rest);
        return Ok(table);
    }
    let has_differences = summary.differences.is_some();
    if has_differences && (of.is_none() || !(1..=2).contains(&by.len())) {
        return Err(Code::MissingKey
            .error("`differences` needs `of`, and one or two variables in `by`")
            .hint("for example, `of: wage` and `by: [treated, after]`"));
    }
    if by.is_empty() {
        let of = of.map_or_else(|| Series::all(&summary.frame, usize::MAX, |unusable| unusable.is_text), Ok)?;
        let mut table = describe::table(summary, &of)?;
        table.notes.extend(summary.notes_on_weights(phrase::WEIGHTED_SUMMARY));
        return Ok(table);
    }
    let mut of = of.unwrap_or_default();
    // Text in `of` has no mean, so it is counted against `by`.
    if let ([only], [_], None, false) = (&of[..], &by[..], &summary.stats, has_differences)
        && only.column.numbers().is_none()
    {
        by.append(&mut of);
    }
    if of.is_empty() && summary.stats.iter().flatten().any(|statistic| *statistic != Statistic::Count) {
        return Err(Code::MissingKey.error("`stats` needs `of`, to say which variable they describe"));
    }
    let (grouping, of) = (Grouping::new(&by)?, Series::numeric(of)?);
    let mut table = match by.len() {
        2 if has_differences || grouping.fits_across() => crossed::table(summary, &grouping, &of)?,
        _ => grouped::table(summary, &grouping, &of)?,
    };
    for section in &mut table.sections {
        name_continuations(&mut section.rows, summary.words.get(phrase::STANDARD_ERROR));
    }
    if let Some(kind) = summary.errors_used.get() {
        table.notes.push(Rich::text(summary.words.fill(phrase::DIFFERENCES_NOTE, &[("kind", kind)])));
    }
    let has_sums = of.is_empty() && by.len() == 2 && grouping.fits_across();
    table.notes.extend(summary.notes_on_weights(if has_sums {
        phrase::SUMS_OF_WEIGHTS
    } else {
        phrase::WEIGHTED_SUMMARY
    }));
    table.notes.extend(grouping.missing_note(summary));
    Ok(table)
}
