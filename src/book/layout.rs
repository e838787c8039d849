//! The printed page, from the project's settings and an article's front matter.

use std::str::FromStr;
use std::sync::Arc;

use typst::layout::Paper;

use super::tree::Layout;
use crate::diagnostic::{Code, Diagnostic, Result, Spanned};
use crate::document::Document;
use crate::project::{Config, LayoutSettings};

/// The least width and height that the margins may leave for the text, in points.
const LEAST_ROOM: f64 = 144.0;

pub fn settings(config: &Config, documents: &[Arc<Document>]) -> LayoutSettings {
    let opening = documents.first().filter(|_| !config.is_book);
    config.layout.or(opening.map(|document| document.front.layout).unwrap_or_default())
}

/// Also gives the paper, by Typst's name for it.
pub fn settle(
    config: &Config,
    documents: &[Arc<Document>],
    diagnostics: &mut Vec<Diagnostic>,
) -> (Layout, Option<Spanned<String>>) {
    let (opening, others) = documents.split_at(usize::from(!config.is_book).min(documents.len()));
    let front = opening.first().map(|document| &document.front);
    let settings = settings(config, documents);
    let written = config.paper.as_ref().or(front.and_then(|front| front.paper.as_ref()));
    let paper = written.and_then(|written| paper(written).map_err(|error| diagnostics.push(error)).ok());
    let size = paper.as_ref().map_or(Paper::A4, |(_, size)| *size);
    let is_other_paper = |own: &&Spanned<String>| {
        self::paper(own).ok().is_none_or(|(_, own)| (own.width(), own.height()) != (size.width(), size.height()))
    };
    for front in others.iter().filter(|document| !document.is_deck).map(|document| &document.front) {
        if let Some(span) = front.layout.span.or(front.paper.as_ref().filter(is_other_paper).map(|own| own.span)) {
            let warning = Code::Unsupported.warning("one file of a project cannot set the layout of the page").at(span);
            diagnostics.push(warning.hint("move the setting to repgen.toml, where `papersize` is `paper`"));
        }
    }
    let (width, height) = (size.width().to_pt(), size.height().to_pt());

    let margins = settings.margins;
    let is_crowded = |length: f64, sides: [Option<f64>; 2]| {
        length - sides.map(|side| side.unwrap_or(0.15 * length)).iter().sum::<f64>() < LEAST_ROOM
    };
    if let Some(span) = settings.margins_span
        && (is_crowded(width, [margins.left, margins.right]) || is_crowded(height, [margins.top, margins.bottom]))
    {
        let error = Code::InvalidValue.error("these margins leave less than two inches for the text").at(span);
        diagnostics.push(error.hint("`1in` is usual"));
    }
    let layout = Layout {
        page_size: (width, height),
        font_size: settings.font_size,
        line_stretch: settings.line_stretch,
        margins,
        line_numbers: settings.line_numbers.unwrap_or(false),
        floats: settings.floats.unwrap_or_default(),
    };
    (layout, paper.map(|(name, _)| name))
}

/// It may be written as for LaTeX.
fn paper(written: &Spanned<String>) -> Result<(Spanned<String>, Paper)> {
    let name = written.value.to_lowercase();
    let name = name.trim_end_matches("paper");
    let known = |name: String| Paper::from_str(&name).ok().map(|paper| (Spanned::new(name, written.span), paper));
    [name.to_owned(), format!("us-{name}"), format!("iso-{name}")].into_iter().find_map(known).ok_or_else(|| {
        let error = Code::InvalidValue.error(format!("unknown paper `{}`", written.value)).at(written.span);
        error.suggest(name, ["a4", "a5", "b5", "letter", "legal"])
    })
}
