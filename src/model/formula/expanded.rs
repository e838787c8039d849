//! A formula with every operator expanded into terms.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;

use super::algebra::{Algebra, MOST_TERMS, identity, too_many_terms};
use super::parts::{Parts, has_dot};
use super::shorthand::{Shorthand, WrittenList};
use super::term::{GroupSlope, Grouping, Term, joined};
use crate::diagnostic::{At, Code, Result};
use crate::expr::Scope;
use crate::frame::Frame;
use crate::syntax::{BinaryOp, Expr, ExprKind};

/// Bounds a formula that repeats `.` through a chain of models.
const MOST_PARTS: usize = 4 * MOST_TERMS;

/// A formula with `.` and every operator expanded. `Display` spells it so that R and fixest read the same model.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub regressand: Expr,
    /// As written. Absorbed effects stand in for it, and then it has no coefficient.
    pub intercept: bool,
    /// The exogenous terms, in R's order.
    pub terms: Vec<Term>,
    /// The arguments of `offset()`.
    pub offsets: Vec<Expr>,
    pub absorbed: Vec<Grouping>,
    pub slopes: Vec<GroupSlope>,
    pub endogenous: Vec<Term>,
    /// The excluded instruments.
    pub instruments: Vec<Term>,
    /// The `{terms}` lists among the exogenous terms. Each comes before those within it.
    pub lists: Vec<NamedTerms>,
}

/// A `{terms}` list in one data set. A formula that names it may take some of its terms away, or only interact them.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedTerms {
    pub name: Arc<str>,
    pub terms: Vec<Term>,
    /// The list that it is within.
    pub parent: Option<Arc<str>>,
}

impl Formula {
    /// Expands a parsed `y ~ …`. The frame gives `.` and the pickers their meaning, and the scope has the `{terms}`.
    pub fn new(written: &Expr, frame: &Frame, scope: &dyn Scope) -> Result<Formula> {
        Formula::from_parts(Parts::of(written)?, frame, scope)
    }

    /// Like R's `update`: each `.` of `written` is that part of the first of `bases`, which may extend the next. A
    /// formula with no `.` stands alone.
    pub fn extending(bases: &[Expr], written: &Expr, frame: &Frame, scope: &dyn Scope) -> Result<Formula> {
        let mut parts = Parts::of(written)?;
        if !parts.has_dot() || bases.is_empty() {
            return Formula::from_parts(parts, frame, scope);
        }
        for base in bases {
            let base = Parts::of(base)?;
            let stands_alone = !base.has_dot();
            parts = parts.extending(base);
            if parts.terms.parts().nth(MOST_PARTS).is_some() {
                return Err(too_many_terms().at(written.span));
            }
            if stands_alone {
                break;
            }
        }
        let mut formula = Formula::from_parts(parts, frame, scope)?;
        // R writes the result out and reads it again, which can turn `a:b` into `b:a`.
        let mut seen = IndexSet::from([formula.regressand.to_string()]);
        for term in &mut formula.terms {
            seen.extend(term.variables.iter().map(Expr::to_string));
            term.variables.sort_by_key(|variable| seen.get_index_of(&variable.to_string()));
        }
        Ok(formula)
    }

    fn from_parts(mut parts: Parts, frame: &Frame, scope: &dyn Scope) -> Result<Formula> {
        let lists = write_out(&mut parts, frame, scope)?;
        if let Some(part) = parts.beside_terms().find(|part| has_dot(part)) {
            return Err(Code::Formula
                .error("there is no earlier formula to fill in this part")
                .at(part.span)
                .hint("write `y ~ x` in full; `. ~ . + z` extends a block's `formula` from within its `models`"));
        }
        let dot = if has_dot(&parts.terms) { other_columns(&parts, frame) } else { Vec::new() };
        let right = Algebra::new(frame, &dot).after(&parts.regressand).expand(&parts.terms)?;
        let (endogenous, instruments) = match &parts.first_stage {
            Some((endogenous, instruments)) => (plain_terms(endogenous, frame)?, plain_terms(instruments, frame)?),
            None => Default::default(),
        };
        let named = |list: WrittenList| {
            let terms = Algebra::new(frame, &dot).expand(&list.terms)?.terms;
            Ok(NamedTerms { name: list.name, terms, parent: list.parent })
        };
        let (absorbed, slopes) = parts.absorbed.as_ref().map_or(Ok(Default::default()), GroupSlope::with_effects)?;
        let formula = Formula {
            lists: lists.into_iter().map(named).collect::<Result<_>>()?,
            regressand: parts.regressand,
            intercept: right.intercept,
            terms: right.terms,
            offsets: right.offsets,
            absorbed,
            slopes,
            endogenous,
            instruments,
        };
        formula.check_roles(frame)?;
        if formula.regressor_terms().next().is_none() && !formula.intercept && formula.absorbed.is_empty() {
            return Err(Code::Formula.error("this formula has nothing to estimate").hint("`y ~ 1` gives the mean"))
                .at(parts.terms.span);
        }
        Ok(formula)
    }

    /// No term may play two roles.
    fn check_roles(&self, frame: &Frame) -> Result<()> {
        let regressand = [Term { variables: vec![self.regressand.clone()] }];
        let roles = [
            ("the regressand", &regressand[..]),
            ("a regressor", &self.terms),
            ("endogenous", &self.endogenous),
            ("an instrument", &self.instruments),
        ];
        let mut seen = std::collections::BTreeMap::new();
        for (role, terms) in roles {
            for term in terms {
                let mut key: Vec<String> = term.variables.iter().map(|variable| identity(variable, frame)).collect();
                key.sort();
                let Some(earlier) = seen.insert(key, role) else { continue };
                let hint = match earlier {
                    "the regressand" => "take it off the right side",
                    _ => "name each once: in `y ~ x | d ~ z`, `d` is a regressor already, and `x` its own instrument",
                };
                let message = format!("`{term}` is both {earlier} and {role}");
                return Err(Code::Formula.error(message).at(term.variables[0].span).hint(hint));
            }
        }
        Ok(())
    }

