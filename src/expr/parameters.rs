//! Finds a model's parameters by the terms that an author types.

use super::fitted::Fitted;
use super::picker::Picker;
use super::value::{ModelValue, Scope};
use crate::diagnostic::{Result, Span};
use crate::syntax::{Expr, ExprKind, parse};

/// The parameters that `model[term]` names: one, all of a factor's, or none.
pub fn parameters_of(model: &dyn Fitted, term: &Expr) -> Vec<usize> {
    let named = |name: &str| (0..model.estimates().len()).find(|index| model.parameter_name(*index) == name);
    let of_term = |term: &Expr| Some(model.coefficients_of(term)).filter(|indices| !indices.is_empty());
    let found = match &term.without_parens().kind {
        ExprKind::Text(name) => named(name)
            .map(|index| vec![index])
            .or_else(|| Some(parameters_of(model, &parse(name, Span::NOWHERE).ok()?))),
        ExprKind::Name(name) => of_term(term.without_parens()).or_else(|| {
            let is_intercept = ["intercept", "constant", "_cons"].iter().any(|word| name.eq_ignore_ascii_case(word));
            Some(vec![named(if is_intercept { "(Intercept)" } else { name })?])
        }),
        _ => of_term(term).or_else(|| Some(vec![named(&term.to_string())?])),
    };
    found.unwrap_or_default()
}

/// Whether the model has the term, as a regressor or a fixed effect, or has `factor()` of it.
pub fn has_term(model: &dyn Fitted, term: &Expr) -> bool {
    !parameters_of(model, term).is_empty() || model.absorbs(term) || !model.coefficients_of_factor(term).is_empty()
}

/// The parameters of the terms that a shorthand stands for. A picker that finds none so is tried on their own names.
/// `None` if `terms` holds no shorthand.
pub fn parameters_of_several(model: &dyn ModelValue, terms: &Expr, scope: &dyn Scope) -> Result<Option<Vec<usize>>> {
    let of_term = |term: &Expr| match parameters_of(model, term) {
        none if none.is_empty() => model.coefficients_of_factor(term),
        indices => indices,
    };
    let found = model.written_out(terms, scope).map(|all| all.map(|all| Vec::from_iter(all.iter().flat_map(of_term))));
    if let Some(picker) = Picker::of(terms)?
        && !matches!(&found, Ok(Some(indices)) if !indices.is_empty())
    {
        let indices = 0..model.estimates().len();
        return Ok(Some(indices.filter(|index| picker.picks(model.parameter_name(*index))).collect()));
    }
    found
}
