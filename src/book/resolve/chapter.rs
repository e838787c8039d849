//! A whole chapter: its front matter, its body, and whether it can be reused.

use std::sync::Arc;

use super::conditions::Shown;
use super::numbers::{Numbers, Stage};
use super::resolver::{Dependencies, Environment, Resolver};
use crate::book::index::{BibliographySlot, Index, Lookup, Outline};
use crate::book::naming::free_name;
use crate::book::plan::{ChapterPlan, Content};
use crate::book::title::{self, heads_references};
use crate::book::tree::{Chapter, FrontMatter, Inline, Node, NodeKind};
use crate::diagnostic::{Diagnostic, Span};
use crate::document::{Document, ast, parse_phrase};
use crate::engine::OnPage;

pub struct ResolvedChapter {
    pub plan: ChapterPlan,
    pub chapter: Arc<Chapter>,
    pub outline: Outline,
    pub diagnostics: Vec<Diagnostic>,
    dependencies: Dependencies,
}

impl ResolvedChapter {
    pub fn new(plan: ChapterPlan, index: &Index, environment: Environment) -> ResolvedChapter {
        let mut resolver = Resolver::new(&plan, index, environment);
        let mut chapter = resolver.chapter();
        if resolver.differs_by_edition || plan.files().any(|file| file.is_inserted && file.is_article()) {
            let resolved = |numbers| {
                let mut resolver = Resolver { numbers, ..Resolver::new(&plan, index, environment) };
                (resolver.chapter(), resolver)
            };
            let (_, ordinary) = resolved(Numbers::ordinary());
            let (_, handout) = resolved(ordinary.numbers.continued(Stage::Handout));
            (chapter, resolver) = resolved(handout.numbers.continued(Stage::Built));
            // What only they looked up bears on the numbers too.
            resolver.dependencies.params.extend([ordinary.dependencies.params, handout.dependencies.params].concat());
        }
        let chapter = Arc::new(chapter);
        let Resolver { outline, diagnostics, dependencies, .. } = resolver;
        ResolvedChapter { plan, chapter, outline, diagnostics, dependencies }
    }

    /// Whether its parameters, inline values and files are as they were.
    pub fn is_current(&self, environment: Environment) -> bool {
        let history = |position: &Option<usize>, name| environment.results.parameters.of(*position).history(name);
        !self.dependencies.has_params_in_paths
            && self.dependencies.params.iter().all(|(position, name, then)| history(position, name) == then.as_slice())
            && self
                .dependencies
                .values
                .iter()
                .all(|(position, expression, then)| environment.value(*position, expression) == *then)
            && self.dependencies.files.iter().all(|(path, then)| match (then, environment.inputs.bytes(path)) {
                (Ok(then), Ok(now)) => std::ptr::eq::<[u8]>(&*then.bytes, &*now) || then.bytes == now,
                (Err(then), Err(now)) => *then == now,
                _ => false,
            })
    }

    pub fn agrees_with(&self, index: &Index) -> bool {
        let stem = &self.plan.stem;
        self.dependencies.anchors.iter().all(|(lookup, _, then)| is_same(index.find(lookup, stem), then))
            && is_same(index.citations(stem), &self.dependencies.citations)
            && is_same(index.bibliography(stem), &self.dependencies.bibliography)
    }

    /// One for each of its files.
    pub fn on_pages(&self) -> impl Iterator<Item = OnPage<'_>> {
        let Outline { fences, inline_values, params, .. } = &self.outline;
        self.plan.files().map(ChapterPlan::position).map(move |file| OnPage {
            fences: fences.iter().filter(|(own, _)| *own == file).map(|(_, index)| *index).collect(),
            inline_values: inline_values.iter().filter(|(own, _)| *own == file).map(|(_, text)| &**text).collect(),
            params: params.iter().filter(|(own, _)| *own == file).map(|(_, name)| &**name).collect(),
        })
    }

    pub fn broken_lookups(&self) -> impl Iterator<Item = (&Lookup, Span)> {
        self.dependencies.anchors.iter().filter(|(.., found)| found.is_none()).map(|(lookup, span, _)| (lookup, *span))
    }
}

fn is_same<T: PartialEq + ?Sized>(now: Option<&Arc<T>>, then: &Option<Arc<T>>) -> bool {
    now.zip(then.as_ref()).is_some_and(|(now, then)| Arc::ptr_eq(now, then)) || now == then.as_ref()
}

/// The book's own title and authors.
pub fn title_page(
    plan: &ChapterPlan,
    index: &Index,
    environment: Environment,
    diagnostics: &mut Vec<Diagnostic>,
) -> FrontMatter {
    let mut resolver = Resolver::new(plan, index, environment);
    let front = resolver.cover();
    diagnostics.append(&mut resolver.diagnostics);
    front
}

impl Resolver<'_, '_> {
    fn chapter(&mut self) -> Chapter {
        let plan = self.plan;
        let opens_part = plan.part.as_ref().map(|part| self.phrase(part));
        let (front, mut body) = match &plan.content {
            Content::Written { document, .. } => self.written(document),
            Content::Generated(appendix) => self.generated(appendix),
            Content::TitlePage => Default::default(),
        };
        self.report_open_element();
        self.place_floats(&mut body);
        let citations = self.dependencies.citations.as_ref().filter(|_| self.dependencies.bibliography.is_none());
        Chapter {
            stem: plan.stem.clone(),
            opens_part: plan.is_part_page.then(|| front.title.clone()).or(opens_part),
            number: plan.number.clone().filter(|_| plan.numbers_sections),
            is_appendix: plan.is_appendix,
            is_deck: plan.is_deck(),
            shows_contents: plan.document().is_some_and(|document| document.front.toc),
            front,
            body,
            cited: citations.map(|citations| citations.works.clone()).unwrap_or_default(),
            assets: self.assets.values().cloned().collect(),
        }
    }

