//! A value as typed, and the names that stand for other values in it.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{FileId, Span};
use crate::project::{Params, fingerprint};

/// A value of any shape.
#[derive(Clone, Debug)]
pub struct Field {
    pub span: Span,
    body: Arc<str>,
    pub(super) layout: Layout,
    /// The names that stand for other values in it.
    bindings: Option<Bindings>,
    pub(super) params: Option<Arc<Params>>,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub name: String,
    /// What headings and models' names call the value.
    pub label: String,
    /// Whether the author gave that label, or it is the value as typed.
    pub is_labelled: bool,
    pub value: Field,
    /// Whether the name stands in the model's formula, and in its title. Either shows the value in a table.
    pub is_in_formula: bool,
    pub is_in_title: bool,
}

pub type Bindings = Arc<[Binding]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// After its key, or inside brackets: only brackets can give it a shape.
    Inline,
    /// On lines of its own, or after a `- `.
    Indented,
    /// Under `|`.
    Literal,
    /// Under `>`.
    Folded,
}

impl Field {
    pub(super) fn whole(body: &str) -> Field {
        Field { span: Span::new(FileId::BLOCK, 0..body.len()), layout: Layout::Indented, ..Field::inline(body) }
    }

    /// A value that stands nowhere in the source, such as a key's default.
    pub fn inline(text: &str) -> Field {
        Field {
            span: Span::new(FileId::NOWHERE, 0..text.len()),
            body: text.into(),
            layout: Layout::Inline,
            bindings: None,
            params: None,
        }
    }

    /// The same value for use in another block, where its errors have no place.
    pub fn detached(self) -> Field {
        let detach = |binding: &Binding| Binding { value: binding.value.clone().detached(), ..binding.clone() };
        let bindings = self.bindings.as_ref().map(|bindings| bindings.iter().map(detach).collect());
        Field { span: Span { file: FileId::NOWHERE, ..self.span }, bindings, ..self }
    }

    /// The same value, to be read with each of these names replaced. [`Field::source`] stays as typed.
    pub fn bound(&self, bindings: &Bindings) -> Field {
        if let Some(whole) = bindings.iter().find(|binding| binding.name == self.source()) {
            return whole.value.clone();
        }
        let all = match &self.bindings {
            Some(known) => known.iter().chain(bindings.iter()).cloned().collect(),
            None => bindings.clone(),
        };
        Field { bindings: Some(all).filter(|all| !all.is_empty()), ..self.clone() }
    }

    pub(super) fn bindings(&self) -> &[Binding] {
        self.bindings.as_deref().unwrap_or_default()
    }

    /// The value at a range of the body, less the white space around it.
    pub(super) fn part(&self, range: Range<usize>, layout: Layout) -> Field {
        let text = &self.body[range.clone()];
        let start = range.start + if text.trim().is_empty() { 0 } else { text.len() - text.trim_start().len() };
        let span = Span::new(self.span.file, start..start + text.trim().len());
        Field { span, layout, ..self.clone() }
    }

    pub(super) fn body(&self) -> &str {
        &self.body
    }

    /// Exactly as typed.
    pub fn source(&self) -> &str {
        &self.body[self.span.range()]
    }

    /// Of its source, and of the parameters that stand in it.
    pub fn fingerprint(&self) -> u64 {
        fingerprint((self.source(), self.params.as_ref().map(|params| params.fingerprint_in(self.source()))))
    }

    /// The source with whole-line comments turned into spaces, so that offsets hold.
    pub(super) fn without_comments(&self) -> String {
        let mut lines = self.source().split_inclusive('\n');
        let mut text = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            if !self.is_verbatim() && line.trim_start().starts_with('#') {
                text.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
            } else {
                text.push_str(line);
            }
        }
        text
    }

    pub(super) fn is_verbatim(&self) -> bool {
        matches!(self.layout, Layout::Literal | Layout::Folded)
    }
}
