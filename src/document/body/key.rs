//! A block's key, declared once. Parsing, suggestions and the manual's key tables all come from the declaration.

use super::{Field, Map};
use crate::diagnostic::{Code, Diagnostic, Result, Span, Spanned};
use crate::syntax::Expr;

type Choices<T> = &'static [(&'static str, T)];

/// The type of a key's value: what the manual calls it, and how it is read.
pub enum Takes<T: 'static> {
    Value(&'static str, fn(&Field) -> Result<T>),
    Choice(Choices<T>, fn(&Field, Choices<T>) -> Result<T>),
}

/// The types that many keys share.
pub mod takes {
    use super::{Choices, Expr, Field, Map, Spanned, Takes};

    pub const FLAG: Takes<bool> = Takes::Value("`true` or `false`", Field::flag);
    pub const COUNT: Takes<usize> = Takes::Value("a whole number", Field::count);
    pub const TEXT: Takes<Spanned<String>> = Takes::Value("text", Field::text);
    pub const MARKDOWN: Takes<Spanned<String>> = Takes::Value("Markdown", Field::text);
    pub const NAME: Takes<Spanned<String>> = Takes::Value("a name", Field::text);
    pub const NAMES: Takes<Vec<Spanned<String>>> = Takes::Value("names", Field::texts);
    pub const EXPRESSION: Takes<Expr> = Takes::Value("an expression", Field::expr);
    pub const FORMULA: Takes<Expr> = Takes::Value("a formula", Field::formula);

    pub const fn choice<T: Copy>(choices: Choices<T>) -> Takes<T> {
        Takes::Choice(choices, |field, choices| field.choice(choices))
    }

    pub const fn map(description: &'static str) -> Takes<Map> {
        Takes::Value(description, Field::map)
    }

    pub const fn list(description: &'static str) -> Takes<Vec<Field>> {
        Takes::Value(description, Field::list)
    }

    /// For a value that can be read only with the block's data or models at hand.
    pub const fn field(description: &'static str) -> Takes<Field> {
        Takes::Value(description, |field| Ok(field.clone()))
    }
}

/// What stands in for a key that is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absent {
    Nothing,
    /// Read as if the author had typed it.
    Value(&'static str),
    /// Worked out by the block, and described in these words.
    Described(&'static str),
}

/// The part of a declaration that does not depend on the value's type.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub absent: Absent,
    /// One line of Markdown.
    pub help: &'static str,
    /// The keys of a value that is itself a map.
    pub inner: Keys,
}

pub struct Key<T: 'static> {
    declaration: Declaration,
    takes: Takes<T>,
}

/// A key of any type.
pub trait AnyKey: Sync {
    fn declaration(&self) -> &Declaration;
    /// Its type, in Markdown.
    fn takes(&self) -> String;
    /// Whether a value is of its type.
    fn accepts(&self, text: &str) -> bool;
}

pub type Keys = &'static [&'static dyn AnyKey];

/// Every spelling of these keys.
pub fn spellings<'k>(keys: impl IntoIterator<Item = &'k &'k dyn AnyKey>) -> Vec<&'static str> {
    keys.into_iter().flat_map(|key| key.declaration().spellings()).collect()
}

impl Declaration {
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    /// The value as typed, under any of the key's spellings.
    pub fn field<'m>(&self, map: &'m Map) -> Option<&'m Field> {
        self.spellings().find_map(|name| map.get(name))
    }

    /// The error for a map that has the key in two spellings.
    pub(super) fn repeated(&self, map: &Map) -> Option<Diagnostic> {
        let mut typed = map.entries.iter().map(|(key, _)| key).filter(|key| self.spellings().any(|it| it == key.value));
        let (first, again) = (typed.next()?, typed.next()?);
        let error = Code::Duplicate.error(format!("`{}` and `{}` are the same key", first.value, again.value));
        Some(error.at(again.span).related(first.span, "first given here").hint("keep one of the two"))
    }
}

