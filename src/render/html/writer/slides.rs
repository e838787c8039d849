//! A deck's slides, each with its own footnotes.

use super::state::Writer;
use crate::book::tree::{Chapter, Node, NodeKind};
use crate::document::conditional::NOTES;
use crate::render::html::escape::attribute;
use crate::render::html::spec::HTML;
use crate::render::slides::{self, Slide};

fn is_notes(node: &Node) -> bool {
    matches!(&node.kind, NodeKind::Div { attributes, .. } if attributes.has(NOTES))
}

impl<'a> Writer<'a> {
    /// Gives what belongs to the title slide, which the template makes: its footnotes, and notes before any slide.
    pub fn slides(&mut self, deck: &'a Chapter) -> String {
        let mut slides = slides::of(deck, HTML);
        let mut of_title = self.capture(Writer::listed_footnotes);
        let only_has_notes = |slide: &Slide| slide.head.id.is_none() && slide.body.iter().all(|node| is_notes(node));
        if deck.front.has_title_block() && slides.first().is_some_and(only_has_notes) {
            let notes = slides.remove(0).body;
            of_title += &self.capture(|writer| notes.into_iter().for_each(|node| writer.node(node)));
        }
        for (number, slide) in (1 + usize::from(deck.front.has_title_block())..).zip(slides) {
            self.slide(number, slide);
        }
        of_title
    }

    fn slide(&mut self, number: usize, Slide { head, body, .. }: Slide<'a>) {
        let id = head.id.clone().unwrap_or_else(|| format!("slide:{number}"));
        let class = attribute("class", Some(format!("slide {}", head.classes.join(" ")).trim_end()));
        self.markup(&format!("<section{class}{}>\n", attribute("id", Some(&id))));
        if !head.title.is_empty() {
            self.text_block("h2", " class=\"slide-title\"", &head.title);
        }
        self.markup("<div class=\"slide-room\"><div class=\"slide-body prose\">\n");
        body.into_iter().for_each(|node| self.node(node));
        self.listed_footnotes();
        self.markup("</div></div>");
        self.end_block("section");
    }
}