    fn written(&mut self, document: &Document) -> (FrontMatter, Vec<Node>) {
        let whole = self.whole;
        let heading = title::title(document, whole.settings.is_book).filter(|title| {
            title.block.is_none()
                || self.may_be_title(title.heading)
                    && matches!(self.shown(&title.heading.attributes, title.span), Shown::Everywhere)
        });
        let title = heading.as_ref().map_or(&[][..], |title| &title.heading.text);
        if let Some(title) =
            heading.as_ref().filter(|title| title.block.is_some() || title.heading.attributes.id.is_some())
        {
            self.name_chapter(title.heading, title.span);
        }
        if whole.is_article() {
            let documents = whole.files().filter_map(ChapterPlan::document);
            self.sections.references = documents.filter_map(title::references_heading).last();
        }
        let front = self.front(document, title);
        let skipped = heading.and_then(|title| title.block).map_or(0..0, |index| index..index + 1);
        let is_ordinary = self.numbers.stage != Stage::Built && whole.is_article();
        let mut body = Vec::new();
        if !(is_ordinary && whole.is_inserted) {
            body.extend(self.blocks(&document.blocks[..skipped.start]));
            body.extend(self.blocks(&document.blocks[skipped.end..]));
        }
        for sequel in whole.sequels.iter().filter(|sequel| !(is_ordinary && sequel.is_inserted)) {
            (self.plan, self.document) = (sequel, sequel.document());
            self.sequel(&mut body);
        }
        if self.outline.slot.is_none() {
            self.add_bibliography(document, title, &mut body);
        }
        body.extend(self.works_of_notes());
        (front, body)
    }

    /// An article's first `#` is a section if the project has another title, or another file has such sections.
    fn may_be_title(&self, heading: &ast::Heading) -> bool {
        let mut later = self.plan.sequels.iter().filter(|sequel| !sequel.is_appendix).filter_map(ChapterPlan::document);
        let is_section = |block: &ast::Block| matches!(&block.kind, ast::BlockKind::Heading(h) if title::is_section(h));
        match &self.plan.settings.title {
            _ if !self.plan.is_article() => true,
            Some(title) => ast::plain_text(&parse_phrase(&title.value, title.span).0) == ast::plain_text(&heading.text),
            None => !later.any(|document| document.blocks.iter().any(is_section)),
        }
    }

    /// A further file of an article. The title in its front matter is a section's heading.
    fn sequel(&mut self, body: &mut Vec<Node>) {
        let Some(document) = self.document else { return };
        self.sections.awaits_appendix = self.plan.is_appendix;
        let is_headed = matches!(document.blocks.first().map(|block| &block.kind), Some(ast::BlockKind::Heading(_)));
        match title::title(document, true).filter(|title| title.block.is_none()) {
            Some(title) => body.push(Node { span: title.span, kind: self.heading(title.heading, title.span) }),
            None if self.plan.is_appendix && !is_headed => {
                let text = vec![ast::Inline::Text(self.word("appendix"))];
                let heading = ast::Heading { level: 1, attributes: Default::default(), text };
                body.push(Node { span: Span::NOWHERE, kind: self.heading(&heading, Span::NOWHERE) });
            }
            None => {}
        }
        body.extend(self.blocks(&document.blocks));
    }

    /// As in Pandoc, a last heading "References" gets the bibliography. An article may have that heading anywhere,
    /// and without one gets it before its appendices.
    fn add_bibliography(&mut self, document: &Document, title: &[ast::Inline], body: &mut Vec<Node>) {
        let is_headed = match document.blocks.last().map(|block| &block.kind) {
            _ if self.whole.is_article() => false,
            Some(ast::BlockKind::Heading(heading)) => heads_references(&heading.text),
            last => last.is_none() && heads_references(title),
        };
        if !is_headed && self.plan.settings.is_book && !document.is_deck {
            return;
        }
        self.outline.slot = Some(BibliographySlot::AtEnd);
        let Some(works) = self.bibliography() else { return };
        let node = |kind| Node { span: Span::NOWHERE, kind };
        if let Some(heading) = body.iter().rposition(|node| Some(node.span) == self.sections.references) {
            return body.insert(heading + 1, node(works));
        }
        let text = self.word("references");
        let heading = if document.is_deck {
            let id = free_name("references", &mut 0, |id| self.is_taken(id));
            self.slide_start(Some(id), vec![Inline::Text(text)], Vec::new())
        } else {
            self.own_heading("references", &text)
        };
        let at = end_of_main_text(body);
        body.splice(at..at, (!is_headed).then_some(heading).into_iter().chain([works]).map(node));
    }
}

/// Before the first appendix, and any page break that leads to it.
fn end_of_main_text(body: &[Node]) -> usize {
    fn holds_appendix(node: &Node) -> bool {
        match &node.kind {
            NodeKind::Heading { is_appendix, .. } => *is_appendix,
            NodeKind::Only(_, body) | NodeKind::Div { body, .. } => body.iter().any(holds_appendix),
            _ => false,
        }
    }
    let Some(first) = body.iter().position(holds_appendix) else { return body.len() };
    body[..first].iter().rposition(|node| node.kind != NodeKind::PageBreak).map_or(0, |last| last + 1)
}
