//! Narrows a data set to a model's sample, and evaluates the variables there.

use std::sync::Arc;

use rayon::prelude::*;

use super::formula::joined;
use super::matrix::factor_of;
use super::plan::Plan;
use super::refusal::{Attempt, Refusal};
use super::rowwise::{RowWise, deferring_errors};
use super::sample::{Loss, Reason, Sample};
use crate::control::Control;
use crate::diagnostic::{At, Code, Diagnostic, Result};
use crate::estimate;
use crate::expr::{Env, Groups, Scope};
use crate::frame::{Column, Frame, MISSING_CODE, Variable};
use crate::syntax::Expr;
use crate::words::Words;

/// One of a plan's variables, in the sample.
#[derive(Clone, Debug)]
pub struct Evaluated {
    /// Several for `poly()`.
    pub columns: Vec<Column>,
    /// `None` for a plain column of the data.
    pub frozen: Option<Expr>,
    /// Whether every value is present and finite.
    pub is_clean: bool,
    /// The column is the whole data's, to be read at the sample's rows. Such a column is clean.
    pub is_whole: bool,
}

impl Evaluated {
    fn is_missing(&self, row: usize) -> bool {
        self.columns[0].is_missing(row)
    }

    fn missing_count(&self) -> usize {
        if self.is_clean { 0 } else { self.columns[0].missing_count() }
    }
}

/// What becomes of the formula's means, scales and bins when rows are lost.
#[derive(Clone, Copy, PartialEq)]
pub enum Constants {
    Recomputed,
    /// Factors keep their levels too.
    Kept,
}

pub struct Selection<'a> {
    pub plan: &'a Plan,
    scope: &'a dyn Scope,
    data: RowWise,
    /// Each variable over the columns of `data`; `None` for a plain column.
    row_wise: Vec<Option<Expr>>,
    pub sample: Sample,
    /// The sample's rows of `data`.
    pub frame: Arc<Frame>,
    pub variables: Vec<Evaluated>,
    pub absorbed: Vec<Groups>,
    /// Why a variable could not be evaluated. The cause may be in a row that is about to be left out.
    fault: Option<Diagnostic>,
    /// Whether rows were lost under [`Constants::Kept`].
    has_old_constants: bool,
}

impl<'a> Selection<'a> {
    /// Applies the subset, and leaves out the rows with a missing value or a weight of zero.
    pub fn new(plan: &'a Plan, frame: &Arc<Frame>, scope: &'a dyn Scope) -> Attempt<Self> {
        let mut sample = Sample::whole(frame.row_count());
        if let Some(subset) = &plan.spec.subset {
            let kept = Env::new(scope, Some(frame)).rows_where(subset).at(subset.span)?;
            if kept.len() < frame.row_count() {
                sample.record(Reason::Subset, frame.row_count() - kept.len());
                sample.keep(&kept);
            }
        }
        let mut data = RowWise::new(frame.clone());
        let is_plain = |expr: &Expr| expr.as_name().is_some_and(|name| frame.get(name).is_some());
        let row_wise =
            plan.variables.values().map(|expr| (!is_plain(expr)).then(|| data.convert(expr, scope))).collect();
        let frame = sample.of(&data.frame);
        let mut selection = Selection {
            plan,
            scope,
            data,
            row_wise,
            sample,
            frame,
            variables: Vec::new(),
            absorbed: Vec::new(),
            fault: None,
            has_old_constants: false,
        };
        selection.require_rows()?;
        selection.evaluate(None)?;
        loop {
            let had_fault = selection.fault.is_some();
            if !(selection.drop_incomplete()? && had_fault) {
                return selection.fault.take().map_or(Ok(selection), |fault| Err(fault.into()));
            }
        }
    }

    /// As it stood when a model was fitted to it. `frame` and `frozen` are those that it had then.
    pub fn restored(
        plan: &'a Plan,
        data: &Arc<Frame>,
        (sample, frame): (&Sample, &Arc<Frame>),
        frozen: &[Option<Expr>],
        control: &'a Control,
    ) -> Result<Self> {
        let mut selection = Selection {
            plan,
            scope: control,
            data: RowWise::new(data.clone()),
            row_wise: frozen.to_vec(),
            sample: sample.clone(),
            frame: frame.clone(),
            variables: Vec::new(),
            absorbed: Vec::new(),
            fault: None,
            has_old_constants: false,
        };
        for (index, (written, frozen)) in plan.variables.values().zip(frozen).enumerate() {
            let whole = selection.whole_column(index);
            let is_whole = whole.is_some();
            let columns = match whole {
                Some(column) => vec![column],
                None => Env::new(control, Some(frame)).columns(frozen.as_ref().unwrap_or(written))?,
            };
            selection.variables.push(Evaluated { columns, frozen: frozen.clone(), is_clean: true, is_whole });
        }
        selection.absorbed = plan.absorbed.iter().map(|variables| selection.groups(variables)).collect();
        selection.drop_unused_levels();
        Ok(selection)
    }

