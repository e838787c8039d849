//! Where a block's reported expressions are evaluated: on which rows, and with what `model` means.

use std::sync::Arc;

use crate::blocks::keys::{DATA, SUBSET};
use crate::blocks::{Block, Context, Role};
use crate::control::Control;
use crate::diagnostic::{At, Code, Result};
use crate::expr::{Env, Scope, SlopeFinder, TermList, Value, takes_model};
use crate::frame::Frame;
use crate::model::Model;
use crate::syntax::{Expr, ExprKind};

/// The name that stands for a column's model.
const MODEL: &str = "model";

pub fn is_model(expr: &Expr) -> bool {
    expr.as_name().is_some_and(|name| &**name == MODEL)
}

pub fn names_model(expr: &Expr) -> bool {
    expr.parts().any(is_model)
}

/// An expression, and the rows that it was evaluated on.
pub struct ValueRecord {
    pub expr: Expr,
    pub rows: Option<Arc<Frame>>,
}

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub context: &'a Context<'a>,
    /// The block whose `data` and `subset` apply. Without either, a model's own sample is used.
    pub block: Option<&'a Block>,
    pub model: Option<&'a Arc<Model>>,
    pub is_claim: bool,
    /// Models that stand in for those of the same names.
    pub replaced: &'a [Arc<Model>],
}

impl Scope for Setting<'_> {
    fn lookup(&self, name: &str) -> Result<Option<Value>> {
        match self.model.filter(|_| name == MODEL).or(self.replaced.iter().find(|model| *model.name == *name)) {
            Some(model) => Ok(Some(Value::Model(model.clone()))),
            None => self.context.scope().lookup(name),
        }
    }

    fn names(&self) -> Vec<String> {
        self.context.scope().names().into_iter().chain(self.model.map(|_| MODEL.to_owned())).collect()
    }

    fn terms(&self, name: &str) -> Result<Option<Arc<TermList>>> {
        self.context.scope().terms(name)
    }

    fn control(&self) -> &Control {
        self.context.scope().control()
    }

    fn slope_finder(&self) -> Option<SlopeFinder> {
        self.context.scope().slope_finder()
    }
}

impl<'a> Setting<'a> {
    pub fn of(block: &'a Block, context: &'a Context<'a>) -> Setting<'a> {
        Setting { block: Some(block), ..Setting::without_block(context) }
    }

    /// Where only a model's own sample gives rows.
    pub fn without_block(context: &'a Context<'a>) -> Setting<'a> {
        Setting { context, block: None, model: None, is_claim: false, replaced: &[] }
    }

    pub fn with_model(self, model: Option<&'a Arc<Model>>) -> Setting<'a> {
        Setting { model, ..self }
    }

    pub fn evaluate(&self, expr: &Expr) -> Result<Value> {
        let in_frame = |frame: Option<&Frame>| {
            let env = Env::new(self, frame);
            let value = if self.is_claim { env.for_claims() } else { env }.evaluate(expr)?;
            let value = env.printable(expr, value);
            self.context.record(|| ValueRecord { expr: expr.clone(), rows: frame.cloned().map(Arc::new) });
            Ok(value)
        };
        let stated = self.block.filter(|block| DATA.is_in(&block.body) || SUBSET.is_in(&block.body));
        let frame = match (stated, self.model) {
            (None, Some(model)) => return self.preferring_one(expr, model.sample_frame(), in_frame),
            (None, None) if !self.may_need_rows(expr) => None,
            _ => self.data(expr)?,
        };
        frame.map_or_else(|| in_frame(None), |frame| self.preferring_one(expr, &frame, in_frame))
    }

    /// A column hides a computed value of its name. Where that leaves no single result, the value was meant.
    fn preferring_one(
        &self,
        expr: &Expr,
        frame: &Frame,
        run: impl Fn(Option<&Frame>) -> Result<Value>,
    ) -> Result<Value> {
        let result = run(Some(frame));
        let is_single = result.as_ref().is_ok_and(|value| !matches!(value, Value::Column(column) if column.len() != 1));
        if is_single || !self.values_in(expr).iter().any(|name| frame.get(name).is_some()) {
            return result;
        }
        run(None).or(result)
    }

    /// Constants do without data, so that a data set can use them.
    fn may_need_rows(&self, expr: &Expr) -> bool {
        let counts_rows = |part: &Expr| matches!(&part.kind, ExprKind::Call(_, arguments) if arguments.is_empty());
        let is_call = |part: &Expr| matches!(part.kind, ExprKind::Call(..));
        match expr.names().len() {
            0 => expr.parts().any(counts_rows),
            count => expr.parts().any(is_call) || self.values_in(expr).len() < count,
        }
    }

    /// The names in it of computed values.
    fn values_in(&self, expr: &Expr) -> Vec<Arc<str>> {
        expr.names().into_iter().filter(|name| self.context.host.role_of(name) == Some(Role::Value)).collect()
    }

    /// The block's `data`, or that of the models in `expr`, or the chapter's.
    fn data(&self, expr: &Expr) -> Result<Option<Arc<Frame>>> {
        let Some(block) = self.block else { return Ok(None) };
        let mut models: Vec<Arc<Model>> = self.model.into_iter().cloned().collect();
        for part in expr.parts().filter(|_| !DATA.is_in(&block.body)) {
            let owner = match &part.kind {
                ExprKind::Index(target, _) => Some(&**target),
                ExprKind::Call(function, arguments) if takes_model(function) => {
                    arguments.first().map(|first| &first.value)
                }
                _ => None,
            };
            let Some(name) = owner.and_then(Expr::as_name) else { continue };
            if self.context.host.role_of(name) == Some(Role::Model) {
                models.extend(self.lookup(name).at(part.span)?.as_ref().and_then(Model::from_value));
            }
        }
        let frame = match self.context.implied_data(block, &models)? {
            None if !models.is_empty() => self.context.implied_data(block, &[])?,
            frame => frame,
        };
        match (frame, SUBSET.field(&block.body)) {
            (Some(frame), _) => self.context.subset(block, frame).map(Some),
            (None, Some(subset)) => {
                Err(Code::MissingKey.error("a subset needs a data set").at(subset.span).hint("name one with `data:`"))
            }
            (None, None) => Ok(None),
        }
    }
}
