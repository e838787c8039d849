//! Formulas in the text, and displays with their numbers.
//!
//! Word sets a formula as a display only when it is alone in its paragraph. So a number stands beside it in a table
//! with no rules, and so does each row of a display whose rows have numbers.

use super::state::{Last, Writer};
use crate::book::tree::{Equation, EquationRow};
use crate::diagnostic::{Span, Spanned};
use crate::math::Formula;
use crate::math::tree::{Align, Array, List, Node, Rule};
use crate::render::docx::markup::{Border, Cell, Grid, Paragraph, Twips, put, twips};
use crate::render::docx::math;
use crate::render::numbers::in_parentheses;
use crate::words::book::EQUATION;

/// An alignment of more rows is set row by row, so that it can break across pages.
const MOST_UNBROKEN_ROWS: usize = 12;
/// Word's limit, less the number and the space that balances it.
const MOST_COLUMNS: usize = 61;

/// A part of a display with a cell of its own.
struct Piece {
    nodes: List,
    align: Align,
    span: usize,
    borders: [Option<Border>; 4],
}

/// A row's cells, with the rules around them.
fn pieces(array: &Array, index: usize) -> Vec<Piece> {
    let (row, mut pieces, mut at) = (&array.rows[index], Vec::new(), 0);
    let line = |is_dashed| Border { is_dashed, ..Border::solid(4) };
    let rule = |rules: &[Rule], after| rules.iter().find(|rule| rule.after == after).map(|rule| line(rule.is_dashed));
    while let Some(column) = array.columns.get(at) {
        let own = row.spans.iter().find(|span| span.column == at);
        let span = own.map_or(1, |own| own.count.clamp(1, array.columns.len() - at));
        let [left, right] = own.map_or([at, at + span].map(|after| rule(&array.vertical_rules, after)), |own| {
            own.rules.map(|rule| rule.map(line))
        });
        let [top, bottom] = [index, index + 1].map(|after| {
            let is_partial = array.partial_rules.iter().any(|rule| rule.after == after && rule.columns.contains(&at));
            rule(&array.horizontal_rules, after).or(is_partial.then(|| line(false)))
        });
        let (nodes, align) =
            (row.cells.get(at).cloned().unwrap_or_default(), own.map_or(column.align, |own| own.align));
        pieces.push(Piece { nodes, align, span, borders: [top, left, bottom, right] });
        at += span;
    }
    pieces
}

/// `eqnarray` with its signs in the column that follows them, where Word can space them.
fn in_two_columns(array: &Array) -> Option<Array> {
    let aligns = array.columns.iter().map(|column| column.align);
    (array.is_alignment && !math::needs_table(array) && aligns.eq([Align::Right, Align::Center, Align::Left])).then(
        || {
            let mut array = array.clone();
            array.columns.remove(1);
            for row in array.rows.iter_mut().filter(|row| row.cells.len() > 2) {
                let last = row.cells.remove(2);
                row.cells[1].extend(last);
            }
            array
        },
    )
}

