//! A value as text, a list or a map.

use super::binding::replace_words;
use super::field::{Binding, Field, Layout};
use super::map::Map;
use super::{flow, indented};
use crate::diagnostic::{Code, Result, Spanned};

impl Field {
    /// Less any quotes around the whole, and with the values of any bound names.
    pub fn text(&self) -> Result<Spanned<String>> {
        let typed = self.typed_text()?;
        let bindings @ [_, ..] = self.bindings() else { return Ok(typed) };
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
