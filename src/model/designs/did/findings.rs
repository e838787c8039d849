//! Which groups were compared, for the table's note, the paragraph and the warnings.

use std::collections::BTreeSet;

use super::settings::{Did, DidMethod};
use crate::estimate::Problem;
use crate::estimate::did::{Comparison, NEVER, Panel, weight_on_treated_comparisons};
use crate::expr::digits;
use crate::frame::Cell;
use crate::model::designs::history::History;
use crate::model::fit::Findings;
use crate::syntax::r;
use crate::words::{Words, designs as phrase};

#[derive(Debug)]
pub struct DidFindings {
    pub settings: Did,
    pub treated_units: usize,
    pub treated_clusters: usize,
    /// Those that are untreated throughout the sample.
    pub untreated_units: usize,
    /// Whether some of those are treated after it ends.
    pub are_treated_later: bool,
    /// The periods in which units are first treated, in order.
    pub cohorts: Vec<Cell>,
    pub calendar: Vec<(Cell, i32)>,
    /// Those of the controls, and the constant.
    columns: usize,
    pub is_balanced: bool,
    /// For two-way effects with several cohorts: the weight on comparisons with units already treated.
    pub weight_on_treated: Option<f64>,
    /// Whether that weight is exact, or only that of a plain panel with such cohorts.
    is_weight_exact: bool,
    /// The units with no row just before their first treated one, which may have been treated sooner.
    pub uncertain_units: usize,
    /// The first of those, such as "state = Ohio".
    pub uncertain_example: Option<String>,
}

impl DidFindings {
    pub(super) fn new(settings: &Did, history: &History, panel: &Panel, problem: &Problem) -> DidFindings {
        let is_plain = problem.weights.is_none() && problem.regressors.len() <= 1;
        let mut is_present = vec![false; panel.timing.cohorts.len()];
        panel.timing.units.iter().for_each(|&unit| is_present[unit as usize] = true);
        let (treated, untreated): (Vec<usize>, Vec<usize>) =
            (0..is_present.len()).filter(|&unit| is_present[unit]).partition(|&it| panel.timing.cohorts[it] != NEVER);
        let cohorts: BTreeSet<u32> = treated.iter().map(|&unit| history.adoptions[unit]).collect();
        let is_uncertain = |unit: &&usize| history.last_untreated[**unit] != history.adoptions[**unit].checked_sub(1);
        let uncertain = treated.iter().filter(is_uncertain);
        let is_staggered_regression = settings.method == DidMethod::TwoWay && cohorts.len() > 1;
        DidFindings {
            settings: settings.clone(),
            treated_units: treated.len(),
            treated_clusters: panel.treated_clusters(),
            untreated_units: untreated.len(),
            are_treated_later: untreated.iter().any(|&unit| history.adoptions[unit] != NEVER),
            cohorts: cohorts.into_iter().map(|period| history.period(period).clone()).collect(),
            calendar: history.calendar(),
            columns: problem.regressors.len(),
            is_balanced: panel.is_balanced(),
            weight_on_treated: is_staggered_regression.then(|| weight_on_treated_comparisons(panel)),
            is_weight_exact: is_plain && panel.is_balanced(),
            uncertain_units: uncertain.clone().count(),
            uncertain_example: uncertain.map(|&unit| history.unit(unit as u32)).next(),
        }
    }

    /// Whether means of different units are compared, so that units which enter or leave move the estimate.
    pub fn depends_on_composition(&self) -> bool {
        self.settings.method == DidMethod::CallawaySantanna && !self.is_balanced
    }

    /// Whether cohorts serve as one another's comparison.
    pub fn compares_cohorts(&self) -> bool {
        self.cohorts.len() > 1 && self.settings.compares_with() != Some(Comparison::Never)
    }
}

impl Findings for DidFindings {
    fn notes(&self, words: &Words) -> Vec<String> {
        let (treated, untreated) = (digits::count(self.treated_units), digits::count(self.untreated_units));
        let mut notes = vec![words.fill(phrase::UNIT_COUNTS, &[("treated", &treated), ("untreated", &untreated)])];
        if let Some(weight) = self.weight_on_treated {
            let clause = if self.is_weight_exact { phrase::WEIGHT_ON_TREATED } else { phrase::ROUGH_WEIGHT_ON_TREATED };
            notes.push(words.fill(clause, &[("share", &format!("{:.1}%", 100.0 * weight))]));
        } else if self.compares_cohorts() {
            notes.push(words.get(phrase::COMPARED_WITH_NOT_YET).into());
        }
        if self.depends_on_composition() {
            notes.push(words.get(phrase::UNBALANCED).into());
        }
        notes
    }

    fn in_r(&self) -> Result<(&'static str, Vec<String>), &'static str> {
        let (Did { method, window, .. }, comparison) = (&self.settings, self.settings.compares_with());
        let is_never = *method == DidMethod::CallawaySantanna && comparison == Some(Comparison::Never);
        if is_never && self.untreated_units < 4 + self.columns {
            return Err("has fewer units that are never treated than R's did accepts");
        }
        let mut arguments = vec![method.name().to_owned()];
        arguments.extend(comparison.map(|it| format!("comparison = {}", r::text(Did::COMPARISONS[it as usize].0))));
        arguments.extend(window.as_ref().map(|window| format!("window = c({}, {})", window.start(), window.end())));
        Ok(("difference_in_differences", arguments))
    }

    fn calendar(&self) -> Option<&[(Cell, i32)]> {
        Some(&self.calendar)
    }
}
