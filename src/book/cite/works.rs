//! The works of the bibliography as data, for a format that has a citation processor of its own.

use biblatex::Chunk;
use rayon::prelude::*;

use super::cluster::{Cluster, Item, Piece};
use super::disambiguate::Works;
use super::fields::Fields;
use super::library::Library;
use super::markup::{Markup, is_markup};
use super::render::{Job, reference_id};
use super::style::Style;
use super::{tex, text};
use crate::book::tree::{Inline, Inlines, Work};

/// BibTeX's fields, each with BibLaTeX's name for it. A note to oneself or a file's path is not among them.
const FIELDS: [&str; 21] = [
    "author",
    "editor",
    "title",
    "booktitle",
    "journal journaltitle",
    "year date",
    "volume",
    "number issue",
    "pages",
    "chapter",
    "edition",
    "series",
    "type",
    "school",
    "institution",
    "organization",
    "publisher",
    "howpublished",
    "address location",
    "doi",
    "url",
];

pub fn works(works: &Works, library: &Library, style: &Style) -> Vec<Work> {
    let work = |key: &String| {
        let (kind, fields) = library.record(key)?;
        let (authors, year) = label(key, works, style);
        let fields = FIELDS.into_iter().filter_map(|names| field(names, &fields)).collect();
        Some(Work { id: reference_id(key), key: key.clone(), kind: bibtex_kind(&kind), fields, authors, year })
    };
    Vec::from_iter(works.keys()).into_par_iter().filter_map(work).collect()
}

/// The two halves of "Ames et al. (2005a)".
fn label(key: &str, works: &Works, style: &Style) -> (Inlines, String) {
    let item = Item { key: key.into(), locator: None, hides_author: false, has_prefix: false, has_suffix: false };
    let job = Job { clusters: vec![Cluster { items: vec![item], narrative: true, note: 0 }], ..Job::default() };
    let output = job.run(works, style);
    let Some(rendered) = output.clusters.first() else { return Default::default() };
    let cited = rendered.pieces.iter().find_map(|piece| match piece {
        Piece::Item(_, text)
            if let [Inline::Link(_, text)] = &text[..]
                && let [Inline::Text(year)] = &text[..] =>
        {
            Some(year.clone())
        }
        _ => None,
    });
    let year = cited.filter(|_| !style.numbers_works).or_else(|| Some(works[key].entry.date()?.year.to_string()));
    (rendered.author.clone(), year.unwrap_or_default())
}

fn bibtex_kind(kind: &str) -> &'static str {
    const KINDS: [&str; 12] = [
        "article",
        "book mvbook collection",
        "booklet",
        "inbook",
        "incollection inreference",
        "inproceedings conference",
        "manual",
        "mastersthesis",
        "phdthesis thesis",
        "proceedings",
        "techreport report",
        "unpublished",
    ];
    let names = KINDS.into_iter().find(|names| names.split(' ').any(|name| name == kind));
    names.and_then(|names| names.split(' ').next()).unwrap_or("misc")
}

fn field(names: &'static str, fields: &Fields) -> Option<(&'static str, Inlines)> {
    let (name, (found, written)) =
        (names.split(' ').next()?, names.split(' ').find_map(|name| fields.get_key_value(name))?);
    let text = match found.as_str() {
        "doi" | "url" => vec![Inline::Code(tex::address(written))],
        "date" => vec![Inline::Text(written.split(['-', '/']).next()?.trim().into())],
        _ => {
            let mut styles = Vec::new();
            let parts = tex::chunks(written).ok()?.into_iter().flat_map(|chunk| match chunk.v {
                Chunk::Normal(words) => styled(&words, &mut styles),
                Chunk::Verbatim(words) => vec![Inline::Span(Box::default(), styled(&words, &mut styles))],
                Chunk::Math(formula) => vec![text::formula(&formula)],
            });
            parts.collect()
        }
    };
    Some((name, text))
}

/// `open` are the styles that earlier words began.
fn styled(words: &str, open: &mut Vec<crate::book::tree::Style>) -> Inlines {
    let mut text = Vec::new();
    for run in words.split_inclusive(is_markup) {
        let plain = Some(run.trim_end_matches(is_markup)).filter(|plain| !plain.is_empty());
        text.extend(plain.map(|plain| {
            open.iter().fold(Inline::Text(plain.into()), |inner, style| Inline::Styled(*style, vec![inner]))
        }));
        match run.chars().next_back().and_then(Markup::of) {
            Some((Markup::Styled(style), 1)) => open.push(style),
            Some((Markup::Styled(_), _)) => drop(open.pop()),
            _ => {}
        }
    }
    text
}
