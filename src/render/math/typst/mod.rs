//! A formula as Typst, using the helpers of `templates/typst/math.typ`.
//!
//! Typst draws the glyphs and stacks them. What TeX decides by rule (spacing, styles, limits, which delimiters grow)
//! is decided here, so Typst's own guesses never apply.

mod array;
mod escape;
mod extent;
mod node;
mod piece;
mod symbol;

use self::escape::alt;
pub use self::escape::string;
use self::extent::Extent;
use self::node::State;
use super::breaking;
use crate::diagnostic::{Code, Result};
use crate::math::tree::{Array, Node, Row, Style};
use crate::math::{Formula, plain};

/// Markup for a formula within a line. Like Typst's own work, it is remembered while builds use it.
#[comemo::memoize]
pub fn inline(formula: &Formula) -> Result<String> {
    let tree = formula.parse()?;
    // Typst breaks a formula after its signs, but not within one of its nodes.
    if !tree.chunks(1).any(breaking::is_long) {
        return Ok(format!("#{}", inline_equation(&tree)?));
    }
    let parts = breaking::line_parts(&tree).iter().map(|part| inline_equation(part)).collect::<Result<Vec<_>>>()?;
    Ok(format!("#long-formula({})", parts.join(", ")))
}

fn inline_equation(nodes: &[Node]) -> Result<String> {
    let code = State { may_break: true, ..State::new(Style::Text) }.list(nodes)?;
    Ok(format!("math.equation(alt: {}, ${code}$.body)", alt(&plain::text(nodes))))
}

/// Markup for a display. Each of `marks` is a row's further arguments, such as `number: "(1)"`, or is empty.
pub fn display(formula: &Formula, marks: &[String]) -> Result<String> {
    let tree = formula.parse()?;
    let state = State::new(Style::Display);
    let mut rows = Vec::new();
    let alignments = match tree.as_slice() {
        [Node::Array(array)] if marks.len() > 1 && (array.is_ruled() || array.is_irregular()) => {
            return Err(Code::Pdf
                .error("the PDF cannot show `\\hline`, `\\cline` or `\\multicolumn` in numbered rows")
                .hint("use `aligned` or `array`"));
        }
        [Node::Array(array)] if marks.len() > 1 || is_set_row_by_row(array) => {
            for (row, cells) in array.rows.iter().zip(state.cells(array)?) {
                let line = if array.is_alignment { row.cells.concat() } else { Vec::new() };
                rows.push(display_row(&cells, &plain::row(row), &line)?);
            }
            array.columns.iter().map(|column| column.align.name()).collect()
        }
        _ => {
            for part in breaking::page_parts(&tree) {
                let mut row = display_row(&[state.list(&part)?], &plain::text(&part), &part)?;
                if let Some(Extent { width, height }) = extent::at_most(&part) {
                    row += &format!("at-most: ({width:.1}em, {height:.1}em), ");
                }
                rows.push(row);
            }
            vec!["center"]
        }
    };
    let first_marked = rows.len().saturating_sub(marks.len()) / 2;
    for (row, mark) in rows[first_marked..].iter_mut().zip(marks) {
        row.push_str(mark);
    }
    Ok(format!("#display-math(({},), ({}))", alignments.join(", "), rows.join("), (")))
}

/// Rows that are set one by one can break across pages, and a long one can wrap.
fn is_set_row_by_row(array: &Array) -> bool {
    const MOST_UNBROKEN_ROWS: usize = 8;
    const LONGEST_UNBROKEN_ROW: usize = 120;
    let is_long = |row| plain::row(row).chars().count() > LONGEST_UNBROKEN_ROW;
    let fits_page = |row: &Row| breaking::page_parts(&row.cells.concat()).len() == 1;
    array.is_alignment
        && !array.is_ruled()
        && !array.is_irregular()
        && array.rows.iter().all(fits_page)
        && (array.rows.len() > MOST_UNBROKEN_ROWS || array.rows.iter().any(is_long))
}

/// A row's arguments. A long `line` also comes in the `parts` that it can wrap between.
fn display_row(cells: &[String], plain: &str, line: &[Node]) -> Result<String> {
    let equations = |codes: &[String]| codes.iter().map(|code| format!("${code}$, ")).collect::<String>();
    let mut row = format!("cells: ({}), alt: {}, ", equations(cells), alt(plain));
    if breaking::is_long(line) {
        let parts = breaking::line_parts(line);
        let codes = parts.iter().map(|part| State::new(Style::Display).list(part)).collect::<Result<Vec<_>>>()?;
        let alts: String = parts.iter().map(|part| alt(&plain::text(part)) + ", ").collect();
        row += &format!("parts: ({}), part-alts: ({alts}), ", equations(&codes));
    }
    Ok(row)
}
