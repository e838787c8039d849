//! `references.bib`: the works in the bibliography.

use unicode_normalization::UnicodeNormalization;

use super::citations::{BibEntry, Citations};
use super::spec::TEX;
use super::text::inlines;
use crate::book::tree::{Inline, Work};

const HEAD: &str = "\
% The works that the text cites. Any BibTeX style reads their usual fields.
% references.bst reads three more, so that they come out as in repgen's other formats: `natbib` is the label,
% `printed` the entry in the list, and `position` its place there. Delete these to have an entry set from its fields.
";

/// `printed` has each entry's text in the list.
pub fn file(citations: &Citations, printed: &[String]) -> String {
    let (mut bib, mut position) = (String::from(HEAD), String::new());
    for (index, (entry, printed)) in citations.entries.values().zip(printed).enumerate() {
        // The name lets an entry that is added by hand fall into its place.
        position = position.max(first_name(entry));
        bib += &format!("\n@{}{{{},\n", entry.work.kind, entry.key);
        let own = [
            ("natbib", format!("{{{}}}({})", entry.authors, entry.year)),
            ("printed", printed.clone()),
            ("position", format!("{position} {:05}", index + 1)),
        ];
        for (name, value) in fields(entry.work).chain(own) {
            bib += &format!("  {name} = {{{}}},\n", balanced(value));
        }
        bib += "}\n";
    }
    bib
}

fn first_name(entry: &BibEntry) -> String {
    let name = entry.authors.split([' ', ',']).next().unwrap_or_default();
    name.nfd().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase()).collect()
}

fn fields(work: &Work) -> impl Iterator<Item = (&'static str, String)> {
    let part = |inline: &Inline| match inline {
        Inline::Span(_, inner) => format!("{{{}}}", inlines(TEX, inner)),
        Inline::Code(address) => address.replace(['{', '}', '\\', '^'], ""),
        other => inlines(TEX, std::slice::from_ref(other)),
    };
    work.fields.iter().map(move |(name, text)| (*name, text.iter().map(part).collect::<String>().replace('–', "--")))
}

/// BibTeX counts the braces of `\{` and `\}` too.
fn balanced(tex: String) -> String {
    let mut depth = 0;
    let stays_open = tex.chars().all(|character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        depth >= 0
    });
    if stays_open && depth == 0 {
        return tex;
    }
    tex.replace("\\{", "\\ensuremath{\\lbrace}").replace("\\}", "\\ensuremath{\\rbrace}")
}
