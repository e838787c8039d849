//! Two grouping variables: one down the side and one across the top.

use super::differences::{self, Contrast, Means};
use super::grouping::{ByVariable, Grouping};
use super::layout::{self, row};
use super::request::Summary;
use super::series::Series;
use super::statistic::{NumberStyle, Statistic, Values};
use crate::diagnostic::{Code, Result};
use crate::exhibit::table::{Cell, Row, Section};
use crate::exhibit::{Rich, Table};
use crate::words::{Words, tables as phrase};

pub fn table(summary: &Summary, grouping: &Grouping, of: &[Series]) -> Result<Table<Rich>> {
    if !grouping.fits_across() {
        let error = format!("`{}` has too many values to head the columns of a table", grouping.variables[1].label);
        return Err(Code::Limit.error(error).hint("put it first in `by`, or group it with `cut`"));
    }
    let words = summary.words;
    let cross = Cross { grouping, words, down: &grouping.variables[0], along: &grouping.variables[1] };
    if of.is_empty() {
        return Ok(cross.counts(summary));
    }
    let contrasts =
        if summary.differences.is_some() { differences::contrasts(cross.along, words)? } else { Vec::new() };
    let mut sections = Vec::new();
    for series in of {
        summary.scope.control().proceed()?;
        let (mut groups, style) = (grouping.split(series, summary), NumberStyle::of(series, summary.digits));
        for statistic in summary.group_stats() {
            let cells = cross.cells(|group| match group {
                Some(group) => statistic.cell(&mut groups[group], style),
                None => statistic.cell(&mut Values::default(), style),
            });
            let rows = match summary.differences.as_ref().filter(|_| statistic == Statistic::Mean) {
                Some(errors) => cross.with_differences(
                    cells,
                    &contrasts,
                    &Means::fit(summary, grouping, series, errors, style.decimals)?,
                )?,
                None => cross.rows(
                    cells.into_iter().map(|cells| cells.into_iter().chain(contrasts.iter().map(|_| Cell::empty()))),
                ),
            };
            let is_plain_count = statistic == Statistic::Count && of.len() == 1 && !sections.is_empty();
            let heading = if is_plain_count {
                words.get(phrase::COUNT).into()
            } else {
                words.fill(
                    phrase::STATISTIC_OF,
                    &[("statistic", &statistic.heading(words)), ("variable", &series.label)],
                )
            };
            sections.push(Section { heading: Some(Rich::text(heading)), rows });
        }
    }
    Ok(layout::table(1, cross.head(contrasts.iter().map(|(heading, _)| heading.as_str())), sections))
}

struct Cross<'a> {
    grouping: &'a Grouping,
    words: &'a Words,
    down: &'a ByVariable,
    along: &'a ByVariable,
}

impl Cross<'_> {
    fn head<'a>(&self, margins: impl Iterator<Item = &'a str> + Clone) -> Vec<Row<Rich>> {
        let names = &self.along.level_names;
        vec![
            row(
                [Cell::empty(), Cell::text(&self.along.label).spanning(names.len())],
                margins.clone().map(|_| Cell::empty()),
            ),
            Row::labelled(Cell::text(&self.down.label), names.iter().map(Cell::text).chain(margins.map(Cell::text))),
        ]
    }

    /// `cell` is given the group, if any row has that pair of levels.
    fn cells<T>(&self, mut cell: impl FnMut(Option<usize>) -> T) -> Vec<Vec<T>> {
        let line =
            |down| (0..self.along.level_names.len()).map(|along| cell(self.grouping.find(&[down, along]))).collect();
        (0..self.down.level_names.len()).map(line).collect()
    }

    fn rows(&self, lines: impl Iterator<Item = impl Iterator<Item = Cell<Rich>>>) -> Vec<Row<Rich>> {
        self.down.level_names.iter().zip(lines).map(|(name, cells)| Row::labelled(Cell::text(name), cells)).collect()
    }

    fn counts(&self, summary: &Summary) -> Table<Rich> {
        let sizes = self.grouping.totals(summary);
        let (counts, whole) = (self.cells(|group| group.map_or(0.0, |group| sizes[group])), sizes.iter().sum::<f64>());
        let is_weighted = summary.weights.is_some();
        let totals =
            (0..self.along.level_names.len()).map(|along| counts.iter().map(|line| line[along]).sum()).collect();
        let with_total = |line: Vec<f64>| {
            let total: f64 = line.iter().sum();
            line.into_iter().chain([total]).map(move |part| layout::total(part, whole, is_weighted))
        };
        let last = Section::new(vec![Row::labelled(Cell::text(self.words.get(phrase::TOTAL)), with_total(totals))]);
        let body = Section::new(self.rows(counts.into_iter().map(with_total)));
        layout::table(1, self.head([self.words.get(phrase::TOTAL)].into_iter()), vec![body, last])
    }

    fn with_differences(
        &self,
        cells: Vec<Vec<Cell<Rich>>>,
        contrasts: &[(String, Contrast)],
        means: &Means,
    ) -> Result<Vec<Row<Rich>>> {
        let crossed = |down: &Contrast, along: &Contrast| {
            let terms = down.iter().flat_map(|(i, a)| along.iter().map(move |(j, b)| (vec![*i, *j], a * b)));
            means.cells(means.sum(terms))
        };
        let margin = |down: &Contrast| contrasts.iter().map(|(_, along)| crossed(down, along)).collect::<Vec<_>>();
        let mut rows = Vec::new();
        for (level, (name, cells)) in self.down.level_names.iter().zip(cells).enumerate() {
            let cells = cells.into_iter().map(|mean| [mean, Cell::empty()]);
            rows.extend(differences::rows(Cell::text(name), cells.chain(margin(&vec![(level, 1.0)]))));
        }
        for (heading, down) in differences::contrasts(self.down, self.words)? {
            let cells = (0..self.along.level_names.len()).map(|level| crossed(&down, &vec![(level, 1.0)]));
            rows.extend(differences::rows(Cell::text(&heading), cells.chain(margin(&down))));
        }
        Ok(rows)
    }
}
