//! Matrices, cases and alignments, from cells that are already Typst.

use super::piece::{Piece, join};
use crate::diagnostic::{Code, Result};
use crate::math::tree::{Align, Array, Class, Row, Rule};

/// The distance between baselines at the usual stretch.
const ROW_HEIGHT: f64 = 1.2;
/// Between rows that are too tall for their struts, which TeX would let touch.
const CLEARANCE: f64 = 0.12;
/// What alignments add between rows.
const JOT: f64 = 0.42;

fn row_gap(array: &Array) -> f64 {
    if array.is_ruled() {
        // Lines are drawn in the gaps, and would overshoot each other by half of one.
        0.0
    } else if array.is_alignment {
        JOT
    } else {
        CLEARANCE
    }
}

/// A cell for every column, with its padding, and a strut in the first.
pub fn padded(array: &Array, row: &Row, bodies: Vec<Piece>) -> Vec<String> {
    let height = ROW_HEIGHT * array.stretch - row_gap(array).min(CLEARANCE);
    let depth = (0.3 * height + row.gap_below).max(0.0);
    let mut strut = Some(Piece::ordinary(format!("strut(#{:.3}em, #{depth:.3}em)", 0.7 * height)));
    let (mut bodies, mut cells) = (bodies.into_iter(), Vec::new());
    for column in &array.columns {
        let [before, after] = column.padding.map(|pad| (pad != 0.0).then(|| Piece::space(pad)));
        cells
            .push(join([strut.take(), before, bodies.next(), after].into_iter().flatten().collect(), true, false).code);
    }
    cells
}

pub fn matrix(array: &Array, rows: &[Vec<String>]) -> Result<Piece> {
    let mut lines = Vec::new();
    for cells in rows {
        // Typst aligns a whole matrix one way, but a cell may lean on an alignment point of its own.
        let cells = cells.iter().zip(&array.columns).map(|(cell, column)| match column.align {
            Align::Left => format!("& {cell}"),
            Align::Right => format!("{cell} &"),
            Align::Center => cell.clone(),
        });
        lines.push(cells.collect::<Vec<_>>().join(", "));
    }
    let options = format!("delim: #none, column-gap: #0pt, row-gap: #{}em{}", row_gap(array), rules(array)?);
    Ok(Piece::inert(format!("mat({options}, {})", lines.join("; ")), Class::Ordinary))
}

/// An array with `\multicolumn` or `\cline`, which Typst's matrices lack.
pub fn grid(array: &Array, rows: Vec<Vec<String>>) -> Piece {
    let rows = array.rows.iter().zip(rows).map(|(row, cells)| {
        let cells = array.positioned(row, cells).into_iter().map(|(position, code)| {
            let ([before, after], align) = (position.padding, position.align.name());
            let (column, count) = (position.column, position.count);
            format!(
                "(column: {column}, count: {count}, align: {align}, body: $#h({before}em) {code} #h({after}em)$.body), "
            )
        });
        let [height, depth] = array.strut(row);
        format!("(strut: strut({height:.3}em, {depth:.3}em), cells: ({})), ", cells.collect::<String>())
    });
    let lines = array.lines().into_iter().map(|line| {
        let ([top, left], [bottom, right]) = (line.from, line.to);
        format!("({top}, {left}, {bottom}, {right}, {}), ", line.is_dashed)
    });
    let (rows, lines): (String, String) = (rows.collect(), lines.collect());
    Piece::ordinary(format!("#math-grid({}, ({rows}), ({lines})) tight", array.columns.len()))
}

/// The argument that draws an array's lines.
fn rules(array: &Array) -> Result<String> {
    let all = || array.vertical_rules.iter().chain(&array.horizontal_rules);
    let dash = match (all().any(|rule| !rule.is_dashed), all().any(|rule| rule.is_dashed)) {
        (false, false) => return Ok(String::new()),
        (true, false) => "solid",
        (false, true) => "dashed",
        (true, true) => {
            return Err(Code::Pdf
                .error("the PDF cannot show solid and dashed lines in one array")
                .hint("use `|` with `\\hline`, or `:` with `\\hdashline`"));
        }
    };
    let offsets = |rules: &[Rule]| rules.iter().map(|rule| format!("{}, ", rule.after)).collect::<String>();
    let (vertical, horizontal) = (offsets(&array.vertical_rules), offsets(&array.horizontal_rules));
    Ok(format!(
        ", augment: #(vline: ({vertical}), hline: ({horizontal}), stroke: (thickness: 0.04em, dash: \"{dash}\"))"
    ))
}
