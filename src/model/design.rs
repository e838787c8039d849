//! The numbers that a fit reads. Columns are shared with the data; dummies and products are made a chunk at a time.

use std::sync::Arc;

use super::layout::Layout;
use super::selection::Selection;
use super::{Coefficient, Errors, Part, Spec};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::estimate::{self, Fill, Problem, Source};
use crate::expr::Groups;
use crate::frame::Column;

#[derive(Debug)]
pub struct Design {
    pub layout: Arc<Layout>,
    pub matrix: Matrix,
    pub regressand: Arc<Vec<f64>>,
    pub weights: Option<Arc<Vec<f64>>>,
    offset: Option<Arc<Vec<f64>>>,
    pub absorbed: Vec<Groups>,
    pub clusters: Vec<Groups>,
    time_order: Vec<u32>,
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
        Ok(Design {
            matrix: Matrix::new(&layout.columns, coded),
            layout,
            regressand: selection.numbers(plan.regressand).clone(),
            weights: plan.weights.map(|weights| selection.numbers(weights).clone()),
            offset: offsets.reduce(|sum, offset| Arc::new(sum.iter().zip(offset.iter()).map(|(a, b)| a + b).collect())),
            absorbed: selection.absorbed.clone(),
            clusters,
            time_order: plan.time.map_or(Ok(Vec::new()), |time| selection.time_order(time))?,
        })
    }

    pub fn problem(&self, spec: &Spec) -> Problem<'_> {
        let mut regressors = self.matrix.sources(&self.layout.columns);
        Problem {
            outcome: &self.regressand,
            instruments: regressors.split_off(self.layout.coefficient_count),
            regressors,
            endogenous: if self.layout.endogenous.is_empty() { 0..0 } else { self.layout.endogenous.clone() },
            absorbed: self.absorbed.iter().map(factor_of).collect(),
            weights: self.weights.as_deref().map(Vec::as_slice),
            offset: self.offset.as_deref().map(Vec::as_slice),
            family: spec.method.family(),
            tolerance: spec.tolerance,
        }
    }

    pub fn errors(&self, spec: &Spec) -> estimate::Errors<'_> {
        match spec.errors {
            Errors::Classical => estimate::Errors::Classical,
            Errors::Hc0 => estimate::Errors::Hc0,
            Errors::Hc1 => estimate::Errors::Hc1,
            Errors::Hc2 => estimate::Errors::Hc2,
            Errors::Hc3 => estimate::Errors::Hc3,
            Errors::Cluster(_) => match self.clusters.get(1) {
                Some(second) => estimate::Errors::TwoWay(factor_of(&self.clusters[0]), factor_of(second)),
                None => estimate::Errors::Cluster(factor_of(&self.clusters[0])),
            },
            Errors::NeweyWest { lag, .. } => estimate::Errors::NeweyWest { order: &self.time_order, lag },
        }
    }
}

pub fn factor_of(groups: &Groups) -> estimate::Factor<'_> {
    estimate::Factor { codes: groups.ids(), levels: groups.count() }
}

/// A design's columns over some rows: the sample's, or those of profiles.
#[derive(Debug)]
pub struct Matrix {
    variables: Vec<Vec<Column>>,
    /// One for each column with several parts, in order.
    products: Vec<Product>,
}

impl Matrix {
    /// Each factor among `variables` has the levels of its coding.
    pub fn new(columns: &[Coefficient], variables: Vec<Vec<Column>>) -> Matrix {
        let share = |part: &Part| (column_of(&variables, part).clone(), part.slot);
        let interactions = columns.iter().filter(|column| column.parts.len() > 1);
        let products = interactions.map(|column| Product(column.parts.iter().map(share).collect())).collect();
        Matrix { variables, products }
    }

    /// `columns` are those it was made with, or the first of them.
    pub fn sources(&self, columns: &[Coefficient]) -> Vec<Source<'_>> {
        let mut products = self.products.iter();
        let sources = columns.iter().map(|column| match &column.parts[..] {
            [] => Source::Ones,
            [part] => source(column_of(&self.variables, part), part.slot),
            _ => Source::Computed(products.next().expect("each interaction has its product")),
        });
        sources.collect()
    }
}

fn column_of<'a>(variables: &'a [Vec<Column>], part: &Part) -> &'a Column {
    match &variables[part.regressor][..] {
        [only] => only,
        polynomial => &polynomial[part.slot],
    }
}

fn source(column: &Column, slot: usize) -> Source<'_> {
    match column {
        Column::Factor(factor) => Source::Indicator { codes: &factor.codes, level: slot as u32 },
        Column::Number(values) | Column::Logical(values) | Column::Date(values) => Source::Values(values),
    }
}

/// Columns, each with its level if it is a factor.
#[derive(Debug)]
struct Product(Vec<(Column, usize)>);

impl Fill for Product {
    fn fill(&self, start: usize, out: &mut [f64]) {
        out.fill(1.0);
        for (column, slot) in &self.0 {
            match column {
                Column::Factor(factor) => {
                    let codes = &factor.codes[start..];
                    out.iter_mut().zip(codes).for_each(|(out, &code)| *out *= f64::from(code == *slot as u32));
                }
                Column::Number(values) | Column::Logical(values) | Column::Date(values) => {
                    out.iter_mut().zip(&values[start..]).for_each(|(out, value)| *out *= value);
                }
            }
        }
    }
}
