//! What a whole line is: a fence, a div, an include, a caption, a table's head or a list marker.

use std::ops::Range;

use super::line::{self, SourceLine};
use super::masker::{Masker, Paragraph};
use super::token::{RULE, SIGN, TokenKind};
use crate::diagnostic::Code;
use crate::document::ast::Inline;
use crate::document::attributes::Attributes;
use crate::document::labels;

impl Masker<'_> {
    /// Masks the line at `start`, with any others that belong to something it opens, and gives the end of the last.
    pub(super) fn mask_line(&mut self, start: usize) -> usize {
        self.line = SourceLine::at(self.text, start);
        let paragraph = self.paragraph.take();
        if let Some(paragraph) = paragraph
            && let Some(rest) = self.wrapped_line(paragraph)
        {
            let end = self.prose(rest);
            self.paragraph = Some(Paragraph { last: self.line, ..paragraph });
            return end;
        }
        if self.line.is_blank() {
            (self.after_blank, self.in_table) = (true, false);
            return self.line.end;
        }
        if self.after_blank && !self.line.is_indented(self.text) {
            self.in_list = false;
        }
        if self.after_blank && !self.in_list && self.line.is_code(self.text) && !self.line.starts_any_table(self.text) {
            return self.line.end;
        }
        self.late_front_matter();
        self.in_list |= self.line.has_marker || self.line.opens_definition(self.text);
        let block_end = self.block().or_else(|| self.caption());
        let table_end = if block_end.is_none() { self.positional_table() } else { None };
        let block_end = block_end.or(table_end);
        let heads_table = block_end.is_none() && !self.in_table && self.line.starts_table(self.text);
        self.in_table = block_end.is_none() && self.in_table || heads_table;
        self.after_table = self.in_table || table_end.is_some();
        let marker_end = if block_end.is_none() { self.lettered_marker() } else { None };
        let block_end =
            block_end.or_else(|| self.block_after(marker_end.or(self.line.definition_marker_end(self.text))?));
        let end = block_end.unwrap_or_else(|| {
            let start = marker_end.or_else(|| self.example_marker()).or_else(|| self.line_block());
            let start = start.unwrap_or(self.line.content);
            self.prose(start)
        });
        if heads_table {
            self.table_rule();
        }
        let heading = self.line.heading(self.text).filter(|_| block_end.is_none());
        self.headings.extend(heading.filter(|_| self.open_divs == 0));
        self.after_blank = block_end.is_some() || heading.is_some();
        if !self.after_blank && !self.in_table && self.line.may_be_prose(self.text) {
            let quotes = self.line.quotes.max(paragraph.map_or(0, |paragraph| paragraph.quotes));
            self.paragraph = Some(Paragraph { quotes, last: self.line });
        }
        end
    }

    fn block(&mut self) -> Option<usize> {
        self.fence().or_else(|| self.div_fence()).or_else(|| self.include())
    }

    /// A footnote, a definition or a lettered item may open a block on the line of its marker.
    fn block_after(&mut self, marker_end: usize) -> Option<usize> {
        let whole = self.line;
        self.line.content = whole.end - self.text[marker_end..whole.end].trim_start().len();
        let end = self.block();
        self.line = whole;
        end
    }

    fn fence(&mut self) -> Option<usize> {
        let opening = self.line.fence(self.text)?;
        let column = self.line.content - self.line.start;
        for line in self.line.following(self.text) {
            let content = line.content(self.text).trim_end();
            let closes = content.starts_with(opening) && content.bytes().all(|byte| byte == opening.as_bytes()[0]);
            if line.quotes < self.line.quotes {
                return Some(line.start - 1);
            }
            if closes && !line.has_marker && line.quotes == self.line.quotes && line.content - line.start < column + 4 {
                return Some(line.end);
            }
        }
        Some(self.text.len())
    }

    fn div_fence(&mut self) -> Option<usize> {
        let rest = self.content().strip_prefix(":::")?.trim_start_matches([':', ' ', '\t']);
        let rest_start = self.line.end - rest.len();
        let word = rest.trim_end_matches([':', ' ', '\t']);
        let (kind, end) = if word.is_empty() || word.starts_with("<!--") && word.ends_with("-->") {
            (TokenKind::CloseDiv, self.line.end)
        } else if !word.contains([' ', '{']) {
            (TokenKind::OpenDiv(Attributes { classes: vec![word.into()], ..Attributes::default() }), self.line.end)
        } else {
            let paragraph = self.paragraph_from(rest_start);
            let found = self.search(paragraph, Attributes::parse).and_then(|(attributes, length)| {
                let after = paragraph[length..].split('\n').next().unwrap_or("");
                let extra = after.trim_matches([':', ' ', '\t']);
                (extra.is_empty() || extra.starts_with("<!--")).then_some((attributes, length + after.len()))
            });
            let (attributes, length) = found.unwrap_or_else(|| {
                let error = Code::Syntax
                    .error("cannot read the attributes of this div")
                    .hint("write them as `::: {#id .class key=\"value\"}`, alone on the line");
                self.problem(self.line.content..self.line.content + 3, error);
                (Attributes::default(), rest.len())
            });
            (TokenKind::OpenDiv(attributes), rest_start + length)
        };
        self.open_divs =
            if matches!(kind, TokenKind::CloseDiv) { self.open_divs.saturating_sub(1) } else { self.open_divs + 1 };
        Some(self.put(self.line.content..end, RULE, kind))
    }

    fn include(&mut self) -> Option<usize> {
        let path = included_path(self.content())?;
        let path = self.line.content + path.start..self.line.content + path.end;
        Some(self.put(self.line.content..self.line.end, RULE, TokenKind::Include(path)))
    }

    fn caption(&mut self) -> Option<usize> {
        let sign = [": ", "Table:", "table:"].into_iter().find(|sign| self.content().starts_with(sign))?;
        if !self.after_table && !self.after_blank {
            return None;
        }
        let end = self.line.content + self.paragraph_from(self.line.content).len();
        let next = SourceLine::at(self.text, end).following(self.text).find(|line| !line.is_blank());
        let is_caption = self.after_table || next.is_some_and(|line| line.starts_any_table(self.text));
        let text = self.line.content + sign.len()..end;
        (is_caption && !text.is_empty()).then(|| self.put(self.line.content..end, RULE, TokenKind::Caption(text)))
    }

    /// Checks the line of dashes below a pipe table's head, in which Emacs writes `+` for `|`.
    fn table_rule(&mut self) {
        let Some(rule) = self.line.following(self.text).next() else { return };
        self.replace(rule.content..rule.end, b'+', b'|');
        let [headings, columns] = [self.line, rule].map(|line| {
            let row = self.masked[line.content..line.end].trim_ascii();
            let inside = row.get(1..row.len().saturating_sub(1)).unwrap_or_default();
            1 + inside.iter().zip(row).filter(|(byte, before)| **byte == b'|' && **before != b'\\').count()
        });
        if headings != columns {
            let warning = Code::ExtraCells.warning(format!(
                "this table has {headings} headings and dashes for {columns}, so it is shown as text"
            ));
            self.warn(rule.content..rule.end, warning.hint("give each heading its `---`"));
        }
    }

    /// Pandoc reads YAML anywhere in a file.
    fn late_front_matter(&mut self) {
        if !self.after_blank || self.text[self.line.start..self.line.end].trim_end() != "---" {
            return;
        }
        let mut lines = self.line.following(self.text).take(50).map(|line| line.content(self.text).trim_end());
        let is_key = |key: &str| key.starts_with(char::is_lowercase) && !key.contains(' ');
        if lines.next().and_then(|line| line.split_once(':')).is_some_and(|(key, _)| is_key(key))
            && lines.take_while(|line| !line.is_empty()).any(|line| matches!(line, "---" | "..."))
        {
            let warning = Code::Unsupported.warning("only the top of a file is front matter, so this is shown as text");
            self.warn(self.line.start..self.line.end, warning.hint("move these keys there"));
        }
    }

    /// A line of Pandoc's line block keeps its break and its indentation.
    fn line_block(&mut self) -> Option<usize> {
        let content = self.content();
        let words = content.strip_prefix("| ").filter(|words| !self.in_table && !words.trim_end().ends_with('|'));
        self.in_line_block = words.is_some() && (self.after_blank || self.in_line_block);
        let words = words.filter(|_| self.in_line_block)?;
        let (start, indentation) = (self.line.content, words.len() - words.trim_start_matches(' ').len());
        let opening = if self.after_blank { TokenKind::Comment } else { TokenKind::Inline(Inline::LineBreak) };
        self.put(start..start + 1, SIGN, opening);
        let spaces = Inline::Text("\u{a0}".repeat(indentation));
        Some(self.put(start + 1..start + 2 + indentation, SIGN, TokenKind::Inline(spaces)))
    }

    /// Masks a marker such as `(a)` as a number of the same width.
    fn lettered_marker(&mut self) -> Option<usize> {
        self.in_lettered_list &= self.in_list || self.after_blank;
        let (length, numbering, start) = line::lettered_marker(self.content())?;
        let opens_sublist = self.in_list && start == 1 && self.line.is_indented(self.text);
        if self.in_table || !(self.after_blank || self.in_lettered_list || opens_sublist) {
            return None;
        }
        let end = self.put(self.line.content..self.line.content + length, b'0', TokenKind::Marker(numbering, start));
        // Only a list that starts at 1 may interrupt a paragraph.
        self.masked[end - 2] = if opens_sublist { b'1' } else { b'2' };
        self.masked[end - 1] = self.text.as_bytes()[end - 1];
        (self.in_list, self.in_lettered_list) = (true, true);
        Some(end)
    }

    /// Masks `(@)` or `(@label)` as a marker four columns wide, which is how far Pandoc indents an example's text.
    fn example_marker(&mut self) -> Option<usize> {
        let (label, rest) = self.content().strip_prefix("(@")?.split_once(')')?;
        let is_label =
            label.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) && labels::kind_of(label).is_none();
        if !is_label || !rest.starts_with([' ', '\t']) || self.in_table || !(self.after_blank || self.in_lettered_list)
        {
            return None;
        }
        let (start, end) = (self.line.content, self.line.end - rest.len() + 1);
        self.put(start..start + 3, b'0', TokenKind::Example(label.into()));
        self.masked[start..start + 4].copy_from_slice(b"02) ");
        if !label.is_empty() {
            self.put(start + 4..end, SIGN, TokenKind::Comment);
        }
        (self.in_list, self.in_lettered_list) = (true, true);
        Some(end)
    }
}

/// Where the path stands in a text that is only `{{< include path >}}`.
pub fn included_path(text: &str) -> Option<Range<usize>> {
    let after = text.trim_start().strip_prefix("{{<")?.trim_start().strip_prefix("include ")?;
    let after = after.trim_start_matches([' ', '"', '\'']);
    let path = after.trim_end().strip_suffix(">}}")?.trim_end_matches([' ', '"', '\'']);
    let start = text.len() - after.len();
    (!path.contains(['\n', '>'])).then_some(start..start + path.len())
}
