//! Decides what a column of cells typed as text holds, and refuses what could be taken two ways.

use super::codes::{are_codes, is_named_like, is_padded, is_postal};
use super::dates::{Written, time_of_day};
use super::dictionary::Dictionary;
use super::missing;
use super::notation::Notation;
use super::numbers::{self, looks_numeric, other_mark};
use super::words::Words;
use crate::diagnostic::{Diagnostic, Result};
use crate::frame::{Cell, Column, MISSING_CODE, Made};
use crate::read::hints::{add_key, list_key};
use crate::read::options::DateOrder;
use crate::read::origin::FileColumn;
use crate::syntax::spell_name;

/// Text in a format that has types of its own stays text, unless the author lists it in `numbers`.
pub fn stored_text(words: Words) -> Made {
    if words.column.is_numbers() {
        column(words, Notation { decimal: None, thousands: None, assumes_point: true })
    } else {
        words.into_labels()
    }
}

/// [`stored_text`] for values that a reader has written out.
pub fn spelled(cells: impl Iterator<Item = Option<String>>, source: FileColumn) -> Made {
    let mut texts = Dictionary::default();
    let codes = cells.map(|cell| cell.map_or(MISSING_CODE, |text| texts.code(text.as_bytes()))).collect();
    stored_text(Words::new(source, codes, texts.into_texts()))
}

pub fn column(mut words: Words, notation: Notation) -> Made {
    if words.column.is_text() || !words.is_decodable() {
        return words.into_labels();
    }
    if let Some(code) = namibia(&words) {
        // Where gaps are left empty, `NA` is not how the file marks them.
        if words.has_missing() {
            return words.into_labels();
        }
        let error = words
            .error(code, "which could be a code like the others, or a missing value")
            .hint(words.column.text_hint("if it is a code"))
            .hint(add_key("if it is missing", list_key("missing", &words.column.origin.options.missing, ["NA"])));
        return words.refuse(error, true);
    }
    words.make_missing(missing::WORDS);
    words.set_aside_missing();
    let notation = notation.for_column(words.typed().map(|(_, word)| word));
    let is_stated = words.column.is_numbers();
    let number = |code: usize, word: &str| match words.stored(code) {
        Cell::Number(number) => Some(*number),
        _ if is_stated && word.contains(':') => time_of_day(word).map(|microseconds| microseconds / 1e6),
        _ => notation.parse(word),
    };
    let not_a_number = match words.values(number) {
        Ok(values) if is_stated => return Ok(Column::Number(values)),
        Ok(values) => {
            return match are_codes(&words, notation) {
                Ok(false) => Ok(Column::Number(values)),
                Ok(true) => words.into_labels(),
                Err(error) => words.refuse(error, false),
            };
        }
        Err(code) => code,
    };
    let is_postcode = |(_, word): (usize, &str)| word.len() > 3 && is_padded(word.as_bytes());
    if !is_stated && is_postal(words.column.name()) && words.present().any(is_postcode) {
        words.into_labels()
    } else if let Ok(values) = words.values(|_, word| logical(word)) {
        Ok(Column::Logical(values))
    } else if !is_stated && is_mostly(&words, |word| Written::of(word).is_some()) {
        dates(&words).or_else(|error| words.refuse(error, false))
    } else if is_stated || is_mostly(&words, looks_numeric) {
        let error = number_error(&words, not_a_number, notation);
        words.refuse(error, false)
    } else {
        words.restore().into_labels()
    }
}

/// The code of `NA` among two-letter codes of places, where it may be Namibia or North America.
fn namibia(words: &Words) -> Option<usize> {
    let is_code = |(_, word): (usize, &str)| word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    if !is_named_like(words.column.name(), &["country", "iso", "continent"]) || !words.present().all(is_code) {
        return None;
    }
    let has_others = words.present().count() + usize::from(words.has_missing()) > 2;
    words.present().find(|(_, word)| has_others && *word == "NA").map(|(code, _)| code)
}

fn logical(word: &str) -> Option<f64> {
    ["false", "true"].iter().position(|truth| truth.eq_ignore_ascii_case(word)).map(|truth| truth as f64)
}

/// Half of the rows or most of the distinct words: a column in which most rows say `refused` is still one of numbers.
fn is_mostly(words: &Words, test: impl Fn(&str) -> bool) -> bool {
    let counts = words.counts();
    let (mut rows, mut distinct) = (0, 0);
    for (code, word) in words.present() {
        let sign = if test(word) { 1 } else { -1 };
        rows += sign * counts[code] as i64;
        distinct += sign;
    }
    rows >= 0 || distinct > 0
}

