//! The table of what a simulation recorded.

use super::run::Failures;
use super::{Simulation, Source};
use crate::diagnostic::Result;
use crate::exhibit::table::{Cell, Row, Section};
use crate::exhibit::{Exhibit, Rich, Table, number};
use crate::expr::statistics;
use crate::frame::{Column, Frame};

const HEADINGS: [&str; 6] = ["Mean", "Simulation error", "SD", "2.5%", "Median", "97.5%"];
/// How many of them suit a logical record.
const FOR_SHARES: usize = 2;

struct Record<'a> {
    name: &'a str,
    is_share: bool,
    /// One for each sample size.
    lines: Vec<Line>,
}

struct Line {
    size: usize,
    /// Under [`HEADINGS`]; not finite where there is none.
    statistics: [f64; 6],
    missing: usize,
}

/// Which of the optional columns the table has.
struct Shape {
    has_sizes: bool,
    statistics: usize,
    has_missing: bool,
}

pub fn table(simulation: &Simulation, results: &Frame, digits: Option<usize>) -> Result<Exhibit> {
    let records =
        simulation.records.iter().map(|(name, _)| Ok(Record::new(name, &results.find(name)?.column()?, simulation)));
    let records = records.collect::<Result<Vec<Record>>>()?;
    let shape = Shape {
        has_sizes: simulation.sizes.len() > 1,
        statistics: if records.iter().all(|record| record.is_share) { FOR_SHARES } else { HEADINGS.len() },
        has_missing: records.iter().flat_map(|record| &record.lines).any(|line| line.missing > 0),
    };
    let rows = records.iter().map(|record| record.rows(&shape, digits));
    let sections =
        if shape.has_sizes { rows.map(Section::new).collect() } else { vec![Section::new(rows.flatten().collect())] };
    let mut headings = Vec::from_iter(shape.has_sizes.then_some("Sample size"));
    headings.extend(&HEADINGS[..shape.statistics]);
    headings.extend(shape.has_missing.then_some("Missing"));
    let head = vec![Row::labelled(Cell::empty(), headings.iter().copied().map(Cell::text))];
    let notes = notes(simulation, records.iter().any(|record| record.is_share));
    Ok(Exhibit::Table(Table::labelled(headings.len(), head, sections, notes.into_iter().map(Rich::text).collect())))
}

impl<'a> Record<'a> {
    fn new(name: &'a str, column: &Column, simulation: &Simulation) -> Record<'a> {
        let by_size = column.numbers().into_iter().flat_map(|values| values.chunks(simulation.reps));
        let lines = simulation.sizes.iter().zip(by_size).map(|(&size, values)| Line::new(size, values)).collect();
        Record { name, is_share: matches!(column, Column::Logical(_)), lines }
    }

    fn rows(&self, shape: &Shape, digits: Option<usize>) -> Vec<Row<Rich>> {
        let decimals = digits.map_or_else(|| self.decimals(), |digits| digits.min(15));
        let rows = self.lines.iter().enumerate().map(|(place, line)| {
            let mut cells = Vec::from_iter(shape.has_sizes.then(|| Cell::count(line.size)));
            cells.extend(line.statistics[..shape.statistics].iter().enumerate().map(|(statistic, &value)| {
                let is_shown = value.is_finite() && (statistic < FOR_SHARES || !self.is_share);
                if is_shown { Cell::number(&number::fixed(value, decimals)) } else { Cell::empty() }
            }));
            cells.extend(shape.has_missing.then(|| Cell::count(line.missing)));
            Row::labelled(if place == 0 { Cell::text(self.name) } else { Cell::empty() }, cells)
        });
        rows.collect()
    }

    /// Enough for a digit or two of the smallest simulation error, since later ones are noise. A share gets three,
    /// and a constant three significant digits.
    fn decimals(&self) -> usize {
        let sizes = |statistic: usize| {
            self.lines.iter().map(move |line| line.statistics[statistic].abs()).filter(|size| size.is_finite())
        };
        let mean = sizes(0).fold(0.0, f64::max);
        match sizes(1).filter(|error| *error > 1e-12 * mean.max(1.0)).reduce(f64::min) {
            _ if self.is_share => 3,
            Some(error) => number::decimals_for(3.0 * error, 2),
            None if sizes(0).all(|mean| (mean - mean.round()).abs() < 1e-12) => 0,
            None => number::decimals_for(mean, 3),
        }
    }
}

impl Line {
    fn new(size: usize, all: &[f64]) -> Line {
        let mut values: Vec<f64> = all.iter().copied().filter(|value| !value.is_nan()).collect();
        let mut found = [f64::NAN; 6];
        if !values.is_empty() {
            let (mean, spread) = (statistics::mean(&values), statistics::standard_deviation(&values));
            let [low, median, high] = [0.025, 0.5, 0.975].map(|share| statistics::quantile(&mut values, share));
            found = [mean, spread / (values.len() as f64).sqrt(), spread, low, median, high];
        }
        Line { size, statistics: found, missing: all.len() - values.len() }
    }
}

fn notes(simulation: &Simulation, has_shares: bool) -> Vec<String> {
    let replications =
        |count: usize| format!("{} replication{}", number::count(count), if count == 1 { "" } else { "s" });
    let sizes = match simulation.sizes[..] {
        [size] => format!("with a sample size of {}", number::count(size)),
        _ => "at each sample size".into(),
    };
    let source = match &simulation.rows {
        Source::Resampled(frame) => format!(", drawn with replacement from {}", frame.name),
        _ => String::new(),
    };
    let mut notes = vec![format!("{} {sizes}{source}; seed {}.", replications(simulation.reps), simulation.seed)];
    notes.push("The simulation error is the standard error of the mean over replications.".into());
    notes.extend(has_shares.then(|| "The mean of a true-or-false record is the share that is true.".into()));
    if let Some(Failures { count, first: Some((size, number, reason)) }) = simulation.failures.get() {
        let which = if *count == 1 { "It is" } else { "The first is" };
        notes.push(format!(
            "{} could not be estimated in full; missing values are left out above.",
            replications(*count)
        ));
        notes.push(format!("{which} number {number} at size {size}: {}.", reason.replace('`', "")));
    }
    notes
}
