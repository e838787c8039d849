//! A row of statistics for each variable.

use super::layout;
use super::request::Summary;
use super::series::{MOST_LEVELS, Series};
use super::statistic::{NumberStyle, Statistic, Values};
use crate::diagnostic::Result;
use crate::exhibit::table::{Cell, Row, Section};
use crate::exhibit::{Rich, Table, number};
use crate::frame::MISSING_CODE;
use crate::words::tables as phrase;

pub fn table(summary: &Summary, series: &[Series]) -> Result<Table<Rich>> {
    let stats = summary.stats.as_deref().unwrap_or(&Statistic::USUAL);
    let (mut rows, mut has_shares) = (Vec::new(), false);
    for one in series {
        summary.scope.control().proceed()?;
        if one.column.numbers().is_some() {
            let mut group = Values::default();
            one.values().iter().enumerate().for_each(|(row, value)| group.push(*value, summary.weight(row)));
            let style = NumberStyle::of(one, summary.digits);
            rows.push(Row::labelled(
                Cell::text(&one.label),
                stats.iter().map(|statistic| statistic.cell(&mut group, style)),
            ));
        } else {
            let labels = labels(summary, one, stats);
            has_shares |= labels.len() > 1 && stats.contains(&Statistic::Mean);
            rows.extend(labels);
        }
    }
    let head = Row::labelled(Cell::empty(), stats.iter().map(|statistic| Cell::text(statistic.heading(summary.words))));
    let mut table = layout::table(1, vec![head], vec![Section::new(rows)]);
    if has_shares {
        table.notes.push(Rich::text(summary.words.get(phrase::MEAN_IS_SHARE)));
    }
    Ok(table)
}

/// A row for a column of text, and one for each of its labels if they are few.
fn labels(summary: &Summary, series: &Series, stats: &[Statistic]) -> Vec<Row<Rich>> {
    let factor = series.column.to_factor();
    let counts = factor.counts();
    let present: usize = counts.iter().sum();
    let mut totals = vec![0.0; counts.len()];
    for (row, code) in factor.codes.iter().enumerate().filter(|(_, code)| **code != MISSING_CODE) {
        totals[*code as usize] += summary.weight(row).unwrap_or(1.0);
    }
    let whole_weight: f64 = totals.iter().sum();
    let is_listed = counts.len() <= MOST_LEVELS && !series.is_as_typed;
    let label = if is_listed || series.is_as_typed {
        series.label.clone()
    } else {
        summary.words.fill(phrase::WITH_LABELS, &[("variable", &series.label), ("count", &number::count(counts.len()))])
    };
    let whole = stats.iter().map(|statistic| match statistic {
        Statistic::Count => Cell::count(present),
        Statistic::Missing => Cell::count(series.column.len() - present),
        _ => Cell::empty(),
    });
    let levels = factor.levels.iter().zip(&counts).zip(&totals).filter(|_| is_listed).map(|((level, rows), total)| {
        let cells = stats.iter().map(|statistic| match statistic {
            Statistic::Count => Cell::count(*rows),
            Statistic::Sum => layout::total(*total, whole_weight, summary.weights.is_some()),
            Statistic::Mean => Cell::number(&number::fixed(total / whole_weight, summary.digits.unwrap_or(3))),
            _ => Cell::empty(),
        });
        Row::labelled(Cell::text(format!("\u{2003}{}", series.level_name(level))), cells)
    });
    [Row::labelled(Cell::text(&label), whole)].into_iter().chain(levels).collect()
}
