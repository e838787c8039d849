//! The shape of an array, with LaTeX's `\multicolumn` and `\cline`, which KaTeX lacks.
//!
//! Each of the two is parsed as a mark among a cell's nodes, and taken out again here.

use std::borrow::Cow;

use katex::define_function::{FunctionDefSpec, FunctionHandler, FunctionPropSpec, ord_argument};
use katex::options::Options;
use katex::parser::parse_node::{AlignSpec, AnyParseNode as Parsed, ColSeparationType, ParseNodeArray, ParseNodeHtml};
use katex::spacing_data::MeasurementOwned;
use katex::types::{ArgType, ParseErrorKind};
use katex::{KatexContext, ParseError};

use crate::math::tree::{Align, Array, Column, ColumnSpan, PartialRule, Row, Rule};

type Result<T> = std::result::Result<T, ParseError>;

pub const LARGEST_LENGTH_IN_EM: f64 = 100.0;
const WIDEST_SPAN: usize = 100;

pub fn define_commands(context: &mut KatexContext) {
    let commands =
        [("\\cline", vec![ArgType::Raw]), ("\\multicolumn", vec![ArgType::Raw, ArgType::Raw, ArgType::Original])];
    for (name, types) in commands {
        context.define_function(FunctionDefSpec {
            node_type: None,
            names: &[name],
            props: FunctionPropSpec { num_args: types.len(), arg_types: Some(types), ..FunctionPropSpec::default() },
            handler: Some(MARK),
            html_builder: None,
            mathml_builder: None,
        });
    }
}

/// A mark is the node of `\htmlClass` and its kin, which authors cannot use.
const MARK: FunctionHandler = |call, arguments, _| {
    let attributes = ["columns", "format"].into_iter().zip(&arguments).filter_map(|(name, argument)| match argument {
        Parsed::Raw(raw) => Some((name.to_owned(), raw.string.as_str().replace(' ', ""))),
        _ => None,
    });
    let body = arguments.get(2).map(ord_argument).unwrap_or_default();
    Ok(Parsed::Html(ParseNodeHtml { mode: call.parser.mode, loc: None, attributes: attributes.collect(), body }))
};

/// The error for a mark that is malformed, or stands where it cannot.
pub fn misplaced() -> ParseError {
    ParseErrorKind::UnrecognizedHtmlCommand.into()
}

pub fn em(length: &MeasurementOwned, context: &KatexContext) -> Result<f64> {
    Ok(context.calculate_size(length, &Options::default())?.clamp(-LARGEST_LENGTH_IN_EM, LARGEST_LENGTH_IN_EM))
}

/// What the author wrote in a cell.
fn contents(cell: &Parsed) -> &[Parsed] {
    match cell {
        Parsed::Styling(styled) if let [Parsed::OrdGroup(group)] = &styled.body[..] => &group.body,
        _ => &[],
    }
}

fn with_contents(cell: &Parsed, nodes: Vec<Parsed>) -> Parsed {
    let mut cell = cell.clone();
    if let Parsed::Styling(styled) = &mut cell
        && let [Parsed::OrdGroup(group)] = &mut styled.body[..]
    {
        group.body = nodes;
    }
    cell
}

fn is_marked(cell: &Parsed) -> bool {
    contents(cell).iter().any(|node| matches!(node, Parsed::Html(_)))
}

pub fn has_marks(parsed: &ParseNodeArray) -> bool {
    parsed.body.iter().flatten().any(is_marked)
}

/// An alignment starts every other cell with an empty group.
fn is_blank(nodes: &[Parsed]) -> bool {
    nodes.iter().all(|node| matches!(node, Parsed::OrdGroup(group) if group.body.is_empty()))
}

/// Row by row. A cell that `\multicolumn` covers is empty.
pub type Cells<'a> = Vec<Vec<Cow<'a, Parsed>>>;

