//! Has KaTeX write a formula as HTML and MathML.

use katex::build_common::make_span;
use katex::build_html::build_html;
use katex::build_mathml::build_mathml;
use katex::dom_tree::HtmlDomNode;
use katex::options::Options;
use katex::parser::parse_node::AnyParseNode as Parsed;
use katex::tree::VirtualNode;
use katex::{StrictMode, StrictSetting, style};

use super::array::LARGEST_LENGTH_IN_EM;
use super::convert;
use super::engine::{context, explain, parse_with_katex};
use crate::diagnostic::Result;
use crate::math::plain;

/// What [`Markup::number_column`] has on each row, in place of its number.
pub const NUMBER_SLOT: &str = "<span class=\"eqn-num\"></span>";

pub struct Markup {
    /// For screen readers.
    pub mathml: String,
    /// For the eye.
    pub spans: String,
    /// For a display whose several rows can each bear a number.
    pub number_column: Option<String>,
    /// For search.
    pub plain_text: String,
}

/// `rows` is how many rows of a display can bear a number.
pub fn markup(tex: &str, is_display: bool, rows: usize) -> Result<Markup> {
    let mut parsed = parse_with_katex(tex, is_display)?;
    let plain_text = convert::list(&parsed).map_or_else(|_| tex.to_owned(), |tree| plain::text(&tree));
    let options = Options {
        style: if is_display { style::DISPLAY } else { style::TEXT },
        max_size: LARGEST_LENGTH_IN_EM,
        strict: StrictSetting::Mode(StrictMode::Ignore),
        ..Options::default()
    };
    let mathml = build_mathml(context(), &parsed, tex, &options, is_display, false).and_then(|math| math.to_markup());
    if let [Parsed::Array(array)] = &mut parsed[..]
        && rows > 1
        && array.body.len() == rows
    {
        array.tags = Some((0..rows).map(|_| true.into()).collect());
    }
    let (mut spans, mut numbers) = (build_html(context(), &parsed, &options).map_err(explain)?, None);
    if let HtmlDomNode::DomSpan(span) = &mut spans {
        if is_display {
            numbers = span.children.pop_if(|last| last.has_class("katex-tag"));
        } else {
            // The stylesheet ties the first and last unbreakable parts to the punctuation beside them.
            let wrap = |part| make_span("katex-run", vec![part], None, None).into();
            span.children = std::mem::take(&mut span.children).into_iter().map(wrap).collect();
        }
    }
    Ok(Markup {
        plain_text,
        mathml: mathml.map_err(explain)?,
        spans: spans.to_markup().map_err(explain)?,
        number_column: numbers.map(|column| column.to_markup()).transpose().map_err(explain)?,
    })
}
