//! One replication: its draws, its models and what it records.

use std::sync::Arc;

use super::experiment::{Simulation, Source};
use super::names::Locals;
use crate::control::Control;
use crate::diagnostic::{At, Diagnostic, Result};
use crate::expr::{Env, Random, Value};
use crate::frame::{Frame, Variable};
use crate::model::{Model, Refusal};
use crate::syntax::Expr;

/// A replication made again, for a figure to show.
pub struct Replication {
    pub data: Arc<Frame>,
    /// In the order of [`Simulation::model_names`]; `None` for one that could not be estimated.
    pub models: Vec<Option<Arc<Model>>>,
}

/// How a replication went.
pub struct Trial<'a> {
    pub data: Arc<Frame>,
    /// Its own names are the models, then the records.
    pub locals: Locals<'a>,
    /// For each of those, whether a failure may be put down to an unlucky sample.
    pub is_unlucky: Vec<bool>,
}

impl Simulation {
    /// The replication of this size and number, counted from 1, exactly as it was run.
    pub fn replay(&self, size: usize, number: usize, control: &Control) -> Result<Replication> {
        let trial = self.try_one(size, number, control).map_err(Diagnostic::detached)?;
        Ok(Replication { models: self.models_of(&trial).collect(), data: trial.data })
    }

    pub fn locals<'a>(&'a self, size: usize, number: usize, control: &'a Control) -> Locals<'a> {
        Locals { own: Vec::new(), size, number, outside: &self.outside, control }
    }

    pub fn draw(&self, locals: &Locals) -> Result<Arc<Frame>> {
        let random = Random::new(self.seed, locals.size, locals.number);
        let frame = match &self.rows {
            Source::Empty => Frame::new(self.name.clone(), locals.size),
            Source::Resampled(frame) => frame.take(random.rows(locals.size, frame.row_count())),
            Source::Fixed(frame) => Frame::clone(frame),
        };
        self.add_draws(frame, locals, &random)
    }

    fn add_draws(&self, mut frame: Frame, locals: &Locals, random: &Random) -> Result<Arc<Frame>> {
        for (name, expr) in &self.draws {
            let column = Env::new(locals, Some(&frame)).with_random(random).column(expr).at(expr.span)?;
            frame.insert(Variable::new(name.clone(), column));
        }
        if let Some(filter) = &self.filter {
            let kept = Env::new(locals, Some(&frame)).with_random(random).rows_where(filter).at(filter.span)?;
            frame = frame.take(kept);
        }
        Ok(Arc::new(frame))
    }

    /// Fails only when the draws do.
    pub(super) fn try_one<'a>(&'a self, size: usize, number: usize, control: &'a Control) -> Result<Trial<'a>> {
        control.proceed()?;
        let locals = self.locals(size, number, control);
        Ok(self.try_on(self.draw(&locals)?, locals))
    }

    /// Fixes each factor's reference level as it is in the source data, or else in the first of the largest samples.
    /// A replication that misses that level would otherwise compare the other levels with a different one.
    pub fn pin_references(&self, control: &Control) {
        let source = self.rows.frame().map(|frame| Frame::clone(frame));
        let frame = source.unwrap_or_else(|| Frame::new(self.name.clone(), self.largest_size()));
        let locals = self.locals(frame.row_count(), 1, control);
        // Whatever fails here is for the replications to report.
        let Ok(data) = self.add_draws(frame, &locals, &Random::new(self.seed, locals.size, 1)) else { return };
        let trial = self.try_on(data, locals);
        self.models_of(&trial).flatten().for_each(|model| model.pin_references());
    }

    fn models_of(&self, trial: &Trial) -> impl Iterator<Item = Option<Arc<Model>>> {
        trial.locals.own[..self.models.len()].iter().map(|(_, value)| Model::from_value(value.as_ref().ok()?))
    }

    fn try_on<'a>(&'a self, data: Arc<Frame>, locals: Locals<'a>) -> Trial<'a> {
        let mut trial = Trial { data, locals, is_unlucky: Vec::new() };
        for (name, plan) in &self.models {
            let (value, is_unlucky) = match plan.estimate(trial.data.clone(), &trial.locals) {
                Ok(model) => {
                    let is_deficient = model.is_deficient();
                    (Ok(Value::Model(model)), is_deficient)
                }
                Err(Refusal::Inestimable(error)) => (Err(error), true),
                Err(Refusal::Fault(error)) => (Err(error), plan.expressions().any(|expr| trial.reads_unlucky(expr))),
            };
            trial.locals.own.push((name, value));
            trial.is_unlucky.push(is_unlucky);
        }
        for (name, expr) in &self.records {
            let value = Env::new(&trial.locals, Some(&trial.data)).evaluate(expr).and_then(one_number).at(expr.span);
            trial.is_unlucky.push(trial.reads_unlucky(expr));
            trial.locals.own.push((name, value));
        }
        trial
    }
}

impl Trial<'_> {
    fn reads_unlucky(&self, expr: &Expr) -> bool {
        let mut unlucky = self.locals.own.iter().zip(&self.is_unlucky).filter(|(_, is_unlucky)| **is_unlucky);
        unlucky.any(|((name, _), _)| expr.parts().filter_map(Expr::as_name).any(|read| **read == **name))
    }
}

fn one_number(value: Value) -> Result<Value> {
    value.to_number().map(|_| value)
}
