//! Bookmarks, and the fields that number things and refer to them. Each shows the book's number until it is updated,
//! and the same number afterwards.

use super::state::Writer;
use crate::render::docx::markup::put;
use crate::render::docx::survey::Bookmark;
use crate::render::numbers::{noun_and_number, prefix_and_digits};

impl<'a> Writer<'a> {
    /// The bookmark for an id of this chapter.
    pub(super) fn bookmark(&self, id: Option<&str>) -> Option<&'a Bookmark> {
        self.context.survey.bookmark(&self.context.book.chapters.get(self.chapter)?.stem, id?)
    }

    /// Its start and its end, unless it is already placed.
    fn ends_of(&mut self, bookmark: Option<&'a Bookmark>) -> Option<[String; 2]> {
        let name = bookmark?.name.as_str();
        let id = (!self.is_echo && self.bookmarks.insert(name)).then_some(self.bookmarks.len())?;
        Some([format!("<w:bookmarkStart w:id=\"{id}\" w:name=\"{name}\"/>"), format!("<w:bookmarkEnd w:id=\"{id}\"/>")])
    }

    /// Marks the place where the next text goes.
    pub(super) fn anchor(&mut self, bookmark: Option<&'a Bookmark>) {
        let ends = self.ends_of(bookmark);
        let place = if self.flow.is_open { &mut self.out } else { &mut self.flow.lead };
        place.extend(ends.into_iter().flatten());
    }

    pub(super) fn marked(&mut self, bookmark: Option<&'a Bookmark>, content: impl FnOnce(&mut Self)) {
        let [start, end] = self.ends_of(bookmark).unwrap_or_default();
        self.line().push_str(&start);
        content(self);
        self.line().push_str(&end);
    }

    pub(super) fn field(&mut self, instruction: &str, result: &str) {
        self.line();
        self.flow.run.field(instruction, result, &mut self.out);
    }

    /// "Table 2.1", with the bookmark around its number.
    pub(super) fn name(&mut self, name: &str, id: Option<&str>) {
        let bookmark = self.bookmark(id);
        let Some((noun, number)) = noun_and_number(name) else {
            return self.marked(bookmark, |writer| writer.text(name));
        };
        self.text(&format!("{noun} "));
        self.marked(bookmark, |writer| writer.number(noun, number));
    }

    /// The next of the sequence that `noun` names. A number that Word could not count, such as a `\tag`'s, is text.
    pub(super) fn number(&mut self, noun: &str, number: &str) {
        let book = self.context.book;
        let (prefix, digits) = prefix_and_digits(number);
        let of_chapter = book.chapters.get(self.chapter).and_then(|chapter| chapter.number.as_deref());
        let is_counted = match of_chapter {
            Some(chapter) => prefix.strip_suffix('.') == Some(chapter),
            None => prefix.is_empty() || book.is_article && prefix.bytes().all(|letter| letter.is_ascii_uppercase()),
        };
        let Some(count) = digits.parse::<u16>().ok().filter(|_| is_counted && !digits.starts_with('0')) else {
            return self.text(number);
        };
        let mut sequence = noun.replace(|c: char| !c.is_alphanumeric(), "_");
        if book.is_article && !prefix.is_empty() {
            // As for a label "Table A" made in Word.
            put!(sequence, "_{}", prefix.trim_end_matches('.'));
        }
        let heading_counts = self.bookmark(Some("")).is_some_and(|own| own.outline.is_some());
        match of_chapter.filter(|_| !book.is_article && heading_counts) {
            Some(chapter) => {
                self.field("STYLEREF 1 \\s", chapter);
                self.text(".");
            }
            None => self.text(prefix),
        }
        let mut instruction = format!("SEQ {sequence} \\* ARABIC");
        // LibreOffice does not start again at a heading, so a later chapter's first number is set outright.
        let (chapter, before) =
            self.sequences.insert(sequence, (self.chapter, count.into())).unwrap_or((self.chapter, 0));
        if chapter != self.chapter || usize::from(count) != before + 1 {
            put!(instruction, " \\r {count}");
        } else if !book.is_article {
            instruction.push_str(" \\s 1");
        }
        self.field(&instruction, digits);
    }

    /// The text of a link. Where that is a reference, such as "Table 2", "(2)" or "2 (a)", its number is a field.
    pub(super) fn reference(&mut self, text: &str, bookmark: &Bookmark) {
        let found = bookmark.number.as_ref().and_then(|(number, instruction)| {
            let mut splits =
                text.rmatch_indices(number.as_str()).map(|(at, _)| (&text[..at], &text[at + number.len()..]));
            let (before, after) = splits.find(|(before, after)| {
                (before.is_empty() || before.ends_with(['\u{a0}', '(']))
                    && (after.is_empty() || after.starts_with(['\u{a0}', ')']))
            })?;
            Some((before, number, instruction, after))
        });
        let Some((before, number, instruction, after)) = found else { return self.text(text) };
        self.text(before);
        self.field(instruction, number);
        self.text(after);
    }
}
