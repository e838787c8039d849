//! A formula as KaTeX's spans for the eye, beside MathML for screen readers.

use std::borrow::Cow;

use bytes::Bytes;
use katex::build_common::make_span;
use katex::build_html::build_html;
use katex::build_mathml::build_mathml;
use katex::dom_tree::HtmlDomNode;
use katex::options::Options;
use katex::parser::parse_node::AnyParseNode as Node;
use katex::tree::VirtualNode;
use katex::{ParseError, style};

use super::numbered_array;
use crate::book::tree::EquationRow;
use crate::diagnostic::Result;
use crate::math::{Formula, parser};
use crate::render::OutputFile;

/// What KaTeX leaves on each row of an array for its number.
const NUMBER_SLOT: &str = "<span class=\"eqn-num\"></span>";

/// Phrasing content, with each row's number and id in place; `rows` is empty for inline math.
/// An error has no place. Safe to call from many threads.
pub fn html(formula: &Formula, rows: &[EquationRow]) -> Result<String> {
    markup(formula, formula.parse()?, rows).map_err(parser::explain)
}

fn markup(formula: &Formula, mut tree: Vec<Node>, rows: &[EquationRow]) -> std::result::Result<String, ParseError> {
    let (context, is_display) = (parser::context(), formula.is_display());
    let settings = parser::settings(is_display);
    let options = Options {
        style: if is_display { style::DISPLAY } else { style::TEXT },
        max_size: settings.max_size,
        strict: settings.strict,
        ..Options::default()
    };
    let spoken = build_mathml(context, &tree, formula.tex(), &options, is_display, false)?.to_markup()?;
    if !is_display {
        let seen = with_runs(build_html(context, &tree, &options)?).to_markup()?;
        return Ok(format!("<span class=\"katex\">{spoken}{seen}</span>"));
    }
    if let Some(array) = numbered_array(&mut tree, rows.len()) {
        array.tags = Some(rows.iter().map(|_| true.into()).collect());
    }
    let mut seen = build_html(context, &tree, &options)?;
    // The numbers stand outside the box that scrolls.
    let slots = match &mut seen {
        HtmlDomNode::DomSpan(span) => span.children.pop_if(|last| last.has_class("katex-tag")),
        _ => None,
    };
    let numbers = match slots {
        _ if rows.iter().all(|row| *row == EquationRow::default()) => String::new(),
        Some(slots) => {
            let numbers = rows.iter().map(number).chain([String::new()]);
            slots
                .to_markup()?
                .split(NUMBER_SLOT)
                .zip(numbers)
                .map(|(before, number)| format!("{before}{number}"))
                .collect()
        }
        None => format!("<span class=\"katex-tag\">{}</span>", rows.iter().map(number).collect::<String>()),
    };
    Ok(format!("<span class=\"katex katex-display\">{spoken}{}{numbers}</span>", seen.to_markup()?))
}

/// Wraps each unbreakable part, so that the stylesheet can tie the outer ones to the punctuation beside them.
fn with_runs(mut formula: HtmlDomNode) -> HtmlDomNode {
    if let HtmlDomNode::DomSpan(span) = &mut formula {
        let wrap = |part| make_span("katex-run", vec![part], None, None).into();
        span.children = std::mem::take(&mut span.children).into_iter().map(wrap).collect();
    }
    formula
}

fn number(row: &EquationRow) -> String {
    let escaped = |text: &str| {
        let mut markup = String::new();
        let _ = katex::utils::escape_into(&mut markup, text);
        markup
    };
    let id = row.id.as_deref().map(|id| format!(" id=\"{}\"", escaped(id))).unwrap_or_default();
    format!("<span class=\"eqn-num\"{id}>{}</span>", escaped(row.number.as_deref().unwrap_or_default()))
}

/// The fonts that `templates/html/math.css` names, below `assets/fonts/`. The stylesheet is served from `assets/`.
pub fn web_fonts() -> Vec<OutputFile> {
    const FACES: &str = "AMS-Regular Caligraphic-Regular Fraktur-Bold Fraktur-Regular Main-Bold Main-BoldItalic \
        Main-Italic Main-Regular Math-BoldItalic Math-Italic SansSerif-Bold SansSerif-Italic SansSerif-Regular \
        Script-Regular Size1-Regular Size2-Regular Size3-Regular Size4-Regular Typewriter-Regular";
    let file = |face: &str| {
        let name = format!("KaTeX_{face}.ttf");
        let bytes = match ratex_katex_fonts::ttf_bytes(&name)? {
            Cow::Borrowed(bytes) => Bytes::from_static(bytes),
            Cow::Owned(bytes) => bytes.into(),
        };
        Some(OutputFile::new(format!("assets/fonts/{name}"), bytes))
    };
    let notice = OutputFile::new("assets/fonts/KaTeX-LICENSE.txt", include_str!("../../../licences/katex-fonts.txt"));
    FACES.split_whitespace().filter_map(file).chain([notice]).collect()
}