    /// About how much a design takes besides the data's own columns. `None` if [`Selection::restored`] would differ.
    pub fn restorable_bytes(&self) -> Option<usize> {
        let mut names = self.variables.iter().flat_map(|variable| &variable.frozen).flat_map(Expr::names);
        if self.has_old_constants || self.plan.pinned.get().is_some() || names.any(|it| self.frame.get(&it).is_none()) {
            return None;
        }
        let is_shared = |it: &Evaluated| it.is_whole || it.frozen.is_none() && self.sample.rows.is_none();
        let widths = self.variables.iter().map(|it| if is_shared(it) { 2 } else { 8 * it.columns.len() });
        Some(self.count() * widths.sum::<usize>())
    }

    pub fn count(&self) -> usize {
        self.frame.row_count()
    }

    /// The values of a variable that must be numeric, as `check_types` has made sure.
    pub fn numbers(&self, variable: usize) -> &Arc<Vec<f64>> {
        self.variables[variable].columns[0].numbers().expect("a variable that must be numeric has been checked")
    }

    /// `before` is this selection's frame and variables before rows were lost. Values are taken from there rather
    /// than become missing: bins cut at the sample's minimum would otherwise lose one more row each time.
    fn evaluate(&mut self, before: Option<(&Frame, &[Option<Expr>])>) -> Result<()> {
        for (name, summary) in &self.data.group_summaries {
            let fresh = Env::new(self.scope, Some(&self.frame)).column(summary).at(summary.span);
            let old = before.and_then(|(frame, _)| frame.get(name)).filter(|old| old.column().is_ok());
            let old = old.filter(|_| fresh.as_ref().is_ok_and(|fresh| fresh.missing_count() > 0)).cloned();
            Arc::make_mut(&mut self.frame).put(old.unwrap_or_else(|| deferring_errors(name, fresh)));
        }
        let mut fault = None;
        let variables =
            self.plan.variables.values().zip(&self.row_wise).enumerate().map(|(index, (written, row_wise))| {
                if let Some(column) = self.whole_column(index) {
                    return Evaluated { columns: vec![column], frozen: None, is_clean: true, is_whole: true };
                }
                let old = before.and_then(|(_, frozen)| frozen[index].as_ref());
                let variable = self.evaluate_one(written, row_wise.as_ref()).and_then(|fresh| match old {
                    Some(old) if fresh.missing_count() > 0 => self.evaluate_one(written, Some(old)),
                    _ => Ok(fresh),
                });
                variable.unwrap_or_else(|error| {
                    fault.get_or_insert(error);
                    Evaluated {
                        columns: vec![Column::from_numbers(Vec::new())],
                        frozen: None,
                        is_clean: true,
                        is_whole: false,
                    }
                })
            });
        let mut variables: Vec<Evaluated> = variables.collect();
        let (frame, plan, row_wise) = (&self.frame, self.plan, &self.row_wise);
        let scan = |(index, variable): (usize, &mut Evaluated)| {
            let plain =
                plan.variable(index).1.as_name().filter(|_| row_wise[index].is_none()).and_then(|it| frame.get(it));
            let is_clean = || plain.map_or_else(|| variable.columns.iter().all(Column::is_clean), Variable::is_clean);
            variable.is_clean = variable.is_clean || is_clean();
        };
        match self.count() {
            ..100_000 => variables.iter_mut().enumerate().for_each(scan),
            _ => variables.par_iter_mut().enumerate().for_each(scan),
        }
        (self.variables, self.fault) = (variables, fault);
        self.scope.control().proceed()
    }

    /// A plain numeric regressor with no gaps needs no copy when rows are lost.
    fn whole_column(&self, index: usize) -> Option<Column> {
        if self.sample.rows.is_none() || self.row_wise[index].is_some() || !self.plan.is_only_in_terms(index) {
            return None;
        }
        let variable = self.data.frame.get(self.plan.variable(index).1.as_name()?)?;
        variable.column().ok().filter(|column| matches!(column, Column::Number(_)) && variable.is_clean())
    }

    fn evaluate_one(&self, written: &Expr, row_wise: Option<&Expr>) -> Result<Evaluated> {
        let env = Env::new(self.scope, Some(&self.frame));
        let (columns, frozen) = match (row_wise, written.as_name().and_then(|name| self.frame.get(name))) {
            (None, Some(variable)) => (vec![variable.column().at(written.span)?], None),
            _ => {
                let row_wise = row_wise.unwrap_or(written);
                let frozen = env.freeze(row_wise).at(written.span)?.unwrap_or_else(|| row_wise.clone());
                // Where the two are the same, the author's has the spans.
                (env.columns(if frozen == *row_wise { row_wise } else { &frozen }).at(written.span)?, Some(frozen))
            }
        };
        Ok(Evaluated { columns, frozen, is_clean: false, is_whole: false })
    }

