//! A chapter as Typst markup that only calls the templates' functions. Text goes in strings, so it is never syntax.

mod floating;
mod floats;
mod front;
mod inlines;
mod labels;
mod markup;
mod nesting;
mod nodes;
mod slides;
mod tables;

pub use self::labels::Labels;
pub use self::markup::Written;
use self::markup::{Writer, bookmark, optional};
use crate::book::tree::{Book, Chapter};
use crate::diagnostic::Span;
use crate::words::Words;
use crate::words::book::{APPENDIX, CHAPTER, NOTES};

const PRELUDE: &str =
    "#import \"fitting.typ\": *\n#import \"floats.typ\": floating, lead-in\n#import \"prelude.typ\": *\n\n";

/// Where a chapter's title and authors are written.
fn before_body(chapter: &Chapter) -> Span {
    chapter.body.first().map_or(Span::NOWHERE, |first| Span::new(first.span.file, 0..first.span.range().start))
}

/// Defines `front`: the arguments for a book's title page, or an article's title block.
pub fn front_matter(book: &Book, labels: &Labels) -> Written {
    let article = book.chapters.first().filter(|_| book.is_article);
    let mut writer = Writer::new(article.map_or("", |chapter| &chapter.stem), labels);
    writer.push(PRELUDE);
    let is_deck = article.is_some_and(|chapter| chapter.is_deck);
    let front = if is_deck { &front::for_slide(&book.front) } else { &book.front };
    writer.push("#let front = arguments(");
    writer.marked(article.map_or(Span::NOWHERE, |chapter| before_body(chapter)), false, |writer| {
        writer.front(front, &book.words)
    });
    writer.push(")");
    writer.written
}

pub fn chapter(book: &Book, index: usize, labels: &Labels) -> Written {
    let chapter = &book.chapters[index];
    let mut writer = Writer::new(&chapter.stem, labels);
    writer.lists_contents = !book.is_article || book.chapters[0].shows_contents;
    writer.file = index + 1;
    writer.notes_label = (book.is_article && !chapter.is_deck).then(|| book.words.get(NOTES));
    writer.push(PRELUDE);
    if chapter.is_deck {
        writer.slides(chapter);
        return writer.written;
    }
    if !book.is_article {
        let is_in_part = book.chapters[..=index].iter().any(|chapter| chapter.opens_part.is_some());
        // The bibliography and the like follow the last part without belonging to it.
        let is_back_matter = book.chapters[index..].iter().all(|chapter| chapter.number.is_none())
            && book.chapters.iter().any(|chapter| chapter.number.is_some());
        writer.level = if is_in_part && !is_back_matter { 2 } else { 1 };

        writer.part(chapter);
        if chapter.is_part_page() {
            writer.level = 1;
            writer.part_text(chapter);
            return writer.written;
        }
    } else if index > 0 {
        // An appendix that repgen wrote is one more section.
        writer.push(&format!("#let running-title = {}\n", writer.running_head(None, &book.front.title)));
        writer.heading(1, "", None, true, &chapter.front.title);
        writer.push("\n\n");
        writer.demotion = 1;
        writer.nodes(&chapter.body);
        return writer.written;
    }
    writer.opening(chapter, &book.words);
    writer.nodes(&chapter.body);
    writer.written
}

impl Writer<'_> {
    fn part(&mut self, chapter: &Chapter) {
        let Some(title) = &chapter.opens_part else { return };
        const ID: &str = "#part";
        let mut anchor = self.anchor(Some(ID));
        if chapter.is_part_page() {
            anchor = format!("{anchor} + {}", self.anchor(Some("")));
        }
        self.list_in_contents(ID, -1, None, title);
        self.push(&format!("#part({anchor}, {})", bookmark(None, title)));
        self.content(title);
        self.push("\n");
    }

    /// It follows the part's title page.
    fn part_text(&mut self, chapter: &Chapter) {
        if !chapter.body.is_empty() {
            self.open_running_head(chapter, "none");
            self.nodes(&chapter.body);
        }
    }

    fn open_running_head(&mut self, chapter: &Chapter, anchor: &str) {
        let title = if self.level == 0 { &front::short_title(&chapter.front.title) } else { &chapter.front.title };
        let title = self.running_head(chapter.number.as_deref(), title);
        self.marked(before_body(chapter), false, |writer| writer.push(&format!("#let running-title = {title}\n")));
        self.push(&format!("#{anchor}#running(running-title, none, opens: true)\n"));
    }

    fn opening(&mut self, chapter: &Chapter, words: &Words) {
        let anchor = self.anchor(Some(""));
        let number = chapter.number.as_deref();
        self.open_running_head(chapter, &anchor);
        if self.level == 0 {
            return self.push("\n");
        }
        self.list_in_contents("", 0, number, &chapter.front.title);
        let noun = words.get(if chapter.is_appendix { APPENDIX } else { CHAPTER });
        let kicker = number.map(|number| format!("{noun} {number}"));
        let (level, bookmark) = (self.level, bookmark(number, &chapter.front.title));
        self.push(&format!("#chapter-title({level}, {bookmark}, kicker: {}, ", optional(kicker.as_deref())));
        self.marked(before_body(chapter), false, |writer| writer.front(&chapter.front, words));
        self.push(")\n\n");
    }
}