impl<'a> Writer<'a> {
    fn tree(&mut self, formula: &Spanned<Formula>) -> Option<&'a [Node]> {
        let (index, span) = (self.context.survey.formulas.get_index_of(&formula.value)?, self.span_of(formula));
        let parsed = self.context.prepared.formulas[index].as_deref();
        parsed.map_err(|error| self.diagnostics.push(error.clone().at(span))).ok()
    }

    fn span_of(&self, formula: &Spanned<Formula>) -> Span {
        if formula.span == Span::NOWHERE { self.span } else { formula.span }
    }

    fn math(&mut self, nodes: &[Node], is_display: bool, span: Span) {
        self.line();
        let problems = math::write(nodes, is_display, &self.flow.run, &mut self.out);
        self.diagnostics.extend(problems.into_iter().map(|problem| problem.at(span)));
    }

    pub(super) fn formula(&mut self, formula: &Spanned<Formula>) {
        if let Some(nodes) = self.tree(formula) {
            let is_first = !self.flow.is_open;
            self.math(nodes, false, self.span_of(formula));
            // Alone in its paragraph, Word would display it.
            self.text(if is_first { "\u{200b}" } else { "" });
        }
    }

    fn display(&mut self, nodes: &[Node], align: Align, paragraph: Paragraph, span: Span) {
        let side = align.name();
        self.paragraph(Paragraph { align: (align != Align::Center).then_some(side), ..paragraph }, |writer| {
            put!(*writer.line(), "<m:oMathPara><m:oMathParaPr><m:jc m:val=\"{side}\"/></m:oMathParaPr>");
            writer.math(nodes, true, span);
            writer.out.push_str("</m:oMathPara>");
        });
    }

    pub(super) fn equation(&mut self, equation: &Equation) {
        if self.flow.is_unbroken {
            self.formula(&equation.formula);
            for row in equation.rows.iter().filter(|row| row.number.is_some()) {
                self.text(" ");
                self.equation_number(row);
            }
            return;
        }
        let Some(nodes) = self.tree(&equation.formula) else { return };
        let (span, mut around) = (self.span_of(&equation.formula), self.flow.paragraph.clone());
        self.close();
        let is_numbered = equation.rows.iter().any(|row| row.number.is_some());
        let is_in_rows = |array: &Array| {
            let is_long = array.is_alignment && array.rows.len() > MOST_UNBROKEN_ROWS;
            !array.rows.is_empty() && (is_numbered && equation.rows.len() > 1 || is_long || math::needs_table(array))
        };
        let whole = |nodes: List| vec![Piece { nodes, align: Align::Center, span: 1, borders: [None; 4] }];
        match nodes {
            [Node::Array(array)] if is_in_rows(array) && (1..=MOST_COLUMNS).contains(&array.columns.len()) => {
                let merged = in_two_columns(array);
                let array = merged.as_ref().unwrap_or(array);
                let rows: Vec<_> = (0..array.rows.len()).map(|index| pieces(array, index)).collect();
                self.rows(&rows, &math::column_ems(array), math::needs_table(array), &equation.rows, span);
            }
            [Node::Array(array)] if is_numbered && equation.rows.len() > 1 => {
                let rows: Vec<_> = array.rows.iter().map(|row| whole(row.cells.concat())).collect();
                self.rows(&rows, &[1.0], false, &equation.rows, span);
            }
            _ if is_numbered => self.rows(&[whole(nodes.to_vec())], &[1.0], false, &equation.rows, span),
            _ => self.display(nodes, Align::Center, Paragraph::new("Equation"), span),
        }
        if around.style == "BodyText" {
            around.style = "FirstParagraph".into();
        }
        (self.flow.paragraph, self.flow.last) = (around, Last::Equation);
    }

    /// `ems` is how wide each column's formulas are. The outer columns take what is left, unless they have rules.
    fn rows(&mut self, rows: &[Vec<Piece>], ems: &[f64], is_ruled: bool, marks: &[EquationRow], span: Span) {
        let em = f64::from(twips(self.context.font_size));
        let longest = marks.iter().filter_map(|row| Some(row.number.as_ref()?.chars().count())).max().unwrap_or(0);
        let number = ((0.55 * longest as f64 + 0.5) * em).min(f64::from(self.width()) / 3.0);
        let room = f64::from(self.width()) - number;
        let mut widths: Vec<f64> = ems.iter().map(|ems| (1.1 * ems + if is_ruled { 1.0 } else { 0.3 }) * em).collect();
        let needed: f64 = widths.iter().sum();
        let spare = (room - needed).max(0.0);
        widths.iter_mut().for_each(|width| *width *= (room / needed).min(1.0));
        let mut sides = [((spare + number) / 2.0).min(spare), 0.0];
        sides[1] = spare - sides[0];
        if ems.len() == 1 && !is_ruled {
            // A blank as wide as the number centres a formula on the page, if that has room to spare.
            let is_long = rows.iter().flatten().any(|piece| math::ems(&piece.nodes) * em > room - 2.0 * number);
            sides = [if is_long { 0.0 } else { number }, 0.0];
            widths[0] = room - sides[0];
        } else if !is_ruled {
            widths[0] += std::mem::take(&mut sides[0]);
            widths[ems.len() - 1] += std::mem::take(&mut sides[1]);
        }
        let blank = Some(sides[0] as Twips).filter(|blank| *blank > 0);
        let widths: Vec<Twips> = widths.into_iter().map(|width| width as Twips).collect();
        let last = (number + sides[1]) as Twips;
        let all: Vec<Twips> = blank.into_iter().chain(widths.iter().copied()).chain([last]).collect();

        let padding = if is_ruled { (0.4 * em) as Twips } else { 0 };
        let style = if rows.len() > 1 { "EquationRow" } else { "Equation" };
        let first_marked = rows.len().saturating_sub(marks.len()) / 2;
        let cell = |width| Cell { width, vertical_align: Some("center"), ..Cell::default() };
        self.grid(&Grid { style: "Layout", widths: &all, padding, has_head: false }, false, |writer| {
            for (index, row) in rows.iter().enumerate() {
                let paragraph = Paragraph::new(style).kept(index + 1 < rows.len() && rows.len() <= MOST_UNBROKEN_ROWS);
                let mark = index.checked_sub(first_marked).and_then(|index| marks.get(index));
                writer.row("<w:cantSplit/>", |writer| {
                    if let Some(width) = blank {
                        writer.cell(cell(width), 0, |writer| writer.paragraph(paragraph.clone(), |w| _ = w.line()));
                    }
                    let mut at = 0;
                    for Piece { nodes, align, span: count, borders } in row {
                        let own = Cell { span: *count, borders: *borders, ..cell(widths[at..at + count].iter().sum()) };
                        writer.cell(own, padding, |writer| writer.display(nodes, *align, paragraph.clone(), span));
                        at += count;
                    }
                    writer.cell(cell(last), 0, |writer| {
                        writer.paragraph(Paragraph { align: Some("right"), ..paragraph }, |writer| {
                            writer.line();
                            mark.into_iter().for_each(|mark| writer.equation_number(mark));
                        });
                    });
                });
            }
        });
    }

    fn equation_number(&mut self, row: &EquationRow) {
        let Some(number) = &row.number else { return };
        let [open, number, close] = in_parentheses(number).map_or(["", number, ""], |inner| ["(", inner, ")"]);
        let noun = self.context.book.words.get(EQUATION);
        self.text(open);
        self.marked(self.bookmark(row.id.as_deref()), |writer| match writer.is_echo {
            true => writer.text(number),
            false => writer.number(noun, number),
        });
        self.text(close);
    }
}
