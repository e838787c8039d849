//! Who wrote a paper and what it is about, in any of Quarto's spellings. The texts are still Markdown.

use super::yaml::Yaml;
use crate::diagnostic::{Code, Diagnostic, Spanned};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Credits {
    pub authors: Vec<Credit>,
    pub thanks: Vec<Spanned<String>>,
    pub keywords: Vec<String>,
    pub jel: Vec<String>,
    pub is_anonymous: Option<bool>,
}

/// One author.
#[derive(Clone, Debug, PartialEq)]
pub struct Credit {
    pub name: Spanned<String>,
    pub affiliations: Vec<Spanned<String>>,
    pub email: Option<String>,
    /// The iD alone, without an address.
    pub orcid: Option<String>,
    pub is_corresponding: bool,
    pub notes: Vec<Spanned<String>>,
}

const NAME_PARTS: [&str; 6] = ["name", "literal", "given", "dropping-particle", "non-dropping-particle", "family"];
const AFFILIATION_KEYS: [&str; 3] = ["affiliations", "affiliation", "institute"];
const AFFILIATION_PARTS: [&str; 9] =
    ["group", "department", "name", "address", "city", "region", "state", "postal-code", "country"];
const NOTE_KEYS: [&str; 3] = ["note", "thanks", "acknowledgements"];
const OTHER_KEYS: [&str; 6] = ["email", "orcid", "corresponding", "attributes", "id", "affiliation-url"];

impl Credits {
    /// The settings whose values tell who the authors are.
    pub const REVEALING: [&str; 8] =
        ["author", "authors", "affiliations", "affiliation", "institute", "thanks", "email", "orcid"];

    pub fn read<'y>(get: impl Fn(&str) -> &'y Yaml, diagnostics: &mut Vec<Diagnostic>) -> Credits {
        let written: Vec<&Yaml> = get("author").items().iter().chain(get("authors").items()).collect();
        let shared: Vec<&Yaml> = AFFILIATION_KEYS.iter().flat_map(|key| get(key).items()).collect();
        let inline = written.iter().flat_map(|author| own_affiliations(author));
        let known: Vec<&Yaml> = shared.iter().copied().chain(inline).collect();
        let mut authors: Vec<Credit> =
            written.iter().filter_map(|author| credit(author, &known, diagnostics)).collect();
        if authors.iter().all(|author| author.affiliations.is_empty()) {
            let of_all: Vec<_> = shared.into_iter().filter_map(affiliation).collect();
            authors.iter_mut().for_each(|author| author.affiliations = of_all.clone());
        }
        if let [only] = &mut authors[..] {
            let (email, orcid) = contacts(&get, diagnostics);
            (only.email, only.orcid) = (only.email.take().or(email), only.orcid.take().or(orcid));
        }
        Credits {
            authors,
            thanks: texts(get("thanks"), diagnostics),
            keywords: terms(get("keywords"), diagnostics),
            jel: terms(get("jel"), diagnostics),
            is_anonymous: get("anonymous").flag(diagnostics),
        }
    }

    /// With whatever it lacks taken from `other`.
    pub fn or(&self, other: &Credits) -> Credits {
        fn either<T: Clone>(own: &[T], other: &[T]) -> Vec<T> {
            if own.is_empty() { other } else { own }.to_vec()
        }
        Credits {
            authors: either(&self.authors, &other.authors),
            thanks: either(&self.thanks, &other.thanks),
            keywords: either(&self.keywords, &other.keywords),
            jel: either(&self.jel, &other.jel),
            is_anonymous: self.is_anonymous.max(other.is_anonymous),
        }
    }
}

/// An author is text, or has a `name` that is text or has parts.
pub fn name_of(author: &Yaml) -> Option<Spanned<String>> {
    match author {
        Yaml::Text(text) => Some(Spanned::new(text.value.trim().into(), text.span)),
        Yaml::Map(_) => joined(NAME_PARTS.iter().filter_map(|part| name_of(author.get(part))), " "),
        _ => None,
    }
}

fn joined(parts: impl Iterator<Item = Spanned<String>>, separator: &str) -> Option<Spanned<String>> {
    parts.reduce(|first, next| Spanned::new(first.value + separator + &next.value, first.span))
}

