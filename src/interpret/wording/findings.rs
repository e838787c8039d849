//! What each research design found, as its template sees it.

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::amounts::Difference;
use super::viewer::{Viewer, emphasis};
use crate::estimate::designs::Estimand;
use crate::estimate::unit;
use crate::exhibit::{label, number};
use crate::expr::{digits, pretrend};
use crate::frame::Cell;
use crate::interpret::compute::as_difference;
use crate::interpret::statement::Kind;
use crate::model::designs::did::DidFindings;
use crate::model::designs::matching::{MatchFindings, MatchMethod};
use crate::model::designs::rd::RdFindings;
use crate::model::designs::synth::SynthFindings;
use crate::syntax::Expr;

pub struct DesignParagraph {
    pub template: &'static str,
    /// The first states the model's first parameter. The rest are notes, of which the last says what one must assume.
    pub macros: &'static [&'static str],
    pub kind: Kind,
    pub variable: Option<Expr>,
    /// What the macros see, besides `title`, `controls`, `difference` and `has_interval`.
    pub view: Value,
}

impl Viewer<'_> {
    fn parameter(&self, index: usize) -> Option<Difference> {
        let number = as_difference(&self.variables.model.estimate(index)?, self.variables.outcome.measure)?;
        Some(self.difference_of(&number))
    }

    /// A p-value in words, and whether it rejects at the model's level.
    fn test_at_level(&self, p: f64) -> Value {
        let text = format!("{} {}", emphasis("p"), digits::p_relation(p));
        context! { text => text, rejects => p < 1.0 - self.variables.model.spec.level }
    }

    pub(super) fn did(&self, findings: &DidFindings) -> DesignParagraph {
        let (model, [unit, time, treated]) = (&self.variables.model, &findings.settings.variables);
        let period = |cell: Option<_>| cell.map(|cell| label::level(time, cell, &model.frame)).unwrap_or_default();
        let view = context! {
            method => findings.settings.method.name(),
            unit => Serde(self.expression(unit)),
            time => Serde(self.expression(time)),
            treated_units => number::count(findings.treated_units),
            untreated_units => number::count(findings.untreated_units),
            first => period(findings.cohorts.first()),
            last => period(findings.cohorts.last()),
            compares_cohorts => findings.compares_cohorts(),
            are_treated_later => findings.are_treated_later,
            depends_on_composition => findings.depends_on_composition(),
            treated_clusters => findings.treated_clusters,
            weight_on_treated => findings.weight_on_treated.map(|weight| self.plain((100.0 * weight).round().max(1.0))),
            pretrend => pretrend(&**model).ok().map(|test| self.test_at_level(test.p)),
        };
        let macros = &["did", "did_caution", "did_pretrend", "did_assumption"];
        DesignParagraph {
            template: "prose/did.jinja",
            macros,
            kind: Kind::DifferenceOfDifferences,
            variable: Some(treated.clone()),
            view,
        }
    }

    pub(super) fn discontinuity(&self, findings: &RdFindings) -> DesignParagraph {
        let (settings, jump, model) = (&findings.settings, &findings.jump, &self.variables.model);
        let running = &settings.variables[0];
        let view = context! {
            running => Serde(self.expression(running)),
            treatment => Serde(settings.variables.get(1).map(|treated| self.expression(treated))),
            is_binary => findings.is_binary,
            is_fuzzy => jump.estimates.len() > 2,
            is_date => matches!(settings.cutoff, Cell::Date(_)),
            cutoff => label::level(running, &settings.cutoff, &model.frame),
            bandwidth => number::significant(jump.bandwidths[0], 2),
            near => number::count(jump.near[0] + jump.near[1]),
            corrected => Serde(self.parameter(1)),
            density => findings.density_p().map(|p| self.test_at_level(p)),
        };
        let macros = &["rd", "rd_corrected", "rd_density", "rd_assumption"];
        DesignParagraph {
            template: "prose/rd.jinja",
            macros,
            kind: Kind::Difference,
            variable: settings.variables.last().cloned(),
            view,
        }
    }

    pub(super) fn matching(&self, findings: &MatchFindings) -> DesignParagraph {
        let view = context! {
            is_for_treated => findings.settings.estimand == Estimand::Treated,
            treated => number::count(findings.pairs.unwrap_or(findings.rows[1])),
            all => number::count(findings.rows[0] + findings.rows[1]),
            is_paired => findings.settings.method == MatchMethod::Nearest,
            imbalance => number::fixed(findings.largest_imbalance()[1], 2),
        };
        let (macros, variable) =
            (&["matched", "matched_balance", "matched_assumption"], findings.settings.treated.first().cloned());
        DesignParagraph { template: "prose/match.jinja", macros, kind: Kind::Difference, variable, view }
    }

    pub(super) fn synthetic(&self, findings: &SynthFindings) -> DesignParagraph {
        let ([unit_variable, time, treated], model) = (&findings.settings.variables, &self.variables.model);
        let (rank, donors) = (findings.rank(&unit(model.parameter_count(), 0)), findings.donors());
        let view = context! {
            name => findings.units[0].clone(),
            unit => Serde(self.expression(unit_variable)),
            time => Serde(self.expression(time)),
            start => label::level(time, &findings.periods[findings.fit.earlier], &model.frame),
            donors => Vec::from_iter(donors.iter().take(3).filter(|(_, weight)| *weight >= 0.1).map(|(name, _)| name.to_string())),
            others => number::count(findings.units.len() - 1),
            rivals => rank - 1,
            uses_ratios => findings.fit.uses_ratios(),
            placebo => self.test_at_level(rank as f64 / findings.units.len() as f64),
        };
        let macros = &["synth", "synth_placebos", "synth_assumption"];
        DesignParagraph {
            template: "prose/synth.jinja",
            macros,
            kind: Kind::Difference,
            variable: Some(treated.clone()),
            view,
        }
    }
}
