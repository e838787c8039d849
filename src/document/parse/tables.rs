//! Tables and their captions.

use std::ops::Range;

use pulldown_cmark::Alignment;

use super::parser::Parser;
use crate::diagnostic::{Code, Spanned};
use crate::document::ast::{Block, BlockKind, Caption, Inline, Inlines, Table};
use crate::document::mask::{PositionalTable, bookdown};
use crate::document::source_map::SourceMap;

impl Parser<'_, '_> {
    pub(super) fn caption(&mut self, range: Range<usize>) -> Caption {
        let typed = self.text[range.clone()].replace("\n>", "\n ");
        let (text, attributes) = bookdown::split_caption(&typed);
        let span = self.span(&range);
        self.chapter.record_attributes(&attributes, span);
        // The id stands in the braces at the end, or else in bookdown's label at the start.
        let id_start = if text.len() < typed.trim_end().len() { text.len() } else { 0 };
        Caption {
            conditions: attributes.conditions(),
            id: attributes.id.map(|id| Spanned::new(id, span.slice(id_start..typed.len()))),
            text: self.chapter.phrase(&text, SourceMap::exact(span)),
        }
    }

    /// The table, and a paragraph of the lines right below it that have no bar.
    pub(super) fn table(
        &mut self,
        columns: Vec<Alignment>,
        caption: Option<Caption>,
        range: &Range<usize>,
    ) -> Vec<Block> {
        let mut rows = Vec::new();
        // How many rows there are up to the last with a bar, and where that one ends.
        let (mut count, mut table_end) = (0, range.start);
        while let Some((_, row)) = self.next_inside() {
            let mut cells = Vec::new();
            let mut end = row.start;
            while let Some((_, cell)) = self.next_inside() {
                cells.push(self.enclosed_inlines());
                end = cell.end.clamp(end, row.end);
            }
            if self.masked[end..row.end].bytes().any(|byte| !b"| \t\n".contains(&byte)) {
                let warning =
                    Code::ExtraCells.warning(format!("this row has more than the table's {} cells", columns.len()));
                self.report(warning.at(self.span(&(end..row.end - 1))).hint("write `\\|` for a bar inside a cell"));
            }
            rows.push(cells);
            if self.masked[row.clone()].contains('|') {
                (count, table_end) = (rows.len(), row.end);
            }
        }
        let below: Vec<Inlines> = rows.drain(count..).map(|cells: Vec<Inlines>| cells.concat()).collect();
        let mut rows = rows.into_iter();
        let table = Table { columns, head: rows.next().unwrap_or_default(), rows: rows.collect(), caption };
        let mut blocks = vec![Block { span: self.trimmed_span(range.start..table_end), kind: BlockKind::Table(table) }];
        if !below.is_empty() {
            let kind = BlockKind::Paragraph(below.join(&Inline::Text(" ".into())));
            blocks.push(Block { span: self.trimmed_span(table_end..range.end), kind });
        }
        blocks
    }

    pub(super) fn report_stray(&mut self, caption: &Spanned<Caption>) {
        let error = Code::Syntax.error("this caption belongs to no table").at(caption.span);
        self.report(error.hint("a table has one caption, just before or after it, and as many `---` as headings"));
    }

    pub(super) fn positional_table(&mut self, table: PositionalTable, caption: Option<Caption>) -> BlockKind {
        let mut row = |cells: &Vec<Vec<Range<usize>>>| cells.iter().map(|lines| self.positional_cell(lines)).collect();
        let (head, rows) = (row(&table.head), table.rows.iter().map(row).collect());
        BlockKind::Table(Table { columns: table.columns, head, rows, caption })
    }

    /// A cell holds no blocks, so each paragraph or list item in it starts a line.
    fn positional_cell(&mut self, lines: &[Range<usize>]) -> Inlines {
        let typed = |line: &Range<usize>| self.text[line.clone()].trim();
        let continues = |above: &Range<usize>, line: &Range<usize>| {
            !typed(above).is_empty() && !typed(above).ends_with('\\') && !typed(line).starts_with("- ")
        };
        let mut cell = Vec::new();
        for part in lines.chunk_by(continues) {
            let text = part.iter().map(typed).collect::<Vec<_>>().join(" ");
            let whole = part[0].start..part[part.len() - 1].end;
            let map = SourceMap::aligned(&text, &self.text[whole.clone()], self.map.span(whole));
            let words = self.chapter.phrase(text.trim_end_matches('\\'), map);
            cell.extend((!cell.is_empty() && !words.is_empty()).then_some(Inline::LineBreak));
            cell.extend(words);
        }
        cell
    }
}
