//! The numbers that a fit reads.

use std::sync::Arc;

use super::layout::Layout;
use super::matrix::{DesignMatrix, factor_of};
use super::selection::Selection;
use super::singletons::DummySingletons;
use super::spec::Spec;
use crate::control::Control;
use crate::diagnostic::Result;
use crate::estimate::{Problem, Singletons, Slope};
use crate::expr::Groups;
use crate::frame::{Cell, Column};

#[derive(Debug)]
pub struct Design {
    pub layout: Arc<Layout>,
    pub matrix: DesignMatrix,
    pub regressand: Arc<Vec<f64>>,
    /// An ordered model's, which the regressand numbers from 0.
    pub categories: Arc<Vec<Cell>>,
    pub weights: Option<Arc<Vec<f64>>>,
    offset: Option<Arc<Vec<f64>>>,
    pub absorbed: Vec<Groups>,
    slopes: Vec<Arc<Vec<f64>>>,
    pub clusters: Vec<Groups>,
    /// For each way, the clusters that hold more than singletons.
    pub cluster_counts: Vec<usize>,
    pub singletons: DummySingletons,
    /// With clusters, the factors whose dummies are among the regressors.
    dummies: Vec<Groups>,
    /// The variables that only the standard errors read.
    pub covariance_columns: Vec<Column>,
}

impl Design {
    pub fn new(selection: &Selection, control: &Control) -> Result<Design> {
        let plan = selection.plan;
        let coded = selection.coded();
        let offsets = plan.offsets.iter().map(|&offset| selection.numbers(offset).clone());
        let cluster = |way: &Vec<usize>| match plan.absorbed.iter().position(|effect| effect == way) {
            Some(effect) => selection.absorbed[effect].clone(),
            None => selection.groups(way),
        };
        let clusters: Vec<Groups> = plan.clusters.iter().map(cluster).collect();
        let layout = selection.layout(&coded, &clusters, control)?;
        let dummies = selection.dummies(&coded);
        let singletons = selection.dummy_singletons(&dummies);
        let dummies = dummies.into_iter().filter(|_| !clusters.is_empty()).map(|it| it.groups).collect();
        let count = |way: &Groups| match singletons.rows[..] {
            [] => way.count(),
            _ => Singletons(&singletons.rows).counted_levels(factor_of(way)).len(),
        };
        let cluster_counts = clusters.iter().map(count).collect();
        let rows = selection.sample.list();
        let picked = |variable: usize| rows.as_ref().filter(|_| selection.variables[variable].is_whole);
        let (regressand, categories) = match plan.spec.estimator.is_ordered() {
            true => selection.categories()?,
            false => (selection.numbers(plan.regressand).clone(), Arc::default()),
        };
        Ok(Design {
            matrix: DesignMatrix::new(&layout.columns, coded, picked),
            layout,
            regressand,
            categories,
            weights: plan.weights.map(|weights| selection.numbers(weights).clone()),
            offset: offsets.reduce(|sum, offset| Arc::new(sum.iter().zip(offset.iter()).map(|(a, b)| a + b).collect())),
            absorbed: selection.absorbed.clone(),
            slopes: plan.slopes.iter().map(|&slope| selection.numbers(slope).clone()).collect(),
            clusters,
            cluster_counts,
            singletons,
            dummies,
            covariance_columns: plan
                .covariance_variables
                .iter()
                .map(|&it| selection.variables[it].columns[0].clone())
                .collect(),
        })
    }

    pub fn problem<'a>(&'a self, spec: &'a Spec) -> Problem<'a> {
        let mut regressors = self.matrix.sources(&self.layout.columns);
        let slopes = spec.formula.slopes.iter().zip(&self.slopes);
        Problem {
            outcome: &self.regressand,
            categories: self.categories.iter().map(Cell::to_string).collect(),
            instruments: regressors.split_off(self.layout.coefficient_count),
            regressors,
            endogenous: if self.layout.endogenous.is_empty() { 0..0 } else { self.layout.endogenous.clone() },
            absorbed: self.absorbed.iter().map(factor_of).collect(),
            slopes: slopes.map(|(slope, values)| Slope { factor: slope.effect, values }).collect(),
            dummies: self.dummies.iter().map(factor_of).collect(),
            singletons: Singletons(&self.singletons.rows),
            weights: self.weights.as_deref().map(Vec::as_slice),
            offset: self.offset.as_deref().map(Vec::as_slice),
            family: spec.estimator.family(),
            has_observed_information: spec.like.is_some_and(|like| like.has_observed_information),
            tolerance: spec.tolerance,
        }
    }
}
