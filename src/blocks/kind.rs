//! What a block kind provides.

use super::block::{Block, Role, Shown};
use super::context::Context;
use super::each::EACH;
use super::keys::{EXTENDS, FRAME_KEYS, MODELS, ROW_KEYS};
use crate::diagnostic::{Result, Spanned};
use crate::document::body::{AnyKey, Keys};
use crate::expr::Value;

/// A block runs in two steps, so that its table may quote a value computed from its own models. Both are pure, and
/// an error with no place points at the block's opening line.
pub struct Kind {
    pub name: &'static str,
    /// The key that a body with no keys stands for.
    pub bare_key: Option<&'static str>,
    pub definer: Option<Definer>,
    /// The keys that only `show` reads. Editing them leaves the block's definitions cached.
    pub show_keys: &'static [Keys],
    pub show: fn(&Block, &Context) -> Result<Shown>,
}

impl Kind {
    /// The keys that bear on what it defines.
    pub fn defining_keys(&self) -> impl Iterator<Item = &'static dyn AnyKey> {
        let own = self.definer.iter().flat_map(|definer| definer.keys);
        const REPEATING: Keys = &[&EACH, &EXTENDS];
        let repeating = self.definer.iter().filter(|definer| definer.role == Role::Model).map(|_| &REPEATING);
        own.chain(repeating).chain(&[ROW_KEYS]).flat_map(|keys| keys.iter().copied())
    }

    /// Whether a key, in any of its spellings, is one of [`Kind::defining_keys`].
    pub fn is_defining(&self, key: &str) -> bool {
        self.defining_keys().any(|known| known.declaration().spellings().any(|name| name == key))
    }

    /// Whether it takes `models`, and so shows all its models at once. Another kind is shown once for each of them.
    pub fn lists_models(&self) -> bool {
        self.is_defining(MODELS.name())
    }

    /// Every key that it takes.
    pub fn keys(&self) -> Vec<&'static dyn AnyKey> {
        let shown = self.show_keys.iter().chain(&[FRAME_KEYS]).flat_map(|keys| keys.iter().copied());
        self.defining_keys().chain(shown).collect()
    }
}

pub struct Definer {
    pub role: Role,
    /// The keys that `define` reads, besides `data` and `subset`.
    pub keys: &'static [Keys],
    pub names: fn(&Block) -> Result<Vec<Spanned<String>>>,
    /// Computes one of `names`, from a block that is written as if it had no other: one model's keys, with `each` and
    /// `extends` worked in. It runs when that name is first needed.
    pub define: fn(&Block, &str, &Context) -> Result<Value>,
}
