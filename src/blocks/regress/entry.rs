//! Reads a model: its own keys, over those of the block.

use std::sync::Arc;

use super::keys::{FORMULA, LEVEL, LIKE, METHOD, SE, TOLERANCE, WEIGHTS};
use crate::blocks::{Block, Context, compute};
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::{Field, Map};
use crate::expr::Scope;
use crate::frame::Frame;
use crate::model::estimators::METHODS;
use crate::model::{Estimator, Formula, Plan, Spec, parse_covariance_kind};
use crate::syntax::Expr;

/// The model of a block that is written as if it had no other. It reports every key that is wrong.
pub fn plan(
    block: &Block,
    name: &Spanned<String>,
    subset: Option<&Field>,
    frame: &Frame,
    context: &Context,
) -> Result<Arc<Plan>> {
    let keys = &block.body;
    let formula = context.noting(formula(block, name, frame, context.scope()));
    let weights = context.noting(unless_none(WEIGHTS.field(keys), frame));
    let estimator = context.noting(estimator(block));
    let own_default = estimator.as_ref().ok().and_then(|it| it.default_errors()).filter(|_| !SE.is_in(keys));
    let se = own_default.map_or_else(|| SE.value(keys), |name| Ok(Expr::name(name)));
    let errors = context.noting(se.and_then(|se| parse_covariance_kind(&se, context.scope())));
    let (level, tolerance) = (context.noting(LEVEL.value(keys)), context.noting(TOLERANCE.value(keys)));
    let like = context.noting(LIKE.get(keys));
    let subset = context.noting(unless_none(subset, frame));
    let spec = Spec {
        formula: formula?,
        subset: subset?,
        weights: weights?,
        estimator: estimator?,
        errors: errors?,
        like: None,
        level: level?,
        tolerance: tolerance?,
    };
    let spec = spec.following(like?.unwrap_or_else(|| context.host.like()));
    refuse_other_command(&block.layers()[0], &spec)?;
    compute::refuse_lists_of_terms(&spec.formula, frame, context.scope())?;
    Plan::new(name.value.as_str(), spec)
}

/// A block's or a project's `like` also serves models that its command cannot fit, but a model's own may not.
fn refuse_other_command(keys: &Map, spec: &Spec) -> Result<()> {
    let Some((field, own)) = LIKE.field(keys).zip(LIKE.get(keys)?.flatten()) else { return Ok(()) };
    if spec.like == Some(own) {
        return Ok(());
    }
    let message = format!("`{}` does not fit models of `method: {}`", own.name, spec.estimator);
    Err(Code::ConflictingKeys.error(message).at(field.span).hint(match spec.like {
        Some(other) => format!("write `like: {}`", other.name),
        None => "remove `like`".into(),
    }))
}

/// A block may hold another method's key for the sake of its other models, but a model itself may not.
fn estimator(block: &Block) -> Result<Arc<dyn Estimator>> {
    let method = METHOD.value(&block.body)?;
    for other in METHODS {
        for key in other.keys.iter().map(|key| key.declaration()) {
            let is_taken = method.keys.iter().any(|own| own.declaration().name == key.name);
            if let Some(field) = key.field(&block.layers()[0]).filter(|_| !is_taken) {
                let message = format!("`{}` is for `method: {}`, not `{}`", key.name, other.name, method.name);
                return Err(Code::ConflictingKeys.error(message).at(field.span));
            }
        }
    }
    (method.read)(&block.body)
}

fn formula(block: &Block, name: &Spanned<String>, frame: &Frame, scope: &dyn Scope) -> Result<Formula> {
    let written = block.layers().iter().filter_map(|keys| FORMULA.get(keys).transpose());
    match written.collect::<Result<Vec<Expr>>>()?.split_first() {
        Some((own, bases)) => Formula::extending(bases, own, frame, scope),
        None => Err(Code::MissingKey
            .error(format!("`{}` has no formula", name.value))
            .hint("add `formula: y ~ x`")
            .at(name.span)),
    }
}

/// `none` undoes what the block says, unless a column has that name.
pub fn is_none(expr: &Expr, frame: &Frame) -> bool {
    expr.as_name().is_some_and(|name| &**name == "none" && frame.get(name).is_none())
}

pub fn unless_none(field: Option<&Field>, frame: &Frame) -> Result<Option<Expr>> {
    Ok(field.map(Field::expr).transpose()?.filter(|expr| !is_none(expr, frame)))
}