    fn drop_incomplete(&mut self) -> Attempt<bool> {
        let counted = self.plan.variables.keys().zip(&self.variables).filter(|(_, variable)| !variable.is_clean);
        let incomplete: Vec<_> = counted
            .map(|(name, variable)| (name, variable, variable.missing_count()))
            .filter(|(_, _, count)| *count > 0)
            .collect();
        let weights = self.plan.weights.and_then(|weights| self.variables[weights].columns[0].numbers());
        if incomplete.is_empty() && weights.is_none() {
            return Ok(false);
        }
        let (mut missing, mut weightless) = (Vec::new(), Vec::new());
        for row in 0..self.count() {
            if incomplete.iter().any(|(_, variable, _)| variable.is_missing(row)) {
                missing.push(row);
            } else if weights.is_some_and(|weights| weights.get(row) == Some(&0.0)) {
                weightless.push(row);
            }
        }
        let reason = Reason::Missing(incomplete.iter().map(|(name, _, count)| (Arc::clone(name), *count)).collect());
        self.lose(&[(reason, missing), (Reason::ZeroWeight, weightless)], Constants::Recomputed)
    }

    /// Finds the absorbed groups, and leaves out the rows that those alone fit perfectly.
    pub fn prune(&mut self, constants: Constants) -> Attempt<()> {
        while !self.plan.absorbed.is_empty() {
            let keys: Vec<Vec<Column>> = self.plan.absorbed.iter().map(|variables| self.keys(variables)).collect();
            let rows = self.count();
            self.absorbed = estimate::map_tasks(keys.len(), rows, &|index| Groups::of(&keys[index], rows));
            let factors: Vec<_> = self.absorbed.iter().map(factor_of).collect();
            let keeps_singletons = self.plan.spec.like.is_some_and(|like| like.keeps_singletons);
            let prune = if keeps_singletons { estimate::prune_separated } else { estimate::prune };
            let pruned = prune(&factors, self.numbers(self.plan.regressand), self.plan.spec.estimator.family());
            if !self
                .lose(&[(Reason::Singleton, pruned.singletons), (Reason::Separated, pruned.separated)], constants)?
            {
                break;
            }
            self.fault.take().map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    pub fn groups(&self, variables: &[usize]) -> Groups {
        Groups::of(&self.keys(variables), self.count())
    }

    fn keys(&self, variables: &[usize]) -> Vec<Column> {
        variables.iter().flat_map(|&variable| self.variables[variable].columns.clone()).collect()
    }

    /// Leaves out the rows at these indices, and says whether there were any.
    pub fn lose(&mut self, losses: &[(Reason, Vec<usize>)], constants: Constants) -> Attempt<bool> {
        if losses.iter().all(|(_, rows)| rows.is_empty()) {
            return Ok(false);
        }
        let mut kept: Vec<u32> = (0..self.count() as u32).collect();
        for (reason, rows) in losses {
            self.sample.record(reason.clone(), rows.len());
            rows.iter().for_each(|&row| kept[row] = MISSING_CODE);
        }
        kept.retain(|&row| row != MISSING_CODE);
        self.sample.keep(&kept);
        self.require_rows()?;
        if constants == Constants::Kept {
            self.has_old_constants = true;
            let columns = self
                .variables
                .iter_mut()
                .filter(|variable| !variable.is_whole)
                .flat_map(|variable| &mut variable.columns);
            columns.for_each(|column| *column = column.take(&kept));
            self.frame = Arc::new(self.frame.take(kept));
            return Ok(true);
        }
        let frozen: Vec<_> = self.variables.drain(..).map(|variable| variable.frozen).collect();
        // Only these outlive the old frame, whose copies of columns are freed before new ones are made.
        let summaries = self.data.group_summaries.iter().filter_map(|(name, _)| self.frame.get(name).cloned());
        let before = self.frame.rebuilt(self.frame.rows().clone(), summaries.collect()).take(kept);
        self.frame = self.sample.of(&self.data.frame);
        self.evaluate(Some((&before, &frozen)))?;
        Ok(true)
    }

    fn require_rows(&self) -> Attempt<()> {
        if self.sample.count() > 0 {
            return Ok(());
        }
        let (name, data) = (&self.plan.name, &self.data.frame);
        let mut error = Code::NoRows.error(format!("`{name}` has no rows left to estimate from"));
        error = match &self.sample.losses[..] {
            [] => error.hint(format!("`{}` is empty", data.name)),
            losses => {
                let losses = joined(losses.iter().map(|loss| loss.describe(&Words::default())), "; ");
                error.hint(format!("all {} rows of `{}` were left out: {losses}", data.row_count(), data.name))
            }
        };
        if let (Some(subset), [Loss { reason: Reason::Subset, .. }]) = (&self.plan.spec.subset, &self.sample.losses[..])
        {
            error = error.at(subset.span);
        }
        Err(Refusal::Inestimable(error.at(self.plan.spec.formula.regressand.span)))
    }
}
