//! Cuts a block into one part for each name that it defines, so that no definition reads another's text.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::each::{EACH, combinations, model_name, refuse_too_many, refuse_unused};
use super::keys::{EXTENDS, MODELS, TITLE};
use super::{Block, Kind, Role, terms};
use crate::diagnostic::{At, Code, Result, Span, Spanned};
use crate::document::body::{Binding, Field, Map, mentions};

/// What defines one name.
pub struct Part {
    pub name: Spanned<String>,
    pub role: Role,
    /// Written as if it were the only one. A group has the whole block.
    pub block: Block,
    /// For a group, the names of its models.
    pub members: Vec<String>,
}

pub fn parts(kind: &Kind, block: &Block) -> Result<Vec<Part>> {
    let Some(definer) = &kind.definer else { return Ok(Vec::new()) };
    let names = (definer.names)(block)?;
    let role = definer.role;
    let part = |name: &Spanned<String>, block| Part { name: name.clone(), role, block, members: Vec::new() };
    let alone = |name: &Spanned<String>, key: &str, field: Field, others: &[(Spanned<String>, Field)]| {
        let entries = [(Spanned::new(key.to_owned(), name.span), field)].into_iter().chain(others.iter().cloned());
        part(name, Block::new(Some(name.clone()), Map { span: block.body.span, entries: entries.collect() }))
    };
    let bare_key = kind.bare_key.unwrap_or_default();
    Ok(match (role, block.body.get(bare_key)) {
        (Role::Model, _) => return models(kind, block, &names),
        (Role::Terms, _) => {
            terms::lists(block)?.into_iter().map(|(name, it)| alone(&name, bare_key, it, &[])).collect()
        }
        (Role::Value, Some(values)) if values.is_map() => {
            let others: Vec<_> = block.body.entries.iter().filter(|(key, _)| key.value != bare_key).cloned().collect();
            values.map()?.entries.into_iter().map(|(name, it)| alone(&name, bare_key, it, &others)).collect()
        }
        _ => names.iter().map(|name| part(name, block.clone())).collect(),
    })
}

/// The models in the order of their table, and then the groups that `each` makes of them.
fn models(kind: &Kind, block: &Block, names: &[Spanned<String>]) -> Result<Vec<Part>> {
    let entries = entries(kind, block, names)?;
    let shared = without(&block.body, &[MODELS.name(), EACH.name()]);
    refuse_unused_lists(kind, block, &entries, &shared)?;
    let mut parts = Vec::new();
    let mut members = vec![Vec::new(); entries.len()];
    for outer in combinations(&block.body, &[], block)? {
        for ((stem, own), members) in entries.iter().zip(&mut members) {
            let inner = match own {
                Some(own) => combinations(&own.bound(&outer.clone().into()), &outer, block)?,
                None => vec![outer.clone()],
            };
            refuse_too_many(parts.len() + inner.len()).at(stem.span)?;
            for bindings in inner {
                let name = Spanned::new(model_name(&stem.value, &bindings), stem.span);
                members.extend((!bindings.is_empty()).then(|| name.value.clone()));
                let block = model(kind, &name, own.as_ref(), &shared, bindings);
                parts.push(Part { name, role: Role::Model, block, members: Vec::new() });
            }
        }
    }
    refuse_namesakes(&parts)?;
    let has_each = members.iter().any(|members| !members.is_empty());
    let whole = block.name.clone().filter(|_| has_each && MODELS.is_in(&block.body));
    let whole = whole.map(|name| (name, parts.iter().map(|part| part.name.value.clone()).collect()));
    let groups = entries.into_iter().map(|(name, _)| name).zip(members).chain(whole);
    let group = |(name, members)| Part { name, role: Role::Group, block: block.clone(), members };
    parts.extend(groups.map(group).filter(|group| !group.members.is_empty()));
    Ok(parts)
}

/// A model's name, and its own keys if it is listed under `models`.
type Entry = (Spanned<String>, Option<Map>);

fn entries(kind: &Kind, block: &Block, names: &[Spanned<String>]) -> Result<Vec<Entry>> {
    let Some(listed) = MODELS.get(&block.body)? else {
        return Ok(names.iter().map(|name| (name.clone(), None)).collect());
    };
    let own = |field: &Field| field.map_or_key(kind.bare_key.unwrap_or_default());
    listed.entries.into_iter().map(|(name, field)| Ok((name, Some(own(&field)?)))).collect()
}

fn without(keys: &Map, names: &[&str]) -> Map {
    let kept = keys.entries.iter().filter(|(key, _)| !names.contains(&key.value.as_str()));
    Map { span: keys.span, entries: kept.cloned().collect() }
}

fn model(kind: &Kind, name: &Spanned<String>, own: Option<&Map>, shared: &Map, mut bindings: Vec<Binding>) -> Block {
    let fields = |key: &'static str| own.into_iter().chain([shared]).filter_map(move |keys| keys.get(key));
    for binding in &mut bindings {
        binding.is_in_formula = kind.lists_models()
            && fields(kind.bare_key.unwrap_or_default()).any(|formula| mentions(formula, &binding.name));
        binding.is_in_title = fields(TITLE.name()).next().is_some_and(|title| mentions(title, &binding.name));
    }
    let bindings: Arc<[Binding]> = bindings.into();
    let own = match own {
        Some(own) => Some(without(own, &[EACH.name()])),
        // The block's keys serve several models, so none of them is this one's alone.
        None if !bindings.is_empty() => Some(Map::empty(Span::NOWHERE)),
        None => None,
    };
    let layers = own.iter().chain([shared]).map(|keys| keys.bound(&bindings)).collect();
    Block { bindings, ..Block::layered(name.clone(), layers) }
}

fn refuse_unused_lists(kind: &Kind, block: &Block, entries: &[Entry], shared: &Map) -> Result<()> {
    let own = || entries.iter().filter_map(|(_, own)| own.as_ref());
    // The name may stand in the keys of the model that is extended.
    if own().chain([shared]).any(|keys| EXTENDS.is_in(keys)) {
        return Ok(());
    }
    let defining: Vec<_> = kind.defining_keys().filter_map(|key| key.declaration().field(shared)).collect();
    fn fields(keys: &Map) -> impl Iterator<Item = &Field> + Clone {
        keys.entries.iter().filter(|(key, _)| key.value != TITLE.name()).map(|(_, field)| field)
    }
    refuse_unused(&block.body, own().flat_map(fields).chain(defining.iter().copied()))?;
    own().try_for_each(|keys| {
        let others = without(keys, &[EACH.name()]);
        refuse_unused(keys, fields(&others).chain(defining.iter().copied()))
    })
}

fn refuse_namesakes(parts: &[Part]) -> Result<()> {
    let mut seen = FxHashSet::default();
    let Some(part) = parts.iter().find(|part| !seen.insert(&part.name.value)) else { return Ok(()) };
    let span = part.block.bindings.last().map_or(part.name.span, |binding| binding.value.span);
    Err(Code::Duplicate
        .error(format!("two of these models would be named `{}`", part.name.value))
        .at(span)
        .hint("a map names the values, as in `{ young: age < 30, old: age > 30 }`"))
}
