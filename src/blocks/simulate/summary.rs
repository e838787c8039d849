//! The table of what a simulation recorded.

use super::run::Failures;
use super::{Simulation, Source};
use crate::blocks::regress::cells;
use crate::control::Control;
use crate::diagnostic::{Result, Span};
use crate::exhibit::table::{Align, Cell, Content, Row, Section};
use crate::exhibit::{Exhibit, Rich, Table, number};
use crate::expr::Env;
use crate::frame::{Column, Frame, Variable};
use crate::syntax;

/// The first two suit a logical record too.
const STATISTICS: [(&str, &str); 6] = [
    ("Mean", "mean(x)"),
    ("Simulation error", "sd(x) / sqrt(sum(!is.na(x)))"),
    ("SD", "sd(x)"),
    ("2.5%", "quantile(x, 0.025)"),
    ("Median", "median(x)"),
    ("97.5%", "quantile(x, 0.975)"),
];
const FOR_SHARES: usize = 2;

/// One record at one sample size.
struct Line {
    size: usize,
    statistics: Vec<Option<f64>>,
    missing: usize,
}

pub fn table(simulation: &Simulation, results: &Frame, digits: Option<usize>) -> Result<Exhibit> {
    let mut records = Vec::new();
    for (name, _) in &simulation.records {
        let column = results.find(name)?.column()?;
        let lines = (0..simulation.sizes.len()).map(|place| line(simulation, &column, place));
        records.push((name, lines.collect::<Result<Vec<Line>>>()?));
    }
    let lines = || records.iter().flat_map(|(_, lines)| lines);
    let width = lines().map(|line| line.statistics.len()).max().unwrap_or(0);
    let (has_sizes, has_missing) = (simulation.sizes.len() > 1, lines().any(|line| line.missing > 0));
    let sections = records.iter().map(|(name, lines)| {
        let decimals = digits.map_or_else(|| decimals(lines), |digits| digits.min(15));
        let rows = lines.iter().enumerate().map(|(place, line)| {
            let mut cells = vec![if place == 0 { cells::text(&***name) } else { Cell::new(Content::Empty) }];
            cells.extend(has_sizes.then(|| cells::count(line.size)));
            let values = (0..width).map(|statistic| line.statistics.get(statistic).copied().flatten());
            cells.extend(
                values.map(|value| value.map_or(Cell::new(Content::Empty), |value| cells::fixed(value, decimals))),
            );
            cells.extend(has_missing.then(|| cells::count(line.missing)));
            Row::new(cells)
        });
        rows.collect::<Vec<_>>()
    });
    let sections: Vec<Vec<_>> = if has_sizes { sections.collect() } else { vec![sections.flatten().collect()] };
    let statistics = STATISTICS[..width].iter().map(|(heading, _)| *heading);
    let headings: Vec<&str> = has_sizes
        .then_some("Sample size")
        .into_iter()
        .chain(statistics)
        .chain(has_missing.then_some("Missing"))
        .collect();
    let has_shares = lines().any(|line| line.statistics.len() == FOR_SHARES);
    Ok(Exhibit::Table(Table {
        columns: [Align::Left].into_iter().chain(headings.iter().map(|_| Align::Center)).collect(),
        head: vec![Row::new(
            [Cell::new(Content::Empty)].into_iter().chain(headings.into_iter().map(cells::text)).collect(),
        )],
        sections: sections.into_iter().map(|rows| Section { heading: None, rows }).collect(),
        notes: notes(simulation, has_shares).into_iter().map(Rich::text).collect(),
    }))
}

fn line(simulation: &Simulation, record: &Column, size_place: usize) -> Result<Line> {
    let values = record.numbers().map_or(&[][..], |values| &values[size_place * simulation.reps..][..simulation.reps]);
    let column = Column::from_numbers(values.to_vec());
    let (missing, mut frame) = (column.missing_count(), Frame::new("", column.len()));
    frame.insert(Variable::new("x", column));
    let control = Control::default();
    let count = if matches!(record, Column::Logical(_)) { FOR_SHARES } else { STATISTICS.len() };
    let statistics = STATISTICS[..count].iter().map(|(_, source)| {
        let value = Env::new(&control, Some(&frame)).evaluate(&syntax::parse(source, Span::NOWHERE)?);
        Ok(value.ok().and_then(|value| value.as_number()).filter(|value| value.is_finite()))
    });
    Ok(Line { size: simulation.sizes[size_place], statistics: statistics.collect::<Result<_>>()?, missing })
}

/// Enough for two significant digits of the smallest simulation error, since later digits are noise. A share gets
/// three, and a constant as many as it needs for three of its own.
fn decimals(lines: &[Line]) -> usize {
    if lines[0].statistics.len() == FOR_SHARES {
        return 3;
    }
    let sizes = |statistic: usize| lines.iter().filter_map(move |line| line.statistics[statistic]).map(f64::abs);
    let mean = sizes(0).fold(0.0, f64::max);
    let needed = |value: f64, digits: f64| (digits - 1.0 - value.log10().floor()).clamp(0.0, 10.0) as usize;
    match sizes(1).filter(|error| *error > 1e-12 * mean.max(1.0)).reduce(f64::min) {
        Some(error) => needed(error * 3.0, 2.0),
        None if sizes(0).all(|mean| (mean - mean.round()).abs() < 1e-10) => 0,
        None => needed(mean, 3.0),
    }
}

fn notes(simulation: &Simulation, has_shares: bool) -> Vec<String> {
    let count = |count: usize| number::fixed(count as f64, 0);
    let sizes = match simulation.sizes[..] {
        [size] => format!("with a sample size of {}", count(size)),
        _ => "at each sample size".into(),
    };
    let noun = if simulation.reps == 1 { "replication" } else { "replications" };
    let source = match &simulation.rows {
        Source::Resampled(frame) => format!(", drawn with replacement from {}", frame.name),
        _ => String::new(),
    };
    let mut notes = vec![format!("{} {noun} {sizes}{source}; seed {}.", count(simulation.reps), simulation.seed)];
    notes.push("The simulation error is the standard error of the mean over replications.".into());
    notes.extend(has_shares.then(|| "The mean of a true-or-false record is the share that is true.".into()));
    if let Some(Failures { count: failed, first: Some((size, number, reason)) }) = simulation.failures.get() {
        let (noun, which) = if *failed == 1 { ("replication", "It is") } else { ("replications", "The first is") };
        notes.push(format!(
            "{} {noun} could not be estimated in full; missing values are left out above.",
            count(*failed)
        ));
        notes.push(format!("{which} number {number} at size {size}: {}.", reason.replace('`', "")));
    }
    notes
}
