//! `longer` and `wider`.

use std::sync::Arc;

use super::append::shared_codebook;
use super::columns::chosen;
use super::keys::{COLUMNS, LONG_NAMES, LONG_PREFIX, LONG_VALUES, WIDE_BY, WIDE_NAMES, WIDE_PREFIX, WIDE_VALUES};
use super::shared::{add_new, affix, describe_key, find, groups, regrouped, reserve};
use super::stack::stack;
use crate::control::Control;
use crate::diagnostic::{Code, Result, Spanned};
use crate::document::body::Map;
use crate::expr::Groups;
use crate::frame::{Cell, Codebook, Column, Factor, Frame, MISSING_CODE, Variable};
use crate::syntax::is_long_id;

/// Each row becomes one row for each of `columns`, in their order.
#[derive(Clone, Debug)]
pub struct Longer {
    /// As in `select`.
    pub columns: Vec<Spanned<String>>,
    /// The new column of names: numbers if they all are, else text.
    pub names: String,
    pub values: String,
    /// Taken off the start of each name.
    pub prefix: String,
}

/// Rows come in order of first appearance, and new columns in the order of the levels of `names`.
#[derive(Clone, Debug)]
pub struct Wider {
    pub names: Spanned<String>,
    /// With several, a new column is named like `wage_before`.
    pub values: Vec<Spanned<String>>,
    /// What identifies a new row; by default, every other column.
    pub by: Option<Vec<Spanned<String>>>,
    /// Put before each level in a new column's name.
    pub prefix: String,
}

/// The columns that are not among `used`.
fn others<'a>(frame: &'a Frame, used: &[&Variable]) -> Vec<&'a Variable> {
    let used: rustc_hash::FxHashSet<&str> = used.iter().map(|variable| &*variable.name).collect();
    frame.variables().iter().filter(|variable| !used.contains(&*variable.name)).collect()
}

impl Longer {
    pub(super) fn parse(map: &Map) -> Result<Longer> {
        Ok(Longer {
            columns: COLUMNS.value(map)?,
            names: LONG_NAMES.value(map)?.value,
            values: LONG_VALUES.value(map)?.value,
            prefix: affix(&LONG_PREFIX, map)?,
        })
    }

    pub(super) fn run(&self, frame: &Frame, control: &Control) -> Result<Frame> {
        let stacked = chosen(frame, &self.columns)?;
        let (old_rows, width) = (frame.row_count() as u32, stacked.len() as u32);
        if stacked.is_empty() {
            return Err(Code::DataStep.error("`columns` names no column"));
        }
        reserve(control, f64::from(old_rows) * f64::from(width), 4, "the longer data set")?;
        let each_row = |value: &dyn Fn(u32, u32) -> u32| -> Vec<u32> {
            (0..old_rows * width).map(|row| value(row / width, row % width)).collect()
        };
        Variable::load_together(stacked.iter().copied())?;
        let titled = |variable: &&Variable| Ok((format!("`{}`", variable.name), variable.column()?));
        let values = stack(&stacked.iter().map(titled).collect::<Result<Vec<_>>>()?)?;
        let mut values = Variable::new(&*self.values, values.take(&each_row(&|row, column| column * old_rows + row)));
        let shared = shared_codebook(&stacked);
        let units = shared.units.clone().filter(|_| stacked.iter().all(|it| it.codebook.units == shared.units));
        values.codebook = Arc::new(Codebook { levels: shared.levels, units, ..Codebook::default() });
        let names = Variable::new(&*self.names, self.name_column(&stacked)?.take(&each_row(&|_, column| column)));

        let mut longer = regrouped(frame, &others(frame, &stacked), each_row(&|row, _| row));
        for variable in [names, values] {
            add_new(&mut longer, variable, "choose other names with `names` and `values`")?;
        }
        Ok(longer)
    }

