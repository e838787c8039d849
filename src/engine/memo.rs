//! What a finished task leaves: its result, and what that depends on.

use crate::blocks::{Record, Shown};
use crate::diagnostic::{Diagnostic, Spanned};

/// Something outside its own text that a task looked at.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Dependency {
    Name(String),
    /// The list of names in reach.
    Names,
    /// What kind of thing a name means.
    Role(String),
    /// The values that `each` gave a model.
    Bindings(String),
    OnlyData,
    Title(String),
    /// A model, and a key of its block.
    Listed(String, &'static str),
    File(String),
    Param(String),
    Templates,
    Tally,
}

pub(super) struct Memo<T> {
    /// `None` when it failed.
    pub value: Option<T>,
    /// Unique to this result, so that the tasks that used it can tell when it is replaced.
    pub revision: u64,
    /// Their spans count from the block's body, and so hold only while `text` is the same.
    pub diagnostics: Vec<Diagnostic>,
    /// The fingerprint of the block's whole text.
    pub text: u64,
    pub records: Vec<Record>,
    /// Each with the fingerprint that it had.
    pub dependencies: Vec<(Dependency, u64)>,
}

impl<T> Memo<T> {
    /// Of a task that was not tried. It is never cached.
    pub fn failed() -> Memo<T> {
        let diagnostics = vec![Diagnostic::quiet()];
        Memo { value: None, revision: 0, diagnostics, text: 0, records: Vec::new(), dependencies: Vec::new() }
    }
}

/// What a block puts in its chapter. Spans inside are relative to the block's body: see `Span::within`.
#[derive(Debug)]
pub struct BlockOutput {
    /// `None` when the block failed.
    pub shown: Option<Shown>,
    pub framing: Framing,
}

/// What the book sets around a block's exhibit.
#[derive(Clone, Debug, Default)]
pub struct Framing {
    pub label: Option<Spanned<String>>,
    pub caption: Option<Spanned<String>>,
    pub notes: Option<Spanned<String>>,
    pub echo: bool,
}