/// The array with no cells in its rows, and those cells.
pub fn read<'a>(parsed: &'a ParseNodeArray, context: &KatexContext) -> Result<(Array, Cells<'a>)> {
    let (mut rows, mut cells, mut partial_rules) = (Vec::new(), Cells::new(), Vec::new());
    for (index, written) in parsed.body.iter().enumerate() {
        let gap = parsed.row_gaps.get(index).and_then(Option::as_ref);
        let mut row =
            Row { cells: Vec::new(), spans: Vec::new(), gap_below: gap.map_or(Ok(0.0), |gap| em(gap, context))? };
        let own = read_row(written, index, &mut row.spans, &mut partial_rules)?;
        // A `\cline` under the last row stands in a row that is not one.
        let is_only_rule =
            matches!((&written[..], &own[..]), ([typed], [left]) if is_marked(typed) && is_blank(contents(left)));
        if !(is_only_rule && row.spans.is_empty() && index > 0 && index + 1 == parsed.body.len()) {
            rows.push(row);
            cells.push(own);
        }
    }
    let count = cells.iter().map(Vec::len).max().unwrap_or(0);
    partial_rules.iter_mut().for_each(|rule| rule.columns.end = rule.columns.end.min(count));
    partial_rules.retain(|rule| !rule.columns.is_empty());
    let mut horizontal_rules = Vec::new();
    for (index, lines) in parsed.h_lines_before_row.iter().enumerate() {
        horizontal_rules.extend(lines.iter().map(|&is_dashed| Rule { after: rows.len().min(index), is_dashed }));
    }
    let (columns, vertical_rules) = columns(parsed, count);
    let (stretch, is_alignment) = (parsed.arraystretch, parsed.add_jot == Some(true));
    Ok((Array { columns, rows, stretch, is_alignment, vertical_rules, horizontal_rules, partial_rules }, cells))
}

fn read_row<'a>(
    written: &'a [Parsed],
    index: usize,
    spans: &mut Vec<ColumnSpan>,
    rules: &mut Vec<PartialRule>,
) -> Result<Vec<Cow<'a, Parsed>>> {
    let mut cells = Vec::new();
    for cell in written {
        if !is_marked(cell) {
            cells.push(Cow::Borrowed(cell));
            continue;
        }
        let (mut nodes, mut span) = (Vec::new(), None);
        for node in contents(cell) {
            let Parsed::Html(mark) = node else {
                nodes.push(node.clone());
                continue;
            };
            let columns = mark.attributes.get("columns").filter(|_| span.is_none() && is_blank(&nodes));
            let columns = columns.ok_or_else(misplaced)?;
            match mark.attributes.get("format") {
                Some(format) => {
                    span = Some(column_span(cells.len(), columns, format).ok_or_else(misplaced)?);
                    nodes.clone_from(&mark.body);
                }
                None => rules.push(partial_rule(index, columns).filter(|_| cells.is_empty()).ok_or_else(misplaced)?),
            }
        }
        cells.push(Cow::Owned(with_contents(cell, nodes)));
        if let Some(span) = span {
            cells.resize(span.column + span.count, Cow::Owned(with_contents(cell, Vec::new())));
            spans.push(span);
        }
    }
    Ok(cells)
}

/// From `2` and `|c|`.
fn column_span(column: usize, count: &str, format: &str) -> Option<ColumnSpan> {
    let count = count.parse().ok().filter(|count| (1..=WIDEST_SPAN).contains(count))?;
    let rule = |sign: Option<char>| sign.filter(|sign| "|:".contains(*sign)).map(|sign| sign == ':');
    let align = align(format.trim_matches(['|', ':']))?;
    Some(ColumnSpan { column, count, align, rules: [rule(format.chars().next()), rule(format.chars().last())] })
}

/// From `2-3`.
fn partial_rule(after: usize, columns: &str) -> Option<PartialRule> {
    let (first, last) = columns.split_once('-')?;
    let columns = first.parse::<usize>().ok()?.checked_sub(1)?..last.parse().ok()?;
    (!columns.is_empty()).then_some(PartialRule { after, columns })
}

fn align(letter: &str) -> Option<Align> {
    match letter {
        "l" => Some(Align::Left),
        "c" => Some(Align::Center),
        "r" => Some(Align::Right),
        _ => None,
    }
}

fn columns(parsed: &ParseNodeArray, count: usize) -> (Vec<Column>, Vec<Rule>) {
    // What LaTeX puts on each side of a column.
    let usual = if parsed.col_separation_type == Some(ColSeparationType::Small) { 0.28 } else { 0.5 };
    let (mut columns, mut rules) = (Vec::new(), Vec::new());
    for spec in parsed.cols.iter().flatten() {
        match spec {
            AlignSpec::Align { align: letter, pregap, postgap } => columns.push(Column {
                align: align(letter).unwrap_or(Align::Center),
                padding: [pregap, postgap].map(|gap| gap.unwrap_or(usual)),
            }),
            AlignSpec::Separator { separator } => {
                rules.push(Rule { after: count.min(columns.len()), is_dashed: separator == ":" });
            }
        }
    }
    columns.resize(count, Column { align: Align::Center, padding: [usual; 2] });
    if count > 0 && parsed.hskip_before_and_after != Some(true) {
        (columns[0].padding[0], columns[count - 1].padding[1]) = (0.0, 0.0);
    }
    (columns, rules)
}
