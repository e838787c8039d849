//! Runs the replications in parallel, and gathers what they record in order.

use std::sync::Arc;

use rayon::prelude::*;

use super::experiment::{Failures, Simulation};
use super::replication::Trial;
use crate::blocks::Context;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::expr::Value;
use crate::frame::{Column, Frame, MISSING, Observation, Variable};
use crate::words::{Words, simulations::REPLICATION};

/// All that outlives a replication.
struct Outcome {
    /// For each record, its value and whether that is a number rather than a logical value or nothing.
    values: Vec<(f64, bool)>,
    failure: Option<String>,
}

impl Simulation {
    /// Finds the author's mistakes before the long run. A model or record has one only if it fails in all of the first
    /// replications, and not through an unlucky sample.
    pub fn rehearse(&self, context: &Context) -> Result<()> {
        let size = self.largest_size();
        let tries = ((1e6 / self.work(size)) as usize).clamp(1, 200).min(self.reps);
        let mut faults: Vec<(usize, Diagnostic)> = Vec::new();
        let mut has_worked = vec![false; self.models.len() + self.records.len()];
        for number in 1..=tries {
            let trial = self.try_one(size, number, context.scope().control())?;
            for (index, (_, value)) in trial.locals.own.iter().enumerate() {
                has_worked[index] |= value.is_ok();
                let is_known =
                    |error: &Diagnostic| faults.iter().any(|(other, known)| *other == index || known == error);
                let fault = value.as_ref().err().filter(|error| !trial.is_unlucky[index] && !is_known(error));
                faults.extend(fault.map(|error| (index, error.clone())));
            }
            faults.retain(|(index, _)| !has_worked[*index]);
            if has_worked.iter().all(|worked| *worked) {
                break;
            }
        }
        context.refuse(faults.into_iter().map(|(_, fault)| fault))
    }

    pub fn run(&self, context: &Context) -> Result<(Frame, Failures)> {
        let control = context.scope().control();
        let total = self.sizes.len() * self.reps;
        let progress = control
            .progress(&self.name, self.sizes.iter().map(|&size| self.work(size) as u64 * self.reps as u64).sum());
        let mut records: Vec<(Vec<f64>, bool)> =
            self.records.iter().map(|_| (Vec::with_capacity(total), false)).collect();
        let mut failures = Failures::default();
        for &size in &self.sizes {
            // Batches bound the memory and move the progress bar. They do not touch the results.
            let batch = ((2e7 / self.work(size)) as usize).clamp(4, 4096);
            for first in (1..=self.reps).step_by(batch) {
                let numbers = first..(first + batch).min(self.reps + 1);
                let attempt = |number| self.try_one(size, number, control).map(|trial| self.outcome(&trial));
                let outcomes: Vec<Result<Outcome>> = numbers.clone().into_par_iter().map(attempt).collect();
                control.proceed()?;
                progress.advance(self.work(size) as u64 * outcomes.len() as u64);
                for (number, outcome) in numbers.zip(outcomes) {
                    let outcome = outcome
                        .map_err(|error| error.hint(format!("this is in replication {number} with n = {size}")))?;
                    for ((column, is_numeric), (value, is_number)) in records.iter_mut().zip(outcome.values) {
                        column.push(value);
                        *is_numeric |= is_number;
                    }
                    if let Some(reason) = outcome.failure {
                        failures.count += 1;
                        failures.first.get_or_insert((size, number, reason));
                    }
                }
            }
        }
        self.warn_of_empty(&records, &failures, context);
        Ok((self.results(records, context.words()), failures))
    }

    fn outcome(&self, trial: &Trial) -> Outcome {
        let own = &trial.locals.own;
        let values = own[self.models.len()..].iter().map(|(_, value)| {
            let value = value.as_ref().ok();
            let number = value.and_then(Value::as_number).filter(|number| !number.is_nan());
            (number.unwrap_or(MISSING), number.is_some() && !matches!(value, Some(Value::Column(Column::Logical(_)))))
        });
        let failure = own.iter().find_map(|(_, value)| value.as_ref().err()).map(|error| error.message.clone());
        Outcome { values: values.collect(), failure }
    }

    fn warn_of_empty(&self, records: &[(Vec<f64>, bool)], failures: &Failures, context: &Context) {
        for ((name, expr), (values, _)) in self.records.iter().zip(records) {
            if values.iter().all(|value| value.is_nan()) {
                let warning =
                    Code::FailedReplications.warning(format!("`{name}` is missing in every replication")).at(expr.span);
                let reasons = failures.first.iter().map(|(_, _, reason)| format!("the first failure: {reason}"));
                context.report(reasons.fold(warning, Diagnostic::hint));
            }
        }
    }

    fn results(&self, records: Vec<(Vec<f64>, bool)>, words: &Words) -> Frame {
        let mut frame = Frame::new(self.name.clone(), self.sizes.len() * self.reps);
        let [singular, plural] = [1, 2].map(|count| words.for_count(REPLICATION, count).into());
        frame.observation = Some(Observation { singular, plural });
        let sizes = self.sizes.iter().flat_map(|&size| std::iter::repeat_n(size as f64, self.reps));
        let numbers = self.sizes.iter().flat_map(|_| (1..=self.reps).map(|number| number as f64));
        frame.insert(Variable::new("n", Column::from_numbers(sizes.collect())));
        frame.insert(Variable::new("rep", Column::from_numbers(numbers.collect())));
        for ((name, _), (values, is_numeric)) in self.records.iter().zip(records) {
            let is_logical = !is_numeric && values.iter().any(|value| !value.is_nan());
            let column = if is_logical { Column::Logical(Arc::new(values)) } else { Column::from_numbers(values) };
            frame.insert(Variable::new(name.clone(), column));
        }
        frame
    }
}
