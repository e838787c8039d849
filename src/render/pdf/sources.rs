//! The book and the templates as the files that Typst compiles.

use std::collections::BTreeMap;

use minijinja::{Value, context};
use rayon::prelude::*;

use super::files::{File, Files, MAIN};
use super::fonts::Fonts;
use super::writer::{self, Labels, Written};
use crate::book::tree::{Book, Layout};
use crate::diagnostic::{Diagnostic, Result};
use crate::project::Templates;
use crate::render::math::typst::string;
use crate::render::pdf::spec::PDF;
use crate::render::plain;
use crate::words::common::AND;

pub fn write(book: &Book, templates: &Templates, fonts: &Fonts, diagnostics: &mut Vec<Diagnostic>) -> Option<Files> {
    let labels = Labels::of(book);
    let chapters = (0..book.chapters.len()).into_par_iter().map(|index| writer::chapter(book, index, &labels));
    let chapters: Vec<Written> = chapters.collect();
    let front = writer::front_matter(book, &labels);
    let document = document_arguments(book, fonts);
    let words = ["Abstract", "Contents", "Continued", "Interpretation"];
    let mut words = BTreeMap::from(words.map(|noun| (noun.to_lowercase(), string(&book.words.noun(noun)))));
    words.insert("before_last".into(), string(&book.words.fill(AND, &[("first", &""), ("last", &"")])));
    let chapter_name = |index: usize| format!("chapter-{}.typ", index + 1);
    let variables = context! {
        document,
        words,
        layout => layout(book),
        chapters => (0..chapters.len()).map(|index| string(&chapter_name(index))).collect::<Vec<_>>(),
        contents => chapters.iter().flat_map(|chapter| chapter.contents.clone()).collect::<Vec<_>>(),
    };

    let mut files = Files::new();
    let chapters = chapters.into_iter().enumerate().map(|(index, written)| (chapter_name(index), written));
    for (name, written) in [("front.typ".to_owned(), front)].into_iter().chain(chapters) {
        diagnostics.extend(written.diagnostics);
        files.extend(written.images);
        files.insert(name, File::Written { text: written.text, marks: written.marks });
    }
    match render_templates(book, templates, &variables) {
        Ok(rendered) => files.extend(rendered),
        Err(error) => {
            diagnostics.push(error);
            return None;
        }
    }
    Some(files)
}

fn render_templates(book: &Book, templates: &Templates, variables: &Value) -> Result<Files> {
    const MAINS: [&str; 3] = ["deck.typ", "article.typ", "book.typ"];
    let main = match book.chapters.first() {
        Some(first) if first.is_deck => "deck.typ",
        _ if book.is_article => "article.typ",
        _ => "book.typ",
    };
    let environment = templates.environment();
    let mut files = Files::new();
    for name in templates.names("typst") {
        let Some(short) = name.strip_prefix("typst/").filter(|short| *short == main || !MAINS.contains(short)) else {
            continue;
        };
        let text = match short.ends_with(".typ") {
            true => templates.run("typst", || environment.get_template(name)?.render(variables))?,
            false => templates.text(name).unwrap_or_default().to_owned(),
        };
        let file = File::Template { text, source: templates.source(name).cloned() };
        files.insert(if short == main { MAIN } else { short }.to_owned(), file);
    }
    Ok(files)
}

/// What `settings.typ` is filled with.
fn layout(book: &Book) -> Value {
    let Layout { font_size, line_stretch, line_numbers, .. } = book.layout;
    let sides: String = book
        .layout
        .sides()
        .iter()
        .filter_map(|(side, points)| Some(format!("{side}: {:.3}pt, ", (*points)?)))
        .collect();
    let is_deck = book.chapters.first().is_some_and(|first| first.is_deck);
    context! {
        is_article => (book.is_article && !is_deck).to_string(),
        font_size => font_size.map_or("none".into(), |points| format!("{points:.3}pt")),
        line_stretch => format!("{:.3}", line_stretch.unwrap_or(1.0)),
        margins => if sides.is_empty() { "(:)".into() } else { format!("({sides})") },
        line_numbers => line_numbers.to_string(),
    }
}

/// The arguments of `set-up` in `page.typ`.
fn document_arguments(book: &Book, fonts: &Fonts) -> String {
    let title = plain::text(PDF, &book.front.title);
    let title = string(if title.is_empty() { &book.name } else { &title });
    let authors: String = book.front.names().iter().map(|author| string(author) + ", ").collect();
    let families: String = fonts.project_families().iter().map(|family| string(family) + ", ").collect();
    let mut arguments = format!("title: {title}, authors: ({authors}), fonts: ({families})");

    let is_code =
        |code: &&str, longest| (2..=longest).contains(&code.len()) && code.bytes().all(|b| b.is_ascii_alphabetic());
    let mut codes = book.lang.split(['-', '_']);
    arguments.extend(codes.next().filter(|code| is_code(code, 3)).map(|lang| format!(", lang: \"{lang}\"")));
    arguments.extend(codes.find(|code| is_code(code, 2)).map(|region| format!(", region: \"{region}\"")));
    arguments.extend(book.paper.iter().map(|paper| format!(", paper: {}", string(&paper.value))));
    arguments
}
