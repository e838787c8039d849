//! A row for each group.

use super::differences::{self, Means};
use super::grouping::Grouping;
use super::layout::{self, row};
use super::request::Summary;
use super::series::Series;
use super::statistic::{NumberStyle, Statistic};
use crate::diagnostic::Result;
use crate::exhibit::table::{Cell, Row, Section};
use crate::exhibit::{Rich, Table, number};
use crate::words::tables as phrase;

/// The most columns of statistics that fit a page. Past it, variables are set one below another.
const MOST_COLUMNS: usize = 8;

pub fn table(summary: &Summary, grouping: &Grouping, of: &[Series]) -> Result<Table<Rich>> {
    if of.is_empty() {
        return Ok(counts(grouping, summary));
    }
    let (stats, stubs) = (summary.group_stats(), grouping.variables.len());
    let headings = |times| {
        stats.iter().cycle().take(times * stats.len()).map(|statistic| Cell::text(statistic.heading(summary.words)))
    };
    if of.len() * stats.len() > MOST_COLUMNS && of.len() > 1 {
        let panel = |series: &Series| {
            Ok(Section {
                heading: Some(Rich::text(&series.label)),
                rows: rows(summary, grouping, std::slice::from_ref(series))?,
            })
        };
        let panels = of.iter().map(panel).collect::<Result<_>>()?;
        return Ok(layout::table(stubs, vec![row(variable_headings(grouping), headings(1))], panels));
    }
    let variables =
        row((0..stubs).map(|_| Cell::empty()), of.iter().map(|series| Cell::text(&series.label).spanning(stats.len())));
    let head = vec![variables, row(variable_headings(grouping), headings(of.len()))];
    Ok(layout::table(stubs, head, vec![Section::new(rows(summary, grouping, of)?)]))
}

fn variable_headings(grouping: &Grouping) -> impl Iterator<Item = Cell<Rich>> {
    grouping.variables.iter().map(|variable| Cell::text(&variable.label))
}

fn group_names(grouping: &Grouping, group: usize) -> impl Iterator<Item = Cell<Rich>> {
    grouping
        .variables
        .iter()
        .zip(&grouping.levels[group])
        .map(|(variable, level)| Cell::text(&variable.level_names[*level]))
}

fn counts(grouping: &Grouping, summary: &Summary) -> Table<Rich> {
    let (words, totals) = (summary.words, grouping.totals(summary));
    let whole: f64 = totals.iter().sum();
    let cells = |size: usize, total: f64| {
        [number::count(size), number::fixed(100.0 * total / whole, 1)].map(|it| Cell::number(&it))
    };
    let rows = (0..totals.len())
        .map(|group| row(group_names(grouping, group), cells(grouping.sizes[group], totals[group])))
        .collect();
    let all = row(
        [Cell::text(words.get(phrase::TOTAL))].into_iter().chain(grouping.variables[1..].iter().map(|_| Cell::empty())),
        cells(grouping.sizes.iter().sum(), whole),
    );
    let head =
        row(variable_headings(grouping), [Cell::text(words.get(phrase::N)), Cell::text(words.get(phrase::PERCENT))]);
    layout::table(grouping.variables.len(), vec![head], vec![Section::new(rows), Section::new(vec![all])])
}

fn rows(summary: &Summary, grouping: &Grouping, of: &[Series]) -> Result<Vec<Row<Rich>>> {
    summary.scope.control().proceed()?;
    let stats = summary.group_stats();
    let styles: Vec<NumberStyle> = of.iter().map(|series| NumberStyle::of(series, summary.digits)).collect();
    let mut rows: Vec<Row<Rich>> =
        (0..grouping.sizes.len()).map(|group| row(group_names(grouping, group), [])).collect();
    for (series, style) in of.iter().zip(&styles) {
        for (row, mut group) in rows.iter_mut().zip(grouping.split(series, summary)) {
            row.cells.extend(stats.iter().map(|statistic| statistic.cell(&mut group, *style)));
        }
    }
    let Some(errors) = &summary.differences else { return Ok(rows) };
    let contrasts = differences::contrasts(&grouping.variables[0], summary.words)?;
    let fit = |(series, style): (&Series, &NumberStyle)| Means::fit(summary, grouping, series, errors, style.decimals);
    let fits = of.iter().zip(&styles).map(fit).collect::<Result<Vec<_>>>()?;
    for (heading, contrast) in contrasts {
        let cell = |means: &Means, statistic: &Statistic| match statistic {
            Statistic::Mean => means.cells(means.contrast(&contrast)),
            _ => [Cell::empty(), Cell::empty()],
        };
        let cells = fits.iter().flat_map(|means| stats.iter().map(|statistic| cell(means, statistic)));
        rows.extend(differences::rows(Cell::text(&heading), cells));
    }
    Ok(rows)
}
