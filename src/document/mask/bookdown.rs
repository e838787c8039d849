//! bookdown's `\@ref(fig:x)` and `(\#eq:x)`.

use std::ops::Range;

use super::masker::Masker;
use super::token::{SIGN, TokenKind};
use crate::diagnostic::Code;
use crate::document::ast::ReferenceForm;
use crate::document::attributes::Attributes;
use crate::document::labels;

/// The label in the brackets that `text` starts inside of.
fn label(text: &str) -> Option<&str> {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"-_:/.".contains(c))?;
    (end > 0 && text[end..].starts_with(')')).then(|| &text[..end])
}

/// Where the label stands in the `\@ref(label)` that `text` starts with.
pub fn reference(text: &str) -> Option<(Range<usize>, ReferenceForm)> {
    const OPENING: &str = "\\@ref(";
    let label = label(text.strip_prefix(OPENING)?)?;
    let form = if label.starts_with("eq:") { ReferenceForm::Parenthesised } else { ReferenceForm::Number };
    Some((OPENING.len()..OPENING.len() + label.len(), form))
}

/// The id for the `(\#kind:name)` that `text` starts with, and its whole length.
pub fn definition(text: &str) -> Option<(String, usize)> {
    let label = label(text.strip_prefix("(\\#")?)?;
    Some((labels::from_bookdown(label)?, label.len() + "(\\#)".len()))
}

/// Parts a caption from the attributes that end it and the label that starts it, which turns into spaces.
pub fn split_caption(typed: &str) -> (String, Attributes) {
    let (text, mut attributes) = Attributes::split_from_end(typed);
    let words = text.trim_start();
    let Some((id, length)) = definition(words) else { return (text.into(), attributes) };
    attributes.id.get_or_insert(id);
    (" ".repeat(text.len() - words.len() + length) + &words[length..], attributes)
}

impl Masker<'_> {
    /// Takes the label out of an image's caption, and warns of what else bookdown would replace.
    pub(super) fn bookdown_marker(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..self.line.end];
        if let Some((_, length)) = definition(rest).filter(|_| self.text[..at].ends_with("![")) {
            let end = self.line.end - rest[length..].trim_start().len();
            return Some(self.put(at..end, SIGN, TokenKind::Comment));
        }
        let opens_heading =
            || self.text[self.line.content..at].trim_end().bytes().all(|byte| byte == b'#') && at > self.line.content;
        let hint =
            if ["(PART)", "(PART\\*)", "(APPENDIX)"].iter().any(|marker| rest.starts_with(marker)) && opens_heading() {
                "list parts and appendices in repgen.toml"
            } else if at == self.line.content && rest.strip_prefix("(ref:").and_then(label).is_some() {
                "write the text where it is used"
            } else {
                return None;
            };
        let marker = &rest[..=rest.find(')').unwrap_or(0)];
        let warning = Code::Unsupported.warning(format!("bookdown's `{marker}` is shown as typed"));
        self.warn(at..at + marker.len(), warning.hint(hint));
        None
    }
}
