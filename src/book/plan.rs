//! What the project's settings decide about each chapter, before its text is read.

use std::sync::Arc;

use bytes::Bytes;

use super::appendix::Appendix;
use super::formats::BuildFormats;
use super::macros::{StartingMacros, article_files};
use super::manuscript::Manuscript;
use super::naming::{SUPPLEMENT, free_name, letters};
use super::title::{Title, title};
use super::tree::{Chapter, FrontMatter, Inline, Node, NodeKind, Reference};
use crate::diagnostic::{At, Code, Diagnostic, Result, Span, Spanned};
use crate::document::labels::{self, LabelKind};
use crate::document::{Document, ignored_in_project};
use crate::engine::BlockOutput;
use crate::math::Macros;
use crate::project::{Config, ContentsEntry, Credits, InputPath, Inputs, Metadata, Placement};
use crate::words::Words;
use crate::words::book::{APPENDICES, REFERENCES};

/// What all chapters share.
#[derive(PartialEq)]
pub struct Settings {
    pub is_book: bool,
    pub is_lone: bool,
    pub name: String,
    pub lang: String,
    pub words: Words,
    pub formats: BuildFormats,
    pub profile: Option<String>,
    pub default_profiles: Vec<String>,
    /// The declared ones.
    pub profiles: Vec<String>,
    /// The kinds of theorem that are numbered in one series.
    pub shared_counter: Vec<&'static LabelKind>,
    pub title: Option<Spanned<String>>,
    pub subtitle: Option<Spanned<String>>,
    /// Anonymous if any file asks for it.
    pub credits: Credits,
    pub summary: Option<Spanned<String>>,
    pub floats: Placement,
    pub date: Option<String>,
    pub metadata: Arc<Metadata>,
    pub paths: Vec<InputPath>,
    /// The name of each one's page.
    pub stems: Vec<String>,
    /// How many of the first paths make up an article.
    pub article_files: usize,
}

impl Settings {
    /// The stem of the page that shows the source with this stem.
    pub fn page_of(&self, stem: &str) -> Option<&str> {
        let position = self.stems.iter().position(|own| own == stem)?;
        Some(&self.stems[if position < self.article_files { 0 } else { position }])
    }
}

#[derive(Clone)]
pub enum Content {
    Written {
        /// Its index among the documents.
        position: usize,
        document: Arc<Document>,
        outputs: Vec<Arc<BlockOutput>>,
    },
    Generated(Arc<Appendix>),
    TitlePage,
}

