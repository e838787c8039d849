//! Keeps LaTeX's counters in step with the book's numbers.
//!
//! It follows what LaTeX will count, and sets a counter only where that would differ: after content that this format
//! or edition does not show, or where numbers take another form, as in an appendix.

use indexmap::IndexMap;

use super::escape::escaped;
use crate::book::tree::Float;
use crate::document::labels::{FIGURE, TABLE, kind_of};
use crate::render::numbers::{noun_and_number, prefix_and_digits};

pub const HEADINGS: [&str; 6] = ["chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph"];

/// The counter, noun and number of a table or figure that LaTeX counts. A panel or a listing has none.
pub fn counter_of(float: &Float) -> Option<(&'static str, &str, &str)> {
    let kind = kind_of(float.id.as_deref()?).filter(|kind| [TABLE, FIGURE].contains(kind))?;
    noun_and_number(float.name.as_deref()?).map(|(noun, number)| (kind.noun, noun, number))
}

struct Counter {
    /// What stands before the count, as LaTeX.
    prefix: String,
    /// `None` after the author's own LaTeX, which may have counted.
    value: Option<u64>,
}

pub struct Counters {
    /// Whether chapters are the top level.
    is_book: bool,
    chapter: Option<String>,
    /// How each level of heading shows its count.
    forms: [String; HEADINGS.len()],
    has_appendix: bool,
    is_unsure: bool,
    counters: IndexMap<&'static str, Counter>,
}

impl Counters {
    const BY_CHAPTER: &str = "\\thechapter.";

    pub fn new(is_book: bool) -> Counters {
        let (counters, forms) = (IndexMap::new(), HEADINGS.map(|_| "\\arabic".into()));
        Counters { is_book, chapter: None, forms, has_appendix: false, is_unsure: false, counters }
    }

    fn counter(&mut self, name: &'static str) -> &mut Counter {
        let prefix = if self.is_book && name != "footnote" { Self::BY_CHAPTER } else { "" };
        let value = (!self.is_unsure).then_some(0);
        self.counters.entry(name).or_insert_with(|| Counter { prefix: prefix.into(), value })
    }

    /// What makes the counter hold `before`, from which LaTeX then takes it to `after`.
    fn set(&mut self, name: &'static str, before: u64, after: u64) -> String {
        let was = self.counter(name).value.replace(after);
        if was == Some(before) { String::new() } else { format!("\\setcounter{{{name}}}{{{before}}}%\n") }
    }

    fn parts(&self, number: &str) -> Option<(String, u64)> {
        let (prefix, digits) = Some(prefix_and_digits(number)).filter(|(_, digits)| !digits.starts_with('0'))?;
        let is_chapter = self.chapter.is_some() && prefix.strip_suffix('.') == self.chapter.as_deref();
        Some((if is_chapter { Self::BY_CHAPTER.into() } else { escaped(prefix) }, digits.parse::<u32>().ok()?.into()))
    }

    /// Whether the counter would give this number next or, with `may_set`, could be made to.
    pub fn can_give(&mut self, name: &'static str, number: &str, may_set: bool) -> bool {
        let (parts, counter) = (self.parts(number), self.counter(name));
        parts.is_some_and(|(prefix, count)| may_set || counter.prefix == prefix && counter.value == Some(count - 1))
    }

    /// What must stand before the next table, theorem or the like, for it to get `number`.
    pub fn reach(&mut self, name: &'static str, number: &str) -> String {
        let Some((prefix, count)) = self.parts(number) else { return String::new() };
        let mut tex = String::new();
        if self.counter(name).prefix != prefix {
            // Unlike `\renewcommand`, it outlasts the environment around it.
            tex = format!("\\gdef\\the{name}{{{prefix}\\arabic{{{name}}}}}%\n");
            self.counter(name).prefix = prefix;
        }
        tex + &self.set(name, count - 1, count)
    }

    /// The same for a heading, whose `level` counts in [`HEADINGS`].
    pub fn reach_heading(&mut self, level: usize, number: &str) -> String {
        let (top, mut tex) = (usize::from(!self.is_book), String::new());
        let parts: Vec<&str> = number.split('.').collect();
        for (part, at) in parts.iter().rev().zip((top..level + 1).rev()).rev() {
            let (name, (prefix, digits)) = (HEADINGS[at], prefix_and_digits(part));
            let (form, count) = match digits.parse() {
                Ok(count) => (format!("{}\\arabic", escaped(prefix)), count),
                Err(_) => ("\\Alph".into(), part.bytes().fold(0, |count, letter| 26 * count + u64::from(letter % 32))),
            };
            let is_new = std::mem::replace(&mut self.forms[at], form.clone()) != form;
            if is_new && form == "\\Alph" && at == top && !std::mem::replace(&mut self.has_appendix, true) {
                tex += "\\appendix\n";
                HEADINGS[top..top + 2].iter().for_each(|name| self.counter(name).value = Some(0));
            } else if is_new {
                let parent = if at > top { format!("\\the{}.", HEADINGS[at - 1]) } else { String::new() };
                tex += &format!("\\gdef\\the{name}{{{parent}{form}{{{name}}}}}%\n");
            }
            tex += &self.set(name, count.saturating_sub(u64::from(at == level)), count);
        }
        HEADINGS[level + 1..].iter().for_each(|name| self.counter(name).value = Some(0));
        if level == 0 {
            let within = self.counters.iter_mut().filter(|(name, _)| **name != HEADINGS[0]);
            within.for_each(|(_, counter)| counter.value = Some(0));
        }
        tex
    }

    pub fn open_chapter(&mut self, number: Option<&str>) {
        self.chapter = number.filter(|_| self.is_book).map(String::from);
    }

    pub fn lose_track(&mut self) {
        self.is_unsure = true;
        self.counters.values_mut().for_each(|counter| counter.value = None);
    }
}
