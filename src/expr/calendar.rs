//! Works out how a column of times counts periods, so that a lag finds the period before.

use super::periods::Periods;
use super::vector::Numbers;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frame::{Column, date};

pub const MILLISECONDS_A_DAY: f64 = 1000.0 * date::SECONDS_A_DAY;
const DAYS_A_MONTH: f64 = 365.2425 / 12.0;
/// The years that a code such as 201801 can start with.
const YEARS: std::ops::RangeInclusive<f64> = 1500.0..=2500.0;
/// Saturday and Sunday, among the days of a week that starts on Monday.
const WEEKEND: [bool; 7] = [false, false, false, false, false, true, true];

/// What times are counted in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeUnit {
    /// Whole numbers, as they are.
    Number,
    /// A year followed by its month or quarter: 201801 has a `base` of 100, and 12 `parts`.
    YearAndPart {
        base: f64,
        parts: f64,
    },
    Millisecond,
    Day,
    /// Days, less these days of the week, from Monday.
    OpenDay {
        closed: [bool; 7],
    },
    /// Each gap is the nearest whole number of spells of this many days, since a month's last trading day moves.
    Spell {
        days: f64,
    },
    /// Each time that occurs in the data.
    Observed,
}

/// One period is `step` units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calendar {
    /// Whether the times are dates written as numbers, such as 20180131.
    pub is_yyyymmdd: bool,
    /// For times that are text, such as `2010Q4`: how many a year has. They are counted in ones.
    pub periods_per_year: Option<u8>,
    pub unit: TimeUnit,
    pub step: f64,
}

/// The times of all the series.
pub struct Series {
    /// Numbers or days, by series and then ascending. None is missing.
    times: Vec<f64>,
    /// Whether each time is the first of its series.
    is_first: Vec<bool>,
    are_dates: bool,
    is_yyyymmdd: bool,
    periods_per_year: Option<u8>,
}

/// The numbers, days or counts of periods of a column that can serve as time, and for periods how many a year has.
pub fn times_of(column: &Column) -> Result<(Numbers, Option<u8>)> {
    if let Some(periods) = Periods::of(column)? {
        return Ok((periods.counts(), Some(periods.per_year)));
    }
    match column {
        Column::Date(days) => Ok((days.clone(), None)),
        Column::Number(values) if values.iter().all(|value| value.is_nan() || value.fract() == 0.0) => {
            Ok((values.clone(), None))
        }
        _ => Err(Code::Expression
            .error("a time must be whole numbers, dates, or months or quarters such as `2020m3` and `2010Q4`")
            .hint("for quarters write `time = 4 * year + quarter`, and for months `12 * year + month`")),
    }
}

/// Numbers these distinct times from 0, in the longest period that fits every gap. Times that show no such period are
/// numbered in a row. `None` for text that is no time.
pub fn period_numbers(distinct: &Column) -> Option<Vec<i32>> {
    let whole = times_of(distinct).ok();
    let (times, periods_per_year) = whole.clone().or_else(|| Some((distinct.numbers()?.clone(), None)))?;
    let ranks = Column::from_numbers(times.to_vec()).to_factor().codes;
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    let is_first = (0..times.len()).map(|index| index == 0).collect();
    let series =
        Series::new(sorted, is_first, matches!(distinct, Column::Date(_)), periods_per_year).with_coded_dates();
    let unit = if series.are_dates { series.unit_of_dates() } else { series.unit_of_numbers() };
    let counts = series.counts(unit.ok().filter(|_| whole.is_some()).unwrap_or(TimeUnit::Observed));
    let gaps: Vec<f64> = series.gaps(&counts).collect();
    let step = common_divisor(&gaps);
    let is_regular = 3 * gaps.iter().filter(|gap| **gap == step).count() >= gaps.len()
        && gaps.iter().all(|gap| (1.0..1e5).contains(&(gap / step)));
    let number =
        |&rank: &u32| if is_regular { ((counts[rank as usize] - counts[0]) / step) as i32 } else { rank as i32 };
    Some(ranks.iter().map(number).collect())
}

impl Series {
    pub fn new(times: Vec<f64>, is_first: Vec<bool>, are_dates: bool, periods_per_year: Option<u8>) -> Series {
        Series { times, is_first, are_dates, is_yyyymmdd: false, periods_per_year }
    }

    /// Reads numbers such as 20180131 as dates, if they all are.
    pub fn with_coded_dates(self) -> Series {
        let days = |code: &f64| {
            let year = Some((code / 1e4).floor()).filter(|year| YEARS.contains(year))?;
            date::from_calendar(year as i32, (code / 100.0 % 100.0) as u8, (code % 100.0) as u8)
        };
        match self.times.iter().map(days).collect() {
            Some(times) if !self.are_dates => Series { times, are_dates: true, is_yyyymmdd: true, ..self },
            _ => self,
        }
    }

