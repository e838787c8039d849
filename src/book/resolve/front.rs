//! The title block. An anonymous manuscript loses its names here, so no format ever sees them.

use super::exhibits::join_sentences;
use super::resolver::{Nesting, Resolver};
use crate::book::tree::{Author, FrontMatter, Inline, Inlines, Node, NodeKind};
use crate::diagnostic::{Span, Spanned};
use crate::document::{Document, ast, parse_phrase};
use crate::project::{Credit, Credits};
use crate::words::book::{ANONYMOUS, CORRESPONDING};

/// Raised marks and formulas, which tie a name to its affiliation by hand, are left out.
fn without_markup(markdown: &str) -> String {
    let (mut inlines, _) = parse_phrase(markdown, Span::NOWHERE);
    inlines.retain(|inline| !matches!(inline, ast::Inline::Math(_) | ast::Inline::Styled(ast::Style::Superscript, _)));
    ast::plain_text(&inlines).trim().into()
}

impl Resolver<'_, '_> {
    /// A chapter's, a deck's or an article's own. In an article, what the project sets comes first.
    pub(super) fn front(&mut self, document: &Document, title: &[ast::Inline]) -> FrontMatter {
        let (plan, own) = (self.plan, &document.front);
        // A title or abstract may use macros that the text defines.
        let known = self.diagnostics.len();
        self.take_macros(&document.blocks);
        self.diagnostics.truncate(known);
        let mut front = FrontMatter { date: own.date.clone(), ..FrontMatter::default() };
        let project = Some(&*plan.settings).filter(|_| plan.is_article());
        front.title = match project.and_then(|project| project.title.as_ref()) {
            Some(title) => self.title_phrase(title),
            None if title.is_empty() && plan.settings.is_book && !document.is_deck => {
                vec![Inline::Text(plan.stem.clone())]
            }
            None => self.title(title),
        };
        front.subtitle = match project.and_then(|project| project.subtitle.as_ref()) {
            Some(subtitle) => self.title_phrase(subtitle),
            None => self.title(&own.subtitle),
        };
        front.date = project.and_then(|project| project.date.clone()).or(front.date);
        self.credit(&project.map_or(&own.credits, |project| &project.credits).or(&own.credits), &mut front);
        front.summary = match project.and_then(|project| project.summary.as_ref()) {
            Some(summary) => self.paragraphs(summary),
            None if document.is_deck => Vec::new(),
            None => self.boxed(&own.summary),
        };
        self.macros = plan.macros.clone();
        front
    }

    /// A book's own title and authors.
    pub(super) fn cover(&mut self) -> FrontMatter {
        let settings = &*self.plan.settings;
        let [title, subtitle] =
            [&settings.title, &settings.subtitle].map(|text| text.as_ref().map(|text| self.title_phrase(text)));
        let mut front = FrontMatter {
            title: title.unwrap_or_else(|| vec![Inline::Text(settings.name.clone())]),
            subtitle: subtitle.unwrap_or_default(),
            date: settings.date.clone(),
            summary: settings.summary.as_ref().map(|summary| self.paragraphs(summary)).unwrap_or_default(),
            ..FrontMatter::default()
        };
        self.credit(&settings.credits, &mut front);
        front
    }

    /// What `{{< meta key >}}` and conditions get in place of a value that `anonymous` decides.
    pub(super) fn anonymous_meta(&self, key: &str) -> Option<String> {
        let settings = &self.plan.settings;
        let setting = key.trim_start_matches("book.").split('.').next()?;
        match settings.credits.is_anonymous? {
            is_anonymous if setting == "anonymous" => Some(is_anonymous.to_string()),
            true if Credits::REVEALING.contains(&setting) => Some(settings.words.get(ANONYMOUS).into()),
            _ => None,
        }
    }

    fn is_anonymous(&self) -> bool {
        self.plan.settings.credits.is_anonymous == Some(true)
    }

    /// A footnote to the title is its thanks.
    fn title(&mut self, title: &[ast::Inline]) -> Inlines {
        let is_note = |inline: &ast::Inline| matches!(inline, ast::Inline::Note(_) | ast::Inline::NoteCall(_));
        let is_hidden = self.is_anonymous();
        let shown: Vec<_> = title.iter().filter(|inline| !(is_hidden && is_note(inline))).cloned().collect();
        self.inlines(&shown)
    }

    pub(super) fn title_phrase(&mut self, markdown: &Spanned<String>) -> Inlines {
        let (title, diagnostics) = parse_phrase(&markdown.value, markdown.span);
        self.diagnostics.extend(diagnostics);
        self.title(&title)
    }

    fn paragraphs(&mut self, markdown: &Spanned<String>) -> Vec<Node> {
        let span = markdown.span;
        let paragraphs = markdown.value.split("\n\n").map(str::trim).filter(|text| !text.is_empty());
        let node = |text: &str| Node { span, kind: NodeKind::Paragraph(self.phrase(&Spanned::new(text.into(), span))) };
        paragraphs.map(node).collect()
    }

    fn credit(&mut self, credits: &Credits, front: &mut FrontMatter) {
        front.keywords =
            credits.keywords.iter().map(|typed| ast::plain_text(&parse_phrase(typed, Span::NOWHERE).0)).collect();
        front.jel = credits.jel.clone();
        if self.is_anonymous() {
            return;
        }
        self.within(Nesting { in_note: true, ..self.nesting }, |resolver| {
            front.thanks = join_sentences(credits.thanks.iter().map(|text| resolver.note_text(text)).collect());
            front.authors = credits.authors.iter().map(|credit| resolver.author(credit)).collect();
        });
    }

    fn note_text(&mut self, markdown: &Spanned<String>) -> Inlines {
        let words: Vec<&str> = markdown.value.split_ascii_whitespace().collect();
        self.phrase(&Spanned::new(words.join(" "), markdown.span))
    }

    fn author(&mut self, credit: &Credit) -> Author {
        let mut notes = Vec::new();
        if credit.is_corresponding {
            notes.push(vec![Inline::Text(self.plan.settings.words.get(CORRESPONDING).into())]);
        }
        // R Markdown's way is `Name^[Affiliation]`.
        for inline in parse_phrase(&credit.name.value, credit.name.span).0 {
            let ast::Inline::Note(note) = inline else { continue };
            notes.extend(self.boxed(&note.value).into_iter().filter_map(|node| match node.kind {
                NodeKind::Paragraph(text) | NodeKind::Plain(text) => Some(text),
                _ => None,
            }));
        }
        notes.extend(credit.notes.iter().map(|note| self.note_text(note)));
        Author {
            name: without_markup(&credit.name.value),
            affiliations: credit.affiliations.iter().map(|text| without_markup(&text.value)).collect(),
            email: credit.email.clone(),
            orcid: credit.orcid.clone(),
            note: join_sentences(notes),
        }
    }
}
