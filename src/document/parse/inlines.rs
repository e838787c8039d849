//! Running text.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag};

use super::brackets::{InlineBuilder, Mark};
use super::parser::Parser;
use crate::diagnostic::{Code, Spanned};
use crate::document::ast::{self, Image, Inline, Inlines, Style};
use crate::document::attributes::{Attributes, RAW_FORMAT};
use crate::document::labels;
use crate::document::mask::{
    Substitution, Token, TokenKind, WORD, bookdown, foreign_code_in, raw_latex, substitutions_in,
};

pub fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => {
            matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. })
        }
        Event::End(_) | Event::Rule => false,
        _ => true,
    }
}

impl Parser<'_, '_> {
    pub(super) fn inlines(&mut self) -> Inlines {
        let mut inlines = self.run().finish();
        ast::trim(&mut inlines);
        inlines
    }

    /// The text of the open element, whose end is taken too.
    pub(super) fn enclosed_inlines(&mut self) -> Inlines {
        let inlines = self.inlines();
        self.next_inside();
        inlines
    }

    /// Text that may end in attributes, as a heading does.
    pub(super) fn inlines_with_attributes(&mut self) -> (Inlines, Option<Spanned<Attributes>>) {
        let mut run = self.run();
        let attributes = run.take_last_attributes();
        attributes.iter().for_each(|attributes| self.chapter.record_attributes(&attributes.value, attributes.span));
        let mut inlines = run.finish();
        ast::trim(&mut inlines);
        (inlines, attributes)
    }

    fn run(&mut self) -> InlineBuilder {
        let mut run = InlineBuilder::default();
        while let Some((event, range)) = self.next_if(is_inline) {
            match event {
                Event::Text(text) if *text == self.masked[range.clone()] => self.typed_text(range, &mut run),
                Event::Text(text) => run.text(&text),
                Event::Start(tag) => {
                    let inner = self.nested(&range, |parser| parser.run().finish());
                    self.next_inside();
                    run.push(self.styled(tag, inner, &range));
                }
                Event::SoftBreak => run.text(" "),
                Event::HardBreak => run.push(Inline::LineBreak),
                Event::TaskListMarker(done) => run.text(if done { "☒ " } else { "☐ " }),
                _ => run.text(&self.text[range]),
            }
        }
        run
    }