    /// The calendar that `step = "…"` names.
    pub fn named_calendar(&self, name: &str) -> Result<Calendar> {
        let (unit, step) = match name {
            "observed" => (TimeUnit::Observed, 1.0),
            "day" => (TimeUnit::Day, 1.0),
            "weekday" => (TimeUnit::OpenDay { closed: WEEKEND }, 1.0),
            "week" => (TimeUnit::Day, 7.0),
            _ => {
                return Err(Code::InvalidValue
                    .error("`step` must be a number, \"day\", \"weekday\", \"week\" or \"observed\"")
                    .hint("for months write `time = 12 * year(date) + month(date), step = 1`"));
            }
        };
        if unit != TimeUnit::Observed && !self.are_dates {
            return Err(Code::InvalidValue.error(format!("a step of \"{name}\" needs a time that holds dates")));
        }
        if name == "weekday" && self.times.iter().any(|days| WEEKEND[weekday(*days)]) {
            return Err(Code::InvalidValue.error("a step of \"weekday\" needs dates with no Saturday or Sunday"));
        }
        Ok(self.calendar(unit, step))
    }

    /// The calendar of `step = 5`: that many days, or that much of a number.
    pub fn calendar_of_step(&self, step: f64) -> Calendar {
        self.calendar(if self.are_dates { TimeUnit::Day } else { TimeUnit::Number }, step)
    }

    fn calendar(&self, unit: TimeUnit, step: f64) -> Calendar {
        Calendar { is_yyyymmdd: self.is_yyyymmdd, periods_per_year: self.periods_per_year, unit, step }
    }

    /// The calendar that the times themselves show. It fails where a lag of `periods` would be missing for most rows.
    pub fn detect_calendar(&self, periods: i32) -> Result<Calendar> {
        let unit = if self.are_dates { self.unit_of_dates()? } else { self.unit_of_numbers()? };
        let mut gaps: Vec<f64> = self.gaps(&self.counts(unit)).collect();
        // Plain numbers keep a step of 1, so that `lag(x, 5)` is five years earlier in any panel.
        let step = if unit == TimeUnit::Number { 1.0 } else { common_divisor(&gaps) };
        if 3 * gaps.iter().filter(|gap| **gap == step).count() < gaps.len() {
            let middle = gaps.len() / 2;
            let usual = *gaps.select_nth_unstable_by(middle, f64::total_cmp).1;
            if (f64::from(periods) * step) % usual != 0.0 {
                return Err(sparse(unit, usual));
            }
        }
        Ok(self.calendar(unit, step))
    }

    /// Each time as a whole number of units. Only differences within a series have a meaning.
    pub fn counts(&self, unit: TimeUnit) -> Vec<f64> {
        let times = self.times.iter().copied();
        match unit {
            TimeUnit::Number => self.times.clone(),
            TimeUnit::YearAndPart { base, parts } => {
                times.map(|code| (code / base).floor() * parts + code % base).collect()
            }
            TimeUnit::Millisecond => times.map(|days| (days * MILLISECONDS_A_DAY).round()).collect(),
            TimeUnit::Day => times.map(f64::floor).collect(),
            TimeUnit::OpenDay { closed } => {
                let open_before = |day: usize| closed[..day].iter().filter(|is_closed| !**is_closed).count() as f64;
                times.map(|days| ((days + 3.0) / 7.0).floor() * open_before(7) + open_before(weekday(days))).collect()
            }
            TimeUnit::Spell { days: length } => {
                let (mut count, mut before) = (0.0, 0.0);
                let advance = |days: f64| {
                    count += ((days - std::mem::replace(&mut before, days)) / length).round();
                    count
                };
                times.map(advance).collect()
            }
            TimeUnit::Observed => {
                let codes = Column::from_numbers(self.times.clone()).to_factor().codes;
                codes.iter().map(|code| f64::from(*code)).collect()
            }
        }
    }

