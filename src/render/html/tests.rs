//! What the cache keeps between builds, and what it lets go.

use super::*;
use crate::book::tree::{Node, NodeKind};
use crate::diagnostic::{FileId, Span, Spanned};
use crate::math::{Macros, prepare};

fn chapter(stem: &str, title: &str, formulas: &[&str]) -> Arc<Chapter> {
    let formula = |(position, tex): (usize, &&str)| {
        let span = Span::new(FileId(0), position..position + 1);
        Inline::Math(Spanned::new(prepare(tex, span, false, &mut Macros::default()).unwrap().formula.unwrap(), span))
    };
    let paragraph = NodeKind::Paragraph(formulas.iter().enumerate().map(formula).collect());
    let front = FrontMatter { title: vec![Inline::Text(title.into())], ..FrontMatter::default() };
    let body = vec![Node { span: Span::NOWHERE, kind: paragraph }];
    Arc::new(Chapter { stem: stem.into(), front, body, ..Chapter::default() })
}

fn render(cache: &mut Cache, chapters: &[&Arc<Chapter>]) -> (Vec<OutputFile>, Vec<Diagnostic>) {
    let book = Book {
        name: "book".into(),
        is_article: false,
        front: FrontMatter::default(),
        lang: "en".into(),
        words: Default::default(),
        paper: None,
        layout: Default::default(),
        formats: Default::default(),
        chapters: chapters.iter().copied().cloned().collect(),
        decks: Vec::new(),
        reference_doc: None,
        works: Vec::new(),
        fonts: Vec::new(),
    };
    let mut diagnostics = Vec::new();
    (cache.site_files(&book, &Templates::default(), &mut diagnostics), diagnostics)
}

#[test]
fn an_edit_gives_new_buffers_to_its_chapter_alone() {
    let (mut cache, one) = (Cache::default(), chapter("one", "One", &["a"]));
    let (before, _) = render(&mut cache, &[&one, &chapter("two", "Two", &["b"])]);
    let content = cache.contents["one"].clone();
    let (after, _) = render(&mut cache, &[&one, &chapter("two", "Two", &["c"])]);
    let changed = before.iter().zip(&after).filter(|(old, new)| old.bytes.as_ptr() != new.bytes.as_ptr());
    assert_eq!(changed.map(|(_, new)| &new.path).collect::<Vec<_>>(), ["assets/search/two.js", "two.html"]);
    assert!(Arc::ptr_eq(&content, &cache.contents["one"]));
}

#[test]
fn a_rebuild_equals_a_clean_build() {
    let [one, retitled] = ["One", "First"].map(|title| chapter("one", title, &["a"]));
    let (broken, index) = (chapter("two", "Two", &["a", "x^2^3"]), chapter("index", "Home", &[]));
    let mut cache = Cache::default();
    let books: [&[_]; 7] = [
        &[&one, &broken],
        &[&one, &broken],
        &[&retitled, &broken],
        &[&broken, &retitled],
        &[&index, &one],
        &[&one],
        &[&index],
    ];
    for chapters in books {
        let rebuilt = render(&mut cache, chapters);
        assert_eq!(rebuilt.1.len(), usize::from(chapters.contains(&&broken)));
        assert!(rebuilt == render(&mut Cache::default(), chapters));
    }
}

#[test]
fn only_the_formulas_still_shown_are_kept() {
    let mut cache = Cache::default();
    for edit in 0..20 {
        render(&mut cache, &[&chapter("one", "One", &["x", "x", &edit.to_string()])]);
        assert_eq!(cache.fragments.len(), 2);
    }
}

#[test]
fn a_formula_that_is_foreseen_and_never_shown_leaves_no_trace() {
    let (mut cache, prose) = (Cache::default(), chapter("one", "One", &[]));
    cache.foresee(&prepare("x", Span::NOWHERE, false, &mut Macros::default()).unwrap().formula.unwrap());
    assert_eq!(cache.fragments.len(), 1);
    assert!(render(&mut cache, &[&prose]) == render(&mut Cache::default(), &[&prose]));
}
