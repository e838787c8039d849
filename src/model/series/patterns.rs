//! How one series follows from another, or from the calendar. The values show it, however a column was made.

use std::sync::Arc;

use crate::estimate::Members;
use crate::expr::statistics::standard_deviation;
use crate::frame::{Column, date};

/// In standard deviations. Files in single precision round each column by itself.
const ROUNDING: f64 = 1e-5;
const LONGEST_LAG: usize = 1000;
/// A year of days.
const LONGEST_CYCLE: usize = 366;

/// The number of periods by which `later` repeats `series`. At least half of their values must show it.
pub fn lag_between(series: &[f64], later: &[f64]) -> Option<usize> {
    let slack = ROUNDING * standard_deviation(series);
    let repeats = |lag: &usize| series.iter().zip(&later[*lag..]).all(|(a, b)| (a - b).abs() < slack);
    let varies = |lag: &usize| later[*lag..].iter().any(|value| *value != later[*lag]);
    (1..=LONGEST_LAG.min(series.len() / 2)).find(|lag| repeats(lag) && varies(lag))
}

/// Whether one of two columns repeats the other a few rows later within `groups`, as a panel's lag does. A gap or the
/// start of a unit breaks that, so it is enough that the later one follows more changes than it misses values.
pub fn is_shifted_within(first: &[f64], second: &[f64], groups: &Members) -> bool {
    const LONGEST: usize = 12;
    const MOST_ROWS: usize = 20_000;
    const FEWEST_CHANGES: usize = 8;
    let slack = ROUNDING * standard_deviation(first);
    let is_lag = |series: &[f64], later: &[f64], lag: usize| {
        let (mut followed, mut missed) = (0, 0);
        for rows in groups.iter().flat_map(|rows| rows.windows(lag + 2)).take(MOST_ROWS) {
            let [before, now] = [0, 1].map(|at| (series[rows[at] as usize], later[rows[at + lag] as usize]));
            let agrees = |(earlier, later): (f64, f64)| (earlier - later).abs() < slack;
            followed += usize::from(agrees(before) && agrees(now) && before.1 != now.1);
            missed += usize::from(!agrees(now));
        }
        followed >= missed.max(FEWEST_CHANGES)
    };
    (1..=LONGEST).any(|lag| is_lag(first, second, lag) || is_lag(second, first, lag))
}

/// Whether half of the values of `later` are also in `series`, as those of its lag are in any order of the rows.
pub fn shares_values(series: &[f64], later: &[f64]) -> bool {
    const MOST_TRIED: usize = 200;
    // Among very many values, any other would find one that near by chance.
    let slack = standard_deviation(series) * ROUNDING.min(0.1 / series.len() as f64);
    let mut tried: Vec<f64> = later.iter().step_by(later.len() / MOST_TRIED + 1).copied().collect();
    tried.sort_by(f64::total_cmp);
    let mut is_found = vec![false; tried.len()];
    for value in series {
        let first = tried.partition_point(|own| *own < value - slack);
        let near = tried[first..].iter().zip(&mut is_found[first..]);
        near.take_while(|(own, is_found)| **own <= value + slack && !**is_found)
            .for_each(|(_, is_found)| *is_found = true);
    }
    2 * is_found.iter().filter(|is_found| **is_found).count() >= tried.len()
}

pub fn changes(series: &[f64]) -> Vec<f64> {
    series.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// The next values of a trend, a season or a date. `None` for any other column.
pub fn continued(column: &Column, count: usize) -> Option<Column> {
    Some(match column {
        Column::Number(values) => Column::from_numbers(next_values(values, count)?),
        Column::Date(days) => Column::Date(Arc::new(next_months(days, count).or_else(|| next_values(days, count))?)),
        Column::Logical(_) | Column::Factor(_) => {
            let codes: Vec<f64> = column.to_factor().codes.iter().map(|code| f64::from(*code)).collect();
            let (cycle, _) = cycle_of(&codes).filter(|(_, rise)| *rise == 0.0)?;
            column.take(&Vec::from_iter((0..count).map(|ahead| (codes.len() - cycle + ahead % cycle) as u32)))
        }
    })
}

/// The length of a cycle that the values go through three times or more, and how much they rise in each.
fn cycle_of(values: &[f64]) -> Option<(usize, f64)> {
    let slack = 1e-9 * standard_deviation(values);
    let mut cycles = (1..=LONGEST_CYCLE.min(values.len() / 3)).map(|cycle| (cycle, values[cycle] - values[0]));
    cycles.find(|&(cycle, rise)| values.iter().zip(&values[cycle..]).all(|(a, b)| (b - a - rise).abs() <= slack))
}

fn next_values(values: &[f64], count: usize) -> Option<Vec<f64>> {
    let (cycle, rise) = cycle_of(values)?;
    let last_cycle = &values[values.len() - cycle..];
    Some((0..count).map(|ahead| last_cycle[ahead % cycle] + rise * (ahead / cycle + 1) as f64).collect())
}

/// For dates that are all the same day of their months, or all the last.
fn next_months(days: &[f64], count: usize) -> Option<Vec<f64>> {
    [0.0, 1.0].into_iter().find_map(|shift| {
        let dates = days.iter().map(|day| date::to_calendar(day + shift)).collect::<Option<Vec<_>>>()?;
        let day = Some(dates.first()?.2).filter(|day| dates.iter().all(|date| date.2 == *day))?;
        let months: Vec<f64> =
            dates.iter().map(|&(year, month, _)| f64::from(12 * year + i32::from(month) - 1)).collect();
        let day_in = |month: f64| date::from_calendar((month / 12.0) as i32, (month % 12.0) as u8 + 1, day);
        next_values(&months, count)?.into_iter().map(|month| Some(day_in(month)? - shift)).collect()
    })
}
