//! `each`: one model for each combination of some lists' values.

use super::Block;
use super::keys::MODELS;
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::{Binding, Field, Key, Map, mentions, takes};
use crate::expr::numbered_names;
use crate::syntax::{self, BinaryOp, Expr, ExprKind, UnaryOp};

pub const EACH: Key<Map> = Key::new(
    "each",
    takes::map("`name: [values]`"),
    "fits a model for each combination of the values, with each value wherever its name stands in the other keys",
);

const MOST_MODELS: usize = 10_000;

/// Every combination of the values of `each` in these keys, after the `outer` ones. The first list changes slowest.
pub fn combinations(keys: &Map, outer: &[Binding], block: &Block) -> Result<Vec<Vec<Binding>>> {
    let mut combinations = vec![outer.to_vec()];
    let Some(lists) = EACH.get(keys).map_err(|error| error.hint("name each list, as in `y: [wage, hours]`"))? else {
        return Ok(combinations);
    };
    if lists.entries.is_empty() {
        return Err(Code::InvalidValue.error("`each` is empty").at(lists.span).hint("add a list such as `y: [a, b]`"));
    }
    for (name, field) in &lists.entries {
        if name.value.contains(['.', '`'])
            || !syntax::parse(&name.value, name.span).is_ok_and(|it| it.as_name().is_some())
        {
            let error = Code::InvalidValue.error(format!("`{}` cannot name a list", name.value)).at(name.span);
            return Err(error.hint("use letters, digits and `_`"));
        }
        if outer.iter().any(|binding| binding.name == name.value) {
            return Err(Code::Duplicate.error(format!("the block's `each` has a `{}` too", name.value)).at(name.span));
        }
        let values = values(name, field, block).at(name.span)?;
        refuse_too_many(combinations.len() * values.len()).at(field.span)?;
        let extended = combinations.iter().flat_map(|known| {
            values.iter().map(move |value| known.iter().chain([value]).cloned().collect::<Vec<Binding>>())
        });
        combinations = extended.collect();
    }
    Ok(combinations)
}

/// The single names that the block's `each`, or its entries', gives in place of a list of values.
pub fn names_of_lists(body: &Map) -> Vec<String> {
    let entries = MODELS.entries(body).unwrap_or_default().into_iter();
    let keys = entries.filter_map(|(_, entry)| entry.map().ok()).chain([body.clone()]);
    let lists = keys.flat_map(|keys| EACH.entries(&keys).unwrap_or_default());
    lists.filter_map(|(_, list)| Some(list.expr().ok()?.as_name()?.to_string())).collect()
}

pub fn refuse_too_many(models: usize) -> Result<()> {
    if models <= MOST_MODELS {
        return Ok(());
    }
    Err(Code::Limit
        .error(format!("this makes more than the {MOST_MODELS} models that a block may have"))
        .hint("`each` crosses its lists; `{simulate}` fits a model to many samples"))
}

fn values(name: &Spanned<String>, field: &Field, block: &Block) -> Result<Vec<Binding>> {
    let binding = |label: String, is_labelled, value| Binding {
        name: name.value.clone(),
        label,
        is_labelled,
        value,
        is_in_formula: false,
        is_in_title: false,
    };
    let mut values = Vec::new();
    if field.is_map() {
        values.extend(field.map()?.entries.into_iter().map(|(label, value)| binding(label.value, true, value)));
    } else {
        let is_list = field.is_list();
        for item in field.list()? {
            // In brackets a list or a range is one value, as in `controls: [few, all]` or `lags: [0:2, 0:4]`.
            let several = match block.lists.iter().find(|(list, _)| list == item.source()) {
                _ if is_list => None,
                Some((_, terms)) => Some(terms.clone()),
                None => range(&item).at(item.span)?,
            };
            match several {
                Some(texts) => {
                    values.extend(texts.into_iter().map(|it| binding(it.clone(), false, Field::inline(&it))))
                }
                None if is_list => values.push(binding(item.text()?.value, false, item.clone())),
                None => {
                    return Err(Code::InvalidValue
                        .error(format!("`{}` needs a list of values", name.value))
                        .at(item.span)
                        .hint("write `[a, b]`, `{ short: expression }`, `1990:2000`, `seq(0, 1, 0.25)`, `x1..x9`, or the name of a `{terms}` list that is a plain sum")
                        .hint("the values name the models, so they cannot come from the data"));
                }
            }
            refuse_too_many(values.len()).at(item.span)?;
        }
    }
    if let Some(empty) = values.iter().find(|binding| binding.value.source().is_empty()) {
        let error = Code::InvalidValue.error("this value is empty").at(empty.value.span);
        return Err(error.hint("in a formula, `1` adds no term; `none` is no subset, and no weights"));
    }
    if values.is_empty() {
        return Err(Code::InvalidValue.error(format!("`{}` lists no value", name.value)));
    }
    Ok(values)
}