    fn styled(&mut self, tag: Tag, inner: Inlines, range: &Range<usize>) -> Inline {
        let typed = &self.text[range.clone()];
        if let Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } = &tag
            && let Some(language) = foreign_code_in(&with_spaces(dest_url))
        {
            self.warn_inline_not_run(language, self.span(range));
        }
        let target = |address: &str| {
            let address = with_spaces(address);
            let written =
                typed.rfind(&address).map_or(range.clone(), |at| range.start + at..range.start + at + address.len());
            Spanned::new(address, self.span(&written))
        };
        match tag {
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                Inline::Link(target(&format!("mailto:{dest_url}")), inner)
            }
            Tag::Link { dest_url, title, .. } if !title.is_empty() => {
                let attributes =
                    Attributes { pairs: vec![("title".into(), with_spaces(&title))], ..Attributes::default() };
                Inline::Span(
                    Box::new(Spanned::new(attributes, self.span(range))),
                    vec![Inline::Link(target(&dest_url), inner)],
                )
            }
            Tag::Link { dest_url, .. } => Inline::Link(target(&dest_url), inner),
            Tag::Image { dest_url, .. } => Inline::Image(Box::new(Image {
                source: target(&dest_url),
                caption: inner,
                attributes: Attributes {
                    id: typed.get(2..).and_then(bookdown::definition).map(|(id, _)| id),
                    ..Attributes::default()
                },
            })),
            Tag::Strong => Inline::Styled(Style::Strong, inner),
            Tag::Strikethrough => Inline::Styled(Style::Strike, inner),
            _ => Inline::Styled(Style::Emphasis, inner),
        }
    }

    /// Text as it stands in the masked source, in which tokens lie.
    fn typed_text(&mut self, range: Range<usize>, run: &mut InlineBuilder) {
        loop {
            let start = self.read_to.clamp(range.start, range.end);
            let end = self.peek_token(start..range.end).map_or(range.end, |token| token.range.start);
            self.words(start..end, run);
            self.read_to = self.read_to.max(end);
            match self.take_token(end..range.end) {
                Some(token) => self.token(token, run),
                None => return,
            }
        }
    }

    fn words(&mut self, range: Range<usize>, run: &mut InlineBuilder) {
        let mut start = range.start;
        for (offset, sign) in self.text[range.clone()].match_indices(['[', ']', '^']) {
            let at = range.start + offset;
            if self.text[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1 {
                continue;
            }
            run.text(&self.text[start..at]);
            start = at + 1;
            match sign {
                "[" => run.open(Mark::Bracket, sign, at),
                "]" => self.close_bracket(at, run),
                _ => run.toggle(Style::Superscript, sign, at, self.text),
            }
        }
        run.text(&self.text[start..range.end]);
        if run.is_too_deep {
            self.chapter.refuse_depth(self.span(&(range.start..range.start)));
        }
    }

    fn close_bracket(&mut self, at: usize, run: &mut InlineBuilder) {
        let is_attributes = |token: &Token| matches!(token.kind, TokenKind::Attributes(_));
        if self.peek_token(at + 1..at + 2).is_some_and(is_attributes)
            && run.has_open_bracket()
            && let Some(Token { kind: TokenKind::Attributes(attributes), range }) = self.take_token(at + 1..at + 2)
        {
            let span = self.span(&range);
            self.chapter.record_attributes(&attributes, span);
            run.close_span(Spanned::new(attributes, span));
        } else {
            run.close_bracket(|start| self.span(&(start..at + 1)));
        }
    }

    fn token(&mut self, token: Token, run: &mut InlineBuilder) {
        let typed = &self.text[token.range.clone()];
        match token.kind {
            TokenKind::Comment => {}
            TokenKind::Inline(inline) => {
                self.record(&inline, &token.range);
                run.push(match inline {
                    Inline::Code(code) if code.contains("{{<") => Inline::Code(self.chapter.shown_code(&code)),
                    other => other,
                });
            }
            TokenKind::UnseenLatex => {
                let name = typed.split(['{', '[', '*']).next().unwrap_or(typed);
                let warning =
                    Code::RawLatex.warning(format!("`{name}` is left out, here and in the rest of this chapter"));
                self.chapter.warn_once(name, warning.at(self.span(&token.range)).hint("LaTeX works only inside math"));
            }
            TokenKind::Attributes(attributes) => self.attach(attributes, &token.range, run),
            TokenKind::Tilde => run.toggle(Style::Subscript, typed, token.range.start, self.text),
            TokenKind::StyleTag { style, closes: false } => run.open(Mark::Tag(style), "", token.range.start),
            TokenKind::StyleTag { style, closes: true } => run.close_tag(style),
            TokenKind::Problem(problem) => {
                self.report(*problem);
                run.text(typed);
            }
            TokenKind::OpenDiv(_) | TokenKind::CloseDiv | TokenKind::Include(_) | TokenKind::Table(_) => {
                let error =
                    Code::Syntax.error("this line is indented too far to stand on its own").at(self.span(&token.range));
                self.report(error.hint("start it where the text around it starts"));
            }
            TokenKind::Literal | TokenKind::Marker(..) | TokenKind::Example(_) | TokenKind::Caption(_) => {
                run.text(typed)
            }
        }
    }

    /// Records the inline values, footnote calls and references that the build needs before it reads the tree.
    fn record(&mut self, inline: &Inline, range: &Range<usize>) {
        match inline {
            Inline::Value(expression) => self.chapter.inline_values.push(expression.clone()),
            Inline::Math(math) => {
                for (_, substitution) in substitutions_in(&math.tex) {
                    match substitution {
                        Substitution::Value(expression) => self.chapter.inline_values.push(expression),
                        Substitution::Code(code, language) => self.warn_inline_not_run(language, code.span),
                        Substitution::Reference(..) | Substitution::Label(_) => {}
                    }
                }
            }
            Inline::NoteCall(name) => drop(self.chapter.called_notes.insert(name.value.clone())),
            Inline::Citation(citation) => {
                self.chapter.refers_to_sections |=
                    labels::kind_of(&citation.items[0].key.value) == Some(labels::SECTION);
            }
            Inline::TexReference(id, _) => {
                // bookdown's sections are the labels with no kind.
                let is_bookdown = self.text[range.clone()].starts_with("\\@") && !id.value.contains(':');
                self.chapter.refers_to_sections |= is_bookdown || id.value.starts_with("sec");
            }
            Inline::Code(code) if code.starts_with('{') && self.text[range.clone()].contains("}\n") => {
                self.short_fence(code, range);
            }
            Inline::Code(code) if !self.text[range.clone()].starts_with("``") => self.inline_code(code, range),
            _ => {}
        }
    }

    /// Gives attributes to the formula, image, link or code before them.
    fn attach(&mut self, attributes: Attributes, range: &Range<usize>, run: &mut InlineBuilder) {
        let span = self.span(range);
        let touches = self.text[..range.start].ends_with([')', ']', '`']);
        self.chapter.record_attributes(&attributes, span);
        if let Some(math) = run.last_display().filter(|_| attributes.id.is_some() || attributes.is_conditional()) {
            let conditions = attributes.conditions();
            math.id = attributes.id.map(|id| Spanned::new(id, span));
            if conditions.is_conditional() {
                let formula = Inline::Math(Box::new(math.clone()));
                if run.last_mut().is_some_and(|last| last.is_space()) {
                    run.pop();
                }
                run.pop();
                run.push(Inline::Span(Box::new(Spanned::new(conditions, span)), vec![formula]));
            }
            return;
        }
        let raw_format = attributes.get(RAW_FORMAT).map(String::from);
        match (run.last_mut().filter(|_| touches), raw_format.as_deref()) {
            (Some(Inline::Image(image)), _) => {
                image.attributes = Attributes { id: attributes.id.or(image.attributes.id.take()), ..attributes }
            }
            // A link with a title is in a span already.
            (Some(Inline::Span(own, inner)), _) if matches!(inner[..], [Inline::Link(..)]) => {
                let pairs = [std::mem::take(&mut own.value.pairs), attributes.pairs].concat();
                own.value = Attributes { pairs, ..attributes };
            }
            (Some(Inline::Code(code)), Some(format)) => {
                let text = Spanned::new(std::mem::take(code), span);
                run.pop();
                match format {
                    "latex" | "tex" => raw_latex(&text.value, span).into_iter().for_each(|inline| run.push(inline)),
                    _ => run.push(Inline::Raw { format: format.into(), text }),
                }
            }
            (Some(last @ (Inline::Code(_) | Inline::Link(..))), _) => {
                let inner = std::mem::replace(last, Inline::LineBreak);
                *last = Inline::Span(Box::new(Spanned::new(attributes, span)), vec![inner]);
            }
            _ => run.loose_attributes(Spanned::new(attributes, span), &self.text[range.clone()]),
        }
    }
}

/// An address or a title, with the spaces that were masked in it.
fn with_spaces(masked: &str) -> String {
    masked.replace(char::from(WORD), " ")
}
