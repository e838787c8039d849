//! Expressions as values along an axis, or as groups of rows.

use std::fmt::Display;
use std::sync::Arc;

use super::builder::FigureBuilder;
use super::keys;
use crate::diagnostic::{At, Code, Result};
use crate::exhibit::figure::{Axis, MOST_SERIES, Scale, extent};
use crate::exhibit::{Rich, label, number};
use crate::expr::first_days_of;
use crate::expr::statistics::quantile;
use crate::frame::{Cell, Column, Factor, Frame, MISSING, MISSING_CODE};
use crate::syntax::Expr;
use crate::words::{Words, plots as say};

pub const MOST_LEVELS: usize = 60;
/// Past this, a range could overflow.
const LARGEST: f64 = 1e150;

/// What an axis shows of each row.
#[derive(Clone)]
pub struct Quantity {
    pub expr: Expr,
    /// Its name in a sentence.
    pub name: String,
    /// What its axis calls it instead: `xlab` or `ylab`, or a bar's statistic.
    pub given_title: Option<String>,
    pub axis: Axis,
    /// NaN where missing.
    pub values: Arc<Vec<f64>>,
    /// A factor's levels, which stand at 0, 1, 2 and so on.
    pub levels: Option<Arc<Vec<Cell>>>,
}

impl Quantity {
    /// `side` is 0 for the horizontal axis and 1 for the vertical.
    pub fn of(builder: &FigureBuilder, side: usize, expr: &Expr, frame: &Frame) -> Result<Quantity> {
        Quantity::of_column(builder, side, expr, builder.column(expr, frame)?, frame)
    }

    /// Like [`Quantity::of`] for the horizontal axis, with months and quarters at their first days.
    pub fn along_time(builder: &FigureBuilder, expr: &Expr, frame: &Frame) -> Result<Quantity> {
        let column = builder.column(expr, frame)?;
        let column = match first_days_of(&column) {
            Ok(Some(days)) => Column::Date(days),
            Err(error) if column.to_factor().levels.len() > MOST_LEVELS => return Err(error.at(expr.span)),
            _ => column,
        };
        Quantity::of_column(builder, 0, expr, column, frame)
    }

    /// Like [`Quantity::of`], with each of its values as a level.
    pub fn as_levels(builder: &FigureBuilder, side: usize, expr: &Expr, frame: &Frame) -> Result<Quantity> {
        let levels = few_levels(&builder.column(expr, frame)?, expr, MOST_LEVELS, "an axis")?;
        Quantity::of_column(builder, side, expr, Column::Factor(levels), frame)
    }

    fn of_column(
        builder: &FigureBuilder,
        side: usize,
        expr: &Expr,
        mut column: Column,
        frame: &Frame,
    ) -> Result<Quantity> {
        let mut codes = if side == 0 { named_codes(&column, expr, frame) } else { None };
        if codes.as_deref().is_some_and(is_uneven) {
            codes = None;
            if !keys::FIT.is_in(builder.body) && !keys::NORMAL.is_in(builder.body) {
                column = Column::Factor(column.to_factor());
            }
        }
        let named = |value: f64, cell: &Cell| (value, Rich::text(label::level(expr, cell, frame)));
        let (values, levels, scale) = match &column {
            Column::Factor(_) => {
                let Factor { codes, levels } = few_levels(&column, expr, MOST_LEVELS, "an axis")?;
                let value = |code: &u32| if *code == MISSING_CODE { MISSING } else { f64::from(*code) };
                let names = levels.iter().enumerate().map(|(index, cell)| named(index as f64, cell)).collect();
                (Arc::new(codes.iter().map(value).collect()), Some(levels), Scale::Levels(names))
            }
            Column::Date(days) => (days.clone(), None, Scale::Date),
            Column::Number(values) | Column::Logical(values) => {
                let scale = codes.map(|codes| {
                    Scale::Levels(codes.iter().map(|code| named(*code, &cell_of(&column, *code))).collect())
                });
                (values.clone(), None, scale.unwrap_or_else(|| numeric_scale(side, values)))
            }
        };
        let axis = builder.axis(side, label::with_units(expr, frame), scale).at(expr.span)?;
        let given_title = builder.given_title(side, Some(expr));
        Ok(Quantity { expr: expr.clone(), name: label::variable(expr, frame), given_title, axis, values, levels })
    }

