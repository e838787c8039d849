//! Models' results as a data set: a row for each coefficient, or for each model.

use std::sync::Arc;

use indexmap::IndexMap;

use super::steps::add_new;
use crate::blocks::Context;
use crate::blocks::setting::Setting;
use crate::diagnostic::{At, Code, Result, Spanned};
use crate::document::body::{Binding, Map};
use crate::frame::{Cell, Column, Factor, Frame, MISSING, MISSING_CODE, Variable};
use crate::model::Model;

const OF_COEFFICIENTS: [&str; 5] = ["estimate", "se", "p", "low", "high"];

pub fn frame(name: &str, listed: &[Spanned<String>], record: Option<&Map>, context: &Context) -> Result<Frame> {
    let models = context.models(listed)?;
    let owners: Vec<u32> = match record {
        Some(_) => (0..models.len() as u32).collect(),
        None => (0..).zip(&models).flat_map(|(index, model)| vec![index; model.parameter_count()]).collect(),
    };
    let mut columns = vec![("model".to_owned(), in_order(models.iter().map(|it| Some(&*it.name))).take(&owners))];
    match record {
        Some(record) => columns.extend(recorded(&models, record, context)?),
        None => columns.extend(coefficients(&models)),
    }
    let mut frame = Frame::new(name, owners.len());
    let of_each = values_of_each(&models, context).into_iter().map(|(name, column)| (name, column.take(&owners)));
    for (name, column) in columns.into_iter().chain(of_each) {
        add_new(&mut frame, Variable::new(name.as_str(), column), "rename it in `record`, or in the models' `each`")?;
    }
    Ok(frame)
}

/// A factor whose levels are in order of appearance.
fn in_order<'a>(texts: impl Iterator<Item = Option<&'a str>>) -> Column {
    let mut levels = indexmap::IndexSet::new();
    let codes = texts.map(|text| text.map_or(MISSING_CODE, |text| levels.insert_full(text).0 as u32)).collect();
    let levels = levels.into_iter().map(|level| Cell::Text(level.into())).collect();
    Column::Factor(Factor { codes: Arc::new(codes), levels: Arc::new(levels) })
}

/// A dropped coefficient has a row of missing values.
fn coefficients(models: &[Arc<Model>]) -> Vec<(String, Column)> {
    let parameters = || models.iter().flat_map(|model| (0..model.parameter_count()).map(move |index| (model, index)));
    let numbers = parameters().map(|(model, index)| {
        let Some(estimate) = model.estimate(index) else { return [MISSING; 5] };
        let [se, p, low, high] = estimate.inference().map_or([MISSING; 4], |it| [it.se, it.p, it.low, it.high]);
        [estimate.value, se, p, low, high].map(|number| if number.is_finite() { number } else { MISSING })
    });
    let numbers: Vec<[f64; 5]> = numbers.collect();
    let column = |index: usize| Column::from_numbers(numbers.iter().map(|row| row[index]).collect());
    let terms = in_order(parameters().map(|(model, index)| Some(&**model.parameter_name(index))));
    let columns = OF_COEFFICIENTS.iter().enumerate().map(|(index, name)| ((*name).to_owned(), column(index)));
    [("term".to_owned(), terms)].into_iter().chain(columns).collect()
}

/// Each expression with `model` as the model, and the names of `each` as its values.
fn recorded(models: &[Arc<Model>], record: &Map, context: &Context) -> Result<Vec<(String, Column)>> {
    context.all(record.entries.iter().map(|(name, field)| {
        let cell = |model: &Arc<Model>| {
            context.scope().control().proceed()?;
            let expr = field.bound(&context.host.bindings(&model.name)).expr_or_text()?;
            let value = Setting::without_block(context).with_model(Some(model)).evaluate(&expr)?;
            match value.clone().into_column()? {
                _ if value.as_number().is_some_and(f64::is_infinite) => {
                    Err(Code::NotFinite.error(format!("`{expr}` is infinite")))
                }
                column if column.len() == 1 => Ok(column.cell(0)),
                _ => Err(value.mismatch("one value")),
            }
        };
        let of_model = |model: &Arc<Model>| cell(model).map_err(|it| it.hint(format!("`model` is `{}`", model.name)));
        let cells = models.iter().map(of_model).collect::<Result<Vec<Cell>>>().at(field.span)?;
        Ok((name.value.clone(), Column::from_cells(&cells)))
    }))
}

/// A column for each name of `each`, with a row for each model: numbers if its values all are, and else their labels.
fn values_of_each(models: &[Arc<Model>], context: &Context) -> Vec<(String, Column)> {
    let mut by_name: IndexMap<String, Vec<Option<Binding>>> = IndexMap::new();
    for (index, model) in models.iter().enumerate() {
        for binding in context.host.bindings(&model.name).iter() {
            by_name.entry(binding.name.clone()).or_insert_with(|| vec![None; models.len()])[index] =
                Some(binding.clone());
        }
    }
    let number = |binding: &Option<Binding>| match binding {
        Some(binding) => binding.label.parse().ok().filter(|it: &f64| it.is_finite() && !binding.value.is_quoted()),
        None => Some(MISSING),
    };
    let column = |bindings: Vec<Option<Binding>>| match bindings.iter().map(number).collect() {
        Some(numbers) => Column::from_numbers(numbers),
        None => in_order(bindings.iter().map(|binding| Some(binding.as_ref()?.label.as_str()))),
    };
    by_name.into_iter().map(|(name, bindings)| (name, column(bindings))).collect()
}