    /// The differences between neighbours in each series.
    fn gaps<'a>(&'a self, counts: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        (1..counts.len()).filter(|index| !self.is_first[*index]).map(|index| counts[index] - counts[index - 1])
    }

    fn unit_of_numbers(&self) -> Result<TimeUnit> {
        if self.periods_per_year.is_some() {
            return Ok(TimeUnit::Number);
        }
        for (base, most_parts) in [(100.0, 53.0), (10.0, 4.0), (1000.0, 366.0)] {
            let year = |code: &f64| (code / base).floor();
            // December to January in yymm, whose years are too short to be known for years.
            let is_yymm = base == 100.0 && self.gaps(&self.times).any(|gap| gap == 89.0);
            let is_code = |code: &f64| {
                (1.0..=most_parts).contains(&(code % base))
                    && (YEARS.contains(&year(code)) || is_yymm && code % base <= 12.0)
            };
            if !self.times.iter().all(is_code) || self.times.iter().all(|code| year(code) == year(&self.times[0])) {
                continue;
            }
            let last = self.times.iter().map(|code| code % base).fold(0.0, f64::max);
            let is_yearly = self.times.iter().all(|code| code % base == last);
            let parts = match (base as u32, last as u32) {
                _ if is_yearly => base,
                (100, 5..=12) => 12.0,
                (10, 3..=4) => 4.0,
                _ => return Err(unknown_code(self.times[0], base, last)),
            };
            return Ok(TimeUnit::YearAndPart { base, parts });
        }
        Ok(TimeUnit::Number)
    }

    fn unit_of_dates(&self) -> Result<TimeUnit> {
        let days = self.counts(TimeUnit::Day);
        let gaps: Vec<f64> = self.gaps(&days).collect();
        if gaps.contains(&0.0) {
            return Ok(TimeUnit::Millisecond);
        }
        let are_near = |length: f64, slack: f64| {
            gaps.iter().all(|gap| *gap > length / 2.0 && (gap - (gap / length).round() * length).abs() <= slack)
        };
        let step = common_divisor(&gaps);
        let is_regular = step > 1.0 && gaps.contains(&step);
        if are_near(DAYS_A_MONTH, 8.0) && (!is_regular || self.are_in_following_months(&days)) {
            return Ok(TimeUnit::Spell { days: DAYS_A_MONTH });
        }
        if is_regular {
            return Ok(TimeUnit::Day);
        }
        if are_near(7.0, 2.0) {
            return Ok(TimeUnit::Spell { days: 7.0 });
        }
        self.unit_of_days(&days, &gaps)
    }

    /// Tells month ends that happen to be evenly spaced from a step of 28 or 30 days.
    fn are_in_following_months(&self, days: &[f64]) -> bool {
        let month = |days: &f64| {
            date::to_calendar(*days).map_or(0.0, |(year, month, _)| f64::from(12 * year + i32::from(month)))
        };
        let months: Vec<f64> = days.iter().map(month).collect();
        self.gaps(&months).eq(self.gaps(&self.counts(TimeUnit::Spell { days: DAYS_A_MONTH })))
    }

    /// Days of the week that never occur are not counted.
    fn unit_of_days(&self, days: &[f64], gaps: &[f64]) -> Result<TimeUnit> {
        let (first, last) =
            days.iter().fold((f64::MAX, f64::MIN), |(first, last), day| (day.min(first), day.max(last)));
        let mut closed = [true; 7];
        days.iter().for_each(|day| closed[weekday(*day)] = false);
        if last - first < 28.0 {
            let spans_weekend = weekday(first) as f64 + (last - first) > 6.0;
            closed = if closed[5] && closed[6] && spans_weekend { WEEKEND } else { [false; 7] };
        }
        // Dates that are mostly far apart are not daily, whichever days they fall on.
        if !closed.contains(&true) || 2 * gaps.iter().filter(|gap| **gap > 4.0).count() > gaps.len() {
            return Ok(TimeUnit::Day);
        }
        let mut occurs = vec![false; (last - first) as usize + 1];
        days.iter().for_each(|day| occurs[(day - first) as usize] = true);
        let mut absent = (0..occurs.len()).filter(|offset| !occurs[*offset]).map(|offset| first + offset as f64);
        match absent.find(|day| !closed[weekday(*day)]) {
            None => Ok(TimeUnit::OpenDay { closed }),
            Some(day) => Err(Code::Expression
                .error(format!(
                    "these dates are business days, and no row has {}: it may be a holiday or a gap",
                    date::spell(day)
                ))
                .hint("to pass over holidays, add `step = \"observed\"`")
                .hint(format!(
                    "for a missing value after each such day, add `step = \"{}\"`",
                    if closed[5] && closed[6] { "weekday" } else { "day" }
                ))),
        }
    }
}

/// From 0 for Monday.
fn weekday(days: f64) -> usize {
    (days.floor() + 3.0).rem_euclid(7.0) as usize % 7
}

/// At least 1.
fn common_divisor(gaps: &[f64]) -> f64 {
    let mut divisor = 0;
    for gap in gaps {
        let mut rest = *gap as u64;
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
    }
    divisor.max(1) as f64
}

fn unknown_code(example: f64, base: f64, parts: f64) -> Diagnostic {
    Code::Expression
        .error(format!(
            "times such as {example} are a year and a part of it, but do not show how many parts a year has"
        ))
        .hint(format!(
            "if it has {parts}, write `time = {parts} * (t %/% {base}) + t %% {base}`, where `t` is this time"
        ))
        .hint("if the data skip no period, add `step = \"observed\"`")
}

fn sparse(unit: TimeUnit, usual: f64) -> Diagnostic {
    let observed = "for the time before in the data, however long ago, add `step = \"observed\"`";
    if unit == TimeUnit::Number {
        return Code::Expression
            .error(format!("these times are mostly {usual} apart, so in steps of 1 most rows would get no value"))
            .hint(format!(
                "to count periods of {usual}, add `step = {usual}`; to count in ones all the same, `step = 1`"
            ))
            .hint(observed);
    }
    Code::Expression
        .error("these times are unevenly spaced, so most rows would get no value")
        .hint(observed)
        .hint("or count the periods yourself, as in `time = 12 * year(date) + month(date), step = 1`")
}
