//! Dates as days since 1970-01-01.

use time::{Date, Month};

const JULIAN_DAY_OF_1970: i32 = 2_440_588;
pub const SECONDS_A_DAY: f64 = 86_400.0;
pub const MICROSECONDS_A_DAY: f64 = 1e6 * SECONDS_A_DAY;

/// Every time goes through this one division, so that equal times are equal numbers whatever file they come from.
pub fn from_microseconds(since_1970: f64) -> f64 {
    since_1970 / MICROSECONDS_A_DAY
}

/// A whole day, and so many microseconds after its midnight.
pub fn with_clock(days: f64, microseconds: f64) -> f64 {
    from_microseconds(days * MICROSECONDS_A_DAY + microseconds)
}

/// `None` for a day that the calendar does not have.
pub fn from_calendar(year: i32, month: u8, day: u8) -> Option<f64> {
    let date = Date::from_calendar_date(year, Month::try_from(month).ok()?, day).ok()?;
    Some(f64::from(date.to_julian_day() - JULIAN_DAY_OF_1970))
}

/// The year, month and day.
pub fn to_calendar(days: f64) -> Option<(i32, u8, u8)> {
    if !days.is_finite() {
        return None;
    }
    let date = Date::from_julian_day((days.floor() as i32).checked_add(JULIAN_DAY_OF_1970)?).ok()?;
    Some((date.year(), date.month().into(), date.day()))
}

/// Reads `2020-03-31`, `2020/03/31`, `2020-03-31 14:30` or `2020-03-31T14:30:00Z`.
pub fn parse(text: &str) -> Option<f64> {
    let (day, time) = text.split_once([' ', 'T']).unwrap_or((text, "0:0"));
    let mut parts = day.split(if day.contains('/') { '/' } else { '-' });
    let year = parts.next().filter(|year| year.len() == 4)?;
    let days = from_calendar(digits(year)?, digits(parts.next()?)?, digits(parts.next()?)?)?;
    parts.next().is_none().then_some(with_clock(days, parse_clock(time)?))
}

/// Reads `14:30` or `14:30:05.2` as whole microseconds since midnight.
pub fn parse_clock(text: &str) -> Option<f64> {
    let mut parts = text.trim_end_matches('Z').splitn(3, ':');
    let (hour, minute): (u8, u8) = (digits(parts.next()?)?, digits(parts.next()?)?);
    let second: f64 = parts.next().map_or(Some(0.0), |second| second.parse().ok())?;
    let seconds = f64::from(hour) * 3600.0 + f64::from(minute) * 60.0 + second;
    (hour < 24 && minute < 60 && (0.0..61.0).contains(&second)).then_some((seconds * 1e6).round())
}

/// `14:30:00` or `14:30:05.2`.
pub fn spell_clock(microseconds: f64) -> String {
    let (seconds, fraction) = (microseconds.abs() as u64 / 1_000_000, microseconds.abs() as u64 % 1_000_000);
    let (sign, fraction) = (if microseconds < 0.0 { "-" } else { "" }, format!(".{fraction:06}"));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{sign}{:02}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn digits<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

/// `2020-03-31`, with the time of day if there is one.
pub fn spell(days: f64) -> String {
    let seconds = (days * SECONDS_A_DAY).round();
    let Some((year, month, day)) = to_calendar(seconds / SECONDS_A_DAY) else { return days.to_string() };
    match seconds.rem_euclid(SECONDS_A_DAY) as u32 {
        0 => format!("{year:04}-{month:02}-{day:02}"),
        time => format!("{year:04}-{month:02}-{day:02} {:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60),
    }
}

/// From up to two digits, or from three or more letters of its English name.
pub fn month_number(month: &str) -> Option<u8> {
    const NAMES: &str = "january february march april may june july august september october november december";
    if month.bytes().all(|byte| byte.is_ascii_digit()) {
        return month.parse().ok().filter(|_| month.len() <= 2);
    }
    let month = month.to_lowercase();
    NAMES.split(' ').zip(1..).find(|(name, _)| month.len() >= 3 && name.starts_with(&month)).map(|(_, number)| number)
}

/// A spreadsheet's count of days from `day_zero`. Its clock has milliseconds.
pub fn of_serial(serial: f64, day_zero: f64) -> f64 {
    with_clock(day_zero + serial.floor(), (serial.fract() * 1e3 * SECONDS_A_DAY).round() * 1e3)
}
