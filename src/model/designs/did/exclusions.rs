//! The rows that a method cannot use, and the panels that leave it nothing to compare.

use super::settings::{Did, DidMethod};
use crate::diagnostic::Result;
use crate::estimate::Factor;
use crate::estimate::did::{Comparison, NEVER, Timing};
use crate::model::designs::history::History;
use crate::model::sample::Reason;
use crate::words::{Phrase, designs as phrase};

/// Why, and which rows of the sample.
type Exclusion = (Reason, Vec<usize>);

impl Did {
    /// The first reason that applies to some rows.
    pub(super) fn exclusion(&self, history: &History, timing: &Timing) -> Result<Option<Exclusion>> {
        let (rows, bases) = (0..timing.units.len(), timing.bases());
        let by_unit = |cause: &'static Phrase, is_lost: &dyn Fn(usize) -> bool| {
            let lost: Vec<usize> = rows.clone().filter(|&row| is_lost(timing.units[row] as usize)).collect();
            let units = Factor { codes: &timing.units, levels: timing.cohorts.len() }.levels_among(&lost);
            (!lost.is_empty()).then_some((Reason::Design { cause, groups: units }, lost))
        };
        if !rows.clone().any(|row| timing.is_treated(row)) {
            return Err(history.nothing_treated());
        }
        let base_of = |unit: usize| bases.get(timing.cohorts[unit] as usize).copied();
        let is_always = |unit: usize| history.last_untreated[unit].is_none() || base_of(unit) == Some(None);
        if rows.clone().all(|row| !timing.is_treated(row) || is_always(timing.units[row] as usize)) {
            return Err(history.refusal(
                "every treated unit is treated from its first row, so none has a period before to compare with",
                "`treated` marks rows, and not units: for a group and a date, write `group == 1 & year >= 2006`",
            ));
        }
        let (mut sizes, mut has_untreated) = (vec![0; timing.cohorts.len()], vec![false; timing.cohorts.len()]);
        let mut has_base = vec![false; bases.len()];
        for row in rows.clone() {
            let unit = timing.units[row] as usize;
            sizes[unit] += 1;
            has_untreated[unit] |= !timing.is_treated(row);
            if base_of(unit) == Some(Some(timing.periods[row])) {
                has_base[timing.cohorts[unit] as usize] = true;
            }
        }
        let needs_untreated = self.method == DidMethod::Imputation;
        let is_regression = matches!(self.method, DidMethod::SunAbraham | DidMethod::TwoWay);
        let needs_base = matches!(self.method, DidMethod::CallawaySantanna | DidMethod::SunAbraham);
        let lacks_base = |unit: usize| needs_base && has_base.get(timing.cohorts[unit] as usize) == Some(&false);
        let lost =
            by_unit(phrase::LOST_AS_ALWAYS_TREATED, &|it| is_always(it) || (needs_untreated && !has_untreated[it]))
                .or_else(|| by_unit(phrase::LOST_AS_SEEN_ONCE, &|unit| is_regression && sizes[unit] == 1))
                .or_else(|| by_unit(phrase::LOST_WITHOUT_BASE, &lacks_base));
        if lost.is_some() { Ok(lost) } else { self.without_comparison(history, timing) }
    }

    /// The periods in which no unit is left to compare with.
    fn without_comparison(&self, history: &History, timing: &Timing) -> Result<Option<Exclusion>> {
        let rows = 0..timing.units.len();
        let has_never = rows.clone().any(|row| timing.cohort_of(row) == NEVER);
        if !has_never && rows.clone().all(|row| timing.cohort_of(row) == timing.cohort_of(0)) {
            let when = history.period(timing.cohort_of(0));
            return Err(history.refusal(
                format!("there is no comparison group: every unit is treated from {} = {when} on", self.variables[1]),
                "it takes some units that are treated later, or never",
            ));
        }
        if !has_never && self.comparison == Some(Comparison::Never) {
            let hint = "leave `comparison` out, to compare with units that are treated later";
            return Err(history.refusal("there is no comparison group: every unit is treated in the end", hint));
        }
        let Some(comparison) = self.compares_with() else { return Ok(None) };
        let is_compared = |row: &usize| match comparison {
            Comparison::Never if has_never => timing.cohort_of(*row) == NEVER,
            _ => !timing.is_treated(*row),
        };
        let mut has_comparison = vec![false; timing.positions.len()];
        rows.clone().filter(is_compared).for_each(|row| has_comparison[timing.periods[row] as usize] = true);
        let is_lost = |row: &usize| !has_comparison[timing.periods[*row] as usize];
        if rows.clone().all(|row| is_lost(&row) || !timing.is_treated(row)) {
            let message = "there is no comparison group: no untreated unit has a row in a period with a treated one";
            return Err(history.refusal(message, "it takes some units that are treated later, or never"));
        }
        let lost: Vec<usize> = rows.filter(is_lost).collect();
        let groups = Factor { codes: &timing.periods, levels: has_comparison.len() }.levels_among(&lost);
        Ok((!lost.is_empty()).then_some((Reason::Design { cause: phrase::LOST_WITHOUT_COMPARISON, groups }, lost)))
    }
}
