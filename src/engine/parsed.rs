//! A fence checked against its kind.

use std::sync::Arc;

use super::memo::Framing;
use crate::blocks::keys::{CAPTION, ECHO, LABEL, NOTES, TITLE};
use crate::blocks::{Block, KINDS, Kind, Part, Role, names_of_lists, parts};
use crate::diagnostic::{Code, Diagnostic, Result, Span, Spanned};
use crate::document::Fence;
use crate::document::body::{self, Binding, replace_words};
use crate::project::{Params, fingerprint};

/// The `{terms}` lists that a block's `each` runs over, each with its terms.
pub(super) type Lists = Vec<(String, Vec<String>)>;

/// Depends on the fence's text, its [`Lists`] and the parameters in it alone, so it is kept between builds.
pub(super) struct ParsedBlock {
    /// Of the whole text.
    pub fingerprint: u64,
    /// `None` when it cannot run.
    pub runnable: Option<(&'static Kind, Block)>,
    pub role: Role,
    /// One for each name that it defines.
    pub parts: Vec<Part>,
    /// What a broken block may have meant to define. Using these names fails quietly.
    pub guessed_names: Vec<String>,
    /// What the names of its `each` may have begun with.
    pub guessed_stems: Vec<String>,
    /// The names that its `each` needs [`Lists`] for.
    pub wanted_lists: Vec<String>,
    pub framing: Framing,
    pub errors: Vec<Diagnostic>,
}

impl ParsedBlock {
    pub fn key(fence: &Fence, lists: &Lists, params: Option<&Arc<Params>>) -> u64 {
        fingerprint((
            &fence.kind.value,
            fence.name.as_ref().map(|name| &name.value),
            &fence.body,
            fence.is_closed,
            lists,
            params.map(|params| params.fingerprint_in(&fence.body)),
        ))
    }

    pub fn new(fence: &Fence, lists: Lists, params: Option<&Arc<Params>>) -> ParsedBlock {
        let mut parsed = ParsedBlock {
            fingerprint: ParsedBlock::key(fence, &lists, params),
            runnable: None,
            role: Role::Model,
            parts: Vec::new(),
            guessed_names: Vec::new(),
            guessed_stems: Vec::new(),
            wanted_lists: Vec::new(),
            framing: Framing::default(),
            errors: Vec::new(),
        };
        if let Err(error) = parsed.read(fence, lists, params) {
            parsed.errors.push(error);
        }
        if !parsed.errors.is_empty() {
            parsed.runnable = None;
            parsed.guess(fence);
        }
        parsed
    }

    /// A block that cannot run fails quietly, since its errors are reported already.
    pub fn runnable(&self) -> Result<(&'static Kind, &Block)> {
        self.runnable.as_ref().map(|(kind, block)| (*kind, block)).ok_or_else(Diagnostic::quiet)
    }

    fn read(&mut self, fence: &Fence, lists: Lists, params: Option<&Arc<Params>>) -> Result<()> {
        if !fence.is_closed {
            return Err(Diagnostic::quiet());
        }
        let typed = &fence.kind.value;
        let unknown = || Code::UnknownName.error(format!("unknown kind of block `{typed}`"));
        let kind = KINDS.iter().find(|kind| kind.name == typed);
        let kind = kind.ok_or_else(|| body::suggest_word(unknown(), typed, &Fence::KINDS))?;
        let name = fence.name.as_ref().map(|name| Spanned::new(name.value.clone(), Span::NOWHERE));
        if let Some(definer) = &kind.definer {
            self.role = definer.role;
        }
        let block = Block { lists, ..Block::new(name, body::parse(&fence.body, kind.bare_key)?.with_params(params)) };
        if self.role == Role::Model {
            self.wanted_lists = names_of_lists(&block.body);
        }
        // The keys of `{terms}` are the author's own names, so none is unknown.
        if self.role == Role::Terms {
            self.framing.echo = ECHO.value(&block.body)?;
            self.parts = parts(kind, &block)?;
            self.runnable = Some((kind, block));
            return Ok(());
        }

        let list_of_values = kind.bare_key.filter(|_| self.role == Role::Value);
        self.errors.extend(block.body.faults(&kind.keys()).into_iter().map(|error| match list_of_values {
            Some(key) => error.hint(format!("names and their expressions are indented under `{key}:`")),
            None => error,
        }));
        // `{plot fig-x}`, as a chunk is labelled in Quarto.
        let is_label = |name: &Spanned<String>| name.value.starts_with("fig-") || name.value.starts_with("tbl-");
        let named_label = block.name.clone().filter(|name| kind.definer.is_none() && is_label(name));
        self.framing = Framing {
            label: LABEL.get(&block.body)?.or(named_label),
            caption: CAPTION.get(&block.body)?,
            notes: NOTES.get(&block.body)?,
            echo: ECHO.value(&block.body)?,
        };
        if self.errors.is_empty() {
            self.parts = parts(kind, &block)?;
        }
        self.runnable = Some((kind, block));
        Ok(())
    }

