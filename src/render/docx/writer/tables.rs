//! A table in the manner of a journal, with its numbers on decimal tabs.

use super::state::{Last, Writer};
use crate::book::tree::{Inline, Inlines};
use crate::exhibit::table::{Align, Content, Numeral, Table, Verdict};
use crate::render::docx::columns::{self, Column, Fit};
use crate::render::docx::markup::{Border, Cell, Grid, Paragraph, Run, Twips, twips};
use crate::render::table::{Band, Role, Slot, TableLayout};
use crate::words::book::CONTINUED;

const HEAVY: Border = Border::solid(8);
const MEDIUM: Border = Border::solid(4);
const LIGHT: Border = Border::solid(2);
/// The size of the style `TableText`, as a share of the text's.
const TABLE_SIZE: f64 = 0.9;
/// A table of more rows may break across pages.
const MOST_UNBROKEN_ROWS: usize = 30;
/// A row with a longer cell, in ems, may break too.
const LONGEST_UNBROKEN_CELL: f64 = 120.0;

/// How much wider than our measure of it text may come out: in Times New Roman, and in a font that we do not know.
fn allowance(knows_font: bool) -> f64 {
    if knows_font { 1.08 } else { 1.35 }
}

/// Some of a table's columns, in Word's units.
struct TablePart<'t> {
    shown: &'t [usize],
    widths: Vec<Twips>,
    /// Where each column's decimal points stand.
    points: Vec<Twips>,
    padding: Twips,
    /// If the type is shrunk.
    half_points: Option<u32>,
}

/// What a row gets from its position in the table.
#[derive(Clone, Copy)]
struct RowStyle {
    is_head: bool,
    continues: bool,
    keeps_with_next: bool,
    above: Option<Border>,
    below: Option<Border>,
}

impl<'t> TablePart<'t> {
    /// `em` is in twips, and `size` in points.
    fn new(fit: &'t Fit, columns: &[Column], em: f64, size: f64) -> TablePart<'t> {
        let length = |ems: f64| (ems * em * fit.scale) as Twips;
        let point = |(at, width): (&usize, &f64)| {
            let [before, after] = columns[*at].numbers;
            length((width - fit.gap + before - after) / 2.0)
        };
        TablePart {
            shown: &fit.shown,
            widths: fit.widths.iter().copied().map(length).collect(),
            points: fit.shown.iter().zip(&fit.widths).map(point).collect(),
            padding: length(fit.gap / 2.0),
            half_points: (fit.scale < 1.0).then(|| ((2.0 * size * fit.scale) as u32).max(8)),
        }
    }
}

fn longest_cell(row: &[Slot]) -> f64 {
    let length = |slot: &Slot| if let Content::Text(text) = &slot.cell.content { columns::line_ems(text) } else { 0.0 };
    row.iter().map(length).fold(0.0, f64::max)
}

impl Writer<'_> {
    pub(super) fn table(&mut self, table: &Table<Inlines>, notes: &[Inline]) {
        let layout = TableLayout::of(table);
        if table.columns.is_empty() || layout.slots().next().is_none() {
            return self.styled_text("TableNote", notes);
        }
        let size = (2.0 * TABLE_SIZE * self.context.font_size).round() / 2.0;
        let em = f64::from(twips(size)) * allowance(self.context.knows_font);
        let (room, measured) = (f64::from(self.width()) / em, columns::measure(&layout, table.columns.len()));
        // Notes run at the table's width, so a narrow table is let out for them.
        let headings =
            layout.sections.iter().filter_map(|section| section.heading).map(|text| columns::line_ems(text) + 1.5);
        let floor = headings.fold((0.6 * room).min(0.6 * columns::line_ems(notes)), f64::max);
        let parts = columns::fit(&measured, &layout, floor, room);
        for (index, fit) in parts.iter().enumerate() {
            if index > 0 {
                let continued = self.context.book.words.get(CONTINUED);
                self.paragraph(Paragraph::new("TableContinued"), |writer| writer.text(continued));
            }
            let (part, is_last) = (TablePart::new(fit, &measured, em, size), index + 1 == parts.len());
            let grid =
                Grid { style: "Table", widths: &part.widths, padding: part.padding, has_head: !layout.head.is_empty() };
            self.grid(&grid, true, |writer| writer.part(&layout, &part, is_last && !notes.is_empty()));
            if is_last {
                let margin = (self.width() - part.widths.iter().sum::<Twips>()).max(0) / 2 + part.padding;
                self.paragraph(Paragraph { indent: Some([margin; 2]), ..Paragraph::new("TableNote") }, |w| {
                    w.inlines(notes)
                });
            }
        }
    }

