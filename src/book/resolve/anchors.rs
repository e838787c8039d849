//! Giving things ids and numbers, and referring to them.

use std::sync::Arc;

use super::resolver::Resolver;
use crate::book::index::{Anchor, Definition, Label, Lookup, repeated};

use crate::book::tree::{Inline, Inlines, Target};
use crate::diagnostic::{Span, Spanned};
use crate::document::ast::ReferenceForm;
use crate::document::labels::{self, LabelKind};

impl Resolver<'_, '_> {
    pub(super) fn anchor_here(&self, id: Option<&str>, label: Option<Label>) -> Anchor {
        Anchor { stem: self.plan.stem.clone(), id: id.map(String::from), label, formats: self.formats.clone() }
    }

    /// The same id in other formats alone, with which this one shares its number.
    fn twin(&self, id: &str) -> Option<&Anchor> {
        let anchor = &*self.outline.anchors.get(id)?.anchor;
        Some(anchor).filter(|anchor| !anchor.formats.overlaps(&self.formats))
    }

    pub(super) fn define(&mut self, id: &Spanned<String>, mut anchor: Anchor) {
        if let Some(twin) = self.twin(&id.value) {
            anchor.formats = twin.formats.iter().chain(anchor.formats.iter()).collect();
        } else if let Some(first) = self.outline.anchors.get(&id.value) {
            return self.report(repeated(&id.value, id.span, first.span));
        }
        let is_equation = matches!(&anchor.label, Some(Label::Numbered { noun, .. }) if *noun == self.word("equation"));
        let is_written = self.document.is_some_and(|document| document.ids.contains(&id.value));
        let is_section = labels::kind_of(&id.value) == Some(labels::SECTION);
        let is_book_wide = is_equation
            || anchor.label.is_some() && labels::kind_of(&id.value).is_some() && (is_written || !is_section);
        let definition = Definition { anchor: Arc::new(anchor), span: id.span, is_book_wide };
        Arc::make_mut(&mut self.outline.anchors).insert(id.value.clone(), definition);
    }

    /// An id that links can reach, but that has no number.
    pub(super) fn define_anchor(&mut self, id: &str, span: Span) {
        self.define(&Spanned::new(id.into(), span), self.anchor_here(Some(id), None));
    }

    /// The ids in raw HTML, which only the formats that take it have.
    pub(super) fn anchors_in_html(&mut self, html: &str, span: Span) {
        for sign in [" id=", "<a name="] {
            for (at, _) in html.match_indices(sign) {
                let id = html[at + sign.len()..].trim_start_matches(['"', '\'']).split(['"', '\'', ' ', '>']).next();
                if let Some(id) = id.filter(|id| !self.outline.anchors.contains_key(*id)) {
                    self.define(
                        &Spanned::new(id.into(), span),
                        Anchor { formats: self.formats.taking("html"), ..self.anchor_here(Some(id), None) },
                    );
                }
            }
        }
    }

    pub(super) fn is_taken(&self, id: &str) -> bool {
        let mut documents = self.whole.files().filter_map(|file| file.document());
        self.outline.anchors.contains_key(id) || documents.any(|document| document.ids.contains(id))
    }

    /// The next number of its kind, as in "2.1".
    pub(super) fn next_number(&mut self, kind: &LabelKind, id: Option<&str>, span: Span) -> String {
        if let Some(Anchor { label: Some(Label::Numbered { number, .. }), .. }) = id.and_then(|id| self.twin(id)) {
            return number.clone();
        }
        let counter = match &self.plan.settings.shared_counter[..] {
            sharing @ [first, ..] if sharing.contains(&kind) => first.prefix,
            _ => kind.prefix,
        };
        let count = self.counts.entry(counter).or_default();
        *count += 1;
        let chapter = self.plan.number.as_ref().map(|chapter| format!("{chapter}."));
        let in_order = format!("{}{count}", chapter.clone().or(self.sections.appendix()).unwrap_or_default());
        self.numbers.name(counter, id, span, in_order, chapter.unwrap_or_default())
    }

    pub(super) fn label(&self, kind: &LabelKind, number: &str) -> Option<Label> {
        Some(Label::Numbered { noun: self.word(kind.noun), number: number.into() })
    }

    /// Numbers something, defines its id if it has one, and gives its name, as in "Table 2.1".
    pub(super) fn enumerate(&mut self, kind: &LabelKind, id: Option<&Spanned<String>>, span: Span) -> String {
        let number = self.next_number(kind, id.map(|id| id.value.as_str()), span);
        if let Some(id) = id {
            self.define(id, self.anchor_here(Some(&id.value), self.label(kind, &number)));
        }
        format!("{} {number}", self.word(kind.noun))
    }

    pub(super) fn find(&mut self, lookup: Lookup, span: Span) -> Option<Arc<Anchor>> {
        let found = self.index.find(&lookup, &self.plan.stem).cloned();
        self.dependencies.anchors.push((lookup, span, found.clone()));
        found
    }

    /// What a reference says, and where it leads.
    pub(super) fn reference_text(
        &mut self,
        id: &Spanned<String>,
        form: ReferenceForm,
    ) -> (String, Option<Arc<Anchor>>) {
        let anchor = self.find(Lookup::Label(id.value.clone()), id.span);
        let text = match (anchor.as_ref().and_then(|anchor| anchor.label.as_ref()), form) {
            (Some(Label::Numbered { noun, number }), ReferenceForm::Named) => format!("{noun}\u{a0}{number}"),
            (Some(Label::Numbered { number, .. }), ReferenceForm::Parenthesised) => format!("({number})"),
            (Some(Label::Numbered { number: text, .. } | Label::Titled(text)), _) => text.clone(),
            (None, _) => format!("?{}", id.value),
        };
        (text, anchor)
    }

    /// Text that leads to `anchor`, in the formats that have it.
    pub(super) fn link_to(&self, anchor: Option<&Anchor>, text: Inlines) -> Inlines {
        let Some(anchor) = anchor else { return text };
        let link = |text| Inline::Link(Target::Anchor { stem: anchor.stem.clone(), id: anchor.id.clone() }, text);
        let without = self.formats.filter(|format| !anchor.formats.contains(format.name));
        if without.is_empty() {
            return vec![link(text)];
        }
        vec![Inline::Only(anchor.formats.clone(), vec![link(text.clone())]), Inline::Only(without, text)]
    }
}
