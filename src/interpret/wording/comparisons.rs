//! The statements on a discontinuity, a weighted or matched comparison, and a synthetic control.

use minijinja::context;
use minijinja::value::{Serde, Value};

use super::amounts::Difference;
use super::paragraph::Paragraph;
use super::viewer::Viewer;
use crate::estimate::designs::Estimand;
use crate::estimate::unit;
use crate::exhibit::{label, number};
use crate::interpret::compute::as_difference;
use crate::interpret::statement::Kind;
use crate::model::designs::matching::{MatchFindings, MatchMethod};
use crate::model::designs::rd::RdFindings;
use crate::model::designs::synth::SynthFindings;

impl Viewer<'_> {
    fn parameter(&self, index: usize) -> Option<Difference> {
        let number = as_difference(&self.variables.model.estimate(index)?, self.variables.outcome.measure)?;
        Some(self.difference_of(&number))
    }

    pub(super) fn discontinuity(&self, findings: &RdFindings) -> Paragraph {
        let (settings, jump, model) = (&findings.settings, &findings.jump, &self.variables.model);
        let running = &settings.variables[0];
        let view = context! {
            running => Value::from(Serde(self.expression(running))),
            treatment => Value::from(Serde(settings.variables.get(1).map(|treated| self.expression(treated)))),
            is_binary => findings.is_binary,
            is_fuzzy => jump.estimates.len() > 2,
            is_date => matches!(settings.cutoff, crate::frame::Cell::Date(_)),
            cutoff => label::level(running, &settings.cutoff, &model.frame),
            bandwidth => number::significant(jump.bandwidths[0], 2),
            near => number::count(jump.near[0] + jump.near[1]),
            corrected => Value::from(Serde(self.parameter(1))),
            density => findings.density_p().map(|p| self.test_at_level(p)),
        };
        let macros = &["rd", "rd_corrected", "rd_density", "rd_assumption"];
        Paragraph {
            template: "prose/rd.jinja",
            macros,
            kind: Kind::Difference,
            variable: settings.variables.last().cloned(),
            view,
        }
    }

    pub(super) fn matching(&self, findings: &MatchFindings) -> Paragraph {
        let view = context! {
            is_for_treated => findings.settings.estimand == Estimand::Treated,
            treated => number::count(findings.pairs.unwrap_or(findings.rows[1])),
            all => number::count(findings.rows[0] + findings.rows[1]),
            is_paired => findings.settings.method == MatchMethod::Nearest,
            imbalance => number::fixed(findings.largest_imbalance()[1], 2),
        };
        let (macros, variable) =
            (&["matched", "matched_balance", "matched_assumption"], findings.settings.treated.first().cloned());
        Paragraph { template: "prose/match.jinja", macros, kind: Kind::Difference, variable, view }
    }

    pub(super) fn synthetic(&self, findings: &SynthFindings) -> Paragraph {
        let ([unit_variable, time, treated], model) = (&findings.settings.variables, &self.variables.model);
        let (rank, donors) = (findings.rank(&unit(model.parameter_count(), 0)), findings.donors());
        let view = context! {
            name => findings.units[0].clone(),
            unit => Value::from(Serde(self.expression(unit_variable))),
            time => Value::from(Serde(self.expression(time))),
            start => label::level(time, &findings.periods[findings.fit.earlier], &model.frame),
            donors => Vec::from_iter(donors.iter().take(3).filter(|(_, weight)| *weight >= 0.1).map(|(name, _)| name.to_string())),
            others => number::count(findings.units.len() - 1),
            rivals => rank - 1,
            uses_ratios => findings.fit.uses_ratios(),
            placebo => self.test_at_level(rank as f64 / findings.units.len() as f64),
        };
        let macros = &["synth", "synth_placebos", "synth_assumption"];
        Paragraph {
            template: "prose/synth.jinja",
            macros,
            kind: Kind::Difference,
            variable: Some(treated.clone()),
            view,
        }
    }
}
