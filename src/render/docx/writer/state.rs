//! What the writer keeps track of. Word's paragraphs cannot nest, so one is opened only when something is put in it.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::book::tree::{Attributes, Book, Inline};
use crate::diagnostic::{Diagnostic, Span};
use crate::render::docx::markup::{Cell, Grid, Paragraph, Run, Twips};
use crate::render::docx::numbering::Lists;
use crate::render::docx::package::{Part, Relationships};
use crate::render::docx::page::Page;
use crate::render::docx::prepared::Prepared;
use crate::render::docx::styles::{Custom, custom_id};
use crate::render::docx::survey::Survey;

const PARAGRAPH_END: &str = "</w:p>";

pub struct Context<'a> {
    pub book: &'a Book,
    pub survey: &'a Survey<'a>,
    pub prepared: &'a Prepared,
    pub page: Page,
    /// In points.
    pub font_size: f64,
    /// Whether the styles are our own, so that the width of text can be told closely.
    pub knows_font: bool,
}

/// What the blocks at some depth inherit.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// Of paragraphs, where it is not that of the main text.
    pub style: Option<String>,
    pub indent: Twips,
    /// The width and the height that there are, before the indent.
    pub room: [Twips; 2],
    pub align: Option<&'static str>,
    pub lists: usize,
    pub keeps_with_next: bool,
    /// Whether it is in a cell or a footnote, where no page or section can end.
    pub is_boxed: bool,
}

/// What was written last.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Last {
    #[default]
    Nothing,
    Prose,
    OtherParagraph,
    Equation,
    Table,
}

/// A stretch of blocks: the main text, or a footnote.
#[derive(Default)]
pub(super) struct Flow {
    pub frame: Frame,
    /// The paragraph that text goes into.
    pub paragraph: Paragraph,
    pub is_open: bool,
    pub last: Last,
    /// The list and the level of an item that has not yet shown its number.
    pub item: Option<(usize, usize)>,
    /// What the next paragraph starts with: bookmarks, or a footnote's mark.
    pub lead: String,
    pub run: Run,
    /// Whether text goes into a link or a heading, which a display cannot interrupt.
    pub is_unbroken: bool,
    pub is_note: bool,
}

#[derive(Default)]
pub(super) struct Notes {
    pub xml: String,
    pub count: usize,
    /// How many of this section's Word has numbered.
    pub numbered: usize,
}

