//! `aggregate`: one row for each group.

use super::columns::chosen;
use super::reshape::{groups, regrouped};
use super::{Named, add_new, named};
use crate::diagnostic::{At, Result, Spanned};
use crate::document::body::Field;
use crate::expr::{Env, Scope};
use crate::frame::{Frame, Variable};

/// Rows come sorted by `by`. A missing key makes a group of its own.
#[derive(Clone, Debug)]
pub struct Aggregate {
    pub by: Vec<Spanned<String>>,
    pub values: Vec<Named>,
}

impl Aggregate {
    pub(super) fn parse(field: &Field) -> Result<Aggregate> {
        let map = field.map()?;
        map.allow(&["by", "values"])?;
        Ok(Aggregate {
            by: map.read("by", Field::texts)?.unwrap_or_default(),
            values: map.read("values", named)?.unwrap_or_default(),
        })
    }

    pub(super) fn run(&self, frame: &Frame, scope: &dyn Scope) -> Result<Frame> {
        let keys = chosen(frame, &self.by)?;
        let groups = groups(frame, &keys)?;
        let mut aggregated = regrouped(frame, &keys, groups.first_rows());
        for (name, expr) in &self.values {
            let column = Env::new(scope, Some(frame)).per_group(expr, &groups).at(expr.span)?;
            let variable = Variable::new(name.value.as_str(), column);
            add_new(&mut aggregated, variable, "it is one of `by`: choose another name").at(name.span)?;
        }
        Ok(aggregated)
    }
}
