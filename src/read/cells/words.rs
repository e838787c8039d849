//! A column of text as its distinct words, so that each is cleaned and judged once.

use std::sync::Arc;

use indexmap::IndexMap;

use super::missing::is_missing_in_numbers;
use crate::diagnostic::{Diagnostic, Result};
use crate::frame::{Cell, Column, Factor, MISSING, MISSING_CODE, Made, Unusable, composed};
use crate::read::hints::{ENCODING_KEY, add_key, list_key, quoted};
use crate::read::origin::FileColumn;

pub struct Words<'a> {
    pub column: FileColumn<'a>,
    codes: Vec<u32>,
    /// In order of appearance. `None` stands for a missing value.
    words: Vec<Option<String>>,
    /// For each word, the number or date that a sheet stores for it. Text files have none.
    stored: Vec<Cell>,
    set_aside: Vec<(usize, String)>,
    /// The first word that was not UTF-8.
    undecodable: Option<usize>,
    is_in_order: bool,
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

/// The words of `list` are parted by spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|other| other == word)
}

/// What labels share that differ only in letter case, in the width of their letters, or by a final full stop.
fn folded(label: &str) -> String {
    let narrow = |c: char| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
    label.strip_suffix('.').unwrap_or(label).chars().map(narrow).flat_map(char::to_lowercase).collect()
}

impl<'a> Words<'a> {
    /// `texts` are the distinct cells, and `codes` each row's index among them. Empty cells and the author's `missing`
    /// are missing.
    pub fn new(column: FileColumn<'a>, codes: Vec<u32>, texts: Vec<Box<[u8]>>) -> Self {
        let undecodable = texts.iter().position(|bytes| str::from_utf8(bytes).is_err());
        let missing: Vec<&String> = column.missing_words().collect();
        let words = texts.into_iter().map(|bytes| Some(clean(&String::from_utf8_lossy(&bytes))));
        let words = words.map(|word| word.filter(|word| !word.is_empty() && !missing.contains(&word))).collect();
        Words { column, codes, words, stored: Vec::new(), set_aside: Vec::new(), undecodable, is_in_order: false }
    }

    pub fn with_stored(self, stored: Vec<Cell>) -> Self {
        Words { stored, ..self }
    }

    /// The levels keep the order of the texts.
    pub fn in_given_order(self) -> Self {
        Words { is_in_order: true, ..self }
    }

    pub fn make_missing(&mut self, missing: &[&str]) {
        self.words.iter_mut().for_each(|word| drop(word.take_if(|word| missing.contains(&word.as_str()))));
    }

    /// Takes words such as `n/a` for missing, until [`Words::restore`] is called for a column of labels.
    pub fn set_aside_missing(&mut self) {
        for (code, word) in self.words.iter_mut().enumerate() {
            self.set_aside.extend(word.take_if(|word| is_missing_in_numbers(word)).map(|word| (code, word)));
        }
    }

    pub fn restore(mut self) -> Self {
        for (code, word) in self.set_aside.drain(..) {
            self.words[code] = Some(word);
        }
        self
    }

    pub fn has_missing(&self) -> bool {
        self.words.contains(&None)
    }

    pub fn is_from_sheet(&self) -> bool {
        !self.stored.is_empty()
    }

    pub fn stored(&self, code: usize) -> &Cell {
        self.stored.get(code).unwrap_or(&Cell::Missing)
    }

    /// The words that were typed as text, each with its code.
    pub fn typed(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.present().filter(|(code, _)| *self.stored(*code) == Cell::Missing)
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

    /// Where the word first stands: "line 5".
    pub fn position(&self, code: usize) -> String {
        self.column.position(self.first_row(code))
    }

    /// The lines that have this word.
    pub fn lines(&self, code: usize) -> impl Iterator<Item = usize> {
        let rows = (0..self.codes.len()).filter(move |row| self.codes[*row] as usize == code);
        rows.filter_map(|row| self.column.origin.lines.of(row))
    }

    /// An error at the first row that has this word.
    pub fn error(&self, code: usize, fault: &str) -> Diagnostic {
        self.column.error(self.first_row(code), self.word(code), fault)
    }

    /// Each row's value, or the code of the first word that has none.
    pub fn values(&self, value: impl Fn(usize, &str) -> Option<f64>) -> std::result::Result<Arc<Vec<f64>>, usize> {
        let of_word = |(code, word): (usize, &Option<String>)| match word {
            Some(word) => value(code, word).ok_or(code),
            None => Ok(MISSING),
        };
        let values: Vec<f64> = self.words.iter().enumerate().map(of_word).collect::<std::result::Result<_, _>>()?;
        Ok(Arc::new(self.codes.iter().map(|code| values.get(*code as usize).copied().unwrap_or(MISSING)).collect()))
    }

    /// Refuses labels that differ only in letter case, unless the author has said what they mean.
    pub fn into_labels(mut self) -> Made {
        let options = &self.column.origin.options;
        if let Some(code) = self.undecodable {
            let error =
                self.error(code, "which is not UTF-8").hint(add_key("to name the file's encoding", ENCODING_KEY));
            return self.refuse(error, true);
        }
        if self.column.is_among(&options.ignore_case) {
            self.merge_cases();
        } else if !self.column.is_text()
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
        if self.is_in_order {
            Factor::in_order(self.codes, levels.collect())
        } else {
            Factor::sorted(self.codes, levels.collect())
        }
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
        let position = self.position(usual);
        Err(self
            .error(odd, &format!("which differs {how} from {word} on {position}"))
            .hint(add_key(
                "if they are one label",
                list_key("ignore_case", &self.column.origin.options.ignore_case, [self.column.name()]),
            ))
            .hint(self.column.text_hint("if they are two")))
    }
}
