//! The sections that are open at a point of a chapter, and their numbers.

use rustc_hash::FxHashMap;

use crate::book::naming::letters;
use crate::diagnostic::Span;

#[derive(Default)]
pub struct Sections {
    /// Outermost first.
    open: Vec<Section>,
    /// How many numbered sections there have been at each level, within the open one above.
    counts: [usize; 6],
    /// How often each automatic id has been wanted, so that the hundredth "Exercise" needs no hundred tries.
    pub repeats: FxHashMap<String, usize>,
    /// Which of an article's appendices is open, from 1.
    appendices: usize,
    /// Set at the start of a file that an article lists as an appendix.
    pub awaits_appendix: bool,
    /// The heading that an article's bibliography goes under.
    pub references: Option<Span>,
}

struct Section {
    /// The number of `#`.
    signs: u8,
    is_numbered: bool,
}

impl Sections {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// A level counts the open sections, not the `#`, so none is ever skipped.
    pub fn level(&self, signs: u8) -> usize {
        self.open.iter().take_while(|section| section.signs < signs).count() + 1
    }

    /// The letter of the appendix that is open.
    pub fn appendix(&self) -> Option<String> {
        (self.appendices > 0).then(|| letters(self.appendices).to_uppercase())
    }

    /// Closes every section, so that the next is the appendix itself.
    pub fn start_appendix(&mut self, ordinal: usize) {
        self.open.clear();
        self.counts.fill(0);
        self.appendices = ordinal;
        self.awaits_appendix = false;
    }

    /// Opens a section, and gives its number, such as "2.1" or "A.1".
    pub fn open(&mut self, signs: u8, is_numbered: bool) -> Option<String> {
        let level = self.level(signs);
        self.open.truncate(level - 1);
        let is_numbered = is_numbered && self.open.last().is_none_or(|parent| parent.is_numbered);
        self.open.push(Section { signs, is_numbered });
        is_numbered.then(|| {
            self.counts[level - 1] += 1;
            self.counts[level..].fill(0);
            let first = self.appendix().unwrap_or_else(|| self.counts[0].to_string());
            self.counts[1..level].iter().fold(first, |number, count| format!("{number}.{count}"))
        })
    }
}
