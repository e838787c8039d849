//! Errors for the references and citations that lead nowhere.

use super::cite;
use super::index::{Index, Lookup};
use super::resolve::ResolvedChapter;
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::document::labels;

/// Suggestions take a search each, and nobody reads more than these.
const MOST_SUGGESTIONS: usize = 100;

impl Index {
    /// A cached chapter cannot keep these errors, because a suggestion depends on the whole book.
    pub fn report_broken(
        &self,
        resolved_chapters: &[ResolvedChapter],
        works: &cite::Cache,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        // How many names each error may search: all of them at first, and then none.
        let mut suggestions = std::iter::repeat_n(usize::MAX, MOST_SUGGESTIONS);
        for resolved in resolved_chapters {
            for (lookup, span) in resolved.broken_lookups() {
                diagnostics.push(self.broken(lookup, &resolved.plan.stem, suggestions.next().unwrap_or(0)).at(span));
            }
            for (key, in_brackets) in resolved.outline.keys.iter().filter(|(key, _)| works.lacks(&key.value)) {
                let searched = suggestions.next().unwrap_or(0);
                let diagnostic = match nearest(
                    &key.value,
                    self.labels().filter(|id| labels::kind_of(id).is_some()).take(searched),
                ) {
                    Some(label) => self
                        .broken(&Lookup::Label(key.value.clone()), &resolved.plan.stem, searched)
                        .hint(format!("write `@{label}`")),
                    None => works.unknown(&key.value, *in_brackets, searched),
                };
                diagnostics.push(diagnostic.at(key.span));
            }
        }
    }

    fn labels(&self) -> impl Iterator<Item = &str> {
        self.anchors.iter().filter(|(_, definition)| definition.anchor.label.is_some()).map(|(id, _)| id.as_str())
    }

    fn broken(&self, lookup: &Lookup, from: &str, searched: usize) -> Diagnostic {
        match lookup {
            Lookup::Label(id) => match self.anchors.get(id) {
                Some(definition) => Code::Reference
                    .error(format!("`{id}` has no number to refer to"))
                    .related(definition.span, "defined here")
                    .hint(format!("link to it instead, as in `[text](#{id})`")),
                None => {
                    let kind = labels::kind_of(id);
                    let near = nearest(id, self.labels().take(searched));
                    let alike =
                        self.labels().take(searched).filter(|other| kind.is_none() || labels::kind_of(other) == kind);
                    let error = Code::Reference.error(format!("nothing has the label `{id}`"));
                    let error = error.suggest(id, near.map_or_else(|| alike.collect(), |near| vec![near]));
                    if near.is_some() {
                        error
                    } else {
                        error.hint(format!("label something with `{{#{id}}}`, or a block with `label: {id}`"))
                    }
                }
            },
            Lookup::HtmlAnchor { stem, id } => {
                let error = self.broken(&Lookup::Anchor { stem: Some(stem.clone()), id: id.clone() }, from, searched);
                Code::DeadLink.warning(error.message)
            }
            Lookup::Anchor { stem, id } => {
                let known =
                    self.chapters.get(stem.as_deref().unwrap_or(from)).into_iter().flat_map(|anchors| anchors.keys());
                let within = stem.as_ref().map(|stem| format!(" in the chapter `{stem}`")).unwrap_or_default();
                Code::Reference.error(format!("nothing{within} has the id `{id}`")).suggest(id, known.take(searched))
            }
        }
    }
}
