//! Average slopes and differences, in the variables behind a model's terms.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::request::locate;
use super::variables::{Level, ModelVariables, Named, Original};
use crate::diagnostic::{Code, Diagnostic, Result, Spanned};
use crate::expr::statistics::standard_deviation;
use crate::expr::{Estimate, Fitted};
use crate::frame::{Cell, Column};
use crate::model::{Coding, Model};
use crate::syntax::Expr;

pub struct AverageSlope {
    pub variable: Arc<str>,
    /// What is compared with the reference level. `None` for a number, and for a 0/1 variable.
    pub level: Option<Cell>,
    pub estimate: Result<Estimate>,
}

/// One for each original variable, or for each of its levels but the reference.
pub fn average_slopes(model: &Arc<Model>) -> Result<Vec<AverageSlope>> {
    let variables = variables_of(model, &Named::default())?;
    let mut all = Vec::new();
    for (index, name) in variables.original_names().enumerate() {
        let original = Varied { variables: &variables, index };
        let found = |level, estimate| AverageSlope { variable: name.clone(), level, estimate };
        match original.levels() {
            Some(levels) => all.extend(levels[1..].iter().map(|level| {
                let named = Some(level.clone()).filter(|_| !original.is_dummy());
                found(named, original.difference(&levels[0], level))
            })),
            None => all.push(found(None, original.slope())),
        }
    }
    Ok(all)
}

/// `slope(m, x)`, or `slope(m, x, level)` for a factor.
pub fn average_slope(model: Arc<dyn Fitted>, name: &Spanned<String>, level: Option<&str>) -> Result<Estimate> {
    let model = Model::of(model).ok_or_else(Diagnostic::quiet)?;
    let (variables, index, levels) = asked(&model, name, level)?;
    let original = Varied { variables: &variables, index };
    levels.map_or_else(|| original.slope(), |[from, to]| original.difference(&from, &to))
}

/// What [`average_slope`] changes.
pub struct Variation {
    pub variable: Arc<str>,
    /// The reference, and the level that is compared with it. `None` for a number.
    pub levels: Option<[Cell; 2]>,
    /// The regressors and then the offsets, in the original variables.
    pub right_side: Vec<Expr>,
}

pub fn variation(model: &Arc<Model>, name: &Spanned<String>, level: Option<&str>) -> Result<Variation> {
    let (variables, index, levels) = asked(model, name, level)?;
    Ok(Variation { variable: variables.original(index).name.clone(), levels, right_side: variables.right_side() })
}

/// The model's variables, the index of the original that is named, and any two levels to compare.
fn asked(
    model: &Arc<Model>,
    name: &Spanned<String>,
    level: Option<&str>,
) -> Result<(ModelVariables, usize, Option<[Cell; 2]>)> {
    let named = vec![Arc::from(name.value.as_str())];
    let variables = variables_of(model, &Named { columns: named.clone(), valued: named })?;
    let is_term = model.regressors().iter().any(|regressor| *regressor.name == *name.value);
    let (index, _) = locate(&variables, name).map_err(|error| match name.value.ends_with(')') {
        true if is_term => Code::InvalidValue
            .error(format!("`{}` is a term, and a slope is in a variable", name.value))
            .hint(format!("name the variable; the term's coefficient is `{}[{}]`", model.name, name.value)),
        _ => error,
    })?;
    let original = Varied { variables: &variables, index };
    let name = &name.value;
    let levels = match (original.levels().as_deref(), level) {
        (None, None) => Ok(None),
        (None, Some(_)) => Err(Code::InvalidValue.error(format!("`{name}` is a number, so it has no levels"))),
        (Some([reference, only]), None) => Ok(Some([reference.clone(), only.clone()])),
        (Some(levels), None) => Err(Code::InvalidValue
            .error(format!("`{name}` has {} levels", levels.len()))
            .hint(format!("name one, as in `slope({}, {name}, \"{}\")`", model.name, levels[levels.len() - 1]))),
        (Some(levels), Some(typed)) => match levels.iter().position(|level| level.to_string() == typed) {
            Some(0) => {
                Err(Code::InvalidValue.error(format!("`{typed}` is the level that the others are compared with")))
            }
            Some(index) => Ok(Some([levels[0].clone(), levels[index].clone()])),
            None => Err(Code::UnknownName
                .error(format!("`{name}` is never `{typed}` in the sample of `{}`", model.name))
                .suggest(typed, levels.iter().map(Cell::to_string))),
        },
    };
    Ok((variables, index, levels?))
}

fn variables_of(model: &Arc<Model>, named: &Named) -> Result<ModelVariables> {
    model.link()?;
    ModelVariables::new(model, model.sample_frame(), named)
}

/// The one original variable that changes, while every row keeps its other values.
struct Varied<'a> {
    variables: &'a ModelVariables,
    index: usize,
}

