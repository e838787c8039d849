//! The ways that a sample's rows might fall into units and periods, when nothing names them.

use crate::estimate::Members;
use crate::expr::Groups;
use crate::frame::{Column, Frame, Variable};
use crate::model::matrix::factor_of;

/// Identifiers stand among a table's first columns, or among its last.
const COLUMNS_AT_EACH_END: usize = 20;

/// A panel has rows for at least one in so many of its pairs of a unit and a period.
const SPARSEST: usize = 20;

/// Each unit's rows in order of time, for every two columns that together tell the rows apart, or one that does alone.
pub fn histories(sample: &Frame) -> Vec<Members> {
    let (variables, rows) = (sample.variables(), sample.row_count());
    let (first, rest) = variables.split_at(COLUMNS_AT_EACH_END.min(variables.len()));
    let ends = || first.iter().chain(rest.iter().rev().take(COLUMNS_AT_EACH_END));
    // A column that cannot be read is passed over below.
    _ = Variable::load_together(ends());
    let columns = ends().filter_map(|variable| variable.column().ok()).filter(may_identify);
    let keys: Vec<Groups> = columns.map(|column| Groups::of(&[column], rows)).chain([Groups::of(&[], rows)]).collect();
    let of_unit = |unit: &Groups| {
        let members = Members::of(factor_of(unit));
        let times = keys
            .iter()
            .filter(|time| time.count() > 1 && (rows..=SPARSEST * rows).contains(&(unit.count() * time.count())));
        Vec::from_iter(times.filter_map(|time| members.ordered_by(factor_of(time))))
    };
    keys.iter().flat_map(of_unit).collect()
}

/// Text, dates, whole numbers, or years with their quarters or months as fractions.
fn may_identify(column: &Column) -> bool {
    let is_in_months = |value: &f64| value.is_nan() || (12.0 * value - (12.0 * value).round()).abs() < 0.05;
    !matches!(column, Column::Number(values) if !values.iter().all(is_in_months))
}
