//! Sorts a model's original columns into numbers, factors and sets of dummies.

use std::sync::Arc;

use super::bins;
use super::dummies::{self, Dummy, Family};
use super::levels::{Level, Levels};
use super::original::Original;
use super::profile::distinct;
use super::resolve::Resolved;
use super::spread::{Spread, two_values};
use super::uses::{self, Uses};
use super::variable::{Shape, Variable};
use crate::diagnostic::Result;
use crate::frame::Cell;
use crate::model::{Coding, Model};

/// The variables in the order of the formula, and for each original the index of the one that holds it.
pub fn classify(
    model: &Model,
    resolved: &Resolved,
    probe: &[usize],
    valued: &[Arc<str>],
) -> Result<(Vec<Variable>, Vec<usize>)> {
    let originals = || resolved.originals.values().enumerate();
    let as_dummy = |(index, original): (usize, &'_ Original)| {
        let values = original.column.numbers().filter(|values| two_values(values) == Some([0.0, 1.0]))?;
        Some(Dummy::new(index, &resolved.originals[index].name, values))
    };
    let dummies: Vec<Dummy> = originals().filter_map(as_dummy).collect();
    let rows = resolved.originals.first().map_or(0, |(_, original)| original.column.len());
    let families = dummies::families(&dummies, rows);

    let mut variables = Vec::new();
    let mut homes = vec![None; resolved.originals.len()];
    for ((index, original), uses) in originals().zip(uses::of_originals(resolved)) {
        if homes[index].is_some() {
            continue;
        }
        let (members, shape) = match families.iter().find(|family| family.members[0].original == index) {
            Some(family) => {
                let members: Vec<usize> = family.members.iter().map(|member| member.original).collect();
                let levels = family_levels(family, &members, rows, &dropped_originals(model, resolved));
                (members, Shape::Levels(levels))
            }
            None => (vec![index], shape_of(model, resolved, original, &uses, probe, valued)?),
        };
        members.iter().for_each(|&member| homes[member] = Some(variables.len()));
        let breaks = match original.column.numbers().filter(|_| !uses.tests.is_empty()) {
            Some(values) => bins::breaks(original, &uses.tests, &Spread::new(values, probe).sorted),
            None => Vec::new(),
        };
        variables.push(Variable { originals: members, shape, partners: Vec::new(), uses, breaks });
    }
    let homes: Vec<usize> = homes.into_iter().flatten().collect();
    for group in resolved.interactions(model) {
        let indices = || group.iter().filter_map(|name| Some(homes[resolved.originals.get_index_of(name)?]));
        for index in indices() {
            variables[index].partners.extend(indices().filter(|other| *other != index));
        }
    }
    for variable in &mut variables {
        variable.partners = distinct(variable.partners.iter().copied());
    }
    Ok((variables, homes))
}

fn shape_of(
    model: &Model,
    resolved: &Resolved,
    original: &Original,
    uses: &Uses,
    probe: &[usize],
    valued: &[Arc<str>],
) -> Result<Shape> {
    let is_binned = !(uses.plain || uses.logged || uses.as_factor || valued.contains(&original.name));
    let numbers = original.column.numbers();
    let mut levels = match (numbers, numbers.and_then(|values| two_values(values))) {
        (Some(values), Some(pair)) => Levels::of_pair(original, values, pair),
        _ if is_binned => bins::levels(original, &uses.tests)?,
        (Some(values), _) if !uses.as_factor => return Ok(Shape::Number(Spread::new(values, probe))),
        _ => Levels::of_factor(original.column.to_factor().without_unused_levels()),
    };
    let reference = reference_of(model, resolved, original).map(Level::Value);
    levels.reference = reference.and_then(|level| levels.index_of(&level)).unwrap_or(levels.reference);
    Ok(Shape::Levels(levels))
}

/// The reference is the rows with no dummy; if there are none, the dummy that the fit dropped.
fn family_levels(family: &Family, members: &[usize], rows: usize, dropped: &[usize]) -> Levels {
    let mut all: Vec<Level> = members.iter().map(|&original| Level::Members(vec![original])).collect();
    let reference = if family.covers(rows) {
        members.iter().position(|original| dropped.contains(original)).unwrap_or(0)
    } else {
        all.push(Level::Members(Vec::new()));
        members.len()
    };
    Levels::new(all, Arc::new(family.codes(rows)), reference)
}

/// The level that the model's table leaves out, else the codebook's choice.
fn reference_of(model: &Model, resolved: &Resolved, original: &Original) -> Option<Cell> {
    let mut regressors = model.regressors().iter().zip(&resolved.regressors);
    let coded = regressors.find_map(|(regressor, expr)| {
        let Coding::Factor { levels } = &regressor.coding else { return None };
        levels.first().filter(|_| expr.unfactored().as_name() == Some(&original.name))
    });
    coded.or(original.codebook.reference.as_ref()).cloned()
}

fn dropped_originals(model: &Model, resolved: &Resolved) -> Vec<usize> {
    let dropped = model.coefficients().iter().enumerate().filter(|(index, _)| model.dropped(*index).is_some());
    let regressors = dropped.flat_map(|(_, coefficient)| &coefficient.parts).map(|part| part.regressor);
    regressors.filter_map(|index| resolved.originals.get_index_of(resolved.regressors[index].as_name()?)).collect()
}
