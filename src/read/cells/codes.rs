//! Codes and identifiers, which look like numbers but lose something when read as numbers.

use rustc_hash::FxHashMap;

use super::notation::Notation;
use super::numbers::{EXACT_LIMIT, is_whole};
use super::words::Words;
use crate::diagnostic::Result;
use crate::read::hints::quoted;

/// A whole number with more digits than a float keeps. A round one, such as a country's output in rupiah, is not.
pub fn is_long_identifier(word: &str) -> bool {
    let is_long =
        |digits: &str| digits.trim_matches('0').len() > 15 && digits.parse().is_ok_and(|it: f64| it >= EXACT_LIMIT);
    whole_digits(word).is_some_and(is_long)
}

/// The digits of a number like `-12` or `12.0`.
fn whole_digits(word: &str) -> Option<&str> {
    let unsigned = word.trim_start_matches(['-', '+']);
    let (digits, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    (is_whole(digits) && fraction.bytes().all(|digit| digit == b'0')).then_some(digits)
}

/// Like `007` or `01.1`.
#[inline]
pub fn is_padded(cell: &[u8]) -> bool {
    // Asked of every number, where a branch on the first digit would often be guessed wrong.
    cell.first_chunk().is_some_and(|two| u16::from_be_bytes(*two).wrapping_sub(u16::from_be_bytes(*b"00")) < 10)
}

/// Like the items of a questionnaire, where `1.10` follows `1.9`. Measurements soon show a `1.05` or a `2.0`.
pub fn is_outline_number(word: &str) -> bool {
    let (chapter, item) = word.split_once('.').unwrap_or((word, ""));
    !chapter.is_empty() && is_whole(chapter) && is_whole(item) && item.len() <= 3 && !item.starts_with('0')
}

pub fn is_named_like(name: &str, kinds: &[&str]) -> bool {
    let name = name.to_lowercase();
    name.split(|c: char| !c.is_alphabetic())
        .any(|word| kinds.contains(&word) || kinds.contains(&word.trim_end_matches("code")))
}

/// Whether a column's zeros in front are part of its values. Elsewhere they may only pad numbers.
pub fn is_postal(name: &str) -> bool {
    is_named_like(name, &["zip", "zcta", "postal", "plz", "postcode"])
}

pub fn is_named_like_code(name: &str) -> bool {
    is_named_like(name, &["code", "icd", "isco", "nace", "item", "section", "version"])
}

/// Like `1.23457E+17` in a column of ids: all that a spreadsheet keeps of a long one when it saves a CSV file.
pub fn is_rounded_identifier(name: &str, word: &str) -> bool {
    let is_rounded = |(digits, power): (&str, &str)| digits.len() == 7 && power.parse().is_ok_and(|it: u8| it > 10);
    word.split_once("E+").is_some_and(is_rounded) && (is_named_like(name, &["id", "key"]) || is_named_like_code(name))
}

/// Whether words that all parse as numbers are codes. It is an error if two would merge and nothing says which is meant.
pub fn are_codes(words: &Words, notation: Notation) -> Result<bool> {
    let typed = || words.typed().map(|(_, word)| word);
    let padded = || typed().filter(|word| is_padded(word.as_bytes()));
    let width = |word: &str| word.find(['.', ',']).unwrap_or(word.len());
    if let Some((code, _)) = words.typed().find(|(_, word)| is_rounded_identifier(words.column.name(), word)) {
        return Err(words
            .error(code, "which has lost its last digits, so different ids may have become one")
            .hint("a spreadsheet does that to long numbers: get the file again, and do not save it from one")
            .hint(words.column.numbers_hint("if they are amounts")));
    }
    if typed().any(is_long_identifier) && typed().all(|word| whole_digits(word).is_some()) {
        return Ok(true);
    }
    // Padding makes numbers equally wide, and a sheet's own numbers never have it.
    if let Some(first) = padded().next()
        && (words.is_from_sheet()
            || padded().any(|word| width(word) != width(first))
            || (width(first) > 3 && is_postal(words.column.name())))
    {
        return Ok(true);
    }
    let is_all_text_cells = words.is_from_sheet() && words.typed().count() == words.present().count();
    let final_zeros_count = is_all_text_cells
        || is_named_like_code(words.column.name())
        || words.present().all(|(_, word)| is_outline_number(word));
    if !final_zeros_count && padded().next().is_none() {
        return Ok(false);
    }
    let mut seen = FxHashMap::default();
    for (code, word) in words.present() {
        let Some(value) = notation.parse(word).filter(|value| !value.is_nan()) else { continue };
        let first = *seen.entry(value.to_bits()).or_insert(code);
        let other = words.word(first);
        let are_apart = is_padded(word.as_bytes()) != is_padded(other.as_bytes())
            || (final_zeros_count && word.contains('.') && other.contains('.'));
        if word == other || !are_apart {
            continue;
        }
        if is_all_text_cells {
            return Ok(true);
        }
        return Err(words
            .error(code, &format!("which as a number would merge with {} on {}", quoted(other), words.position(first)))
            .hint(words.column.text_hint("if they are different codes"))
            .hint(words.column.numbers_hint("if they are one number")));
    }
    Ok(false)
}
