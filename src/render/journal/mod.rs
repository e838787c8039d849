//! Each labelled table and figure as a file of its own, for a journal's template.

mod csv;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::format::{Format, OutputFile, RenderContext, Renderer};
use super::svg;
use super::tex::table::{self, Fitting};
use super::walk::{Item, Walk};
use crate::book::tree::{Chapter, Float, FloatContent, Inline, Node, NodeKind};
use crate::book::{FormatSpec, Formats};
use crate::diagnostic::Diagnostic;

/// It is not among the `FORMATS`: every build of a format with text brings it along.
pub const FORMAT: Format = Format {
    spec: FormatSpec { name: "journal", condition_names: &[], raw_languages: &[], main_file: None },
    renderer: || Box::new(Cache::default()),
    is_slow: false,
};

/// Each chapter of the last build, with its files.
#[derive(Default)]
struct Cache(Vec<(Arc<Chapter>, Vec<OutputFile>)>);

impl Renderer for Cache {
    fn render(&mut self, RenderContext { book, .. }: &RenderContext, _: &mut Vec<Diagnostic>) -> Vec<OutputFile> {
        let kept = std::mem::take(&mut self.0);
        for chapter in &book.chapters {
            let same = kept.iter().find(|(known, _)| Arc::ptr_eq(known, chapter));
            self.0.push(same.cloned().unwrap_or_else(|| (chapter.clone(), files(chapter, &book.formats))));
        }
        self.0.iter().flat_map(|(_, files)| files.clone()).collect()
    }
}

/// Where formats have different versions of a label, the last format's is taken: print comes after the web.
fn files(chapter: &Chapter, formats: &Formats) -> Vec<OutputFile> {
    let (mut files, mut labels) = (Vec::new(), BTreeSet::new());
    for format in formats.iter().rev().map(|format| format.name) {
        let visit = |item| {
            let Some(float) = float_of(item) else { return };
            let Some(name) = float.id.as_deref().map(file_stem).filter(|name| labels.insert(name.clone())) else {
                return;
            };
            let parts = parts(float);
            for (index, content) in parts.iter().enumerate() {
                let name = if parts.len() == 1 { name.clone() } else { format!("{name}-{}", index + 1) };
                if parts.len() == 1 || labels.insert(name.clone()) {
                    files.extend(exported(format, &name, float, content));
                }
            }
        };
        Walk { format, visit }.chapter(chapter);
    }
    files
}

fn file_stem(label: &str) -> String {
    label.replace(|character: char| !character.is_alphanumeric() && !"-_.".contains(character), "_")
}

fn float_of(item: Item<'_>) -> Option<&Float> {
    match item {
        Item::Node(Node { kind: NodeKind::Float(float), .. }) => Some(float),
        _ => None,
    }
}

/// A float's own content or, for a labelled div, that of the unlabelled tables, figures and images inside it.
fn parts(float: &Float) -> Vec<FloatContent> {
    let FloatContent::Nodes { body, .. } = &float.content else { return vec![float.content.clone()] };
    let inside = |node: &Node| match &node.kind {
        NodeKind::Float(inner) if inner.id.is_none() => parts(inner),
        NodeKind::Paragraph(text) => match &text[..] {
            [Inline::Image(image)] => vec![FloatContent::Image((**image).clone())],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    body.iter().flat_map(inside).collect()
}

fn exported(format: &str, name: &str, float: &Float, content: &FloatContent) -> Vec<OutputFile> {
    match content {
        FloatContent::Table(table) => vec![
            OutputFile::new(format!("tables/{name}.tex"), table::file(format, Some(name), float, table, Fitting::None)),
            OutputFile::new(format!("tables/{name}.csv"), csv::table(format, table)),
        ],
        FloatContent::Figure(figure) => {
            vec![OutputFile::new(format!("figures/{name}.svg"), svg::draw(figure, svg::Medium::Print))]
        }
        FloatContent::Image(image) => {
            let extension = std::path::Path::new(&image.asset.path).extension().unwrap_or_default();
            vec![OutputFile::new(format!("figures/{name}.{}", extension.display()), image.asset.bytes.clone())]
        }
        FloatContent::Nodes { .. } => Vec::new(),
    }
}
