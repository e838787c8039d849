//! Turns each part of a variable that looks beyond its own row into a column, so that the rest can be frozen.

use std::sync::Arc;

use crate::diagnostic::{At, Result};
use crate::expr::{Env, Scope, Value, follows_rows};
use crate::frame::{Column, Frame, Variable};
use crate::syntax::{Expr, ExprKind};

pub struct RowWise {
    /// The data, with one more column for each lag, residual, group summary and the like.
    pub frame: Arc<Frame>,
    /// Those of the added columns that each sample computes anew, in order.
    pub group_summaries: Vec<(Arc<str>, Expr)>,
}

impl RowWise {
    pub fn new(frame: Arc<Frame>) -> RowWise {
        RowWise { frame, group_summaries: Vec::new() }
    }

    /// The expression, reading added columns wherever it must.
    pub fn lift(&mut self, expr: &Expr, scope: &dyn Scope) -> Result<Expr> {
        if self.freezes(expr, scope) {
            return Ok(expr.clone());
        }
        let inner = self.lift_operands(expr, scope)?;
        if inner != *expr && self.freezes(&inner, scope) {
            return Ok(inner);
        }
        let name: Arc<str> = expr.as_name().cloned().unwrap_or_else(|| expr.to_string().into());
        let column = Env::new(scope, Some(&self.frame)).column(&inner).at(expr.span);
        if is_group_summary(&inner) {
            self.group_summaries.push((name.clone(), inner));
        }
        Arc::make_mut(&mut self.frame).put(outcome_as_variable(&name, column));
        Ok(Expr { kind: ExprKind::Name(name), span: expr.span })
    }

    /// An error waits for the sample, which may not hold the rows that cause it.
    fn freezes(&self, expr: &Expr, scope: &dyn Scope) -> bool {
        !matches!(Env::new(scope, Some(&self.frame)).freeze(expr), Ok(None))
    }

    fn lift_operands(&mut self, expr: &Expr, scope: &dyn Scope) -> Result<Expr> {
        if matches!(expr.kind, ExprKind::Member(..) | ExprKind::Index(..)) {
            return Ok(expr.clone());
        }
        let mut failure = None;
        let lifted = expr.rewrite(&mut |part| {
            if std::ptr::eq(part, expr) {
                return None;
            }
            // A bare name may be a model, as in `residuals(m)`.
            let is_column = |name: &Arc<str>| matches!(scope.lookup(name), Ok(Some(Value::Column(_))));
            if part.as_name().is_some_and(|name| self.frame.get(name).is_some() || !is_column(name)) {
                return Some(part.clone());
            }
            Some(self.lift(part, scope).unwrap_or_else(|error| {
                failure.get_or_insert(error);
                part.clone()
            }))
        });
        failure.map_or(Ok(lifted), Err)
    }
}

/// An error surfaces only if the variable is read.
pub fn outcome_as_variable(name: &Arc<str>, column: Result<Column>) -> Variable {
    Variable::combined(name.clone(), &[], move |_| column.clone())
}

/// A lag is none, even with `by`: it may reach a row outside the sample.
fn is_group_summary(expr: &Expr) -> bool {
    let ExprKind::Call(function, arguments) = &expr.kind else { return false };
    !follows_rows(function) && arguments.iter().any(|argument| argument.name.as_deref() == Some("by"))
}
