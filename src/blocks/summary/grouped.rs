//! A row for each group.

use super::Summary;
use super::differences::{self, Means};
use super::keys::Keys;
use super::layout::{self, row, section};
use super::series::Series;
use super::statistic::{Statistic, Style};
use crate::diagnostic::Result;
use crate::exhibit::table::{Cell, Row};
use crate::exhibit::{Rich, Table, number};

/// The most columns of statistics that fit a page. Past it, variables are set one below another.
const MOST_COLUMNS: usize = 8;

pub fn table(summary: &Summary, keys: &Keys, of: &[Series]) -> Result<Table<Rich>> {
    if of.is_empty() {
        return Ok(counts(keys));
    }
    let (stats, stubs) = (summary.group_stats(), keys.keys.len());
    let headings =
        |times| stats.iter().cycle().take(times * stats.len()).map(|statistic| Cell::text(statistic.heading()));
    if of.len() * stats.len() > MOST_COLUMNS && of.len() > 1 {
        let panel = |series: &Series| {
            Ok(section(Some(series.label.clone()), rows(summary, keys, std::slice::from_ref(series))?))
        };
        let panels = of.iter().map(panel).collect::<Result<_>>()?;
        return Ok(layout::table(stubs, vec![row(key_headings(keys), headings(1))], panels));
    }
    let variables =
        row((0..stubs).map(|_| Cell::empty()), of.iter().map(|series| Cell::text(&series.label).spanning(stats.len())));
    let head = vec![variables, row(key_headings(keys), headings(of.len()))];
    Ok(layout::table(stubs, head, vec![section(None, rows(summary, keys, of)?)]))
}

fn key_headings(keys: &Keys) -> impl Iterator<Item = Cell<Rich>> {
    keys.keys.iter().map(|key| Cell::text(&key.label))
}

fn group_names(keys: &Keys, group: usize) -> impl Iterator<Item = Cell<Rich>> {
    keys.keys.iter().zip(&keys.levels[group]).map(|(key, level)| Cell::text(&key.level_names[*level]))
}

fn counts(keys: &Keys) -> Table<Rich> {
    let total: usize = keys.sizes.iter().sum();
    let cells = |size: usize| {
        [number::count(size), number::fixed(100.0 * size as f64 / total as f64, 1)].map(|it| Cell::number(&it))
    };
    let rows = keys.sizes.iter().enumerate().map(|(group, size)| row(group_names(keys, group), cells(*size))).collect();
    let all = row([Cell::text("Total")].into_iter().chain(keys.keys[1..].iter().map(|_| Cell::empty())), cells(total));
    let head = row(key_headings(keys), [Cell::text("N"), Cell::text("Percent")]);
    layout::table(keys.keys.len(), vec![head], vec![section(None, rows), section(None, vec![all])])
}

fn rows(summary: &Summary, keys: &Keys, of: &[Series]) -> Result<Vec<Row<Rich>>> {
    summary.scope.control().proceed()?;
    let stats = summary.group_stats();
    let styles: Vec<Style> = of.iter().map(|series| Style::of(series, summary)).collect();
    let mut rows: Vec<Row<Rich>> = (0..keys.sizes.len()).map(|group| row(group_names(keys, group), [])).collect();
    for (series, style) in of.iter().zip(&styles) {
        for (row, mut group) in rows.iter_mut().zip(keys.split(series)) {
            row.cells.extend(stats.iter().map(|statistic| statistic.cell(&mut group, *style)));
        }
    }
    let Some(errors) = &summary.differences else { return Ok(rows) };
    let contrasts = differences::contrasts(&keys.keys[0])?;
    let fit = |(series, style): (&Series, &Style)| Means::fit(summary, keys, series, errors, style.decimals);
    let fits = of.iter().zip(&styles).map(fit).collect::<Result<Vec<_>>>()?;
    for (heading, contrast) in contrasts {
        let cell = |means: &Means, statistic: &Statistic| match statistic {
            Statistic::Mean => means.cells(contrast.iter().map(|(level, weight)| (vec![*level], *weight))),
            _ => [Cell::empty(), Cell::empty()],
        };
        let cells = fits.iter().flat_map(|means| stats.iter().map(|statistic| cell(means, statistic)));
        rows.extend(differences::rows(Cell::text(&heading), cells));
    }
    Ok(rows)
}
