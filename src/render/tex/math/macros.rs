//! The author's macros, as definitions for the preamble.
//!
//! LaTeX's own commands are never redefined, since its packages and repgen's formulas use them. A macro with such a
//! name gets another, and so does each later meaning of a name.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::translate::{self, environment, is_row_end};
use crate::document::labels::KINDS;
use crate::math::{Formula, Written};
use crate::render::tex::needs::{self, is_in_latex};
use crate::render::tex::pieces::{begun, ended, joined, nesting, pieces};

pub struct Macros {
    /// The commands that some formula uses in the parser's sense.
    built_in: FxHashSet<String>,
    /// By the definition as the author named it: its command here.
    commands: FxHashMap<String, String>,
    /// By command.
    definitions: IndexMap<String, String>,
}

impl Macros {
    pub fn new(formulas: &IndexSet<&Formula>) -> Macros {
        let built_in: FxHashSet<&str> = formulas.iter().flat_map(|formula| needs::names(formula.tex())).collect();
        let built_in = built_in.into_iter().map(String::from).collect();
        Macros { built_in, commands: FxHashMap::default(), definitions: IndexMap::new() }
    }

    pub fn definitions(&self) -> impl Iterator<Item = &str> {
        self.definitions.values().map(String::as_str)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.definitions.contains_key(&format!("\\{name}"))
    }

    /// The formula as it was typed or, where LaTeX would read that differently, with its macros expanded.
    pub fn spell(&mut self, formula: &Formula) -> String {
        match formula.written() {
            Some(written) if is_portable(formula, written) => self.renamed(&written.tex, "", written, 0),
            _ => formula.tex().to_owned(),
        }
    }

    /// `tex` is a formula, or the definition of `own`.
    fn renamed(&mut self, tex: &str, own: &str, written: &Written, depth: usize) -> String {
        const DEEPEST: usize = 30;
        if written.macros.is_empty() {
            return tex.to_owned();
        }
        let mut commands: FxHashMap<&str, String> = FxHashMap::default();
        let all = pieces(tex);
        for (name, source) in &written.macros {
            if **name != *own && depth < DEEPEST && all.contains(&&**name) {
                let source = self.renamed(source, name, written, depth + 1);
                commands.insert(name, self.define(name, source));
            }
        }
        joined(&all.iter().map(|piece| commands.get(piece).map_or(*piece, String::as_str)).collect::<Vec<_>>())
    }

    fn define(&mut self, name: &str, source: String) -> String {
        if let Some(command) = self.commands.get(&source) {
            return command.clone();
        }
        let letters = name.replace(|c: char| !c.is_ascii_alphabetic(), "");
        let others = (1..).map(|count| match count {
            1 => format!("\\my{letters}"),
            _ => format!("\\my{letters}{}", crate::book::letters(count).to_uppercase()),
        });
        let mut candidates = std::iter::once(name.to_owned()).chain(others);
        let command = candidates.find(|command| self.is_free(command)).expect("there is no end of names");
        let renamed: Vec<&str> =
            pieces(&source).into_iter().map(|piece| if piece == name { &*command } else { piece }).collect();
        let note =
            if command == name { String::new() } else { format!(" % the source's {name}, a name that is taken") };
        self.definitions.insert(command.clone(), translate::definition(&joined(&renamed)) + &note);
        self.commands.insert(source, command.clone());
        command
    }

    fn is_free(&self, command: &str) -> bool {
        const OURS: [&str; 7] = ["callout", "fitted", "floatnotes", "mathbbone", "sout", "wrapped", "wrappedhead"];
        let name = &command[1..];
        let is_value = name.strip_prefix("val").is_some_and(|rest| rest.starts_with(char::is_uppercase));
        let counted = name.strip_prefix("the").unwrap_or(name);
        let is_taken = is_in_latex(name)
            || is_value
            || name.starts_with("end")
            || name.starts_with("text")
            || OURS.contains(&name)
            || KINDS.iter().any(|kind| kind.noun == counted)
            || self.built_in.contains(name)
            || self.definitions.contains_key(command);
        name.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !is_taken
    }
}

fn is_portable(formula: &Formula, written: &Written) -> bool {
    let has = |tex: &str, commands: &[&str]| needs::names(tex).any(|name| commands.contains(&name));
    // To LaTeX, a `p` column holds text.
    let has_text_column = written.tex.contains("{array}") && written.tex.contains("p{");
    if has_text_column || has(&written.tex, &["begin", "end", "intertext", "shortintertext"]) {
        return false;
    }
    // A macro may put its argument in text, where the parser escapes these signs.
    let escapes = |tex: &str| ["\\_", "\\#", "\\&", "\\textasciicircum"].map(|sign| tex.matches(sign).count());
    let has_same_escapes =
        || escapes(formula.tex()) == [0; 4] || escapes(formula.tex()) == escapes(&translate::formula(&written.tex));
    let is_whole = |(_, source): &(_, std::sync::Arc<str>)| {
        is_whole(source) && !has(source, &["label", "tag", "notag", "nonumber"])
    };
    written.macros.is_empty() || written.macros.iter().all(is_whole) && has_same_escapes()
}

/// Whether a definition leaves the rows and environments around its use alone.
fn is_whole(source: &str) -> bool {
    let mut environments = 0;
    for piece in pieces(source) {
        if let Some(name) = begun(piece).or(ended(piece)) {
            environments += nesting(piece);
            if environments < 0 || environment(name) != Some(name) {
                return false;
            }
        } else if environments == 0 && (piece == "&" || is_row_end(piece)) && !source.contains("\\substack") {
            return false;
        }
    }
    environments == 0
}
