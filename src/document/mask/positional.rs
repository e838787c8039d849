//! Pandoc's tables whose columns are told by position: simple, multiline and grid tables.

use std::ops::Range;

use pulldown_cmark::Alignment;

use super::line::SourceLine;
use super::masker::Masker;
use super::token::{PositionalTable, RULE, Row, TokenKind};
use crate::diagnostic::Code;

fn is_dashes(content: &str) -> bool {
    content.starts_with("--") && content.bytes().all(|byte| matches!(byte, b'-' | b' '))
}

fn is_border(content: &str) -> bool {
    let content = content.trim_end();
    content.len() > 3
        && content.starts_with('+')
        && content.ends_with('+')
        && content.bytes().all(|byte| b"+-=:".contains(&byte))
}

impl SourceLine {
    /// Whether a table of any kind starts here.
    pub fn starts_any_table(self, text: &str) -> bool {
        self.starts_table(text)
            || is_border(self.content(text))
            || self.heads_simple_table(text)
            || self.tops_multiline_table(text)
    }

    fn heads_simple_table(self, text: &str) -> bool {
        let mut following = self.following(text);
        following.next().is_some_and(|rule| dash_runs(text, rule).len() > 1)
            && following.next().is_some_and(|row| !row.is_blank())
    }

    fn tops_multiline_table(self, text: &str) -> bool {
        let mut head = self.following(text).take(8).take_while(|line| !line.is_blank());
        is_dashes(self.content(text)) && head.any(|line| dash_runs(text, line).len() > 1)
    }
}

/// The columns that each run of dashes covers.
fn dash_runs(text: &str, line: SourceLine) -> Vec<Range<usize>> {
    if !is_dashes(line.content(text)) || line.has_marker {
        return Vec::new();
    }
    let mut start = line.content - line.start;
    let runs = line.content(text).split(' ').map(|run| {
        start += run.len() + 1;
        start - run.len() - 1..start - 1
    });
    runs.filter(|run| !run.is_empty()).collect()
}

