//! Running text.

use std::sync::Arc;

use super::conditions::Shown;
use super::resolver::{Nesting, Resolver};
use crate::book::tree::{Attributes, Formats, Inline, Inlines, Node, Style};
use crate::diagnostic::{Code, Span, Spanned};
use crate::document::{self, ast, labels};

impl Resolver<'_, '_> {
    pub(super) fn inlines(&mut self, inlines: &[ast::Inline]) -> Inlines {
        let mut out = Vec::with_capacity(inlines.len());
        for inline in inlines {
            if !self.is_in_hidden_element(inline) {
                self.inline(inline, &mut out);
            }
        }
        out
    }

    /// Markdown that stands outside the prose, such as a block's caption.
    pub(super) fn phrase(&mut self, markdown: &Spanned<String>) -> Inlines {
        let (inlines, diagnostics) = document::parse_phrase(&markdown.value, markdown.span);
        self.diagnostics.extend(diagnostics);
        self.inlines(&inlines)
    }

    pub(super) fn inline(&mut self, inline: &ast::Inline, out: &mut Inlines) {
        match inline {
            ast::Inline::Text(text) => self.text_after_citation(text, out),
            ast::Inline::Styled(style, inner) => out.push(Inline::Styled(*style, self.inlines(inner))),
            ast::Inline::Code(code) => out.push(Inline::Code(code.clone())),
            ast::Inline::Value(expression) => push_text(out, self.value(expression).as_deref().unwrap_or("?")),
            ast::Inline::Math(math) => out.extend(self.math(math)),
            ast::Inline::Macro(definition) => self.define_macro(definition),
            ast::Inline::TexReference(id, form) => {
                let (text, anchor) = self.reference_text(id, *form);
                out.extend(self.link_to(anchor.as_deref(), vec![Inline::Text(text)]));
            }
            ast::Inline::Latex { source, in_prose } => self.latex(source, *in_prose, out),
            ast::Inline::Citation(citation) => self.citation(citation, out),
            ast::Inline::Link(target, text) => out.extend(self.link(target, text)),
            ast::Inline::Image(image) if image.attributes.is_conditional() => {
                let bare = ast::Image { attributes: image.attributes.unconditional(), ..(**image).clone() };
                let conditions = Spanned::new(image.attributes.conditions(), image.source.span);
                self.span(&conditions, &[ast::Inline::Image(Box::new(bare))], out);
            }
            ast::Inline::Image(image) => out.push(self.inline_image(image)),
            ast::Inline::Note(note) => out.extend(self.note(&note.value, note.span)),
            ast::Inline::NoteCall(name) => self.note_call(name, out),
            ast::Inline::Span(attributes, inner) => self.span(attributes, inner, out),
            ast::Inline::HtmlBlock(html) => out.extend(self.raw_inline("html", html)),
            ast::Inline::Raw { format, text } => out.extend(self.raw_inline(format, text)),
            ast::Inline::Meta(key) => self.quote("meta", key, out),
            ast::Inline::Variable(key) => self.quote("var", key, out),
            ast::Inline::PageBreak => {}
            ast::Inline::LineBreak => out.push(Inline::LineBreak),
        }
    }

    /// What an inline value prints.
    pub(super) fn value(&mut self, expression: &Spanned<String>) -> Option<Arc<str>> {
        let printed = self.environment.value(self.plan.position(), expression);
        self.dependencies.values.push((self.plan.position(), expression.clone(), printed.clone()));
        if self.is_published() {
            self.outline.inline_values.push((self.plan.position(), expression.value.clone()));
        }
        printed.map_err(|error| self.report(error.at(expression.span))).ok()
    }

    /// The formats that take raw content in `language`, if any do, and the text for them.
    pub(super) fn raw(&mut self, language: &str, text: &str, span: Span) -> Option<(Formats, String)> {
        let formats = Some(self.formats.taking(language)).filter(|formats| !formats.is_empty())?;
        if !language.starts_with("html") {
            return Some((formats, text.into()));
        }
        let html = super::html::without_comments(text);
        self.anchors_in_html(&html, span);
        self.check_html_links(&html, span);
        Some((formats, html))
    }

    fn raw_inline(&mut self, language: &str, text: &Spanned<String>) -> Option<Inline> {
        self.raw(language, &text.value, text.span).map(|(formats, text)| Inline::Raw(formats, text))
    }

    fn latex(&mut self, source: &Spanned<String>, in_prose: bool, out: &mut Inlines) {
        let takers = self.formats.taking("latex");
        if !in_prose && !takers.is_empty() {
            let text = self.macros.provided(&source.value) + &without_comments(&source.value);
            out.push(Inline::Raw(takers.clone(), text));
        }
        self.number_latex_float(source, out);
        let others = self.formats.filter(|format| !takers.contains(format.name));
        if !in_prose && !others.overlaps(&self.plan.settings.formats.published) {
            return;
        }
        let line = source.value.lines().next().unwrap_or("");
        let start = &line[..line.floor_char_boundary(40)];
        let fate = if in_prose { "is shown as typed" } else { "is left out of every format but `tex`" };
        let warning = Code::RawLatex
            .warning(format!("LaTeX outside math is not run, so `{start}` {fate}"))
            .at(source.span.slice(0..line.len()))
            .hint("write it in Markdown or between `$`, or keep a raw block for one format with `when-format=\"tex\"`");
        self.report(warning);
        if in_prose {
            push_text(out, &source.value.replace('\n', " "));
        }
    }

