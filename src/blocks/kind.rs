//! What a block kind provides.

use std::sync::Arc;

use super::Context;
use crate::diagnostic::{Result, Spanned};
use crate::document::body::Map;
use crate::exhibit::Exhibit;
use crate::expr::Value;
use crate::interpret::Statement;
use crate::model::Model;

/// Keys of every block. The book sets the last four around the block's first table or figure.
pub const COMMON_KEYS: &[&str] = &["data", "subset", "label", "caption", "notes", "echo"];

/// A block runs in two steps, so that its table may quote a value computed from its own models. Both are pure, and
/// an error with no place points at the block's opening line.
pub struct Kind {
    pub name: &'static str,
    /// The key that a body with no keys stands for.
    pub bare_key: Option<&'static str>,
    pub definer: Option<Definer>,
    /// The keys that only `show` reads. Editing them leaves the block's definitions cached.
    pub show_keys: &'static [&'static [&'static str]],
    pub show: fn(&Block, &Context) -> Result<Shown>,
}

impl Kind {
    /// Its own keys, without the common ones.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        let defining = self.definer.iter().flat_map(|definer| definer.keys);
        defining.chain(self.show_keys.iter().copied().flatten()).copied()
    }
}

pub struct Definer {
    pub role: Role,
    /// The keys that `define` reads, besides `data` and `subset`.
    pub keys: &'static [&'static str],
    pub names: fn(&Block) -> Result<Vec<Spanned<String>>>,
    /// Computes one of `names`. It runs when that name is first needed.
    pub define: fn(&Block, &str, &Context) -> Result<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Data,
    Simulation,
    Model,
    /// Seen only in its own chapter.
    Value,
}

pub struct Block {
    /// From the opening line. Its span is `NOWHERE`, which the engine turns into that line.
    pub name: Option<Spanned<String>>,
    pub body: Map,
}

#[derive(Debug, Default)]
pub struct Shown {
    pub exhibits: Vec<Exhibit>,
    /// The interpretations among the exhibits, for `results.json`.
    pub statements: Vec<(Arc<Model>, Vec<Statement>)>,
    pub tally: Tally,
}

/// How a `{check}` came out, in cells and claims.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Tally {
    pub matches: usize,
    pub close: usize,
    pub differs: usize,
    pub claims: usize,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.matches += other.matches;
        self.close += other.close;
        self.differs += other.differs;
        self.claims += other.claims;
    }
}