    /// Numbers that no expression of the author's gives.
    pub fn computed(builder: &FigureBuilder, side: usize, title: String, values: Arc<Vec<f64>>) -> Result<Quantity> {
        let axis = builder.axis(side, title.clone(), numeric_scale(side, &values))?;
        let given_title = builder.given_title(side, None);
        Ok(Quantity { expr: Expr::name(title.as_str()), name: title, given_title, axis, values, levels: None })
    }

    /// Its name in the description for a screen reader, which is the one that other readers see on the axis.
    pub fn alt_name(&self) -> &str {
        self.given_title.as_deref().unwrap_or(&self.name)
    }

    pub fn value_of(&self, cell: &Cell) -> Option<f64> {
        match &self.levels {
            Some(levels) => levels.iter().position(|level| level == cell).map(|index| index as f64),
            None => cell.number(),
        }
    }

    pub fn at(&self, rows: &[u32]) -> impl Iterator<Item = f64> {
        rows.iter().map(|row| self.values[*row as usize])
    }

    /// Fails for text, of which `purpose` can make nothing.
    pub fn require_numbers(&self, purpose: &str) -> Result<()> {
        let error = || Code::Plot.error(format!("{purpose} needs numbers, but `{}` is text or a factor", self.expr));
        if self.levels.is_none() { Ok(()) } else { Err(error().at(self.expr.span)) }
    }
}

fn cell_of(column: &Column, value: f64) -> Cell {
    if matches!(column, Column::Logical(_)) { Cell::Logical(value != 0.0) } else { Cell::Number(value) }
}

/// The values of a column of numbers that all stand for names.
fn named_codes(column: &Column, expr: &Expr, frame: &Frame) -> Option<Vec<f64>> {
    let (Column::Number(values) | Column::Logical(values)) = column else { return None };
    let has_name = |value: &f64| match cell_of(column, *value) {
        Cell::Logical(_) => true,
        cell => label::level(expr, &cell, frame) != cell.to_string(),
    };
    distinct(values.iter().copied(), MOST_LEVELS).filter(|codes| codes.iter().all(has_name))
}

/// Whether codes such as 1, 2 and 99 would crowd most of their names into a corner of the axis.
fn is_uneven(codes: &[f64]) -> bool {
    let room = (2 * codes.len() + 4).min(MOST_LEVELS) as f64;
    least_gap(codes).is_some_and(|gap| codes[codes.len() - 1] - codes[0] > room * gap)
}

/// A 0/1 outcome keeps the ticks between, where its fitted values lie.
fn numeric_scale(side: usize, values: &[f64]) -> Scale {
    let is_whole = values.iter().all(|value| value.is_nan() || value.fract() == 0.0);
    let is_wide = || extent(values.iter().copied()).is_some_and(|[low, high]| high - low > 2.0);
    if is_whole && (side == 0 || is_wide()) { Scale::Whole } else { Scale::Linear }
}

/// The values that are not missing, each once and ascending, unless there are more than `most`.
pub fn distinct(values: impl IntoIterator<Item = f64>, most: usize) -> Option<Vec<f64>> {
    let mut seen: Vec<f64> = Vec::new();
    for value in values.into_iter().filter(|value| !value.is_nan()) {
        let index = seen.partition_point(|other| *other < value);
        if seen.get(index) != Some(&value) {
            if seen.len() == most {
                return None;
            }
            seen.insert(index, value + 0.0);
        }
    }
    Some(seen)
}

/// The least distance between neighbours among ascending values.
pub fn least_gap(values: &[f64]) -> Option<f64> {
    values.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min)
}

fn few_levels(column: &Column, expr: &Expr, most: usize, purpose: &str) -> Result<Factor> {
    let factor = column.to_factor();
    if factor.levels.len() <= most {
        return Ok(factor);
    }
    let count = number::count(factor.levels.len());
    let hint = match column {
        Column::Number(_) => format!("if it is a quantity, group it, as in `cut({expr}, 4)`"),
        _ => "keep some of its values with `subset`".into(),
    };
    Err(Code::Limit
        .error(format!("`{expr}` has {count} different values, and {purpose} can show at most {most}"))
        .at(expr.span)
        .hint("is it an identifier? Name a variable with few values")
        .hint(hint))
}

