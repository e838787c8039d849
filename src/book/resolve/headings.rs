//! Headings, with their levels, numbers and ids.

use super::inlines::append;
use super::resolver::Resolver;
use super::slides::SLIDE_LEVEL;
use crate::book::index::Label;
use crate::book::naming::free_name;
use crate::book::tree::{Inline, NodeKind};
use crate::diagnostic::{Code, Span, Spanned};
use crate::document::ast::{self, Heading};
use crate::document::labels;

impl Resolver<'_, '_> {
    pub(super) fn heading(&mut self, heading: &Heading, span: Span) -> NodeKind {
        let (plan, is_boxed) = (self.plan, self.nesting.is_boxed);
        if self.is_between_slides() && heading.level <= SLIDE_LEVEL {
            let id = self.heading_id(heading, span);
            self.define_heading(heading, &id, Some(&id.value), None);
            return self.titled_slide(heading, id.value);
        }
        let is_numbered = !heading.attributes.has("unnumbered") && self.sections.references != Some(span);
        let is_appendix = self.opens_appendix(heading, is_numbered, span);
        if is_appendix {
            self.sections.start_appendix(self.numbers.ordinal("appendix", span));
            self.counts.clear();
        }
        let level = if plan.is_deck() {
            usize::from(heading.level.max(SLIDE_LEVEL + 1) - 1)
        } else if is_boxed {
            self.sections.depth() + 1
        } else {
            self.sections.level(heading.level)
        };
        let shows_number = is_numbered && plan.numbers_sections && (plan.number.is_some() || !plan.settings.is_book);
        let own = if is_boxed { None } else { self.sections.open(heading.level, shows_number) };
        let id = heading.attributes.id.as_deref();
        let own = own.map(|own| self.numbers.section(level, id, span, own, is_appendix));
        let number = own.map(|own| plan.number.iter().cloned().chain([own]).collect::<Vec<_>>().join("."));
        let (noun, letter) = (self.word("appendix"), self.sections.appendix().filter(|_| is_appendix));
        let label = match &letter {
            Some(letter) => Some(Label::Numbered { noun: noun.clone(), number: letter.clone() }),
            None => number.as_ref().and_then(|number| self.label(labels::SECTION, number)),
        };
        let id = self.heading_id(heading, span);
        self.define_heading(heading, &id, Some(&id.value), label);
        let listed = !is_boxed && !heading.attributes.has("unlisted");
        let mut text = Vec::new();
        // "Table B1" needs a heading that shows a B.
        if let Some(letter) = letter.filter(|_| is_numbered && !shows_number)
            && !ast::plain_text(&heading.text).to_lowercase().contains(&noun.to_lowercase())
        {
            text.push(Inline::Text(format!("{noun} {letter}. ")));
        }
        append(&mut text, self.inlines(&heading.text));
        NodeKind::Heading { level: level.min(5) as u8, id: id.value, number, listed, is_appendix, text }
    }

    /// After a heading with `.appendix`, each numbered one of its rank opens another.
    fn opens_appendix(&mut self, heading: &Heading, is_numbered: bool, span: Span) -> bool {
        let is_marked = heading.attributes.has("appendix");
        if !self.plan.is_article() || self.nesting.is_boxed {
            if is_marked {
                self.report_idle_appendix(span);
            }
            return false;
        }
        self.sections.awaits_appendix
            || match self.sections.appendix() {
                Some(_) => self.sections.level(heading.level) == 1 && (is_marked || is_numbered),
                None => is_marked,
            }
    }

    pub(super) fn report_idle_appendix(&mut self, span: Span) {
        let warning = Code::Unsupported.warning("the class `appendix` has no effect here").at(span);
        self.report(warning.hint("it goes on a section's heading in an article; a book lists its `appendices`"));
    }

    /// A heading of the first level that repgen adds.
    pub(super) fn own_heading(&self, id: &str, text: &str) -> NodeKind {
        let (id, text) = (free_name(id, &mut 0, |id| self.is_taken(id)), vec![Inline::Text(text.into())]);
        NodeKind::Heading { level: 1, id, number: None, listed: true, is_appendix: false, text }
    }

    /// Makes the id of the heading that titles the chapter stand for the chapter.
    pub(super) fn name_chapter(&mut self, heading: &Heading, span: Span) {
        let noun = self.word(if self.plan.is_appendix { "appendix" } else { "chapter" });
        let number = self.plan.number.clone().filter(|_| self.plan.numbers_sections);
        let id = self.heading_id(heading, span);
        self.define_heading(heading, &id, None, number.map(|number| Label::Numbered { noun, number }));
    }

    fn define_heading(&mut self, heading: &Heading, id: &Spanned<String>, target: Option<&str>, label: Option<Label>) {
        // The automatic id of "Tip sizes" must not answer to `@tip-sizes`.
        let is_label =
            heading.attributes.id.is_some() || labels::kind_of(&id.value).is_none_or(|kind| kind == labels::SECTION);
        let label = is_label.then(|| label.unwrap_or_else(|| Label::Titled(ast::plain_text(&heading.text))));
        self.define(id, self.anchor_here(target, label));
    }

    fn heading_id(&mut self, heading: &Heading, span: Span) -> Spanned<String> {
        let id = heading.attributes.id.clone().unwrap_or_else(|| {
            let wanted = labels::automatic_id(&ast::plain_text(&heading.text));
            let mut repeats = self.sections.repeats.get(&wanted).copied().unwrap_or(0);
            let id = free_name(&wanted, &mut repeats, |id| self.is_taken(id));
            self.sections.repeats.insert(wanted, repeats);
            id
        });
        Spanned::new(id, span)
    }
}