impl<T> Key<T> {
    pub const fn new(name: &'static str, takes: Takes<T>, help: &'static str) -> Key<T> {
        Key { declaration: Declaration { name, aliases: &[], absent: Absent::Nothing, help, inner: &[] }, takes }
    }

    /// The value that [`Key::value`] reads when the key is left out.
    pub const fn default(mut self, text: &'static str) -> Key<T> {
        self.declaration.absent = Absent::Value(text);
        self
    }

    /// Says what the block does when the key is left out.
    pub const fn otherwise(mut self, description: &'static str) -> Key<T> {
        self.declaration.absent = Absent::Described(description);
        self
    }

    pub const fn also(mut self, aliases: &'static [&'static str]) -> Key<T> {
        self.declaration.aliases = aliases;
        self
    }

    pub const fn inner(mut self, keys: Keys) -> Key<T> {
        self.declaration.inner = keys;
        self
    }

    pub const fn name(&self) -> &'static str {
        self.declaration.name
    }

    /// The value as typed.
    pub fn field<'m>(&self, map: &'m Map) -> Option<&'m Field> {
        self.declaration.field(map)
    }

    pub fn is_in(&self, map: &Map) -> bool {
        self.field(map).is_some()
    }

    /// Where its value stands, or else the whole map.
    pub fn span(&self, map: &Map) -> Span {
        self.field(map).map_or(map.span, |field| field.span)
    }

    /// Its value as a map, which may have only the keys of [`Key::inner`].
    pub fn inner_map(&self, field: &Field) -> Result<Map> {
        let map = field.map()?;
        map.only(self.declaration.inner).map(|()| map)
    }

    pub fn read(&self, field: &Field) -> Result<T> {
        match &self.takes {
            Takes::Value(_, read) => read(field),
            Takes::Choice(choices, read) => read(field, choices),
        }
    }

    /// The value, if the author gave one.
    pub fn get(&self, map: &Map) -> Result<Option<T>> {
        self.field(map).map(|field| self.read(field)).transpose()
    }

    /// The author's value, or else the default. With neither it is an error.
    pub fn value(&self, map: &Map) -> Result<T> {
        let Declaration { name, absent, help, .. } = self.declaration;
        match (self.field(map), absent) {
            (Some(field), _) => self.read(field),
            (None, Absent::Value(text)) => self.read(&Field::inline(text)),
            (None, _) => {
                let error = Code::MissingKey.error(format!("`{name}` is missing")).at(map.span);
                Err(error.hint(format!("add `{name}: …`, for {help}")))
            }
        }
    }
}

impl Key<Map> {
    /// None if the key is left out.
    pub fn entries(&self, map: &Map) -> Result<Vec<(Spanned<String>, Field)>> {
        Ok(self.get(map)?.map_or_else(Vec::new, |own| own.entries))
    }
}

impl<T: Sync> AnyKey for Key<T> {
    fn declaration(&self) -> &Declaration {
        &self.declaration
    }

    fn takes(&self) -> String {
        match &self.takes {
            Takes::Value(description, _) => (*description).to_owned(),
            Takes::Choice(choices, _) => Vec::from_iter(choices.iter().map(|(name, _)| format!("`{name}`"))).join(", "),
        }
    }

    fn accepts(&self, text: &str) -> bool {
        self.read(&Field::inline(text)).is_ok()
    }
}

impl Map {
    pub fn has_any(&self, keys: &[&dyn AnyKey]) -> bool {
        keys.iter().any(|key| key.declaration().field(self).is_some())
    }

    /// An error for each key that is not among `keys`, with the nearest that is, and for each given in two spellings.
    pub fn faults(&self, keys: &[&dyn AnyKey]) -> Vec<Diagnostic> {
        let repeated = keys.iter().filter_map(|key| key.declaration().repeated(self));
        self.unknown_keys(&spellings(keys)).chain(repeated).collect()
    }

    /// Fails at the first of [`Map::faults`]. The engine does this for a block's own keys.
    pub fn only(&self, keys: &[&dyn AnyKey]) -> Result<()> {
        self.faults(keys).into_iter().next().map_or(Ok(()), Err)
    }
}