/// The groups into which `color`, `facet` or `group` sorts the rows.
pub struct Split {
    pub name: String,
    pub title: String,
    pub codes: Arc<Vec<u32>>,
    pub labels: Vec<String>,
    /// Whether the labels mean nothing without the title, as numbers do not.
    pub is_bare: bool,
}

impl Split {
    /// Numbers with more than `most` values are split at their quartiles. Whole numbers are split only for colours.
    pub fn of(builder: &FigureBuilder, expr: &Expr, frame: &Frame, most: usize, purpose: &str) -> Result<Split> {
        let column = builder.column(expr, frame)?;
        let (name, title) = (label::variable(expr, frame), label::with_units(expr, frame));
        if let Column::Number(values) = &column
            && distinct(values.iter().copied(), most.min(MOST_LEVELS)).is_none()
            && (values.iter().any(|value| value.fract().abs() > 0.0) || most == MOST_SERIES && !is_identifier(values))
        {
            let (codes, labels) = quartile_groups(values, builder.words);
            return Ok(Split { name, title, codes: Arc::new(codes), labels, is_bare: true });
        }
        let Factor { codes, levels } = few_levels(&column, expr, most, purpose)?;
        let labels: Vec<String> = levels.iter().map(|level| label::level(expr, level, frame)).collect();
        Ok(Split { name, title, codes, is_bare: labels.iter().all(|label| is_bare(label)), labels })
    }
}

/// Whether the values number the rows.
fn is_identifier(values: &[f64]) -> bool {
    values.windows(2).all(|pair| pair[1] - pair[0] == 1.0)
}

pub fn is_bare(label: &str) -> bool {
    !label.contains(char::is_alphabetic) || ["true", "false", "yes", "no"].contains(&label.to_lowercase().as_str())
}

fn quartile_groups(values: &[f64], words: &Words) -> (Vec<u32>, Vec<String>) {
    let mut present: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    let mut edges = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&mut present, share)).to_vec();
    let is_whole = present.iter().all(|value| value.fract() == 0.0);
    if is_whole {
        edges.iter_mut().for_each(|edge| *edge = edge.floor());
    }
    edges.dedup();
    let code = |value: &f64| match value.is_nan() {
        true => MISSING_CODE,
        false => edges[1..edges.len() - 1].partition_point(|edge| edge < value) as u32,
    };
    let codes = values.iter().map(code).collect();
    let range = |low: &dyn Display, high: &dyn Display| words.fill(say::RANGE, &[("low", low), ("high", high)]);
    if is_whole {
        let label = |(index, pair): (usize, &[f64])| range(&(pair[0] + f64::from(index > 0)), &pair[1]);
        return (codes, edges.windows(2).enumerate().map(label).collect());
    }
    // As few digits as tell the edges apart.
    let rounded = |digits| edges.iter().map(|edge| number::significant(*edge, digits)).collect::<Vec<_>>();
    let printed = (3..17).map(rounded).find(|all| all.windows(2).all(|pair| pair[0] != pair[1])).unwrap_or(rounded(17));
    (codes, printed.windows(2).map(|pair| range(&pair[0], &pair[1])).collect())
}

impl FigureBuilder<'_> {
    /// One value for each row, none of them infinite or undefined.
    pub fn column(&self, expr: &Expr, frame: &Frame) -> Result<Column> {
        let env = self.env(frame);
        let column = env.column(expr).at(expr.span)?;
        if let Some(values) = column.numbers() {
            env.require_valid(values, expr)?;
            if values.iter().any(|value| value.abs() > LARGEST) {
                let error = Code::Plot.error(format!("`{expr}` has values past 1e150, which are too large to draw"));
                return Err(error.at(expr.span).hint("do they stand for missing values? If not, plot their logarithm"));
            }
        }
        Ok(column)
    }

    /// An axis with this scale, or with a log scale if `log` names it.
    pub fn axis(&self, side: usize, title: String, scale: Scale) -> Result<Axis> {
        let scale = match scale {
            scale if !self.logs[side] => scale,
            Scale::Levels(_) | Scale::Date => {
                let error =
                    Code::Plot.error(format!("a log axis needs numbers, but `{}` shows none", keys::AXES[side].name()));
                return Err(error.at(keys::LOG.span(self.body)));
            }
            _ => Scale::Log,
        };
        Ok(Axis::new(Rich::text(title), scale))
    }
}