    /// One row for each stacked column.
    fn name_column(&self, stacked: &[&Variable]) -> Result<Column> {
        let short = |variable: &&Variable| {
            let name = variable.name.strip_prefix(&self.prefix).map(String::from);
            name.ok_or_else(|| {
                Code::DataStep.error(format!("`{}` does not start with `{}`", variable.name, self.prefix))
            })
        };
        let names: Vec<String> = stacked.iter().map(short).collect::<Result<_>>()?;
        let numbers = names.iter().map(|name| name.parse().ok().filter(|number: &f64| number.is_finite()));
        let numbers = numbers.collect::<Option<Vec<f64>>>().map(Column::from_numbers);
        // As numbers, the names 1.1 and 1.10 would be one, and a long id would lose digits.
        let are_kept = |numbers: &Column| {
            numbers.to_factor().levels.len() == names.len() && !names.iter().any(|name| is_long_id(name))
        };
        Ok(numbers.filter(are_kept).unwrap_or_else(|| {
            Column::from_cells(&names.iter().map(|name| Cell::Text(name.as_str().into())).collect::<Vec<_>>())
        }))
    }
}

impl Wider {
    pub(super) fn parse(map: &Map) -> Result<Wider> {
        Ok(Wider {
            names: WIDE_NAMES.value(map)?,
            values: WIDE_VALUES.value(map)?,
            by: WIDE_BY.get(map)?,
            prefix: affix(&WIDE_PREFIX, map)?,
        })
    }

    pub(super) fn run(&self, frame: &Frame, control: &Control) -> Result<Frame> {
        const MOST_COLUMNS: usize = 100_000;
        let (names, values) = (find(frame, &self.names)?, chosen(frame, &self.values)?);
        let keys = match &self.by {
            Some(by) => chosen(frame, by)?,
            None => others(frame, &[&values[..], &[names]].concat()),
        };
        let (groups, levels) = (groups(frame, &keys)?, names.column()?.to_factor());
        let (row_count, width) = (groups.count(), levels.levels.len() * values.len());
        let slip = format!("`names` makes a column for each of the {} values of `{}`", levels.levels.len(), names.name);
        reserve(control, row_count as f64, width, "the wider data set").map_err(|error| error.hint(&slip))?;
        if width > MOST_COLUMNS {
            let error = format!("the wider data set would have {width} columns, past the limit of {MOST_COLUMNS}");
            return Err(Code::DataStep.error(error).hint(slip));
        }

        let mut first_rows = groups.first_rows();
        first_rows.sort_unstable();
        let order: Vec<u32> = first_rows.iter().map(|row| groups.ids()[*row as usize]).collect();
        let mut wider = regrouped(frame, &keys, first_rows);
        let sources = self.sources(frame, &groups, &levels, &[&keys[..], &[names]].concat())?;
        let in_order = |rows: Vec<u32>| Arc::new(order.iter().map(|id| rows[*id as usize]).collect());
        let sources: Vec<Arc<Vec<u32>>> = sources.into_iter().map(in_order).collect();
        for variable in &values {
            for (level, rows) in levels.levels.iter().zip(&sources) {
                let level = format!("{}{level}", self.prefix);
                let mut column = variable.take(rows);
                column.name = if values.len() > 1 { format!("{}_{level}", variable.name) } else { level }.into();
                column.derivation = None;
                column.codebook =
                    Arc::new(Codebook { label: None, label_is_authored: false, ..Codebook::clone(&variable.codebook) });
                add_new(&mut wider, column, "give the new columns a `prefix`")?;
            }
        }
        Ok(wider)
    }

    /// For each level, the old row that each group takes its values from.
    fn sources(&self, frame: &Frame, groups: &Groups, levels: &Factor, keys: &[&Variable]) -> Result<Vec<Vec<u32>>> {
        let mut sources = vec![vec![MISSING_CODE; groups.count()]; levels.levels.len()];
        for (row, (id, level)) in groups.ids().iter().zip(levels.codes.iter()).enumerate() {
            let old_rows = frame.rows();
            let Some(rows) = sources.get_mut(*level as usize) else {
                let error =
                    Code::DataStep.error(format!("`{}` is missing in {}", self.names.value, old_rows.describe(row)));
                return Err(error
                    .at(self.names.span)
                    .hint("it names the new columns, so `filter` such rows out first"));
            };
            let earlier = std::mem::replace(&mut rows[*id as usize], row as u32);
            if earlier != MISSING_CODE {
                return Err(Code::DataStep
                    .error(format!("more than one row has {}", describe_key(keys, row)?))
                    .hint(format!("they are {} and {}", old_rows.describe(earlier as usize), old_rows.describe(row)))
                    .hint("add the column that tells them apart to `by`, or `aggregate` first"));
            }
        }
        Ok(sources)
    }
}
