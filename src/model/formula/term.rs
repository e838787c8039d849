//! The things that a formula lists: terms, and groupings of rows.

use std::fmt;

use indexmap::IndexMap;

use super::parts::split;
use crate::diagnostic::{Code, Result};
use crate::syntax::{BinaryOp, Expr, ExprKind, UnaryOp};

/// A variable, or an interaction of several. `Display` gives R's label, such as `female:log(age)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub variables: Vec<Expr>,
}

impl Term {
    /// The label, with brackets where a formula needs them: `x:(age > 40)`.
    pub fn spelled(&self) -> String {
        let variables = self.variables.iter().map(|variable| match variable.kind {
            ExprKind::Binary(..) | ExprKind::Unary(UnaryOp::Not, _) => format!("({variable})"),
            _ => variable.to_string(),
        });
        joined(variables, ":")
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(&self.variables, ":"))
    }
}

/// A fixed effect or a way of clustering: one group for each combination of these variables, as in `state^year`.
#[derive(Clone, Debug, PartialEq)]
pub struct Grouping {
    pub variables: Vec<Expr>,
}

impl Grouping {
    /// `firm + state^year`. `0` is none, and `-` removes one.
    pub fn list(written: &Expr) -> Result<Vec<Grouping>> {
        Ok(Grouping::by_spelling(written)?.into_values().collect())
    }

    fn by_spelling(written: &Expr) -> Result<IndexMap<String, Grouping>> {
        match &written.kind {
            ExprKind::Number(0.0) => Ok(IndexMap::new()),
            ExprKind::Parens(inner) => Grouping::by_spelling(inner),
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) => {
                let mut groupings = Grouping::by_spelling(left)?;
                for (spelling, grouping) in Grouping::by_spelling(right)? {
                    if *op == BinaryOp::Add {
                        groupings.entry(spelling).or_insert(grouping);
                    } else if groupings.shift_remove(&spelling).is_none() {
                        return Err(Code::Formula.error(format!("there is no `{spelling}` to remove")).at(right.span));
                    }
                }
                Ok(groupings)
            }
            _ => Grouping::one(written).map(|grouping| IndexMap::from([(grouping.to_string(), grouping)])),
        }
    }

    pub fn one(written: &Expr) -> Result<Grouping> {
        let crossed = split(written, BinaryOp::Colon).into_iter().flat_map(|part| split(part, BinaryOp::Power));
        let variables = crossed.map(|variable| match &variable.kind {
            ExprKind::Name(_) | ExprKind::Call(..) | ExprKind::Member(..) => Ok(variable.clone()),
            ExprKind::Index(..) => Err(Code::Formula
                .error("only a fixed effect can have a slope in brackets")
                .at(variable.span)
                .hint("write `y ~ x | firm[year]`, or `firm[a] + firm[b]` for two slopes")),
            _ => Err(Code::Formula
                .error(format!("`{written}` does not name groups"))
                .at(written.span)
                .hint("write a column, `a^b` for each combination of two, or `I(…)` around arithmetic")),
        });
        Ok(Grouping { variables: variables.collect::<Result<_>>()? })
    }
}

impl fmt::Display for Grouping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(&self.variables, "^"))
    }
}

/// The `year` of `firm[year]`: a variable on which each group of a fixed effect has its own slope.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupSlope {
    /// An index among the absorbed effects.
    pub effect: usize,
    pub variable: Expr,
}

impl GroupSlope {
    /// The fixed effects of `firm[year] + state^year`, and their slopes.
    pub fn with_effects(written: &Expr) -> Result<(Vec<Grouping>, Vec<GroupSlope>)> {
        let mut found = Vec::new();
        let effects = Grouping::list(&without_slopes(written, &mut found))?;
        let mut slopes = Vec::new();
        for (groups, variable) in found {
            let groups = Grouping::one(groups.without_parens())?;
            let slope = effects.iter().position(|it| *it == groups).map(|effect| GroupSlope { effect, variable });
            slopes.extend(slope.filter(|slope| !slopes.contains(slope)));
        }
        Ok((effects, slopes))
    }
}

/// Moves each slope to `found`, with the groups that it is for.
fn without_slopes(written: &Expr, found: &mut Vec<(Expr, Expr)>) -> Expr {
    match &written.kind {
        ExprKind::Parens(inner) => without_slopes(inner, found),
        ExprKind::Binary(BinaryOp::Add, left, right) => Expr {
            span: written.span,
            ..Expr::binary(BinaryOp::Add, without_slopes(left, found), without_slopes(right, found))
        },
        ExprKind::Binary(BinaryOp::Subtract, left, right) => Expr {
            span: written.span,
            ..Expr::binary(BinaryOp::Subtract, without_slopes(left, found), (**right).clone())
        },
        _ => {
            let mut variables = Vec::new();
            let groups = written.rewrite(&mut |part| match &part.kind {
                ExprKind::Index(groups, variable) => {
                    variables.push((**variable).clone());
                    Some((**groups).clone())
                }
                ExprKind::Binary(..) => None,
                _ => Some(part.clone()),
            });
            found.extend(variables.into_iter().map(|variable| (groups.clone(), variable)));
            groups
        }
    }
}

pub fn joined(items: impl IntoIterator<Item = impl fmt::Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
