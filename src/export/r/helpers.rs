//! The R functions that scripts call. A script gets only those that it uses.

use rustc_hash::FxHashSet;

/// Each paragraph defines one name, on its first line that is not a comment.
const FILES: &[&str] = &[
    include_str!("../../../templates/r/session.R"),
    include_str!("../../../templates/r/reading.R"),
    include_str!("../../../templates/r/steps.R"),
    include_str!("../../../templates/r/columns.R"),
    include_str!("../../../templates/r/models.R"),
    include_str!("../../../templates/r/outcomes.R"),
    include_str!("../../../templates/r/errors.R"),
    include_str!("../../../templates/r/estimates.R"),
    include_str!("../../../templates/r/series.R"),
    include_str!("../../../templates/r/tests.R"),
    include_str!("../../../templates/r/resampling.R"),
    include_str!("../../../templates/r/panels.R"),
    include_str!("../../../templates/r/comparisons.R"),
];

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with('#'))
}

fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    let paragraphs = FILES.iter().flat_map(|file| file.trim_end().split("\n\n"));
    paragraphs.filter_map(|text| Some((code_lines(text).next()?.split_once(" <- ")?.0, text)))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(|(name, _)| name)
}

/// The words that could be functions, called or passed along.
fn called(code: &str) -> impl Iterator<Item = &str> {
    let before_brackets = code_lines(code).flat_map(|line| line.split_inclusive(['(', '[', ',', ')']));
    before_brackets.filter_map(|piece| {
        let piece = piece.strip_suffix(['(', '[', ',', ')'])?;
        piece.rsplit(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)).next()
    })
}

/// The definitions that `code` needs, directly or through others.
pub fn used_by(code: &str) -> String {
    let mut used = FxHashSet::default();
    let mut waiting = vec![code];
    while let Some(code) = waiting.pop() {
        let words: FxHashSet<&str> = called(code).collect();
        waiting.extend(all().filter(|(name, _)| words.contains(name) && used.insert(*name)).map(|(_, text)| text));
    }
    all().filter(|(name, _)| used.contains(name)).map(|(_, text)| format!("{text}\n\n")).collect()
}
