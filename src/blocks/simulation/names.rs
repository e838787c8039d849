//! The names that a replication sees besides its columns.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::control::Control;
use crate::diagnostic::Result;
use crate::expr::{Scope, SlopeFinder, Value};
use crate::interpret::average_slope;
use crate::syntax::{Expr, ExprKind};

/// The values of the outside names that a simulation reads, looked up once so that any thread can use them.
#[derive(Default)]
pub struct Snapshot(IndexMap<Arc<str>, Result<Option<Value>>>);

impl Snapshot {
    /// A name that `is_own` is not looked up: an outside value of that name may come from the results, and look like
    /// a cycle.
    pub fn add(
        &mut self,
        expr: &Expr,
        is_own: &dyn Fn(&str) -> bool,
        is_own_model: &dyn Fn(&str) -> bool,
        scope: &dyn Scope,
    ) {
        expr.rewrite(&mut |part| {
            let (name, is_indexed) = match &part.kind {
                ExprKind::Name(name) => (name, false),
                ExprKind::Index(target, _) => (target.as_name()?, true),
                _ => return None,
            };
            let is_model = is_own_model(name)
                || !is_own(name)
                    && matches!(
                        self.0.entry(name.clone()).or_insert_with(|| scope.lookup(name)),
                        Ok(Some(Value::Model(_)))
                    );
            if is_indexed && is_model {
                for name in part.names() {
                    if let Ok(Some(list)) = scope.terms(&name) {
                        self.0.insert(name, Ok(Some(Value::Terms(list))));
                    }
                }
            }
            // What stands in `m[…]` is a term, and no name to look up.
            (is_indexed && is_model).then(|| part.clone())
        });
    }
}

/// `n`, `rep`, the models and what has been recorded so far; then the outside names.
pub struct Locals<'a> {
    pub own: Vec<(&'a str, Result<Value>)>,
    pub size: usize,
    pub number: usize,
    pub outside: &'a Snapshot,
    pub control: &'a Control,
}

impl Scope for Locals<'_> {
    fn lookup(&self, name: &str) -> Result<Option<Value>> {
        match (name, self.own.iter().find(|(own, _)| *own == name)) {
            (_, Some((_, value))) => value.clone().map(Some),
            ("n", _) => Ok(Some(Value::number(self.size as f64))),
            ("rep", _) => Ok(Some(Value::number(self.number as f64))),
            _ => self.outside.0.get(name).cloned().unwrap_or(Ok(None)),
        }
    }

    fn names(&self) -> Vec<String> {
        let outside = self.outside.0.iter().filter(|(_, value)| matches!(value, Ok(Some(_)))).map(|(name, _)| &**name);
        self.own.iter().map(|(name, _)| *name).chain(outside).map(String::from).collect()
    }

    fn control(&self) -> &Control {
        self.control
    }

    fn slope_finder(&self) -> Option<SlopeFinder> {
        Some(average_slope)
    }
}
