//! `predict(m, x = 1)`: the author names the original variables, and derived ones follow from them.

use std::sync::Arc;

use indexmap::IndexMap;

use super::model_arguments::{in_rows, model_in};
use crate::diagnostic::{At, Code, Diagnostic, Result, Span, in_backticks};
use crate::expr::call::Call;
use crate::expr::compare::dates_of;
use crate::expr::vector::{common_length, map_levels, repeated};
use crate::expr::{Env, Estimate, Fitted, ModelValue, Value};
use crate::frame::{Cell, Column, Frame, MISSING, Variable, is_missing};
use crate::syntax::Expr;

pub fn predict(call: &Call) -> Result<Value> {
    let model = model_in(&call.env, call.expr("the model")?)?;
    if let Some(file) = model.file() {
        return Err(Code::Prediction.error(format!("`{}` makes no predictions, being read from {file}", model.name())));
    }
    let Some(at) = rows(call, &*model)? else { return in_rows(&call.env, &*model, model.fitted()?) };
    let values = model.predict(&at)?;
    if let Some(chances) = chances(call, &model, &at)? {
        let known = chances.iter().zip(&values).map(|(chance, any)| if is_missing(*any) { *any } else { chance.value });
        return Ok(match &chances[..] {
            [only] if !is_missing(values[0]) && only.is_transformed() => Value::Estimate(only.clone()),
            // A middle category's chance is a difference of two, and must still lie between 0 and 1.
            [only] if !is_missing(values[0]) => Value::Estimate(only.clone().on_response_scale()),
            _ => Value::numbers(Vec::from_iter(known)),
        });
    }
    let estimate = if matches!(values[..], [value] if !is_missing(value)) { model.prediction(&at) } else { None };
    Ok(estimate.map_or_else(|| Value::numbers(values), Value::Estimate))
}

/// For an ordered model, if the call gives the outcome a value: the chance of that category in each row.
fn chances(call: &Call, model: &Arc<dyn ModelValue>, at: &Frame) -> Result<Option<Vec<Estimate>>> {
    let is_outcome = |name: &str| model.outcomes().iter().any(|outcome| outcome.eq_ignore_ascii_case(name));
    let given = call.rest.iter().find(|it| model.has_categories() && it.name.as_deref().is_some_and(is_outcome));
    let Some(category) = given.map(|argument| &argument.value) else { return Ok(None) };
    match call.env.values(category)? {
        one if one.len() == 1 => model.clone().chances(&one.cell(0).to_string(), at).at(category.span).map(Some),
        several => Err(Value::Column(several).mismatch("one category").at(category.span)),
    }
}

/// The gradient of a weighted sum of what a call of `predict` or `fitted` gives. Its value means nothing.
pub fn sum_of_predictions(call: &Call, weights: &[f64]) -> Option<Estimate> {
    let model = model_in(&call.env, call.optional("the model").or(call.optional("model"))?).ok()?;
    let at = if call.function.name == "predict" { rows(call, &*model).ok()? } else { None };
    let gradient = match at {
        Some(at) => match chances(call, &model, &at).ok()? {
            Some(chances) => {
                let mut sum = vec![0.0; model.estimates().len()];
                for (chance, weight) in chances.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
                    sum.iter_mut().zip(chance.gradient().ok()?).for_each(|(sum, slope)| *sum += weight * slope);
                }
                sum
            }
            None => model.gradient_of_sum(Some(&at), weights)?,
        },
        None => {
            let mut of_sample = vec![0.0; model.fitted().ok()?.len()];
            let indices = (0..of_sample.len()).map(|index| index as f64).collect();
            let indices = in_rows(&call.env, &*model, Arc::new(indices)).ok()?.into_column().ok()?;
            for (index, weight) in indices.numbers()?.iter().zip(weights).filter(|(index, _)| !is_missing(**index)) {
                of_sample[*index as usize] += weight;
            }
            model.gradient_of_sum(None, &of_sample)?
        }
    };
    Some(Estimate::new(model, 0.0, gradient))
}

/// The rows that the call asks about; `None` for the sample's own.
fn rows(call: &Call, model: &dyn Fitted) -> Result<Option<Frame>> {
    let predictors = model.predictors();
    if call.bound.len() == 1 && call.rest.is_empty() && !predictors.is_empty() {
        return Ok(None);
    }
    let mut profile = Profile::given(call, model)?;
    let mut lacking = Vec::new();
    for name in &predictors {
        profile.supply(name, &mut lacking)?;
    }
    // A column that this model does not use is let through, so that one call can serve each of a table's models.
    let is_stray = |name: &Arc<str>, is_used: bool| !is_used && model.data().get(name).is_none();
    if let Some((name, (span, _))) = profile.given.iter().find(|(name, (_, is_used))| is_stray(name, *is_used)) {
        let error = Code::UnknownName.error(format!("`{}` has no variable `{name}`", model.name()));
        return Err(error.suggest(name, if lacking.is_empty() { &predictors } else { &lacking }).at(*span));
    }
    if let Some(first) = lacking.first() {
        return Err(Code::Prediction
            .error(format!("a prediction of `{}` needs a value for {}", model.name(), in_backticks(&lacking)))
            .hint(if model.absorbs(&Expr::name(first.clone())) {
                format!("each group has its own level, so name one with `{first} = …`")
            } else {
                format!("for a typical value, add `{first} = mean({}${first})`", model.data().name)
            }));
    }
    Ok(Some(profile.frame))
}

