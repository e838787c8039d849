//! The costly parts of pages: formulas, listings and figures. Each distinct one is made once, in parallel, and kept
//! for as long as a chapter shows it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::listing;
use crate::book::tree::{Chapter, EquationRow, FloatContent, Inline, NodeKind};
use crate::diagnostic::Result;
use crate::exhibit::Figure;
use crate::math::Formula;
use crate::render::html::spec::HTML;
use crate::render::walk::{Item, Walk};
use crate::render::{math, svg};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum FragmentKey {
    /// Inline math has no rows.
    Math(Formula, Vec<EquationRow>),
    Listing(Option<String>, String),
    Figure(SameFigure),
}

/// Compares by address, since a figure may hold a million points.
#[derive(Clone)]
pub struct SameFigure(pub Arc<Figure>);

impl PartialEq for SameFigure {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SameFigure {}

impl Hash for SameFigure {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.0).hash(hasher);
    }
}

/// Its HTML, and its plain text for the search index.
pub type Fragment = Result<(String, String)>;

impl FragmentKey {
    fn of(item: Item) -> Option<FragmentKey> {
        match item {
            Item::Inline(Inline::Math(formula)) => Some(FragmentKey::Math(formula.value.clone(), Vec::new())),
            Item::Inline(Inline::Equation(equation)) => {
                Some(FragmentKey::Math(equation.formula.value.clone(), equation.rows.clone()))
            }
            Item::Inline(_) => None,
            Item::Node(node) => match &node.kind {
                NodeKind::Listing { language, code } => Some(FragmentKey::Listing(language.clone(), code.clone())),
                NodeKind::Float(float) => match &float.content {
                    FloatContent::Figure(figure) => Some(FragmentKey::Figure(SameFigure(figure.clone()))),
                    _ => None,
                },
                _ => None,
            },
        }
    }

    fn make(&self) -> Arc<Fragment> {
        Arc::new(match self {
            FragmentKey::Math(formula, rows) => math::html(formula, rows),
            FragmentKey::Listing(language, code) => Ok((listing::html(language.as_deref(), code), code.clone())),
            FragmentKey::Figure(figure) => Ok((svg::draw(&figure.0, svg::Medium::Web), String::new())),
        })
    }
}

#[derive(Default)]
pub struct Fragments {
    made: FxHashMap<FragmentKey, Arc<Fragment>>,
}

impl Fragments {
    /// Makes what these chapters show and is not yet made.
    pub fn prepare<'a>(&mut self, chapters: impl Iterator<Item = &'a Chapter>) {
        let mut missing = FxHashSet::default();
        let visit = |item| missing.extend(FragmentKey::of(item).filter(|key| !self.made.contains_key(key)));
        let mut walk = Walk { format: HTML, visit };
        chapters.for_each(|chapter| walk.chapter(chapter));
        self.made.par_extend(missing.into_par_iter().map(|key| {
            let fragment = key.make();
            (key, fragment)
        }));
    }

    pub fn foresee(&mut self, formula: &Formula) {
        self.made.entry(FragmentKey::Math(formula.clone(), Vec::new())).or_insert_with_key(FragmentKey::make);
    }

    pub fn get(&self, key: &FragmentKey) -> Arc<Fragment> {
        self.made.get(key).cloned().unwrap_or_else(|| key.make())
    }

    /// Drops what nothing else holds.
    pub fn sweep(&mut self) {
        self.made.retain(|_, fragment| Arc::strong_count(fragment) > 1);
    }

    pub fn has_math(&self) -> bool {
        self.made.keys().any(|key| matches!(key, FragmentKey::Math(..)))
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.made.len()
    }
}
