//! `text` and `arrow`: an author's words and pointers, in the units of the data.

use super::builder::FigureBuilder;
use super::{alt, keys, positions};
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Field, Key};
use crate::exhibit::Rich;
use crate::exhibit::figure::{Annotation, Point};
use crate::words::plots as say;

const MOST: usize = 50;

/// The fields of one annotation.
struct TypedAnnotation {
    label: Option<Spanned<String>>,
    at: [Field; 2],
    to: Option<[Field; 2]>,
}

/// Puts those of the builder's body in every panel.
pub fn add(builder: &mut FigureBuilder) -> Result<()> {
    for (key, is_arrow) in [(&keys::TEXT, false), (&keys::ARROW, true)] {
        let Some(field) = key.field(builder.body) else { continue };
        for TypedAnnotation { label, at, to } in all(key, field, is_arrow)? {
            let text = label.map_or(Ok(Rich::default()), |label| builder.context.with_values(label))?;
            for panel in 0..builder.panels.len() {
                let point = |[x, y]: &[Field; 2]| -> Result<Point> {
                    Ok([positions::one_value(builder, panel, 0, x)?, positions::one_value(builder, panel, 1, y)?])
                };
                let annotation =
                    Annotation { text: text.clone(), at: point(&at)?, to: to.as_ref().map(point).transpose()? };
                if annotation.to == Some(annotation.at) {
                    return Err(Code::Plot.error("this arrow ends where it starts").at(at[0].span));
                }
                if builder.panels[panel].annotations.len() == MOST {
                    let error = Code::Limit.error(format!("a panel has room for {MOST} texts and arrows"));
                    return Err(error.at(field.span).hint("`labels` names the points of a scatter"));
                }
                builder.panels[panel].annotations.push(annotation);
            }
        }
    }
    Ok(())
}

/// One, a list of them, or a map from their words to where they go.
fn all(key: &Key<Field>, field: &Field, is_arrow: bool) -> Result<Vec<TypedAnnotation>> {
    if field.is_map() {
        let map = field.map()?;
        let is_by_words = map.entries.iter().all(|(_, value)| value.is_list() || value.is_map())
            && !keys::FROM.is_in(&map)
            && !keys::TO.is_in(&map);
        if is_by_words {
            return map.entries.into_iter().map(|(words, value)| one(key, &value, Some(words), is_arrow)).collect();
        }
    } else if let items = field.list()?
        && !items.is_empty()
        && items.iter().all(Field::is_map)
    {
        let lists = items.iter().map(|item| all(key, item, is_arrow)).collect::<Result<Vec<_>>>()?;
        return Ok(lists.into_iter().flatten().collect());
    }
    Ok(vec![one(key, field, None, is_arrow)?])
}

fn one(key: &Key<Field>, field: &Field, words: Option<Spanned<String>>, is_arrow: bool) -> Result<TypedAnnotation> {
    let refusal = |field: &Field| {
        let (message, hint) = match is_arrow {
            true => ("an arrow needs two points", "write `{ from: [3, 0.2], to: [2.2, 0.02], label: reject }`"),
            false => ("a text needs words and a point", "write `{ x: 0, y: 0.2, label: accept }`"),
        };
        Code::InvalidValue.error(message).at(field.span).hint(hint)
    };
    let pair = |field: &Field| <[Field; 2]>::try_from(field.list()?).map_err(|_| refusal(field));
    if !field.is_map() {
        let [first, second] = pair(field)?;
        return match words {
            label if is_arrow => Ok(TypedAnnotation { label, at: pair(&first)?, to: Some(pair(&second)?) }),
            None => Err(refusal(field)),
            label => Ok(TypedAnnotation { label, at: [first, second], to: None }),
        };
    }
    let map = key.inner_map(field)?;
    let label = keys::WORDS.get(&map)?.or(words);
    let required = |key: &Key<Field>| key.field(&map).ok_or_else(|| refusal(field));
    match label {
        label if is_arrow => {
            Ok(TypedAnnotation { label, at: pair(required(&keys::FROM)?)?, to: Some(pair(required(&keys::TO)?)?) })
        }
        None => Err(refusal(field)),
        label => Ok(TypedAnnotation {
            label,
            at: [required(&keys::TEXT_X)?.clone(), required(&keys::TEXT_Y)?.clone()],
            to: None,
        }),
    }
}

/// A sentence for each annotation of the first panel.
pub fn describe(builder: &mut FigureBuilder) {
    let panel = &builder.panels[0];
    let (annotations, axes) = (panel.annotations.clone(), panel.axes.clone());
    for Annotation { text, at, to } in annotations {
        let [x, y] = [0, 1].map(|side| alt::value(to.unwrap_or(at)[side], &axes[side]));
        let phrase = match to {
            None => say::TEXT_AT,
            Some(_) if text.is_empty() => say::ARROW_TO,
            Some(_) => say::LABELLED_ARROW_TO,
        };
        builder.describe(phrase, &[("text", &text.plain()), ("x", &x), ("y", &y)]);
    }
}
