//! Keeps a thing's number the same in every edition that shows it.
//!
//! The ordinary edition is numbered first, with no gaps. Each later stage finds its numbers here, and puts what is new
//! to it in a series of its own: "Table S1".

use rustc_hash::FxHashMap;

use crate::book::naming::SUPPLEMENT;
use crate::diagnostic::Span;

/// The editions from the ordinary one to that being built.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    Ordinary,
    /// With the parameters of the command and the roster: a student's handout, when their key is built.
    Handout,
    #[default]
    Built,
}

/// What tells one numbered thing from another. Two versions of a table may have one id, and then have one number.
#[derive(PartialEq, Eq, Hash)]
enum Mark {
    Id(String),
    /// A counter, a span in the sources, and how many it has had there.
    Position(&'static str, Span, usize),
}

#[derive(Default)]
pub struct Numbers {
    pub stage: Stage,
    /// Whether the ordinary edition has been numbered.
    is_settled: bool,
    names: FxHashMap<Mark, String>,
    ordinals: FxHashMap<Mark, usize>,
    /// By counter, and what its numbers start with.
    counts: FxHashMap<(&'static str, String), usize>,
    turns: FxHashMap<(&'static str, Span), usize>,
    /// The numbers of the open sections, outermost first.
    sections: Vec<String>,
}

impl Numbers {
    pub fn ordinary() -> Numbers {
        Numbers { stage: Stage::Ordinary, ..Numbers::default() }
    }

    pub fn continued(self, stage: Stage) -> Numbers {
        Numbers { stage, is_settled: true, turns: FxHashMap::default(), sections: Vec::new(), ..self }
    }

    fn mark(&mut self, counter: &'static str, id: Option<&str>, span: Span) -> Mark {
        id.map(|id| Mark::Id(id.into())).unwrap_or_else(|| {
            Mark::Position(counter, span, *self.turns.entry((counter, span)).and_modify(|turn| *turn += 1).or_insert(0))
        })
    }

    /// `in_order` is the number that counting gives. One that is new to a later stage begins with `start` instead.
    pub fn name(
        &mut self,
        counter: &'static str,
        id: Option<&str>,
        span: Span,
        in_order: String,
        start: String,
    ) -> String {
        let mark = self.mark(counter, id, span);
        let name = self.names.entry(mark).or_insert_with(|| {
            if !self.is_settled {
                return in_order;
            }
            let count = self.counts.entry((counter, start.clone())).and_modify(|count| *count += 1).or_insert(1);
            let is_marked = start.split('.').any(|part| part.len() > 1 && part.starts_with(SUPPLEMENT));
            format!("{start}{}{count}", if is_marked { "" } else { SUPPLEMENT })
        });
        name.clone()
    }

    /// Like [`Numbers::name`], for a section at this level, from 1. An appendix has its letter already.
    pub fn section(
        &mut self,
        level: usize,
        id: Option<&str>,
        span: Span,
        in_order: String,
        is_appendix: bool,
    ) -> String {
        self.sections.truncate(level - 1);
        let start = self.sections.last().map(|parent| format!("{parent}.")).unwrap_or_default();
        let number = if is_appendix { in_order } else { self.name("section", id, span, in_order, start) };
        self.sections.push(number.clone());
        number
    }

    /// For what only counts, from 1: those that are new to a later stage follow the last of the earlier ones.
    pub fn ordinal(&mut self, counter: &'static str, span: Span) -> usize {
        let mark = self.mark(counter, None, span);
        let next = || *self.counts.entry((counter, String::new())).and_modify(|count| *count += 1).or_insert(1);
        *self.ordinals.entry(mark).or_insert_with(next)
    }
}
