//! What an interpretation is about, when the author has not said.

use indexmap::IndexMap;

use crate::interpret::request::Spoken;
use crate::interpret::variables::ModelVariables;

/// The variables of the coefficients that the model's table keeps; else those that are instrumented; else one named as
/// a treatment; else the first that has some estimate.
pub fn subjects(variables: &ModelVariables, kept: &[usize]) -> Vec<Spoken> {
    let model = &variables.model;
    let coefficients = model.coefficients();
    let formula = &model.spec.formula;
    let terms: Vec<_> = formula.regressor_terms().collect();
    let is_instrumented = |at: &usize| coefficients[*at].term.is_some_and(|it| formula.endogenous.contains(terms[it]));
    let instrumented: Vec<usize> = (0..coefficients.len()).filter(is_instrumented).collect();
    for chosen in [kept, &instrumented] {
        let found = of_coefficients(variables, chosen);
        if !found.is_empty() {
            return found;
        }
    }
    let is_treatment = |index: &usize| {
        let name = variables.lead(*index).name.to_lowercase();
        variables[*index].uses.estimated && name.starts_with("treat") && variables[*index].levels().is_some()
    };
    let in_order =
        || (0..coefficients.len()).flat_map(|at| of_coefficients(variables, &[at])).map(|spoken| spoken.index);
    let first = || in_order().find(|index| !variables.is_dropped(*index)).or(in_order().next());
    let index = (0..variables.len()).find(is_treatment).or_else(first);
    Vec::from_iter(index.map(Spoken::whole))
}

/// A set of dummies is restricted to one of them if only that one is among the coefficients.
fn of_coefficients(variables: &ModelVariables, coefficients: &[usize]) -> Vec<Spoken> {
    let mut found: IndexMap<usize, Option<usize>> = IndexMap::new();
    for part in coefficients.iter().flat_map(|&at| &variables.model.coefficients()[at].parts) {
        for original in variables.originals_of(part.regressor) {
            let Spoken { index, level } = Spoken::of(variables, original);
            found.entry(index).and_modify(|known| *known = known.filter(|it| Some(*it) == level)).or_insert(level);
        }
    }
    found.into_iter().map(|(index, level)| Spoken { index, level }).collect()
}
