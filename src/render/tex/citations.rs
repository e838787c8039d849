//! Citations as natbib's commands.
//!
//! The book has each citation in words. A command takes the place of those words only where natbib would print the
//! same, so any style comes out as it does in the other formats.

use indexmap::IndexMap;

use super::escape::escaped;
use super::labels::Names;
use super::spec::TEX;
use super::text::inlines;
use crate::book::tree::{Book, Inline, NodeKind, Reference, Target, Work};
use crate::render::plain;
use crate::render::walk::{Item, Walk};

pub struct BibEntry<'b> {
    pub key: String,
    pub work: &'b Work,
    pub reference: &'b Reference,
    /// As natbib prints them.
    pub authors: String,
    pub year: String,
    pub is_cited: bool,
}

pub struct Citations<'b> {
    /// By the id of the reference, in the order of the bibliography.
    pub entries: IndexMap<&'b str, BibEntry<'b>>,
    /// In a numeric style, what the bibliography puts before and after a number.
    pub numbering: Option<(String, String)>,
    /// Between the authors and the year.
    pub separator: &'static str,
}

/// What a link to a work says, which natbib can say too.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Whole,
    Year,
    Number,
    /// A number with brackets of its own.
    Bracketed,
}

impl<'b> Citations<'b> {
    pub fn of(book: &'b Book) -> Citations<'b> {
        let (mut listed, mut links): (&[Reference], Vec<_>) = (&[], Vec::new());
        let visit = |item: Item<'b>| match item {
            Item::Node(node) if let NodeKind::Bibliography(references) = &node.kind => listed = references,
            Item::Inline(Inline::Link(Target::Citation(id), text)) => links.push((id, text)),
            _ => {}
        };
        let mut walk = Walk { format: TEX, visit };
        book.chapters.iter().for_each(|chapter| walk.chapter(chapter));

        let works: IndexMap<&str, &Work> = book.works.iter().map(|work| (work.id.as_str(), work)).collect();
        let mut keys = Names::default();
        let entries = listed.iter().filter_map(|reference| {
            let work = *works.get(reference.id.as_str())?;
            // natbib looks at the first characters of a year one by one.
            let year = Some(escaped(&work.year))
                .filter(|year| !year.is_empty() && !year.contains(['\\', '{', '(', ')', '$', ']']));
            let (key, authors) = (keys.claim(&work.key, "_:./+"), inlines(TEX, &work.authors));
            let entry =
                BibEntry { key, work, reference, authors, year: year.unwrap_or("????".into()), is_cited: false };
            Some((reference.id.as_str(), entry))
        });
        let entries: IndexMap<&str, BibEntry> = entries.collect();
        let has_comma = links.iter().any(|(id, text)| {
            let starts =
                |entry: &BibEntry| inlines(TEX, text).starts_with(&format!("{}, {}", entry.authors, entry.year));
            entries.get(id.as_str()).is_some_and(starts)
        });
        Citations { numbering: numbering(&entries), entries, separator: if has_comma { "," } else { "" } }
    }

    /// The form of a link to a work, and the words after it, such as ", 33".
    fn read(&self, inline: Option<&Inline>) -> Option<(usize, Form, String)> {
        let Some(Inline::Link(Target::Citation(id), text)) = inline else { return None };
        let ((index, _, entry), text) = (self.entries.get_full(id.as_str())?, inlines(TEX, text));
        let forms = match self.numbering {
            Some(_) => vec![(Form::Number, (index + 1).to_string()), (Form::Bracketed, format!("[{}]", index + 1))],
            None => vec![
                (Form::Whole, format!("{}{} {}", entry.authors, self.separator, entry.year)),
                (Form::Year, entry.year.clone()),
            ],
        };
        forms.into_iter().find_map(|(form, start)| {
            let rest = text.strip_prefix(&start).filter(|rest| rest.is_empty() || rest.starts_with(", "))?;
            Some((index, form, rest.to_owned()))
        })
    }

