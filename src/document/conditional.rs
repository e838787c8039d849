//! The classes and attributes that say whether, and in which formats, content is shown.

use super::attributes::Attributes;
use crate::diagnostic::nearest;

pub const VISIBLE_IF: &str = "content-visible";
pub const HIDDEN_IF: &str = "content-hidden";
/// Only a deck shows them, and only to the speaker.
pub const NOTES: &str = "notes";
const NEVER_SHOWN: [&str; 2] = ["hidden", NOTES];

pub const CONDITION_KEYS: [&str; 6] =
    ["when-format", "unless-format", "when-meta", "unless-meta", "when-profile", "unless-profile"];

/// Misspelt ones too, which must not pass for ordinary attributes.
fn is_condition_key(key: &str) -> bool {
    key.starts_with("when-") || key.starts_with("unless-") || nearest(key, CONDITION_KEYS).is_some()
}

fn is_condition_class(class: &str) -> bool {
    let is_like = |known: &str| strsim::osa_distance(&class.to_lowercase(), known) <= 2;
    NEVER_SHOWN.contains(&class) || is_like(VISIBLE_IF) || is_like(HIDDEN_IF)
}

impl Attributes {
    pub fn is_never_shown(&self) -> bool {
        NEVER_SHOWN.iter().any(|class| self.has(class)) || self.get("visibility") == Some("hidden")
    }

    /// Whether they may keep their content from some reader.
    pub fn is_conditional(&self) -> bool {
        self.is_never_shown() || self.conditions() != Attributes::default()
    }

    /// Only those that say where to show the content.
    pub fn conditions(&self) -> Attributes {
        Attributes {
            id: None,
            classes: self.classes.iter().filter(|class| is_condition_class(class)).cloned().collect(),
            pairs: self.pairs.iter().filter(|(key, _)| is_condition_key(key)).cloned().collect(),
        }
    }

    /// All but the [`Attributes::conditions`].
    pub fn unconditional(&self) -> Attributes {
        let mut rest = self.clone();
        rest.classes.retain(|class| !is_condition_class(class));
        rest.pairs.retain(|(key, _)| !is_condition_key(key));
        rest
    }
}