/// The values of `1:5`, `seq(0, 1, 0.25)` or `x1..x5`.
fn range(item: &Field) -> Result<Option<Vec<String>>> {
    let Ok(expr) = item.expr() else { return Ok(None) };
    let numbers: Option<Vec<f64>> = match &expr.kind {
        ExprKind::Name(name) => {
            return Ok(numbered_names(name)?.map(|names| names.iter().map(ToString::to_string).collect()));
        }
        ExprKind::Binary(BinaryOp::Colon, from, to) => [from, to].into_iter().map(|end| literal(end)).collect(),
        ExprKind::Call(function, arguments) if &**function == "seq" => {
            let in_order = arguments.iter().zip(["from", "to", "by", ""]);
            in_order
                .map(|(it, name)| literal(&it.value).filter(|_| it.name.as_deref().unwrap_or(name) == name))
                .collect()
        }
        _ => None,
    };
    let (from, to, by) = match numbers.as_deref() {
        Some(&[from, to]) => (from, to, if to < from { -1.0 } else { 1.0 }),
        Some(&[from, to, by]) => (from, to, by),
        _ => return Ok(None),
    };
    let steps = ((to - from) / by + 1e-10).floor();
    if !(steps.is_finite() && steps >= 0.0) {
        return Err(Code::InvalidValue.error(format!("steps of {by} do not lead from {from} to {to}")));
    }
    refuse_too_many((steps as usize).saturating_add(1))?;
    // Rounded, so that three steps of 0.1 name a model 0.3.
    let value = |step: usize| ((from + step as f64 * by) * 1e10).round() / 1e10 + 0.0;
    Ok(Some((0..=steps as usize).map(|step| value(step).to_string()).collect()))
}

fn literal(expr: &Expr) -> Option<f64> {
    match &expr.without_parens().kind {
        ExprKind::Number(number) => Some(*number),
        ExprKind::Unary(UnaryOp::Minus, inner) => literal(inner).map(|number| -number),
        _ => None,
    }
}

/// `fit_log_wage_1990`: the name, then each value's letters and digits.
pub fn model_name(stem: &str, bindings: &[Binding]) -> String {
    let mut name = stem.to_owned();
    for binding in bindings {
        let label = binding.label.strip_prefix('-').map_or(binding.label.clone(), |rest| format!("minus{rest}"));
        let words = label.split(|character: char| !character.is_alphanumeric() && !"_.".contains(character));
        name.extend(words.filter(|word| !word.is_empty()).flat_map(|word| ["_", word]));
    }
    name
}

/// A list whose name stands in none of the `others` would make the same model again and again.
pub fn refuse_unused<'a>(keys: &Map, others: impl Iterator<Item = &'a Field> + Clone) -> Result<()> {
    let is_used = |name: &str| others.clone().any(|field| mentions(field, name));
    match EACH.entries(keys)?.into_iter().find(|(name, _)| !is_used(&name.value)) {
        None => Ok(()),
        Some((name, _)) => Err(Code::InvalidValue
            .error(format!("no key uses `{}`, so its models would all be the same", name.value))
            .at(name.span)
            .hint(format!("write `{0}` where its values go, as in `formula: {0} ~ x` or `subset: {0}`", name.value))),
    }
}
