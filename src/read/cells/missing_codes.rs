//! Codes such as -99 and 9999, which surveys use for a missing value.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

use super::numbers;
use super::words::is_among;
use crate::diagnostic::Result;
use crate::frame::{Cell, as_written};
use crate::read::hints::{add_key, list_key, literal, quoted};
use crate::read::origin::FileColumn;

/// Among fewer values, an odd one may well be chance.
const MANY_VALUES: usize = 20;

/// Refuses a column with values such as -99 or 9999 that lie far from the rest, unless they are declared valid.
/// So too those that the file's own `labels` call no answer.
pub fn refuse(column: FileColumn, values: &[f64], labels: &[(Cell, String)]) -> Result<()> {
    let declared = column.codes().cloned().unwrap_or_default();
    let (mut codes, mut range) =
        suspected_codes(values).map_or((Vec::new(), None), |(codes, range)| (codes, Some(range)));
    let non_answers: Vec<&(Cell, String)> = labels.iter().filter(|(_, label)| is_non_answer(label)).collect();
    let labelled = non_answers.iter().filter_map(|(code, _)| code.number());
    let labelled: Vec<f64> = labelled.filter(|code| !codes.contains(code) && values.contains(code)).collect();
    if !labelled.is_empty() {
        codes.extend(labelled);
        let others: Vec<f64> = values.iter().copied().filter(|value| !codes.contains(value)).collect();
        range = range_between(&others, f64::NEG_INFINITY, f64::INFINITY);
    }
    // In a column of 0 and 1, such a label says what the dummy stands for.
    let Some((low, high)) = range.filter(|(low, high)| low < high || labels.len() != 2) else { return Ok(()) };
    codes.retain(|code| !declared.valid.iter().any(|it| numbers::parse(it, b'.', None) == Some(as_written(*code))));
    let Some(row) = values.iter().position(|value| codes.contains(value)) else { return Ok(()) };

    let spelled = |value: f64| as_written(value).to_string();
    let rows = match values.iter().filter(|value| codes.contains(value)).count() {
        1 => "1 row has such a code".into(),
        count => format!("{count} rows have such a code"),
    };
    let entry = |key, given| {
        let list = list_key(key, given, codes.iter().map(|code| spelled(*code)));
        format!("variables: {{ {}: {{ {list} }} }}", literal(column.name()))
    };
    let (name, low, high) = (quoted(column.name()), Cell::Number(low), Cell::Number(high));
    let fault = match non_answers.iter().find(|(code, _)| code.number() == Some(values[row])) {
        Some((_, label)) => format!("which the file labels {}", quoted(label)),
        None => "which looks like a code for a missing value".into(),
    };
    Err(column
        .error(row, &spelled(values[row]), fault)
        .hint(format!("{rows}; the other values of {name} run from {low} to {high}"))
        .hint(add_key("if it means missing", entry("missing", &declared.missing)))
        .hint(add_key("if it is a real value", entry("valid", &declared.valid))))
}

/// Such as `Don't know` or `8. Refused`.
fn is_non_answer(label: &str) -> bool {
    const WORDS: &str = "refused refusal dontknow donotknow dk dkna noanswer notasked notapplicable inapplicable iap \
                         niu notinuniverse missing noresponse notstated notascertained keineangabe";
    is_among(WORDS, &label.chars().filter(|c| c.is_alphabetic()).collect::<String>().to_lowercase())
}

