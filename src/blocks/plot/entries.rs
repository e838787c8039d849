//! Reads the list of `layers`: what each draws, and which of the block's keys it inherits.

use indexmap::IndexSet;

use super::keys::{self, FIGURE, MARKINGS};
use super::kinds::{self, KIND, NamedKind};
use crate::blocks::keys::ROW_KEYS;
use crate::blocks::{Block, Context};
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{AnyKey, Field, Keys, Map, spellings};
use crate::exhibit::figure::MOST_SERIES;

/// One entry of `layers`, with the keys that it inherits.
pub struct LayerEntry {
    pub block: Block,
    /// `None` if it only marks up the others.
    pub kind: Option<NamedKind>,
    pub has_markings: bool,
}

fn is_among(keys: &[Keys], name: &Spanned<String>) -> bool {
    spellings(keys.iter().copied().flatten()).contains(&name.value.as_str())
}

/// The block of the whole figure, and its layers.
pub fn read(block: &Block, field: &Field, context: &Context) -> Result<(Block, Vec<LayerEntry>)> {
    let bodies: Vec<Map> = field.list()?.iter().map(Field::map).collect::<Result<_>>()?;
    if !(1..=MOST_SERIES).contains(&bodies.len()) {
        return Err(Code::Limit.error(format!("a figure has from 1 to {MOST_SERIES} layers")).at(field.span));
    }
    let mut whole = block.body.clone();
    let mut entries = Vec::new();
    let mut used: IndexSet<String> = IndexSet::new();
    for mut body in bodies {
        body.only(&[kinds::all_keys(), FIGURE.to_vec(), ROW_KEYS.to_vec(), vec![&keys::NAME]].concat())?;
        // What concerns the whole figure may be written in a layer.
        for (name, value) in
            body.entries.extract_if(.., |(name, _)| is_among(&[FIGURE], name) && !is_among(&[MARKINGS], name))
        {
            match whole.entries.iter().find(|(other, _)| other.value == name.value) {
                Some((_, first)) if first.source() != value.source() => {
                    let error =
                        Code::ConflictingKeys.error(format!("the layers of a figure share one `{}`", name.value));
                    return Err(error.at(value.span).related(first.span, "first given here"));
                }
                Some(_) => {}
                None => whole.entries.push((name, value)),
            }
        }
        let draws = body.entries.iter().any(|(name, _)| !is_among(&[MARKINGS, ROW_KEYS, &[&keys::NAME]], name))
            && KIND.field(&body).is_none_or(|kind| kind.source() != "curve");
        let is_subset = !body.entries.iter().any(|(name, _)| is_among(&[MARKINGS], name));
        entries.push(if draws || is_subset {
            inheriting(body, &block.body, &mut used, context)?
        } else {
            marking(body)
        });
    }
    if entries.iter().all(|entry| entry.kind.is_none()) {
        // The markings then go on the block's own plot, or on the first layer's curve.
        let mut base = Map::empty(whole.span);
        if !whole.has_any(&[&keys::X, &keys::Y, &keys::MODELS]) {
            let mut bodies = [&block.body].into_iter().chain(entries.iter().map(|entry| &entry.block.body));
            let curve = bodies.find_map(|body| body.entries.iter().find(|(name, _)| name.value == keys::CURVE.name()));
            base.entries.extend(curve.cloned());
        }
        let mut base = inheriting(base, &block.body, &mut used, context)?;
        // Its curve is read with the layer that has it.
        base.has_markings = false;
        entries.insert(0, base);
    }
    let own_keys = spellings(&kinds::all_keys());
    let is_idle = |name: &String| own_keys.contains(&name.as_str()) && !used.contains(name);
    if let Some((name, _)) = block.body.entries.iter().find(|(name, _)| is_idle(&name.value)) {
        return Err(Code::ConflictingKeys
            .error(format!("`{}` does nothing in any of these layers", name.value))
            .at(name.span));
    }
    for entry in &mut entries {
        let shared = whole.entries.iter().filter(|(name, _)| is_among(&[&[&keys::LOG, &keys::SCALES]], name));
        entry.block.body.entries.extend(shared.cloned());
    }
    Ok((Block::new(None, whole), entries))
}

/// Adds those of the block's keys that the layer lacks and that are among `takes`.
fn inherit(body: &mut Map, parent: &Map, takes: &[&dyn AnyKey]) {
    let lacked = takes.iter().map(|key| key.declaration()).filter(|key| key.field(body).is_none());
    let names: Vec<&str> = lacked.flat_map(|key| key.spellings()).collect();
    let inherited: Vec<_> =
        parent.entries.iter().filter(|(name, _)| names.contains(&name.value.as_str())).cloned().collect();
    body.entries.extend(inherited);
}

fn marking(body: Map) -> LayerEntry {
    LayerEntry { block: Block::new(None, body), kind: None, has_markings: true }
}

/// `used` gains the names of the block's keys that its kind takes.
fn inheriting(mut body: Map, parent: &Map, used: &mut IndexSet<String>, context: &Context) -> Result<LayerEntry> {
    let mut full = body.clone();
    inherit(&mut full, parent, &kinds::all_keys());
    let kind = kinds::of(&full)?;
    kinds::report_idle_keys(&body, kind.0, context);
    let takes: Vec<&dyn AnyKey> =
        kind.1.keys.iter().chain(&[ROW_KEYS, kinds::OF_ANY_KIND]).flat_map(|keys| keys.iter().copied()).collect();
    used.extend(spellings(&takes).into_iter().map(String::from));
    inherit(&mut body, parent, &takes);
    Ok(LayerEntry { block: Block::new(None, body), kind: Some(kind), has_markings: true })
}