    /// A table or a figure in LaTeX keeps its number, so that references to it add no errors.
    fn number_latex_float(&mut self, source: &Spanned<String>, out: &mut Inlines) {
        let environment = source.value.strip_prefix("\\begin{").and_then(|rest| rest.split(['*', '}']).next());
        let kind = [labels::TABLE, labels::FIGURE]
            .into_iter()
            .find(|kind| environment.is_some_and(|name| name.ends_with(kind.noun)));
        let label = source.value.rsplit_once("\\label{").and_then(|(_, rest)| rest.split_once('}'));
        if let (Some(kind), Some((id, _))) = (kind, label) {
            self.enumerate(kind, Some(&Spanned::new(id.into(), source.span)), source.span);
            out.push(Inline::with_id(id, Vec::new()));
        }
    }

    fn note(&mut self, blocks: &[ast::Block], span: Span) -> Option<Inline> {
        if self.nesting.in_note {
            self.report(
                Code::Reference.error("a footnote cannot hold another").at(span).hint("put its text in parentheses"),
            );
            return None;
        }
        self.notes_with_citations += 1;
        let body =
            self.within(Nesting { in_note: true, in_layout: false, ..self.nesting }, |resolver| resolver.boxed(blocks));
        Some(self.footnote(body, span))
    }

    pub(super) fn footnote(&mut self, body: Vec<Node>, span: Span) -> Inline {
        Inline::Footnote { number: self.numbers.ordinal("footnote", span), body }
    }

    fn note_call(&mut self, name: &Spanned<String>, out: &mut Inlines) {
        let notes = self.document.map(|document| &document.notes);
        if let Some(note) = notes.and_then(|notes| notes.get(&name.value)) {
            return out.extend(self.note(&note.value, name.span));
        }
        let known = notes.into_iter().flat_map(|notes| notes.keys()).take(200);
        let error = Code::Reference.error(format!("there is no footnote `{}`", name.value)).suggest(&name.value, known);
        self.report(
            error
                .at(name.span)
                .hint(format!("define it with a line that starts `[^{}]:`, or write `\\[` for a bracket", name.value)),
        );
    }

    fn span(&mut self, attributes: &Spanned<Attributes>, inner: &[ast::Inline], out: &mut Inlines) {
        let only = match self.shown(&attributes.value, attributes.span) {
            Shown::Nowhere => return self.take_inline_macros(inner),
            Shown::Only(formats) => Some(formats),
            Shown::Everywhere => None,
        };
        let formats = only.clone().unwrap_or_else(|| self.formats.clone());
        let mut text = self.only_in(&formats, |resolver| {
            attributes.value.id.iter().for_each(|id| resolver.define_anchor(id, attributes.span));
            resolver.inlines(inner)
        });
        let mut rest = attributes.value.unconditional();
        for (class, style) in
            [("smallcaps", Style::SmallCaps), ("underline", Style::Underline), ("ul", Style::Underline)]
        {
            if rest.has(class) {
                rest.classes.retain(|own| own != class);
                text = vec![Inline::Styled(style, text)];
            }
        }
        if rest != Attributes::default() {
            text = vec![Inline::Span(Box::new(rest), text)];
        }
        match only {
            Some(formats) => out.push(Inline::Only(formats, text)),
            None => append(out, text),
        }
    }

    /// A value of the chapter's front matter, or else of the project.
    pub(super) fn meta_text(&self, key: &str) -> Option<String> {
        let settings = &self.plan.settings;
        let own = || [self.plan, self.whole].iter().find_map(|plan| plan.document()?.front.meta(key));
        let names = || settings.credits.authors.iter().map(|author| &*author.name.value).collect::<Vec<_>>();
        self.anonymous_meta(key).or_else(own).or_else(|| match key.trim_start_matches("book.") {
            "title" => settings.title.clone().map(|title| title.value),
            "subtitle" => settings.subtitle.clone().map(|subtitle| subtitle.value),
            "author" | "authors" => Some(names().join(", ")).filter(|authors| !authors.is_empty()),
            "date" => settings.date.clone(),
            "lang" => Some(settings.lang.clone()),
            _ => None,
        })
    }
}

/// LaTeX's comments are no more published than HTML's. The sign stays, since it also swallows the line's end.
fn without_comments(latex: &str) -> String {
    let is_verbatim = ["verb", "\\url", "\\href", "listing"].iter().any(|sign| latex.contains(sign));
    let line = |line: &str| {
        let is_comment = |(at, _): &(usize, &str)| {
            let slashes = at - line[..*at].trim_end_matches('\\').len();
            slashes.is_multiple_of(2) && (!is_verbatim || line[..*at].trim().is_empty())
        };
        line.match_indices('%').find(is_comment).map_or(line.to_owned(), |(at, _)| line[..=at].to_owned())
    };
    latex.trim_end().lines().map(line).collect::<Vec<_>>().join("\n")
}

pub fn push_text(out: &mut Inlines, text: &str) {
    match out.last_mut() {
        _ if text.is_empty() => {}
        Some(Inline::Text(last)) => last.push_str(text),
        _ => out.push(Inline::Text(text.into())),
    }
}

pub fn append(out: &mut Inlines, inlines: Inlines) {
    for inline in inlines {
        match (inline, out.last_mut()) {
            (Inline::Text(text), Some(Inline::Text(last))) => last.push_str(&text),
            (inline, _) => out.push(inline),
        }
    }
}

pub fn trim_end(inlines: &mut Inlines) {
    if let Some(Inline::Text(text)) = inlines.last_mut() {
        text.truncate(text.trim_ascii_end().len());
    }
    inlines.pop_if(|last| *last == Inline::Text(String::new()));
}

pub fn trim(inlines: &mut Inlines) {
    trim_end(inlines);
    if let Some(Inline::Text(text)) = inlines.first_mut() {
        *text = text.trim_ascii_start().into();
        if text.is_empty() {
            inlines.remove(0);
        }
    }
}