/// The values at either end that look like codes and stand apart, and the range of the others.
fn suspected_codes(values: &[f64]) -> Option<(Vec<f64>, (f64, f64))> {
    const MOST_CODES: usize = 12;
    let (mut below, mut above): (Vec<f64>, Vec<f64>) = (Vec::new(), Vec::new());
    let (mut low, mut high) = range_between(values, f64::NEG_INFINITY, f64::INFINITY)?;
    while (low < 0.0 && Pattern::of(low).is_some()) || (high > 0.0 && Pattern::of(high).is_some()) {
        below.extend(Some(low).filter(|low| *low < 0.0 && Pattern::of(*low).is_some()));
        above.extend(Some(high).filter(|high| *high > 0.0 && Pattern::of(*high).is_some()));
        if below.len() + above.len() > MOST_CODES {
            return None;
        }
        let (floor, ceiling) = (below.last().unwrap_or(&f64::NEG_INFINITY), above.last().unwrap_or(&f64::INFINITY));
        (low, high) = range_between(values, *floor, *ceiling)?;
    }
    if below.is_empty() && above.is_empty() {
        return None;
    }
    // A panel repeats a unit's value in each of its rows, which adds no evidence.
    let is_long =
        values.chunk_by(|left, right| left == right).filter(|run| !run[0].is_nan()).nth(MANY_VALUES).is_some();
    let mut rest = Rest { values, is_long, low, high };
    // From the inside out: a value that does not stand apart joins the rest.
    while let Some(&innermost) = below.last().filter(|_| !rest.is_far_from(&below) && !rest.lacks_negatives(&below)) {
        rest.low = innermost;
        below.pop();
    }
    while let Some(&innermost) = above.last().filter(|_| !rest.is_far_from(&above) && !rest.is_short_scale(&above)) {
        rest.high = innermost;
        above.pop();
    }
    below.extend(above.iter().rev());
    Some((below, (rest.low, rest.high)))
}

/// The least and the greatest value strictly between two others.
fn range_between(values: &[f64], floor: f64, ceiling: f64) -> Option<(f64, f64)> {
    // Every column is searched so, eight values at a time.
    let (chunks, rest) = values.as_chunks::<8>();
    let last: [f64; 8] = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(f64::NAN));
    let (low, high) = dispatch!(Level::new(), simd => {
        let (mut lows, mut highs) = (f64x8::splat(simd, ceiling), f64x8::splat(simd, floor));
        for chunk in chunks.iter().chain([&last]) {
            let values = f64x8::load_array_ref(simd, chunk);
            lows = (values.simd_lt(lows) & values.simd_gt(floor)).select(values, lows);
            highs = (values.simd_gt(highs) & values.simd_lt(ceiling)).select(values, highs);
        }
        (lows.reduce_min(), highs.reduce_max())
    });
    (low <= high).then_some((low, high))
}

/// How surveys spell their codes.
#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    /// 7, 8, 9, or -1 to -9.
    Digit,
    /// 99, 998, -999.9 or 99997, with this many digits before the point.
    Nines(usize),
    /// 77, -888 or 96.
    Other,
    /// 999999999 as single precision rounds it, or the largest number of some type.
    Limit,
}

impl Pattern {
    fn of(value: f64) -> Option<Pattern> {
        const LIMITS: [f64; 7] = [1e8, 1e9, 1e10, 2_147_483_647.0, 1e20, 9.969_21e36, f32::MAX as f64];
        let is_at =
            |limit: &f64| if *limit < 2e9 { value.abs() == *limit } else { value.abs() as f32 == *limit as f32 };
        if LIMITS.iter().any(is_at) && !(9_999_999_990.0..1e10).contains(&value.abs()) {
            return Some(Pattern::Limit);
        }
        let text = as_written(value.abs()).to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let (start, last) = whole.split_at(whole.len() - 1);
        let is_all = |digits: &str, digit: u8| digits.bytes().all(|other| other == digit);
        if !fraction.is_empty() {
            return (whole.len() > 1 && is_all(whole, b'9') && is_all(fraction, b'9'))
                .then_some(Pattern::Nines(whole.len()));
        }
        match last {
            _ if start.is_empty() => (value >= 7.0 || value <= -1.0).then_some(Pattern::Digit),
            "7" | "8" | "9" if is_all(start, b'9') => Some(Pattern::Nines(whole.len())),
            "5" | "6" if is_all(start, b'9') => Some(Pattern::Other),
            _ if start.len() > 2 && is_all(start, b'9') && last != "0" => Some(Pattern::Other),
            _ => b"678".iter().any(|digit| is_all(whole, *digit)).then_some(Pattern::Other),
        }
    }
}