    fn part(&mut self, layout: &TableLayout, part: &TablePart, has_notes: bool) {
        let bands = || layout.sections.iter().flat_map(|section| &section.bands);
        let is_short = bands().flatten().count() <= MOST_UNBROKEN_ROWS
            && bands().flatten().map(|row| longest_cell(row)).sum::<f64>() <= 5.0 * LONGEST_UNBROKEN_CELL;
        let (mut above, mut left) = (Some(HEAVY), bands().count());
        for (index, band) in layout.head.iter().enumerate() {
            let below = (index + 1 == layout.head.len()).then_some(if left == 0 { HEAVY } else { MEDIUM });
            let keeps_with_next = left > 0 || has_notes;
            self.band(
                band,
                part,
                RowStyle { is_head: true, continues: false, keeps_with_next, above: above.take(), below },
            );
        }
        for section in &layout.sections {
            if let Some(heading) = section.heading {
                self.panel_heading(heading, part, above.take());
            }
            for (index, band) in section.bands.iter().enumerate() {
                left -= 1;
                let is_of_foot = index + section.foot >= section.bands.len();
                let keeps_with_next = if left == 0 { has_notes } else { is_short || is_of_foot };
                let below = (left == 0).then_some(HEAVY);
                self.band(
                    band,
                    part,
                    RowStyle { is_head: false, continues: false, keeps_with_next, above: above.take(), below },
                );
            }
            above = Some(LIGHT);
        }
    }

    fn panel_heading(&mut self, heading: &[Inline], part: &TablePart, above: Option<Border>) {
        let (width, span) = (part.widths.iter().sum(), part.widths.len());
        let run = Run { half_points: part.half_points, ..Run::default() };
        self.row("<w:cantSplit/>", |writer| {
            writer.cell(
                Cell { width, span, borders: [above, None, None, None], ..Cell::default() },
                part.padding,
                |writer| {
                    writer.in_run(run, |writer| writer.styled_text("TablePanel", heading));
                },
            );
        });
    }

    fn band(&mut self, band: &Band, part: &TablePart, row_style: RowStyle) {
        for (index, row) in band.iter().enumerate() {
            let is_last = index + 1 == band.len();
            let own = RowStyle {
                continues: index > 0,
                keeps_with_next: row_style.keeps_with_next || !is_last,
                above: row_style.above.filter(|_| index == 0),
                ..row_style
            };
            let properties = match row_style.is_head {
                true => "<w:cantSplit/><w:tblHeader/>",
                false if longest_cell(row) > LONGEST_UNBROKEN_CELL => "",
                false => "<w:cantSplit/>",
            };
            self.row(properties, |writer| {
                for slot in row {
                    // A cell that reaches down the band has the rule beneath it.
                    writer.slot(
                        slot,
                        part,
                        RowStyle { below: row_style.below.filter(|_| is_last || slot.rows > 1), ..own },
                    );
                }
            });
        }
    }

    fn slot(&mut self, slot: &Slot, part: &TablePart, row_style: RowStyle) {
        let [start, end] = [0, slot.cell.span].map(|past| part.shown.partition_point(|at| *at < slot.column + past));
        if start == end {
            return;
        }
        let cell = Cell {
            width: part.widths[start..end].iter().sum(),
            span: end - start,
            merge: match slot.rows {
                0 => Some("continue"),
                1 => None,
                _ => Some("restart"),
            },
            borders: [row_style.above, None, row_style.below, None],
            fill: slot.cell.verdict.map(|verdict| match verdict {
                Verdict::Matches => "E3F1E2",
                Verdict::Close => "FBF1D5",
                Verdict::Differs => "FBE2DE",
            }),
            vertical_align: row_style.is_head.then_some("bottom"),
        };
        let style = match slot.role {
            Role::Spanner => "TableSpanner",
            _ if row_style.continues => "TableTextClose",
            _ => "TableText",
        };
        let align = (slot.padding.is_none() && slot.align != Align::Left).then_some(slot.align.name());
        // In a cell, text lines up on a lone decimal tab with no tab typed before it.
        let decimal_tab = slot.padding.as_ref().map(|_| part.points[start]);
        let paragraph = Paragraph { align, decimal_tab, half_points: part.half_points, ..Paragraph::new(style) };
        self.cell(cell, part.padding, |writer| {
            writer.paragraph(paragraph.kept(row_style.keeps_with_next), |writer| {
                writer.in_run(Run { half_points: part.half_points, ..Run::default() }, |writer| {
                    match &slot.cell.content {
                        Content::Empty => {}
                        Content::Text(text) => writer.inlines(text),
                        Content::Number(numeral) => writer.numeral(numeral),
                    }
                });
                if writer.flow.last == Last::Nothing {
                    writer.line();
                }
            });
        });
    }

    fn numeral(&mut self, Numeral { whole, fraction, marks }: &Numeral) {
        // Stars are raised already.
        let [stars, letters] = if marks.trim_matches('*').is_empty() { [marks.as_str(), ""] } else { ["", marks] };
        self.text(&[whole, fraction, stars].concat());
        self.in_run(Run { baseline: Some("superscript"), ..self.flow.run.clone() }, |writer| writer.text(letters));
    }
}
