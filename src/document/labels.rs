//! The kinds of thing that take a number, known by the prefix of their ids.

use crate::diagnostic::{Code, Result, Spanned};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Section,
    Equation,
    Float,
    Theorem,
    Callout,
}

#[derive(Debug, PartialEq, Eq)]
pub struct LabelKind {
    pub prefix: &'static str,
    /// Its name in lower-case English, which is also its class.
    pub noun: &'static str,
    pub family: Family,
}

const fn kind(prefix: &'static str, noun: &'static str, family: Family) -> LabelKind {
    LabelKind { prefix, noun, family }
}

pub const SECTION: &LabelKind = &kind("sec", "section", Family::Section);
pub const EQUATION: &LabelKind = &kind("eq", "equation", Family::Equation);
pub const FIGURE: &LabelKind = &kind("fig", "figure", Family::Float);
pub const TABLE: &LabelKind = &kind("tbl", "table", Family::Float);

pub const KINDS: &[&LabelKind] = &[
    SECTION,
    EQUATION,
    FIGURE,
    TABLE,
    &kind("lst", "listing", Family::Float),
    &kind("thm", "theorem", Family::Theorem),
    &kind("lem", "lemma", Family::Theorem),
    &kind("cor", "corollary", Family::Theorem),
    &kind("prp", "proposition", Family::Theorem),
    &kind("cnj", "conjecture", Family::Theorem),
    &kind("def", "definition", Family::Theorem),
    &kind("exm", "example", Family::Theorem),
    &kind("exr", "exercise", Family::Theorem),
    &kind("sol", "solution", Family::Theorem),
    &kind("rem", "remark", Family::Theorem),
    &kind("alg", "algorithm", Family::Theorem),
    &kind("asm", "assumption", Family::Theorem),
    &kind("nte", "note", Family::Callout),
    &kind("tip", "tip", Family::Callout),
    &kind("imp", "important", Family::Callout),
    &kind("wrn", "warning", Family::Callout),
    &kind("cau", "caution", Family::Callout),
];

/// The kind of `fig-x`, or of `Fig-x`, which starts a sentence.
pub fn kind_of(id: &str) -> Option<&'static LabelKind> {
    let (prefix, _) = id.split_once('-')?;
    KINDS.iter().copied().find(|kind| kind.prefix.eq_ignore_ascii_case(prefix) && kind.prefix[1..] == prefix[1..])
}

/// The kind of theorem with this name or prefix.
pub fn theorem_kind(name: &Spanned<String>) -> Result<&'static LabelKind> {
    let kinds = KINDS.iter().copied().filter(|kind| kind.family == Family::Theorem);
    kinds.clone().find(|kind| [kind.noun, kind.prefix].contains(&name.value.as_str())).ok_or_else(|| {
        let error = Code::InvalidValue.error(format!("`{}` is no kind of theorem", name.value)).at(name.span);
        error.suggest(&name.value, kinds.map(|kind| kind.noun))
    })
}

/// The id for one of bookdown's labels: `tab:x` is `tbl-x`.
pub fn from_bookdown(label: &str) -> Option<String> {
    let (prefix, name) = label.split_once(':')?;
    Some(format!("{}-{name}", if prefix == "tab" { TABLE.prefix } else { prefix }))
}

/// The ids that a reference to `label` may mean, the best first. bookdown's `thm:x` is a theorem whose id is `x`.
pub fn meanings(label: &str) -> Vec<String> {
    let id = from_bookdown(label);
    let is_theorem = id.as_deref().and_then(kind_of).is_some_and(|kind| kind.family == Family::Theorem);
    let name = label.split_once(':').filter(|_| is_theorem).map(|(_, name)| name.to_owned());
    [label.to_owned()].into_iter().chain(id).chain(name).collect()
}

/// A heading's id by Pandoc's rule.
pub fn automatic_id(text: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || c.is_whitespace() || "_-.".contains(*c);
    let kept: String = text.to_lowercase().chars().filter(is_kept).collect();
    let joined = kept.split_whitespace().collect::<Vec<_>>().join("-");
    match joined.trim_start_matches(|c: char| !c.is_alphabetic()) {
        "" => "section".into(),
        id => id.into(),
    }
}
