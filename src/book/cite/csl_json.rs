//! A bibliography in CSL-JSON or CSL-YAML, as BibLaTeX entries. hayagriva takes no CSL items, and this way both kinds of
//! file reach a style by the same road.

use crate::diagnostic::{Code, Result, Span, Spanned};
use crate::project::{Source, Yaml};

/// CSL's types, parted by spaces, and BibLaTeX's for them.
const TYPES: [(&str, &str); 15] = [
    ("article-journal article-magazine article-newspaper review review-book", "article"),
    ("book", "book"),
    ("chapter", "incollection"),
    ("paper-conference", "inproceedings"),
    ("entry entry-dictionary entry-encyclopedia", "inreference"),
    ("report", "report"),
    ("thesis", "thesis"),
    ("manuscript speech", "unpublished"),
    ("webpage post post-weblog", "online"),
    ("dataset", "dataset"),
    ("software", "software"),
    ("patent", "patent"),
    ("legal_case", "jurisdiction"),
    ("legislation bill", "legislation"),
    ("pamphlet", "booklet"),
];

type Convert = fn(&Yaml) -> Option<String>;

/// CSL's variables, and BibLaTeX's fields for them. Of two for one field, the first holds.
const FIELDS: [(&str, &str, Convert); 36] = [
    ("author", "author", names),
    ("editor", "editor", names),
    ("translator", "translator", names),
    ("container-author", "bookauthor", names),
    ("title", "title", title),
    ("title-short", "shorttitle", title),
    ("shortTitle", "shorttitle", title),
    ("container-title-short", "shortjournal", text),
    ("journalAbbreviation", "shortjournal", text),
    ("collection-title", "series", title),
    ("event-title", "eventtitle", title),
    ("event", "eventtitle", title),
    ("event-place", "venue", text),
    ("issued", "date", date),
    ("accessed", "urldate", date),
    ("original-date", "origdate", date),
    ("volume", "volume", text),
    ("number-of-volumes", "volumes", text),
    ("issue", "number", text),
    ("number", "number", text),
    ("collection-number", "number", text),
    ("chapter-number", "chapter", text),
    ("page", "pages", text),
    ("edition", "edition", text),
    ("version", "version", text),
    ("publisher", "publisher", text),
    ("authority", "institution", text),
    ("publisher-place", "location", text),
    ("genre", "type", text),
    ("status", "pubstate", text),
    ("note", "note", text),
    ("language", "langid", text),
    ("ISBN", "isbn", text),
    ("ISSN", "issn", text),
    ("DOI", "doi", address),
    ("URL", "url", address),
];

pub fn is_csl(extension: &str) -> bool {
    matches!(extension, "json" | "yaml" | "yml")
}

/// Each item's key, and its entry.
pub fn entries(file: &Source) -> Result<Vec<(Spanned<String>, String)>> {
    let whole = Span::new(file.id, 0..file.text.len());
    let parsed = Yaml::read("this bibliography is not JSON or YAML", &file.text, whole)?;
    let items = if parsed.keys().contains(&"references") { parsed.get("references") } else { &parsed };
    let entries = items.items().iter().map(|item| {
        let key = item.get("id").text().ok_or_else(|| {
            let error = Code::Bibliography.error("this item has no `id`").at(item.span().unwrap_or(whole.slice(0..0)));
            error.hint("export the bibliography as CSL-JSON, which is a list of items with an `id` and a `type`")
        })?;
        Ok((key.clone(), entry(&key.value, item)))
    });
    entries.collect()
}

fn entry(key: &str, item: &Yaml) -> String {
    let own = item.get("type").text().map_or("", |kind| &kind.value);
    let kind =
        TYPES.iter().find(|(names, _)| names.split(' ').any(|name| name == own)).map_or("misc", |(_, kind)| kind);
    let container: (&str, &str, Convert) = match kind {
        "incollection" | "inproceedings" | "inreference" => ("container-title", "booktitle", title),
        "online" => ("container-title", "organization", text),
        _ => ("container-title", "journal", text),
    };
    let mut fields = indexmap::IndexMap::new();
    for (variable, field, convert) in FIELDS.into_iter().chain([container]) {
        if let Some(tex) = convert(item.get(variable)) {
            fields.entry(field).or_insert(tex);
        }
    }
    fields.extend((own == "article-newspaper").then(|| ("entrysubtype", "newspaper".into())));
    let fields: String = fields.iter().map(|(field, tex)| format!("  {field} = {{{tex}}},\n")).collect();
    // Zotero's ids are addresses, unless the author has chosen them.
    let key = key.replace(|c: char| c.is_whitespace() || "{}(),=#%\"\\~".contains(c), "_");
    format!("@{kind}{{{key},\n{fields}}}")
}

