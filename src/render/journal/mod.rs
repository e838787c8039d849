//! Each labelled table and figure as a file of its own, for a journal's template.

mod csv;
mod tex;
mod tex_text;

use super::{OutputFile, svg};
use crate::book::tree::{Chapter, Float, FloatContent, Inline, Node, NodeKind};
use crate::render::walk::{Item, Walk};

pub fn files(chapter: &Chapter) -> Vec<OutputFile> {
    let mut files: Vec<OutputFile> = Vec::new();
    let visit = |item| {
        let Some((float, label)) = float_of(item).and_then(|float| Some((float, float.id.as_deref()?))) else { return };
        let parts = parts(float);
        for (position, content) in parts.iter().enumerate() {
            let label = if parts.len() == 1 { label.to_owned() } else { format!("{label}-{}", position + 1) };
            for file in exported(&label, float, content) {
                // A label may have one version for the web and another for print.
                if files.iter().all(|earlier| earlier.path != file.path) {
                    files.push(file);
                }
            }
        }
    };
    Walk { skipped: None, visit }.chapter(chapter);
    files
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

fn exported(label: &str, float: &Float, content: &FloatContent) -> Vec<OutputFile> {
    let name = label.replace(|character: char| !character.is_alphanumeric() && !"-_.".contains(character), "_");
    match content {
        FloatContent::Table(table) => vec![
            OutputFile::new(format!("tables/{name}.tex"), tex::table(&name, float, table)),
            OutputFile::new(format!("tables/{name}.csv"), csv::table(table)),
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
