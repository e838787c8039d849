//! The compiled templates, and an outline in their words.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use minijinja::value::Serde;
use minijinja::{Environment, State, context};
use serde::Deserialize;

use super::amounts::Style;
use super::model::ModelView;
use super::speech::{Rendered, note, say};
use super::viewer::{Viewer, emphasis};
use crate::control::locked;
use crate::diagnostic::Result;
use crate::interpret::choose::Repertoire;
use crate::interpret::claim::{ASIDE, Rank};
use crate::interpret::outline::{Outline, Paragraph};
use crate::interpret::statement::{Kind, Paragraphs};
use crate::interpret::variables::ModelVariables;
use crate::project::Templates;

const SENTENCES: &str = "prose/sentences.jinja";
const STYLE: &str = "prose/style.jinja";

/// The length of a default interpretation.
const MOST_WORDS: usize = 110;

struct Compiled {
    fingerprint: u64,
    environment: Environment<'static>,
    style: Style,
}

pub struct Prose<'a> {
    templates: &'a Templates,
    compiled: Arc<Compiled>,
}

impl Compiled {
    /// Compiles the templates once, and again only when a project's own change.
    fn shared(templates: &Templates) -> Rendered<Arc<Compiled>> {
        static LATEST: Mutex<Option<Arc<Compiled>>> = Mutex::new(None);
        let fingerprint = templates.fingerprint("prose/");
        let mut latest = locked(&LATEST);
        if let Some(compiled) = latest.as_ref().filter(|compiled| compiled.fingerprint == fingerprint) {
            return Ok(compiled.clone());
        }
        let mut environment = templates.environment();
        environment.add_function("emphasis", emphasis);
        let style = environment.get_template(STYLE)?.render_captured(())?.state().lookup("style").unwrap_or_default();
        let style = Style::deserialize(style).map_err(|error| {
            minijinja::Error::new(error.kind(), format!("`style` in {STYLE}: {}", error.detail().unwrap_or_default()))
        })?;
        Ok(latest.insert(Arc::new(Compiled { fingerprint, environment, style })).clone())
    }
}

impl<'a> Prose<'a> {
    pub fn of(templates: &'a Templates) -> Result<Prose<'a>> {
        Ok(Prose { templates, compiled: templates.run("prose", || Compiled::shared(templates))? })
    }

    /// A project's own sentences get the plain comparisons in place of those that they have no macro for.
    pub fn repertoire(&self) -> Repertoire {
        let has = |name: &str| {
            self.templates.source(SENTENCES).is_none()
                || self.with_macros(&ModelView::default(), |state| Ok(state.lookup(name).is_some())).unwrap_or(false)
        };
        Repertoire { jump: has("jump"), periods: has("periods") }
    }

    pub(super) fn viewer<'v>(&'v self, variables: &'v ModelVariables) -> Viewer<'v> {
        Viewer { variables, style: &self.compiled.style, glossary: RefCell::default() }
    }

    pub(super) fn with_macros<T>(&self, model: &ModelView, speak: impl FnOnce(&mut State) -> Rendered<T>) -> Result<T> {
        self.with_macros_of(SENTENCES, model, speak)
    }

    pub(super) fn with_macros_of<T>(
        &self,
        template: &str,
        model: &ModelView,
        speak: impl FnOnce(&mut State) -> Rendered<T>,
    ) -> Result<T> {
        let context = context! { model => Serde(model) };
        self.templates.run("prose", || {
            let mut rendered = self.compiled.environment.get_template(template)?.render_captured(context)?;
            rendered.with_state_mut(|state| speak(state))
        })
    }

    /// A brief one is a single paragraph, cut from its least important end until it is short enough.
    pub fn paragraphs(&self, outline: &Outline, is_brief: bool) -> Result<Paragraphs> {
        let viewer = self.viewer(outline.variables);
        let model = viewer.model(outline);
        let glossary = viewer.glossary.take();
        self.with_macros(&model, |state| {
            let mut paragraphs = Vec::new();
            for rank in outline.ranks() {
                viewer.glossary.replace(glossary.clone());
                paragraphs = word(&viewer, &outline.paragraphs(rank), rank, state)?;
                if !is_brief {
                    return Ok(paragraphs);
                }
                if paragraphs.iter().flatten().map(|it| it.text.split(' ').count()).sum::<usize>() <= MOST_WORDS {
                    break;
                }
            }
            Ok(Vec::from_iter(Some(paragraphs.concat()).filter(|statements| !statements.is_empty())))
        })
    }

    /// The outline's numbers, without notes.
    pub fn sentence(&self, outline: &Outline) -> Result<String> {
        let statements = self.paragraphs(outline, false)?.concat();
        let texts = statements.iter().filter(|it| it.kind != Kind::Note).map(|it| it.text.as_str());
        Ok(texts.collect::<Vec<_>>().join(" "))
    }
}

fn word(viewer: &Viewer, outline: &[Paragraph], rank: Rank, state: &mut State) -> Rendered<Paragraphs> {
    let first = outline.iter().position(|paragraph| paragraph.findings.iter().any(|(claim, _)| claim.compares()));
    let worded = outline.iter().enumerate().map(|(nth, part)| viewer.paragraph(part, Some(nth) == first, state));
    let mut paragraphs = worded.collect::<Rendered<Paragraphs>>()?;
    paragraphs.retain(|statements| !statements.is_empty());
    let is_said = |name: &str| paragraphs.iter().flatten().any(|statement| statement.text.contains(name));
    let glossary = Vec::from_iter(viewer.glossary.take().into_iter().filter(|(name, _)| is_said(name)));
    if !glossary.is_empty() && rank >= ASIDE {
        let text = say(state, "glossary", glossary)?;
        paragraphs.extend((!text.is_empty()).then(|| vec![note(&text)]));
    }
    Ok(paragraphs)
}