    /// Writes the citation that `rest` starts with, in place of the last words of `tex` where they are part of it. It
    /// says how many inlines it took, and whether it took the bracket that starts the next.
    pub fn write(&mut self, tex: &mut String, rest: &[Inline]) -> Option<(usize, bool)> {
        let (first, form, mut after) = self.read(rest.first())?;
        let (mut works, between) = (vec![first], if form == Form::Number { ", " } else { "; " });
        while after.is_empty()
            && matches!(form, Form::Whole | Form::Number)
            && matches!(rest.get(2 * works.len() - 1), Some(Inline::Text(text)) if text == between)
            && let Some((next, next_form, next_after)) = self.read(rest.get(2 * works.len()))
            // natbib would name the same authors only once.
            && next_form == form
            && (form == Form::Number || self.entries[next].authors != self.entries[works[works.len() - 1]].authors)
        {
            works.push(next);
            after = next_after;
        }
        works.iter().for_each(|index| self.entries[*index].is_cited = true);
        let keys = works.iter().map(|index| &*self.entries[*index].key).collect::<Vec<_>>().join(",");
        let (taken, [open, close]) = (2 * works.len() - 1, if form == Form::Number { ['[', ']'] } else { ['(', ')'] });
        let is_closed = matches!(rest.get(taken), Some(Inline::Text(text)) if text.starts_with(close));
        let opening = opening(tex, open).filter(|_| is_closed);
        let note = optional(after.strip_prefix(", ").unwrap_or_default());
        let named = format!("{} {open}", self.entries[first].authors);
        let is_named = works.len() == 1
            && tex
                .strip_suffix(&named)
                .is_some_and(|before| !before.ends_with(|c: char| c.is_alphanumeric() || c == '\\'));

        let (cut, command) = match (form, opening) {
            (Form::Year | Form::Number, Some("")) if is_named => (named.len(), format!("\\citet{note}")),
            (Form::Year, Some("")) => (1, format!("\\citeyearpar{note}")),
            (Form::Whole | Form::Number, Some("")) => (1, format!("\\citep{note}")),
            (Form::Whole | Form::Number, Some(words)) => {
                let note = if note.is_empty() { "[]" } else { &note };
                (words.len() + 1, format!("\\citep{}{note}", optional(words.trim_end())))
            }
            (Form::Whole | Form::Number, None) => (0, format!("\\citealp{note}")),
            (Form::Year | Form::Bracketed, _) => {
                let command = if form == Form::Year { "citeyear" } else { "citep" };
                *tex += &format!("\\{command}{{{keys}}}{after}");
                return Some((taken, false));
            }
        };
        tex.truncate(tex.len() - cut);
        *tex += &format!("{command}{{{keys}}}");
        Some((taken, cut > 0))
    }

    /// For a citation that natbib cannot print.
    pub fn link(&self, id: &str, text: &str) -> String {
        self.entries.get(id).map_or(text.into(), |entry| format!("\\hyperlink{{cite.{}}}{{{text}}}", entry.key))
    }
}

/// The few plain words, such as "see ", between an open bracket and the end of `tex`.
fn opening(tex: &str, open: char) -> Option<&str> {
    const LONGEST: usize = 30;
    let before = tex.trim_end_matches(|c: char| c.is_alphabetic() || " .,".contains(c));
    let words = &tex[before.len()..];
    let is_prefix = words.is_empty() || words.ends_with(' ') && !words.starts_with(' ') && words.len() <= LONGEST;
    (before.ends_with(open) && is_prefix).then_some(words)
}

fn optional(tex: &str) -> String {
    match tex {
        "" => String::new(),
        _ if tex.contains(']') => format!("[{{{tex}}}]"),
        _ => format!("[{tex}]"),
    }
}

fn numbering(entries: &IndexMap<&str, BibEntry>) -> Option<(String, String)> {
    let marker = |entry: &BibEntry| plain::text(TEX, &entry.reference.marker).trim().to_owned();
    let first = marker(entries.first()?.1);
    let (before, after) = first.split_once('1')?;
    let counts = entries.values().zip(1..).all(|(entry, number)| marker(entry) == format!("{before}{number}{after}"));
    counts.then(|| (escaped(before), escaped(after)))
}
