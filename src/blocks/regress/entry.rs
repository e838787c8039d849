//! Reads a block's models: each entry's own keys, over those of the block.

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

pub struct ModelEntry {
    name: Spanned<String>,
    block: Block,
}

impl ModelEntry {
    /// The model of a block that is written as if it had no other.
    pub fn whole(block: &Block, name: Spanned<String>) -> ModelEntry {
        ModelEntry { name, block: block.clone() }
    }

    /// The keys that were written for this model alone.
    fn own(&self) -> &Map {
        &self.block.layers()[0]
    }

    /// Reports every key that is wrong, and not just the first.
    pub fn plan(&self, subset: Option<&Field>, frame: &Frame, context: &Context) -> Result<Arc<Plan>> {
        let keys = &self.block.body;
        let formula = context.noting(self.formula(frame, context.scope()));
        let weights = context.noting(unless_none(WEIGHTS.field(keys), frame));
        let estimator = context.noting(self.estimator());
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
        self.refuse_other_command(&spec)?;
        compute::refuse_lists_of_terms(&spec.formula, frame, context.scope())?;
        Plan::new(self.name.value.as_str(), spec)
    }

    /// A block's or a project's `like` also serves models that its command cannot fit, but a model's own may not.
    fn refuse_other_command(&self, spec: &Spec) -> Result<()> {
        let Some((field, own)) = LIKE.field(self.own()).zip(LIKE.get(self.own())?.flatten()) else { return Ok(()) };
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
    fn estimator(&self) -> Result<Arc<dyn Estimator>> {
        let method = METHOD.value(&self.block.body)?;
        for other in METHODS {
            for key in other.keys.iter().map(|key| key.declaration()) {
                let is_taken = method.keys.iter().any(|own| own.declaration().name == key.name);
                if let Some(field) = key.field(self.own()).filter(|_| !is_taken) {
                    let message = format!("`{}` is for `method: {}`, not `{}`", key.name, other.name, method.name);
                    return Err(Code::ConflictingKeys.error(message).at(field.span));
                }
            }
        }
        (method.read)(&self.block.body)
    }

    fn formula(&self, frame: &Frame, scope: &dyn Scope) -> Result<Formula> {
        let written = self.block.layers().iter().filter_map(|keys| FORMULA.get(keys).transpose());
        match written.collect::<Result<Vec<Expr>>>()?.split_first() {
            Some((own, bases)) => Formula::extending(bases, own, frame, scope),
            None => Err(Code::MissingKey
                .error(format!("`{}` has no formula", self.name.value))
                .hint("add `formula: y ~ x`")
                .at(self.name.span)),
        }
    }
}

/// `none` undoes what the block says, unless a column has that name.
pub fn is_none(expr: &Expr, frame: &Frame) -> bool {
    expr.as_name().is_some_and(|name| &**name == "none" && frame.get(name).is_none())
}

pub fn unless_none(field: Option<&Field>, frame: &Frame) -> Result<Option<Expr>> {
    Ok(field.map(Field::expr).transpose()?.filter(|expr| !is_none(expr, frame)))
}
