//! `extends`: a model that starts from another's keys.

use std::borrow::Cow;
use std::sync::Arc;

use super::catalog::Catalog;
use crate::blocks::keys::{DATA, EXTENDS};
use crate::blocks::{Block, Context, Kind, Role, model_name};
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::{Binding, Map};

/// Each model in a chain adds up to two layers of keys: its own, and those of its block.
const MOST_LAYERS: usize = 200;

/// A definition, and its name where it is written.
type Parent = (usize, Spanned<String>);

impl Catalog<'_> {
    /// A definition's block, with whatever keys it inherits. The other model is fitted first, so that a fault in the keys
    /// that they share is reported once, and so that this one depends on them.
    pub fn extended<'c>(&'c self, id: usize, context: &Context) -> Result<Cow<'c, Block>> {
        let (_, block) = self.runnable(id)?;
        let parent = self.parent(id).inspect_err(|_| {
            // These look-ups record dependencies, so that the failure is tried again when a name or the parent changes.
            context.host.names_of(&[Role::Model]);
            _ = EXTENDS.value(&block.body).and_then(|name| context.value(&name));
        });
        let Some((parent, name)) = parent? else { return Ok(Cow::Borrowed(block)) };
        let data = context.model(&name)?.frame.clone();
        let layers = self.layers(id, parent, MOST_LAYERS).at(name.span)?;
        let own = Block::layered(Spanned::new(self.definitions[id].name.to_string(), name.span), layers);
        Ok(Cow::Owned(Block { name: block.name.clone(), bindings: block.bindings.clone(), data: Some(data), ..own }))
    }

    fn runnable(&self, id: usize) -> Result<(&'static Kind, &Block)> {
        Ok((self.site_of(id).parsed.runnable()?.0, &self.part(id).block))
    }

    /// The model that this one extends.
    fn parent(&self, id: usize) -> Result<Option<Parent>> {
        let (kind, block) = self.runnable(id)?;
        let Some(name) = EXTENDS.get(&block.body)?.filter(|_| self.definitions[id].role == Role::Model) else {
            return Ok(None);
        };
        let chapter = self.site_of(id).chapter;
        let Some(found) = self.find(chapter, &name.value).at(name.span)? else {
            let error = Code::UnknownName.error(format!("no model `{}`", name.value)).at(name.span);
            return Err(error.suggest(&name.value, self.names_of(chapter, &[Role::Model])));
        };
        if self.definitions[found].role == Role::Group {
            return self.counterpart(found, &name, block, chapter).map(Some);
        }
        let (other, _) = self.runnable(found)?;
        if other.name != kind.name {
            let message =
                format!("`{}` is a `{{{}}}`, which a `{{{}}}` cannot extend", name.value, other.name, kind.name);
            return Err(Code::InvalidValue.error(message).at(name.span));
        }
        Ok(Some((found, name)))
    }

    /// The model of a group that has the same values of `each` as this block's.
    fn counterpart(&self, group: usize, name: &Spanned<String>, block: &Block, chapter: usize) -> Result<Parent> {
        for count in (1..=block.bindings.len()).rev() {
            let member = model_name(&name.value, &block.bindings[..count]);
            let is_member = |id: &usize| self.definitions[*id].site == self.definitions[group].site;
            if let Some(found) = self.find(chapter, &member).ok().flatten().filter(is_member) {
                return Ok((found, Spanned::new(member, name.span)));
            }
        }
        let first = &self.part(group).members[0];
        Err(Code::InvalidValue
            .error(format!("`{}` stands for several models", name.value))
            .at(name.span)
            .hint(format!("name one, such as `{first}`, or give this block the same `each` to extend them all")))
    }

    /// Keys from this block come before any from another. Those of the data are left out, since the model has its data.
    fn layers(&self, id: usize, parent: usize, room: usize) -> Result<Vec<Map>> {
        let ((kind, block), (_, parents)) = (self.runnable(id)?, self.runnable(parent)?);
        let Some(room) = room.checked_sub(2) else {
            return Err(Code::Limit.error(format!("more than {} models extend one another here", MOST_LAYERS / 2)));
        };
        let inherited = match self.parent(parent)? {
            Some((grandparent, _)) => self.layers(parent, grandparent, room)?,
            None => parents.layers().to_vec(),
        };
        let is_sibling = self.definitions[id].site == self.definitions[parent].site;
        let is_new = |binding: &&Binding| parents.bindings.iter().all(|known| known.name != binding.name);
        let bindings: Arc<[Binding]> = block.bindings.iter().filter(is_new).cloned().collect();
        let is_inherited = |key: &str| key != DATA.name() && kind.is_defining(key);
        let inherit = |keys: Map| {
            let kept = keys.entries.into_iter().filter(|(key, _)| is_inherited(&key.value));
            let entries = kept.map(|(key, field)| (key, if is_sibling { field } else { field.detached() }));
            Map { span: keys.span, entries: entries.collect() }.bound(&bindings)
        };
        // A sibling's keys end with those of the block already.
        let own = if is_sibling { &block.layers()[..1] } else { block.layers() };
        Ok(own.iter().cloned().chain(inherited.into_iter().map(inherit)).collect())
    }
}
