//! A comparison as plain text, since a failed build writes no page.

use crate::exhibit::table::{Cell, Content, Row};
use crate::exhibit::{Rich, Table};

const MOST_LINES: usize = 80;
const LONGEST_TEXT: usize = 36;

pub fn text(table: &Table<Rich>) -> String {
    let rows: Vec<&Row<Rich>> =
        table.head.iter().chain(table.sections.iter().flat_map(|section| &section.rows)).collect();
    let mut widths = vec![0; table.columns.len()];
    for row in rows.iter().filter(|row| row.cells.len() == table.columns.len()) {
        for (width, cell) in widths.iter_mut().zip(&row.cells) {
            *width = text_of(cell).chars().count().max(*width);
        }
    }
    let mut lines: Vec<String> = rows.iter().take(MOST_LINES).map(|row| line(row, &widths)).collect();
    if rows.len() > MOST_LINES {
        lines.push("…".into());
    }
    lines.join("\n")
}

fn line(row: &Row<Rich>, widths: &[usize]) -> String {
    let (mut line, mut column) = (String::new(), 0);
    for cell in &row.cells {
        let width = widths[column..column + cell.span].iter().sum::<usize>() + 2 * (cell.span - 1);
        let text = text_of(cell);
        line += &match (column, cell.span) {
            (0, _) => format!("{text:<width$}  "),
            (_, 1) => format!("{text:>width$}  "),
            _ => format!("{text:^width$.width$}  "),
        };
        column += cell.span;
    }
    line.trim_end().into()
}

fn text_of(cell: &Cell<Rich>) -> String {
    let text = match &cell.content {
        Content::Empty => String::new(),
        Content::Text(text) => text.plain(),
        Content::Number(numeral) => numeral.text(),
    };
    text.chars().take(LONGEST_TEXT).collect()
}
