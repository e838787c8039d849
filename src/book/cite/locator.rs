//! The "p. 33" of `[@key, p. 33]`.

use hayagriva::citationberg::taxonomy::Locator as Term;

use crate::book::tree::{Inline, Inlines};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Locator {
    pub term: Term,
    pub value: String,
}

const TERMS: &[(Term, &[&str])] = &[
    (Term::Page, &["p.", "pp.", "page", "pages", "p", "pp"]),
    (Term::Chapter, &["chap.", "chaps.", "chapter", "chapters"]),
    (Term::Section, &["sec.", "secs.", "section", "sections", "§", "§§"]),
    (Term::Figure, &["fig.", "figs.", "figure", "figures"]),
    (Term::Volume, &["vol.", "vols.", "volume", "volumes"]),
    (Term::Book, &["bk.", "bks.", "book", "books"]),
    (Term::Part, &["pt.", "pts.", "part", "parts"]),
    (Term::Paragraph, &["para.", "paras.", "paragraph", "paragraphs", "¶", "¶¶"]),
    (Term::Column, &["col.", "cols.", "column", "columns"]),
    (Term::Line, &["l.", "ll.", "line", "lines"]),
    (Term::Note, &["n.", "nn.", "note", "notes"]),
    (Term::Issue, &["no.", "nos.", "number", "numbers"]),
    (Term::Folio, &["fol.", "fols.", "folio", "folios"]),
    (Term::Verse, &["v.", "vv.", "verse", "verses"]),
];

/// Takes the locator from the start of a citation's suffix. A bare number is a page.
pub fn take_locator(suffix: &mut Inlines) -> Option<Locator> {
    let Some(Inline::Text(text)) = suffix.first_mut() else { return None };
    let start = text.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    let braced = start.strip_prefix('{').and_then(|inner| inner.split_once('}'));
    let (term, after) = term(braced.map_or(start, |(inner, _)| inner));
    let (value, rest) =
        braced.map_or_else(|| after.split_at(value_length(after, term.is_some())), |(_, rest)| (after, rest));
    let locator =
        (!value.is_empty()).then(|| Locator { term: term.unwrap_or(Term::Page), value: value.replace('-', "–") })?;
    *text = rest.into();
    Some(locator)
}

fn term(text: &str) -> (Option<Term>, &str) {
    let end = text.find(|c: char| c.is_whitespace() || c.is_ascii_digit()).unwrap_or(text.len());
    match TERMS.iter().find(|(_, names)| names.contains(&&text[..end])) {
        Some((term, _)) => (Some(*term), text[end..].trim_start()),
        None => (None, text),
    }
}

/// The length of a list such as `33-35, 38`, whose words hold a digit or, after a term, are roman numerals.
fn value_length(text: &str, has_term: bool) -> usize {
    let (mut length, mut at) = (0, 0);
    for word in text.split_inclusive(char::is_whitespace) {
        let value = word.trim_end_matches(|c: char| c.is_whitespace() || ",.;:".contains(c));
        let is_roman = has_term && !value.is_empty() && value.chars().all(|c| "ivxlcIVXLC-–".contains(c));
        let is_number = if has_term {
            value.contains(|c: char| c.is_ascii_digit())
        } else {
            value.starts_with(|c: char| c.is_ascii_digit())
        };
        if !is_number && !is_roman {
            break;
        }
        length = at + value.len();
        at += word.len();
    }
    length
}
