//! The parts of a summary's table.

use crate::exhibit::table::{Align, Cell, Row, Section, match_commas};
use crate::exhibit::{Rich, Table, number};

pub fn row(first: impl IntoIterator<Item = Cell<Rich>>, rest: impl IntoIterator<Item = Cell<Rich>>) -> Row<Rich> {
    Row::new(first.into_iter().chain(rest).collect())
}

/// A count of rows, or a sum of weights with the decimals that suit the `whole` of which it is part.
pub fn total(part: f64, whole: f64, is_weighted: bool) -> Cell<Rich> {
    if is_weighted {
        Cell::number(&number::fixed(part, number::decimals_for(whole, 4)))
    } else {
        Cell::count(part as usize)
    }
}

/// The first `stubs` columns name the rows.
pub fn table(stubs: usize, head: Vec<Row<Rich>>, mut sections: Vec<Section<Rich>>) -> Table<Rich> {
    let width: usize = head.last().map_or(0, |row| row.cells.iter().map(|cell| cell.span).sum());
    let columns = (0..width).map(|at| if at < stubs { Align::Left } else { Align::Center }).collect();
    for column in 0..width {
        let rows = sections.iter_mut().flat_map(|section| &mut section.rows);
        match_commas(rows.filter_map(|row| row.cells.get_mut(column)));
    }
    Table { columns, head, sections, notes: Vec::new() }
}
