//! A table's layout, for every format: which cells are headers, how each is aligned, and which rows stay together.

use super::decimal::Alignment;
use crate::book::tree::Inlines;
use crate::exhibit::table::{Align, Cell, Content, NumberKind, Numeral, Row, Table};

pub struct TableLayout<'t> {
    pub head: Vec<Band<'t>>,
    pub sections: Vec<SectionLayout<'t>>,
    pub has_numbers: bool,
}

pub struct SectionLayout<'t> {
    pub heading: Option<&'t Inlines>,
    pub bands: Vec<Band<'t>>,
    /// How many of its last bands stay on one page with the rest of the table and its notes.
    pub foot: usize,
}

/// A row and those that continue it, which have the same columns and are never parted.
pub type Band<'t> = Vec<Vec<Slot<'t>>>;

/// A cell in its position.
pub struct Slot<'t> {
    pub cell: &'t Cell<Inlines>,
    pub column: usize,
    /// How many rows of its band it reaches down. It is 0 for an empty cell that one above reaches over.
    pub rows: usize,
    pub role: Role,
    pub align: Align,
    /// For a number that lines up on its decimal point, the invisible characters that make it do so.
    pub padding: Option<Numeral>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    ColumnHeader,
    /// A header over several columns, with a rule beneath it.
    Spanner,
    RowHeader,
    Data,
}

impl<'t> TableLayout<'t> {
    pub fn of(table: &'t Table<Inlines>) -> TableLayout<'t> {
        let cells = || table.sections.iter().flat_map(|section| &section.rows).flat_map(positioned);
        let has_numbers = cells().any(|(_, cell)| matches!(cell.content, Content::Number(_)));
        // Beside numbers, every column of words on the left helps to name the row.
        let leading = table.columns.iter().position(|align| *align != Align::Left).filter(|_| has_numbers);
        let rules = Rules {
            columns: &table.columns,
            alignment: Alignment::of(cells().filter_map(|(column, cell)| Some((column, aligned(cell)?)))),
            stub: if table.columns.len() > 1 { leading.unwrap_or(1).max(1) } else { 0 },
        };
        let sections = table.sections.iter().map(|section| SectionLayout {
            heading: section.heading.as_ref(),
            bands: rules.bands(&section.rows, false),
            foot: 0,
        });
        let mut sections: Vec<SectionLayout> = sections.collect();
        mark_foot(&mut sections);
        TableLayout { head: rules.bands(&table.head, true), sections, has_numbers }
    }

    /// Of the head and the body.
    pub fn rows(&self) -> impl Iterator<Item = &Vec<Slot<'t>>> {
        self.head.iter().chain(self.sections.iter().flat_map(|section| &section.bands)).flatten()
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot<'t>> {
        self.rows().flatten()
    }
}

/// The foot is a short last section, such as the statistics of fit, and the two bands before it.
fn mark_foot(sections: &mut [SectionLayout]) {
    const LEAD: usize = 2;
    const LONGEST: usize = 10;
    match sections {
        [.., last] if last.heading.is_some() => last.foot = last.bands.len().min(LONGEST),
        [.., before, last] if last.bands.len() <= LONGEST => {
            (before.foot, last.foot) = (before.bands.len().min(LEAD), last.bands.len());
        }
        [.., last] => last.foot = last.bands.len().min(LEAD),
        [] => {}
    }
}

struct Rules<'t> {
    columns: &'t [Align],
    alignment: Alignment,
    /// How many columns name the rows.
    stub: usize,
}

impl Rules<'_> {
    fn bands<'t>(&self, rows: &'t [Row<Inlines>], is_head: bool) -> Vec<Band<'t>> {
        let continues = |above: &Row<Inlines>, below: &Row<Inlines>| {
            below.continues && above.cells.iter().map(|cell| cell.span).eq(below.cells.iter().map(|cell| cell.span))
        };
        rows.chunk_by(continues).map(|rows| self.band(rows, is_head)).collect()
    }

    fn band<'t>(&self, rows: &'t [Row<Inlines>], is_head: bool) -> Band<'t> {
        let slots = |row| positioned(row).map(|(column, cell)| self.slot(column, cell, is_head)).collect();
        let mut band: Band = rows.iter().map(slots).collect();
        let [first, rest @ ..] = &mut band[..] else { return band };
        // A label reaches down the band, so that however long it is, it pushes no standard error away.
        for (index, slot) in first.iter_mut().enumerate() {
            let is_of_band = slot.role == Role::RowHeader || slot.cell.verdict.is_some();
            if is_of_band && rest.iter().all(|row| row[index].cell.is_empty()) {
                slot.rows = rows.len();
                rest.iter_mut().for_each(|row| row[index].rows = 0);
            }
        }
        band
    }

    fn slot<'t>(&self, column: usize, cell: &'t Cell<Inlines>, is_head: bool) -> Slot<'t> {
        let role = match cell.content {
            Content::Empty if cell.spoken.is_none() => Role::Data,
            _ if is_head && cell.span > 1 => Role::Spanner,
            _ if is_head => Role::ColumnHeader,
            Content::Text(_) if column < self.stub => Role::RowHeader,
            _ => Role::Data,
        };
        let is_centred =
            role == Role::Spanner || cell.span > 1 && column > 0 || cell.number_kind == NumberKind::Centred;
        let align = if is_centred { Align::Center } else { self.columns.get(column).copied().unwrap_or(Align::Left) };
        let padding = aligned(cell).filter(|_| !is_head).map(|numeral| self.alignment.padding(column, numeral));
        Slot { cell, column, rows: 1, role, align, padding }
    }
}

/// Each cell with the column where it starts.
fn positioned(row: &Row<Inlines>) -> impl Iterator<Item = (usize, &Cell<Inlines>)> {
    row.cells.iter().scan(0, |next, cell| Some((std::mem::replace(next, *next + cell.span), cell)))
}

/// The cell's number, if it lines up with the others of its column.
fn aligned(cell: &Cell<Inlines>) -> Option<&Numeral> {
    match &cell.content {
        Content::Number(numeral) if cell.span == 1 && cell.number_kind != NumberKind::Centred => Some(numeral),
        _ => None,
    }
}