fn stray(words: &Words, code: usize, kind: &str) -> Diagnostic {
    const MOST_LINES: usize = 60;
    let (word, options) = (words.word(code), &words.column.origin.options);
    let dropped = options.drop_key(words.lines(code).take(MOST_LINES));
    if word.to_lowercase() == words.column.name().to_lowercase() {
        return words.error(code, "so it seems to repeat the header").hint(add_key("to leave it out", dropped));
    }
    let short: String = word.chars().take(60).collect();
    let mut error = words
        .error(code, &format!("which otherwise holds {kind}"))
        .hint(add_key("if it stands for a missing value", list_key("missing", &options.missing, [short])));
    if let [line] = words.lines(code).take(2).collect::<Vec<_>>()[..] {
        error.hints.push(add_key("if the line is not data", dropped));
        error.hints.extend(words.column.origin.lines_hint(line));
    }
    error.hint(words.column.text_hint("if the column holds labels"))
}

fn number_error(words: &Words, code: usize, notation: Notation) -> Diagnostic {
    let word = &words.word(code).replace('’', "'");
    let as_decimal = b".,".iter().find(|mark| numbers::parse(word, **mark, None).is_some());
    let as_thousands = b",. '".iter().find(|mark| {
        word.as_bytes().contains(mark)
            && [other_mark(**mark), b',']
                .iter()
                .any(|decimal| decimal != *mark && numbers::parse(word, *decimal, Some(**mark)).is_some())
    });
    let key = |key: &str, mark: u8| match mark {
        b' ' => format!("{key}: space"),
        b'\'' => format!("{key}: \"'\""),
        _ => format!("{key}: {}", char::from(mark)),
    };
    let fault = match (as_thousands, as_decimal) {
        (Some(_), Some(_)) => "which could have a thousands separator or a decimal mark",
        (Some(_), None) => "which has a thousands separator",
        (None, Some(_)) if notation.decimal.is_some() => "whose decimal mark is not that of the other numbers",
        _ if looks_numeric(word) && !words.present().any(|(_, word)| notation.parse(word).is_some()) => {
            let error = words.error(code, "which is not a plain number");
            let advice = "save the numbers without currency signs, percent signs or brackets";
            return error.hint(advice).hint(words.column.text_hint("if the column holds labels"));
        }
        _ if word.split_once(' ').is_some_and(|(number, _)| notation.parse(number).is_some()) => {
            let name = spell_name(words.column.name());
            let extracted = format!("as.numeric(str_extract({name}, \"-?[0-9.]+\"))");
            return stray(words, code, "numbers")
                .hint(format!("with `text`, `derive` can drop the flags: `{extracted}`"));
        }
        _ => return stray(words, code, "numbers"),
    };
    let mut error = words.error(code, fault);
    error.hints.extend(as_thousands.map(|mark| add_key("if the mark separates thousands", key("thousands", *mark))));
    error.hints.extend(as_decimal.map(|mark| add_key("if it is the decimal mark", key("decimal", *mark))));
    error.hint(words.column.text_hint("if the column holds labels"))
}

fn dates(words: &Words) -> Result<Column> {
    if let Some((code, _)) = words.present().find(|(_, word)| Written::of(word).is_none()) {
        return Err(stray(words, code, "dates"));
    }
    let days = |word: &str, order| Written::of(word)?.days(order);
    let in_order = |order| words.values(|_, word| days(word, order));
    let error = |code, fault| {
        words
            .error(code, fault)
            .hint(add_key("if the day comes first", "dates: dmy"))
            .hint(add_key("if the month does", "dates: mdy"))
            .hint(words.column.text_hint("if these are not dates"))
    };
    if let Some(order) = words.column.origin.options.dates {
        return in_order(order)
            .map(Column::Date)
            .map_err(|code| error(code, "which is no date in the order of `dates`"));
    }
    if let Some((code, _)) = words.present().find(|(_, word)| Written::of(word).is_some_and(|it| !it.has_full_year())) {
        return Err(error(code, "a date whose short year leaves its order open"));
    }
    let (day_first, month_first) = (DateOrder::DayMonthYear, DateOrder::MonthDayYear);
    match (in_order(day_first), in_order(month_first)) {
        (Ok(values), Ok(_)) => match words.present().find(|(_, word)| days(word, day_first) != days(word, month_first))
        {
            Some((code, _)) => Err(error(code, "a date in which the day or the month could come first")),
            None => Ok(Column::Date(values)),
        },
        (Ok(values), Err(_)) | (Err(_), Ok(values)) => Ok(Column::Date(values)),
        (Err(one), Err(other)) => Err(error(one.max(other), "whose day and month are not in the order of those above")),
    }
}
