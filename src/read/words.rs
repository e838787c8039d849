//! A column of text as its distinct words, so that each is cleaned and judged once.

use std::sync::Arc;

use indexmap::IndexMap;

use super::origin::{Field, list_key, mend, quoted};
use crate::diagnostic::{Diagnostic, Result};
use crate::frame::{Cell, Column, Factor, MISSING, MISSING_CODE, Made, Unusable, composed};

pub struct Words<'a> {
    pub field: Field<'a>,
    codes: Vec<u32>,
    /// In order of appearance. `None` stands for a missing value.
    words: Vec<Option<String>>,
    /// The first word that was not UTF-8.
    undecodable: Option<usize>,
}

/// Without padding, and with one spelling for accents, spaces and line ends.
pub fn clean(text: &str) -> String {
    let text = composed(text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}')));
    if text.contains(['\r', '\u{a0}', '\u{202f}']) {
        text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{a0}', '\u{202f}'], " ")
    } else {
        text.into_owned()
    }
}

/// What labels share that differ only in letter case, in the width of their letters, or by a final full stop.
fn folded(label: &str) -> String {
    let narrow = |c: char| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
    label.strip_suffix('.').unwrap_or(label).chars().map(narrow).flat_map(char::to_lowercase).collect()
}

pub const ENCODING_KEY: &str = "encoding: windows-1252";

impl<'a> Words<'a> {
    /// `texts` are UTF-8. Besides empty cells and the author's `missing`, `missing_words` are missing.
    pub fn new(field: Field<'a>, codes: Vec<u32>, texts: Vec<Box<[u8]>>, missing_words: &[&str]) -> Self {
        let undecodable = texts.iter().position(|bytes| str::from_utf8(bytes).is_err());
        let is_missing = |word: &String| {
            word.is_empty() || missing_words.contains(&word.as_str()) || field.origin.options.missing.contains(word)
        };
        let words = texts.into_iter().map(|bytes| clean(&String::from_utf8_lossy(&bytes)));
        Words { field, codes, words: words.map(|word| (!is_missing(&word)).then_some(word)).collect(), undecodable }
    }

    pub fn is_decodable(&self) -> bool {
        self.undecodable.is_none()
    }

    pub fn word(&self, code: usize) -> &str {
        self.words[code].as_deref().unwrap_or("")
    }

    /// Each word that is not missing, with its code.
    pub fn present(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.words.iter().enumerate().filter_map(|(code, word)| Some((code, word.as_deref()?)))
    }

    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.words.len()];
        self.codes.iter().filter(|code| **code != MISSING_CODE).for_each(|code| counts[*code as usize] += 1);
        counts
    }

    fn first_row(&self, code: usize) -> usize {
        self.codes.iter().position(|other| *other as usize == code).unwrap_or(0)
    }

    /// The lines that have this word.
    pub fn lines(&self, code: usize) -> impl Iterator<Item = usize> {
        let rows = (0..self.codes.len()).filter(move |row| self.codes[*row] as usize == code);
        rows.filter_map(|row| self.field.origin.lines.of(row))
    }

    /// An error at the first row that has this word.
    pub fn error(&self, code: usize, fault: &str) -> Diagnostic {
        self.field.error(self.first_row(code), self.word(code), fault)
    }

    pub fn text_hint(&self, condition: &str) -> String {
        mend(condition, list_key("text", &self.field.origin.options.text, [self.field.name()]))
    }

    /// Each row's value, or the code of the first word that has none.
    pub fn values(&self, value: impl Fn(&str) -> Option<f64>) -> std::result::Result<Arc<Vec<f64>>, usize> {
        let of_word =
            |(code, word): (usize, &Option<String>)| word.as_deref().map_or(Some(MISSING), &value).ok_or(code);
        let values: Vec<f64> = self.words.iter().enumerate().map(of_word).collect::<std::result::Result<_, _>>()?;
        Ok(Arc::new(self.codes.iter().map(|code| values.get(*code as usize).copied().unwrap_or(MISSING)).collect()))
    }

    /// Refuses labels that differ only in letter case, unless the author has said what they mean.
    pub fn into_labels(mut self) -> Made {
        let options = &self.field.origin.options;
        if let Some(code) = self.undecodable {
            let error = self.error(code, "which is not UTF-8").hint(mend("to name the file's encoding", ENCODING_KEY));
            return self.refuse(error, true);
        }
        if self.field.is_among(&options.ignore_case) {
            self.merge_cases();
        } else if !self.field.is_among(&options.text)
            && let Err(error) = self.refuse_cases()
        {
            return self.refuse(error, true);
        }
        Ok(Column::Factor(self.into_factor()))
    }

    pub fn refuse(self, error: Diagnostic, is_text: bool) -> Made {
        Err(Box::new(Unusable { error, as_typed: Some(self.into_factor()), is_text }))
    }

    fn into_factor(self) -> Factor {
        let levels = self.words.into_iter().map(|word| word.map_or(Cell::Missing, |word| Cell::Text(word.into())));
        Factor::sorted(self.codes, levels.collect())
    }

    /// For each word, the code of the commonest word that folds to the same.
    fn usual_spellings(&self) -> Vec<(usize, usize)> {
        let counts = self.counts();
        let mut usual = IndexMap::with_hasher(rustc_hash::FxBuildHasher);
        let mut groups = Vec::new();
        for (code, word) in self.present() {
            let entry = usual.entry(folded(word));
            groups.push((code, entry.index()));
            let best = entry.or_insert(code);
            if counts[code] > counts[*best] {
                *best = code;
            }
        }
        groups.into_iter().map(|(code, group)| (code, usual[group])).collect()
    }

    fn merge_cases(&mut self) {
        for (code, usual) in self.usual_spellings() {
            self.words[code] = self.words[usual].clone();
        }
    }

    fn refuse_cases(&self) -> Result<()> {
        let mut spellings = self.usual_spellings().into_iter();
        let Some((odd, usual)) = spellings.find(|(code, usual)| self.words[*code] != self.words[*usual]) else {
            return Ok(());
        };
        let is_case = self.word(odd).to_lowercase() == self.word(usual).to_lowercase();
        let (word, how) = (quoted(self.word(usual)), if is_case { "only in letter case" } else { "very little" });
        let position = self.field.position(self.first_row(usual));
        Err(self
            .error(odd, &format!("which differs {how} from {word} on {position}"))
            .hint(mend(
                "if they are one label",
                list_key("ignore_case", &self.field.origin.options.ignore_case, [self.field.name()]),
            ))
            .hint(self.text_hint("if they are two")))
    }
}
