//! The book as `document.xml` and its footnotes.

mod equations;
mod fields;
mod floats;
mod front;
mod inlines;
mod nodes;
mod state;
mod tables;

use std::collections::BTreeSet;

pub use self::state::{Context, Writer};
use super::markup::part;
use super::numbering::Lists;
use super::package::{Part, Relationships};
use super::styles::Custom;
use crate::diagnostic::{Code, Diagnostic, Span};

pub struct Written {
    pub document: String,
    pub footnotes: String,
    pub numbering: String,
    pub related: Relationships,
    pub related_to_notes: Relationships,
    pub media: Vec<Part>,
    pub custom_styles: BTreeSet<Custom>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The lines above a page's footnotes, which Word wants as the first two of them.
fn separators() -> String {
    let separator = |(id, kind)| {
        format!(
            "<w:footnote w:type=\"{kind}\" w:id=\"{id}\"><w:p><w:pPr><w:spacing w:before=\"0\" w:after=\"0\" \
             w:line=\"240\" w:lineRule=\"auto\"/></w:pPr><w:r><w:{kind}/></w:r></w:p></w:footnote>"
        )
    };
    [(-1, "separator"), (0, "continuationSeparator")].map(separator).concat()
}

/// Word refuses a whole file for one slip. A raw block may open what a later one closes, so only the whole is judged.
fn check_raw(parts: [&str; 2], raw: &[(Span, String)]) -> Option<Diagnostic> {
    let fault = |xml: &str| roxmltree::Document::parse(xml).err().map(|error| error.to_string());
    let (first, _) = raw.first()?;
    let whole = parts.into_iter().find_map(fault)?;
    let alone = raw.iter().find_map(|(span, xml)| Some((*span, fault(&part("body", xml))?)));
    let (span, fault) = alone.unwrap_or((*first, whole));
    let fault = fault.split(" at ").next().unwrap_or_default();
    Some(Code::Docx.error(format!("this raw `openxml` is not well formed: {fault}")).at(span))
}

impl<'a> Writer<'a> {
    pub fn book(context: &'a Context<'a>, lists: Lists<'a>, related: Relationships) -> Written {
        let mut writer = Writer::new(context, lists, related);
        writer.chapters();
        writer.end_with_paragraph();
        context.page.section(writer.sections == 0, &mut writer.out);
        let document = part("document", &format!("<w:body>{}</w:body>", writer.out));
        let footnotes = part("footnotes", &(separators() + &writer.notes.xml));
        writer.diagnostics.extend(check_raw([&document, &footnotes], &writer.raw));
        let Writer { lists, media, custom_styles, diagnostics, related: [related, related_to_notes], .. } = writer;
        Written {
            document,
            footnotes,
            numbering: lists.xml(),
            related,
            related_to_notes,
            media,
            custom_styles,
            diagnostics,
        }
    }
}