/// The rows to predict for, as they are filled in.
struct Profile<'a> {
    env: Env<'a>,
    data: &'a Frame,
    new_data: Option<Arc<Frame>>,
    /// Where each named value was typed, and whether the prediction has needed it.
    given: IndexMap<Arc<str>, (Span, bool)>,
    frame: Frame,
}

impl<'a> Profile<'a> {
    fn given(call: &Call<'a>, model: &'a dyn Fitted) -> Result<Profile<'a>> {
        let data = &**model.data();
        let unnamed = call.rest.iter().find(|argument| argument.name.is_none()).map(|argument| &argument.value);
        let new_data = call.optional("newdata").or(unnamed).map(|expr| match call.env.object(expr)? {
            Value::Frame(frame) => Ok(frame),
            _ => Err(Code::Prediction.error("each value needs its variable's name, as in `x = 1`").at(expr.span)),
        });
        let new_data = new_data.transpose()?;
        let (mut given, mut columns) = (IndexMap::new(), Vec::new());
        for (name, expr) in call.rest.iter().filter_map(|argument| Some((argument.name.as_ref()?, &argument.value))) {
            let variable = data.get_in_any_case(name);
            let name = variable.map_or(name, |variable| &variable.name);
            if given.insert(name.clone(), (expr.span, false)).is_some() {
                return Err(Code::Duplicate.error(format!("`{name}` is given twice")).at(expr.span));
            }
            let values = call.env.valid_values(expr)?;
            columns.push(variable.map_or(Ok(values.clone()), |variable| coded(values, variable)).at(expr.span)?);
        }
        let rows =
            common_length(columns.iter().map(Column::len).chain(new_data.iter().map(|frame| frame.row_count())))?;
        let mut frame = Frame::new(data.name.clone(), rows);
        for (name, column) in given.keys().zip(columns) {
            frame.insert(Variable::new(name.clone(), repeated(column, rows)));
        }
        Ok(Profile { env: call.env, data, new_data, given, frame })
    }

    /// Puts a variable into the frame, or else notes the original variables that are `lacking`.
    fn supply(&mut self, name: &Arc<str>, lacking: &mut Vec<Arc<str>>) -> Result<()> {
        if let Some((_, is_used)) = self.given.get_mut(name) {
            *is_used = true;
        }
        if self.frame.get(name).is_some() || lacking.contains(name) {
            return Ok(());
        }
        let derivation = self.data.get(name).and_then(|variable| variable.derivation.clone());
        let derivation = derivation.filter(|derivation| !derivation.names().contains(name));
        let stored = self.new_data.as_ref().and_then(|frame| frame.get_in_any_case(name)).cloned();
        let column = match (derivation, stored) {
            (Some(derivation), stored) if stored.is_none() || self.follows_from_given(name) => {
                let before = lacking.len();
                derivation.names().iter().try_for_each(|source| self.supply(source, lacking))?;
                if lacking.len() > before || derivation.names().iter().any(|source| self.frame.get(source).is_none()) {
                    if !self.follows_from_given(name) && derivation.names().len() > 1 {
                        lacking.truncate(before);
                        lacking.push(name.clone());
                    }
                    return Ok(());
                }
                Env::new(self.env.scope.control(), Some(&self.frame))
                    .column(&derivation)
                    .map_err(Diagnostic::detached)?
            }
            (_, Some(stored)) => stored.column()?,
            _ => {
                lacking.push(name.clone());
                return Ok(());
            }
        };
        self.frame.insert(Variable::new(name.clone(), column));
        Ok(())
    }

    fn follows_from_given(&self, name: &Arc<str>) -> bool {
        let mut sources = indexmap::IndexSet::from([name.clone()]);
        let mut index = 0;
        while let Some(source) = sources.get_index(index) {
            let derivation = self.data.get(source).and_then(|variable| variable.derivation.as_ref());
            sources.extend(derivation.map(|derivation| derivation.names()).unwrap_or_default());
            index += 1;
        }
        sources.iter().any(|source| self.given.contains_key(source))
    }
}

/// Reads text as the variable's own kind of value: a date, or the number that the codebook gives that name.
fn coded(values: Column, variable: &Variable) -> Result<Column> {
    let (Column::Factor(texts), own) = (&values, variable.column()?) else { return Ok(values) };
    let levels = &variable.codebook.levels;
    let code =
        |text: &Cell| text.number().or_else(|| levels.iter().find(|(_, name)| *name == text.to_string())?.0.number());
    match (own, texts.levels.iter().find(|text| code(text).is_none())) {
        (Column::Factor(_), _) => Ok(values),
        (Column::Date(_), _) => dates_of(texts),
        (_, Some(text)) => Err(Code::UnknownName
            .error(format!("`{}` holds numbers, and none is named `{text}`", variable.name))
            .suggest(&text.to_string(), levels.iter().map(|(_, name)| name))),
        (Column::Logical(_), None) => Ok(Column::Logical(map_levels(texts, |text| code(text).unwrap_or(MISSING)))),
        (Column::Number(_), None) => Ok(Column::Number(map_levels(texts, |text| code(text).unwrap_or(MISSING)))),
    }
}
