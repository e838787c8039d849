//! Synthetic control: one treated unit against a mix of others.

use std::fmt;

use super::events::event_label;
use super::history::History;
use crate::diagnostic::Code;
use crate::estimate::designs::{Path, Synthetic};
use crate::estimate::did::NEVER;
use crate::estimate::{Covariance, Failure, Reference, Unsupported, dot};
use crate::expr::{OVERALL, digits, event_name};
use crate::frame::Cell;
use crate::model::fit::Findings;
use crate::model::formula::joined;
use crate::model::research_design::{DesignFit, ResearchDesign, Study, Verdict};
use crate::model::sample::Reason;
use crate::syntax::Expr;
use crate::words::{Words, comparisons as phrase};

/// Every donor is fitted from all the others, so the work grows with their square.
const MOST_UNITS: usize = 1000;
/// A donor with less weight goes unnamed.
const LEAST_WEIGHT: f64 = 0.005;

#[derive(Clone, Debug)]
pub struct Synth {
    /// The unit, the time, and whether a row is treated.
    pub variables: [Expr; 3],
}

#[derive(Debug)]
pub struct SynthFindings {
    pub settings: Synth,
    /// The treated one, and then the donors.
    pub units: Vec<String>,
    pub periods: Vec<Cell>,
    pub calendar: Vec<(Cell, i32)>,
    /// The treated unit's.
    pub outcomes: Vec<f64>,
    pub fit: Synthetic,
}

impl fmt::Display for Synth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [unit, time, treated] = &self.variables;
        write!(f, "synth(unit = {unit}, time = {time}, treated = {treated})")
    }
}

impl ResearchDesign for Synth {
    fn name(&self, words: &Words) -> String {
        words.get(phrase::SYNTHETIC_CONTROL).into()
    }

    fn summary(&self, words: &Words) -> String {
        words.get(phrase::SYNTH_NOTE).into()
    }

    fn variables(&self) -> &[Expr] {
        &self.variables
    }

    fn examine(&self, study: &Study) -> Result<Verdict, Failure> {
        let history = History::read(study, &self.variables)?;
        let (timing, problem) = (history.timing(), study.problem);
        let mut rows_of: Vec<Vec<usize>> = vec![Vec::new(); timing.cohorts.len()];
        (0..timing.units.len()).for_each(|row| rows_of[timing.units[row] as usize].push(row));
        rows_of.iter_mut().for_each(|rows| rows.sort_unstable_by_key(|&row| timing.periods[row]));
        let present = (0..rows_of.len()).filter(|&unit| !rows_of[unit].is_empty());
        let (treated, donors): (Vec<usize>, Vec<usize>) = present.partition(|&unit| timing.cohorts[unit] != NEVER);
        let target = match treated[..] {
            [only] => only,
            [] => return Err(history.nothing_treated().into()),
            [first, second, ..] => {
                let [first, second] = [first, second].map(|unit| history.unit(unit as u32));
                let message = format!("{} units are treated, such as {first} and {second}", treated.len());
                return Err(history
                    .refusal(message, "a synthetic control is for one: leave out the rest, or use `{did}`")
                    .into());
            }
        };
        let periods = Vec::from_iter(rows_of[target].iter().map(|&row| timing.periods[row]));
        let earlier = periods.partition_point(|period| *period < timing.cohorts[target]);
        if earlier < 2 || earlier == periods.len() {
            let (which, later) = (history.unit(target as u32), periods.len() - earlier);
            let message = format!("{which} has {earlier} complete rows before the treatment and {later} from then on");
            let hint = "it takes two and one; `treated` marks rows, as in `state == \"Texas\" & year >= 1993`";
            return Err(history.refusal(message, hint).into());
        }
        let leave =
            |cause, groups: usize, rows: Vec<usize>| Ok(Verdict::LeaveOut(Reason::Design { cause, groups }, rows));
        let unshared =
            Vec::from_iter((0..timing.units.len()).filter(|&row| periods.binary_search(&timing.periods[row]).is_err()));
        if !unshared.is_empty() {
            return leave(phrase::LOST_WITHOUT_TREATED_ROW, 0, unshared);
        }
        let (donors, partial): (Vec<usize>, Vec<usize>) =
            donors.iter().partition(|&&unit| rows_of[unit].len() == periods.len());
        if donors.len() < 2 {
            let message =
                format!("there is no comparison group: {} other units have a row in every period", donors.len());
            return Err(history.refusal(message, "it takes at least two; `subset` can shorten the panel").into());
        }
        if !partial.is_empty() {
            return leave(
                phrase::LOST_WITH_GAPS,
                partial.len(),
                partial.iter().flat_map(|&unit| rows_of[unit].clone()).collect(),
            );
        }
        if donors.len() >= MOST_UNITS {
            let message =
                format!("there are {} units, and a synthetic control can have {MOST_UNITS}", donors.len() + 1);
            let error = Code::Limit.error(message).at(self.variables[0].span);
            return Err(error.hint("keep the units that are like the treated one, with `subset`").into());
        }

        let controls = study.controls();
        let path = |&unit: &usize| {
            let mean = |control: &Vec<f64>| {
                rows_of[unit][..earlier].iter().map(|&row| control[row]).sum::<f64>() / earlier as f64
            };
            let outcomes = rows_of[unit].iter().map(|&row| problem.outcome[row]).collect();
            Path { outcomes, traits: controls.iter().map(mean).collect() }
        };
        let units = [&[target][..], &donors].concat();
        let mut paths = Vec::from_iter(units.iter().map(path));
        let counts = rows_of[target].iter().map(|&row| problem.weights.map_or(1.0, |all| all[row])).collect();
        let fit = Synthetic::new(&paths, earlier, counts, study.control)?;
        if !fit.gaps.iter().flatten().all(|gap| gap.is_finite()) {
            return Err(Failure::OutOfRange);
        }
        let estimates = [&[fit.later_mean(&fit.gaps[0])][..], &fit.gaps[0][earlier..]].concat();
        let since =
            |period: &u32| timing.positions[*period as usize] - timing.positions[timing.cohorts[target] as usize];
        let mut covariance = Covariance::from_entries(estimates.len(), Reference::Normal, |a, b| f64::from(a == b));
        (0..estimates.len()).for_each(|index| covariance.withhold(index, Unsupported::OneUnit));
        Ok(Verdict::Fitted(Box::new(DesignFit {
            names: [OVERALL.into()].into_iter().chain(periods[earlier..].iter().map(since).map(event_name)).collect(),
            estimates,
            covariance,
            residual_df: donors.len(),
            findings: SynthFindings {
                settings: self.clone(),
                units: units.iter().map(|&unit| history.unit_name(unit as u32)).collect(),
                periods: periods.iter().map(|&period| history.period(period).clone()).collect(),
                calendar: history.calendar(),
                outcomes: paths.swap_remove(0).outcomes,
                fit,
            },
        })))
    }