fn credit(author: &Yaml, known: &[&Yaml], diagnostics: &mut Vec<Diagnostic>) -> Option<Credit> {
    let Some(mut name) = name_of(author) else {
        let error = Code::MissingKey.error("this author has no `name`").at(author.span()?);
        diagnostics.push(error.hint("write the name alone, or `name` beside `affiliations` and `email`"));
        return None;
    };
    let keys = || NAME_PARTS.iter().chain(&AFFILIATION_KEYS).chain(&NOTE_KEYS).chain(&OTHER_KEYS);
    for (key, _) in author.entries().filter(|(key, _)| !keys().any(|known| *known == key.value)) {
        let warning = Code::Unsupported.warning(format!("an author's `{}` has no effect in repgen", key.value));
        diagnostics.push(warning.at(key.span).suggest(&key.value, keys()).hint("a `note` can say it"));
    }
    let attributes = author.get("attributes");
    let is_marked = |attribute: &Yaml| attribute.text().is_some_and(|text| text.value == "corresponding");
    let flags = [author, attributes].map(|map| map.get("corresponding").flag(diagnostics));
    let notes = NOTE_KEYS.iter().flat_map(|key| author.get(key).items());
    let (email, orcid) = contacts(|key| author.get(key), diagnostics);
    // LaTeX's footnote to a name, as Markdown's.
    if let Some((own, note)) = name.value.strip_suffix('}').and_then(|name| name.split_once("\\thanks{")) {
        name.value = format!("{own}^[{note}]");
    }
    Some(Credit {
        name,
        affiliations: own_affiliations(author).flat_map(|own| affiliations(own, known, diagnostics)).collect(),
        email,
        orcid,
        is_corresponding: flags.contains(&Some(true)) || attributes.items().iter().any(is_marked),
        notes: notes.filter_map(|note| note.text().or(note.get("text").text())).cloned().collect(),
    })
}

/// The email address and the ORCID iD.
fn contacts<'y>(get: impl Fn(&str) -> &'y Yaml, diagnostics: &mut Vec<Diagnostic>) -> (Option<String>, Option<String>) {
    let [email, orcid] = ["email", "orcid"].map(|key| texts(get(key), diagnostics).into_iter().next());
    (email.map(|email| email.value), orcid.and_then(|written| orcid_of(&written, diagnostics)))
}

fn own_affiliations(author: &Yaml) -> impl Iterator<Item = &Yaml> {
    AFFILIATION_KEYS.iter().flat_map(|key| author.get(key).items())
}

fn affiliation(written: &Yaml) -> Option<Spanned<String>> {
    let parts = AFFILIATION_PARTS.iter().filter_map(|part| written.get(part).text().cloned());
    written.text().cloned().or_else(|| joined(parts, ", "))
}

/// What an entry under an author stands for: itself, the one that its `ref` names, or ids such as `1, 2`.
fn affiliations(own: &Yaml, known: &[&Yaml], diagnostics: &mut Vec<Diagnostic>) -> Vec<Spanned<String>> {
    let id_of = |entry: &Yaml| entry.get("id").text().or(entry.get("index").text()).map(|id| id.value.clone());
    let find = |id: &str| {
        known.iter().filter(|entry| id_of(entry).as_deref() == Some(id.trim())).find_map(|entry| affiliation(entry))
    };
    let by_ids = own.text().and_then(|text| text.value.split(',').map(find).collect());
    if let Some(found) = by_ids.or_else(|| Some(vec![affiliation(own)?])) {
        return found;
    }
    let error = match own.get("ref").text().or(own.get("id").text()) {
        Some(id) if let Some(found) = find(&id.value) => return vec![found],
        Some(id) => Code::Reference
            .error(format!("no affiliation has the id `{}`", id.value))
            .at(id.span)
            .suggest(&id.value, known.iter().filter_map(|entry| id_of(entry)))
            .hint("list it under `affiliations`, with an `id` and a `name`"),
        None => match own.span() {
            Some(span) => Code::MissingKey
                .error("this affiliation has no `name`")
                .at(span)
                .hint("write it as text, in quotes if it holds `: `, or give it a `name`"),
            None => return Vec::new(),
        },
    };
    diagnostics.push(error);
    Vec::new()
}

fn orcid_of(written: &Spanned<String>, diagnostics: &mut Vec<Diagnostic>) -> Option<String> {
    let id = written.value.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_uppercase();
    let is_group = |group: &str| group.len() == 4 && group.bytes().all(|byte| byte.is_ascii_digit() || byte == b'X');
    if id.len() == 19 && id.split('-').all(is_group) {
        return Some(id);
    }
    let error = Code::InvalidValue.error(format!("`{}` is not an ORCID iD", written.value)).at(written.span);
    diagnostics.push(error.hint("it has four groups of four digits, as in `0000-0002-1825-0097`"));
    None
}

/// One text, or a list of them.
fn texts(value: &Yaml, diagnostics: &mut Vec<Diagnostic>) -> Vec<Spanned<String>> {
    let texts = value.items().iter().filter_map(|item| item.scalar(diagnostics));
    let trimmed = texts.map(|text| Spanned::new(text.value.trim().to_owned(), text.span));
    trimmed.filter(|text| !text.value.is_empty()).collect()
}

/// A list, or one text with semicolons or else commas.
fn terms(value: &Yaml, diagnostics: &mut Vec<Diagnostic>) -> Vec<String> {
    let Some(text) = value.text() else { return texts(value, diagnostics).into_iter().map(|t| t.value).collect() };
    let terms = text.value.split(if text.value.contains(';') { ';' } else { ',' }).map(str::trim);
    terms.filter(|term| !term.is_empty()).map(String::from).collect()
}