pub struct Writer<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) out: String,
    pub(super) flow: Flow,
    pub(super) chapter: usize,
    pub(super) span: Span,
    /// Whether the text is a copy, as in the table of contents, with no notes or links of its own.
    pub(super) is_echo: bool,
    pub(super) sections: usize,
    /// Where in `out` the last section ended.
    pub(super) section_end: usize,
    pub(super) notes: Notes,
    pub(super) lists: Lists<'a>,
    /// For each of Word's sequences, the chapter that used it last and its count there.
    pub(super) sequences: FxHashMap<String, (usize, usize)>,
    pub(super) bookmarks: FxHashSet<&'a str>,
    pub(super) drawings: usize,
    /// Of the main text, and of the footnotes.
    pub(super) related: [Relationships; 2],
    pub(super) media: Vec<Part>,
    pub(super) custom_styles: BTreeSet<Custom>,
    pub(super) raw: Vec<(Span, String)>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(context: &'a Context<'a>, lists: Lists<'a>, related: Relationships) -> Writer<'a> {
        Writer {
            context,
            out: String::new(),
            flow: Flow { frame: Frame { room: context.page.room(), ..Frame::default() }, ..Flow::default() },
            chapter: 0,
            span: Span::NOWHERE,
            is_echo: false,
            sections: 0,
            section_end: 0,
            notes: Notes::default(),
            lists,
            sequences: FxHashMap::default(),
            bookmarks: FxHashSet::default(),
            drawings: 0,
            related: [related, Relationships::default()],
            media: Vec::new(),
            custom_styles: BTreeSet::new(),
            raw: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    /// The width that is left beside the indent.
    pub(super) fn width(&self) -> Twips {
        const NARROWEST: Twips = 720;
        (self.flow.frame.room[0] - self.flow.frame.indent).max(NARROWEST)
    }

    pub(super) fn relate(&mut self, kind: &'static str, target: &str) -> String {
        self.related[usize::from(self.flow.is_note)].add(kind, target)
    }

    /// The id of the style that `custom-style` names.
    pub(super) fn custom_style(&mut self, kind: &'static str, attributes: &Attributes) -> Option<String> {
        let name = attributes.get("custom-style").filter(|name| name.contains(char::is_alphanumeric))?;
        self.custom_styles.insert((kind, name.into()));
        Some(custom_id(name))
    }

    /// Opens the paragraph if it is not open, and gives the place for its content.
    pub(super) fn line(&mut self) -> &mut String {
        const AFTER_TABLE: Twips = 240;
        let flow = &mut self.flow;
        if !std::mem::replace(&mut flow.is_open, true) {
            let mut paragraph = flow.paragraph.clone();
            paragraph.keeps_with_next |= flow.frame.keeps_with_next;
            match flow.item.take() {
                Some(item) => paragraph.numbering = Some(item),
                None if flow.frame.indent > 0 => {
                    let [left, right] = paragraph.indent.unwrap_or_default();
                    paragraph.indent = Some([left + flow.frame.indent, right]);
                }
                None => {}
            }
            let has_own_space =
                ["Heading", "Table", "Captioned"].iter().any(|start| paragraph.style.starts_with(start));
            if flow.last == Last::Table && !has_own_space {
                paragraph.space_before = Some(AFTER_TABLE);
            }
            paragraph.open(&mut self.out);
            self.out.push_str(&std::mem::take(&mut flow.lead));
        }
        &mut self.out
    }

    pub(super) fn close(&mut self) {
        if std::mem::take(&mut self.flow.is_open) {
            self.out.push_str(PARAGRAPH_END);
            self.flow.last = Last::OtherParagraph;
        }
    }

    /// Takes up the paragraph that has just ended.
    pub(super) fn reopen(&mut self) {
        if self.out.ends_with(PARAGRAPH_END) {
            self.out.truncate(self.out.len() - PARAGRAPH_END.len());
            self.flow.is_open = true;
        }
    }

    pub(super) fn paragraph(&mut self, paragraph: Paragraph, content: impl FnOnce(&mut Self)) {
        self.flow.paragraph = paragraph;
        content(self);
        self.close();
    }

    pub(super) fn styled_text(&mut self, style: &str, text: &[Inline]) {
        self.paragraph(Paragraph::new(style), |writer| writer.inlines(text));
    }

    pub(super) fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.line();
            self.flow.run.text(text, &mut self.out);
        }
    }

    /// A run with an element such as `<w:tab/>`.
    pub(super) fn sign(&mut self, element: &str) {
        self.line();
        self.flow.run.around(element, &mut self.out);
    }

    pub(super) fn in_run(&mut self, run: Run, content: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.flow.run, run);
        content(self);
        self.flow.run = outer;
    }

    pub(super) fn in_frame(&mut self, frame: Frame, content: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.flow.frame, frame);
        content(self);
        self.flow.frame = outer;
    }

    pub(super) fn empty_paragraph(&mut self, style: &str) {
        self.paragraph(Paragraph::new(style), |writer| _ = writer.line());
    }

    /// A cell, a footnote and the text must each end in one.
    pub(super) fn end_with_paragraph(&mut self) {
        if !self.out.ends_with(PARAGRAPH_END) || !self.flow.lead.is_empty() {
            self.empty_paragraph("TableSpacer");
        }
    }

    /// Ends a section that is set up as `page`, unless it would be empty. The next starts on a new page.
    pub(super) fn end_section(&mut self, page: &Page) {
        if self.out.len() > self.section_end {
            self.out.push_str("<w:p><w:pPr><w:pStyle w:val=\"TableSpacer\"/>");
            page.section(self.sections == 0, &mut self.out);
            self.out.push_str("</w:pPr></w:p>");
            (self.sections, self.section_end, self.flow.last) = (self.sections + 1, self.out.len(), Last::Nothing);
            if !self.context.book.is_article {
                self.notes.numbered = 0;
            }
        }
    }

    /// `rows` writes the rows with [`Writer::row`].
    pub(super) fn grid(&mut self, grid: &Grid, is_centred: bool, rows: impl FnOnce(&mut Self)) {
        // An item's number needs a paragraph of its own, and Word would join two tables that touch.
        if self.flow.item.is_some() || self.flow.lead.contains("<w:r>") {
            self.paragraph(Paragraph::new("Compact").kept(true), |writer| _ = writer.line());
        } else if self.out.ends_with("</w:tbl>") {
            self.empty_paragraph("TableSpacer");
        }
        let (indent, spare) = (self.flow.frame.indent, self.width() - grid.widths.iter().sum::<Twips>());
        let shift = if is_centred { spare.max(0) / 2 } else { 0 };
        grid.open((indent > 0 || !is_centred).then_some(indent + shift), &mut self.out);
        rows(self);
        self.out.push_str("</w:tbl>");
        self.flow.last = Last::Table;
    }

    /// `properties` are those of `w:trPr`.
    pub(super) fn row(&mut self, properties: &str, cells: impl FnOnce(&mut Self)) {
        self.out.push_str("<w:tr>");
        if !properties.is_empty() {
            self.out.extend(["<w:trPr>", properties, "</w:trPr>"]);
        }
        cells(self);
        self.out.push_str("</w:tr>");
    }

    /// `padding` is that of its grid.
    pub(super) fn cell(&mut self, cell: Cell, padding: Twips, content: impl FnOnce(&mut Self)) {
        cell.open(&mut self.out);
        let Frame { room: [_, height], keeps_with_next, .. } = self.flow.frame;
        let frame =
            Frame { room: [cell.width - 2 * padding, height], keeps_with_next, is_boxed: true, ..Frame::default() };
        self.flow.last = Last::Nothing;
        self.in_frame(frame, |writer| {
            content(writer);
            writer.end_with_paragraph();
        });
        self.out.push_str("</w:tc>");
    }
}
