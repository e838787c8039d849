//! Words that stand for a missing value.

/// In any column of a text file or a sheet.
pub const WORDS: &[&str] = &["NA", ".", "#N/A"];

/// Among numbers, dates or logical values, in any letter case. Among labels they may be labels.
pub const WORDS_IN_NUMBERS: &[&str] = &[
    "n/a", "n.a.", "na", "nan", "null", "<na>", "\\N", "..", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!",
    "#NULL!", "#NV", "#N/D", "#N/B", "#N/A N/A",
];

pub fn is_missing_in_numbers(word: &str) -> bool {
    // Excel's other errors, in any language, and LibreOffice's.
    let is_error = (word.starts_with('#') && word.ends_with(['!', '?']) && !word.contains(' '))
        || (word.len() == 7 && word.starts_with("Err:"));
    is_error || WORDS_IN_NUMBERS.iter().any(|other| other.eq_ignore_ascii_case(word))
}

/// Whether a cell is missing if its column holds numbers. `listed` is the author's `missing`.
pub fn is_missing_cell<'a>(cell: &str, mut listed: impl Iterator<Item = &'a String>) -> bool {
    cell.is_empty() || WORDS.contains(&cell) || listed.any(|word| word == cell) || is_missing_in_numbers(cell)
}