impl PartialEq for Content {
    fn eq(&self, other: &Content) -> bool {
        match (self, other) {
            (
                Content::Written { position, document, outputs },
                Content::Written { position: at, document: text, outputs: results },
            ) => {
                position == at
                    && Arc::ptr_eq(document, text)
                    && outputs.iter().map(Arc::as_ptr).eq(results.iter().map(Arc::as_ptr))
            }
            (Content::Generated(own), Content::Generated(other)) => own == other,
            _ => false,
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct ChapterPlan {
    pub settings: Arc<Settings>,
    pub content: Content,
    pub stem: String,
    pub part: Option<Spanned<String>>,
    /// "3" or "A", which the numbers of its tables and theorems start with.
    pub number: Option<String>,
    /// Whether its title is that of a part.
    pub is_part_page: bool,
    pub is_appendix: bool,
    /// Whether the chapter and its sections show their numbers.
    pub numbers_sections: bool,
    /// Whether it is a file that the profile puts between the ordinary ones.
    pub is_inserted: bool,
    pub macros: Macros,
    /// The other files of an article, whose text runs on from this one's.
    pub sequels: Vec<ChapterPlan>,
}

impl ChapterPlan {
    pub fn document(&self) -> Option<&Document> {
        if let Content::Written { document, .. } = &self.content { Some(document) } else { None }
    }

    /// Its document's index among all.
    pub fn position(&self) -> Option<usize> {
        if let Content::Written { position, .. } = self.content { Some(position) } else { None }
    }

    /// Itself and its sequels.
    pub fn files(&self) -> impl Iterator<Item = &ChapterPlan> {
        std::iter::once(self).chain(&self.sequels)
    }

    /// Whether it is the text of an article.
    pub fn is_article(&self) -> bool {
        self.position().is_some_and(|position| position < self.settings.article_files)
    }

    pub fn is_deck(&self) -> bool {
        matches!(&self.content, Content::Written { document, .. } if document.is_deck)
    }
}

pub struct Planner<'a> {
    pub settings: Arc<Settings>,
    macros: &'a StartingMacros,
    numbers_sections: bool,
    chapters: usize,
    appendices: usize,
    has_appendices: bool,
}

/// The project's `lang`, or else its first chapter's.
pub fn language(config: &Config, documents: &[Arc<Document>]) -> String {
    config.lang.clone().or_else(|| documents.first()?.front.lang.clone()).unwrap_or_else(|| "en".into())
}

impl<'a> Planner<'a> {
    pub fn new(
        &Manuscript { config, documents, macros, results, inputs, formats, profile, .. }: &Manuscript<'a, '_>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Planner<'a> {
        let is_anonymous = documents.iter().map(|document| document.front.credits.is_anonymous).max().flatten();
        let settings = Settings {
            is_book: config.is_book,
            is_lone: config.is_lone,
            article_files: article_files(config, documents),
            name: config.name.clone(),
            lang: language(config, documents),
            words: results.words().clone(),
            formats: formats.clone(),
            profile: profile.map(String::from),
            default_profiles: config.default_profiles.clone(),
            profiles: results.parameters.profiles.clone(),
            shared_counter: shared_counter(config, documents, diagnostics),
            title: config.title.clone(),
            subtitle: config.subtitle.clone(),
            credits: config.credits.or(&Credits { is_anonymous, ..Credits::default() }),
            summary: config.summary.clone(),
            floats: super::layout::settings(config, documents).floats.unwrap_or_default(),
            date: config.date.clone(),
            metadata: config.metadata.clone(),
            stems: documents.iter().map(|document| document.stem.clone()).collect(),
            paths: documents.iter().map(|document| document.path.clone()).collect(),
        };
        let is_lone_deck = config.is_lone && documents.iter().all(|document| document.is_deck);
        diagnostics.extend(ignored_in_project(&config.metadata, is_lone_deck, inputs));
        let numbers_sections = config.number_sections.unwrap_or(!config.is_lone);
        Planner {
            settings: Arc::new(settings),
            macros,
            numbers_sections,
            chapters: 0,
            appendices: 0,
            has_appendices: false,
        }
    }

    pub fn chapters(&mut self, &Manuscript { config, documents, results, .. }: &Manuscript) -> Vec<ChapterPlan> {
        let mut plans: Vec<ChapterPlan> = Vec::new();
        let mut part = None;
        for entry in &config.contents {
            if let ContentsEntry::Part(title) = entry {
                part = Some(title.clone());
                continue;
            }
            let position = plans.len();
            let Some(document) = documents.get(position) else { break };
            let content =
                Content::Written { position, document: document.clone(), outputs: results.outputs(position).to_vec() };
            let is_unnumbered = |title: Title| title.heading.attributes.has("unnumbered");
            let is_part_page = config.part_pages.contains(&document.path);
            let opts_out = is_part_page || self.numbers_sections && document.front.number_sections == Some(false);
            let is_numbered =
                !opts_out && !document.is_deck && !title(document, config.is_book).is_some_and(is_unnumbered);
            let inserted = config.inserted.iter().position(|path| *path == document.path);
            let mut plan = self.next(
                content,
                document.stem.clone(),
                matches!(entry, ContentsEntry::Appendix(_)),
                is_numbered && inserted.is_none(),
            );
            if let Some(position) = inserted.filter(|_| is_numbered && config.is_book) {
                plan.number = Some(format!("{SUPPLEMENT}{}", position + 1));
            }
            plan.is_inserted = inserted.is_some();
            plan.part = part.take().or(plan.part);
            plan.is_part_page = is_part_page;
            // "Section 2" needs a heading that shows a 2.
            let is_needed = config.is_lone && document.refers_to_sections;
            plan.numbers_sections =
                !document.is_deck && document.front.number_sections.unwrap_or(self.numbers_sections || is_needed);
            plan.macros = self.macros.by_document[position].clone();
            // An article's numbering is that of its first file.
            if let Some(first) = plans.first().filter(|_| plan.is_article()) {
                plan.stem = first.stem.clone();
                plan.numbers_sections = document.front.number_sections.unwrap_or(first.numbers_sections);
            }
            plans.push(plan);
        }
        if self.settings.article_files > 1 {
            plans[0].sequels = plans.drain(1..self.settings.article_files).collect();
        }
        plans
    }

    pub fn generated(&mut self, appendix: Appendix) -> ChapterPlan {
        let stem = self.free_stem(&appendix.stem);
        let plan = self.next(Content::Generated(Arc::new(appendix)), stem, true, true);
        ChapterPlan { numbers_sections: plan.numbers_sections && self.settings.is_book, ..plan }
    }

    pub fn title_page(&self) -> ChapterPlan {
        self.unnumbered(Content::TitlePage, String::new())
    }

    /// The chapter that ends a book in which nothing says where the bibliography goes.
    pub fn references(&self, works: &[Reference]) -> Chapter {
        let title = vec![Inline::Text(self.settings.words.get(REFERENCES).into())];
        Chapter {
            stem: self.free_stem("references"),
            front: FrontMatter { title, ..FrontMatter::default() },
            body: vec![Node { span: Span::NOWHERE, kind: NodeKind::Bibliography(works.to_vec()) }],
            ..Chapter::default()
        }
    }

    fn unnumbered(&self, content: Content, stem: String) -> ChapterPlan {
        let (settings, macros, numbers_sections) =
            (self.settings.clone(), self.macros.of_project.clone(), self.numbers_sections);
        ChapterPlan {
            settings,
            content,
            stem,
            part: None,
            number: None,
            is_part_page: false,
            is_appendix: false,
            numbers_sections,
            macros,
            is_inserted: false,
            sequels: Vec::new(),
        }
    }

    /// The plan of the next chapter or appendix, which takes the next number or letter.
    fn next(&mut self, content: Content, stem: String, is_appendix: bool, is_numbered: bool) -> ChapterPlan {
        let mut plan = ChapterPlan { is_appendix, ..self.unnumbered(content, stem) };
        if !self.settings.is_book {
            return plan;
        }
        if is_appendix && !std::mem::replace(&mut self.has_appendices, true) {
            plan.part = Some(Spanned::new(self.settings.words.get(APPENDICES).into(), Span::NOWHERE));
        }
        if is_numbered {
            let count = if is_appendix { &mut self.appendices } else { &mut self.chapters };
            *count += 1;
            plan.number = Some(if is_appendix { letters(*count).to_uppercase() } else { count.to_string() });
        }
        plan
    }

    fn free_stem(&self, wanted: &str) -> String {
        free_name(wanted, &mut 0, |stem| self.settings.stems.iter().any(|own| own.eq_ignore_ascii_case(stem)))
    }
}

/// The project's, or else the first that a front matter has.
fn shared_counter(
    config: &Config,
    documents: &[Arc<Document>],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<&'static LabelKind> {
    let mut lists = [&config.shared_counter].into_iter().chain(documents.iter().map(|it| &it.front.shared_counter));
    let names = lists.find(|names| !names.is_empty()).into_iter().flatten();
    names.filter_map(|name| labels::theorem_kind(name).map_err(|error| diagnostics.push(error)).ok()).collect()
}

/// The project's own font files.
pub fn fonts(config: &Config, inputs: &Inputs, diagnostics: &mut Vec<Diagnostic>) -> Vec<Spanned<Bytes>> {
    let read = |path: &Spanned<InputPath>| -> Result<Vec<Spanned<Bytes>>> {
        let mut files = inputs.list(&path.value)?;
        files.retain(|file| *file == path.value || matches!(file.extension().as_str(), "ttf" | "otf" | "ttc" | "otc"));
        if files.is_empty() {
            let error = Code::File.error(format!("there is no font at `{}`", path.value.as_str()));
            return Err(error.hint("name a .ttf, .otf or .ttc file, or a folder of them"));
        }
        files.iter().map(|file| Ok(Spanned::new(inputs.bytes(file)?, path.span))).collect()
    };
    config
        .fonts
        .iter()
        .flat_map(|path| read(path).at(path.span).map_err(|error| diagnostics.push(error)).unwrap_or_default())
        .collect()
}

/// The project's `reference_doc`, or else the first in any front matter.
pub fn reference_doc(config: &Config, documents: &[Arc<Document>], inputs: &Inputs) -> Option<Spanned<Result<Bytes>>> {
    let own = documents.iter().filter_map(|document| document.front.reference_doc.as_ref());
    let written = config.reference_doc.iter().chain(own).next()?;
    Some(Spanned::new(inputs.resolve_link(written).and_then(|path| inputs.bytes(&path)), written.span))
}
