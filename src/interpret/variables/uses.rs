//! How the regressors use each original: plainly, in logs, in tests, and together with which others.

use super::exprs::{LOGS, argument_of, is_discrete, unscaled};
use super::resolve::Resolved;
use crate::syntax::{Expr, ExprKind};

const SMOOTH: [&str; 11] = ["I", "log", "log10", "log2", "log1p", "exp", "sqrt", "poly", "scale", "sin", "cos"];

#[derive(Clone, Default)]
pub struct Uses {
    /// Its value matters, outside any log of it alone.
    pub plain: bool,
    pub logged: bool,
    /// In `factor()`, as it stands.
    pub as_factor: bool,
    /// Under something with a kink or a jump, such as `round`.
    pub rough: bool,
    /// Discrete functions of it alone, such as `x > 12`.
    pub tests: Vec<Expr>,
    /// In a regressor, and not only in an offset.
    pub estimated: bool,
}

/// One for each original.
pub fn of_originals(resolved: &Resolved) -> Vec<Uses> {
    let mut walk = Walk { resolved, uses: vec![Uses::default(); resolved.originals.len()] };
    resolved.exprs().for_each(|expr| walk.visit(expr, false));
    for name in resolved.regressors.iter().flat_map(Expr::names) {
        walk.record(&name, |uses| uses.estimated = true);
    }
    walk.uses
}

struct Walk<'a> {
    resolved: &'a Resolved,
    uses: Vec<Uses>,
}

impl Walk<'_> {
    fn record(&mut self, name: &str, note: impl FnOnce(&mut Uses)) {
        if let Some(index) = self.resolved.originals.get_index_of(name) {
            note(&mut self.uses[index]);
        }
    }

    fn visit(&mut self, expr: &Expr, rough: bool) {
        if let Some(name) = expr.as_name() {
            return self.record(name, |uses| (uses.plain, uses.rough) = (true, uses.rough || rough));
        }
        if let Some(name) = expr.factor_argument().and_then(|inner| inner.unfactored().as_name()) {
            return self.record(name, |uses| uses.as_factor = true);
        }
        if let Some(name) = argument_of(expr, &LOGS).and_then(|inner| unscaled(inner).as_name()) {
            return self.record(name, |uses| (uses.logged, uses.rough) = (true, uses.rough || rough));
        }
        if let (true, [name]) = (is_discrete(expr), &expr.names()[..]) {
            return self.record(name, |uses| uses.tests.push(expr.clone()));
        }
        let (inner, smooth): (Vec<&Expr>, bool) = match &expr.kind {
            ExprKind::Parens(inner) | ExprKind::Unary(_, inner) => (vec![inner], true),
            ExprKind::Binary(op, left, right) => (vec![left, right], op.is_smooth()),
            ExprKind::Call(function, arguments) => {
                (arguments.iter().map(|argument| &argument.value).collect(), SMOOTH.contains(&&**function))
            }
            ExprKind::Index(whole, part) => (vec![whole, part], false),
            _ => return,
        };
        inner.into_iter().for_each(|inner| self.visit(inner, rough || !smooth));
    }
}