fn words(value: &Yaml) -> Option<String> {
    let words = Vec::from_iter(value.items().first()?.text()?.value.split_whitespace()).join(" ");
    Some(words).filter(|words| !words.is_empty())
}

fn address(value: &Yaml) -> Option<String> {
    Some(words(value)?.replace('{', "%7B").replace('}', "%7D").replace('\\', "%5C"))
}

fn text(value: &Yaml) -> Option<String> {
    Some(tex(&words(value)?, false))
}

/// CSL's titles are in sentence case already, so each capital is one to keep.
fn title(value: &Yaml) -> Option<String> {
    Some(tex(&words(value)?, true))
}

/// From CSL's rich text, which has a few of HTML's tags.
fn tex(mut rest: &str, keeps_capitals: bool) -> String {
    const TAGS: [(&str, &str); 7] = [
        ("<i>", "\\emph{"),
        ("<b>", "\\textbf{"),
        ("<sub>", "\\textsubscript{"),
        ("<sup>", "\\textsuperscript{"),
        ("<sc>", "\\textsc{"),
        ("<span style=\"font-variant:small-caps;\">", "\\textsc{"),
        ("<span class=\"nocase\">", "{"),
    ];
    const ENDS: [&str; 6] = ["</i>", "</b>", "</sub>", "</sup>", "</sc>", "</span>"];
    let (mut tex, mut open) = (String::new(), 0);
    while let Some(first) = rest.chars().next() {
        let word = &rest[..rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()).max(first.len_utf8())];
        let (typed, written) = match first {
            '<' if let Some((tag, command)) = TAGS.iter().find(|(tag, _)| rest.starts_with(tag)) => {
                open += 1;
                (*tag, command.to_string())
            }
            '<' if let Some(end) = ENDS.iter().find(|end| open > 0 && rest.starts_with(*end)) => {
                open -= 1;
                (*end, "}".into())
            }
            '{' | '}' | '$' | '&' | '%' | '#' | '_' => (word, format!("\\{first}")),
            '\\' => (word, "\\textbackslash{}".into()),
            '~' => (word, "\\textasciitilde{}".into()),
            _ if keeps_capitals && word.contains(char::is_uppercase) => (word, format!("{{{word}}}")),
            _ => (word, word.into()),
        };
        tex += &written;
        rest = &rest[typed.len()..];
    }
    tex + &"}".repeat(open)
}

fn names(value: &Yaml) -> Option<String> {
    let name = |person: &Yaml| {
        let part = |key| text(person.get(key));
        let family = Vec::from_iter([part("non-dropping-particle"), part("family")].into_iter().flatten()).join(" ");
        if family.is_empty() {
            return part("literal").or(part("given")).or(text(person)).map(|whole| format!("{{{whole}}}"));
        }
        let last = format!("{} {{{family}}}", part("dropping-particle").unwrap_or_default());
        let given = part("given").map(|given| given.replace(',', "{,}").replace(" and ", " {and} "));
        let suffix = part("suffix").filter(|_| given.is_some());
        Some(Vec::from_iter([Some(last), suffix, given].into_iter().flatten()).join(", ").trim().to_owned())
    };
    Some(Vec::from_iter(value.items().iter().filter_map(name)).join(" and ")).filter(|names| !names.is_empty())
}

fn date(value: &Yaml) -> Option<String> {
    let day = |date: &Yaml| {
        let parts = match date.items() {
            [Yaml::Map(_)] => Vec::from_iter(["year", "month", "day"].iter().map_while(|key| words(date.get(key)))),
            parts => Vec::from_iter(parts.iter().map_while(words)),
        };
        Some(Vec::from_iter(parts.iter().map(|part| format!("{:0>2}", tex(part, false)))).join("-"))
            .filter(|day| !day.is_empty())
    };
    // Pandoc's YAML has text, or a list of maps.
    let dates = if value.keys().contains(&"date-parts") { value.get("date-parts") } else { value };
    let days = Vec::from_iter(dates.items().iter().filter_map(day));
    let range = match &days[..] {
        [first, last] => {
            let [first, last] = [first, last].map(|day| day.split('-').next().unwrap_or_default());
            (first != last).then(|| format!("{first}/{last}"))
        }
        _ => None,
    };
    range.or(days.into_iter().next()).or_else(|| text(value.get("literal"))).or_else(|| text(value.get("raw")))
}
