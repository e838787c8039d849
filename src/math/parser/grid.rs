//! An array with `\multicolumn` or `\cline` as a CSS grid. KaTeX stacks each column apart, so no cell could span two.

use std::borrow::Cow;
use std::sync::OnceLock;

use katex::build_common::make_span;
use katex::build_html::build_group;
use katex::define_function::{HtmlBuilder, MathMLBuilder};
use katex::dom_tree::HtmlDomNode;
use katex::options::Options;
use katex::parser::parse_node::{AnyParseNode as Parsed, NodeType, ParseNodeArray};
use katex::{KatexContext, ParseError};

use super::array::{self, has_marks, misplaced};
use crate::math::tree::Array;

/// KaTeX's own, for every other array.
static BUILDERS: OnceLock<(HtmlBuilder, MathMLBuilder)> = OnceLock::new();

pub fn define_builders(context: &mut KatexContext) {
    BUILDERS.get_or_init(|| {
        (context.html_group_builders[&NodeType::Array], context.mathml_group_builders[&NodeType::Array])
    });
    context.define_function_builders(NodeType::Array, Some(HTML), Some(MATHML));
    context.define_function_builders(
        NodeType::Html,
        Some(|_, _, _| Err(misplaced())),
        Some(|_, _, _| Err(misplaced())),
    );
}

const HTML: HtmlBuilder = |node, options, context| match node {
    Parsed::Array(parsed) if has_marks(parsed) => grid(parsed, options, context),
    _ => BUILDERS.wait().0(node, options, context),
};

/// Each cell is read out in the first of its columns.
const MATHML: MathMLBuilder = |node, options, context| match node {
    Parsed::Array(parsed) if has_marks(parsed) => {
        let (_, cells) = array::read(parsed, context)?;
        let mut plain = parsed.clone();
        plain.body = cells.into_iter().map(|row| row.into_iter().map(Cow::into_owned).collect()).collect();
        BUILDERS.wait().1(&Parsed::Array(plain), options, context)
    }
    _ => BUILDERS.wait().1(node, options, context),
};

fn styled(class: &'static str, style: String, children: Vec<HtmlDomNode>) -> HtmlDomNode {
    let mut span = make_span(class, children, None, None);
    span.attributes.insert("style".into(), style);
    span.into()
}

fn grid(parsed: &ParseNodeArray, options: &Options, context: &KatexContext) -> Result<HtmlDomNode, ParseError> {
    // Its rows are numbered.
    if parsed.tags.is_some() {
        return Err(misplaced());
    }
    let (array, cells) = array::read(parsed, context)?;
    let (mut items, mut extents) = (Vec::new(), Vec::new());
    for (index, (row, cells)) in array.rows.iter().zip(cells).enumerate() {
        let built = cells.iter().map(|cell| build_group(context, cell, options, None));
        let built = built.collect::<Result<Vec<_>, _>>()?;
        let [height, depth] = array.strut(row);
        let height = built.iter().map(HtmlDomNode::height).fold(height, f64::max);
        let depth = built.iter().map(HtmlDomNode::depth).fold(depth, f64::max);
        extents.push([height, depth]);
        for (position, cell) in array.positioned(row, built) {
            let strut = format!("height:{:.4}em;vertical-align:{:.4}em", height + depth, -depth);
            let ([before, after], align) = (position.padding, position.align.name());
            let (row, column, count) = (index + 1, position.column + 1, position.count);
            let style = format!(
                "grid-area:{row}/{column}/auto/span {count};padding:0 {after}em 0 {before}em;text-align:{align}"
            );
            items.push(styled("katex-cell", style, vec![styled("katex-strut", strut, Vec::new()), cell]));
        }
    }
    items.extend(lines(&array));
    let sizes: Vec<f64> = extents.iter().map(|[height, depth]| height + depth).collect();
    let total: f64 = sizes.iter().sum();
    let height = total / 2.0 + options.font_metrics().axis_height;
    // A grid stands on the baseline of its first row.
    let raised = height - extents.first().map_or(0.0, |[first, _]| *first);
    let rows: String = sizes.iter().map(|size| format!("{size:.4}em ")).collect();
    let style = format!("grid-template:{rows}/repeat({},auto);vertical-align:{raised:.4}em", array.columns.len());
    let mut whole = make_span("mord", vec![styled("katex-grid", style, items)], Some(options), None);
    (whole.height, whole.depth) = (height, total - height);
    Ok(whole.into())
}

fn lines(array: &Array) -> impl Iterator<Item = HtmlDomNode> {
    array.lines().into_iter().map(|line| {
        let ([top, left], [bottom, right]) = (line.from.map(|at| at + 1), line.to.map(|at| at + 1));
        let side = if top == bottom { "top" } else { "left" };
        let dash = if line.is_dashed { "dashed" } else { "solid" };
        styled("katex-line", format!("grid-area:{top}/{left}/{bottom}/{right};border-{side}-style:{dash}"), Vec::new())
    })
}