impl Varied<'_> {
    fn original(&self) -> &Original {
        self.variables.original(self.index)
    }

    fn is_dummy(&self) -> bool {
        self.original().column.numbers().is_some_and(|values| values.iter().all(|value| [0.0, 1.0].contains(value)))
    }

    /// From the reference on. `None` for a number.
    fn levels(&self) -> Option<Vec<Cell>> {
        let (variables, original) = (self.variables, self.original());
        let is_factor = variables.model.regressors().iter().any(|regressor| {
            matches!(regressor.coding, Coding::Factor { .. })
                && regressor.expr.unfactored().as_name().is_some_and(|name| name.eq_ignore_ascii_case(&original.name))
        });
        let mut cells = match &original.column {
            _ if self.is_dummy() => vec![original.cell_of(0.0), original.cell_of(1.0)],
            Column::Number(_) | Column::Date(_) if !is_factor => return None,
            column => {
                let factor = column.to_factor();
                let counted = factor.levels.iter().zip(factor.counts());
                counted.filter(|(_, count)| *count > 0).map(|(level, _)| level.clone()).collect()
            }
        };
        let reference = variables[variables.home(self.index)].levels().map(|levels| &levels.all[levels.reference]);
        if let Some(Level::Value(reference)) = reference.filter(|_| is_factor) {
            cells.sort_by_key(|cell| cell != reference);
        }
        Some(cells)
    }

    fn average(&self, column: &Column) -> Result<Estimate> {
        let moved = |index: usize, _: &Original| (index == self.index).then(|| column.clone());
        self.variables.average(&Vec::new(), &moved, 0.0).map_err(Diagnostic::detached)
    }

    fn difference(&self, from: &Cell, to: &Cell) -> Result<Estimate> {
        let rows = vec![0; self.original().column.len()];
        let at = |cell: &Cell| self.average(&Column::from_cells(std::slice::from_ref(cell)).take(&rows));
        self.estimable(&at(to)? - &at(from)?)
    }

    fn slope(&self) -> Result<Estimate> {
        let Original { name, column, .. } = self.original();
        let values = column.numbers().ok_or_else(Diagnostic::quiet)?;
        let width = Some(standard_deviation(values)).filter(|width| *width > 0.0).unwrap_or(1.0);
        // Under a log, values of very different sizes need steps of their own.
        let by_size = || {
            let size = |value: f64| if value == 0.0 { width } else { value.abs().min(width) };
            let class = |value: f64| (libm::log2(size(value)) / 4.0).floor() as i32;
            let classes: BTreeSet<i32> = values.iter().map(|value| class(*value)).collect();
            let part = |own: i32| self.part_of_slope(libm::exp2(4.0 * f64::from(own)), &|value| class(value) == own);
            classes.into_iter().map(part).reduce(|sum, part| Some(&sum? + &part?))?
        };
        let slope = self.part_of_slope(width, &|_| true).or_else(by_size).ok_or_else(|| {
            Code::Prediction
                .error(format!("the predictions have no slope in `{name}` at some rows"))
                .hint("they may jump there, or be undefined on one side; compare two values with `predict`")
        });
        self.estimable(slope?)
    }

    /// What the rows that `moves` add to the average slope: by central differences, over ever shorter steps until two
    /// agree. They never do where some rows sit at a jump.
    fn part_of_slope(&self, width: f64, moves: &dyn Fn(f64) -> bool) -> Option<Estimate> {
        let values = self.original().column.numbers()?;
        let moved = |step: f64| {
            let values = values.iter().map(|&value| if moves(value) { value + step } else { value });
            self.average(&self.original().column_of(values))
        };
        let mut before = f64::NAN;
        for shortening in [13.0, 16.0, 19.0, 22.0] {
            // A power of two is added with little or no rounding.
            let step = libm::exp2(libm::log2(width).floor() - shortening);
            let (Ok(above), Ok(below)) = (moved(step), moved(-step)) else { continue };
            let slope = (&above - &below).scaled(0.5 / step);
            let rounding = 1e-13 * (above.value.abs() + self.variables.regressand_width()) / step;
            if (slope.value - before).abs() <= 1e-6 * slope.value.abs() + rounding {
                return Some(slope);
            }
            before = slope.value;
        }
        None
    }

    fn estimable(&self, estimate: Estimate) -> Result<Estimate> {
        let (name, model) = (&self.original().name, &self.variables.model.name);
        if !estimate.is_estimable() || !estimate.value.is_finite() {
            return Err(Code::Prediction.error(format!("`{model}` cannot separate `{name}` from its other terms")));
        }
        if estimate.value == 0.0 && estimate.gradient()?.iter().all(|entry| *entry == 0.0) {
            return Err(Code::Prediction
                .error(format!("the predictions of `{model}` are flat in `{name}`, apart from any jumps"))
                .hint("compare two values with `predict`"));
        }
        Ok(estimate)
    }
}