impl Masker<'_> {
    pub(super) fn positional_table(&mut self) -> Option<usize> {
        if !self.after_blank || self.line.has_marker {
            return None;
        }
        let (table, end) = if is_border(self.content()) { self.grid_table() } else { self.dashed_table() }?;
        Some(self.put(self.line.content..end, RULE, TokenKind::Table(Box::new(table))))
    }

    /// The offset of each character of a line, and of its end.
    fn offsets(&self, line: SourceLine) -> Vec<usize> {
        self.text[line.start..line.end].char_indices().map(|(at, _)| line.start + at).chain([line.end]).collect()
    }

    /// Cuts lines into cells at the given columns.
    fn cells(&self, lines: &[SourceLine], columns: &[Range<usize>]) -> Row {
        let mut row = vec![Vec::new(); columns.len()];
        for line in lines {
            let offsets = self.offsets(*line);
            let at = |column: usize| offsets.get(column).copied().unwrap_or(line.end);
            row.iter_mut().zip(columns).for_each(|(cell, columns)| cell.push(at(columns.start)..at(columns.end)));
        }
        row
    }

    fn grid_table(&mut self) -> Option<(PositionalTable, usize)> {
        let is_drawn = |line: &SourceLine| line.content(self.text).starts_with(['+', '|']);
        let lines: Vec<SourceLine> = self.line.following(self.text).take_while(is_drawn).collect();
        let last = *lines.last().filter(|last| is_border(last.content(self.text)))?;
        let corners: Vec<usize> =
            self.text[self.line.start..self.line.end].match_indices('+').map(|(at, _)| at).collect();
        let columns: Vec<Range<usize>> = corners.windows(2).map(|pair| pair[0] + 1..pair[1]).collect();
        let is_straight = |line: &&SourceLine| {
            let offsets = self.offsets(**line);
            let sign = if is_border(line.content(self.text)) { '+' } else { '|' };
            corners.iter().all(|corner| offsets.get(*corner).is_some_and(|at| self.text[*at..].starts_with(sign)))
                && self.text[offsets[corners[corners.len() - 1]] + 1..line.end].trim().is_empty()
        };
        if let Some(crooked) = lines.iter().find(|line| !is_straight(line)) {
            let error = Code::Syntax
                .error("this line's bars are not under the corners of the table's first line")
                .at(self.map.span(crooked.content..crooked.end))
                .hint("line them up; a cell cannot span columns or rows");
            self.problem(self.line.content..self.line.content + 1, error);
            return Some((PositionalTable::default(), last.end));
        }
        let mut table = PositionalTable::default();
        let mut aligning = self.line;
        for group in lines.split_inclusive(|line| is_border(line.content(self.text))) {
            let (border, text) = group.split_last()?;
            if table.rows.is_empty() && table.head.is_empty() && border.content(self.text).contains('=') {
                (table.head, aligning) = (self.cells(text, &columns), *border);
            } else {
                table.rows.push(self.cells(text, &columns));
            }
        }
        let rules = aligning.content(self.text).split('+').skip(1).take(columns.len());
        table.columns = rules.map(|rule| alignment(rule.starts_with(':'), rule.ends_with(':'))).collect();
        Some((table, last.end))
    }

    fn dashed_table(&mut self) -> Option<(PositionalTable, usize)> {
        let (text, first) = (self.text, self.line);
        let is_multiline = first.tops_multiline_table(text) && dash_runs(text, first).len() == 1;
        if !is_multiline && !first.heads_simple_table(text) {
            return None;
        }
        let mut lines = [first].into_iter().chain(first.following(text)).skip(usize::from(is_multiline)).peekable();
        let head: Vec<SourceLine> =
            std::iter::from_fn(|| lines.next_if(|line| dash_runs(text, *line).len() < 2)).collect();
        let rule = lines.next()?;
        let runs = dash_runs(text, rule);
        let is_row = |line: &SourceLine| {
            !is_dashes(line.content(text)) && (is_multiline && line.is_blank() || !line.ends_paragraph(text))
        };
        let body: Vec<SourceLine> = std::iter::from_fn(|| lines.next_if(is_row)).collect();
        let foot = lines.next_if(|line| is_dashes(line.content(text)));
        if is_multiline && foot.is_none() {
            self.spend(body.last()?.end - first.start);
            return None;
        }
        let ends = runs.iter().skip(1).map(|run| run.start).chain([usize::MAX]);
        let mut columns: Vec<Range<usize>> = runs.iter().zip(ends).map(|(run, end)| run.start..end).collect();
        columns[0].start = text[first.start..first.content].rfind('>').map_or(0, |quote| quote + 1);
        let rows: Vec<&[SourceLine]> =
            if is_multiline { body.split(|line| line.is_blank()).collect() } else { body.chunks(1).collect() };
        // A heading that is flush with one end of its dashes aligns its column to that end.
        let under_dashes = self.cells(head.get(..1)?, &runs).into_iter().zip(&runs).map(|(cell, run)| {
            let heading = &text[cell[0].clone()];
            let (left, right) = (!heading.starts_with(' '), heading.trim_end().chars().count() == run.len());
            if heading.trim().is_empty() || left && right { Alignment::None } else { alignment(!right, !left) }
        });
        let table = PositionalTable {
            columns: under_dashes.collect(),
            head: self.cells(&head, &columns),
            rows: rows.into_iter().filter(|row| !row.is_empty()).map(|row| self.cells(row, &columns)).collect(),
        };
        Some((table, foot.or(body.last().copied())?.end))
    }
}

fn alignment(left: bool, right: bool) -> Alignment {
    match (left, right) {
        (true, true) => Alignment::Center,
        (true, false) => Alignment::Left,
        (false, true) => Alignment::Right,
        (false, false) => Alignment::None,
    }
}
