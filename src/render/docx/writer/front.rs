//! The title block, the table of contents, and the openings of parts and chapters.

use super::state::{Frame, Writer};
use crate::book::tree::{Chapter, FrontMatter, Inline};
use crate::render::docx::markup::{Paragraph, Run};
use crate::render::docx::survey::{PART, has_heading};
use crate::render::plain::note_mark;
use crate::words::book::{ABSTRACT, CONTENTS};

impl Writer<'_> {
    pub(super) fn chapters(&mut self) {
        let (book, page) = (self.context.book, &self.context.page);
        self.anchor(self.bookmark(Some("")).filter(|_| book.is_article));
        self.paragraph(Paragraph::new("Title"), |writer| writer.unbroken(|writer| writer.inlines(&book.front.title)));
        self.below_title(&book.front);
        if !book.is_article || book.chapters.first().is_some_and(|article| article.shows_contents) {
            self.contents();
        }
        for (index, chapter) in book.chapters.iter().enumerate() {
            self.chapter = index;
            if !book.is_article {
                self.end_section(page);
            }
            if has_heading(book, index) {
                self.opening(chapter);
            }
            self.nodes(&chapter.body);
        }
    }

    fn opening(&mut self, chapter: &Chapter) {
        if let Some(title) = &chapter.opens_part {
            self.anchor(self.bookmark(Some(PART)));
            self.anchor(self.bookmark(Some("")).filter(|_| chapter.is_part_page()));
            self.styled_text("Part", title);
        }
        if !chapter.is_part_page() {
            self.heading(1, self.bookmark(Some("")), chapter.number.as_deref(), &chapter.front.title);
        }
        self.below_title(&chapter.front);
    }

    /// The title is the paragraph just written.
    fn below_title(&mut self, front: &FrontMatter) {
        let mut notes = 0;
        let mut note = |writer: &mut Self, text: &[Inline]| {
            if !text.is_empty() {
                writer.footnote(Some(&note_mark(notes, "*")), |writer| {
                    writer.prose(false, |writer| writer.inlines(text))
                });
                notes += 1;
            }
        };
        self.reopen();
        note(self, &front.thanks);
        self.close();
        self.styled_text("Subtitle", &front.subtitle);
        for author in &front.authors {
            self.paragraph(Paragraph::new("Author"), |writer| {
                writer.text(&author.name);
                note(writer, &author.note);
            });
            for affiliation in &author.affiliations {
                self.paragraph(Paragraph::new("Affiliation"), |writer| writer.text(affiliation));
            }
            for contact in author.contacts() {
                self.styled_text("Affiliation", &[contact]);
            }
        }
        self.paragraph(Paragraph::new("Date"), |writer| writer.text(front.date.as_deref().unwrap_or_default()));
        let words = &self.context.book.words;
        if !front.summary.is_empty() {
            self.paragraph(Paragraph::new("AbstractTitle"), |writer| writer.text(words.get(ABSTRACT)));
            let frame = Frame { style: Some("Abstract".into()), ..self.flow.frame.clone() };
            self.in_frame(frame, |writer| writer.nodes(&front.summary));
            self.end_prose();
        }
        for (label, terms) in front.subjects(words) {
            self.paragraph(Paragraph::new("Keywords"), |writer| {
                writer.in_run(Run::default().in_style("Emphasis"), |writer| writer.text(&label));
                writer.text(&format!(" {terms}"));
            });
        }
    }

    /// A field, whose lines get their pages when it is updated: only Word knows where its pages break.
    fn contents(&mut self) {
        const DEEPEST: usize = 3;
        let entries: Vec<_> = self.context.survey.contents.iter().filter(|entry| entry.level <= DEEPEST).collect();
        if entries.is_empty() {
            return;
        }
        if !self.context.book.is_article {
            self.end_section(&self.context.page);
        }
        self.out.push_str(
            "<w:sdt><w:sdtPr><w:docPartObj><w:docPartGallery w:val=\"Table of Contents\"/><w:docPartUnique/>\
             </w:docPartObj></w:sdtPr><w:sdtContent>",
        );
        let title = self.context.book.words.get(CONTENTS);
        self.paragraph(Paragraph::new("TOCHeading"), |writer| writer.text(title));
        self.is_echo = true;
        for (index, entry) in entries.iter().enumerate() {
            self.paragraph(Paragraph::new(&format!("TOC{}", entry.level)), |writer| {
                if index == 0 {
                    Run::default().begin_field(&format!("TOC \\o \"1-{DEEPEST}\" \\h \\z \\u"), writer.line());
                }
                writer.hyperlink(&format!("w:anchor=\"{}\"", entry.bookmark), |writer| {
                    writer.text(&entry.number.map(|number| format!("{number}\u{2002}")).unwrap_or_default());
                    writer.inlines(entry.title);
                });
                if index + 1 == entries.len() {
                    Run::default().end_field(writer.line());
                }
            });
        }
        self.is_echo = false;
        self.out.push_str("</w:sdtContent></w:sdt>");
    }
}