    fn parameter_label(&self, name: &str, words: &Words) -> String {
        event_label(name, words)
    }
}

impl SynthFindings {
    /// The donors whose weight shows in two decimals, heaviest first.
    pub fn donors(&self) -> Vec<(&str, f64)> {
        let all = self.units[1..].iter().map(String::as_str).zip(self.fit.weights.iter().copied());
        let mut donors = Vec::from_iter(all.filter(|(_, weight)| *weight >= LEAST_WEIGHT));
        donors.sort_by(|a, b| b.1.total_cmp(&a.1));
        donors
    }

    /// How many units have a combination of `overall` and the events as far from zero, the treated one included.
    pub fn rank(&self, gradient: &[f64]) -> usize {
        let fit = &self.fit;
        fit.rank(|gaps| (gradient[0] * fit.later_mean(gaps) + dot(&gaps[fit.earlier..], &gradient[1..])).abs())
    }
}

impl Findings for SynthFindings {
    fn notes(&self, words: &Words) -> Vec<String> {
        const NAMED: usize = 15;
        let donors = self.donors();
        let named = donors.iter().take(NAMED).map(|(name, weight)| format!("{name} ({})", digits::fixed(*weight, 2)));
        let mut weights = joined(named, ", ");
        if donors.len() > NAMED || donors.is_empty() {
            weights = words.fill(crate::words::models::AND_OTHERS, &[("names", &weights)]);
        }
        let misfit = match self.fit.misfits[0] {
            0.0 => "0".into(),
            misfit => digits::significant(misfit, 3),
        };
        let judged = if self.fit.uses_ratios() { phrase::PLACEBO_RATIOS } else { phrase::PLACEBO_GAPS };
        vec![
            words.fill(judged, &[("count", &digits::count(self.units.len()))]),
            words.fill(phrase::DONOR_WEIGHTS, &[("weights", &weights)]),
            words.fill(phrase::EARLIER_MISFIT, &[("size", &misfit)]),
        ]
    }

    fn in_r(&self) -> Result<(&'static str, Vec<String>), &'static str> {
        Ok(("synthetic_control", Vec::new()))
    }

    fn calendar(&self) -> Option<&[(Cell, i32)]> {
        Some(&self.calendar)
    }

    fn placebo_p(&self, gradient: &[f64]) -> Option<f64> {
        Some(self.rank(gradient) as f64 / self.units.len() as f64)
    }
}