    /// An intercept and one term for each regressor, whatever operators it holds.
    pub fn additive(regressand: Expr, regressors: impl IntoIterator<Item = Expr>) -> Formula {
        Formula {
            regressand,
            intercept: true,
            terms: regressors.into_iter().map(|variable| Term { variables: vec![variable] }).collect(),
            offsets: Vec::new(),
            absorbed: Vec::new(),
            slopes: Vec::new(),
            endogenous: Vec::new(),
            instruments: Vec::new(),
            lists: Vec::new(),
        }
    }

    /// The terms that have coefficients, in their order: the endogenous ones, then the exogenous.
    pub fn regressor_terms(&self) -> impl Iterator<Item = &Term> {
        self.endogenous.iter().chain(&self.terms)
    }
}

/// Writes out the shorthands of every part, and gives the lists among the exogenous terms, each once.
fn write_out(parts: &mut Parts, frame: &Frame, scope: &dyn Scope) -> Result<Vec<WrittenList>> {
    let mut shorthand = Shorthand::new(frame, scope);
    parts.terms = shorthand.write_out(&parts.terms)?;
    let (mut lists, mut seen) = (std::mem::take(&mut shorthand.lists), IndexSet::new());
    lists.retain(|list| seen.insert(list.name.clone()));
    let first_stage = parts.first_stage.iter_mut().flat_map(|(endogenous, instruments)| [endogenous, instruments]);
    for part in parts.absorbed.iter_mut().chain(first_stage) {
        *part = shorthand.write_out(part)?;
    }
    if matches!(parts.regressand.kind, ExprKind::Name(_) | ExprKind::Call(..)) {
        let regressand = shorthand.write_out(&parts.regressand)?;
        if matches!(regressand.kind, ExprKind::Parens(_)) {
            return Err(Code::Formula
                .error(format!("a model has one regressand, and `{}` stands for several terms", parts.regressand))
                .at(regressand.span)
                .hint("for a model of each, write `each: { y: [a, b] }` and `formula: y ~ x`"));
        }
        parts.regressand = regressand;
    }
    Ok(lists)
}

/// Each term or fixed effect that this stands for, as it would be typed. `None` if it holds no shorthand.
pub fn written_out(terms: &Expr, frame: &Frame, scope: &dyn Scope) -> Result<Option<Vec<Expr>>> {
    let mut shorthand = Shorthand::new(frame, scope);
    let terms = shorthand.write_out(terms)?;
    if shorthand.written == 0 {
        return Ok(None);
    }
    let sets: Vec<Vec<Expr>> = match Algebra::new(frame, &[]).expand(&terms) {
        Ok(expansion) => expansion.terms.into_iter().map(|term| term.variables).collect(),
        Err(error) => Grouping::list(&terms).map_err(|_| error)?.into_iter().map(|effect| effect.variables).collect(),
    };
    let product = |variables: Vec<Expr>| variables.into_iter().reduce(|a, b| Expr::binary(BinaryOp::Colon, a, b));
    Ok(Some(sets.into_iter().filter_map(product).collect()))
}

/// What `.` stands for: the columns that no other part of the formula names.
fn other_columns(parts: &Parts, frame: &Frame) -> Vec<Arc<str>> {
    let names = parts.beside_terms().flat_map(Expr::names);
    let used: IndexSet<Arc<str>> = names.filter_map(|name| Some(frame.get_in_any_case(&name)?.name.clone())).collect();
    frame.variables().iter().map(|variable| variable.name.clone()).filter(|name| !used.contains(name)).collect()
}

fn plain_terms(side: &Expr, frame: &Frame) -> Result<Vec<Term>> {
    let expansion = Algebra::new(frame, &[]).expand(side)?;
    if expansion.terms.is_empty() || !expansion.offsets.is_empty() || !expansion.intercept {
        return Err(Code::Formula
            .error("each side of a first stage takes one or more variables, and nothing else")
            .at(side.span)
            .hint("the intercept and offsets belong before the first `|`"));
    }
    Ok(expansion.terms)
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let needs_constant = !self.intercept || self.terms.is_empty();
        let constant = needs_constant.then(|| u8::from(self.intercept).to_string());
        let offsets = self.offsets.iter().map(|offset| format!("offset({offset})"));
        let right = constant.into_iter().chain(self.terms.iter().map(Term::spelled)).chain(offsets);
        write!(f, "{} ~ {}", self.regressand, joined(right, " + "))?;
        if !self.absorbed.is_empty() {
            let spelled = |(index, effect): (usize, &Grouping)| {
                let own = self.slopes.iter().filter(|slope| slope.effect == index);
                let slopes: Vec<String> = own.map(|slope| format!("{effect}[{}]", slope.variable)).collect();
                if slopes.is_empty() { effect.to_string() } else { slopes.join(" + ") }
            };
            write!(f, " | {}", joined(self.absorbed.iter().enumerate().map(spelled), " + "))?;
        }
        if !self.endogenous.is_empty() {
            let side = |terms: &[Term]| joined(terms.iter().map(Term::spelled), " + ");
            write!(f, " | {} ~ {}", side(&self.endogenous), side(&self.instruments))?;
        }
        Ok(())
    }
}
