//! The lower triangle of a correlation matrix.

use rayon::prelude::*;

use super::layout;
use super::request::Summary;
use super::series::Series;
use crate::diagnostic::{Code, Result};
use crate::document::body::Field;
use crate::exhibit::label::counted;
use crate::exhibit::table::{Cell, Row, Section};
use crate::exhibit::{Rich, Table, number};
use crate::expr::statistics::{Moments, ascending, correlation, ranks_in_order, weighted_covariance};
use crate::words::tables as phrase;

const MOST_VARIABLES: usize = 60;
/// With more, the columns are headed by numbers.
const MOST_NAMED: usize = 4;

/// `field` is true or false, a method, or the variables themselves.
pub fn table(
    summary: &Summary,
    field: &Field,
    of: Option<&[Series]>,
    listed: &dyn Fn(&Field) -> Result<Vec<Series>>,
) -> Result<Option<Table<Rich>>> {
    let (series, is_ranked) = if field.is_list() {
        (Series::numeric(listed(field)?)?, false)
    } else if field.flag() == Ok(false) {
        return Ok(None);
    } else {
        let is_ranked =
            field.flag().is_err() && field.choice(&[("true", false), ("pearson", false), ("spearman", true)])?;
        let numbers = || {
            Ok(Series::all(&summary.frame, usize::MAX, |unusable| unusable.is_text)?
                .into_iter()
                .filter(|it| it.column.numbers().is_some())
                .collect())
        };
        (of.map_or_else(numbers, |of| Series::numeric(of.to_vec()))?, is_ranked)
    };
    if !(2..=MOST_VARIABLES).contains(&series.len()) {
        let error = format!("correlations need from 2 to {MOST_VARIABLES} numeric variables, not {}", series.len());
        return Err(Code::InvalidValue.error(error).at(field.span).hint("list them in `of`"));
    }
    if is_ranked && summary.weights.is_some() {
        return Err(Code::ConflictingKeys.error("Spearman's correlation takes no `weights`").at(field.span));
    }
    matrix(summary, &series, is_ranked).map(Some)
}

/// For each variable, its correlation with itself and with each one before it, and the rows that the two share.
fn triangle(summary: &Summary, series: &[Series], is_ranked: bool) -> Result<Vec<Vec<(f64, usize)>>> {
    let (control, weights) = (summary.scope.control(), summary.weights.as_ref().map(|weights| &weights.values[..]));
    let columns: Vec<&[f64]> = series.iter().map(Series::values).collect();
    let ranked = if is_ranked { &columns[..] } else { &[] };
    control.reserve(12.0 * (ranked.len() * columns[0].len()) as f64, || "these ranks".into())?;
    // Each variable is sorted once. Where a pair lacks some of its rows, the rest are still in order.
    let orders: Vec<Vec<u32>> = ranked.par_iter().map(|values| ascending(values)).collect();
    let ranks: Vec<Vec<f64>> = ranked.par_iter().zip(&orders).map(|(it, order)| ranks_in_order(it, order)).collect();
    let moments = Vec::from_iter(columns.iter().enumerate().map(|(index, values)| {
        let is_whole = weights.is_none() && !values.iter().any(|value| value.is_nan());
        is_whole.then(|| Moments::of(ranks.get(index).map_or(*values, Vec::as_slice)))
    }));
    let of_pair = |one: usize, other: usize| {
        control.proceed()?;
        if let (Some(x), Some(y)) = (&moments[one], &moments[other]) {
            return Ok((x.correlation(y), columns[one].len()));
        }
        let has_both = columns[one].iter().zip(columns[other]).map(|(x, y)| !x.is_nan() && !y.is_nan());
        let has_both: Vec<bool> = has_both.collect();
        let shared = |values: &[f64]| Vec::from_iter(values.iter().zip(&has_both).filter(|it| *it.1).map(|it| *it.0));
        let [x, y] = [one, other].map(|index| match orders.get(index) {
            Some(order) => {
                let order: Vec<u32> = order.iter().copied().filter(|row| has_both[*row as usize]).collect();
                shared(&ranks_in_order(columns[index], &order))
            }
            None => shared(columns[index]),
        });
        let Some(weights) = weights.map(shared) else { return Ok((correlation(&x, &y), x.len())) };
        let covariance = |x: &[f64], y: &[f64]| weighted_covariance(x, y, &weights);
        Ok((covariance(&x, &y) / (covariance(&x, &x) * covariance(&y, &y)).sqrt(), x.len()))
    };
    (0..columns.len()).into_par_iter().map(|one| (0..=one).map(|other| of_pair(one, other)).collect()).collect()
}

fn matrix(summary: &Summary, series: &[Series], is_ranked: bool) -> Result<Table<Rich>> {
    let is_numbered = series.len() > MOST_NAMED;
    let (mut rows, mut fewest, mut most) = (Vec::new(), usize::MAX, 0);
    for (at, (one, pairs)) in series.iter().zip(triangle(summary, series, is_ranked)?).enumerate() {
        let mut cells = vec![Cell::empty(); series.len()];
        for (index, (value, count)) in pairs.into_iter().enumerate() {
            if index < at {
                (fewest, most) = (fewest.min(count), most.max(count));
            }
            cells[index] = Cell::number(&number::fixed(value, summary.digits.unwrap_or(3)));
        }
        let label = if is_numbered { format!("({}) {}", at + 1, one.label) } else { one.label.clone() };
        rows.push(Row::labelled(Cell::text(&label), cells));
    }
    let heading = |(at, one): (usize, &Series)| {
        if is_numbered { Cell::text(format!("({})", at + 1)) } else { Cell::text(&one.label) }
    };
    let mut table = layout::table(
        1,
        vec![Row::labelled(Cell::empty(), series.iter().enumerate().map(heading))],
        vec![Section::new(rows)],
    );
    let words = summary.words;
    let method = words.get(if is_ranked { phrase::SPEARMAN } else { phrase::PEARSON });
    let note = if fewest == most { phrase::ACROSS_ROWS } else { phrase::ACROSS_PAIRS };
    let (fewest, rows) = (number::count(fewest), counted(most, &summary.frame, words));
    table.notes.push(Rich::text(words.fill(note, &[("method", &method), ("fewest", &fewest), ("rows", &rows)])));
    table.notes.extend(summary.notes_on_weights(phrase::WEIGHTED_SUMMARY));
    Ok(table)
}
