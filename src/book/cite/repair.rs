//! BibTeX as people write it, put in the form that hayagriva prints in full.
//!
//! Left alone, it drops a working paper's institution and a thesis's school, prints a chapter's book twice, refuses
//! `year = {forthcoming}`, and takes `others` for a person.

use std::ops::Range;

use super::bibtex;
use crate::book::tree::{Inline, Inlines};

/// Fields that no style prints, and that reference managers fill with anything.
const UNUSED: &[&str] = &["abstract", "annotation", "annote", "file", "keywords", "language", "langid", "timestamp"];
const FONT_COMMANDS: &[&str] = &[
    "\\emph",
    "\\textit",
    "\\textbf",
    "\\textsc",
    "\\texttt",
    "\\textrm",
    "\\textsf",
    "\\mbox",
    "\\url",
    "\\mkbibemph",
];
/// Stands for a year that is words, and sorts after every other.
const NO_YEAR: &str = "9999";
/// Stands for the `others` of a list of names.
const OTHERS: char = '\u{e000}';

pub struct Repaired {
    opening: String,
    pub fields: Vec<Field>,
    /// Such as "forthcoming".
    pub year_in_words: Option<String>,
}

pub struct Field {
    pub name: String,
    value: String,
    /// In the entry as typed.
    pub typed: Range<usize>,
}

impl Repaired {
    /// `None` for an entry whose fields cannot be told apart.
    pub fn new(key: &str, entry: &str) -> Option<Repaired> {
        let mut fields: Vec<Field> = bibtex::fields(entry)?
            .into_iter()
            .filter(|(name, _)| !UNUSED.contains(&name.as_str()))
            .map(|(name, typed)| {
                let value = entry[typed.clone()].split_once('=').map_or("", |(_, value)| value.trim());
                Field { name, value: without_fonts(value), typed }
            })
            .filter(|field| !field.text().is_empty())
            .collect();
        rename_first(&mut fields, "url", |field| matches!(&*field.name, "howpublished" | "note") && field.is_address());
        for source in ["school", "institution", "organization", "howpublished"] {
            rename_first(&mut fields, "publisher", |field| field.name == source);
        }
        let mut year_in_words = None;
        for field in &mut fields {
            let is_delimited = field.value.starts_with(['{', '"']);
            match field.name.as_str() {
                "year" | "date" if is_delimited && field.text().starts_with(char::is_alphabetic) => {
                    year_in_words = Some(field.text().to_owned());
                    field.value = format!("{{{NO_YEAR}}}");
                }
                "author" | "editor" if field.text().ends_with(" others") => {
                    let at = field.value.rfind("others")?;
                    field.value.replace_range(at..at + "others".len(), &format!("{{{OTHERS}}}"));
                }
                _ => {}
            }
        }
        let kind = match entry[1..].split(['{', '(']).next()?.trim().to_lowercase().as_str() {
            "incollection" | "inproceedings" | "conference" => "inbook".to_owned(),
            kind => kind.to_owned(),
        };
        Some(Repaired { opening: format!("@{kind}{{{key},"), fields, year_in_words })
    }

    /// The entry, and where each field ends in it.
    pub fn text(&self) -> (String, Vec<usize>) {
        let mut text = self.opening.clone();
        let ends = self.fields.iter().map(|field| {
            text += &format!("\n{} = {},", field.name, field.value);
            text.len()
        });
        let ends = ends.collect();
        (text + "\n}", ends)
    }
}

impl Field {
    fn text(&self) -> &str {
        self.value.trim_matches(['{', '}', '"', ' ', '\n'])
    }

    fn is_address(&self) -> bool {
        self.text().starts_with("http") && !self.text().contains(' ')
    }
}

/// Gives a field this name, unless one has it.
fn rename_first(fields: &mut [Field], name: &str, is_fit: impl Fn(&Field) -> bool) {
    if fields.iter().all(|field| field.name != name)
        && let Some(field) = fields.iter_mut().find(|field| is_fit(field))
    {
        field.name = name.into();
        if name == "url" {
            field.value = format!("{{{}}}", field.text());
        }
    }
}

fn without_fonts(value: &str) -> String {
    if !value.contains('\\') {
        return value.into();
    }
    let value =
        FONT_COMMANDS.iter().fold(value.to_owned(), |value, command| value.replace(&format!("{command}{{"), "{"));
    ["{\\em ", "{\\it ", "{\\bf ", "{\\sc ", "{\\tt "].iter().fold(value, |value, switch| value.replace(switch, "{"))
}

/// Turns the stand-ins in a work's rendered text back into words, and tidies its punctuation.
pub fn restore(inlines: &mut Inlines, year_in_words: Option<&str>) {
    for inline in inlines {
        match inline {
            Inline::Styled(_, inner) => restore(inner, year_in_words),
            Inline::Text(text) => {
                if let Some(words) = year_in_words {
                    *text = text.replace(NO_YEAR, words);
                }
                while let Some((before, after)) = text.split_once(OTHERS) {
                    let names = [" and", " &", " und", " et", " y", " e", " en"]
                        .iter()
                        .find_map(|and| before.trim_end().strip_suffix(and));
                    let names = names.unwrap_or(before).trim_end_matches([',', ' ']);
                    *text = format!("{names} et al.{}", after.strip_prefix('.').unwrap_or(after));
                }
                // An empty month leaves its space behind, as in "24 : 369".
                if let Some(at) = text.find(" : ").filter(|at| text[..*at].ends_with(|c: char| c.is_ascii_digit())) {
                    text.remove(at);
                }
                if text.contains("”.") {
                    *text = text.replace(".”.", ".”").replace("?”.", "?”");
                }
            }
            _ => {}
        }
    }
}