    /// Takes what names and label it can from a broken block, so that their uses add no more errors.
    fn guess(&mut self, fence: &Fence) {
        if let Some(name) = &fence.name {
            let name = Spanned::new(name.value.clone(), Span::NOWHERE);
            let block = Block::new(None, body::Map::empty(Span::NOWHERE));
            self.parts = vec![Part { name, role: self.role, block, members: Vec::new() }];
        }
        let last_word = |text: &str| text.rsplit([' ', '\n', '{', ',', '\t']).next().unwrap_or_default().to_owned();
        self.guessed_names = fence.body.split([':', '}']).map(last_word).collect();
        if fence.body.contains("each:") {
            self.guessed_stems =
                self.guessed_names.iter().chain(fence.name.as_ref().map(|it| &it.value)).cloned().collect();
        }
        if self.framing.label.is_none() {
            let label = fence.body.lines().find_map(|line| line.trim_start().strip_prefix("label:"));
            self.framing.label =
                label.map(|label| Spanned::new(label.trim_matches([' ', '"', '\'']).to_owned(), Span::NOWHERE));
        }
    }

    /// Covers only the text that bears on one part, so a new caption or an edit to another model does not change it.
    pub fn definition_fingerprint(&self, part: &Part) -> u64 {
        let Some((kind, _)) = &self.runnable else { return self.fingerprint };
        let bears = |key: &str| part.role == Role::Terms || kind.is_defining(key);
        let mut texts = Vec::new();
        for (depth, keys) in part.block.layers().iter().enumerate() {
            // An entry's keys are checked when its model is fitted.
            let is_entry = depth == 0 && part.block.entry().is_some();
            let entries =
                keys.entries.iter().filter(|(key, _)| bears(&key.value) || is_entry && key.value != TITLE.name());
            texts.extend(entries.map(|(key, field)| (depth, key.value.as_str(), field.fingerprint())));
        }
        fingerprint((kind.name, &part.name.value, texts, fingerprint_of_bindings(&part.block.bindings), &part.members))
    }
}

pub(super) fn fingerprint_of_bindings(bindings: &[Binding]) -> u64 {
    fingerprint(Vec::from_iter(bindings.iter().map(|it| (&it.name, &it.label, it.value.fingerprint()))))
}

/// In a title, each name of `each` stands for what its value is called.
pub(super) fn title(part: &Part) -> Option<Spanned<String>> {
    let field = TITLE.field(&part.block.body)?;
    let bindings = &part.block.bindings;
    // A title that is only such a name has been replaced by the value already.
    if let Some(whole) = bindings.iter().find(|it| it.value.span == field.span && it.value.source() == field.source()) {
        return Some(Spanned::new(whole.label.clone(), field.span));
    }
    let typed = field.typed_text().ok()?;
    Some(Spanned::new(replace_words(&typed.value, bindings, |binding| binding.label.clone()), typed.span))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parser_knows_every_kind() {
        assert_eq!(Vec::from_iter(KINDS.iter().map(|kind| kind.name)), Fence::KINDS);
    }
}
