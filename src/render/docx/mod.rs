//! The Word file: Office Open XML, with Word's own styles, lists, equations, footnotes and fields.

mod columns;
mod markup;
mod math;
mod numbering;
mod outlines;
mod package;
mod page;
mod pdf_page;
mod pictures;
mod prepared;
mod reference;
mod spec;
mod styles;
mod survey;
mod writer;

use minijinja::context;

use self::markup::{Paragraph, Run, part, put};
use self::numbering::Lists;
use self::package::{Part, Relationships};
use self::page::Page;
use self::prepared::Prepared;
use self::reference::ReferenceDoc;
use self::spec::DOCX;
use self::styles::Styles;
use self::survey::Survey;
use self::writer::{Context, Writer};
use super::format::{Format, OutputFile, RenderContext, Renderer};
use super::plain;
use super::xml::Escaped;
use crate::book::tree::Book;
use crate::diagnostic::{At, Code, Diagnostic, Result, Span};

pub const FORMAT: Format = Format { spec: spec::SPEC, renderer: || Box::new(Word), is_slow: false };

const FONT_SIZE: f64 = 11.0;

struct Word;

impl Renderer for Word {
    fn render(&mut self, context: &RenderContext, diagnostics: &mut Vec<Diagnostic>) -> Vec<OutputFile> {
        let Some(path) = spec::SPEC.main_file_of(&context.book.name) else { return Vec::new() };
        if let ([], [deck]) = (&context.book.chapters[..], &context.book.decks[..]) {
            let error = Code::Docx.error("slides have no Word file").hint("build a deck with `--to html,pdf`");
            diagnostics.push(error.at(deck.body.first().map_or(Span::NOWHERE, |node| node.span)));
            return Vec::new();
        }
        let file = write(context, diagnostics).map_err(|error| diagnostics.push(error));
        file.into_iter().map(|bytes| OutputFile::new(&*path, bytes)).collect()
    }
}

fn write(RenderContext { book, templates, .. }: &RenderContext, diagnostics: &mut Vec<Diagnostic>) -> Result<Vec<u8>> {
    let reference = book
        .reference_doc
        .as_ref()
        .map(|file| file.value.clone().and_then(|bytes| ReferenceDoc::read(&bytes)).at(file.span));
    let reference = reference.transpose()?;
    let (mut parts, mut related) = (Vec::new(), Relationships::default());
    let page = set_up(book, reference.as_ref(), &mut parts, &mut related);

    let survey = Survey::of(book);
    let prepared = Prepared::new(&survey, book, diagnostics);
    let ties_headings = survey.numbers_headings && reference.is_none();
    let lists = Lists::new(reference.as_ref().and_then(|reference| reference.numbering.as_deref()), ties_headings);
    let font_size = book.layout.font_size.unwrap_or(FONT_SIZE);
    let context =
        Context { book, survey: &survey, prepared: &prepared, page, font_size, knows_font: reference.is_none() };
    let mut written = Writer::book(&context, lists, related);
    diagnostics.append(&mut written.diagnostics);

    let line_stretch = book.layout.line_stretch.unwrap_or(1.0);
    let variables = context! { font_size, line_stretch, numbers_headings => ties_headings, lang => language(book) };
    let mut styles = Styles::new(templates, variables, &written.custom_styles)?;
    if let Some(reference) = &reference {
        styles = styles.under(&reference.styles);
    }
    let has_even_headers = reference.is_some_and(|reference| reference.has_even_headers);
    let own = [
        ("footnotes", styles.applied(written.footnotes)),
        ("numbering", written.numbering),
        ("settings", settings(has_even_headers)),
    ];
    let document = styles.applied(written.document);
    for (name, xml) in own.into_iter().chain([("styles", styles.xml)]) {
        written.related.add(name, &format!("{name}.xml"));
        parts.push(Part::of_word(name, xml));
    }
    parts.extend([Part::of_word("document", document), written.related.of_part("word/document.xml")]);
    parts.push(written.related_to_notes.of_part("word/footnotes.xml"));
    parts.extend(written.media);

    let front = &book.front;
    let [authors, keywords] = [front.names().join("; "), front.keywords.join(", ")];
    let properties = package::properties(&plain::text(DOCX, &front.title), &authors, &keywords, &book.lang);
    let mut root = Relationships::default();
    root.add("officeDocument", "word/document.xml");
    root.add("core-properties", &properties.path);
    parts.extend([properties, root.of_part("")]);
    package::zip(&parts).map_err(|error| Code::Output.error(format!("cannot pack the Word file: {error}")))
}

/// The page with its headers and footers: those of `reference-doc`, or else a footer with the page's number.
fn set_up(book: &Book, reference: Option<&ReferenceDoc>, parts: &mut Vec<Part>, related: &mut Relationships) -> Page {
    let mut headers_and_footers = String::new();
    let mut link = |kind: &'static str, path: &str, pages: Option<&str>| {
        let id = related.add(kind, &path.strip_prefix("word/").map_or_else(|| format!("/{path}"), String::from));
        if let Some(pages) = pages {
            put!(headers_and_footers, "<w:{kind}Reference w:type=\"{}\" r:id=\"{id}\"/>", Escaped(pages));
        }
    };
    if let Some(reference) = reference {
        reference.linked.iter().for_each(|linked| link(linked.kind, &linked.path, linked.pages.as_deref()));
        parts.extend(reference.parts.iter().cloned());
    } else {
        let mut footer = String::new();
        Paragraph::new("Footer").open(&mut footer);
        Run::default().field("PAGE", "1", &mut footer);
        let footer = Part::of_word("footer1", part("ftr", &(footer + "</w:p>")));
        link("footer", &footer.path, Some("default"));
        parts.push(footer);
    }
    Page::new(book, reference.map(|reference| reference.properties.clone()).unwrap_or_default(), headers_and_footers)
}

/// Word checks spelling only in a language with a region.
fn language(book: &Book) -> String {
    match &*book.lang {
        "en" => "en-US".into(),
        "de" | "fr" | "es" | "it" | "pt" | "nl" => format!("{}-{}", book.lang, book.lang.to_uppercase()),
        tag => Escaped(&tag.replace('_', "-")).to_string(),
    }
}

/// Without the mode 15, Word would open the file in its compatibility mode.
fn settings(has_even_headers: bool) -> String {
    let headers = if has_even_headers { "<w:evenAndOddHeaders/>" } else { "" };
    let settings = format!(
        "{headers}<w:footnotePr><w:footnote w:id=\"-1\"/><w:footnote w:id=\"0\"/></w:footnotePr><w:compat>\
         <w:compatSetting w:name=\"compatibilityMode\" w:uri=\"http://schemas.microsoft.com/office/word\" w:val=\"15\"/>\
         </w:compat><m:mathPr><m:mathFont m:val=\"Cambria Math\"/><m:dispDef/><m:defJc m:val=\"centerGroup\"/></m:mathPr>\
         <w:decimalSymbol w:val=\".\"/>"
    );
    part("settings", &settings)
}
