//! What a research design provides. Each is a file or a folder in `designs/`.

use std::fmt::{Debug, Display};
use std::sync::Arc;

use super::fit::{Findings, Fit};
use super::sample::{Reason, Sample};
use crate::control::Control;
use crate::diagnostic::{self, Code};
use crate::estimate::{Covariance, Factor, Failure, MeatOf, Problem, Source};
use crate::frame::{Column, Frame};
use crate::syntax::Expr;
use crate::words::Words;

/// `Display` spells its method and settings.
pub trait ResearchDesign: Debug + Display + Send + Sync {
    /// For the "Estimator" row of a table.
    fn name(&self, words: &Words) -> String;

    /// What a table's note calls its numbers.
    fn summary(&self, words: &Words) -> String;

    /// What it reads besides the formula, such as the unit and the time. A row that lacks one is left out.
    fn variables(&self) -> &[Expr];

    /// It is called again after each [`Verdict::LeaveOut`].
    fn examine(&self, study: &Study) -> Result<Verdict, Failure>;

    /// What tables call one of its parameters.
    fn parameter_label(&self, name: &str, words: &Words) -> String;
}

pub struct Study<'a> {
    /// Over the sample. The regressors are the controls.
    pub problem: &'a Problem<'a>,
    /// Over the sample, for each way of clustering.
    pub clusters: Vec<Factor<'a>>,
    pub sample: &'a Sample,
    pub data: &'a Frame,
    /// The rows of `data` that the subset keeps, complete or not.
    pub eligible: &'a [u32],
    /// Each of [`ResearchDesign::variables`], over all of `data`.
    pub columns: &'a [Column],
    pub control: &'a Control,
}

impl<'a> Study<'a> {
    /// One of `columns`, by row of the data: 1, 0 or missing in each eligible one.
    pub fn flags(&self, index: usize, written: &Expr) -> diagnostic::Result<&'a [f64]> {
        let column = &self.columns[index];
        let refusal = |row: usize| {
            let (value, row) = (column.cell(row), self.data.rows().describe(row));
            Code::Estimation
                .error(format!("`{written}` must be true or false, or 1 or 0, but is {value} in {row}"))
                .at(written.span)
                .hint("write a condition that is true for a treated row, such as `law == \"yes\"` or `year >= start`")
        };
        let mut present = self.eligible.iter().map(|&row| row as usize).filter(|&row| !column.is_missing(row));
        match column {
            Column::Number(values) | Column::Logical(values) => present
                .find(|&row| values[row] != 0.0 && values[row] != 1.0)
                .map_or(Ok(&values[..]), |row| Err(refusal(row))),
            _ => Err(refusal(present.next().unwrap_or(0))),
        }
    }

    /// One of `columns`, over the sample.
    pub fn numbers(&self, index: usize, written: &Expr) -> diagnostic::Result<Vec<f64>> {
        let column = &self.columns[index];
        let values = column.numbers().ok_or_else(|| {
            let error = Code::Estimation.error(format!("`{written}` must be a number, and not {}", column.kind()));
            error.at(written.span).hint("`repgen inspect` shows each column's type")
        })?;
        Ok(self.sample.rows().map(|row| values[row]).collect())
    }

    /// The controls' columns over the sample, without the constant.
    pub fn controls(&self) -> Vec<Vec<f64>> {
        let controls = self.problem.regressors.iter().filter(|source| !matches!(source, Source::Ones));
        controls.map(|source| source.to_vec(self.problem.rows())).collect()
    }

    /// Where a row of the sample is in its file.
    pub fn describe_row(&self, row: usize) -> String {
        self.data.rows().describe(self.sample.row(row))
    }
}

pub enum Verdict {
    Fitted(Box<dyn Fit>),
    /// Some indices in the sample.
    LeaveOut(Reason, Vec<usize>),
}

/// Named estimates, with the covariance that the model's `se` asked for.
#[derive(Debug)]
pub struct DesignFit<F> {
    pub names: Vec<Arc<str>>,
    pub estimates: Vec<f64>,
    pub covariance: Covariance,
    pub residual_df: usize,
    pub findings: F,
}

impl<F: Findings> Fit for DesignFit<F> {
    fn estimates(&self) -> &[f64] {
        &self.estimates
    }

    fn residual_df(&self) -> usize {
        self.residual_df
    }

    fn covariance(&self, _: &Problem, _: &MeatOf, _: &Control) -> Result<Covariance, Failure> {
        Ok(self.covariance.clone())
    }

    fn named_parameters(&self) -> &[Arc<str>] {
        &self.names
    }

    fn findings(&self) -> Option<&dyn Findings> {
        Some(&self.findings)
    }
}
