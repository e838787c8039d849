//! Rows that share the values of some keys.

use std::sync::Arc;

use super::vector::true_rows;
use crate::diagnostic::{Code, Result};
use crate::estimate::map_tasks;
use crate::frame::{Column, MISSING_CODE};

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Groups {
    /// [`MISSING_CODE`] for a row in no group.
    ids: Arc<Vec<u32>>,
    count: usize,
}

impl Groups {
    /// Numbered in the order of the keys' levels. A missing key is a value of its own, and comes last.
    /// With no keys, all `rows` are one group.
    pub fn of(keys: &[Column], rows: usize) -> Groups {
        let whole = Groups { ids: Arc::new(vec![0; rows]), count: rows.min(1) };
        map_tasks(keys.len(), rows, &|index| keys[index].to_factor()).into_iter().fold(whole, |groups, factor| {
            let levels = factor.levels.len() as u32;
            if groups.count == 1 && !factor.codes.contains(&MISSING_CODE) {
                return Groups { ids: factor.codes, count: levels as usize };
            }
            let pair = |(id, code): (&u32, &u32)| f64::from(*id) * f64::from(levels + 1) + f64::from(levels.min(*code));
            let pairs =
                Column::from_numbers(groups.ids.iter().zip(factor.codes.iter()).map(pair).collect()).to_factor();
            Groups { count: pairs.levels.len(), ids: pairs.codes }
        })
    }

    /// Like [`Groups::of`], but a row with a missing or undefined key is in no group.
    pub fn of_complete(keys: &[Column], rows: usize) -> Groups {
        let all = Groups::of(keys, rows);
        let is_known =
            |key: &Column, row: usize| key.numbers().map_or_else(|| !key.is_missing(row), |it| !it[row].is_nan());
        let (mut new_ids, mut count) = (Vec::with_capacity(all.count), 0);
        for row in all.first_rows() {
            let is_complete = keys.iter().all(|key| is_known(key, row as usize));
            new_ids.push(if is_complete { count as u32 } else { MISSING_CODE });
            count += usize::from(is_complete);
        }
        if count == all.count {
            return all;
        }
        Groups { ids: Arc::new(all.ids.iter().map(|id| new_ids[*id as usize]).collect()), count }
    }

    /// Each row's group.
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The first row of each group: fit for `Column::take`.
    pub fn first_rows(&self) -> Vec<u32> {
        let mut firsts = vec![MISSING_CODE; self.count];
        for (row, id) in self.ids.iter().enumerate().rev().filter(|(_, id)| **id != MISSING_CODE) {
            firsts[*id as usize] = row as u32;
        }
        firsts
    }

    /// The same groups, for the given rows alone.
    pub(super) fn take(&self, rows: &[u32]) -> Groups {
        Groups { ids: Arc::new(rows.iter().map(|row| self.ids[*row as usize]).collect()), count: self.count }
    }

    pub(super) fn require_rows(&self, count: usize) -> Result<()> {
        if count == self.ids.len() {
            return Ok(());
        }
        Err(Code::Expression
            .error(format!("cannot split {count} values into groups that have {} rows", self.ids.len())))
    }

    /// Visits each group in turn with its rows, ascending.
    pub(super) fn visit(&self, mut visit: impl FnMut(&mut [u32]) -> Result<()>) -> Result<()> {
        let members = || (0..).zip(self.ids.iter()).filter(|(_, id)| **id != MISSING_CODE);
        let mut ends = vec![0; self.count + 1];
        members().for_each(|(_, id)| ends[*id as usize + 1] += 1);
        (0..self.count).for_each(|id| ends[id + 1] += ends[id]);
        let mut rows = vec![0; ends[self.count]];
        for (row, id) in members() {
            rows[ends[*id as usize]] = row;
            ends[*id as usize] += 1;
        }
        let mut start = 0;
        ends[..self.count].iter().try_for_each(|end| visit(&mut rows[std::mem::replace(&mut start, *end)..*end]))
    }

    /// `x[condition]` within groups: each row gets the one value of its group that meets the condition.
    pub(super) fn only_where(&self, column: &Column, condition: &Column) -> Result<Column> {
        let unfit =
            |what: &str| Code::Expression.error(what).hint("summarise it, as in `mean(x[year == 1990])` or `first(x)`");
        let Column::Logical(condition) = condition else { return Err(unfit("within groups, `[ ]` takes a condition")) };
        self.require_rows(column.len())?;
        self.require_rows(condition.len())?;
        let mut picked = vec![MISSING_CODE; self.count];
        for row in true_rows(condition) {
            let index = picked.get_mut(self.ids[row as usize] as usize);
            if index.is_some_and(|index| std::mem::replace(index, row) != MISSING_CODE) {
                return Err(unfit("this picks more than one row of a group"));
            }
        }
        Ok(column.take(&picked).take(&self.ids))
    }
}
