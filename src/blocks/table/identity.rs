//! Which coefficients of several models are the same, and which an author means by a term.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::blocks::Context;
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::substitute;
use crate::exhibit::label;
use crate::expr::{Fitted, parameters_of, parameters_of_several};
use crate::model::{Coding, Model, Piece};
use crate::syntax::{BinaryOp, Expr, ExprKind, parse};

/// What makes coefficients of two models the same row, whatever the order within `a:b`.
pub type Identity = Vec<(Arc<str>, String)>;

pub fn identity(model: &Model, index: usize) -> Identity {
    let Some(coefficient) = model.coefficients().get(index) else {
        return vec![(model.parameter_name(index).clone(), String::new())];
    };
    let parts = coefficient.parts.iter().map(|part| {
        let piece = match &part.piece {
            Piece::Whole => String::new(),
            Piece::Degree(degree) => degree.to_string(),
            Piece::Level(level) => level.to_string(),
        };
        (model.regressors()[part.regressor].name.clone(), piece)
    });
    let mut identity: Identity = parts.collect();
    identity.sort();
    identity
}

/// In order of first appearance, with the intercept first and each term's coefficients together.
pub fn all_identities(models: &[&Arc<Model>]) -> IndexSet<Identity> {
    let mut by_term: IndexMap<Vec<Arc<str>>, IndexSet<Identity>> = IndexMap::from([Default::default()]);
    for identity in models.iter().flat_map(|model| (0..model.parameter_count()).map(|index| identity(model, index))) {
        by_term.entry(identity.iter().map(|(name, _)| name.clone()).collect()).or_default().insert(identity);
    }
    by_term.into_values().flatten().collect()
}

/// The coefficients that `keep` means by a term; none if this model lacks it.
pub fn coefficients_of(typed: &Spanned<String>, model: &Arc<Model>, context: &Context) -> Vec<usize> {
    let identities = kept_by(typed, &[model], context).unwrap_or_default();
    (0..model.coefficients().len()).filter(|&index| identities.contains(&identity(model, index))).collect()
}

/// The rows of an item of `keep` or `drop`.
pub fn kept_by(typed: &Spanned<String>, models: &[&Arc<Model>], context: &Context) -> Result<IndexSet<Identity>> {
    identities_of_several(typed, models, context)?.map_or_else(|| identities_of(typed, models), Ok)
}

/// The rows of a list, a picker, a run, a range of lags, or a name of the models' `each`. `None` for any other term.
fn identities_of_several(
    typed: &Spanned<String>,
    models: &[&Arc<Model>],
    context: &Context,
) -> Result<Option<IndexSet<Identity>>> {
    let Ok(terms) = parse(&typed.value, typed.span) else { return Ok(None) };
    let (mut identities, mut is_several, mut failure) = (IndexSet::new(), false, None);
    for model in models {
        let own = substitute(&terms, &context.host.bindings(&model.name)).unwrap_or_else(|_| terms.clone());
        // The models' data may differ, so a picker need find columns in only one.
        let indices = match parameters_of_several(&***model, &own, context.scope()) {
            Ok(Some(indices)) => indices,
            Ok(None) if own == terms => continue,
            Ok(None) => {
                let of_term = |term| [parameters_of(&***model, term), model.coefficients_of_factor(term)].concat();
                own.operands(BinaryOp::Add).into_iter().flat_map(of_term).collect()
            }
            Err(error) => {
                failure.get_or_insert(error);
                continue;
            }
        };
        is_several = true;
        identities.extend(indices.into_iter().map(|index| identity(model, index)));
    }
    match failure {
        _ if !identities.is_empty() => Ok(Some(identities)),
        Some(error) => Err(error.at(typed.span)),
        None if is_several => {
            Err(Code::UnknownName.error(format!("no model here has a term of `{terms}`")).at(typed.span))
        }
        None => Ok(None),
    }
}

/// The rows of a term as the formula has it, of a coefficient by R's name, or of a column under `factor()`.
pub fn identities_of(typed: &Spanned<String>, models: &[&Arc<Model>]) -> Result<IndexSet<Identity>> {
    let name = Expr::detached(ExprKind::Text(typed.value.as_str().into()));
    let in_all = |find: &dyn Fn(&Model) -> Vec<usize>| -> IndexSet<Identity> {
        models.iter().flat_map(|model| find(model).into_iter().map(|index| identity(model, index))).collect()
    };
    let mut identities = in_all(&|model| parameters_of(model, &name));
    if identities.is_empty()
        && let Ok(column) = parse(&typed.value, typed.span)
    {
        identities = in_all(&|model| model.coefficients_of_factor(&column));
    }
    if !identities.is_empty() {
        return Ok(identities);
    }
    let terms = models.iter().flat_map(|model| model.spec.formula.regressor_terms()).map(ToString::to_string);
    let known: IndexSet<String> =
        ["intercept".to_owned()].into_iter().chain(terms).filter(|term| *term != typed.value).collect();
    Err(Code::UnknownName
        .error(format!("no model here has the term `{}`", typed.value))
        .suggest(&typed.value, known)
        .at(typed.span))
}

/// What tells a coefficient from the others of its term.
pub fn level_names(identity: &Identity, models: &[&Arc<Model>]) -> String {
    let name = |(regressor, piece): &(Arc<str>, String)| {
        let owners = models.iter().flat_map(|model| model.regressors().iter().map(move |each| (model, each)));
        let found = owners.filter(|(_, each)| each.name == *regressor).find_map(|(model, each)| {
            let Coding::Factor { levels } = &each.coding else { return None };
            Some(label::level(&each.expr, levels.iter().find(|level| level.to_string() == *piece)?, &model.frame))
        });
        found.unwrap_or_else(|| piece.clone())
    };
    identity.iter().filter(|(_, piece)| !piece.is_empty()).map(name).collect::<Vec<_>>().join(", ")
}
