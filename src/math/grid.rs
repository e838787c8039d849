//! Where the cells and lines of an array go, for formats that lay out `\multicolumn` and `\cline` themselves.

use super::tree::{Align, Array, Row};

/// Where a cell stands in its row.
pub struct CellPosition {
    pub column: usize,
    pub count: usize,
    pub align: Align,
    pub padding: [f64; 2],
}

/// Its ends are corners of cells: how many rows, and how many columns, come before each.
pub struct Line {
    pub from: [usize; 2],
    pub to: [usize; 2],
    pub is_dashed: bool,
}

impl Array {
    /// Whether it has a `\multicolumn` or a `\cline`.
    pub fn is_irregular(&self) -> bool {
        !self.partial_rules.is_empty() || self.rows.iter().any(|row| !row.spans.is_empty())
    }

    /// The least height and depth of a row.
    pub fn strut(&self, row: &Row) -> [f64; 2] {
        let skip = 1.2 * self.stretch;
        let jot = if self.is_alignment { 0.3 } else { 0.0 };
        [0.7 * skip, (0.3 * skip + jot + row.gap_below).max(0.0)]
    }

    /// Gives a position to what was made of each of a row's cells, and drops those that are covered.
    pub fn positioned<T>(&self, row: &Row, cells: Vec<T>) -> Vec<(CellPosition, T)> {
        let (mut positioned, mut next) = (Vec::new(), 0);
        let mut spans = row.spans.iter().peekable();
        for (column, cell) in cells.into_iter().enumerate() {
            if column >= next {
                let span = spans.next_if(|span| span.column == column);
                let (count, align) = span.map_or((1, self.columns[column].align), |span| (span.count, span.align));
                next = column + count;
                let padding = [self.columns[column].padding[0], self.columns[next - 1].padding[1]];
                positioned.push((CellPosition { column, count, align, padding }, cell));
            }
        }
        positioned
    }

    /// As in LaTeX, a column owns the rule on its right, and the first owns both; `\multicolumn` replaces those.
    pub fn lines(&self) -> Vec<Line> {
        let across = |after, start, end, is_dashed| Line { from: [after, start], to: [after, end], is_dashed };
        let down = |row: usize, after, is_dashed| Line { from: [row, after], to: [row + 1, after], is_dashed };
        let mut lines = Vec::new();
        for rule in &self.vertical_rules {
            let owner = rule.after.saturating_sub(1);
            let is_covered =
                |row: &Row| row.spans.iter().any(|span| (span.column..span.column + span.count).contains(&owner));
            for (index, _) in self.rows.iter().enumerate().filter(|(_, row)| !is_covered(row)) {
                match lines.last_mut() {
                    Some(Line { to, .. }) if *to == [index, rule.after] => to[0] += 1,
                    _ => lines.push(down(index, rule.after, rule.is_dashed)),
                }
            }
        }
        for (index, row) in self.rows.iter().enumerate() {
            let sides =
                row.spans.iter().flat_map(|span| [span.column, span.column + span.count].into_iter().zip(span.rules));
            lines.extend(sides.filter_map(|(after, rule)| Some(down(index, after, rule?))));
        }
        lines
            .extend(self.horizontal_rules.iter().map(|rule| across(rule.after, 0, self.columns.len(), rule.is_dashed)));
        lines.extend(
            self.partial_rules.iter().map(|rule| across(rule.after, rule.columns.start, rule.columns.end, false)),
        );
        lines
    }
}
