//! Finds the Typst that an author wrote and that computes, since it may never end.

use std::time::Duration;

use typst::syntax::{LinkedNode, SyntaxKind};

use super::files::{File, Files};
use super::origin::locate;
use crate::control::guard::Job;
use crate::project::fingerprint;

/// Typesetting is many times faster than this.
const BYTES_A_SECOND: f64 = 20_000.0;

/// Typesetting these files, as something that can be blamed for a stop.
pub fn job(files: &Files) -> Job {
    let (mut suspects, mut texts, mut bytes) = (Vec::new(), Vec::new(), 0);
    for file in files.values() {
        let text = file.text().unwrap_or_default();
        let mut authored = Vec::new();
        match file {
            File::Written { marks, .. } => {
                bytes += text.len();
                authored.extend(marks.iter().filter(|mark| mark.is_raw).map(|mark| mark.range.clone()));
            }
            File::Template { source, .. } => authored.extend(source.as_ref().map(|_| 0..text.len())),
            File::Image { bytes: image, .. } => bytes += image.len(),
        }
        for range in authored {
            let tree = typst::syntax::parse(&text[range.clone()]);
            let Some((cost, start)) = costliest(&LinkedNode::new(&tree)) else { continue };
            let start = range.start + start;
            suspects.extend(locate(file, start..start).map(|origin| (cost, origin.span)));
            texts.push(&text[range]);
        }
    }
    suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
    let is_authored = !suspects.is_empty();
    Job {
        key: fingerprint(("typst", texts)),
        subject: if is_authored { "this Typst code" } else { "typesetting the PDF" },
        places: suspects.into_iter().map(|(_, span)| span).collect(),
        allowance: is_authored.then(|| Duration::from_secs_f64(bytes as f64 / BYTES_A_SECOND)),
    }
}

/// A guess at the digits of the count of steps, and where most of them start. `None` for plain markup.
fn costliest(node: &LinkedNode) -> Option<(f64, usize)> {
    let own = match node.kind() {
        SyntaxKind::WhileLoop => Some(4.0),
        SyntaxKind::ForLoop | SyntaxKind::Closure => Some(1.0),
        SyntaxKind::Int => Some(node.len() as f64 - 1.0),
        SyntaxKind::Hash => Some(0.0),
        _ => None,
    };
    let inner = node.children().filter_map(|child| costliest(&child));
    // Loops multiply the work inside them.
    if let (Some(own), SyntaxKind::WhileLoop | SyntaxKind::ForLoop | SyntaxKind::Closure) = (own, node.kind()) {
        return Some((own + inner.map(|(cost, _)| cost).sum::<f64>(), node.offset()));
    }
    inner.chain(own.map(|own| (own, node.offset()))).max_by(|a, b| a.0.total_cmp(&b.0))
}