/// A column without its suspects, which each method takes from the outermost to the innermost.
struct Rest<'a> {
    values: &'a [f64],
    /// Whether it has more than [`MANY_VALUES`].
    is_long: bool,
    low: f64,
    high: f64,
}

impl Rest<'_> {
    fn rows_with(&self, wanted: &[f64]) -> usize {
        self.values.iter().filter(|value| wanted.contains(value)).count()
    }

    /// Whether the gap is wide beside the span of the rest. Codes that repeat, and long ones, need less of a gap.
    fn is_far_from(&self, suspects: &[f64]) -> bool {
        let Some(&innermost) = suspects.last() else { return false };
        let gap = (innermost - self.high).max(self.low - innermost);
        let span = self.high.max(0.0) - self.low.min(0.0);
        let are_prices =
            innermost > 0.0 && [self.low, self.high].iter().all(|end| as_written(*end).to_string().ends_with('9'));
        // No gap this narrow counts below, and the rows need not be searched for it.
        if gap <= 0.25 * span || (are_prices && gap < 100.0 * span) {
            return false;
        }
        let is_repeated = self.rows_with(suspects) > 1;
        let spans = match Pattern::of(innermost) {
            Some(Pattern::Nines(2)) if is_repeated && self.is_long => 1.0,
            Some(Pattern::Nines(2)) if is_repeated && innermost > 0.0 => 3.0,
            Some(Pattern::Nines(2)) if innermost > 0.0 && !self.is_long => return false,
            Some(Pattern::Nines(3)) if is_repeated => 0.5,
            Some(Pattern::Nines(_)) if is_repeated => 0.25,
            Some(Pattern::Nines(_)) if innermost < 0.0 => 1.0,
            Some(Pattern::Nines(_)) if !self.is_long => 5.0,
            Some(Pattern::Nines(_)) => 3.0,
            Some(Pattern::Limit) if is_repeated => 20.0,
            Some(Pattern::Limit) => 500.0,
            Some(Pattern::Other) if is_repeated || innermost.abs() > 1000.0 => 3.0,
            _ => return false,
        };
        gap > spans * span
    }

    /// Whether the rest is a scale such as 1 to 5, in full use, and the suspects are a 9 and perhaps 7 and 8.
    fn is_short_scale(&self, suspects: &[f64]) -> bool {
        let count = || self.values.iter().filter(|value| !value.is_nan()).count();
        let is_used = |answer: usize| 25 * self.rows_with(&[answer as f64]) >= count();
        suspects.contains(&9.0)
            && self.is_long
            // Counts start at 0 too, and have long tails.
            && matches!((self.low, self.high), (0.0, 1.0) | (1.0, 2.0 | 3.0 | 4.0 | 5.0))
            && suspects.last().is_some_and(|innermost| *innermost > self.high + 2.0)
            && self.rows_with(suspects) > 1
            && (self.low as usize..=self.high as usize).all(is_used)
    }

    /// Whether the suspects are the only negative values, as with -9 among incomes.
    fn lacks_negatives(&self, suspects: &[f64]) -> bool {
        let is_nines = |value: &f64| matches!(Pattern::of(*value), Some(Pattern::Nines(_)));
        let Some(&innermost) = suspects.last().filter(|_| self.low >= 0.0) else { return false };
        if is_nines(&innermost) {
            return true;
        }
        if !self.is_long || self.rows_with(suspects) < 2 {
            return false;
        }
        // Small differences, and periods before an event, run on through zero.
        let least_positive = || range_between(self.values, 0.0, f64::INFINITY).map_or(0.0, |(low, _)| low);
        (innermost <= -7.0 && suspects.contains(&-9.0) && self.rows_with(suspects) > 2) || least_positive() >= 10.0
    }
}
