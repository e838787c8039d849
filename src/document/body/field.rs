//! A value as typed, and the shapes it can be asked to take.

use std::ops::Range;
use std::sync::Arc;

use super::binding::{Binding, Bindings, replace_words};
use super::{Map, flow, indented};
use crate::diagnostic::{Code, FileId, Result, Span, Spanned};
use crate::project::{Params, fingerprint};

/// A value of any shape.
#[derive(Clone, Debug)]
pub struct Field {
    pub span: Span,
    body: Arc<str>,
    layout: Layout,
    /// The names that stand for other values in it.
    bindings: Option<Bindings>,
    pub(super) params: Option<Arc<Params>>,
}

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

    fn is_verbatim(&self) -> bool {
        matches!(self.layout, Layout::Literal | Layout::Folded)
    }

    /// Less any quotes around the whole, and with the values of any bound names.
    pub fn text(&self) -> Result<Spanned<String>> {
        let typed = self.typed_text()?;
        let Some(bindings) = &self.bindings else { return Ok(typed) };
        let value = |binding: &Binding| binding.value.text().map(|text| text.value).unwrap_or_default();
        Ok(Spanned::new(replace_words(&typed.value, bindings, value), typed.span))
    }

    /// Less any quotes around the whole.
    pub fn typed_text(&self) -> Result<Spanned<String>> {
        if self.layout == Layout::Literal {
            return Ok(Spanned::new(indented::without_indent(self), self.span));
        }
        let source = self.without_comments();
        let lines: Vec<&str> = source.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        if self.layout == Layout::Inline && !self.is_quoted() {
            indented::refuse_stray_key(self)?;
        }
        let text = lines.join(" ");
        Ok(match flow::unquote(&text).filter(|_| !self.is_verbatim()) {
            Some(inner) => Spanned::new(inner, self.span.slice(1..self.source().len() - 1)),
            None => Spanned::new(text, self.span),
        })
    }

    pub fn is_quoted(&self) -> bool {
        !self.is_verbatim() && flow::unquote(self.source()).is_some()
    }

    /// Whether it is `- …` lines or `[…]`.
    pub fn is_list(&self) -> bool {
        self.is_dashed() || self.is_enclosed('[', ']')
    }

    /// Whether it is `key: …` lines or `{…}`.
    pub fn is_map(&self) -> bool {
        self.is_keyed() || self.is_enclosed('{', '}')
    }

    fn first_line(&self) -> &str {
        self.source().lines().next().unwrap_or_default()
    }

    fn is_dashed(&self) -> bool {
        self.layout == Layout::Indented && indented::is_item(self.first_line())
    }

    fn is_keyed(&self) -> bool {
        let line = self.first_line();
        let is_flow = || line.starts_with('{') || self.is_enclosed('[', ']') || flow::unquote(line).is_some();
        self.layout == Layout::Indented && !self.is_dashed() && !is_flow() && flow::key_end(line).is_some()
    }

    fn is_enclosed(&self, open: char, close: char) -> bool {
        !self.is_verbatim() && self.source().starts_with(open) && flow::is_enclosed(&self.without_comments(), close)
    }

    fn refuse_unclosed(&self, open: char, close: char) -> Result<()> {
        if self.is_verbatim() || !self.source().starts_with(open) || flow::open_brackets(self.source(), 0) == 0 {
            return Ok(());
        }
        Err(Code::Unclosed
            .error(format!("this `{open}` is never closed"))
            .at(self.span.slice(0..1))
            .hint(format!("end it with `{close}`, and check the brackets inside")))
    }

    /// Anything that is not a list is a list of one.
    pub fn list(&self) -> Result<Vec<Field>> {
        if self.is_dashed() {
            indented::list(self)
        } else if self.is_list() {
            Ok(flow::list(self))
        } else {
            self.refuse_unclosed('[', ']')?;
            Ok(if self.source().is_empty() { Vec::new() } else { vec![self.clone()] })
        }
    }

    pub fn map(&self) -> Result<Map> {
        if self.is_keyed() || self.source().is_empty() {
            indented::map(self)
        } else if self.is_map() {
            flow::map(self)
        } else {
            self.refuse_unclosed('{', '}')?;
            let hint = match self.is_list() {
                true => "this is a list: write `key: value` lines with no `-` before them",
                false => {
                    "write `{ key: value }`, or indented `key: value` lines beneath, with a space after each colon"
                }
            };
            Err(Code::InvalidValue.error("expected keys with values").at(self.span).hint(hint))
        }
    }

    /// A value that is no map stands for the value of `key`.
    pub fn map_or_key(&self, key: &str) -> Result<Map> {
        if self.is_map() || self.source().is_empty() {
            return self.map();
        }
        Ok(Map { span: self.span, entries: vec![(Spanned::new(key.to_owned(), self.span), self.clone())] })
    }

    pub fn texts(&self) -> Result<Vec<Spanned<String>>> {
        self.list()?.iter().map(Field::text).collect()
    }
}
