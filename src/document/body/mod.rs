//! Block bodies: written like YAML, without its traps. A value is text until its key asks for a type.
//!
//! Every span here is relative to the body ([`crate::diagnostic::FileId::BLOCK`]).

use crate::diagnostic::{Result, Span, Spanned};
use crate::syntax::Expr;

/// A value of any shape.
#[derive(Clone, Debug)]
pub struct Field {
    pub span: Span,
}

/// Keys in the order written, none twice.
#[derive(Clone, Debug)]
pub struct Map {
    pub span: Span,
    pub entries: Vec<(Spanned<String>, Field)>,
}

/// A body that is not a map stands for the value of `bare_key`.
pub fn parse(_body: &str, _bare_key: Option<&str>) -> Result<Map> {
    todo!()
}

impl Map {
    pub fn get(&self, key: &str) -> Option<&Field> {
        self.entries.iter().find(|(name, _)| name.value == key).map(|(_, field)| field)
    }

    pub fn require(&self, _key: &str) -> Result<&Field> {
        todo!()
    }

    /// `map.read("digits", Field::count)?`
    pub fn read<T>(&self, key: &str, read: impl FnOnce(&Field) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// An unknown key is an error that suggests the nearest one. The engine does this for a block's own keys.
    pub fn allow(&self, _keys: &[&str]) -> Result<()> {
        todo!()
    }
}

impl Field {
    /// As typed, less any quotes around the whole.
    pub fn text(&self) -> Result<Spanned<String>> {
        todo!()
    }

    pub fn is_quoted(&self) -> bool {
        todo!()
    }

    /// Whether it is `- …` lines or `[…]`.
    pub fn is_list(&self) -> bool {
        todo!()
    }

    /// Whether it is `key: …` lines or `{…}`.
    pub fn is_map(&self) -> bool {
        todo!()
    }

    /// Anything that is not a list is a list of one.
    pub fn list(&self) -> Result<Vec<Field>> {
        todo!()
    }

    pub fn map(&self) -> Result<Map> {
        todo!()
    }

    pub fn texts(&self) -> Result<Vec<Spanned<String>>> {
        todo!()
    }

    /// A finite number.
    pub fn number(&self) -> Result<f64> {
        todo!()
    }

    /// A whole number that is not negative; `1e6` and `10_000` will do.
    pub fn count(&self) -> Result<usize> {
        todo!()
    }

    /// `true`, `false`, `yes` or `no`, in any letter case.
    pub fn flag(&self) -> Result<bool> {
        todo!()
    }

    pub fn choice<T: Copy>(&self, _choices: &[(&str, T)]) -> Result<T> {
        todo!()
    }

    /// Quotes around the whole are dropped first.
    pub fn expr(&self) -> Result<Expr> {
        todo!()
    }

    /// Like [`Field::expr`], but quoted words such as `"before"` are text: for values that may be text.
    pub fn expr_or_text(&self) -> Result<Expr> {
        todo!()
    }
}
