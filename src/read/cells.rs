//! Decides what a column of cells typed as text holds, and refuses what could be taken two ways.

use rustc_hash::FxHashMap;

use super::DateOrder;
use super::dates::Written;
use super::numbers::{self, EXACT_LIMIT, evident_decimal, looks_numeric, other_mark};
use super::origin::{Field, list_key, mend};
use super::words::Words;
use crate::diagnostic::{Diagnostic, Result};
use crate::frame::{Column, Made};

pub const MISSING_WORDS: &[&str] = &["NA", ".", "#N/A"];

/// How a file writes numbers.
#[derive(Clone, Copy)]
pub struct Notation {
    /// As the author said, or as the file's first rows show.
    pub decimal: Option<u8>,
    pub thousands: Option<u8>,
    /// Whether `1.234` has a decimal point when nothing shows otherwise, as in a file separated by commas.
    pub assumes_point: bool,
}

impl Notation {
    pub fn has_point(&self) -> bool {
        self.decimal.map_or(self.assumes_point, |decimal| decimal == b'.')
    }

    /// `None` also for a mark that only the rest of the column can explain.
    pub fn parse(&self, text: &str) -> Option<f64> {
        if self.decimal.is_none() && !self.assumes_point && text.contains('.') {
            return None;
        }
        numbers::parse(text, self.decimal.unwrap_or(b'.'), self.thousands)
    }

    /// A column may show a point in any file. `1,2` among decimal points could as well be a list.
    fn for_column(self, words: &Words) -> Notation {
        let shown = evident_decimal(words.present().map(|(_, word)| word), self.thousands);
        match shown {
            Some(b'.') if self.thousands != shown => Notation { decimal: shown, ..self },
            _ => Notation { decimal: self.decimal.or(shown), ..self },
        }
    }
}

/// `texts` are the distinct cells, and `codes` each row's place among them.
pub fn column(field: Field, codes: Vec<u32>, texts: Vec<Box<[u8]>>, notation: Notation) -> Made {
    let is_text = field.is_among(&field.origin.options.text);
    if !is_text && let Some(code) = namibia(field, &texts) {
        // Where gaps are left empty, `NA` is not how the file marks them.
        let has_gaps = texts.iter().any(|text| text.is_empty());
        let words = Words::new(field, codes, texts, &[]);
        if has_gaps {
            return words.into_labels();
        }
        let error = words
            .error(code, "which could be a code like the others, or a missing value")
            .hint(words.text_hint("if it is a code"))
            .hint(mend("if it is missing", list_key("missing", &field.origin.options.missing, ["NA"])));
        return words.refuse(error, true);
    }
    let words = Words::new(field, codes, texts, if is_text { &[] } else { MISSING_WORDS });
    let is_padded = |(_, word): (usize, &str)| word.len() > 3 && word.starts_with('0') && !word.contains(['.', ',']);
    if is_text || !words.is_decodable() || (is_postal(field.name()) && words.present().any(is_padded)) {
        return words.into_labels();
    }
    let notation = notation.for_column(&words);
    let not_a_number = match words.values(|word| notation.parse(word)) {
        Ok(_) if has_long_identifiers(&words, notation) => return words.into_labels(),
        Ok(values) => return Ok(Column::Number(values)),
        Err(code) => code,
    };
    if let Ok(values) = words.values(logical) {
        Ok(Column::Logical(values))
    } else if is_mostly(&words, |word| Written::of(word).is_some()) {
        dates(&words).or_else(|error| words.refuse(error, false))
    } else if is_mostly(&words, looks_numeric) {
        let error = number_error(&words, not_a_number, notation);
        words.refuse(error, false)
    } else {
        words.into_labels()
    }
}

fn is_named_like(name: &str, kinds: &[&str]) -> bool {
    let name = name.to_lowercase();
    name.split(|c: char| !c.is_alphabetic()).any(|word| kinds.contains(&word.trim_end_matches("code")))
}

/// Whether a column's zeros in front are part of its values. Elsewhere they may only pad numbers.
pub fn is_postal(name: &str) -> bool {
    is_named_like(name, &["zip", "zcta", "postal", "plz"]) || name.eq_ignore_ascii_case("postcode")
}

/// The code of `NA` among two-letter codes of places, where it may be Namibia or North America.
fn namibia(field: Field, texts: &[Box<[u8]>]) -> Option<usize> {
    let is_code = |text: &[u8]| text.is_empty() || (text.len() == 2 && text.iter().all(u8::is_ascii_uppercase));
    let is_open = is_named_like(field.name(), &["country", "iso", "continent"])
        && !field.origin.options.missing.iter().any(|word| word == "NA")
        && texts.len() > 2
        && texts.iter().all(|text| is_code(text));
    texts.iter().position(|text| is_open && **text == *b"NA")
}

fn logical(word: &str) -> Option<f64> {
    ["false", "true"].iter().position(|truth| truth.eq_ignore_ascii_case(word)).map(|truth| truth as f64)
}

/// Whether whole numbers that differ would become one float, which would merge groups.
fn has_long_identifiers(words: &Words, notation: Notation) -> bool {
    let mut seen = FxHashMap::default();
    words.present().filter(|(_, word)| numbers::is_whole(word)).any(|(_, word)| {
        let value = notation.parse(word).filter(|value| *value >= EXACT_LIMIT);
        value.is_some_and(|value| *seen.entry(value.to_bits()).or_insert(word) != word)
    })
}

/// Half of the rows or most of the distinct words: a column in which most rows say `n/a` is still one of numbers.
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
    let (word, options) = (words.word(code), &words.field.origin.options);
    let dropped = list_key("drop_lines", &options.drop_lines, words.lines(code).take(MOST_LINES));
    if word.to_lowercase() == words.field.name().to_lowercase() {
        return words.error(code, "so it seems to repeat the header").hint(mend("to leave it out", dropped));
    }
    let short: String = word.chars().take(60).collect();
    let mut error = words
        .error(code, &format!("which otherwise holds {kind}"))
        .hint(mend("if it stands for a missing value", list_key("missing", &options.missing, [short])));
    error.hints.extend(words.lines(code).nth(1).is_none().then(|| mend("if the line is not data", dropped)));
    error.hint(words.text_hint("if the column holds labels"))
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
            return error.hint(advice).hint(words.text_hint("if the column holds labels"));
        }
        _ => return stray(words, code, "numbers"),
    };
    let mut error = words.error(code, fault);
    error.hints.extend(as_thousands.map(|mark| mend("if the mark separates thousands", key("thousands", *mark))));
    error.hints.extend(as_decimal.map(|mark| mend("if it is the decimal mark", key("decimal", *mark))));
    error.hint(words.text_hint("if the column holds labels"))
}

fn dates(words: &Words) -> Result<Column> {
    if let Some((code, _)) = words.present().find(|(_, word)| Written::of(word).is_none()) {
        return Err(stray(words, code, "dates"));
    }
    let days = |word: &str, order| Written::of(word)?.days(order);
    let in_order = |order| words.values(|word| days(word, order));
    let error = |code, fault| {
        words
            .error(code, fault)
            .hint(mend("if the day comes first", "dates: dmy"))
            .hint(mend("if the month does", "dates: mdy"))
            .hint(words.text_hint("if these are not dates"))
    };
    if let Some(order) = words.field.origin.options.dates {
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
