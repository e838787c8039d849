//! The table of what a simulation recorded.

use crate::blocks::simulation::{Failures, Simulation, Source};
use crate::diagnostic::Result;
use crate::exhibit::table::{Cell, Row, Section};
use crate::exhibit::{Exhibit, Rich, Table, number};
use crate::expr::statistics;
use crate::frame::{Column, Frame};
use crate::words::{Words, simulations as phrase, tables};

/// The mean, its simulation error, the standard deviation and three quantiles.
const STATISTICS: usize = 6;
/// How many of them suit a logical record.
const FOR_SHARES: usize = 2;

struct Record<'a> {
    name: &'a str,
    is_share: bool,
    /// One for each sample size.
    sizes: Vec<AtSize>,
}

struct AtSize {
    size: usize,
    /// Not finite where there is none.
    statistics: [f64; STATISTICS],
    missing: usize,
}

/// Which of the optional columns the table has.
struct Columns {
    has_sizes: bool,
    statistics: usize,
    has_missing: bool,
}

pub fn table(simulation: &Simulation, results: &Frame, digits: Option<usize>, words: &Words) -> Result<Exhibit> {
    let records =
        simulation.records.iter().map(|(name, _)| Ok(Record::new(name, &results.find(name)?.column()?, simulation)));
    let records = records.collect::<Result<Vec<Record>>>()?;
    let columns = Columns {
        has_sizes: simulation.sizes.len() > 1,
        statistics: if records.iter().all(|record| record.is_share) { FOR_SHARES } else { STATISTICS },
        has_missing: records.iter().flat_map(|record| &record.sizes).any(|at_size| at_size.missing > 0),
    };
    let rows = records.iter().map(|record| record.rows(&columns, digits));
    let sections =
        if columns.has_sizes { rows.map(Section::new).collect() } else { vec![Section::new(rows.flatten().collect())] };
    let mut headings = Vec::from_iter(columns.has_sizes.then_some(words.get(phrase::SAMPLE_SIZE)));
    let [mean, error, sd, median] =
        [tables::MEAN, phrase::SIMULATION_ERROR, tables::SD, tables::MEDIAN].map(|it| words.get(it));
    headings.extend(&[mean, error, sd, "2.5%", median, "97.5%"][..columns.statistics]);
    headings.extend(columns.has_missing.then_some(words.get(tables::MISSING)));
    let head = vec![Row::labelled(Cell::empty(), headings.iter().copied().map(Cell::text))];
    let notes = notes(simulation, records.iter().any(|record| record.is_share), words);
    Ok(Exhibit::Table(Table::labelled(headings.len(), head, sections, notes.into_iter().map(Rich::text).collect())))
}

impl<'a> Record<'a> {
    fn new(name: &'a str, column: &Column, simulation: &Simulation) -> Record<'a> {
        let by_size = column.numbers().into_iter().flat_map(|values| values.chunks(simulation.reps));
        let sizes = simulation.sizes.iter().zip(by_size).map(|(&size, values)| AtSize::new(size, values)).collect();
        Record { name, is_share: matches!(column, Column::Logical(_)), sizes }
    }

    fn rows(&self, columns: &Columns, digits: Option<usize>) -> Vec<Row<Rich>> {
        let decimals = digits.map_or_else(|| self.decimals(), |digits| digits.min(15));
        let rows = self.sizes.iter().enumerate().map(|(index, at_size)| {
            let mut cells = Vec::from_iter(columns.has_sizes.then(|| Cell::count(at_size.size)));
            cells.extend(at_size.statistics[..columns.statistics].iter().enumerate().map(|(statistic, &value)| {
                let is_shown = value.is_finite() && (statistic < FOR_SHARES || !self.is_share);
                if is_shown { Cell::number(&number::fixed(value, decimals)) } else { Cell::empty() }
            }));
            cells.extend(columns.has_missing.then(|| Cell::count(at_size.missing)));
            Row::labelled(if index == 0 { Cell::text(self.name) } else { Cell::empty() }, cells)
        });
        rows.collect()
    }

    /// Enough for a digit or two of the smallest simulation error, since later ones are noise. A share gets three,
    /// and a constant three significant digits.
    fn decimals(&self) -> usize {
        let magnitudes = |statistic: usize| {
            self.sizes.iter().map(move |at_size| at_size.statistics[statistic].abs()).filter(|size| size.is_finite())
        };
        let mean = magnitudes(0).fold(0.0, f64::max);
        match magnitudes(1).filter(|error| *error > 1e-12 * mean.max(1.0)).reduce(f64::min) {
            _ if self.is_share => 3,
            Some(error) => number::decimals_for(3.0 * error, 2),
            None if magnitudes(0).all(|mean| (mean - mean.round()).abs() < 1e-12) => 0,
            None => number::decimals_for(mean, 3),
        }
    }
}

impl AtSize {
    fn new(size: usize, all: &[f64]) -> AtSize {
        let mut values: Vec<f64> = all.iter().copied().filter(|value| !value.is_nan()).collect();
        let mut found = [f64::NAN; STATISTICS];
        if !values.is_empty() {
            let (mean, spread) = (statistics::mean(&values), statistics::standard_deviation(&values));
            let [low, median, high] = [0.025, 0.5, 0.975].map(|share| statistics::quantile(&mut values, share));
            found = [mean, spread / (values.len() as f64).sqrt(), spread, low, median, high];
        }
        AtSize { size, statistics: found, missing: all.len() - values.len() }
    }
}

fn notes(simulation: &Simulation, has_shares: bool, words: &Words) -> Vec<String> {
    let (reps, seed) = (simulation.reps, simulation.seed);
    let replications = format!("{} {}", number::count(reps), words.for_count(phrase::REPLICATION, reps));
    let samples = match simulation.sizes[..] {
        [size] => words.fill(phrase::OF_ONE_SIZE, &[("replications", &replications), ("size", &number::count(size))]),
        _ => words.fill(phrase::OF_EACH_SIZE, &[("replications", &replications)]),
    };
    let design = match &simulation.rows {
        Source::Resampled(frame) => {
            words.fill(phrase::RESAMPLED_DESIGN, &[("samples", &samples), ("data", &frame.name), ("seed", &seed)])
        }
        _ => words.fill(phrase::DESIGN, &[("samples", &samples), ("seed", &seed)]),
    };
    let mut notes = vec![design, words.get(phrase::ERROR_NOTE).into()];
    if has_shares {
        notes.push(words.get(phrase::SHARE_NOTE).into());
    }
    if let Failures { count, first: Some((size, number, reason)) } = &simulation.failures {
        let (written, reason) = (number::count(*count), reason.replace('`', ""));
        notes.push(words.fill_for_count(
            phrase::FAILED,
            *count,
            &[("count", &written), ("number", number), ("size", size), ("reason", &reason)],
        ));
    }
    notes
}
