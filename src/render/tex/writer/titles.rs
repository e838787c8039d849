//! The title block, and the openings of chapters and sections.

use super::{Nesting, Writer};
use crate::book::tree::{Chapter, FrontMatter, Inline};
use crate::render::plain;
use crate::render::tex::counters::HEADINGS;
use crate::render::tex::escape::escaped;
use crate::render::tex::spec::TEX;

/// LaTeX has so many signs for the notes of a title.
const MOST_SIGNS: usize = 9;

/// The footnotes of a title, and its other parts.
fn notes_apart(title: &[Inline]) -> (Vec<Inline>, Vec<Inline>) {
    title.iter().cloned().partition(|inline| matches!(inline, Inline::Footnote { .. }))
}

impl Writer<'_> {
    /// `\title`, `\author` and `\date`.
    pub fn title_block(&mut self) -> String {
        let front = &self.book.front;
        let (notes, words) = notes_apart(&front.title);
        let mut title = self.phrase(&words);
        for note in &notes {
            if let Inline::Footnote { body, .. } = note {
                let nesting = Nesting { is_argument: true, is_phrase: true, ..self.nesting };
                title += &format!(
                    "\\thanks{{{}}}",
                    self.captured(nesting, |writer| writer.nodes(body)).replace("\n\n", " ")
                );
            }
        }
        title += &self.thanks(&front.thanks);
        if !front.subtitle.is_empty() {
            title +=
                &format!("{}\\large {}", if title.is_empty() { "" } else { "\\\\[1ex]" }, self.phrase(&front.subtitle));
        }
        let authors = front.authors.iter().map(|author| escaped(&author.name) + &self.thanks(&author.footnote()));
        let authors = authors.collect::<Vec<_>>().join("\n  \\and ");
        let date = escaped(front.date.as_deref().unwrap_or_default());
        let tex = format!("\\title{{{title}}}\n\\author{{{authors}}}\n\\date{{{date}}}\n");
        let is_crowded = tex.matches("\\thanks{").count() > MOST_SIGNS;
        if is_crowded { format!("\\makeatletter\\let\\@fnsymbol\\@roman\\makeatother\n{tex}") } else { tex }
    }

    fn thanks(&mut self, text: &[Inline]) -> String {
        if text.is_empty() { String::new() } else { format!("\\thanks{{{}}}", self.phrase(text)) }
    }

    /// What stands between `\begin{document}` and its end. A book's chapters go to files of their own.
    pub fn document(&mut self) -> String {
        let (book, front) = (self.book, &self.book.front);
        if front.has_title_block() {
            self.line("\\maketitle");
            self.end_paragraph();
        }
        self.summary(front, "abstract");
        if self.shows_contents() {
            self.line("\\tableofcontents");
            self.end_paragraph();
        }
        for (index, chapter) in book.chapters.iter().enumerate() {
            (self.stem, self.unnamed) = (&chapter.stem, 0);
            if book.is_article {
                self.level = usize::from(index > 0);
                self.chapter(chapter, index > 0);
                continue;
            }
            if let Some(title) = &chapter.opens_part {
                self.end_paragraph();
                let title = self.heading_text(title);
                self.line(&format!("\\part*{{{title}}}\n\\addcontentsline{{toc}}{{part}}{{{title}}}"));
            }
            let text = self.captured(Nesting::default(), |writer| writer.chapter(chapter, true));
            let path = self.files.claim(&format!("chapters/{}", chapter.stem), "/_");
            self.line(&format!("\\input{{{path}}}"));
            self.inputs.push((path + ".tex", text.trim_end().to_owned() + "\n"));
        }
        std::mem::take(&mut self.tex)
    }

    fn shows_contents(&self) -> bool {
        !self.book.is_article || self.book.chapters[0].shows_contents
    }

    fn chapter(&mut self, chapter: &Chapter, has_title: bool) {
        let front = &chapter.front;
        self.counters.open_chapter(chapter.number.as_deref());
        if has_title && !chapter.is_part_page() {
            self.heading(self.level, "", chapter.number.as_deref(), true, &front.title);
            let subtitle = Some(self.phrase(&front.subtitle)).filter(|subtitle| !subtitle.is_empty());
            let credits = front.names().into_iter().chain(front.date.as_deref()).map(escaped).collect::<Vec<_>>();
            for line in subtitle.into_iter().chain((!credits.is_empty()).then(|| credits.join(", "))) {
                self.line(&format!("\\noindent\\emph{{{line}}}\\par\\medskip"));
            }
            self.summary(front, "quotation");
        } else {
            self.line(&self.label(Some("")));
        }
        self.nodes(&chapter.body);
        self.end_paragraph();
    }

    fn summary(&mut self, front: &FrontMatter, environment: &str) {
        let subjects = front.subjects(&self.book.words);
        if front.summary.is_empty() && subjects.is_empty() {
            return;
        }
        let environment = if front.summary.is_empty() { "quotation" } else { environment };
        self.environment(environment, "", |writer| {
            writer.push(if front.summary.is_empty() { "" } else { "\\noindent " });
            writer.within(Nesting { lists: 1, ..writer.nesting }, |writer| writer.nodes(&front.summary));
            for (index, (label, terms)) in subjects.iter().enumerate() {
                writer.end_paragraph();
                let gap = if index == 0 { "\\medskip" } else { "" };
                writer.push(&format!("{gap}\\noindent\\emph{{{}}} {}", escaped(label), escaped(terms)));
            }
        });
        self.end_paragraph();
    }

    /// `level` counts in [`HEADINGS`].
    pub(super) fn heading(&mut self, level: usize, id: &str, number: Option<&str>, is_listed: bool, text: &[Inline]) {
        let level = level.min(HEADINGS.len() - 1);
        let (command, label) = (HEADINGS[level], self.label(Some(id)));
        let (notes, words) = notes_apart(text);
        let short = self.heading_text(&words);
        let notes = self.captured(Nesting { is_argument: true, ..self.nesting }, |writer| writer.inlines(&notes));
        let title = if notes.is_empty() { short.clone() } else { format!("{short}\\texorpdfstring{{{notes}}}{{}}") };
        self.end_paragraph();
        if let Some(number) = number {
            let reach = self.counters.reach_heading(level, number);
            self.line(&reach);
            self.numbered_depth = self.numbered_depth.max(Some(level));
            let short = if notes.is_empty() { String::new() } else { format!("[{{{short}}}]") };
            self.line(&format!("\\{command}{short}{{{title}}}{label}"));
        } else if self.nesting.is_argument || self.nesting.is_in_float || self.nesting.lists > 0 {
            self.line(&format!("\\noindent\\textbf{{{title}}}{label}\\par\\nopagebreak"));
        } else {
            self.line(&format!("\\{command}*{{{title}}}{label}"));
            if is_listed && self.shows_contents() {
                self.line(&format!("\\addcontentsline{{toc}}{{{command}}}{{{short}}}"));
            }
        }
        self.end_paragraph();
    }

    /// A bookmark can hold only plain words.
    fn heading_text(&mut self, text: &[Inline]) -> String {
        let tex = self.phrase(text);
        if !tex.contains('$') && !tex.contains("\\cite") && !tex.contains("ref") || !tex.contains(['\\', '$']) {
            return tex;
        }
        let words = plain::text(TEX, text).replace(|c: char| escaped(&c.to_string()).contains('$'), "");
        format!("\\texorpdfstring{{{tex}}}{{{}}}", escaped(&words))
    }
}
