//! One block: what it is given, the role of what it defines, and what it shows.

use std::sync::Arc;

use super::tally::Tally;
use crate::diagnostic::{Code, Result, Span, Spanned};
use crate::document::body::{Bindings, Map};
use crate::exhibit::Exhibit;
use crate::frame::Frame;
use crate::interpret::Statement;
use crate::model::Model;
use crate::project::InputPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Data,
    Simulation,
    Model,
    /// Seen only in its own chapter.
    Value,
    /// A list of a `{terms}` block.
    Terms,
    /// The name of all the models that `each` makes.
    Group,
}

impl Role {
    /// Lists and groups only stand for other things.
    pub fn is_result(self) -> bool {
        !matches!(self, Role::Terms | Role::Group)
    }
}

#[derive(Clone)]
pub struct Block {
    /// From the opening line. Its span is `NOWHERE`, which the engine turns into that line.
    pub name: Option<Spanned<String>>,
    pub body: Map,
    /// What `body` was merged from. Empty if it is as typed.
    pub layers: Vec<Map>,
    /// The values that `each` gave this model.
    pub bindings: Bindings,
    /// The data of the model that it extends.
    pub data: Option<Arc<Frame>>,
    /// The `{terms}` lists that its `each` runs over, with their terms as they would be typed.
    pub lists: Vec<(String, Vec<String>)>,
}

impl Block {
    pub fn new(name: Option<Spanned<String>>, body: Map) -> Block {
        Block { name, body, layers: Vec::new(), bindings: Bindings::default(), data: None, lists: Vec::new() }
    }

    /// Each key has its value in the first of `layers` that gives it.
    pub fn layered(name: Spanned<String>, layers: Vec<Map>) -> Block {
        let mut body = Map::empty(layers[0].span);
        for entry in layers.iter().flat_map(|keys| &keys.entries) {
            if body.get(&entry.0.value).is_none() {
                body.entries.push(entry.clone());
            }
        }
        Block { layers, ..Block::new(Some(name), body) }
    }

    /// The name that a block of this `kind` cannot do without.
    pub fn required_name(&self, kind: &str) -> Result<Spanned<String>> {
        let error = || Code::MissingKey.error("this block has no name").hint(format!("open it with `{{{kind} NAME}}`"));
        self.name.clone().ok_or_else(error)
    }

    /// Its own keys, if it is an entry of `models`. Only an entry's keys have a span; a block's whole body has none.
    pub fn entry(&self) -> Option<&Map> {
        self.layers.first().filter(|keys| keys.span != Span::NOWHERE)
    }

    /// The keys that were written for it alone, and then those that it inherits, nearest first.
    pub fn layers(&self) -> &[Map] {
        if self.layers.is_empty() { std::slice::from_ref(&self.body) } else { &self.layers }
    }
}

#[derive(Debug, Default)]
pub struct Shown {
    pub exhibits: Vec<Exhibit>,
    /// The interpretations among the exhibits, for `results.json`.
    pub statements: Vec<(Arc<Model>, Vec<Statement>)>,
    pub tally: Tally,
    pub downloads: Vec<Download>,
}

impl Shown {
    pub fn of(exhibits: impl IntoIterator<Item = Exhibit>) -> Shown {
        Shown { exhibits: exhibits.into_iter().collect(), ..Shown::default() }
    }
}

/// Data that a block offers to readers.
#[derive(Debug)]
pub enum Download {
    /// One of the project's files, as it is.
    File(InputPath),
    /// The rows of the data set `name`.
    Rows { name: String, csv: bytes::Bytes },
}
